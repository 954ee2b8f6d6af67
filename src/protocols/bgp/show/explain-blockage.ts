// For `why`: from a router that lacks a prefix, back through its neighbours to where the prefix stops.
import type { Origin } from '../../../feature/config.ts';
import { suspectsFor } from '../../../feature/near-miss.ts';
import { asCause, type Cause, cause, guess, symptom } from '../../../feature/question.ts';
import { cite, originOfRow } from '../../../feature/reasoning.ts';
import { citeVerdict } from '../../../routing/policy/policy.ts';
import type { LiveNode, World } from '../../../feature/world.ts';
import { type Family, familyOf, formatPrefix, lengthOf, type Prefix } from '../../../wire/address.ts';
import { describeFailure } from '../sessions/failure.ts';
import { type AcceptedPath, flawOf, isAccepted } from '../rib/path.ts';
import { exportPath } from '../policy/export.ts';
import { describeRefusal, isRefusal, type Refusal } from '../policy/refusal.ts';
import type { Session } from '../sessions/session.ts';
import { processOf } from '../config/read.ts';
import {
  BGP_AGGREGATES,
  BGP_NEIGHBOR_FAMILIES,
  BGP_NEIGHBORS,
  BGP_PROCESS,
  neighborFamilyKey,
  PROCESS,
  type ProcessRow,
} from '../config/tables.ts';
import { BGP, type Speaker, speakersOf } from '../speaker.ts';
import { counterpartOf, neighborOf, sessionDown } from './explain-session.ts';
import { unmetConditions } from './explain-map.ts';
import { borderOf, sharedAsn, taggerOf } from './explain-path.ts';
import { refusalOf } from './views.ts';

export const MOST_CAUSES = 6;

interface Blockage extends Cause {
  /** The kind of refusal, where one was written on purpose. */
  readonly policy?: Refusal['refused'];
}

function byPolicy(text: string, { refused }: Refusal): Blockage {
  return { ...cause(text), policy: refused === 'no-policy' ? undefined : refused };
}

export function bestOf(speaker: Speaker | undefined, prefix: Prefix): AcceptedPath | undefined {
  return speaker?.destination(prefix)?.best;
}

/** Where the setting behind a refusal is. For a setting that is missing, it is the neighbour that lacks it. */
function citeRefusal(refusal: Refusal, { config }: LiveNode, session?: Session): string {
  const neighbor = session && config.originOf(BGP_NEIGHBORS, session.config.key);
  const ofProcess = (field: keyof ProcessRow): string => cite(config.originOf(BGP_PROCESS, PROCESS, field));
  switch (refusal.refused) {
    case 'rule':
      // A list that is not defined has no line, so the neighbour that uses it is cited.
      return citeVerdict(refusal.verdict, config) || cite(neighbor);
    case 'no-policy':
    case 'ibgp':
    case 'limit':
      return cite(neighbor);
    case 'client-to-client':
      return ofProcess('noClientToClientReflection');
    case 'reflection-loop':
      return ofProcess(processOf(config)?.clusterId === refusal.routerId ? 'clusterId' : 'routerId');
    case 'summary-only':
      return cite(config.originOf(BGP_AGGREGATES, formatPrefix(refusal.aggregate)));
    default:
      return '';
  }
}

export function reasonFor(refusal: Refusal, node: LiveNode, session?: Session): string {
  return describeRefusal(refusal) + citeRefusal(refusal, node, session);
}

/** A next hop inside the AS is the IGP's to carry. One outside it is the border router's to replace. */
function unusablePath(
  session: Session,
  from: LiveNode,
  prefix: Prefix,
  path: AcceptedPath,
  world: World,
): Cause {
  const { speaker, config } = session;
  const here = speaker.kernel.name;
  const text = `${here} has ${formatPrefix(prefix)} from ${from.name}, but its ${flawOf(path, prefix)}`;
  const { address } = path.gateway;
  const owner = world.ownerOf(address);
  if (config.external) return cause(text);
  if (owner && processOf(owner.config)?.asn === speaker.config.asn)
    return symptom(`${text}. The IGP must carry a route to that next hop`, {
      kind: 'route',
      node: here,
      address,
      shortest: 1,
    });
  const border = borderOf(from, prefix, world);
  const back = counterpartOf(session, border);
  return cause(
    `${text}. Either the IGP must carry a route to that next hop, or the border router ${border.name} must set nextHopSelf`,
    back && originOfRow(border.config, BGP_NEIGHBORS, back.config.key),
  );
}

function defaultOriginateOf(
  { config }: LiveNode,
  session: Session,
  family: Family,
): { routeMap?: string; origin: Origin | undefined } | undefined {
  const key = neighborFamilyKey(family, session.config.key);
  const written = config.row(BGP_NEIGHBOR_FAMILIES, key)?.defaultOriginate;
  return written
    ? { ...written, origin: config.originOf(BGP_NEIGHBOR_FAMILIES, key, 'defaultOriginate') }
    : undefined;
}

/** Why a session brings no usable path to the prefix. Undefined if that is only as the neighbour has none. */
function blockageAt(
  session: Session,
  node: LiveNode | undefined,
  prefix: Prefix,
  world: World,
): string | Blockage | undefined {
  const { speaker, config } = session;
  const here = speaker.kernel.name;
  const route = formatPrefix(prefix);
  if (!node && config.unnumbered)
    return `${here} has no BGP neighbour on ${config.dev}${session.failure ? `: ${describeFailure(session.failure)}` : ''}`;
  if (!node) {
    const origin = world.node(here).config.originOf(BGP_NEIGHBORS, config.key);
    return cause(
      `${here} has the BGP neighbour ${config.name}${cite(origin)}, but no node has that address${suspectsFor(config.address, world)}`,
    );
  }
  const { name } = node;
  const family = familyOf(prefix);
  const exchange = session.exchange(family);
  const path = exchange && speaker.destination(prefix)?.pathFrom(exchange);
  if (path && !isAccepted(path)) {
    const refusal = refusalOf(speaker, prefix, path)!;
    const text = `${here} rejects ${route} from ${name}: ${reasonFor(refusal, world.node(here), session)}`;
    const unmet = unmetConditions(
      refusal,
      { node: world.node(here), holder: node, prefix, attributes: path.received },
      world,
    );
    return byPolicy(text + unmet + sharedAsn(refusal, world.node(here), node, prefix, world), refusal);
  }
  if (path) return unusablePath(session, node, prefix, path, world);
  const neighbor = node.daemon(BGP);
  const best = bestOf(neighbor, prefix);
  const back = counterpartOf(session, node);
  const origination = back && lengthOf(prefix) === 0 ? defaultOriginateOf(node, back, family) : undefined;
  if (neighbor && !best && !origination) return undefined;
  if (!neighbor || !back || !session.current) return sessionDown(session, node, back, world);
  const sender = back.exchange(family);
  if (!exchange || !sender) {
    const [idle, other] = exchange ? [back, session] : [session, back];
    const [at, towards] = [idle, other].map((each) => each.speaker.kernel.name);
    const origin = world.node(at).config.originOf(BGP_NEIGHBORS, idle.config.key);
    return `${at} has not activated its BGP neighbour ${towards}${cite(origin)} for IPv${family}, so their session cannot carry ${route}`;
  }
  if (!best) {
    const map = origination!.routeMap;
    return (
      map &&
      `${name} sends ${here} a default route only if a route matches route-map ${map}, and none does${cite(origination!.origin)}`
    );
  }
  // A path is not sent back to where it came from.
  if (best.from === sender) return undefined;
  const { limit } = sender.config.options;
  const isFull = limit !== undefined && sender.advertCount >= limit;
  const verdict = exportPath(sender.family, sender.config, prefix, best);
  const refusal = isRefusal(verdict) ? verdict : isFull && ({ refused: 'limit', limit } as const);
  if (!refusal) return `${name} has ${route}, but its update has not reached ${here} yet`;
  const unmet = unmetConditions(refusal, { node, holder: node, prefix, attributes: best.attributes }, world);
  const text = `${name} does not send ${route} to ${here}: ${reasonFor(refusal, node, back)}${unmet}`;
  if (refusal.refused === 'community')
    return byPolicy(text + taggerOf(refusal.community, node, prefix, world), refusal);
  // The aggregate stands in for it, so what matters is where that stops.
  if (refusal.refused === 'summary-only') return guess(byPolicy(text, refusal));
  if (refusal.refused !== 'ibgp')
    return byPolicy(text + sharedAsn(refusal, world.node(here), node, prefix, world), refusal);
  // In a sound network, too, this goes no further; what is missing is a session with the border router.
  const border = borderOf(node, prefix, world);
  const own = world.node(here);
  const offered = border.daemon(BGP)?.sessions.find((each) => neighborOf(each, world) === own);
  return offered && !offered.current
    ? sessionDown(offered, own, counterpartOf(offered, own), world)
    : guess(byPolicy(text, refusal));
}

/** The sessions that routers with the prefix offer to those without, which do not list them. */
function oneSidedSessions(lacking: ReadonlySet<Speaker>, prefix: Prefix, world: World): Cause[] {
  const offered = speakersOf(world).flatMap((speaker) => (bestOf(speaker, prefix) ? speaker.sessions : []));
  return offered.flatMap((session) => {
    const node = session.current ? undefined : neighborOf(session, world);
    const speaker = node?.daemon(BGP);
    return speaker && lacking.has(speaker)
      ? sessionDown(session, node!, counterpartOf(session, node!), world)
      : [];
  });
}

/** Most refusals of this kind are meant, so any other cause is likelier. */
function isByDesign({ policy }: Blockage): boolean {
  return policy === 'valley';
}

/** A dead session is less likely to be meant than a filter is. */
function purposeOf(blockage: Blockage): number {
  return Number(blockage.policy !== undefined) + Number(isByDesign(blockage));
}

/** Searches outwards, nearest first, through the routers that lack the prefix. */
export function blockages(start: Speaker, prefix: Prefix, world: World): Blockage[] {
  const causes: Blockage[] = [];
  const lacking = new Set([start]);
  for (const speaker of lacking) {
    // A neighbour with a session for each family is asked only on the right one.
    const carriers = speaker.sessions.filter((session) => session.exchange(familyOf(prefix)));
    const served = new Set(carriers.map((session) => neighborOf(session, world)));
    for (const session of speaker.sessions) {
      const node = neighborOf(session, world);
      if (served.has(node) && !carriers.includes(session)) continue;
      const blockage = blockageAt(session, node, prefix, world);
      if (blockage) causes.push(asCause(blockage));
      if (causes.filter((each) => !each.standing && !isByDesign(each)).length === MOST_CAUSES) return causes;
      const neighbor = node?.daemon(BGP);
      if (neighbor && !bestOf(neighbor, prefix)) lacking.add(neighbor);
    }
  }
  if (causes.some(({ standing }) => !standing)) return causes.sort((a, b) => purposeOf(a) - purposeOf(b));
  if (causes.length > 0)
    return causes.map((each) => (each.policy === 'summary-only' ? each : { ...each, standing: undefined }));
  const unanswered = oneSidedSessions(lacking, prefix, world);
  if (unanswered.length > 0) return unanswered;
  const origin = speakersOf(world).find(
    (speaker) => bestOf(speaker, prefix) && !bestOf(speaker, prefix)!.from,
  );
  if (!origin) return [];
  return [
    cause(
      `${origin.kernel.name} announces ${formatPrefix(prefix)}, but no chain of BGP neighbours leads from it to ${start.kernel.name}`,
    ),
  ];
}

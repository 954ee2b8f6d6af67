// For `why`: which prefixes would have given a router its route by BGP, and why none is announced.
import { crashOf, crashStep } from '../../../feature/fault-steps.ts';
import type { Loss } from '../../../feature/feature.ts';
import { isSlip } from '../../../feature/near-miss.ts';
import {
  asCause,
  type Cause,
  cause,
  guess,
  type Question,
  type QuestionOf,
  remark,
  symptom,
} from '../../../feature/question.ts';
import { cite } from '../../../feature/reasoning.ts';
import { distancesFrom, hasLearnedBy, homeOf, nearestTo, subnetAround } from '../../../feature/wiring.ts';
import type { LiveNode, World } from '../../../feature/world.ts';
import { BLACKHOLE, NO_ROUTE } from '../../../stack/events.ts';
import {
  type Address,
  contains,
  familyOf,
  formatAddress,
  formatPrefix,
  lengthOf,
  type Prefix,
  prefixOf,
} from '../../../wire/address.ts';
import { RULES } from '../../firewall/tables.ts';
import { isInstallable, isOwnAggregate } from '../rib/path.ts';
import { processOf } from '../config/read.ts';
import { BGP_NEIGHBOR_FAMILIES, BGP_NETWORKS, BGP_PROCESS, PROCESS } from '../config/tables.ts';
import { BGP, type Speaker, speakersOf } from '../speaker.ts';
import { bestOf, blockages, MOST_CAUSES, reasonFor } from './explain-blockage.ts';
import { counterpartOf, neighborOf, sessionDown } from './explain-session.ts';

/** Why a node that is set to announce the prefix does not. */
function silenceOf(node: LiveNode, prefix: Prefix, world: World): string | undefined {
  const { name, config } = node;
  const route = formatPrefix(prefix);
  if (!node.kernel)
    return (
      config.row(BGP_NETWORKS, route) &&
      `${name}, which announces ${route}, has crashed${cite(crashStep(world, name))}`
    );
  const obstacle = node.daemon(BGP)?.family(familyOf(prefix)).origins.obstacleTo(prefix);
  if (!obstacle) return undefined;
  if (obstacle !== 'no-route') return `${name} does not announce ${route}: ${reasonFor(obstacle, node)}`;
  return `${name} does not announce its network ${route}${cite(config.originOf(BGP_NETWORKS, route))}, as it has no route to exactly that prefix. Add one, or write \`no bgp network import-check\``;
}

/** The prefixes that hold the address and that some router has, or is set to announce; longest first. */
function prefixesFor(address: Address, world: World): Prefix[] {
  const configured = [...world.nodes.values()].flatMap((node) => {
    const networks = Array.from(node.config.rows(BGP_NETWORKS).values(), ({ prefix }) => prefix);
    const origins = node.daemon(BGP)?.family(familyOf(address)).origins;
    const routes = origins ? node.kernel!.routes.active.matches(address) : [];
    const originates = [...node.config.rows(BGP_NEIGHBOR_FAMILIES).values()].some(
      (row) => row.defaultOriginate,
    );
    const fallback = originates ? [prefixOf(address, 0)] : [];
    return [...networks, ...fallback, ...routes.filter((prefix) => origins!.obstacleTo(prefix))];
  });
  const known = speakersOf(world).flatMap((speaker) =>
    speaker
      .ribOf(address)
      .destinations.matches(address)
      .filter((prefix) => bestOf(speaker, prefix)),
  );
  return [...new Set([...known, ...configured.filter((prefix) => contains(prefix, address))])].sort(
    (a, b) => lengthOf(b) - lengthOf(a),
  );
}

/** The speaker draws the traffic for a prefix that lies elsewhere. */
function usurpation(speaker: Speaker, prefix: Prefix, address: Address, world: World): Cause[] {
  const { name } = speaker.kernel;
  const { config } = world.node(name);
  const key = formatPrefix(prefix);
  if (!config.row(BGP_NETWORKS, key) || lengthOf(prefix) === 0 || !bestOf(speaker, prefix)) return [];
  const others = speakersOf(world).filter((other) => other.config.asn !== speaker.config.asn);
  const owner = others.find(({ kernel }) => kernel.interfaces.some((iface) => iface.onLink(address)));
  const subnet = subnetAround(address, world);
  if (!owner || subnet === undefined || lengthOf(prefix) < lengthOf(subnet)) return [];
  const text = `${name} announces ${key} among its BGP networks, but ${formatAddress(address)} is behind ${owner.kernel.name}`;
  return [cause(text, config.originOf(BGP_NETWORKS, key))];
}

/** `shortest` is the least prefix length that would have served. */
function missingRoute(
  speaker: Speaker,
  address: Address,
  shortest: number,
  world: World,
): (string | Cause)[] {
  const here = speaker.kernel.name;
  const prefixes = prefixesFor(address, world).filter((prefix) => lengthOf(prefix) >= shortest);
  // A session cannot bring the route that it needs to start.
  const isAwaited = speaker.sessions.some(
    ({ config, current }) => config.external && config.address === address && !current,
  );
  if (isAwaited && !prefixes.some((prefix) => lengthOf(prefix) > 0)) return [];
  const usurped = prefixes.flatMap((prefix) => usurpation(speaker, prefix, address, world));
  if (usurped.length > 0) return usurped;
  const accidents = new Set<string | Cause>();
  const isStarved = !hasLearnedBy(world.node(here), 'bgp');
  const causes = prefixes.flatMap((prefix): string | (string | Cause)[] => {
    const best = bestOf(speaker, prefix);
    if (best && !isInstallable(best)) {
      const nextHop = formatAddress(best.gateway.address);
      return `${here} cannot install ${formatPrefix(prefix)}: its next hop ${nextHop} is in none of ${here}'s subnets, and eBGP goes only one hop without multihop`;
    }
    if (best)
      return best.from
        ? []
        : [
            guess(
              `${here} announces ${formatPrefix(prefix)} itself, but has no route to ${formatAddress(address)}`,
            ),
          ];
    const silent = [...world.nodes.values()].flatMap((node) => silenceOf(node, prefix, world) ?? []);
    const blocked = blockages(speaker, prefix, world);
    for (const each of blocked) if (!each.policy || isStarved) accidents.add(each);
    return [...silent, ...blocked];
  });
  const subnet = subnetAround(address, world);
  // An aggregate or a default route that others have is no announcement of the subnet itself.
  const isAnnounced =
    prefixes.some((prefix) => lengthOf(prefix) > 0) || (causes.length > 0 && subnet === undefined);
  if (isAnnounced) return causes.slice(0, MOST_CAUSES);
  // A filter may be meant to keep a default route out, but not from a router that learns nothing else. Nor is a dead session meant.
  const others = causes.filter((each) => !accidents.has(each));
  return [
    ...accidents,
    ...isolation(speaker, shortest, world),
    ...unannounced(speaker, address, shortest, world),
    ...others,
  ];
}

/** A speaker with no session up hears nothing, whatever is announced. */
function isolation({ sessions }: Speaker, shortest: number, world: World): Cause[] {
  if (shortest > 0 || sessions.some(({ current }) => current)) return [];
  return sessions.flatMap((session) => {
    const node = neighborOf(session, world);
    return node ? sessionDown(session, node, counterpartOf(session, node), world) : [];
  });
}

/** The speaker that is nearest to the address is the one to announce it. */
function unannounced(asker: Speaker, address: Address, shortest: number, world: World): Cause[] {
  const title = `no router announces a prefix that holds ${formatAddress(address)} into BGP`;
  const speakers = [...world.nodes.values()]
    .filter(({ config }) => processOf(config))
    .map(({ name }) => name);
  const nearest = nearestTo(address, speakers, world)
    .map((name) => world.node(name))
    .at(0);
  const subnet = subnetAround(address, world);
  if (!nearest || subnet === undefined) return shortest === 0 ? [guess(title)] : [];
  const { name, config, kernel } = nearest;
  if (!kernel)
    return [
      crashOf(world, name, `${name}, the BGP router nearest to ${formatAddress(address)}, has crashed`),
    ];
  const distances = distancesFrom(homeOf(address, world), world);
  for (const session of nearest.daemon(BGP)?.sessions ?? []) {
    const beyond = neighborOf(session, world);
    if (beyond && distances.get(beyond.name)! < distances.get(name)!)
      return [sessionDown(session, beyond, undefined, world)];
  }
  // Within an AS, it is the IGP's to carry.
  if (processOf(config)?.asn === asker.config.asn && (shortest > 0 || name === asker.kernel.name)) return [];
  const known = kernel.routes.active.matches(address);
  // What lies beyond BGP is served by the default route that its border announces.
  const isDefaultOnly = known.length === 1 && lengthOf(known[0]) === 0;
  if (isDefaultOnly && shortest === 0 && config.row(BGP_NETWORKS, formatPrefix(known[0]))) return [];
  const lack =
    known.length > 0 ? 'only a default route to it, which is not among its networks' : 'no route to it';
  if (known.every((prefix) => lengthOf(prefix) === 0))
    return [symptom(`${title}: ${name} has ${lack}`, { kind: 'route', node: name, address, shortest: 1 })];
  const wanted = formatPrefix(subnet);
  const slip = [...config.rows(BGP_NETWORKS).keys()].find((key) => isSlip(key, wanted));
  const hint = slip === undefined ? '' : `, which have ${slip}`;
  const beside = slip ?? [...config.rows(BGP_NETWORKS).keys()].at(-1);
  const origin =
    beside === undefined ? config.originOf(BGP_PROCESS, PROCESS) : config.originOf(BGP_NETWORKS, beside);
  // Either end of a link between two speakers could announce it.
  const others = speakersOf(world)
    .filter(
      (other) => other.kernel !== kernel && other.kernel.interfaces.some((iface) => iface.onLink(address)),
    )
    .map((other) => `, nor among ${other.kernel.name}'s`);
  const answer = cause(
    `${title}: ${wanted} is not among ${name}'s networks${hint}${others.at(0) ?? ''}`,
    origin,
  );
  // What is behind a NAT is often meant to stay unannounced.
  const isHidden = [...config.rows(RULES).values()].some(({ table }) => table === 'nat');
  return [isHidden || processOf(config)?.asn === asker.config.asn ? guess(answer) : answer];
}

export function answerBgp(question: Question, world: World): Cause[] {
  if (question.kind !== 'route') return [];
  const speaker = world.node(question.node).daemon(BGP);
  return speaker
    ? missingRoute(speaker, question.address, question.shortest, world).map(asCause)
    : leftOut(question, world);
}

/** A router without BGP, which a speaker that has the route expects to run it. */
function leftOut({ node: name, address }: QuestionOf<'route'>, world: World): Cause[] {
  const { kernel } = world.node(name);
  const waiting = speakersOf(world).find(
    (speaker) =>
      speaker.sessions.some(({ config }) => config.name === name || kernel?.owns(config.address)) &&
      speaker.ribOf(address).destinations.matches(address).length > 0,
  );
  return waiting
    ? [cause(`${name} does not run BGP, though ${waiting.kernel.name} has it for a neighbour`)]
    : [];
}

export function explainLoss({ drop, destination, hops }: Loss, world: World): (string | Cause)[] {
  if (drop.reason !== NO_ROUTE && drop.reason !== BLACKHOLE) return [];
  const speaker = world.nodes.get(drop.place)?.daemon(BGP);
  const blackhole = drop.reason === BLACKHOLE ? (drop.data as Prefix) : undefined;
  if (speaker) {
    const best = blackhole === undefined ? undefined : bestOf(speaker, blackhole);
    if (!best || !isOwnAggregate(best)) return [];
    return [
      remark(
        `${drop.place} announces the aggregate ${formatPrefix(blackhole!)}, but has no more specific route to ${formatAddress(destination)}`,
      ),
    ];
  }
  const last = hops.findLast(({ node }) => world.node(node).daemon(BGP));
  if (last?.protocol !== 'bgp' || blackhole !== undefined) return [];
  return [
    `${last.node} sends ${formatPrefix(last.prefix)} by a BGP route through ${drop.place}, which does not run BGP and so does not know it`,
  ];
}

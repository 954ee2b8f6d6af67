// For `why`: back along a path, to the router that made it what it is.
import { cite, originOfRow } from '../../../feature/reasoning.ts';
import type { LiveNode, World } from '../../../feature/world.ts';
import { familyOf, type Prefix } from '../../../wire/address.ts';
import type { Community } from '../../../wire/bgp/community.ts';
import { processOf } from '../config/read.ts';
import { BGP_NEIGHBORS, BGP_PROCESS, PROCESS } from '../config/tables.ts';
import { exportPath } from '../policy/export.ts';
import { isRefusal, type Refusal } from '../policy/refusal.ts';
import type { AcceptedPath } from '../rib/path.ts';
import type { Session } from '../sessions/session.ts';
import { BGP } from '../speaker.ts';
import { counterpartOf, neighborOf } from './explain-session.ts';

interface Stop {
  readonly node: LiveNode;
  readonly best: AcceptedPath | undefined;
  /** By which its best path came. */
  readonly session: Session | undefined;
}

/** From this router to the one that announced the prefix. */
function trailOf(start: LiveNode, prefix: Prefix, world: World): Stop[] {
  const trail: Stop[] = [];
  const passed = new Set([start]);
  for (const node of passed) {
    const speaker = node.daemon(BGP);
    const best = speaker?.destination(prefix)?.best;
    const session = speaker?.sessions.find(
      (each) => best?.from && each.exchange(familyOf(prefix)) === best.from,
    );
    trail.push({ node, best, session });
    const next = session && neighborOf(session, world);
    if (next) passed.add(next);
  }
  return trail;
}

/** Back through any reflectors, to the router that brought the prefix into the AS. */
export function borderOf(start: LiveNode, prefix: Prefix, world: World): LiveNode {
  const trail = trailOf(start, prefix, world);
  return (trail.find(({ session }) => session?.config.external) ?? trail.at(-1)!).node;
}

function citeNeighbor({ config }: LiveNode, session: Session): string {
  return cite(originOfRow(config, BGP_NEIGHBORS, session.config.key));
}

/** Completes a sentence about a community with the router that set it. */
export function taggerOf(community: Community, start: LiveNode, prefix: Prefix, world: World): string {
  const trail = trailOf(start, prefix, world);
  const untagged = trail.findIndex(({ best }) => !best?.attributes.communities.includes(community));
  if (untagged < 1) return `, which ${trail.at(-1)!.node.name} sets when it announces the route`;
  const [{ node: receiver, session }, { node: sender, best }] = [trail[untagged - 1], trail[untagged]];
  const back = counterpartOf(session!, sender);
  const exchange = back?.exchange(familyOf(prefix));
  const sent = exchange && best && exportPath(exchange.family, exchange.config, prefix, best);
  return sent && !isRefusal(sent) && sent.communities.includes(community)
    ? `, which ${sender.name} sets on what it sends to ${receiver.name}${citeNeighbor(sender, back!)}`
    : `, which ${receiver.name} sets on what it takes from ${sender.name}${citeNeighbor(receiver, session!)}`;
}

/** Completes a sentence about a loop in an AS path, if another router on it has the receiver's number. */
export function sharedAsn(
  refusal: Refusal,
  receiver: LiveNode,
  sender: LiveNode,
  prefix: Prefix,
  world: World,
): string {
  if (refusal.refused !== 'as-loop') return '';
  const twin = trailOf(sender, prefix, world).find(
    ({ node }) => node !== receiver && processOf(node.config)?.asn === refusal.asn,
  );
  if (!twin) return '';
  const origins = [twin.node, receiver].map(({ config }) => config.originOf(BGP_PROCESS, PROCESS, 'asn'));
  return `, since ${twin.node.name} has the same AS number as ${receiver.name}${cite(...origins)}`;
}

// Recorded frames as a sequence diagram: one arrow for each packet, from its sender to where it ended.
import type { Plan } from '../../feature/plan.ts';
import type { Nanos } from '../../sim/time.ts';
import { BROADCAST_MAC, destinationMac } from '../../wire/ethernet.ts';
import type { Fate } from './fates.ts';
import { type Captured, layersOf, summaryOf, valuesOf } from './packets.ts';

export interface Arrow {
  /** The packet's, as in the filter `#42`. */
  readonly id: number;
  readonly time: Nanos;
  readonly from: string;
  /** Several for a broadcast, and none while it is on its way or if it was lost. */
  readonly to: readonly string[];
  /** If it reached no one: the node or the segment that dropped it, and why. */
  readonly lost?: { readonly place: string; readonly reason: string };
  readonly protocol: string;
  readonly label: string;
}

type Test = (frame: Captured) => boolean;

const IPV6_SOURCE = new Set(['ipv6.src']);
const IP_SOURCES = new Set(['ip.src', 'ipv6.src']);

function isIp(frame: Captured): boolean {
  return valuesOf(frame, IP_SOURCES).length > 0;
}

/** The nodes where it ended. Those that passed it on, such as switches and the ends of a tunnel, are left out. */
function receiversOf(frame: Captured): string[] {
  const { senders, takers, reached, drops } = frame.fate;
  const passed = new Set([...senders.map(({ node }) => node), ...drops.map(({ place }) => place)]);
  // A switch that has no port to flood a broadcast to is still not its receiver.
  const isFlooded = destinationMac(frame.bytes) === BROADCAST_MAC;
  const ends = takers.filter(({ promiscuous }) => !(isFlooded && promiscuous));
  // A router reads IGMP although it is no member of the group, and so nothing is delivered to it.
  const isByIp = isIp(frame) && summaryOf(frame).protocol !== 'IGMP';
  const nodes = isByIp ? reached : ends.map(({ node }) => node);
  return [...new Set(nodes)].filter((node) => !passed.has(node));
}

/** The arrow's ends say what the ports would, and a window is seldom the point. They do not say the family. */
function labelOf(frame: Captured): string {
  const { protocol, info } = summaryOf(frame);
  if (protocol !== 'TCP') return info;
  const label = info.replace(/^\d+ > \d+ |, win \d+|, 0 bytes/g, '');
  return valuesOf(frame, IPV6_SOURCE).length > 0 ? `over IPv6 ${label}` : label;
}

export function arrowOf(frame: Captured): Arrow {
  const { id, time, fate } = frame;
  const to = receiversOf(frame);
  const drop = to.length === 0 ? fate.drops.at(-1) : undefined;
  return {
    id,
    time,
    from: fate.origin,
    to,
    ...(drop && { lost: { place: drop.place, reason: drop.reason.name } }),
    protocol: summaryOf(frame).protocol,
    label: labelOf(frame),
  };
}

/** Of each packet, accepts only the first frame that matches. */
export function oncePerPacket(matches: Test): Test {
  const firsts = new WeakMap<Fate, Captured>();
  return (frame) => {
    if (!firsts.has(frame.fate) && matches(frame)) firsts.set(frame.fate, frame);
    return firsts.get(frame.fate) === frame;
  };
}

/** What is drawn when no filter says more: what hosts send and are sent, without ARP and TCP's empty segments. */
export function hostsTalk({ nodes }: Plan): Test {
  const isHost = (node: string): boolean => nodes.get(node)?.kind === 'host';
  return (frame) => {
    const mac = destinationMac(frame.bytes);
    const concernsHost =
      isHost(frame.fate.origin) ||
      frame.port?.segment.ports.some(
        (port) => (mac === port.mac || mac === BROADCAST_MAC) && isHost(port.node),
      );
    return concernsHost === true && isIp(frame) && layersOf(frame).at(-1)!.protocol !== 'TCP';
  };
}

/** `isNode` tells a node that dropped a packet from a segment, which has no lane. */
export function participantsOf(arrows: readonly Arrow[], isNode: (place: string) => boolean): string[] {
  const places = arrows.flatMap(({ from, to, lost }) => [from, ...to, ...(lost ? [lost.place] : [])]);
  return [...new Set(places)].filter(isNode);
}

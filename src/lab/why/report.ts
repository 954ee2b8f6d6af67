import type { Reason } from '../../feature/reasoning.ts';
import { formatColumns, indent } from '../../text/table.ts';
import { formatAddress, formatPrefix, UNSPECIFIED } from '../../wire/address.ts';
import { ETHERNET_MTU } from '../../wire/ethernet.ts';
import type { Leg } from './follow.ts';
import { firstRepeat } from './loss.ts';

export interface WhyHop {
  node: string;
  /** The route that matched. The node that took the packet in has none. */
  route?: string;
  /** Where that route came from, such as `ospf`. */
  protocol?: string;
  /** Its next hop, if it has one. */
  via?: string;
  /** The interface that the packet left by. */
  dev?: string;
  /** The tunnel that the packet was in, so that the route is that of the outer packet. */
  inside?: string;
  /** The switches that the packet met after this node. One that flooded it has no `to`. */
  switches?: {
    node: string;
    /** The port that the packet came in by. */
    from: string;
    to?: string;
    vlan?: number;
    /** Whether a program on the node passed it on. */
    byProgram?: boolean;
  }[];
}

export interface WhyResult {
  /** Whether the request arrived and was answered. */
  reached: boolean;
  /** The hops on the way there. */
  request: WhyHop[];
  /** The hops on the way back. */
  reply: WhyHop[];
  /** The request's nodes in order, joined by spaces, for `expect`. */
  path: string;
  /** The largest packet that gets there whole. */
  pathMtu?: number;
  /** Where the packet was lost. */
  lost?: { leg: 'request' | 'reply'; at: string; reason: string };
  /** A sentence that gives the symptom, or says that all is well. */
  verdict: string;
  /** The root causes, the likeliest first. Remarks follow them, such as the routers of a loop. */
  causes: string[];
  /** How the verdict leads to them. */
  reasons?: Reason[];
  /** `unknown` if no cause was found, and `withheld` if none was looked for. */
  cause?: 'unknown' | 'withheld';
}

const MOST_SWITCHES_SHOWN = 20;

function switchesAfter({ switches }: Leg, hops: number): WhyHop['switches'] {
  const met = switches.filter(({ after }) => after === hops);
  return met.length === 0
    ? undefined
    : met.map(({ node, from, to, vlan, byProgram }) => ({ node, from, to, vlan, byProgram }));
}

function switchRows({ switches = [] }: WhyHop): string[][] {
  const rows = switches.map(({ node, from, to, vlan, byProgram }) => [
    node,
    vlan === undefined ? '' : `VLAN ${vlan}`,
    byProgram ? 'program' : to === undefined ? 'flooded' : 'switched',
    to === undefined ? `from ${from}${byProgram ? ' to several ports' : ''}` : `from ${from} to ${to}`,
  ]);
  return rows.length > MOST_SWITCHES_SHOWN ? [...rows.slice(0, MOST_SWITCHES_SHOWN), ['...']] : rows;
}

/** A loop is shown once round. */
export function hopsOf(leg: Leg | undefined): WhyHop[] {
  if (!leg) return [];
  const repeat = leg.drop ? firstRepeat(leg.hops) : -1;
  const routed = leg.hops
    .slice(0, repeat < 0 ? undefined : repeat + 1)
    .map(({ node, prefix, protocol, via, dev, inside }, index) => ({
      node,
      route: formatPrefix(prefix),
      protocol,
      via: via === UNSPECIFIED ? undefined : formatAddress(via),
      dev,
      inside,
      switches: switchesAfter(leg, index + 1),
    }));
  return leg.deliveredTo === undefined ? routed : [...routed, { node: leg.deliveredTo }];
}

function formatLeg(title: string, hops: readonly WhyHop[]): string[] {
  const rows = hops.map(({ node, route, protocol, via, dev, inside }) =>
    route === undefined
      ? [node, 'arrived']
      : [node, route, protocol, `${via ? `via ${via} ` : ''}dev ${dev}${inside ? `, inside ${inside}` : ''}`],
  );
  const withSwitches = rows.flatMap((row, index) => [row, ...switchRows(hops[index])]);
  return rows.length === 0 ? [] : [title, indent(formatColumns(withSwitches))];
}

const NO_CAUSE = {
  unknown: 'No cause is known beyond this symptom:',
  withheld: 'Only the symptom is shown; the cause is yours to find:',
};

function formatFailure({ verdict, causes, reasons = [], cause }: WhyResult): string[] {
  const lead = cause ? NO_CAUSE[cause] : `Cause: ${causes[0]}`;
  // A short chain would only repeat the verdict and the cause.
  const chain = reasons.some(({ depth }) => depth > 1) ? reasons : [];
  const others = causes.slice(cause ? 0 : 1).filter((text) => chain.every((link) => link.text !== text));
  return [
    lead,
    verdict,
    ...chain.map(({ text, depth }) => `${'  '.repeat(depth + 1)}because ${text}`),
    ...others.map((text) => `  - ${text}`),
  ];
}

export function formatWhy(result: WhyResult): string {
  const { reached, request, reply, verdict, causes, pathMtu } = result;
  const legs = [...formatLeg('request', request), ...formatLeg('reply', reply)];
  if (!reached) return [...formatFailure(result), ...legs].join('\n');
  const size =
    pathMtu === undefined || pathMtu === ETHERNET_MTU ? [] : [`the path's MTU is ${pathMtu} bytes`];
  return [...legs, verdict, ...size, ...causes.map((cause) => `  - ${cause}`)].join('\n');
}

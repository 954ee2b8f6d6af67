import { formatColumns, indent } from '../../text/table.ts';
import { formatAddress, formatPrefix, UNSPECIFIED } from '../../wire/address.ts';
import { firstRepeat } from './causes.ts';
import type { Leg } from './follow.ts';

const USUAL_MTU = 1500;

export interface WhyHop {
  node: string;
  /** The route that matched. The node that took the packet in has none. */
  route?: string;
  protocol?: string;
  via?: string;
  dev?: string;
}

export interface WhyResult {
  reached: boolean;
  request: WhyHop[];
  reply: WhyHop[];
  /** The request's nodes in order, joined by spaces, for `expect`. */
  path: string;
  /** The largest packet that gets there whole. */
  pathMtu?: number;
  lost?: { leg: 'request' | 'reply'; at: string; reason: string };
  verdict: string;
  causes: string[];
}

/** A loop is shown once round. */
export function hopsOf(leg: Leg | undefined): WhyHop[] {
  if (!leg) return [];
  const repeat = leg.drop ? firstRepeat(leg.hops) : -1;
  const routed = leg.hops
    .slice(0, repeat < 0 ? undefined : repeat + 1)
    .map(({ node, prefix, protocol, via, dev }) => ({
      node,
      route: formatPrefix(prefix),
      protocol,
      via: via === UNSPECIFIED ? undefined : formatAddress(via),
      dev,
    }));
  return leg.deliveredTo === undefined ? routed : [...routed, { node: leg.deliveredTo }];
}

function formatLeg(title: string, hops: readonly WhyHop[]): string[] {
  const rows = hops.map(({ node, route, protocol, via, dev }) =>
    route === undefined
      ? [node, 'arrived']
      : [node, route, protocol, `${via ? `via ${via} ` : ''}dev ${dev}`],
  );
  return rows.length === 0 ? [] : [title, indent(formatColumns(rows))];
}

export function formatWhy({ request, reply, verdict, causes, pathMtu }: WhyResult): string {
  const because = causes.map((cause) => `  - ${cause}`);
  const size = pathMtu === undefined || pathMtu === USUAL_MTU ? [] : [`the path's MTU is ${pathMtu} bytes`];
  return [...formatLeg('request', request), ...formatLeg('reply', reply), verdict, ...size, ...because].join(
    '\n',
  );
}

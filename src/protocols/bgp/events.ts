import { eventsOf } from '../../sim/trace.ts';
import { type Address, formatAddress, formatPrefix, type Prefix } from '../../wire/address.ts';
import { type AsPath, formatAsPath } from '../../wire/bgp/as-path.ts';
import type { NeighborConfig } from './config/config.ts';
import { type Defeat, describeDefeat } from './rib/decision.ts';
import { describeFailure, type Failure } from './sessions/failure.ts';
import { describeRefusal, type Refusal } from './policy/refusal.ts';

const event = eventsOf('bgp');

/** RFC 4271 §8.2.2, from the least advanced to the most. */
export const STATES = ['Idle', 'Active', 'Connect', 'OpenSent', 'OpenConfirm', 'Established'] as const;
export type State = (typeof STATES)[number];

export function nameOf({ name, address }: NeighborConfig): string {
  return address && name !== formatAddress(address) ? `${name} (${formatAddress(address)})` : name;
}

export const STATE_CHANGED = event<{ neighbor: NeighborConfig; from: State; to: State }>(
  'state',
  ({ neighbor, from, to }) => `session with ${nameOf(neighbor)}: ${from} -> ${to}`,
  'detail',
);
export const SESSION_UP = event<NeighborConfig>(
  'session-up',
  (neighbor) => `session with ${nameOf(neighbor)} is Established`,
);
export const SESSION_DOWN = event<{ neighbor: NeighborConfig; failure: Failure }>(
  'session-down',
  ({ neighbor, failure }) => `session with ${nameOf(neighbor)} went down: ${describeFailure(failure)}`,
  'warning',
);
export const SESSION_FAILED = event<{ neighbor: NeighborConfig; failure: Failure }>(
  'session-failed',
  ({ neighbor, failure }) => `no session with ${nameOf(neighbor)}: ${describeFailure(failure)}`,
  'warning',
);
export const PREFIX_LIMIT_PASSED = event<{ neighbor: NeighborConfig; limit: number }>(
  'prefix-limit',
  ({ neighbor, limit }) => `${nameOf(neighbor)} has sent more than ${limit} prefixes`,
  'warning',
);
export const STRANGER_REFUSED = event<{ source: Address; destination: Address }>(
  'stranger',
  ({ source, destination }) =>
    `refused a connection from ${formatAddress(source)} to ${formatAddress(destination)}: no such neighbour is configured`,
  'warning',
);

/** One entry of a neighbour's vector. No path is a withdrawal. */
export const ROUTE_HEARD = event<{ from: string; prefix: Prefix; asPath: AsPath | undefined }>(
  'heard',
  ({ from, prefix, asPath }) =>
    asPath
      ? `${from} announces ${formatPrefix(prefix)} with AS path [${formatAsPath(asPath)}]`
      : `${from} withdraws ${formatPrefix(prefix)}`,
  'detail',
);

/** No path: the prefix is gone. No `from`: the route is the router's own. */
export const BEST_CHANGED = event<{
  prefix: Prefix;
  from: string | undefined;
  asPath: AsPath | undefined;
}>(
  'best',
  ({ prefix, from, asPath }) => {
    if (!asPath) return `no path to ${formatPrefix(prefix)} is left`;
    return `the best path to ${formatPrefix(prefix)} is ${from ? `[${formatAsPath(asPath)}] from ${from}` : 'its own'}`;
  },
  'detail',
);
export const PATH_LOST = event<{ prefix: Prefix; from: string } & Omit<Defeat, 'path'>>(
  'lost',
  (data) => `the path to ${formatPrefix(data.prefix)} from ${data.from} loses on ${describeDefeat(data)}`,
  'detail',
);
export const NEXT_HOP_UNREACHABLE = event<{ prefix: Prefix; from: string; nextHop: Address }>(
  'next-hop-unreachable',
  ({ prefix, from, nextHop }) =>
    `cannot use ${formatPrefix(prefix)} from ${from}: its next hop ${formatAddress(nextHop)} is unreachable`,
);

interface Refused {
  readonly prefix: Prefix;
  readonly direction: 'from' | 'to';
  readonly neighbors: readonly string[];
  readonly refusal: Refusal;
}

function describeRefused({ prefix, direction, neighbors, refusal }: Refused): string {
  const verb = direction === 'from' ? 'rejects' : 'does not send';
  return `${verb} ${formatPrefix(prefix)} ${direction} ${neighbors.join(', ')}: ${describeRefusal(refusal)}`;
}

/** By a rule that the user wrote, or for want of one. */
const ROUTE_FILTERED = event<Refused>('filtered', describeRefused);
/** By BGP's own rules, which is routine. */
export const ROUTE_REFUSED = event<Refused>('refused', describeRefused, 'detail');

export function eventFor(refusal: Refusal): typeof ROUTE_REFUSED {
  return refusal.refused === 'rule' || refusal.refused === 'no-policy' ? ROUTE_FILTERED : ROUTE_REFUSED;
}

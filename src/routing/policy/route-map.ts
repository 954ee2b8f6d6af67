// Route maps, with FRR's meanings.
import {
  type Address,
  type Family,
  familyOf,
  hostPrefixOf,
  isIpv4,
  lengthOf,
  type Prefix,
} from '../../wire/address.ts';
import { type AsPath, formatAsPath, replaceAsns } from '../../wire/bgp/as-path.ts';
import type { Community } from '../../wire/bgp/community.ts';
import type { Ipv6 } from '../../wire/ipv6-address.ts';
import { sourceNamed } from '../source-names.ts';
import { mapEntriesAbout } from './list-index.ts';
import {
  checkAccessList,
  checkAsPathList,
  checkCommunityList,
  checkPrefixList,
  withoutListed,
} from './lists.ts';
import type { Policy, Verdict } from './policy.ts';
import type { Amount, Matches, RouteMapEntry, Sets } from './tables.ts';

const MAX_DEPTH = 10;
/** For one route. Maps that each call the next many times would otherwise take exponential time. */
const MAX_CALLS = 1000;
const MAX_VALUE = 0xffffffff;

/** What only a BGP route has. */
export interface BgpFacts {
  readonly ownAsn: number;
  readonly peer: Address | 'local';
  asPath: AsPath;
  /** The members of its confederation that it has passed. */
  readonly confedPath: readonly number[];
  communities: readonly Community[];
  origin: number;
  localPref: number | undefined;
  /** What it counts as while it has none. */
  readonly defaultLocalPref: number;
  /** A MED that is not to be sent on, but can still be matched. */
  readonly droppedMed?: number;
  weight: number | undefined;
  atomicAggregate: boolean;
}

/** A route as a map sees it. The map changes it in place, even if it then denies it. */
export interface Subject {
  readonly prefix: Prefix;
  readonly nextHop?: Address;
  readonly dev?: string;
  /** The name of the `RouteSource` that it came from. */
  readonly source?: string;
  /** In BGP, the MED. */
  metric?: number;
  metricType?: 1 | 2;
  tag?: number;
  newNextHop?: Address | 'peer-address' | 'unchanged';
  newLinkLocal?: Ipv6;
  prefersGlobal?: boolean;
  readonly bgp?: BgpFacts;
}

function differs<Value>(wanted: Value | undefined, actual: Value): boolean {
  return wanted !== undefined && wanted !== actual;
}

function passes(
  policy: Policy,
  family: Family,
  prefix: Prefix | undefined,
  accessList?: string,
  prefixList?: string,
): boolean {
  if (prefix === undefined || familyOf(prefix) !== family)
    return accessList === undefined && prefixList === undefined;
  if (accessList !== undefined && !checkAccessList(policy, accessList, prefix).permitted) return false;
  return prefixList === undefined || checkPrefixList(policy, prefixList, prefix).permitted;
}

function matchesBgp(policy: Policy, entry: Matches, route: BgpFacts): boolean {
  const { matchAsPath, matchCommunity: community } = entry;
  if (differs(entry.matchOrigin, route.origin) || differs(entry.matchPeer, route.peer)) return false;
  if (differs(entry.matchLocalPref, route.localPref ?? route.defaultLocalPref)) return false;
  if (community && !checkCommunityList(policy, community.list, route.communities, community.exact).permitted)
    return false;
  if (matchAsPath === undefined) return true;
  return checkAsPathList(policy, matchAsPath, formatAsPath(route.asPath, route.confedPath)).permitted;
}

function matches(policy: Policy, entry: Matches, route: Subject): boolean {
  const { prefix, nextHop, bgp } = route;
  const hop = nextHop === undefined ? undefined : hostPrefixOf(nextHop);
  const differing =
    differs(entry.matchPrefixLength, isIpv4(prefix) ? lengthOf(prefix) : undefined) ||
    differs(entry.matchIpv6PrefixLength, isIpv4(prefix) ? undefined : lengthOf(prefix)) ||
    differs(entry.matchNextHop, nextHop) ||
    differs(entry.matchMetric, route.metric ?? bgp?.droppedMed ?? 0) ||
    differs(entry.matchTag, route.tag ?? 0) ||
    differs(entry.matchInterface, route.dev) ||
    differs(entry.matchSource && sourceNamed(entry.matchSource), route.source);
  return (
    !differing &&
    passes(policy, 4, prefix, entry.matchAccessList, entry.matchPrefixList) &&
    passes(policy, 6, prefix, entry.matchIpv6AccessList, entry.matchIpv6PrefixList) &&
    passes(policy, 4, hop, entry.matchNextHopAccessList, entry.matchNextHopPrefixList) &&
    passes(policy, 6, hop, entry.matchIpv6NextHopAccessList, entry.matchIpv6NextHopPrefixList) &&
    (!bgp || matchesBgp(policy, entry, bgp))
  );
}

function adjusted(current: number, { value, relative }: Amount): number {
  return relative ? Math.min(MAX_VALUE, Math.max(0, current + value)) : value;
}

function setBgp(policy: Policy, entry: Sets, field: keyof Sets, route: BgpFacts): void {
  const { asPath, communities, ownAsn } = route;
  switch (field) {
    case 'setLocalPref':
      route.localPref = adjusted(route.localPref ?? route.defaultLocalPref, entry[field]!);
      break;
    case 'setWeight':
      route.weight = entry[field];
      break;
    case 'setOrigin':
      route.origin = entry[field]!;
      break;
    case 'setAtomicAggregate':
      route.atomicAggregate ||= entry[field]!;
      break;
    case 'setCommunity': {
      const kept = entry[field]!.additive ? communities : [];
      route.communities = [...new Set([...kept, ...entry[field]!.communities])].sort((a, b) => a - b);
      break;
    }
    case 'deleteCommunities':
      route.communities = withoutListed(policy, entry[field]!, communities);
      break;
    case 'prependAsPath':
      route.asPath = [...entry[field]!, ...asPath];
      break;
    case 'prependLastAs':
      if (typeof asPath[0] === 'number')
        route.asPath = [...Array<number>(entry[field]!).fill(asPath[0]), ...asPath];
      break;
    case 'excludeAsPath':
      route.asPath = replaceAsns(asPath, (asn) => (entry[field]!.includes(asn) ? undefined : asn));
      break;
    case 'replaceAsPath':
      route.asPath = replaceAsns(asPath, (asn) =>
        entry[field] === 'any' || entry[field] === asn ? ownAsn : asn,
      );
      break;
    default:
  }
}

/** The address that a map has set as the next hop, if it has. */
export function chosenNextHop({ newNextHop }: Subject): Address | undefined {
  return newNextHop === 'peer-address' || newNextHop === 'unchanged' ? undefined : newNextHop;
}

export function applySets(policy: Policy, entry: Sets, route: Subject): void {
  if (entry.setMetric) route.metric = adjusted(route.metric ?? 0, entry.setMetric);
  if (entry.setMetricType) route.metricType = entry.setMetricType;
  if (entry.setTag !== undefined) route.tag = entry.setTag;
  const nextHop =
    isIpv4(route.prefix) || entry.setNextHop === 'unchanged' ? entry.setNextHop : entry.setIpv6NextHop;
  if (nextHop !== undefined) route.newNextHop = nextHop;
  if (entry.setLinkLocalNextHop) route.newLinkLocal = entry.setLinkLocalNextHop;
  if (entry.preferGlobalNextHop) route.prefersGlobal = true;
  if (!route.bgp) return;
  // Several can change one attribute, so they go in the order in which they were written.
  for (const field of Object.keys(entry) as (keyof Sets)[]) setBgp(policy, entry, field, route.bgp);
}

function follow(
  policy: Policy,
  name: string,
  route: Subject,
  depth: number,
  budget: { calls: number },
): Verdict {
  const verdict = (permitted: boolean, by: Verdict['by']): Verdict => ({
    permitted,
    kind: 'route-map',
    name,
    by,
  });
  const entries = mapEntriesAbout(route.prefix, policy, name);
  if (!entries) return verdict(false, 'not defined');
  if (depth > MAX_DEPTH || budget.calls-- === 0) return verdict(false, 'endless calls');
  /** The entry last tried, if it matched. So a route that is sent on, and matches nothing more, is denied. */
  let matched: RouteMapEntry | undefined;
  let resumeAt = 0;
  for (const entry of entries) {
    if (entry.seq < resumeAt) continue;
    matched = matches(policy, entry, route) ? entry : undefined;
    if (!matched) continue;
    if (entry.action === 'deny') return verdict(false, entry);
    applySets(policy, entry, route);
    const called =
      entry.call === undefined ? undefined : follow(policy, entry.call, route, depth + 1, budget);
    // Only here does a map that is not defined deny nothing.
    if (called && !called.permitted && called.by !== 'not defined') return called;
    if (entry.onMatch === undefined) break;
    if (entry.onMatch !== 'next') resumeAt = entry.onMatch;
  }
  return verdict(matched !== undefined, matched ?? 'no match');
}

export function applyRouteMap(policy: Policy, name: string, route: Subject): Verdict {
  return follow(policy, name, route, 0, { calls: MAX_CALLS });
}

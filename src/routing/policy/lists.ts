// Lists: the first entry that matches decides. What none matches is denied, as is all by a list that is not defined.
import { covers, type Ipv4, isIpv4, lengthOf, maskOf, networkOf, type Prefix } from '../../wire/address.ts';
import { type Community, formatCommunity } from '../../wire/bgp/community.ts';
import { listEntriesAbout } from './list-index.ts';
import { Pattern } from './pattern.ts';
import { entriesOf, type ListKind, type Policy, type Verdict } from './policy.ts';
import type { AccessListEntry, CommunityListEntry, Entry, PrefixListEntry, Wildcard } from './tables.ts';

/** In a standard list it stands for every route. */
const INTERNET: Community = 0;

function decide<Row extends Entry>(
  kind: ListKind,
  name: string,
  entries: readonly Row[] | undefined,
  matches: (entry: Row) => boolean,
): Verdict {
  const entry = entries?.find(matches);
  const by = entry ?? (entries ? 'no match' : 'not defined');
  return { permitted: entry?.action === 'permit', kind, name, by };
}

function isFor({ ipv6 = false }: Entry, route: Prefix): boolean {
  return ipv6 !== isIpv4(route);
}

function fits(value: Ipv4, test: Wildcard | undefined): boolean {
  return !test || ((value ^ test.address) & ~test.wildcard) === 0;
}

function inAccessEntry({ prefix, exact, network, mask }: AccessListEntry, route: Prefix): boolean {
  if (prefix !== undefined) return exact ? prefix === route : covers(prefix, route);
  return !isIpv4(route) || (fits(networkOf(route), network) && fits(maskOf(lengthOf(route)), mask));
}

function inPrefixEntry({ prefix, ge, le }: PrefixListEntry, route: Prefix): boolean {
  if (prefix === undefined) return true;
  if (ge === undefined && le === undefined) return prefix === route;
  return lengthOf(route) >= (ge ?? 0) && lengthOf(route) <= (le ?? Infinity) && covers(prefix, route);
}

export function checkAccessList(policy: Policy, name: string, route: Prefix): Verdict {
  const entries = listEntriesAbout(route, entriesOf(policy, 'access-list', name));
  return decide('access-list', name, entries, (entry) => isFor(entry, route) && inAccessEntry(entry, route));
}

export function checkPrefixList(policy: Policy, name: string, route: Prefix): Verdict {
  const entries = listEntriesAbout(route, entriesOf(policy, 'prefix-list', name));
  return decide('prefix-list', name, entries, (entry) => isFor(entry, route) && inPrefixEntry(entry, route));
}

/** Routes that have the same path mostly come together, so each list's latest verdict is kept. */
const latestOnPath = new WeakMap<readonly Entry[], { path: string; verdict: Verdict }>();

/** `path` is as routers print it. */
export function checkAsPathList(policy: Policy, name: string, path: string): Verdict {
  const entries = entriesOf(policy, 'as-path list', name);
  const latest = entries && latestOnPath.get(entries);
  if (latest?.path === path) return latest.verdict;
  const verdict = decide('as-path list', name, entries, ({ pattern }) => Pattern.of(pattern).test(path));
  if (entries) latestOnPath.set(entries, { path, verdict });
  return verdict;
}

function foundIn(pattern: string, carried: readonly Community[]): boolean {
  const inOrder = carried.toSorted((a, b) => a - b);
  return Pattern.of(pattern).test(inOrder.map(formatCommunity).join(' '));
}

/** With `exact`, the route may carry no others than those of a standard entry. */
export function checkCommunityList(
  policy: Policy,
  name: string,
  carried: readonly Community[],
  exact = false,
): Verdict {
  const matches = ({ communities = [], pattern }: CommunityListEntry): boolean => {
    if (pattern !== undefined) return foundIn(pattern, carried);
    if (communities.includes(INTERNET)) return true;
    if (exact && carried.some((community) => !communities.includes(community))) return false;
    return communities.every((community) => carried.includes(community));
  };
  return decide('community-list', name, entriesOf(policy, 'community-list', name), matches);
}

/** Each community is looked up by itself, and goes if the list permits it. */
export function withoutListed(policy: Policy, name: string, carried: readonly Community[]): Community[] {
  const entries = entriesOf(policy, 'community-list', name);
  return carried.filter((community) => {
    const entry = entries?.find(({ communities = [], pattern }) =>
      pattern === undefined
        ? communities.includes(community) || communities.includes(INTERNET)
        : foundIn(pattern, [community]),
    );
    return entry?.action !== 'permit';
  });
}

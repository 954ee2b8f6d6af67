// Spares each route a walk through the whole of a long list or route map.
import { PrefixMap } from '../../stack/prefix-map.ts';
import { DEFAULT_PREFIX, defaultPrefixOf, networkOf, type Prefix } from '../../wire/address.ts';
import { IPV6_DEFAULT_PREFIX } from '../../wire/ipv6-address.ts';
import { entriesOf, type Policy } from './policy.ts';
import type { Entry, RouteMapEntry } from './tables.ts';

interface PrefixEntry extends Entry {
  readonly prefix?: Prefix;
}

/** Anything shorter is quicker to walk. */
const LONG = 32;
const EVERY_ROUTE: readonly Prefix[] = [DEFAULT_PREFIX, IPV6_DEFAULT_PREFIX];

/** Entries by their scopes, which are the prefixes outside which they match no route. */
class ScopeIndex<Row extends Entry> {
  private readonly byScope = new PrefixMap<Row[]>();

  constructor(entries: readonly Row[], scopesOf: (entry: Row) => readonly Prefix[]) {
    for (const entry of entries) {
      for (const scope of new Set(scopesOf(entry))) {
        if (!this.byScope.get(scope)) this.byScope.set(scope, []);
        this.byScope.get(scope)!.push(entry);
      }
    }
  }

  about(route: Prefix): readonly Row[] {
    const groups = this.byScope.matches(networkOf(route)).map((scope) => this.byScope.get(scope)!);
    return groups.length === 1 ? groups[0] : [...new Set(groups.flat())].sort((a, b) => a.seq - b.seq);
  }
}

function scopesOfListEntry({ prefix, ipv6 }: PrefixEntry): Prefix[] {
  return [prefix ?? defaultPrefixOf(ipv6 ? 6 : 4)];
}

const listIndexes = new WeakMap<readonly PrefixEntry[], ScopeIndex<PrefixEntry>>();

/** In order, some entries of an access list or a prefix list, among which are all that can match the route. */
export function listEntriesAbout<Row extends PrefixEntry>(
  route: Prefix,
  entries: readonly Row[] | undefined,
): readonly Row[] | undefined {
  if (!entries || entries.length < LONG) return entries;
  if (!listIndexes.has(entries)) listIndexes.set(entries, new ScopeIndex(entries, scopesOfListEntry));
  return listIndexes.get(entries)!.about(route) as readonly Row[];
}

function scopesOfMapEntry(policy: Policy, entry: RouteMapEntry): readonly Prefix[] {
  const name = entry.matchPrefixList ?? entry.matchIpv6PrefixList;
  const list = name === undefined ? undefined : entriesOf(policy, 'prefix-list', name);
  // A long list has its own index, and many entries may share it.
  return list && list.length < LONG ? list.flatMap(scopesOfListEntry) : EVERY_ROUTE;
}

/** A map's index depends on the lists that the map names, and so on the whole policy. */
const mapIndexes = new WeakMap<Policy, Map<string, ScopeIndex<RouteMapEntry>>>();

/** The same for a route map. Its last entry is always among them, since failing that one denies a route that was sent on. */
export function mapEntriesAbout(
  route: Prefix,
  policy: Policy,
  name: string,
): readonly RouteMapEntry[] | undefined {
  const entries = entriesOf(policy, 'route-map', name);
  if (!entries || entries.length < LONG) return entries;
  if (!mapIndexes.has(policy)) mapIndexes.set(policy, new Map());
  const indexes = mapIndexes.get(policy)!;
  const scopesOf = (entry: RouteMapEntry): readonly Prefix[] =>
    entry === entries.at(-1) ? EVERY_ROUTE : scopesOfMapEntry(policy, entry);
  if (!indexes.has(name)) indexes.set(name, new ScopeIndex(entries, scopesOf));
  return indexes.get(name)!.about(route);
}

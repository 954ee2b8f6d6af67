// Lists and route maps as a daemon is given them: plain data, and only those that it uses.
import type { Config, Table } from '../../feature/config.ts';
import { cite } from '../../feature/reasoning.ts';
import { groupBy } from '../../sim/group-by.ts';
import { Latest } from '../../sim/latest.ts';
import {
  ACCESS_LISTS,
  type AccessListEntry,
  AS_PATH_LISTS,
  type AsPathListEntry,
  COMMUNITY_LISTS,
  type CommunityListEntry,
  type Entry,
  entryKey,
  PREFIX_LISTS,
  type PrefixListEntry,
  ROUTE_MAPS,
  type RouteMapEntry,
} from './tables.ts';

interface Entries {
  'access-list': AccessListEntry;
  'prefix-list': PrefixListEntry;
  'community-list': CommunityListEntry;
  'as-path list': AsPathListEntry;
  'route-map': RouteMapEntry;
}

export type ListKind = keyof Entries;
export type Reference = readonly [kind: ListKind, name: string | undefined];

/** The entries of each list and map, in order, by `KIND NAME`. One that is not defined is left out. */
export type Policy = ReadonlyMap<string, readonly Entry[]>;

export const NO_POLICY: Policy = new Map();

export const TABLE_OF: { readonly [Kind in ListKind]: Table<Entries[Kind]> } = {
  'access-list': ACCESS_LISTS,
  'prefix-list': PREFIX_LISTS,
  'community-list': COMMUNITY_LISTS,
  'as-path list': AS_PATH_LISTS,
  'route-map': ROUTE_MAPS,
};

export function entriesOf<Kind extends ListKind>(
  policy: Policy,
  kind: Kind,
  name: string,
): readonly Entries[Kind][] | undefined {
  return policy.get(`${kind} ${name}`) as readonly Entries[Kind][] | undefined;
}

/** A list that has not changed stays the same object. So comparing it is quick, and its index is kept. */
const latestLists = new Latest<readonly Entry[]>();
const latestPolicies = new Latest<Policy>();

/** All of a node's lists and maps. */
export function readPolicy(config: Config): Policy {
  const policy = new Map<string, readonly Entry[]>();
  for (const [kind, table] of Object.entries<Table<Entry>>(TABLE_OF)) {
    for (const [name, entries] of groupBy(config.rows(table).values(), (entry) => entry.name)) {
      entries.sort((a, b) => a.seq - b.seq);
      policy.set(
        `${kind} ${name}`,
        latestLists.of(entries[0], entries, () => entries),
      );
    }
  }
  const lists = [...policy.values()];
  return lists.length > 0 ? latestPolicies.of(lists[0], lists, () => policy) : NO_POLICY;
}

function referencesOf(entry: RouteMapEntry): Reference[] {
  return [
    ['access-list', entry.matchAccessList],
    ['access-list', entry.matchNextHopAccessList],
    ['prefix-list', entry.matchPrefixList],
    ['prefix-list', entry.matchNextHopPrefixList],
    ['access-list', entry.matchIpv6AccessList],
    ['access-list', entry.matchIpv6NextHopAccessList],
    ['prefix-list', entry.matchIpv6PrefixList],
    ['prefix-list', entry.matchIpv6NextHopPrefixList],
    ['as-path list', entry.matchAsPath],
    ['community-list', entry.matchCommunity?.list],
    ['community-list', entry.deleteCommunities],
    ['route-map', entry.call],
  ];
}

function findPart(policy: Policy, references: readonly Reference[]): Policy {
  const part = new Map<string, readonly Entry[]>();
  const wanted = [...references];
  for (const [kind, name] of wanted) {
    const key = `${kind} ${name}`;
    const entries = name === undefined || part.has(key) ? undefined : policy.get(key);
    if (!entries) continue;
    part.set(key, entries);
    if (kind === 'route-map') for (const entry of entries) wanted.push(...referencesOf(entry));
  }
  return part.size > 0 ? part : NO_POLICY;
}

/** Many neighbours may use the same lists. */
const knownParts = new WeakMap<Policy, Map<string, Policy>>();

/** The part that these need, so that a change to any other part does not disturb their user. */
export function partOf(policy: Policy, references: readonly Reference[]): Policy {
  if (policy === NO_POLICY) return NO_POLICY;
  if (!knownParts.has(policy)) knownParts.set(policy, new Map());
  const parts = knownParts.get(policy)!;
  const key = JSON.stringify(references);
  if (!parts.has(key)) parts.set(key, findPart(policy, references));
  return parts.get(key)!;
}

/** What a list or a map said of a route, and which entry decided. */
export interface Verdict {
  readonly permitted: boolean;
  readonly kind: ListKind;
  readonly name: string;
  /** Or else why the route was denied without one. */
  readonly by: Entry | 'no match' | 'not defined' | 'endless calls';
}

export function describeVerdict({ kind, name, by }: Verdict): string {
  if (by === 'no match') return `${kind} ${name}, in which no entry matches`;
  if (by === 'not defined') return `${kind} ${name}, which is not defined and so denies every route`;
  if (by === 'endless calls') return `${kind} ${name}, whose calls go too deep`;
  const { title, action, seq }: RouteMapEntry = by;
  return title ?? `${kind} ${name} ${kind === 'route-map' ? `${action} ${seq}` : `seq ${seq} ${action}`}`;
}

/** The line of the entry that decided, in brackets. If none matched, it is that of the last, where one would be added. */
export function citeVerdict({ kind, name, by }: Verdict, config: Config): string {
  const table = TABLE_OF[kind] as Table<{ name: string; seq: number }>;
  if (typeof by !== 'string') return cite(config.originOf(table, entryKey(by)));
  const entries = [...config.rows(table)].filter(([, entry]) => entry.name === name);
  const last = entries.sort(([, a], [, b]) => a.seq - b.seq).at(-1);
  return cite(last && config.originOf(table, last[0]));
}

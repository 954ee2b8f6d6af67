// From the rules and lists of a topology to rows.
import { type Edit, type Origin, setRow, type Table } from '../../feature/config.ts';
import { type Path, valueAt } from '../../feature/document.ts';
import type { NodePlan, Plan, Report } from '../../feature/plan.ts';
import { noSuch } from '../../text/words.ts';
import { formatAddress, isIpv4 } from '../../wire/address.ts';
import { ORIGINS } from '../../wire/bgp/attributes.ts';
import { formatCommunity } from '../../wire/bgp/community.ts';
import { impliesIpv6, ipv6RangesOf } from '../counterparts.ts';
import { formatRange, type PrefixRange } from './fields.ts';
import { type Changes, type Match, PREFIX_LISTS_SETTING, ROUTE_MAPS_SETTING, type Rule } from './settings.ts';
import {
  AS_PATH_LISTS,
  COMMUNITY_LISTS,
  type Entry,
  entryKey,
  type Matches,
  PREFIX_LISTS,
  ROUTE_MAPS,
  type Sets,
} from './tables.ts';

/** Entries are numbered as people number them, with room between. */
const MAP_STEP = 10;
const LIST_STEP = 5;

function entryEdit<Row extends Entry>(
  table: Table<Row>,
  row: NoInfer<Row>,
  origin: Origin | undefined,
): Edit {
  return setRow(table, entryKey(row), row, origin);
}

function isIpv6({ prefix }: PrefixRange): true | undefined {
  return isIpv4(prefix) ? undefined : true;
}

/** For each of a list's entries, the IPv6 ones that follow from it. */
function impliedRanges(ranges: readonly PrefixRange[], plan: Plan): PrefixRange[][] {
  const isImplied = impliesIpv6(
    plan,
    ranges.map(({ prefix }) => prefix),
  );
  return ranges.map((range) => (isImplied ? ipv6RangesOf(range, plan) : []));
}

function withImplied(ranges: readonly PrefixRange[], plan: Plan): PrefixRange[] {
  return [...ranges, ...impliedRanges(ranges, plan).flat()];
}

function ownAsnOf(node: NodePlan): number | undefined {
  return valueAt(node.settings, ['bgp', 'asn']) as number | undefined;
}

/** What a rule matches, much as it was written. */
function describeMatch({ prefix, asPath, community, nextHop, peer, origin, ...plain }: Match = {}): string {
  const conditions = [
    prefix && `prefix ${prefix.map(formatRange).join(' or ')}`,
    asPath !== undefined && `asPath ${asPath}`,
    community && `community ${community.map(formatCommunity).join(' and ')}`,
    nextHop !== undefined && `nextHop ${formatAddress(nextHop)}`,
    peer !== undefined && `peer ${formatAddress(peer)}`,
    origin !== undefined && `origin ${ORIGINS[origin]}`,
    ...Object.entries<unknown>(plain).map(
      ([key, value]) => value !== undefined && `${key} ${value as string}`,
    ),
  ];
  return conditions.filter(Boolean).join(', ') || 'any route';
}

/** `list` names the lists that hold what the rule has in place. */
function matchesOf(match: Match, list: string): Matches {
  return {
    matchNextHop: match.nextHop,
    matchMetric: match.metric,
    matchTag: match.tag,
    matchInterface: match.interface,
    matchSource: match.protocol,
    matchAsPath: match.asPath === undefined ? undefined : list,
    matchCommunity: match.community?.length ? { list } : undefined,
    matchOrigin: match.origin,
    matchLocalPref: match.localPref,
    matchPeer: match.peer,
  };
}

/** A route map's entry matches the prefixes of one family, so a rule that lists both needs two. */
function prefixMatchesOf({ prefix, prefixList }: Match, list: string, node: NodePlan, plan: Plan): Matches[] {
  const name = prefix ? list : prefixList;
  if (name === undefined) return [{}];
  const written =
    prefix ??
    PREFIX_LISTS_SETTING.of(node)
      ?.get(name)
      ?.map(({ range }) => range) ??
    [];
  const ranges = withImplied(written, plan);
  const [ipv4, ipv6] = [{ matchPrefixList: name }, { matchIpv6PrefixList: name }];
  if (!ranges.some(isIpv6)) return [ipv4];
  return ranges.every(isIpv6) ? [ipv6] : [ipv4, ipv6];
}

function setsOf(set: Changes, list: string, ownAsn: number | undefined): Sets {
  return {
    setMetric: set.metric ?? set.med,
    setMetricType: set.metricType,
    setTag: set.tag,
    ...(set.nextHop === undefined || isIpv4(set.nextHop)
      ? { setNextHop: set.nextHop }
      : { setIpv6NextHop: set.nextHop }),
    setLocalPref: set.localPref,
    setWeight: set.weight,
    setOrigin: set.origin,
    deleteCommunities: set.removeCommunity?.length ? `${list}-REMOVE` : undefined,
    setCommunity: set.community?.length ? { communities: set.community, additive: true } : undefined,
    excludeAsPath: set.excludeAsns,
    prependAsPath: set.prepend && ownAsn ? Array<number>(set.prepend).fill(ownAsn) : undefined,
  };
}

function listEdits(
  { match = {}, set = {} }: Rule,
  name: string,
  origin: Origin | undefined,
  plan: Plan,
): Edit[] {
  const at = (index: number): Entry => ({ name, seq: LIST_STEP * (index + 1), action: 'permit' });
  const { prefix = [], asPath, community = [] } = match;
  return [
    ...withImplied(prefix, plan).map((range, index) =>
      entryEdit(PREFIX_LISTS, { ...at(index), ...range, ipv6: isIpv6(range) }, origin),
    ),
    ...(asPath === undefined ? [] : [entryEdit(AS_PATH_LISTS, { ...at(0), pattern: asPath }, origin)]),
    ...(community.length > 0
      ? [entryEdit(COMMUNITY_LISTS, { ...at(0), communities: community }, origin)]
      : []),
    ...(set.removeCommunity ?? []).map((each, index) =>
      entryEdit(COMMUNITY_LISTS, { ...at(index), name: `${name}-REMOVE`, communities: [each] }, origin),
    ),
  ];
}

interface WrittenMap {
  readonly name: string;
  readonly rules: readonly Rule[];
  readonly path: Path;
  /** What its rules are called, if the user gave it no name: `import rule`. */
  readonly title?: string;
}

export function routeMapEdits({ name, rules, path, title }: WrittenMap, node: NodePlan, plan: Plan): Edit[] {
  return rules.flatMap((rule, index) => {
    const { match = {}, set = {}, action, call } = rule;
    const seq = MAP_STEP * (index + 1);
    const list = `${name}-${seq}`;
    const origin = plan.originOf([...path, index]);
    const row = {
      name,
      seq,
      action: action === 'accept' ? 'permit' : 'deny',
      title: title && `${title} ${index + 1} (${action} ${describeMatch(match)})`,
      ...matchesOf(match, list),
      ...setsOf(set, list, ownAsnOf(node)),
      call,
      onMatch: rule.continue && index < rules.length - 1 ? 'next' : undefined,
    } as const;
    const entries = prefixMatchesOf(match, list, node, plan).map((prefixes, offset) =>
      entryEdit(ROUTE_MAPS, { ...row, ...prefixes, seq: seq + offset }, origin),
    );
    return [...listEdits(rule, list, origin, plan), ...entries];
  });
}

export function compilePolicy(node: NodePlan, plan: Plan): Edit[] {
  const lists = [...(PREFIX_LISTS_SETTING.of(node) ?? [])].flatMap(([name, entries]) => {
    const implied = impliedRanges(
      entries.map(({ range }) => range),
      plan,
    );
    const written = entries.map((entry, index) => ({ ...entry, index }));
    const added = written.flatMap((entry) => implied[entry.index].map((range) => ({ ...entry, range })));
    return [...written, ...added].map(({ action, range, index }, place) =>
      entryEdit(
        PREFIX_LISTS,
        { name, seq: LIST_STEP * (place + 1), action, ...range, ipv6: isIpv6(range) },
        plan.originOf(PREFIX_LISTS_SETTING.pathIn(node, name, index)),
      ),
    );
  });
  const maps = [...(ROUTE_MAPS_SETTING.of(node) ?? [])].flatMap(([name, rules]) =>
    routeMapEdits({ name, rules, path: ROUTE_MAPS_SETTING.pathIn(node, name) }, node, plan),
  );
  return [...lists, ...maps];
}

/** A router would take an unknown name, and deny every route. In a topology it is an error. */
export function checkReference(
  kind: 'route map' | 'prefix list',
  name: string | undefined,
  node: NodePlan,
  path: Path,
  report: Report,
): void {
  if (name === undefined) return;
  const known = (kind === 'route map' ? ROUTE_MAPS_SETTING : PREFIX_LISTS_SETTING).of(node);
  if (!known?.has(name)) report.error(path, noSuch(kind, name, known?.keys() ?? []));
}

export function checkRules(rules: readonly Rule[], node: NodePlan, path: Path, report: Report): void {
  for (const [index, { match, set, call }] of rules.entries()) {
    const at = (...inside: Path): Path => [...path, index, ...inside];
    checkReference('prefix list', match?.prefixList, node, at('match', 'prefixList'), report);
    checkReference('route map', call, node, at('call'), report);
    if (match?.prefix && match.prefixList)
      report.error(at('match'), 'write `prefix` or `prefixList`, not both');
    if (set?.metric && set.med)
      report.error(at('set'), '`med` is another name for `metric`. Write only one of them');
  }
}

export function checkPolicy(node: NodePlan, _: Plan, report: Report): void {
  for (const [name, rules] of ROUTE_MAPS_SETTING.of(node) ?? []) {
    checkRules(rules, node, ROUTE_MAPS_SETTING.pathIn(node, name), report);
  }
}

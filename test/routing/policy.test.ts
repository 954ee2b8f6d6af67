// Lists and route maps. The expected values are FRR 8.4's.
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { NodeConfig, setRow } from '../../src/feature/config.ts';
import { checkAccessList, checkCommunityList, checkPrefixList } from '../../src/routing/policy/lists.ts';
import { Pattern, patternFault } from '../../src/routing/policy/pattern.ts';
import { describeVerdict, partOf, readPolicy, TABLE_OF } from '../../src/routing/policy/policy.ts';
import { applyRouteMap } from '../../src/routing/policy/route-map.ts';
import { entryKey } from '../../src/routing/policy/tables.ts';
import { parseAddress, parseCidr, prefixOf } from '../../src/wire/address.ts';
import { ipv6Of } from '../../src/wire/ipv6-address.ts';
import { labOf, runOk, show } from '../support/lab.ts';
import { errorsOf } from '../topology/support.ts';

function prefix(text) {
  const { address, length } = parseCidr(text);
  return prefixOf(address, length);
}

/** From `{ 'KIND/NAME': entries }`. Entries are numbered 10, 20, ..., permit by default, and are stored last first. */
function policyOf(lists) {
  const edits = Object.entries<any[]>(lists).flatMap(([title, entries]) => {
    const [kind, name] = title.split('/');
    const rows = entries.map((entry, index) => ({ name, seq: 10 * (index + 1), action: 'permit', ...entry }));
    return rows.map((row) => setRow(TABLE_OF[kind], entryKey(row), row, undefined));
  });
  return readPolicy(NodeConfig.of(edits.toReversed()));
}

test('a long route map skips only the entries that cannot match', () => {
  const lists = Object.fromEntries(
    Array.from({ length: 40 }, (_, n) => [
      `prefix-list/P${n}`,
      [{ prefix: prefix(`10.${n}.0.0/16`), le: 24 }],
    ]),
  );
  const entries = Array.from({ length: 40 }, (_, n) => ({
    matchPrefixList: `P${n}`,
    setMetric: { value: n },
    onMatch: n === 5 ? 'next' : undefined,
  }));
  const policy = policyOf({ ...lists, 'route-map/M': [{ matchTag: 7, action: 'deny' }, ...entries] });
  const outcome = (text, tag?) => {
    const route: any = { prefix: prefix(text), tag };
    return applyRouteMap(policy, 'M', route).permitted && route.metric;
  };
  const routes = ['10.3.1.0/24', '10.39.0.0/16', '10.3.1.0/25', '10.5.0.0/16', '11.0.0.0/8'];
  expect(routes.map((text) => outcome(text))).toEqual([3, 39, false, false, false]);
  expect(outcome('10.3.1.0/24', 7)).toBe(false);
});

describe('lists', () => {
  test.each([
    ['prefix-list', checkPrefixList],
    ['access-list', checkAccessList],
  ])('in a long %s, the first entry that matches by itself decides', (kind, check) => {
    const anyPrefix = fc
      .tuple(fc.nat(63), fc.nat(8), fc.boolean())
      .map(([bits, length, ipv6]) =>
        ipv6 ? prefixOf(ipv6Of([bits << 10, 0, 0, 0, 0, 0, 0, 0]), length) : prefixOf(bits << 26, length),
      );
    const entry = fc.tuple(anyPrefix, fc.nat(40), fc.boolean()).map(([outer, way, denies]) => ({
      action: denies ? 'deny' : 'permit',
      ipv6: typeof outer === 'string' || undefined,
      prefix: way === 0 ? undefined : outer,
      ...(way < 8 ? { ge: 5, le: 7 } : { exact: true }),
    }));
    const property = fc.property(fc.array(entry, { minLength: 40 }), anyPrefix, (entries, route) => {
      const at = entries.findIndex(
        (each) => check(policyOf({ [`${kind}/L`]: [each] }), 'L', route).by !== 'no match',
      );
      const { by } = check(policyOf({ [`${kind}/L`]: entries }), 'L', route);
      expect(by).toEqual(at < 0 ? 'no match' : expect.objectContaining({ seq: 10 * (at + 1) }));
    });
    fc.assert(property, { seed: 1, numRuns: 100 });
  });

  const ROUTES = ['10.0.0.0/7', '10.0.0.0/8', '10.1.0.0/16', '10.1.1.0/24', '11.0.0.0/16'];
  const TEN = prefix('10.0.0.0/8');
  const wildcard = (address, bits) => ({ address: parseAddress(address), wildcard: parseAddress(bits) });

  test.each([
    [checkPrefixList, { prefix: TEN }, [1]],
    [checkPrefixList, { prefix: TEN, le: 16 }, [1, 2]],
    [checkPrefixList, { prefix: TEN, ge: 16 }, [2, 3]],
    [checkPrefixList, {}, [0, 1, 2, 3, 4]],
    [checkPrefixList, { ipv6: true }, []],
    [checkAccessList, { prefix: TEN }, [1, 2, 3]],
    [checkAccessList, { prefix: TEN, exact: true }, [1]],
    [checkAccessList, { network: wildcard('10.1.0.0', '0.0.255.255') }, [2, 3]],
    [checkAccessList, { mask: wildcard('255.255.0.0', '0.0.0.0') }, [2, 4]],
  ])('entry %#', (check, entry, permitted) => {
    const policy = policyOf({ 'prefix-list/L': [entry], 'access-list/L': [entry] });
    expect(ROUTES.flatMap((route, at) => (check(policy, 'L', prefix(route)).permitted ? at : []))).toEqual(
      permitted,
    );
  });

  test('a verdict names what decided', () => {
    const policy = policyOf({
      'prefix-list/L': [
        { prefix: TEN, action: 'deny' },
        { prefix: TEN, le: 32 },
      ],
    });
    const said = (name, route) => describeVerdict(checkPrefixList(policy, name, prefix(route)));
    expect(said('L', '10.0.0.0/8')).toBe('prefix-list L seq 10 deny');
    expect(said('L', '11.0.0.0/8')).toContain('no entry matches');
    expect(said('M', '10.0.0.0/8')).toContain('not defined');
  });

  test('a standard community entry needs all its communities, and with exact no others', () => {
    const policy = policyOf({ 'community-list/L': [{ communities: [1, 2] }] });
    const permits = (carried, exact) => checkCommunityList(policy, 'L', carried, exact).permitted;
    expect([
      permits([1], false),
      permits([3, 2, 1], false),
      permits([3, 2, 1], true),
      permits([2, 1], true),
    ]).toEqual([false, true, false, true]);
  });
});

describe('route maps', () => {
  function run(lists) {
    const route = { prefix: prefix('10.0.0.0/8'), metric: 5, source: 'static' };
    return applyRouteMap(policyOf(lists), 'M', route).permitted ? route.metric : 'denied';
  }
  const add = (value) => ({ setMetric: { value, relative: true } });

  test.each([
    ['the first match ends it', [add(1), add(10)], 6],
    ['a metric stops at 0', [add(-9)], 0],
    ['all conditions must hold', [{ matchMetric: 5, matchSource: 'ospf' }], 'denied'],
    ['an undefined list matches nothing', [{ matchPrefixList: 'X', ...add(1) }, add(2)], 7],
    ['other protocols pass over what is BGP’s', [{ matchAsPath: 'X' }], 5],
    [
      'a later entry sees the change',
      [
        { ...add(1), onMatch: 'next' },
        { matchMetric: 6, ...add(10) },
      ],
      16,
    ],
    ['going on to no match denies', [{ onMatch: 'next' }, { matchTag: 1 }], 'denied'],
    ['going on past the end permits', [{ onMatch: 99 }, { action: 'deny' }], 5],
    ['goto skips', [{ onMatch: 25 }, add(1), add(2)], 7],
    ['calling an undefined map does nothing', [{ call: 'X' }], 5],
    ['endless calls deny', [{ call: 'M' }], 'denied'],
  ])('%s', (_, entries, expected) => expect(run({ 'route-map/M': entries })).toBe(expected));

  test('a called map changes the route, or denies it', () => {
    expect(run({ 'route-map/M': [{ call: 'N' }], 'route-map/N': [add(1)] })).toBe(6);
    expect(run({ 'route-map/M': [{ call: 'N' }], 'route-map/N': [{ action: 'deny' }] })).toBe('denied');
    expect(run({})).toBe('denied');
  });

  test('maps that each call the next many times are cut short', () => {
    const level = (depth) => Array.from({ length: 50 }, () => ({ call: `M${depth + 1}`, onMatch: 'next' }));
    const maps = Array.from({ length: 9 }, (_, depth) => [`route-map/M${depth || ''}`, level(depth)]);
    expect(run(Object.fromEntries(maps))).toBe('denied');
  });

  test('a map’s part of the policy has what it calls and matches, and no more', () => {
    const policy = policyOf({
      'route-map/M': [{ call: 'N' }],
      'route-map/N': [{ matchPrefixList: 'L', call: 'M' }],
      'prefix-list/L': [{}],
      'access-list/L': [{}],
    });
    expect([...partOf(policy, [['route-map', 'M']]).keys()]).toEqual([
      'route-map M',
      'route-map N',
      'prefix-list L',
    ]);
  });
});

describe('patterns', () => {
  test('`_` counts as a group', () => {
    expect(Pattern.of(String.raw`_([0-9]+)_\2_`).test('64501 64502 64502')).toBe(true);
    expect(Pattern.of(String.raw`_([0-9]+)_\2_`).test('64501 64502 645021')).toBe(false);
    expect(Pattern.of(String.raw`_([0-9]+)_\1_`).test('64501 64502 64502')).toBe(false);
  });

  test('back-references match as JavaScript’s do', () => {
    const piece = fc.tuple(
      fc.constantFrom('1', '2', ' ', '.', '[12]', '(?:1|22)', '\\d'),
      fc.constantFrom('', '*', '+', '?', '{2}', '{1,2}'),
    );
    const run = fc.array(piece, { maxLength: 3 }).map((pieces) => pieces.flat().join(''));
    const source = fc
      .tuple(fc.constantFrom('', '^'), run, run, run, fc.constantFrom('', '+', '$'))
      .map(([start, lead, group, between, end]) => `${start}${lead}(${group})${between}\\1${end}`);
    const text = fc.string({ unit: fc.constantFrom('1', '2', ' '), maxLength: 8 });
    const property = fc.property(
      source,
      text,
      (each, path) => Pattern.of(each).test(path) === new RegExp(each).test(path),
    );
    fc.assert(property, { seed: 16, numRuns: 1000 });
  });

  test('none hangs', () => {
    expect(Pattern.of(String.raw`^((1*)*)*\1\2x`).test('1'.repeat(5000))).toBe(false);
  });

  test.each(['(', String.raw`\1`, '1'.repeat(1001)])('a bad one is refused', (source) => {
    expect(patternFault(source)).toContain('regular expression');
  });
});

describe('in a topology', () => {
  test('a route map chooses and changes what is redistributed, and follows a change of its list', async () => {
    const lab = labOf(`
routers:
  a:
    routes: { 20.1.0.0/16: blackhole, 20.2.0.0/16: blackhole }
    prefixLists: { some: [{ reject: 20.2.0.0/16 }, 20.0.0.0/8 le 16] }
    routeMaps: { out: [{ match: { prefixList: some }, set: { metric: 77, metricType: 2 } }] }
    ospf: { redistribute: [{ from: static, routeMap: out }] }
  b: { ospf: true }
links: [[a, b]]`);
    const learned = () =>
      show(lab, 'b: show route').flatMap((route) =>
        route.protocol === 'ospf' ? `${route.prefix} ${route.metric}` : [],
      );
    await runOk(lab, ['wait converged']);
    expect(learned()).toEqual(['20.1.0.0/16 77']);
    await runOk(lab, ['a: set prefixLists some [20.2.0.0/16]', 'wait converged']);
    expect(learned()).toEqual(['20.2.0.0/16 77']);
  });

  test('a name that is not defined is an error', () => {
    const errors = errorsOf(
      'routers: { a: { prefixLists: { ours: [] }, routeMaps: { m: { match: { prefixList: our } } } } }',
    );
    expect(errors).toEqual([expect.stringContaining('did you mean `ours`')]);
  });
});

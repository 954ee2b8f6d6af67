import fc from 'fast-check';
import { expect, test } from 'vitest';
import { PrefixMap } from '../../src/stack/prefix-map.ts';
import { RoutingTable } from '../../src/stack/routes.ts';
import { prefixOf } from '../../src/wire/address.ts';
import { labOf, runOk } from '../support/lab.ts';
import { seeded } from '../support/seeds.ts';

test('the longest-prefix table agrees with a linear scan', () => {
  // Few bits vary, so that prefixes nest and repeat.
  const address = fc.nat(2 ** 31 - 1).map((bits) => ((bits * 2 + (bits & 1)) & 0xc1018103) >>> 0);
  const change = fc.record({ address, length: fc.nat(32), remove: fc.boolean() });
  const bitsOf = (value: number, length = 32) => value.toString(2).padStart(32, '0').slice(0, length);
  const changes = fc.array(change, { maxLength: 300, size: 'max' });
  const property = fc.property(changes, fc.array(address, { minLength: 20 }), (all, questions) => {
    const table = new PrefixMap<string>();
    const model = new Set<string>();
    for (const { address: network, length, remove } of all) {
      const bits = bitsOf(network, length);
      if (remove) table.delete(prefixOf(network, length));
      else table.set(prefixOf(network, length), bits);
      model[remove ? 'delete' : 'add'](bits);
    }
    expect(table.size).toBe(model.size);
    for (const question of questions) {
      const matching = [...model].filter((bits) => bitsOf(question).startsWith(bits));
      expect(table.lookup(question)).toBe(matching.sort((a, b) => b.length - a.length)[0]);
    }
  });
  fc.assert(property, seeded(100));
});

test('the same question gets a new answer after each change', () => {
  const table = new PrefixMap<string>();
  const address = 0x0a000001;
  expect(table.lookup(address)).toBeUndefined();
  table.set(prefixOf(address, 8), 'wide');
  expect(table.lookup(address)).toBe('wide');
  table.set(prefixOf(address, 24), 'narrow');
  expect(table.lookup(address)).toBe('narrow');
  table.set(prefixOf(address, 24), 'replaced');
  expect(table.lookup(address)).toBe('replaced');
  table.delete(prefixOf(address, 24));
  expect(table.lookup(address)).toBe('wide');
});

test('so do two questions that take turns', () => {
  const table = new PrefixMap<string>();
  const answers = () => [0x0a000001, 0x0b000001].map((address) => table.lookup(address));
  table.set(prefixOf(0, 0), 'default');
  expect(answers()).toEqual(['default', 'default']);
  table.set(prefixOf(0x0a000000, 8), 'ten');
  expect([...answers(), ...answers()]).toEqual(['ten', 'default', 'ten', 'default']);
  table.delete(prefixOf(0, 0));
  expect(answers()).toEqual(['ten', undefined]);
});

test('the nearest protocol is used, and the next takes over when it leaves', () => {
  const table = new RoutingTable();
  const prefix = prefixOf(0x0a000000, 8);
  const used: (string | undefined)[] = [];
  for (const [protocol, distance] of [
    ['ospf', 110],
    ['static', 1],
    ['bgp', 200],
  ] as const) {
    table.set(prefix, { protocol, distance, metric: 0, nextHops: [] });
  }
  for (const protocol of ['static', 'ospf', 'bgp']) {
    used.push(table.active.get(prefix)?.protocol);
    table.remove(prefix, protocol);
  }
  expect([...used, table.active.size]).toEqual(['static', 'ospf', 'bgp', 0]);
});

test('static next hops resolve recursively, but not through a default route or each other', async () => {
  const lab = labOf(`
routers:
  a:
    routes:
      1.0.0.0/8: 2.0.0.1
      2.0.0.0/8: 10.0.0.2
      0.0.0.0/0: 10.0.0.2
      3.0.0.0/8: 9.9.9.9
      4.0.0.0/8: 5.0.0.1
      5.0.0.0/8: 4.0.0.1
  b:
links: [{ subnet: 10.0.0.0/30, members: [a, b] }]`);
  const statics = async () => (await lab.result<any[]>('a: show route static')).map(({ prefix }) => prefix);
  await runOk(lab, [
    'wait converged',
    { line: 'a: show route 1.2.3.4', expect: [{ nextHops: [{ via: '10.0.0.2' }] }] },
  ]);
  expect(await statics()).toEqual(['0.0.0.0/0', '1.0.0.0/8', '2.0.0.0/8']);
  await runOk(lab, ['link a-b down', 'wait converged']);
  expect(await statics()).toEqual([]);
});

test('of two devices on a subnet, the first that is up has its route', async () => {
  const lab = labOf({ hosts: { a: {} } });
  const devices = ['d1', 'd2'].map(
    (dev) => `ip link add ${dev} type dummy; ip address add 10.9.0.${dev[1]}/24 dev ${dev}`,
  );
  const after = async (line: string) => {
    const { output } = await lab.result<any>(`a: sh ${line}; ip route get 10.9.0.7 || true`);
    return /dev (d\d)/.exec(output)?.[1];
  };
  expect(await after(`${devices.join('; ')}; ip link set d2 up`)).toBe('d2');
  expect(await after('ip link set d1 up')).toBe('d1');
  expect(await after('ip link set d1 down')).toBe('d2');
  expect(await after('ip link set d2 down')).toBeUndefined();
});

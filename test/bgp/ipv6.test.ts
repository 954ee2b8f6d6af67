import fc from 'fast-check';
import { expect, test } from 'vitest';
import { dissectBgp } from '../../src/protocols/bgp/dissect.ts';
import { SessionOrder } from '../../src/protocols/bgp/sessions/order.ts';
import { prefixOf } from '../../src/wire/address.ts';
import { BARE_ATTRIBUTES } from '../../src/wire/bgp/attributes.ts';
import { MAX_MESSAGE } from '../../src/wire/bgp/message.ts';
import { nextHopLength, writeNextHop } from '../../src/wire/bgp/next-hop.ts';
import { decodeUpdate, encodeAnnouncements, encodeWithdrawals } from '../../src/wire/bgp/update.ts';
import { ipv6Of, parseIpv6 } from '../../src/wire/ipv6-address.ts';
import { labOf, runOk, show } from '../support/lab.ts';
import { seeded } from '../support/seeds.ts';
import { bestPaths, line, routeTo } from './networks.ts';
import { update } from './raw-peer.ts';

test('multiprotocol routes are decoded as they were encoded, and damage never throws', () => {
  const address = fc.array(fc.nat(0xffff), { minLength: 8, maxLength: 8 }).map(ipv6Of);
  const some = <T>(item: fc.Arbitrary<T>) => fc.array(item, { minLength: 1, maxLength: 500, size: 'max' });
  const prefixes = fc.oneof(
    some(fc.tuple(address, fc.nat(128)).map(([each, length]) => prefixOf(each, length))),
    some(fc.tuple(fc.nat(), fc.nat(32)).map(([each, length]) => prefixOf(each, length))),
  );
  const global = parseIpv6('2001:db8::1')!;
  const nextHop = fc.constantFrom(global, [global, parseIpv6('fe80::1')!] as const);
  const property = fc.property(prefixes, nextHop, fc.nat(80), fc.nat(255), (list, hop, at, byte) => {
    const announcements = encodeAnnouncements(BARE_ATTRIBUTES, list, 4, nextHopLength(hop));
    for (const { bytes, nextHopAt } of announcements) writeNextHop(bytes, nextHopAt, hop);
    const messages = [...announcements.map(({ bytes }) => bytes), ...encodeWithdrawals(list)];
    const updates = messages.map((bytes) => (decodeUpdate(bytes, 4) as any).value);
    expect(updates.flatMap(({ reach }) => reach?.prefixes ?? []).join()).toBe(list.join());
    expect(updates.flatMap(({ unreach, withdrawn }) => unreach?.prefixes ?? withdrawn).join()).toBe(
      list.join(),
    );
    expect(updates[0].reach.nextHop).toEqual(hop);
    for (const bytes of messages) {
      expect(bytes.length).toBeLessThanOrEqual(MAX_MESSAGE);
      dissectBgp(bytes.with(19 + (at % (bytes.length - 19)), byte));
    }
  });
  fc.assert(property, seeded());
});

test.each([
  ['an IPv4 next hop for IPv6', '80 0e 09 0002 01 04 0a000001 00'],
  ['a next hop that is cut short', '80 0e 08 0002 01 10 20010db8'],
  ['a prefix of 129 bits', `80 0f 15 0002 01 81 ${'00'.repeat(17)}`],
])('%s is refused', (_, attribute) => {
  expect(decodeUpdate(update(attribute, ''), 4)).toMatchObject({ reason: 'optional-attribute-error' });
});

async function converged(topology: object) {
  const lab = labOf(topology);
  await runOk(lab, ['wait converged']);
  return lab;
}

test('`ipv6: true` announces the IPv6 addresses of what `networks` covers', async () => {
  const lab = await converged({ ipv6: true, ...line({}, {}, {}) });
  const [loopback] = Object.entries(bestPaths(lab, 'r1')).find(
    ([prefix, path]) => prefix.includes(':') && path.length === 2,
  )!;
  expect(lab.world.ownerOf(parseIpv6(loopback.replace('/128', ''))!)!.name).toBe('r3');
  expect(routeTo(lab, 'r1', loopback).nextHops[0].via).toMatch(/^fe80:/);
});

test('a rule may list both families, and aggregates, limits and default routes count for each', async () => {
  const networks = ['20.1.0.0/16', '20.9.0.0/16', 'fd01:1::/32', 'fd01:2::/32', 'fd09::/32'];
  const hidden = { match: { prefix: ['20.9.0.0/16', 'fd09::/16 le 64'] }, action: 'reject' };
  const neighbors = { r2: { export: [hidden], defaultOriginate: true } };
  const first = { networks, aggregates: [{ prefix: 'fd01::/16', summaryOnly: true }], neighbors, mrai: '0s' };
  const lab = await converged({ ipv6: true, ...line(first, { networks: [] }) });
  expect(Object.keys(bestPaths(lab, 'r2'))).toEqual(['0.0.0.0/0', '20.1.0.0/16', '::/0', 'fd01::/16']);
  await runOk(lab, ['r2: set bgp neighbors r1 maximumPrefix 2', 'wait converged']);
  expect(show(lab, 'r2: show bgp summary')).toMatchObject([{ state: 'Established', accepted: 4 }]);
  await runOk(lab, ['r1: unset bgp aggregates', 'wait converged']);
  expect(show(lab, 'r2: show bgp summary')[0].reason).toContain('more than 2 prefixes');
});

test('`why` names the neighbour that is not activated for a family', async () => {
  const topology = line({ neighbors: { r2: { families: ['ipv4'] } } }, { networks: ['fd02::/16'] });
  const lab = await converged({ ipv6: true, ...topology });
  const [why] = await lab.runScript(['r1: why fd02::1']);
  expect(why.text()).toMatch(/r1 has not activated its BGP neighbour r2.* for IPv6/);
});

test('unnumbered neighbours forward IPv4 over links that have no IPv4 address', async () => {
  const peer = { unnumbered: true };
  const { routers } = line(
    { neighbors: { r2: peer } },
    { neighbors: { r1: peer, r3: peer } },
    { neighbors: { r2: peer } },
  );
  const links = [
    ['r1', 'r2'],
    ['r2', 'r3'],
  ].map((names) => ({ members: Object.fromEntries(names.map((name) => [name, 'none'])) }));
  const lab = await converged({ routers, links });
  expect(routeTo(lab, 'r1', '20.3.0.0/16').nextHops[0].via).toMatch(/^fe80:/);
  await runOk(lab, [
    'r1: ping -c 1 20.3.0.1',
    'node r2 crash',
    'node r2 restart',
    'wait converged',
    'r1: ping -c 1 20.3.0.1',
  ]);
  const [written] = await runOk(lab, ['r1: vtysh -c "show running-config"']);
  expect(written.text()).toContain('interface v6only remote-as 65002');
});

test('sessions that find their neighbours one by one stay in the order of a whole sort', () => {
  const findings = fc.array(fc.tuple(fc.nat(7), fc.nat(4)));
  const property = fc.property(findings, (found) => {
    const sessions: any[] = Array.from({ length: 8 }, () => ({ config: { address: 0 } }));
    const order = new SessionOrder(sessions);
    for (const [index, address] of found) {
      sessions[index].config = { address };
      order.move(sessions[index]);
    }
    const sorted = sessions.toSorted((a, b) => a.config.address - b.config.address);
    expect(sorted.map(({ place }) => place)).toEqual([...sorted.keys()]);
    expect(order.addresses).toEqual(sorted.map(({ config }) => config.address));
    expect(order.withAddress(2)).toEqual(sessions.filter(({ config }) => config.address === 2));
  });
  fc.assert(property, seeded());
});

test("FRR's `match ip` never matches an IPv6 route, even if both lists have one name", async () => {
  const lab = labOf({ ipv6: true, ...line({ networks: ['20.1.0.0/16', 'fd01::/16'] }, { networks: [] }) });
  const { address } = show(lab, 'r2: show bgp summary')[0];
  const lines = [
    'ip prefix-list ALL permit any',
    'ipv6 prefix-list ALL permit any',
    'route-map IN deny 10',
    'match ip address prefix-list ALL',
    'route-map IN permit 20',
    'match ipv6 address prefix-list ALL',
    'set ipv6 next-hop prefer-global',
    'router bgp',
    `neighbor ${address} route-map IN in`,
    'address-family ipv6',
    `neighbor ${address} route-map IN in`,
  ];
  await runOk(lab, [`r2: vtysh -c conf ${lines.map((each) => `-c "${each}"`).join(' ')}`, 'wait converged']);
  expect(Object.keys(bestPaths(lab, 'r2'))).toEqual(['fd01::/16']);
  expect(routeTo(lab, 'r2', 'fd01::/16').nextHops[0].via).not.toMatch(/^fe80:/);
});

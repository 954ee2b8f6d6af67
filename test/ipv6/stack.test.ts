import { expect, test } from 'vitest';
import type { Lab } from '../../src/lab/lab.ts';
import { sortDestinations } from '../../src/stack/ipv6/selection.ts';
import { PrefixMap } from '../../src/stack/prefix-map.ts';
import { contains, formatAddress, lengthOf, parseIp, type Prefix, prefixOf } from '../../src/wire/address.ts';
import { summariseFrame } from '../../src/wire/dissect/describe.ts';
import { dissectWith } from '../../src/wire/dissect/dissect.ts';
import { ALL_NODES, IPV6_ANY, ipv6Of, parseIpv6 } from '../../src/wire/ipv6-address.ts';
import { ipv6Bytes } from '../../src/wire/ipv6-bytes.ts';
import { Random } from '../../src/sim/random.ts';
import { flattenFields } from '../support/fields.ts';
import { labOf, runOk, show, step } from '../support/lab.ts';

const dissect = dissectWith([]);
const kernelOf = (lab: Lab, name: string) => lab.world.node(name).kernel!;

/** a and r share `lan`; r and far share `away`. */
function network(members: object = {}, more: object = {}) {
  return {
    ipv6: 'only',
    routers: ['r'],
    hosts: { a: {}, b: {}, far: { services: { iperf: {} } } },
    lans: {
      lan: { members: { r: null, a: null, b: null, ...members } },
      away: { members: ['r', 'far'], ...more },
    },
  };
}

/** What a node sends from now on. */
function listen(lab: Lab, node: string) {
  const said: { info: string; fields: Map<unknown, unknown> }[] = [];
  const { network: wires, scope } = lab.world;
  wires.sent.on(scope, ({ bytes }, port) => {
    const layers = dissect(bytes);
    const fields = flattenFields(layers.flatMap((layer) => layer.fields));
    if (port.node === node)
      said.push({
        info: summariseFrame(layers).info,
        fields: new Map(fields.toReversed().map(({ name, value }) => [name, value])),
      });
  });
  return said;
}

test('a neighbour goes through the states of RFC 4861 §7.3.2', async () => {
  const state = (name: string) => step('a: show neighbors', [{ address: '2001:db8:1::3', state: name }]);
  const lab = labOf(network());
  await runOk(lab, [
    'a: ping -c 1 b',
    state('reachable'),
    'wait 60s',
    state('stale'),
    'a: ping -c 1 b',
    state('delay'),
  ]);
  await runOk(lab, [
    'wait 5100ms',
    state('reachable'),
    'wait 60s',
    'node b crash',
    'a: ping -c 1 -W 5.5 b',
    state('probe'),
    'wait 3s',
  ]);
  expect(show(lab, 'a: show neighbors').map(({ address }: any) => address)).not.toContain('2001:db8:1::3');
  await runOk(lab, [step('a: ping -c 1 b', { errors: ['host unreachable from 2001:db8:1::2'] })]);
});

test('the later claimant of an address gives it up, and without optimism waits before using one', async () => {
  await runOk(labOf(network()), [
    'wait converged',
    'b: sysctl -w net.ipv6.conf.lan.optimistic_dad=0',
    'b: set interface lan ip 2001:db8:1::7',
    step('b: show interfaces', [{ ipv6: { contains: '2001:db8:1::7/64 (tentative)' } }]),
    'wait 2s',
    step('b: ping -c 1 far', { received: 1 }),
    'a: set interface lan ip 2001:db8:1::7',
    'wait converged',
    step('a: show interfaces', [{ ipv6: { contains: '2001:db8:1::7/64 (duplicate)' } }]),
    step('a: why far', { causes: [{ contains: 'a gave up 2001:db8:1::7' }] }),
    step('b: ping -c 1 far', { received: 1 }),
  ]);
});

test('a host takes all that is advertised, and lets each thing go when its time is up', async () => {
  const ra = {
    interval: '10s',
    valid: '100s',
    preferred: '50s',
    mtu: 1400,
    dns: 'far',
    search: 'lab.example',
    routes: 'fd00::/8',
  };
  const lab = labOf(network({ r: { ra }, a: 'slaac' }));
  const address = (suffix: string) =>
    step('a: show interfaces', [{ ipv6: { contains: `2001:db8:1::ff:fe01:2/64${suffix}` } }]);
  await runOk(lab, [
    'wait converged',
    address(''),
    step('a: show route ra', [{ prefix: '::/0' }, { prefix: 'fd00::/8' }]),
  ]);
  await runOk(lab, [step('far: ping -c 1 a', { received: 1 }), step('a: why far', { pathMtu: 1400 })]);
  const { ipv6 } = kernelOf(lab, 'a');
  expect([ipv6.nameServers.map(formatAddress), ipv6.searchDomains]).toEqual([
    ['2001:db8:2::2'],
    ['lab.example'],
  ]);
  await runOk(lab, [
    'node r crash',
    'wait 31s',
    step('a: show route ra', []),
    address(''),
    'wait 20s',
    address(' (deprecated)'),
    'wait 50s',
  ]);
  expect([ipv6.nameServers, ipv6.hasGlobalAddress, show(lab, 'a: show route')]).toEqual([[], false, []]);
});

test('a host prefers the better router, and turns to the other when that falls silent', async () => {
  const members = { r1: { ra: { preference: 'high' } }, r2: null, a: 'slaac' };
  const via = (last: number) => step('a: show route ra', [{ nextHops: [{ via: `fe80::ff:fe01:${last}` }] }]);
  const topology = {
    ipv6: 'only',
    routers: ['r1', 'r2'],
    hosts: ['a', 'far'],
    lans: { lan: { members }, away: ['r2', 'r1', 'far'] },
  };
  await runOk(labOf(topology), [
    'wait converged',
    via(1),
    'node r1 crash',
    'a: ping -c 45 far',
    via(2),
    step('a: ping far', { received: 4 }),
  ]);
});

test.for([
  ['1', 'a r2 far'],
  ['0', 'a r1 r2 far'],
])('with accept_redirects=%s, the path becomes %s', async ([accepts, path]) => {
  const routers = { r1: { routes: { '2001:db8:2::/64': 'fe80::ff:fe01:2' } }, r2: {} };
  const hosts = {
    a: { gateway: 'fe80::ff:fe01:1', sysctl: { 'net.ipv6.conf.lan.accept_redirects': accepts } },
    far: {},
  };
  const lab = labOf({ ipv6: 'only', routers, hosts, lans: { lan: ['r1', 'r2', 'a'], away: ['r2', 'far'] } });
  await runOk(lab, [step('a: ping -c 2 far', { received: 2 }), step('a: why far', { path })]);
});

test("TCP finds the path's MTU, and only a packet's source cuts it", async () => {
  const lab = labOf(network({}, { mtu: 1280 }));
  const fromRouter = listen(lab, 'r');
  await runOk(lab, [
    step('b: ping -c 2 -s 5000 far', {
      received: 1,
      errors: ['packet too big (mtu 1280) from 2001:db8:1::1'],
    }),
    step('b: ping -c 1 -M do -s 1233 far', { errors: ['too big'] }),
    step('b: ping -c 1 -M do -s 1232 far', { received: 1 }),
    step('a: iperf -n 1000000 far', { receivedBytes: 1_000_000 }),
  ]);
  expect(Math.max(...fromRouter.map(({ fields }) => Number(fields.get('ipv6.plen'))))).toBe(1240);
});

const ECHO = [58, 0];
test.for([
  ['an option to skip', 60, [59, 0, 0x1e, 4, 0, 0, 0, 0], undefined],
  ['an option to drop in silence', 60, [...ECHO, 0x5e, 4, 0, 0, 0, 0], undefined],
  ['an option to complain of', 60, [...ECHO, 0x9e, 4, 0, 0, 0, 0], [2, 42]],
  ['segments left', 43, [...ECHO, 0, 1, 0, 0, 0, 0], [0, 42]],
  ['late hop-by-hop options', 60, [0, 0, 1, 4, 0, 0, 0, 0, 59, 0, 1, 4, 0, 0, 0, 0], [1, 40]],
  ['an unknown protocol after options', 60, [200, 0, 1, 4, 0, 0, 0, 0], [1, 40]],
  ['an unknown protocol', 200, [0], [1, 6]],
  ['a ragged fragment', 44, [...ECHO, 0, 1, 0, 0, 0, 9, 128, 0, 0], [0, 4]],
] as const)('%s gets the answer of RFC 8200 §4', async ([, protocol, payload, problem]) => {
  const lab = labOf(network());
  await runOk(lab, ['a: ping -c 1 b']);
  const said = listen(lab, 'b');
  kernelOf(lab, 'a').ipv6.output.send(parseIpv6('2001:db8:1::3')!, protocol, Uint8Array.from(payload));
  await runOk(lab, ['wait 10ms']);
  const errors = said.filter(({ fields }) => fields.has('icmpv6.pointer'));
  expect(errors.map(({ fields }) => [fields.get('icmpv6.code'), fields.get('icmpv6.pointer')])).toEqual(
    problem ? [problem] : [],
  );
});

test('a link-local address stays on its link, and TCP reaches one by its zone', async () => {
  const lab = labOf({ ...network({ a: 'fe80::5' }), hosts: { a: {}, b: {}, far: {} } });
  await runOk(lab, [
    step('r: ping -c 1 fe80::5%lan', { received: 1 }),
    step('r: ping -c 1 fe80::5%away', { received: 0 }),
    step('a: ping -c 1 -I fe80::5 far', { errors: [{ contains: 'beyond scope' }] }),
    step('r: why --tcp 80 fe80::ff:fe02:2%away', { lost: { at: 'far', reason: 'port-closed' } }),
  ]);
});

test('a host reports its groups twice, answers a query, and says when it leaves (RFC 3810)', async () => {
  const lab = labOf(network());
  await runOk(lab, ['wait 10s']);
  const said = listen(lab, 'a');
  const reports = () =>
    said
      .splice(0)
      .map(({ info }) => info)
      .filter((info) => info.startsWith('listener'));
  const member = lab.world.scope.child();
  const query = (extra: number) => {
    const { ipv6, interfaces } = kernelOf(lab, 'r');
    const body = Uint8Array.of(...ipv6Bytes(IPV6_ANY), ...new Uint8Array(extra));
    ipv6.icmp.send(ALL_NODES, { type: 130, code: 0, rest: 1000 << 16, body }, { iface: interfaces[0] });
    return runOk(lab, ['wait 1100ms']);
  };
  kernelOf(lab, 'a').interfaces[0].join(member, parseIpv6('ff05::9')!);
  await runOk(lab, ['wait 2s']);
  expect(reports()).toEqual(['listener report, join ff05::9', 'listener report, join ff05::9']);
  await query(4);
  expect(reports()).toEqual([expect.stringContaining('in ff05::9')]);
  await query(0);
  expect(reports()).toContain('listener report, ff05::9');
  member.close();
  await runOk(lab, ['wait 2s']);
  expect(reports()).toContain('listener done, ff05::9');
});

// The examples of RFC 6724 §10.1 and §10.2 that need no mobile or temporary address.
test.for([
  [['2001:db8:1::1'], ['2001:db8:3::1', 'fe80::1'], '2001:db8:3::1', ['2001:db8:1::1']],
  [['ff05::1'], ['2001:db8:3::1', 'fe80::1'], '2001:db8:3::1', ['ff05::1']],
  [['2001:db8:1::1'], ['2001:db8:3::2', '2001:db8:1::2'], '2001:db8:1::2', ['2001:db8:1::1']],
  [
    ['2002:c633:6401::1'],
    ['2001:db8:1::2', '2002:c633:6401::d5e3'],
    '2002:c633:6401::d5e3',
    ['2002:c633:6401::1'],
  ],
  [
    ['198.51.100.121', '2001:db8:1::1'],
    ['169.254.13.78', '2001:db8:1::2'],
    '169.254.13.78',
    ['2001:db8:1::1', '198.51.100.121'],
  ],
  [
    ['2001:db8:1::1', '198.51.100.121'],
    ['198.51.100.117', 'fe80::1'],
    'fe80::1',
    ['198.51.100.121', '2001:db8:1::1'],
  ],
  [['10.1.2.3', '2001:db8:1::1'], ['10.1.2.4', '2001:db8:1::2'], '10.1.2.4', ['2001:db8:1::1', '10.1.2.3']],
  [
    ['2002:c633:6401::1', '2001:db8:1::1'],
    ['2002:c633:6401::2', '2001:db8:1::2'],
    '2002:c633:6401::2',
    ['2001:db8:1::1', '2002:c633:6401::1'],
  ],
] as const)('to %j from %j', ([destinations, own, source, order]) => {
  const ipv4 = own.find((each: string) => !each.includes(':'));
  const routes = { '::/0': 'fe80::9', ...(ipv4 && { '0.0.0.0/0': ipv4.replace(/\d+$/, '1') }) };
  const lab = labOf({ hosts: { b: {}, a: { routes } }, lans: { lan: { members: { b: 'none', a: own } } } });
  const kernel = kernelOf(lab, 'a');
  const addresses = destinations.map((each: string) => parseIp(each)!);
  expect(formatAddress(kernel.layerFor(addresses[0]).sourceFor(addresses[0]))).toBe(source);
  expect(sortDestinations(kernel, addresses).map(formatAddress)).toEqual(order);
});

test('equal routes share flows, and keep each on one path', async () => {
  const routers = {
    in: { routes: { '::/0': ['up', 'down'] } },
    up: { routes: { '::/0': 'in' } },
    down: { routes: { '::/0': 'in' } },
  };
  const lab = labOf({
    ipv6: 'only',
    routers,
    hosts: ['a'],
    lans: { lan: ['in', 'a'] },
    links: [
      ['in', 'up'],
      ['in', 'down'],
    ],
  });
  const taken: string[] = [];
  lab.world.network.routed.on(
    lab.world.scope,
    (_, { node, dev }) => node === 'in' && dev !== 'lan' && taken.push(dev),
  );
  await runOk(lab, ['a: ping -c 1 in']);
  const socket = kernelOf(lab, 'a').udp.bind(lab.world.scope, {});
  for (let packet = 0; packet < 80; packet++)
    socket.send(parseIpv6('fd00::1')!, 1 + (packet >> 1), new Uint8Array(1), { ttl: 2 });
  await runOk(lab, ['wait 1s']);
  expect(taken.filter((_, index) => index % 2 === 0)).toEqual(taken.filter((_, index) => index % 2 === 1));
  expect(Math.abs(taken.filter((dev) => dev === 'in-up').length - 40)).toBeLessThan(20);
});

test('longest-prefix matching agrees with a plain search', () => {
  const random = new Random('prefixes');
  const address = () => ipv6Of(Array.from({ length: 8 }, () => random.pick([0, 1, 0x8000])));
  const map = new PrefixMap<Prefix>();
  const model = new Set<Prefix>();
  for (let round = 0; round < 2000; round++) {
    const prefix = prefixOf(address(), random.pick([0, 1, 16, 17, 32, 47, 64, 128]));
    if (model.delete(prefix)) map.delete(prefix);
    else if (model.add(prefix)) map.set(prefix, prefix);
    const wanted = address();
    const [longest] = [...model]
      .filter((each) => contains(each, wanted))
      .sort((a, b) => lengthOf(b) - lengthOf(a));
    expect(map.lookup(wanted)).toBe(longest);
  }
});

test('`wait converged` waits for a host whose solicitations a spanning tree has swallowed', async () => {
  const links = [{ members: { r: 'auto', s: null } }, { members: { a: 'slaac', s: null } }];
  const lab = labOf({ ipv6: 'only', routers: ['r'], hosts: ['a'], switches: ['s'], links });
  await runOk(lab, ['wait converged', step('r: ping -c 1 a', { received: 1 })]);
});

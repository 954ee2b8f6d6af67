// `why` goes back to where a wrong value came from: a step, a lease, or a router further up the path.
import { expect, test } from 'vitest';
import { labOf, runOk } from '../support/lab.ts';

const OFFICE = `
routers:
  east:
    ospf: { routerId: 1.1.1.1, networks: { 10.0.0.0/30: 0, 10.1.0.0/24: 0 } }
    services: { dhcp: { domain: office.test, nameServers: [10.2.0.53] } }
  mid: { ospf: true }
  west: { ospf: { routerId: 3.3.3.3 } }
hosts:
  alice: {}
  ns: { services: { dns: { zones: { office.test: "@ SOA ns a 1 1h 1h 1w 5m\\n@ NS ns\\nns A 10.2.0.53\\nwww A 10.2.0.53\\n" } } } }
lans:
  home: { subnet: 10.1.0.0/24, members: { east: 10.1.0.1, alice: dhcp } }
  racks: { subnet: 10.2.0.0/24, members: { west: 10.2.0.1, ns: 10.2.0.53 } }
links:
  - { name: one, members: { east: 10.0.0.1, mid: 10.0.0.2 } }
  - { name: two, members: { mid: 10.0.0.5, west: 10.0.0.6 } }
`;

const CHAIN = `
routers:
  a: { bgp: { asn: 1, networks: [20.1.0.0/24], aggregates: [{ prefix: 20.1.0.0/16, summaryOnly: true }], neighbors: { b: {} } } }
  b: { bgp: { asn: 2, neighbors: { a: {}, c: { export: [] } } } }
  c: { bgp: { asn: 3, networks: [30.1.0.0/24], neighbors: { b: { weight: 0 } } } }
hosts: [alice, bob]
lans:
  left: { members: { a: 20.1.0.1, alice: 20.1.0.2 } }
  right: { members: { c: 30.1.0.1, bob: 30.1.0.2 } }
links: [[a, b], [b, c]]
`;

const HOME = `
routers:
  box: { routes: { default: 10.0.0.2 }, nat: { outside: dsl, forward: [{ port: 80, to: 192.168.0.5 }] } }
  isp: { routes: { 10.2.0.0/16: 10.0.0.6 } }
  far: { routes: { default: 10.0.0.5 } }
hosts: [alice, bob]
lans:
  flat: { members: { box: 192.168.0.1, alice: 192.168.0.5 } }
  racks: { members: { far: 10.2.0.1, bob: 10.2.0.5 } }
links:
  - { name: dsl, members: { box: 10.0.0.1, isp: 10.0.0.2 } }
  - { subnet: 10.0.0.4/30, members: { isp: 10.0.0.5, far: 10.0.0.6 } }
`;

const PLANT = `
switches: [s1]
routers: [main, spare]
hosts: { alice: { gateway: 10.0.10.254 }, bob: {} }
links:
  - { members: { main: { vlans: { 10: 10.0.10.1/24, 20: 10.0.20.1/24 } }, s1: }, trunk: [10, 20], vrrp: true }
  - { members: { spare: { vlans: { 10: 10.0.10.2/24, 20: 10.0.20.2/24 } }, s1: }, trunk: [10, 20] }
  - { name: desk, members: { alice: 10.0.10.11, s1: }, vlan: 10 }
  - { members: { bob: 10.0.20.11, s1: }, vlan: 20 }
`;

const TUNNEL = `
routers:
  west: { rip: { networks: [10.0.0.0/8] }, routes: { 100.2.0.0/30: 100.1.0.1 } }
  east: { rip: { networks: [10.0.0.0/8] }, routes: { 100.1.0.0/30: 100.2.0.1 } }
  net: {}
hosts: [alice, bob]
lans: { home: [west, alice], work: [east, bob] }
links:
  - { members: { net: 100.1.0.1, west: 100.1.0.2 } }
  - { members: { net: 100.2.0.1, east: 100.2.0.2 } }
  - { members: [west, east], tunnel: gre }
`;

const TOWN = `
switches:
  floor: { routing: true, vlans: { 40: 10.40.0.1/24, 99: 10.99.0.2/24 }, routes: { default: 10.99.0.1 } }
routers:
  hall: { routes: { 10.40.0.0/24: 10.99.0.2 }, ospf: { redistribute: [static] } }
  exit:
    ospf: { defaultRoute: true, areas: { 1: { virtualLinks: [rim] } } }
    nat: { outside: transit, inside: [10.0.0.0/8] }
    bgp: { asn: 1, neighbors: { carrier: { import: [] } } }
  carrier: { bgp: { asn: 2, neighbors: { exit: { defaultOriginate: true } } } }
  rim: { ospf: { areas: { 1: { virtualLinks: [exit] } } } }
  wing: { ospf: true }
hosts:
  alice: { gateway: 10.40.0.1, nameServers: [10.50.0.6] }
  first: { services: { dns: { zones: { town.test: "@ SOA ns a 1 1h 1h 1w 5m\\n@ NS ns\\nns A 10.50.0.5\\n" } } } }
  second: { services: { dns: { secondary: { town.test: 10.50.0.5 } } } }
  news: {}
lans:
  vault: { members: { wing: 10.50.0.1, first: 10.50.0.5, second: 10.50.0.6 }, ospf: { area: 2 } }
  cloud: { members: { carrier: 62.0.1.1, news: 62.0.1.10 } }
links:
  - { members: { alice: 10.40.0.10, floor: }, vlan: 40 }
  - { members: { hall: 10.99.0.1/24, floor: }, vlan: 99 }
  - [hall, exit]
  - { members: [exit, rim], ospf: { area: 1 } }
  - { members: [rim, wing], ospf: { area: 2 } }
  - { name: transit, members: { carrier: 62.0.0.1, exit: 62.0.0.2 }, ospf: false }
`;

async function causesOf(text: string, ...steps: string[]): Promise<string[]> {
  const lab = labOf(text);
  await runOk(lab, ['wait 2m', ...steps.slice(0, -1)]);
  const { reached, causes } = await lab.result<any>(steps.at(-1)!);
  expect(reached).toBe(false);
  return causes;
}

test.each(['link two down', 'node mid crash', 'node ns wipe', 'partition west ns'])(
  'the step `%s` is cited',
  async (step) => {
    const [first] = await causesOf(OFFICE, step, 'wait 2m', 'alice: why ns');
    expect(first).toContain(`(the step \`${step}\`)`);
  },
);

test.each([
  ['link a-b down', CHAIN, 'alice: why bob'],
  ['node b crash', CHAIN, 'alice: why bob'],
  ['node east crash', TUNNEL, 'alice: why bob'],
  ['node s1 crash', PLANT, 'alice: why bob'],
  ['link desk down', PLANT, 'bob: why alice'],
])('so is `%s`, whichever protocol tells of it', async (step, network, question) => {
  const [first] = await causesOf(network, step, 'wait 4m', question);
  expect(first).toContain(`the step \`${step}\``);
});

test('a crashed node is not cited because its name is a word of the sentence', async () => {
  const network = 'hosts: [alice, bob, link]\nlinks: [[alice, bob]]';
  const [first] = await causesOf(network, 'node link crash', 'link alice-bob down', 'alice: why bob');
  expect(first).toMatch(/^the link alice-bob is down.*\(the step `link alice-bob down`\)$/);
});

test.each(['false', 'only'])('a neighbour on a dead link needs no gateway, with `ipv6: %s`', async (ipv6) => {
  const network = `ipv6: ${ipv6}\nhosts: [alice, bob]\nlinks: [[alice, bob]]`;
  const causes = await causesOf(network, 'link alice-bob down', 'alice: why bob');
  expect(causes).toEqual([expect.stringContaining('the link alice-bob is down')]);
});

const REFLECTED = `routers:
  a: { bgp: { asn: 1, networks: [20.1.0.0/24], neighbors: { b: {} } } }
  b:
    bgp:
      asn: 1
      neighbors:
        a: {}
        c: {}
  c: { bgp: { asn: 1, neighbors: { b: {} } } }
links: [[a, b], [b, c]]
lans: { left: { members: { a: 20.1.0.1 } } }
`;

test('a missing route reflector is cited at the neighbour that could be its client', async () => {
  const [first] = await causesOf(REFLECTED, 'c: why 20.1.0.1');
  expect(first).toMatch(/^b does not send .* without a route reflector \(topology.yaml:8\)$/);
});

test("a BPDU guard's own line is cited", async () => {
  const network = `switches: [s1, s2]
hosts: [alice, bob]
links:
  - [alice, s1]
  - [bob, s2]
  - members: [s1, s2]
    stp: { guard: true }
`;
  const [first] = await causesOf(network, 'alice: why bob');
  expect(first).toMatch(/heard a BPDU \(topology.yaml:7\)/);
});

test('a fault that has been undone is not cited, and a port that is set down is', async () => {
  const undone = ['node ns crash', 'link racks down', 'node ns restart', 'link racks up', 'wait 1m'];
  const [first] = await causesOf(OFFICE, ...undone, 'ns: set interface racks state down', 'alice: why ns');
  expect(first).toMatch(/^ns, .* port racks down \(the step `set interface racks state down`\)$/);
});

test.each([
  [
    /duplicate OSPF router ID: east and west each have 1.1.1.1/,
    OFFICE,
    '3.3.3.3',
    '1.1.1.1',
    'alice: why ns',
  ],
  [
    /on east.*networks have 10.11.0.0\/24, where it has no/,
    OFFICE,
    '10.1.0.0/24: 0',
    '10.11.0.0/24: 0',
    'alice: why ns',
  ],
  [
    /^east's DHCP pool home hands alice the search domain office.text/,
    OFFICE,
    'domain: office.test',
    'domain: office.text',
    'alice: why www',
  ],
  [
    /no-export, which c sets on what it sends to b \(/,
    CHAIN,
    'weight: 0',
    'export: [{ set: { community: no-export } }]',
    'alice: why bob',
  ],
  [
    /no-export, which b sets on what it takes from c \(/,
    CHAIN,
    'export: []',
    'import: [{ set: { community: no-export } }]',
    'alice: why bob',
  ],
  [/since c has the same AS number as a \(/, CHAIN, 'asn: 3', 'asn: 1', 'alice: why bob'],
  [
    /^b does not send 20.1.0.0\/16 to c: filtered/,
    CHAIN,
    'export: []',
    'export: [{ action: reject }]',
    'bob: why alice',
  ],
  [/or else NAT on box/, HOME, /, nat: .*\] \}/, '', 'alice: why 10.0.0.2'],
  [
    /^box's NAT forwards to 192.168.0.50/,
    HOME,
    'to: 192.168.0.5',
    'to: 192.168.0.50',
    'bob: why --tcp 80 10.0.0.1',
  ],
  [/^far has a wrong address: 10.0.0.60/, HOME, 'far: 10.0.0.6', 'far: 10.0.0.60', 'alice: why bob'],
  [
    /its route to 10.2.0.0\/16 takes the packet the wrong way/,
    HOME,
    '/16: 10.0.0.6',
    '/16: 10.0.0.1',
    'alice: why bob',
  ],
  [
    /^east has no route to 100.1.0.0\/30.*via 100.2.0.1/,
    TUNNEL,
    '100.1.0.0/30: 100.2.0.1',
    '',
    'bob: why alice',
  ],
  [/^the virtual link from exit to rim is down/, TOWN, 'virtualLinks: [exit]', '', 'alice: why first'],
  [/^the virtual link from exit to rim is down/, TOWN, 'virtualLinks: [exit]', '', 'first: why alice'],
  [/^hall has no route to 10.40.0.0\/24/, TOWN, '10.40.0.0/24: 10.99.0.2', '', 'first: why alice'],
  [
    /^floor does not forward: a switch needs `routing: true`/,
    TOWN,
    'routing: true, ',
    '',
    'alice: why first',
  ],
  [/^floor routes, but .* no address in VLAN 40/, TOWN, '40: 10.40.0.1/24, ', '', 'alice: why first'],
  [
    /^exit rejects 0.0.0.0\/0 from carrier/,
    TOWN,
    'import: []',
    'import: [{ action: reject }]',
    'alice: why news',
  ],
  [/^exit does not translate 10.40.0.10/, TOWN, '10.0.0.0/8', '10.0.0.0/16', 'alice: why news'],
  [
    /^second's primary for the zone town.test. is 10.50.0.15/,
    TOWN,
    'test: 10.50.0.5',
    'test: 10.50.0.15',
    'alice: why ns.town.test',
  ],
])('the first cause is %s', async (cause, network, right, wrong, question) => {
  const [first] = await causesOf(network.replace(right, wrong), question);
  expect(first).toMatch(cause);
});

test("a router's port on a LAN that is set down is blamed, not the route that went with it", async () => {
  const linux = HOME.replace('{ 10.2.0.0/16: 10.0.0.6 }', '{}').replace(/ {2}- \{ subnet.*\n/, '');
  const withLan = linux.replace('lans:', 'lans:\n  patch: { members: { isp: 10.0.0.5, far: 10.0.0.6 } }');
  const steps = ['isp: ip route add 10.2.0.0/24 via 10.0.0.6', 'isp: ip link set patch down'];
  const [first] = await causesOf(withLan, ...steps, 'alice: why bob');
  expect(first).toMatch(/^isp has set its port patch down \(the step `ip link set patch down`\)/);
});

test('a port in the wrong VLAN is blamed, not the address behind it', async () => {
  const [first] = await causesOf(PLANT, 'link desk set vlan=20', 'wait 1m', 'alice: why bob');
  expect(first).toMatch(/belongs in vlan10; the port desk of s1 .*`link desk set vlan=20`/);
});

test("a gateway that is one router's own address misses the takeover", async () => {
  const causes = await causesOf(
    PLANT.replace('10.0.10.254', '10.0.10.1'),
    'node main crash',
    'wait 2m',
    'alice: why bob',
  );
  expect(causes.join()).toContain(
    "alice's gateway is main's own address 10.0.10.1, not the virtual address 10.0.10.254",
  );
});

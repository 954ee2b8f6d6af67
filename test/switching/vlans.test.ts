import { expect, test } from 'vitest';
import { switching } from '../../src/protocols/switching/feature.ts';
import { Random } from '../../src/sim/random.ts';
import { addressPlanOf } from '../../src/topology/plan/address-plan.ts';
import { pinnedDocument, toYaml } from '../../src/topology/running.ts';
import { labOf, show } from '../support/lab.ts';
import { run, triangle } from './support.ts';

const VLANS = [1, 10, 20];

/** The hosts that took in a frame from a host of another VLAN, which no router had sent on. */
async function leaks(topology: object, vlans: ReadonlyMap<string, number>) {
  const lab = labOf(topology);
  const { network, scope } = lab.world;
  const routed = new Set<number>();
  const found = new Set<string>();
  network.routed.on(scope, ({ id }, { node }) => node === 'r' && routed.add(id));
  network.received.on(scope, ({ id, origin }, { node }) => {
    if (vlans.has(origin) && vlans.has(node) && vlans.get(origin) !== vlans.get(node) && !routed.has(id))
      found.add(node);
  });
  await run(lab, 'wait converged');
  const pings = await lab.runScript([...vlans.keys()].map((host) => ({ line: `h*: ping -c 1 ${host}` })));
  return { found: [...found], lost: pings.filter(({ result }: any) => result.received !== 1).length };
}

test.each([0, 1, 2, 3, 4, 5])('no frame leaves its VLAN but through the router, seed %i', async (seed) => {
  const random = new Random(`vlans ${seed}`);
  const switches = ['s0', 's1', 's2', 's3'];
  const pick = <Item>(items: Item[]) => items[random.integer(0, items.length - 1)];
  const vlans = new Map(Array.from({ length: 7 }, (_, index) => [`h${index}`, pick(VLANS)]));
  const trunks = switches.slice(1).flatMap((name, index) =>
    [0, 1].map(() => ({
      members: [name, pick(switches.slice(0, index + 1))],
      trunk: VLANS,
      vlan: pick(VLANS),
    })),
  );
  const links = [
    ...trunks,
    { members: ['r', pick(switches)], trunk: VLANS, vlan: pick(VLANS) },
    ...Array.from(vlans, ([host, vlan]) => ({ members: [host, pick(switches)], vlan })),
  ];
  expect(await leaks({ switches, routers: ['r'], hosts: [...vlans.keys()], links }, vlans)).toEqual({
    found: [],
    lost: 0,
  });
});

test('native VLANs that differ leak, and get a warning', async () => {
  const topology = {
    switches: ['s1', 's2'],
    hosts: ['h1', 'h2'],
    links: [
      { members: { s1: { vlan: 10 }, s2: { vlan: 20 } } },
      { members: ['h1', 's1'], vlan: 10 },
      { members: ['h2', 's2'], vlan: 20 },
    ],
  };
  expect(
    (
      await leaks(
        topology,
        new Map([
          ['h1', 10],
          ['h2', 20],
        ]),
      )
    ).found,
  ).toHaveLength(2);
  expect(show(labOf(topology), 'show warnings')).toEqual([
    expect.stringContaining('the native VLAN of `s2` is 20'),
  ]);
});

const CAMPUS = `
switches:
  core: { routing: true, vlans: { 10: 192.168.10.1/24, 20: auto }, ospf: true, services: { dhcp: } }
  edge: { vlans: [10] }
  spare: { ip: auto }
routers:
  r1: { ospf: true }
  r2: { ospf: true }
hosts: [a, b, far]
links:
  - [core, edge]
  - [edge, spare]
  - { members: [a, edge], vlan: 10 }
  - { members: { b: dhcp, edge: }, vlan: 20 }
  - { members: [r1, core], vlan: 10 }
  - members: { r2: { vlans: { 10: auto } }, edge: }
  - [r2, far]
`;

test('a switch routes between its VLANs, with DHCP and OSPF as on LANs', async () => {
  const lab = labOf(CAMPUS);
  expect(show(lab, 'show warnings')).toEqual([]);
  expect(await run(lab, 'wait converged', 'a: why b')).toMatchObject({
    reached: true,
    path: 'a core b',
    pathMtu: 1500,
  });
  expect(await run(lab, 'b: why far')).toMatchObject({ reached: true, path: 'b core r2 far' });
  expect(await run(lab, 'b: why edge')).toMatchObject({ reached: true, path: 'b core edge' });
  expect(
    await run(lab, 'node core crash', 'node core restart', 'wait converged', 'b: why far'),
  ).toMatchObject({ reached: true });
});

test('the running configuration is the same network', () => {
  const { plan } = labOf(CAMPUS).world;
  expect(addressPlanOf(labOf(toYaml(pinnedDocument(plan))).world.plan)).toEqual(addressPlanOf(plan));
});

test('set moves a port to another VLAN, and changes a subinterface', async () => {
  const lab = labOf(CAMPUS);
  await run(
    lab,
    'wait converged',
    'link b-edge set vlan=10',
    'b: dhcp release',
    'b: dhcp renew',
    'wait converged',
  );
  expect(await run(lab, 'a: why b')).toMatchObject({ reached: true, path: 'a b' });
  expect(
    await run(lab, 'r2: set interface r2-edge.10 ip 192.168.10.77', 'a: ping -c 1 192.168.10.77'),
  ).toMatchObject({ received: 1 });
});

test.each([
  [['node s3 crash'], 's3 has crashed'],
  [['link b-s3 down'], 'b-s3 is down'],
  [['link s1-s3 down', 'link s2-s3 down', 'wait converged'], 's2-s3 is down'],
  [['s3: ip link set br0 down', 'wait converged'], 's3 has set br0 down'],
  [
    ['s3: ip link set br0 type bridge vlan_filtering 1', 's3: bridge vlan del dev b-s3 vid 1'],
    'the port b-s3 of s3 is in no VLAN, not in VLAN 1',
  ],
  [['s3: ip link set b-s3 nomaster'], 's3 has not made b-s3 a port of its bridge br0'],
])('why names what %j did', async (steps, cause) => {
  for (const forget of [[], ['a: clear arp']]) {
    const { causes } = await run(
      labOf(triangle()),
      'wait converged',
      'a: ping -c 1 b',
      ...steps,
      ...forget,
      'a: why b',
    );
    expect(causes).toEqual([expect.stringContaining(cause)]);
  }
});

test('why says that the tree has not settled', async () => {
  const { causes } = await run(labOf(triangle({ protocol: 'stp' })), 'a: why b');
  expect(causes[0]).toMatch(/the port a-s2 of s2 is still listening/);
});

test.each([
  ['links: [{ members: [a, b], vlan: 5 }]', 'no switch is on this segment'],
  ['links: [{ members: [a, s], vlan: 4095 }]', '4094'],
  ['links: [{ members: { a: , s: 10.0.0.1 } }]', "a switch's port has no addresses"],
  [
    'links: [{ members: [a, s], subnet: 10.1.0.0/24 }, { members: [b, s], subnet: 10.2.0.0/24 }]',
    'Give them one subnet',
  ],
])('refuses %s', (links, message) => {
  expect(() => labOf(`switches: [s]\nhosts: [a, b]\n${links}`)).toThrow(message);
});

test('a smaller MTU behind a switch is a black hole', async () => {
  const lab = labOf({
    switches: ['s'],
    hosts: ['a', 'b'],
    links: [['a', 's'], { members: ['b', 's'], mtu: 1400 }],
  });
  expect(show(lab, 'show warnings')).toEqual([expect.stringContaining('`a` has 1500, but `b` has 1400')]);
  expect((await run(lab, 'a: why b')).causes).toEqual([
    expect.stringContaining('s has an MTU of 1400 but a switch cannot fragment'),
  ]);
});

test('the overlays mark the root, the blocked link and each VLAN', async () => {
  const marksOf = async (topology: string | object, overlay: string) => {
    const lab = labOf(topology);
    await run(lab, 'wait 1s');
    return switching.overlays!.find(({ name }) => name === overlay)!.marks(lab.world, 'a', '');
  };
  const { nodes, segments } = await marksOf(triangle(), 'spanning tree');
  expect(nodes!.get('s1')).toEqual({ label: 'root', group: 'tree of s1' });
  expect([...segments!].filter(([, { inactive }]) => inactive).map(([name]) => name)).toEqual(['s2-s3']);
  expect((await marksOf(CAMPUS, 'VLANs')).segments!.get('b-edge')).toEqual({ label: '20', group: 'VLAN 20' });
});

test('why names the switch or the trunk at fault for IPv6 too', async () => {
  const lab = labOf(`
ipv6: true
switches: [s1, s2]
routers: { r1: { ospf: true }, r2: { ospf: true } }
hosts: [ann, far]
links:
  - [s1, s2]
  - { members: [r1, s1], trunk: [10], vrrp: true }
  - { members: [r2, s2], trunk: [10] }
  - { members: [ann, s2], vlan: 10 }
  - [r2, far]`);
  const causes = async (line: string) => (await lab.result<any>(line)).causes;
  await run(lab, 'wait converged', 's2: bridge vlan del dev r2-s2 vid 10');
  // The next hop is a link-local address, which r2's port shares with its subinterface.
  expect(await causes('r1: why -6 far')).toEqual([expect.stringContaining('not in VLAN 10')]);
  await run(lab, 's2: bridge vlan add dev r2-s2 vid 10', 'node s1 crash', 'wait converged');
  expect(await causes('ann: why -6 far')).toEqual(['s1 has crashed (the step `node s1 crash`)']);
  // The master is not blamed where no other router is left.
  expect(await causes('ann: why 10.9.9.9')).not.toContainEqual(expect.stringContaining('another router'));
});

test("a firewall's IPv4 prefix covers the IPv6 of its VLAN, and BGP announces that too", async () => {
  const lab = labOf(`
ipv6: true
switches: [s1]
routers:
  r1:
    bgp: { asn: 1, networks: [10.0.10.0/24], neighbors: { r2: {} } }
    firewall: { default: accept, rules: [{ from: 10.0.20.0/24, to: 10.0.10.0/24, action: drop }] }
  r2: { bgp: { asn: 2, neighbors: { r1: {} } } }
hosts: [ann, bob]
links:
  - { members: [r1, s1], trunk: [10, 20] }
  - { members: [ann, s1], vlan: 10 }
  - { members: [bob, s1], vlan: 20 }
  - [r1, r2]`);
  await run(lab, 'wait converged');
  expect((await lab.result<any>('bob: ping -6 -c 1 ann')).received).toBe(0);
  await run(lab, 'bob: ip address add 2001:db8:14::99/64 dev bob-s1', 'wait 3s');
  expect((await lab.result<any>('bob: ping -6 -c 1 -I 2001:db8:14::99 ann')).received).toBe(0);
  expect((await lab.result<any>('ann: ping -6 -c 1 bob')).received).toBe(1);
  expect(await lab.result('r2: show route')).toContainEqual(
    expect.objectContaining({ prefix: '2001:db8:a::/64' }),
  );
});

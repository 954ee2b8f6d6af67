import { describe, expect, test } from 'vitest';
import { warningsOf } from '../../src/lab/warnings.ts';
import { labOf, runOk, step } from '../support/lab.ts';

/** alice - west - core - east - bob, where core knows only its own links. */
function sites(tunnel: object | undefined, west: object = {}, east: object = west, wan: object = {}) {
  return {
    routers: {
      west: { routes: { default: 'core' }, ...west },
      core: {},
      east: { routes: { default: 'core' }, ...east },
    },
    hosts: ['alice', 'bob'],
    lans: { home: ['west', 'alice'], work: ['east', 'bob'] },
    links: [
      { name: 'w', members: { west: '192.0.2.1', core: '192.0.2.2' }, ospf: false, rip: false },
      { name: 'e', members: { east: '198.51.100.1', core: '198.51.100.2' }, ospf: false, rip: false, ...wan },
      ...(tunnel ? [{ name: 'tun', members: ['west', 'east'], ...tunnel }] : []),
    ],
  };
}

const STATIC = [
  { routes: { default: 'core', '10.0.2.0/24': 'east' } },
  { routes: { default: 'core', '10.0.1.0/24': 'west' } },
] as const;
const lines = (...all: string[]) => all.map((line) => ({ line }));
const causes = async (lab, line = 'alice: why bob') => (await lab.result(line)).causes.join('\n');

describe('in a topology', () => {
  // As tcpdump 4.99 prints them.
  test.each([
    [41, 'IPv6'],
    [50, 'ESP'],
    [200, 'unknown'],
  ])('tcpdump calls protocol %i %s', async (protocol, name) => {
    const lab = labOf(sites(undefined));
    lab.spawn('west', (host) =>
      host.after(1000, () => host.ip.open(protocol, () => {}).send('core', new Uint8Array(40))),
    );
    const { output } = await lab.result<any>(`core: tcpdump -nv -c 1 -i w ip proto ${protocol}`);
    expect(output).toContain(`proto ${name} (${protocol})`);
  });

  test.each([
    ['ipip', 1480],
    ['gre', 1476],
    [{ mode: 'gre', key: 7, checksum: true }, 1468],
    ['gretap', 1462],
    ['vxlan', 1450],
  ])('%j is one hop with an MTU of %i, and fragments what is larger', async (tunnel, pathMtu) => {
    const lab = labOf(sites({ tunnel }, ...STATIC));
    expect(lab.world.plan.warnings).toEqual([]);
    await runOk(lab, [
      step('alice: why bob', { reached: true, path: 'alice west core east bob', pathMtu }),
      step('alice: traceroute bob', { hops: ['10.0.1.1', '10.128.0.10', '10.0.2.2'] }),
      step('bob: ping -c 1 -s 5000 alice', { received: 1 }),
    ]);
  });

  test.each([
    [{ ospf: true }, { ospf: true }, 'ospf'],
    [{ rip: true }, { rip: true }, 'rip'],
    [
      { bgp: { asn: 1, neighbors: { east: {} }, networks: ['10.0.1.0/24'] } },
      { bgp: { asn: 2, neighbors: { west: {} }, networks: ['10.0.2.0/24'] } },
      'bgp',
    ],
  ])('%j runs over it', async (west, east, protocol) => {
    await runOk(labOf(sites({ tunnel: 'gre' }, west, east)), [
      ...lines('wait converged'),
      step('west: show route', [{ prefix: '10.0.2.0/24', protocol }]),
      step('alice: ping -c 1 bob', { received: 1 }),
    ]);
  });

  test('a narrow link inside is reported to the real sender (RFC 2003 §4.1)', async () => {
    await runOk(labOf(sites({ tunnel: 'gre' }, ...STATIC, { mtu: 1300 })), [
      step('alice: why bob', { pathMtu: 1276 }),
    ]);
    await runOk(labOf(sites({ tunnel: 'gre', mtu: 1476 }, ...STATIC, { mtu: 1300 })), [
      step('alice: why bob', { reached: true, pathMtu: 1276 }),
      step('west: show tunnels', [{ mtu: 1476, pathMtu: 1276 }]),
    ]);
  });

  test('an inherited TTL shows the routers inside, and keeps OSPF out', async () => {
    const lab = labOf(sites({ tunnel: { mode: 'gre', ttl: 'inherit' } }, { ospf: true }));
    await runOk(lab, lines('wait converged'));
    expect(await causes(lab)).toContain('inherits the TTL');
  });

  test('a tunnel that is routed through itself drops the packet', async () => {
    for (const tunnel of ['gre', 'vxlan']) {
      const lab = labOf(sites({ tunnel }, ...STATIC));
      await runOk(lab, [
        step('alice: ping -c 1 bob', { received: 1 }),
        ...lines('west: set routes 198.51.100.0/30 east'),
        step('alice: why bob', { lost: { at: 'west', reason: 'recursive-tunnel' } }),
      ]);
      expect(await causes(lab)).toContain('is routed through itself: the static route 198.51.100.0/30');
    }
  });

  test('two tunnels that wrap each other do not do so for ever', async () => {
    const startup = (far: string, other: string, via: string) =>
      `ip tunnel add tun1 mode ipip remote ${far} ttl 64; ip link set tun1 up; ip route add ${far} via ${via}; ip route add ${other} dev tun1`;
    const a = { startup: startup('9.0.0.1', '9.0.0.2', '10.128.0.2') };
    const b = { startup: startup('9.0.0.2', '9.0.0.1', '10.128.0.1') };
    const lab = labOf({ routers: { a, b }, links: [['a', 'b']] });
    await runOk(lab, [
      step('a: why 9.0.0.2', { lost: { reason: 'nested-too-deep' } }),
      step('a: ping -c 1 -s 9000 9.0.0.2', { received: 0 }),
    ]);
    expect(lab.world.network.frames).toBeLessThan(500);
  });

  test('it can be changed, taken down, and outlasts a restart', async () => {
    const works = step('alice: ping -c 1 bob', { received: 1 });
    await runOk(labOf(sites({ tunnel: 'gre' }, ...STATIC)), [
      ...lines('link tun set tunnel=vxlan'),
      works,
      step('west: show tunnels', [{ mode: 'vxlan', mtu: 1450 }]),
      ...lines('link tun down'),
      step('alice: ping -c 1 bob', { received: 0 }),
      ...lines('link tun up', 'node east restart', 'wait converged'),
      works,
    ]);
  });

  test('a VXLAN floods to all its peers only until it has learned', async () => {
    const hosts = ['a', 'b', 'c'];
    const lab = labOf({ hosts, lans: { under: hosts, over: { members: hosts, tunnel: 'vxlan' } } });
    await runOk(lab, lines('wait converged', 'wait 301s'));
    const atC = () => lab.world.node('c').kernel!.interface('over')!.link.receivedFrames;
    const before = atC();
    await runOk(lab, [
      step('a: ping -c 5 10.0.2.2', { received: 5 }),
      step('a: show vxlan', [{ mac: '02:00:00:02:00:02', remote: '10.0.1.2' }]),
    ]);
    expect(atC() - before).toBe(1);
  });

  test.each([
    [{ tunnel: 'gre', delay: '1ms' }, 'a tunnel has no `delay`'],
    [{ tunnel: { mode: 'ipip', key: 1 } }, '`key` is for gre and gretap'],
    [{ tunnel: 'ipsec' }, 'expected one of gre'],
    [{ members: { west: { endpoint: '192.0.2.1' }, east: null } }, '`endpoint` is for a tunnel'],
  ])('%j is refused', (link, message) => expect(() => labOf(sites(link))).toThrow(message));

  test('a protocol that would tell of the ends through the tunnel is warned of', () => {
    const lab = labOf(sites({ tunnel: 'gre' }, { ospf: true }, { ospf: true }, { ospf: undefined }));
    expect(lab.world.plan.warnings.map(({ message }) => message)).toEqual([
      expect.stringContaining('Write `ospf: false` on `e`'),
    ]);
  });
});

describe("with Linux's commands", () => {
  const end = (make: string, host: number, far: string) => ({
    startup: `${make}\nip addr add 172.16.0.${host}/30 dev tun1\nip link set tun1 up\nip route add ${far} via 172.16.0.${3 - host}`,
  });
  const pair = (west: string, east: string) =>
    labOf(sites(undefined, end(west, 1, '10.0.2.0/24'), end(east, 2, '10.0.1.0/24')));
  const both = (make: string) =>
    [make.replace('FAR', '198.51.100.1'), make.replace('FAR', '192.0.2.1')] as const;

  test.each([
    'ip tunnel add tun1 mode ipip remote FAR',
    'ip tun add tun1 mode gre remote FAR key 0.0.1.1 ttl 255',
    'ip link add tun1 type gretap remote FAR',
    'ip link add tun1 type vxlan id 9 remote FAR dstport 0',
    'ip link add tun1 type vxlan id 9 dstport 4789 nolearning; bridge fdb append 00:00:00:00:00:00 dev tun1 dst FAR',
  ])('%s', async (make) => {
    const lab = pair(...both(make));
    await runOk(lab, [step('alice: why bob', { reached: true, path: 'alice west core east bob' })]);
    expect(warningsOf(lab.world)).toEqual([]);
  });

  test('keys that differ are named by why and validate, and can be mended', async () => {
    const lab = pair(
      'ip tunnel add tun1 mode gre remote 198.51.100.1 key 1',
      'ip tunnel add tun1 mode gre remote 192.0.2.1 key 2',
    );
    await runOk(lab, [step('alice: why bob', { lost: { at: 'east', reason: 'no-tunnel' } })]);
    // The far end's "port unreachable" is not passed on (RFC 2003 §4.1).
    expect((await lab.result<any>('alice: ping -c 1 bob')).errors).toEqual([]);
    expect(await causes(lab)).toContain("is gre with key 1, but east's tun1 is gre with key 2");
    expect(warningsOf(lab.world)).toHaveLength(2);
    await runOk(lab, [
      ...lines('east: ip tunnel change tun1 key 1'),
      step('east: ip tunnel show', { output: 'tun1: gre/ip remote 192.0.2.1 local any ttl inherit key 1\n' }),
      step('alice: ping -c 1 bob', { received: 1 }),
      ...lines('east: ip tunnel del tun1'),
      step('alice: why bob', { lost: { at: 'east', reason: 'unknown-protocol' } }),
    ]);
  });

  test("each of a hub's spokes is judged by its own tunnel", async () => {
    const to = (name: string, host: number) =>
      `ip tunnel add ${name} mode gre remote 10.0.1.${host}; ip link set ${name} up\n`;
    const spoke = { startup: to('tun', 1) };
    const lab = labOf({
      routers: { hub: { startup: to('toA', 2) + to('toB', 3) }, a: spoke, b: spoke },
      lans: { wan: ['hub', 'a', 'b'] },
    });
    const ofSpokes = async (line: string) => {
      await runOk(lab, lines(line));
      return warningsOf(lab.world).flatMap(({ message }) => (message.includes('`hub`') ? [] : message));
    };
    expect(await ofSpokes('wait 1s')).toEqual([]);
    expect(await ofSpokes('hub: ip link set toA down')).toEqual([
      'the tunnel `tun` of `a` leads to hub, which has its toA down',
    ]);
    expect(await ofSpokes('hub: ip tunnel del toA')).toEqual([
      expect.stringContaining('the tunnel `tun` of `a` leads to hub, which has no tunnel back to 10.0.1.2'),
    ]);
  });

  test('a packet is followed through bridged VXLANs, and a wrong VNI is named', async () => {
    const edge = (far: string, vni: number) => ({
      startup: `ip link add vx type vxlan id ${vni} remote ${far} dstport 4789; ip link add br0 type bridge
        ip link set vx master br0 up; ip link set in master br0; ip link set br0 up`,
    });
    const lab = (vni: number) =>
      labOf({
        routers: { v1: edge('10.128.0.2', 5), v2: edge('10.128.0.1', vni) },
        hosts: ['alice', 'bob'],
        links: [
          ['v1', 'v2'],
          { members: { alice: '10.9.0.1/24', v1: { ip: 'none', dev: 'in' } } },
          { members: { bob: '10.9.0.2/24', v2: { ip: 'none', dev: 'in' } } },
        ],
      });
    await runOk(lab(5), [
      step('alice: why bob', { reached: true }),
      step('alice: ping -c 1 -s 1472 bob', { received: 1 }),
    ]);
    expect(await causes(lab(6))).toContain(
      "is vxlan with VNI 5 on port 4789, but v2's vx is vxlan with VNI 6",
    );
  });

  test.each(['172.16.0.OWN/30', '172.16.0.OWN peer 172.16.0.FAR'])(
    "FRR's OSPF needs no election on a tunnel with %s",
    async (address) => {
      const [west, east] = both('ip tunnel add tun1 mode gre remote FAR ttl 64').map((make, index) => ({
        startup: `${make}; ip link set tun1 up
        ip addr add ${address.replace('OWN', `${1 + index}`).replace('FAR', `${2 - index}`)} dev tun1
        vtysh -c 'conf t' -c 'router ospf' -c 'network 172.16.0.0/30 area 0' -c 'network 10.0.0.0/16 area 0'`,
      }));
      const lab = labOf(sites(undefined, west, east));
      await runOk(lab, [...lines('wait 25s'), step('alice: ping -c 1 bob', { received: 1 })]);
      const heard = async (line: string) => {
        const results = await lab.runScript(lines(`${line} &`, 'alice: ping -c 1 bob', 'wait jobs'));
        return results.map(({ result }: any) => result?.output).join('');
      };
      const inner = 'IP 10.0.1.2 > 10.0.2.2: ICMP echo request';
      expect(await heard('west: tcpdump -n -c 1 -i tun1 icmp')).toContain(inner);
      expect(await heard('core: tcpdump -n -c 1 -i w')).toContain(
        `IP 192.0.2.1 > 198.51.100.1: GREv0, length 88: ${inner}`,
      );
      expect((await lab.result<any>('west: ip addr show tun1')).output).toContain(
        `inet ${address.replace('OWN', '1').replace('FAR', '2')}`,
      );
    },
  );

  test('a VXLAN floods to a group on its device', async () => {
    const host = (number: number) => ({
      startup: `ip link add vx type vxlan id 1 group 239.1.1.1 dev lan dstport 4789; ip addr add 10.9.0.${number}/24 dev vx; ip link set vx up`,
    });
    const lab = labOf({ hosts: { a: host(1), b: host(2) }, lans: { lan: ['a', 'b'] } });
    await runOk(lab, [step('a: ping -c 1 10.9.0.2', { received: 1 })]);
    expect((await lab.result<any>('a: bridge fdb show dev vx')).output).toMatch(
      /^00:00:00:00:00:00 dst 239.1.1.1 self permanent\n\S+ dst 10.0.1.2 self/,
    );
  });
});

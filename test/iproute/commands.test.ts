import { describe, expect, test } from 'vitest';
import { ROUTES } from '../../src/feature/tables/routes.ts';
import type { Lab } from '../../src/lab/lab.ts';
import { Random } from '../../src/sim/random.ts';
import { shell } from '../nat/shell.ts';
import { labOf, runOk, show, step } from '../support/lab.ts';
import { FILTERS, SESSION, TWO_PORTS } from './lines.ts';

const LINE = `
routers: [r]
hosts: [a, b, c]
lans:
  left: { subnet: 10.0.1.0/24, hub: true, members: { r: 10.0.1.1, a: 10.0.1.10, c: 10.0.1.11 } }
  right: { subnet: 10.0.2.0/24, members: { r: 10.0.2.1, b: 10.0.2.10 } }
`;

const output = async (lab: Lab, node: string, line: string) => (await shell(lab, node, line)).output;
const pings = (received: number, line = 'a: ping -c 1 b') => step(line, { received });

describe('routes', () => {
  test('static routes follow each change of a device, though only some are looked at again', async () => {
    const gateways = ['20.0.1.1', '20.0.2.1', '10.0.1.10', '10.0.2.10', '10.0.3.10', '10.0.1.1'];
    const routes = Object.fromEntries(gateways.map((via, index) => [`20.0.${index}.0/24`, via]));
    const lab = labOf(LINE.replace('[r]', JSON.stringify({ r: { routes } })));
    await runOk(lab, ['wait converged']);
    const { routes: table, staticRoutes } = lab.world.node('r').kernel!;
    const random = new Random('devices');
    const pick = (...all: string[]) => all[random.integer(0, all.length - 1)];
    for (let turn = 0; turn < 200; turn++) {
      const dev = pick('left', 'right', 'lo');
      const address = `10.0.${pick('1', '2', '3')}.${pick('1', '10')}/${pick('24', '32')}`;
      const change = pick(`link set ${dev} ${pick('up', 'up', 'down')}`, `addr add ${address} dev ${dev}`);
      await shell(lab, 'r', `ip ${random.chance(0.2) ? `addr flush ${dev}` : change}`);
      for (const { prefix, nextHops } of lab.world.node('r').config.rows(ROUTES).values()) {
        const named = (hops: readonly any[] = []) =>
          hops.map(({ via, iface }) => `${via} ${iface.name}`).sort();
        expect(named(table.of(prefix, 'static')?.nextHops), `turn ${turn}`).toEqual(
          named(staticRoutes.resolve(nextHops[0], [prefix])),
        );
      }
    }
  });

  test("a higher metric waits behind YAML's route, until that is deleted", async () => {
    const lab = labOf(LINE);
    await runOk(lab, [
      'a: ip route add default via 10.0.1.11 metric 100',
      pings(1),
      'a: ip route del default',
      pings(0),
    ]);
    expect(await output(lab, 'a', 'ip route show default')).toBe(
      'default via 10.0.1.11 dev left metric 100 \n',
    );
  });

  test.each([
    ['unreachable', ['host unreachable from 10.0.1.1']],
    ['prohibit', ['administratively prohibited from 10.0.1.1']],
    ['blackhole', []],
  ])('%s tells the sender what Linux does', async (type, errors) => {
    const [, { result }] = await runOk(labOf(LINE), [`r: ip route add ${type} 10.0.2.10`, 'a: ping -c 1 b']);
    expect(result).toMatchObject({ received: 0, errors });
  });

  test('`src` chooses the source', async () => {
    const lab = labOf(LINE);
    await runOk(lab, [
      'a: ip address add 9.9.9.9/32 dev lo',
      pings(1),
      'a: ip route add 10.0.2.10 via 10.0.1.1 src 9.9.9.9',
      pings(0),
    ]);
  });

  test('weights share the flows', async () => {
    const lab = labOf(LINE);
    await runOk(lab, ['r: ip route add 9.0.0.0/8 nexthop via 10.0.1.10 weight 3 nexthop via 10.0.2.10']);
    const devices: string[] = [];
    lab.world.network.routed.on(lab.world.scope, (_, { dev }) => devices.push(dev));
    for (let host = 1; host <= 10_000; host++)
      lab.world.node('r').kernel!.output.send(0x09000000 + host, 253, new Uint8Array(8));
    expect(Math.abs(devices.filter((dev) => dev === 'left').length / devices.length - 0.75)).toBeLessThan(
      0.015,
    );
  });

  test('a batch adds thousands', async () => {
    const lines = Array.from(
      { length: 3000 },
      (_, n) => `route add 20.${n >> 8}.${n & 255}.0/24 via 10.0.0.2`,
    );
    const lab = labOf({ ...TWO_PORTS, routers: { r: { files: { '/routes': lines.join('\n') } }, peer: {} } });
    await runOk(lab, ['r: ip address add 10.0.0.1/24 dev eth0', 'r: ip -batch /routes']);
    expect(show(lab, 'r: show route')).toHaveLength(3001);
  });
});

describe('sysctl', () => {
  test('forwarding, by node and by device', async () => {
    await runOk(labOf(LINE), [
      'r: sysctl -w net.ipv4.conf.left.forwarding=0',
      pings(0),
      'r: echo 0 > /proc/sys/net/ipv4/ip_forward',
      pings(0),
      'r: sysctl net.ipv4.ip_forward=1',
      pings(1),
    ]);
  });

  test('the reverse-path filter, which why names', async () => {
    await runOk(labOf(LINE), [
      'r: ip route add 10.0.1.10 via 10.0.2.10',
      'r: sysctl -w net.ipv4.conf.all.rp_filter=1',
      step('a: why b', {
        lost: { leg: 'request', reason: 'reverse-path' },
        verdict: { contains: 'rp_filter' },
      }),
      'r: sysctl -w net.ipv4.conf.left.rp_filter=2',
      step('a: why b', { lost: { leg: 'reply' } }),
    ]);
  });

  test('proxy ARP, and silence to pings', async () => {
    await runOk(labOf(LINE), [
      'a: ip route add 10.0.2.0/24 dev left',
      pings(0),
      'r: sysctl -w net.ipv4.conf.left.proxy_arp=1',
      pings(1),
      'b: sysctl -w net.ipv4.icmp_echo_ignore_all=1',
      pings(0),
    ]);
  });

  test.each([
    ['linux', 1],
    ['hoplab', 0],
  ])("with %s's defaults, ARP for another device's address", async (defaults, received) => {
    await runOk(labOf(`defaults: ${defaults}${LINE}`), [
      'a: ip route add 10.0.2.1 dev left',
      pings(received, 'a: ping -c 1 10.0.2.1'),
    ]);
  });

  test('YAML refuses unknown keys and bad values', () => {
    expect(() => labOf('hosts: { a: { sysctl: { net.ipv4.forward: 1 } } }')).toThrow('knows no sysctl');
    expect(() => labOf('hosts: { a: { sysctl: { net.ipv4.ip_default_ttl: 0 } } }')).toThrow('from 1 to 255');
  });
});

test('a permanent neighbour outlasts what ARP hears', async () => {
  await runOk(labOf(LINE), [
    'a: arp -s 10.0.1.1 02:00:00:00:00:99',
    pings(0, 'r: ping -c 1 a'),
    'wait 10m',
    pings(0),
    'a: arp -d 10.0.1.1',
    pings(1),
  ]);
});

test('networking follows /etc/network/interfaces', async () => {
  const text =
    'auto lo eth0\niface lo inet loopback\niface eth0 inet static\n address 10.0.0.1\n netmask 255.255.255.0\n gateway 10.0.0.2\n up ip route add 9.0.0.0/8 dev $IFACE\n';
  const lab = labOf({
    ...TWO_PORTS,
    routers: { r: { files: { '/etc/network/interfaces': text } }, peer: {} },
  });
  expect(await output(lab, 'r', '/etc/init.d/networking restart >/dev/null; ip route')).toBe(
    'default via 10.0.0.2 dev eth0 onlink \n9.0.0.0/8 dev eth0 scope link \n10.0.0.0/24 dev eth0 proto kernel scope link src 10.0.0.1 \n',
  );
  expect(await output(lab, 'r', 'ifdown eth0; ip route')).toBe('');
});

test('ping -w ends at its deadline, or with enough replies', async () => {
  await runOk(labOf(LINE), [
    step('a: ping -w 3 b', { sent: 3, received: 3 }),
    step('a: ping -c 2 -w 9 b', { sent: 2 }),
  ]);
});

test("tcpdump on a hub sees others' frames, and its node ignores them", async () => {
  const lab = labOf(LINE);
  const results = await runOk(lab, [
    'c: tcpdump -tn -i left -c 3 icmp 2>/dev/null &',
    'wait 1s',
    step('a: ping -c 2 b', { received: 2 }),
  ]);
  const { output: lines } = results.find(({ node }) => node === 'c')!.result as { output: string };
  expect(lines.match(/request/g)).toHaveLength(2);
  expect(lines).toMatch(
    /^IP 10.0.1.10 > 10.0.2.10: ICMP echo request, id 1, seq \d, length 64\nIP 10.0.2.10 > 10.0.1.10: ICMP echo reply/,
  );
});

test('no jumble of words crashes a command', async () => {
  const lab = labOf(TWO_PORTS);
  const random = new Random('iproute');
  const lines = [
    ...SESSION,
    'ss -tuln',
    'ifup -a',
    'ip link add d type dummy',
    'ip link del d',
    ...FILTERS.map((each) => `tcpdump -c 1 ${each}`),
  ].map((line) => line.split(' '));
  const words = [...lines.flat(), '', '-', '::1', 'constructor', '__proto__', '99999999999', 'lo', 'd'];
  for (let round = 0; round < 1500; round++) {
    const line = [...random.pick(lines)];
    for (let edits = random.integer(0, 2); edits > 0; edits--)
      line.splice(
        random.integer(1, line.length),
        random.integer(0, 1),
        ...(random.integer(0, 2) ? [random.pick(words)] : []),
      );
    const text = `timeout 0.01 ${line.map((word) => `'${word}'`).join(' ')}`;
    expect((await shell(lab, 'r', text)).output, text).not.toMatch(
      /TypeError|RangeError|undefined|NaN|\[object|native code/,
    );
  }
}, 30_000);

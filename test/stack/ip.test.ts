import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseAddress } from '../../src/wire/address.ts';
import { labOf, runOk } from '../support/lab.ts';
import { chain } from '../support/networks.ts';
import { seeded } from '../support/seeds.ts';

const BOB = parseAddress('10.0.2.10')!;

test('an ARP entry goes stale, is confirmed when used, and expires when not', async () => {
  const state = (expected: unknown) => ({ line: 'alice: show arp', expect: expected });
  await runOk(labOf(chain()), [
    'wait converged',
    'alice: ping -c 1 carol',
    state([{ address: '10.0.1.11', state: 'reachable' }]),
    'wait 31s',
    state([{ state: 'stale' }]),
    'alice: ping -c 1 carol',
    state([{ state: 'reachable' }]),
    'wait 301s',
    state([]),
  ]);
});

test('unanswered ARP gives host unreachable after three tries, from the node that asked', async () => {
  const [local, remote] = await runOk(labOf(chain()), [
    'alice: ping -c 1 10.0.1.99',
    'alice: ping -c 1 10.0.2.99',
  ]);
  expect(local.time).toBeCloseTo(3, 2);
  expect(local.result).toMatchObject({ received: 0, errors: ['host unreachable from 10.0.1.10'] });
  expect(remote.result).toMatchObject({ errors: ['host unreachable from 10.0.0.2'] });
});

test('a gratuitous ARP updates caches, and a duplicate address is logged at both owners', async () => {
  await runOk(labOf(chain()), [
    'alice: ping -c 1 carol',
    'carol: set interface home mac 02:aa:00:00:00:01',
    'wait converged',
    { line: 'alice: show arp', expect: [{ mac: '02:aa:00:00:00:01' }] },
    'carol: set interface home ip 10.0.1.10',
    'wait 1s',
    { line: 'alice,carol: show log arp', expect: [{ message: { contains: 'duplicate address' } }] },
  ]);
});

test('routers report a spent TTL, a missing route and a packet that may not be fragmented', async () => {
  const failing = (options: string, error: string) => ({
    line: `alice: ping -c 1 ${options}`,
    expect: { received: 0, errors: [error] },
  });
  await runOk(labOf(chain({ link: { mtu: 1000 } })), [
    failing('-t 2 bob', 'ttl exceeded from 10.0.0.2'),
    failing('8.8.8.8', 'network unreachable from 10.0.1.1'),
    failing('-M do -s 973 bob', 'fragmentation needed (mtu 1000) from 10.0.1.1'),
    failing('-M do -s 973 bob', 'too big'),
    { line: 'alice: ping -c 1 -M do -s 972 bob', expect: { received: 1 } },
    { line: 'alice: ping -c 1 -s 65507 bob', expect: { received: 1 } },
    { line: 'alice: ping -c 1 alice', expect: { received: 1 } },
    { line: 'alice: ping -c 1 10.0.1.255', expect: { received: 1 } },
    { line: 'alice: ping -c 1 10.0.2.255', expect: { received: 0 } },
  ]);
});

test('datagrams of any size survive refragmentation, reordering and duplication', async () => {
  const property = fc.asyncProperty(fc.integer({ min: 200, max: 1500 }), fc.nat(9000), async (mtu, size) => {
    const lab = labOf(chain({ link: { mtu, delay: '5ms', jitter: '4ms', duplicate: '20%' } }), {
      seed: size,
    });
    const { world } = lab;
    const payload = Uint8Array.from({ length: size }, (_, index) => index % 251);
    const received: Buffer[] = [];
    world.node('bob').kernel!.udp.bind(world.scope, {
      port: 9,
      receive: (datagram) => received.push(Buffer.from(datagram.payload)),
    });
    world.node('alice').kernel!.udp.bind(world.scope, {}).send(BOB, 9, payload);
    await lab.run('wait 1s');
    expect(received.length).toBeGreaterThan(0);
    expect(received.every((bytes) => bytes.equals(payload))).toBe(true);
  });
  await fc.assert(property, seeded(30, 2000));
});

test('a closed UDP port is reported to the socket that sent to it', async () => {
  const lab = labOf(chain());
  const errors: unknown[] = [];
  const socket = lab.world
    .node('alice')
    .kernel!.udp.bind(lab.world.scope, { error: ({ kind }, port) => errors.push([kind, port]) });
  socket.send(BOB, 9, new Uint8Array(1));
  await lab.run('wait 1s');
  expect(errors).toEqual([['port unreachable', 9]]);
});

test('equal-cost routes split flows, and keep each on one path', async () => {
  const lab = labOf(`
routers: { a: { routes: { 9.9.9.9/32: [10.0.0.2, 10.0.0.6] } }, b: { loopback: 9.9.9.9 } }
links: [{ subnet: 10.0.0.0/30, members: [a, b] }, { subnet: 10.0.0.4/30, members: [a, b] }]`);
  const { world } = lab;
  const paths = new Map<number, string[]>();
  world.node('b').kernel!.udp.bind(world.scope, {
    port: 9,
    receive: ({ sourcePort, iface }) => paths.set(sourcePort, [...(paths.get(sourcePort) ?? []), iface.name]),
  });
  for (let flow = 0; flow < 200; flow++) {
    const socket = world.node('a').kernel!.udp.bind(world.scope, {});
    for (let packet = 0; packet < 3; packet++) socket.send(parseAddress('9.9.9.9')!, 9, new Uint8Array(0));
    await lab.run('wait 10ms');
  }
  expect([...paths.values()].every((names) => names.length === 3 && new Set(names).size === 1)).toBe(true);
  expect(Math.abs([...paths.values()].filter(([name]) => name === 'a-b').length - 100)).toBeLessThan(25);
});

test('a router with many routes forwards each flow as one with few does, also after a change', async () => {
  const pathsWith = async (extraRoutes: number) => {
    const extra = Array.from({ length: extraRoutes }, (_, index) => `8.8.${index}.0/24: 10.0.0.2, `).join('');
    const lab = labOf(`
hosts: { h: {} }
routers: { a: { routes: { ${extra}9.9.9.0/24: [10.0.0.2, 10.0.0.6] } }, b: { loopback: 9.9.9.9 } }
links: [{ subnet: 10.0.0.0/30, members: [a, b] }, { subnet: 10.0.0.4/30, members: [a, b] }, [h, a]]`);
    const { world } = lab;
    const paths: string[] = [];
    world
      .node('b')
      .kernel!.udp.bind(world.scope, { port: 9, receive: ({ iface }) => paths.push(iface.name) });
    const sockets = Array.from({ length: 80 }, () => world.node('h').kernel!.udp.bind(world.scope, {}));
    for (const step of ['wait 1s', 'wait 1s', 'a: set routes 9.9.9.9/32 10.0.0.6', 'link a-b-2 down']) {
      await runOk(lab, [step]);
      for (const socket of sockets) socket.send(parseAddress('9.9.9.9')!, 9, new Uint8Array(0));
      await lab.run('wait 1s');
    }
    return paths;
  };
  const paths = await pathsWith(100);
  expect(paths).toEqual(await pathsWith(0));
  const used = [0, 80, 160, 240].map((start) => [...new Set(paths.slice(start, start + 80))].sort());
  expect(used).toEqual([['a-b', 'a-b-2'], ['a-b', 'a-b-2'], ['a-b-2'], ['a-b']]);
});

import { describe, expect, it } from 'vitest';
import { SECOND } from '../../src/sim/time.ts';
import { seeds } from '../support/seeds.ts';
import { home, nat } from './networks.ts';

const OUTSIDE = 0xcb007102;
const TIMEOUT = 5 * SECOND;
/** It does not divide the timeout, so no datagram ties with an expiry. */
const GAP = 0.047 * SECOND;
const FORWARDED = 2000;
const BEHAVIORS = ['endpoint-independent', 'address-dependent', 'address-and-port-dependent'];

/**
 * Random datagrams both ways, with few ports, loss and restarts. The model sees only the frames at the NAT's
 * interfaces, and holds them against RFC 4787 with the filtering `claimed`.
 */
async function violations(seed: number, mapping: string, filtering: string, claimed = filtering) {
  const forward = [{ protocol: 'udp', port: FORWARDED, to: 'a:1' }];
  const lab = home(nat({ mapping, filtering, forward, ports: '2000-2007', timeouts: { udp: '5s' } }), {
    seed,
    wan: { loss: '10%' },
  });
  const { sim, network, scope } = lab.world;
  const random = sim.random('traffic');
  const found: string[] = [];
  let admitted = 0;
  const owners = new Map<number, { inside: string; usedAt: number; peers: Set<string> }>();
  const arrivals = new Map<number, { from: string; port: number; time: number }>();
  const peerOf = (endpoint: string) =>
    claimed === BEHAVIORS[0] ? '' : claimed === BEHAVIORS[1] ? endpoint.split(':')[0] : endpoint;
  const read = (bytes: Uint8Array) => {
    const view = Buffer.from(bytes);
    const end = (at: number, portAt: number) =>
      `${view.subarray(at, at + 4).join('.')}:${view.readUInt16BE(portAt)}`;
    const isUdp = view.readUInt16BE(12) === 0x0800 && view[23] === 17;
    return (
      isUdp && {
        from: end(26, 34),
        to: end(30, 36),
        fromPort: view.readUInt16BE(34),
        toPort: view.readUInt16BE(36),
      }
    );
  };
  network.received.on(scope, ({ bytes, id }, port) => {
    const packet = port.node === 'gw' && read(bytes);
    if (packet) arrivals.set(id, { from: packet.from, port: packet.toPort, time: sim.now });
  });
  network.sent.on(scope, ({ bytes, id }, port) => {
    const packet = port.node === 'gw' && read(bytes);
    const arrival = arrivals.get(id);
    if (!packet || !arrival) return;
    const goesOut = port.segment.name === 'wan';
    const outsidePort = goesOut ? packet.fromPort : arrival.port;
    const inside = goesOut ? arrival.from : packet.to;
    if (outsidePort === FORWARDED) {
      if (inside !== '192.168.1.10:1') found.push(`${inside} used the forward`);
      return;
    }
    const last = owners.get(outsidePort);
    const live = last && arrival.time - last.usedAt <= TIMEOUT ? last : undefined;
    if (live && live.inside !== inside) found.push(`${inside} shares ${outsidePort} with ${live.inside}`);
    if (goesOut && !packet.from.startsWith('203.0.113.2:')) found.push(`${packet.from} leaked`);
    if (!goesOut && !live?.peers.has(peerOf(packet.from)))
      found.push(`${packet.from} got in at ${outsidePort}`);
    const owner = live ?? { inside, usedAt: 0, peers: new Set<string>() };
    owners.set(outsidePort, Object.assign(owner, { usedAt: arrival.time }));
    if (goesOut) owner.peers.add(peerOf(packet.to));
    else admitted++;
  });

  const kernels = (names: string[]) => names.map((name) => lab.world.node(name).kernel!);
  const sockets = (names: string[], ports: number[]) =>
    kernels(names).flatMap((kernel) => ports.map((port) => kernel.udp.bind(scope, { port })));
  const inner = sockets(['a', 'b'], [1, 2, 2001, 2002, 2003]);
  const outer = sockets(['x', 'y'], [1, 2, 3]);
  const remotes = kernels(['x', 'y']).map(({ interfaces }) => interfaces[0].address);
  for (let round = 0; round < 3; round++) {
    // With ARP warm, a frame leaves the NAT when it is translated.
    await lab.run('gw: ping -c 3 a', 'gw: ping -c 3 b', 'gw: ping -c 8 203.0.113.1');
    const traffic = scope.every('traffic', GAP, () => {
      if (random.chance(0.15))
        random.pick(inner).send(random.pick(remotes), random.integer(1, 3), new Uint8Array(1));
      else random.pick(outer).send(OUTSIDE, random.integer(2000, 2008), new Uint8Array(1));
    });
    await lab.run('wait 20s');
    traffic.stop();
    await lab.run('wait 1s', 'node gw crash', 'node gw restart');
    owners.clear();
  }
  expect(admitted).toBeGreaterThan(0);
  return found;
}

describe.each(BEHAVIORS)('a NAT with %s mapping', (mapping) => {
  it.each(BEHAVIORS.flatMap((filtering) => seeds(2, 100).map((seed) => [filtering, seed] as const)))(
    'and %s filtering shares no port and admits no stranger on seed %i',
    async (filtering, seed) => expect(await violations(seed, mapping, filtering)).toEqual([]),
  );
});

it('the model catches a NAT that filters less than it claims', async () => {
  expect(await violations(1, BEHAVIORS[0], BEHAVIORS[1], BEHAVIORS[2])).toContainEqual(
    expect.stringContaining('got in'),
  );
});

import { expect, test } from 'vitest';
import {
  compareStamps,
  compareVectors,
  deferred,
  DurableMap,
  FailureDetector,
  HostError,
  isCausallyNext,
  LamportClock,
  quorum,
  VectorClock,
} from '../../src/host/index.ts';
import { Random } from '../../src/sim/random.ts';
import { labOf, runOk } from '../support/lab.ts';
import { chain } from '../support/networks.ts';

test('vectors order events exactly as reachability does, and stamps never contradict it', () => {
  const random = new Random(1);
  const nodes = ['a', 'b', 'constructor'].map((name) => ({
    vectors: new VectorClock(name),
    lamport: new LamportClock(name),
    past: new Set(),
  }));
  const events = [];
  for (let id = 0; id < 60; id++) {
    const node = random.pick(nodes);
    const sent = id > 0 && random.chance(0.4) ? random.pick(events) : undefined;
    node.past = new Set([...node.past, ...(sent?.past ?? []), id]);
    const vector = sent ? node.vectors.receive(sent.vector) : node.vectors.tick();
    const time = sent ? node.lamport.receive(sent.stamp[0]) : node.lamport.tick();
    events.push({ id, vector, stamp: [time, node.lamport.node], past: node.past });
  }
  for (const later of events) {
    for (const earlier of events.slice(0, later.id)) {
      const ordered = later.past.has(earlier.id);
      expect(compareVectors(earlier.vector, later.vector)).toBe(ordered ? 'before' : 'concurrent');
      if (ordered) expect(compareStamps(earlier.stamp, later.stamp)).toBeLessThan(0);
    }
  }
});

test('a message is causally next if it is one ahead at its sender and nowhere else', () => {
  expect(isCausallyNext({ a: 2, b: 1 }, 'a', { a: 1, b: 3 })).toBe(true);
  expect(isCausallyNext({ a: 3 }, 'a', { a: 1 })).toBe(false);
  expect(isCausallyNext({ a: 1 }, 'a', { a: 1 })).toBe(false);
  expect(isCausallyNext({ a: 1, b: 1 }, 'a', {})).toBe(false);
});

test('a quorum waits for no more calls than it must', async () => {
  const never = deferred().promise;
  const failed = () => Promise.reject(new HostError('timeout'));
  expect(await quorum([never, 1, failed(), Promise.resolve(2)], 2)).toEqual([1, 2]);
  expect(await quorum([never], 0)).toEqual([]);
  await expect(quorum([never, failed(), 0], 2, Boolean)).rejects.toMatchObject({ code: 'no-quorum' });
  await expect(quorum([never], 2)).rejects.toMatchObject({ code: 'no-quorum' });
});

test('the detector suspects a silent peer, and trusts it when it is heard again', async () => {
  const lab = labOf(chain());
  const seen = [];
  const note = (what) => (peer) => seen.push([what, peer, Math.round(lab.world.sim.now / 1e9)]);
  const options = { port: 7001, peers: ['alice', 'bob'] };
  lab.spawn('bob', (host) => new FailureDetector(host, options));
  lab.spawn('alice', (host) => {
    new FailureDetector(host, { ...options, onSuspect: note('suspect'), onRecover: note('recover') });
  });
  await runOk(lab, ['wait 5100ms', 'node bob pause', 'wait 5s', 'node bob resume', 'wait 5s']);
  expect(seen).toEqual([
    ['suspect', 'bob', 7],
    ['recover', 'bob', 10],
  ]);
});

test('a durable map keeps what was synced, through compaction', async () => {
  const lab = labOf(chain());
  lab.spawn('alice', async (host) => {
    const map = new DurableMap(host, 'map');
    for (let count = 1; count <= 3000; count++) map.set(`k${count % 3}`, count);
    map.delete('k1');
    await map.sync();
    map.set('k0', -1);
  });
  await runOk(lab, ['wait 1s', 'node alice crash', 'node alice restart']);
  let found;
  lab.spawn('alice', (host) => {
    found = Object.fromEntries(new DurableMap(host, 'map'));
    expect(host.disk.size('map')).toBeLessThan(15_000);
  });
  await runOk(lab, ['wait 1s']);
  expect(found).toEqual({ k0: 3000, k2: 2999 });
});

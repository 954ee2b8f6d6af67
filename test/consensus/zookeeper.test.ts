import { expect, test } from 'vitest';
import { runClient } from '../../src/feature/app.ts';
import { type Host, Messenger, ZooKeeper } from '../../src/host/index.ts';
import type { Lab } from '../../src/lab/lab.ts';
import { labOf, runOk, step } from '../support/lab.ts';
import { cluster, servers } from './clusters.ts';

async function ensemble(settings = {}, size = 3, lan?: object): Promise<Lab> {
  const lab = labOf(cluster('zookeeper', size, settings, lan));
  await runOk(lab, ['wait 1s']);
  return lab;
}

function logOf(lab: Lab, node: string): Promise<string> {
  return lab
    .result<any[]>(`${node}: show log program`)
    .then((rows) => rows.map((row) => row.message).join('\n'));
}

/** Runs a program on c1 for two seconds, with a session on each of s1 and s2. */
async function withSessions<Result>(use: (a: ZooKeeper, b: ZooKeeper, host: Host) => Promise<Result>) {
  const lab = await ensemble();
  const result = runClient({ node: lab.world.node('c1'), scope: lab.world.scope }, 'test', (host) => {
    const [a, b] = ['s1', 's2'].map((first) => new ZooKeeper(host, { servers: servers(3), first }));
    return use(a, b, host);
  });
  await runOk(lab, ['wait 2s']);
  return result;
}

test("a session's requests take effect in the order of asking, without waiting for answers", async () => {
  const seen = await withSessions(async (zk) => {
    void zk.create('/a', '0');
    const reads = ['1', '2', '3'].map((data) => (void zk.setData('/a', data), zk.getData('/a')));
    return (await Promise.all(reads)).map(({ data }) => data);
  });
  expect(seen).toEqual(['1', '2', '3']);
});

test('a watch fires once, for its own kind of change, and before the change can be read', async () => {
  const heard = await withSessions(async (watcher, writer) => {
    const events: string[] = [];
    const note = (name: string) => (event: { type: string }) => events.push(`${name} ${event.type}`);
    const change = async (...writes: Promise<unknown>[]) => {
      await Promise.all(writes);
      await watcher.sync();
      events.push('|');
    };
    await watcher.exists('/a', note('exists'));
    await change(writer.create('/a'), writer.setData('/a', '1'));
    await watcher.getData('/a', note('data'));
    await watcher.getChildren('/a', note('children'));
    await change(writer.setData('/a', '2'), writer.setData('/a', '3'));
    await change(writer.create('/a/b'), writer.delete('/a/b'));
    await watcher.getChildren('/a', note('children'));
    await change(writer.delete('/a'));
    return events.join(' ');
  });
  expect(heard).toBe('exists created | data data-changed | children children-changed | children deleted |');
});

test('a watch that misses a change while its session moves fires on arrival', async () => {
  await runOk(await ensemble(), [
    'c1: zk connect s1',
    'c1: zk create /a',
    'c1: zk create /quiet',
    'c1: zk get /a -w',
    'c1: zk get /quiet -w',
    'c1: zk exists /b -w',
    'c1: zk ls / -w',
    'partition c1 s1',
    'c2: zk multi "set /a @0 new" "create /b"',
    step('c1: show zk', { server: 's1', events: [] }),
    'wait 3s',
    step('c1: show zk', { server: 's2', session: 1, events: { length: 3 } }),
    'c2: zk delete /quiet',
    step('c1: show zk', { events: [{ type: 'deleted', path: '/quiet' }] }, 1),
  ]);
});

test('ephemeral znodes go when their session closes or expires, and not when its server or the leader dies', async () => {
  await runOk(await ensemble({ sessionTimeout: '2s' }), [
    'c1: zk connect s3',
    ...['c1', 'c2', 'c3'].map((name) => `${name}: zk create /${name} -e`),
    'c3: zk close',
    'node s3 crash',
    'wait 6s',
    step('c1: zk ls /', { length: 2 }),
    'partition c2 s1,s2',
    'wait 1400ms',
    step('c1: zk exists /c2', { exists: true }),
    step('c1: zk exists /c2', { exists: false }, 2),
    step('c2: show zk', { state: 'connecting' }),
    'heal',
    step('c2: zk ls /', { error: 'session-expired' }),
    step('c2: zk connect', { session: 4 }),
  ]);
});

test('a deposed leader drops what it alone logged, and the most recent history beats the higher ID', async () => {
  const lab = await ensemble();
  await runOk(lab, [
    'c1: zk connect s3',
    'c2: zk connect s1',
    'node s2 crash',
    'c2: zk create /kept',
    'partition s3,c1 s1,s2',
    step('c1: zk create /lost', { error: 'connection-loss' }),
    'node s2 restart',
    step('s1: show zookeeper', { role: 'leader', phase: 'broadcast', epoch: 2 }, 5),
    'heal',
    step('s3: show zookeeper', { phase: 'broadcast', epoch: 2 }, 5),
    step('s*: show znodes', { path: '/kept' }),
    step('s*: show znodes /lost', []),
    'check consensus',
  ]);
  expect(await logOf(lab, 's3')).toContain('drops its transactions after 1:3');
});

test('a server far behind gets a snapshot, even over a link so slow that it takes many timeouts', async () => {
  const lab = await ensemble({ snapshotEvery: 2 });
  await runOk(lab, [
    'node s1 crash',
    'c1: zk connect s3',
    ...Array<string>(12).fill(`c1: zk create /big ${'x'.repeat(20_000)} -s`),
    'link lan set bandwidth=400kbps',
    'node s1 restart',
    step('s1: show zookeeper', { phase: 'broadcast', epoch: 1, znodes: 13 }, 10),
    'node s* crash',
    'node s* restart',
    step('s*: show zookeeper', { phase: 'broadcast', epoch: 2, znodes: 13 }, 5),
    'check consensus',
  ]);
  expect(await logOf(lab, 's1')).toContain('from a snapshot');
});

test('a server that can speak but not hear does not win, though it is the best candidate', async () => {
  await runOk(labOf(cluster('zookeeper', 3)), [
    'partition s1,s2 -> s3',
    'wait 1s',
    step('show zookeeper', [
      { node: 's2', role: 'leader', phase: 'broadcast' },
      { node: 's3', role: 'looking' },
    ]),
  ]);
});

test.each([
  ['local', 'invalid'],
  ['synced', 'valid'],
])('with %s reads, a server that is cut off makes the history %s', async (reads, verdict) => {
  await runOk(await ensemble({ reads }), [
    'c1: put x old',
    'c2: get x',
    'partition s1 s2,s3',
    'c2: put x new',
    'c1: get x',
    step('check linearizable', { verdict }),
  ]);
});

test('one server is an ensemble, and a request that is too long is refused', async () => {
  await runOk(await ensemble({}, 1), [
    'c1: put ../é/ 1',
    step('c2: get ../é/', { value: '1' }),
    step(`c1: zk create /a ${'x'.repeat(140_000)}`, { error: 'too-long' }),
    step('c1: zk multi "move /a /b"', { error: 'is not like' }),
  ]);
});

test('a holder that is paused past its session is fenced off', async () => {
  const topology = cluster('zookeeper', 3, { sessionTimeout: '1s' });
  topology.systems.recipes = { members: ['c1', 'c2'] };
  await runOk(labOf(topology), [
    'wait 1s',
    'node c2 pause',
    'after 20ms node c2 resume &',
    'after 50ms node c1 pause &',
    'after 3s node c1 resume &',
    step('workload zk-lock --duration 3s --hold 100ms --think 0', {
      overlaps: '>= 1',
      fenced: 1,
      badTokens: 0,
    }),
  ]);
});

test('the late hello of an attempt that was given up displaces neither a follower nor a session', async () => {
  const lab = await ensemble();
  await runOk(lab, [
    'node s1 crash',
    'node s1 restart',
    'c1: zk connect s1',
    'c1: zk connect s2',
    'c1: zk connect s3',
  ]);
  const late = (node: string, port: number, message: object) =>
    lab.spawn(
      node,
      (host) => new Messenger(host, { port, listen: false }).send('s3', message),
      undefined,
      'late',
    );
  await runOk(lab, [step('s1: show zookeeper', { phase: 'broadcast' }, 2)]);
  const before = [await logOf(lab, 's1'), await logOf(lab, 'c1')];
  late('s1', 2888, { type: 'follower-info', acceptedEpoch: 0, attempt: 0 });
  late('c1', 2181, { type: 'connect', session: 1, attempt: 2, timeout: 4000, watches: [], lastZxid: 0 });
  await runOk(lab, ['wait 2s', step('s3: show zookeeper', { clients: 1, sessions: 1 })]);
  expect([await logOf(lab, 's1'), await logOf(lab, 'c1')]).toEqual(before);
});

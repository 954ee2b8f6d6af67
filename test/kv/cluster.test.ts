import { describe, expect, test } from 'vitest';
import { kvCluster } from '../../src/apps/stores/kv/cluster/feature.ts';
import { valueOf } from '../../src/apps/stores/kv/cluster/protocol.ts';
import { HttpRequest } from '../../src/host/library/http/request.ts';
import type { Lab } from '../../src/lab/lab.ts';
import { formatAddress } from '../../src/wire/address.ts';
import { labOf, runOk } from '../support/lab.ts';
import { cluster } from './networks.ts';

async function started(coordinator = {}, datastore = {}) {
  const lab = labOf(cluster(coordinator, datastore));
  await lab.run('wait converged');
  return lab;
}

async function curl(lab: Lab, target: string, server = 'co') {
  const began = lab.world.sim.now;
  const answer = await lab.result<{ status: number; body: string }>(
    `a: curl "http://${server}:8080/${target}"`,
  );
  return { ...answer, seconds: Math.floor((lab.world.sim.now - began) / 1e9) };
}

async function bodies(lab: Lab, key: string, stores = 3) {
  const found = [];
  for (let loc = 1; loc <= stores; loc++) found.push((await curl(lab, `get?key=${key}&loc=${loc}`)).body);
  return found.join(' ');
}

test('replication fills every store, sharding one, and a change of mode moves the keys', async () => {
  const lab = await started();
  await curl(lab, 'put?key=b&value=old');
  expect(await bodies(lab, 'b')).toBe('old old old');
  expect(await bodies(lab, 'missing')).toBe('0 0 0');
  await curl(lab, 'storage?storage=sharding');
  expect(await bodies(lab, 'b')).toBe('0 old 0');
  for (const key of 'abc') await curl(lab, `put?key=${key}&value=${key}`);
  expect([await bodies(lab, 'a'), await bodies(lab, 'b'), await bodies(lab, 'c')]).toEqual([
    'a 0 0',
    '0 b 0',
    '0 0 c',
  ]);
  await lab.run('node co crash', 'node co restart');
  expect((await curl(lab, 'get?key=c')).body).toBe('c');
  await curl(lab, 'storage?storage=replication');
  expect(await bodies(lab, 'b')).toBe('b b b');
});

test('a bad request is told why', async () => {
  const lab = await started();
  for (const [target, why] of [
    ['put?value=1', '`key` is missing'],
    ['put?key=a', '`value` is missing'],
    [`get?key=${'k'.repeat(1001)}`, 'longer than 1000 bytes'],
    ['get?key=a&loc=0', 'from 1 to 3'],
    ['get?key=a&loc=two', 'whole number'],
    ['get?key=%ff', 'not valid UTF-8'],
    ['storage', '`storage` is missing'],
    ['storage?storage=raid', 'one of replication, sharding'],
    ['stores?add=d1', 'already'],
    ['stores?add=d9', 'no datastore runs at'],
    ['stores?add=b', 'no datastore runs at b'],
    ['stores?add=co', 'no datastore runs at co'],
    ['stores?remove=d4', 'not in the cluster'],
  ]) {
    expect(await curl(lab, target)).toMatchObject({ status: 400, body: expect.stringContaining(why) });
  }
  expect((await curl(lab, 'constructor')).status).toBe(404);
  await lab.run('node d4 crash');
  expect((await curl(lab, 'stores?add=d4')).status).toBe(503);
});

test('a store is not added a second time by its address, which would make it drop keys', async () => {
  const lab = await started({ storage: 'sharding' });
  const address = formatAddress(lab.world.node('d1').machine.names.known('d1'));
  expect(await curl(lab, `stores?add=${address}`)).toMatchObject({
    status: 400,
    body: 'd1 is in the cluster already\n',
  });
});

test('a POST with neither a value nor a body overwrites nothing', () => {
  const post = (headers) => new HttpRequest('POST', '/put?key=a', '10.0.0.1', headers, new Uint8Array());
  expect(() => valueOf(post({}))).toThrow('`value` is missing');
  expect(valueOf(post({ 'content-length': '0' }))).toBe('');
});

test('any text is a key or a value, even 0, nothing and a long one', async () => {
  const lab = await started();
  for (const value of ['0', '', 'a&b=c +%20 é😀', 'é'.repeat(50_000)]) {
    await lab.result(`a: put "__proto__ ?#/é" "${value}"`);
    expect(await lab.result('b: get "__proto__ ?#/é"')).toMatchObject({ value });
  }
});

describe('what waits, with stores that take 3 s to put and 1 s to get', () => {
  const slow = { putDelay: '3s', getDelay: '1s' };

  test('a put does not; a get of its key does; another key does not', async () => {
    const lab = await started({}, slow);
    expect((await curl(lab, 'put?key=a&value=1')).seconds).toBe(0);
    expect((await curl(lab, 'put?key=a&value=2')).seconds).toBe(0);
    expect(await curl(lab, 'get?key=b')).toMatchObject({ body: '0', seconds: 1 });
    expect(await curl(lab, 'get?key=a&loc=3')).toMatchObject({ body: '2', seconds: 6 });
  });

  test('gets overlap, and do not see a put that came after them', async () => {
    const lab = await started({}, slow);
    const get = { line: 'b: get a &', expect: { value: '1', latency: '< 4200' } };
    await runOk(lab, ['a: put a 1', get, get, get, 'wait 100ms', 'a: put a 2']);
  });

  test('in sharding, another store does not; a change of mode does', async () => {
    const lab = await started({ storage: 'sharding' }, slow);
    await curl(lab, 'put?key=a&value=1');
    expect(await curl(lab, 'get?key=a&loc=2')).toMatchObject({ body: '0', seconds: 1 });
    expect((await curl(lab, 'storage?storage=sharding')).seconds).toBeGreaterThanOrEqual(1);
    expect(await lab.result('co: show coordinator')).toMatchObject({ queuedPuts: 0 });
  });
});

test("a key's queue is bounded, and a dead replica can be removed", async () => {
  const lab = await started({ queue: 2 });
  await lab.run('node d2 crash');
  const statuses = [];
  for (const key of 'aaab')
    statuses.push((await curl(lab, `put?key=${key}&value=${statuses.length}`)).status);
  expect(statuses).toEqual([200, 200, 503, 200]);
  await lab.result('co: stores remove d2');
  expect(await bodies(lab, 'a', 2)).toBe('1 1');
});

test('a datastore ignores an older number, keeps what it answered for, and flushes', async () => {
  const lab = await started();
  await curl(lab, 'put?key=a&value=new&seq=7', 'd1');
  await lab.run('node d1 crash', 'node d1 restart');
  await curl(lab, 'put?key=a&value=late&seq=6', 'd1');
  expect((await curl(lab, 'get?key=a', 'd1')).body).toBe('new');
  expect((await curl(lab, 'test', 'd1')).status).toBe(200);
  await curl(lab, 'flush', 'd1');
  expect((await curl(lab, 'get?key=a', 'd1')).body).toBe('0');
});

test('a wiped coordinator does not use its numbers again', async () => {
  const lab = await started();
  await runOk(lab, ['a: put x 1', 'a: put x 2', 'a: get x', 'node co wipe', 'node co restart', 'b: put x 3']);
  expect(await bodies(lab, 'x')).toBe('3 3 3');
});

test('`placement --held` counts the copies that lie on another store', async () => {
  await runOk(await started({ storage: 'sharding' }), [
    { line: 'co: placement modulo --held', expect: { error: 'no datastore holds a key' } },
    'a: put b 1',
    'wait 1s',
    { line: 'co: placement modulo --held', expect: { misplaced: 0 } },
    'a: curl "http://d1:8080/put?key=b&value=stray"',
    { line: 'co: placement modulo --held', expect: { misplaced: 1 } },
  ]);
});

test('`set` moves the keys too', async () => {
  const lab = await started({ storage: 'sharding', placement: 'table', table: { 'k1*': 'd4', k12: 'd1' } });
  await runOk(lab, [
    'workload --keys 12 --reads 0 --ops 80 --think 0',
    'co: set services coordinator datastores [d1, d4]',
    'wait 2s',
    'node d2 wipe',
    'node d3 wipe',
    { line: 'a: get k11 --from d4', expect: { value: { contains: 'v' } } },
    { line: 'a: get k12 --from d4', expect: { value: null } },
    'check durable',
  ]);
});

test("the map's overlay follows the layout, and outlives the coordinator", async () => {
  const lab = await started();
  const labels = () =>
    [...kvCluster.overlays[0].marks(lab.world, 'a').nodes].map(([name, { label }]) => `${name} ${label}`);
  await runOk(lab, ['co: storage sharding', 'co: stores remove d1']);
  expect(labels()).toEqual(['co coordinator', 'd2 shard 1', 'd3 shard 2']);
  await runOk(lab, ['node co crash']);
  expect(labels()).toContain('co coordinator');
});

import { describe, expect, test } from 'vitest';
import { folderWith, labOf, step } from '../support/lab.ts';
import { CIRCLE, databases, MANAGED, pairs, play, STAR } from './databases.ts';

const SETTLED = ['wait 100ms', 'check mysql'];

describe('statements', () => {
  test.each(['statement', 'row'])('keep their keys, and replicate in %s format', async (format) => {
    const lab = await play({ format, servers: STAR }, [
      step("c1: db insert t c=10 u='Ann Lee'", { id: 1 }),
      step('c1: db insert t c=0 u = "Ann Lee"', { outcome: 'failed', code: 'duplicate-key' }),
      step('c1: db transaction "insert into t c=5" "insert t id=1"', { code: 'duplicate-key' }),
      step('c1: db insert t c=20', { id: 2 }),
      'c1: db insert t id=7 c=20',
      step('c1: db insert t c=30', { id: 8 }),
      step('c1: db update t set c=c+1 where c=20', { affected: 2 }),
      step('c1: db update t set u=same where c=21', { code: 'duplicate-key' }),
      step('c1: db delete t where id=8', { affected: 1 }),
      step("c1: db replace t c=40 u='Ann Lee'", { id: 9 }),
      step('c1: db select * from t where c=21 and u=null', { rows: { length: 2 } }),
      step('db2: db insert t c=1', { reason: 'db2 is a replica' }),
      ...SETTLED,
      'node db* crash',
      'node db* restart',
      'wait 1s',
    ]);
    for (const server of ['db1', 'db3'])
      expect(await pairs(lab, server)).toEqual([
        [2, 21],
        [7, 21],
        [9, 40],
      ]);
  });

  test("follow MySQL's manual on assignments and on the count of a replace", () =>
    play({ format: 'statement', servers: STAR }, [
      step('c1: db insert t c=1 u=db-1', { id: 1 }),
      step('db1: db select t', { rows: [{ id: 1, c: 1, u: 'db-1' }] }),
      'c1: db update t set c = c + 1, u=c',
      step('db1: db select t', { rows: [{ id: 1, c: 2, u: 2 }] }),
      step("c1: db replace t id=1 u='c'", { affected: 2 }),
      step('db1: db select t', { rows: [{ u: 'c' }] }),
      ...SETTLED,
    ]));

  test('that are mistyped say why', () =>
    play(
      { servers: { db1: {} } },
      Object.entries({
        'insert tt c=1': 'did you mean `t`',
        'insert t constructor=1': 'no column `constructor`',
        'insert t c=Ann Lee': 'quotes round text that has spaces',
        'insert t c=rand()': 'no function',
        'update t set c=c*2': 'The only arithmetic',
        'update t set c=1+c': 'The only arithmetic',
        'update t set c=cc+2': 'no column `cc`',
        'delete t where id>1': 'knows only =',
        'delete t id=1': 'write `where`',
        'delete t where': '`where` needs',
        'update t where id=1': 'needs a COLUMN=VALUE',
        'select t --at c2': 'no server or proxy',
      }).map(([text, error]) => step(`c1: db ${text}`, { error })),
    ));
});

describe('shapes', () => {
  test.each([true, false])(
    'two primaries draw different IDs, and no event goes round twice; GTIDs %s',
    async (gtid) => {
      const lab = await play({ servers: CIRCLE, gtid }, [
        'db1,db2: db insert t c=1',
        'db1,db2: db insert t c=2',
        ...SETTLED,
      ]);
      expect(await lab.result('db1: show binlog')).toHaveLength(4);
      expect(new Set((await pairs(lab, 'db2')).map(([id]: number[]) => id)).size).toBe(4);
    },
  );

  test('with the same offset they collide, and `skip` lets them go on apart', () => {
    const autoIncrement = { offset: 1, increment: 1 };
    const servers = { db1: { ...CIRCLE.db1, autoIncrement }, db2: { ...CIRCLE.db2, autoIncrement } };
    return play({ servers }, [
      'db1,db2: db insert t u=uuid()',
      step('db*: show mysql', { problem: { contains: 'duplicate key id=1' } }, 1),
      'db*: db skip',
      step('check mysql', { properties: { replicating: true, caughtUp: true, identical: false } }, 1),
      'db2: db clone db1',
      ...SETTLED,
    ]);
  });

  test('a replica merges several sources', async () => {
    const servers = { db1: {}, db2: {}, all: { source: ['db1', 'db2'] } };
    const lab = await play({ servers, gtid: false }, [
      'db1: db insert t c=1',
      'db2: db insert t c=2',
      ...SETTLED,
    ]);
    expect(await pairs(lab, 'all')).toEqual([
      [1, 1],
      [2, 2],
    ]);
  });

  test('Galera commits the first of two conflicting transactions, and its replica can follow any member', async () => {
    const lab = await play({ galera: ['db1', 'db2', 'db3'], servers: { db4: { source: 'db3' } } }, [
      'db1: db insert t c=0',
      'wait 100ms',
    ]);
    const results = await lab.run('db2,db3: db update t set c=c+1 where id=1');
    expect(results.map(({ result }: any): string => result.code ?? result.outcome).sort()).toEqual([
      'conflict',
      'ok',
    ]);
    await lab.run(
      'node db3 crash',
      'db4: db follow db1',
      'wait 5s',
      'db2: db update t set c=c+1 where id=1',
      'wait 1s',
    );
    expect(await pairs(lab, 'db4')).toEqual([[1, 2]]);
  });

  test('a switchover without GTIDs leaves the other replicas behind the old primary', () =>
    play({ servers: STAR, gtid: false }, [
      'c1: db insert t c=1',
      step('c1: db switchover db2', { moved: [] }),
      step('c1: db insert t c=2', { server: 'db2' }),
      ...SETTLED,
    ]));
});

describe('a replica', () => {
  test('measures its lag by the clock of its source, and can be delayed on purpose', () =>
    play({ servers: { db1: {}, db2: { source: 'db1', delay: '10s' } } }, [
      'node db2 jump 1h',
      'db2: db start',
      'wait 100ms',
      'c1: db insert t c=1',
      'wait 3s',
      step('db2: show mysql', { secondsBehindMaster: '> 2.9 < 3.1', position: 0 }),
      'wait 7s',
      ...SETTLED,
    ]));

  test('that has missed purged events needs a clone', () =>
    play({ servers: STAR, retain: 5 }, [
      'db2: db stop io',
      'workload --ops 60 --reads 0 --think 0',
      'db2: db start',
      step('db2: show mysql', { problem: { contains: 'purged' } }, 1),
      'db2: db clone db3',
      'c1: put k 1',
      ...SETTLED,
    ]));

  test('stops when its source has lost its disk', () =>
    play({ servers: STAR }, [
      'c1: put k 1',
      'wait 100ms',
      'node db1 wipe',
      'node db1 restart',
      step('db2: show mysql', { problem: { contains: 'has lost' } }, 5),
    ]));

  test('makes semi-synchronous replication return once it has caught up', () =>
    play({ servers: STAR, semiSync: { timeout: '1s', replicas: 2 } }, [
      'db3: db stop io',
      step('c1: put k 1', { outcome: 'ok', latency: '> 1000' }),
      'db3: db start',
      step('db1: show mysql', { semiSync: 'on' }, 1),
    ]));
});

describe('the proxy', () => {
  const sharded = (rule: object) => ({
    servers: { db1: {}, db2: {} },
    proxies: ['p'],
    tables: { t: { columns: ['c'], shardBy: 'c', ...rule } },
  });

  test.each([
    [{}, ['db2', 'db1', 'db2']],
    [{ ranges: { db2: 3, db1: 0 } }, ['db1', 'db1', 'db2']],
    [{ mapping: { 1: 'db2', 2: 'db2', 3: 'db1' } }, ['db2', 'db2', 'db1']],
  ])('shards by %j', (rule, shards) =>
    play(sharded(rule), [
      ...shards.map((server, index) => step(`c1: db insert t c=${index + 1}`, { server })),
      step('c1: db select t where c=3', { server: shards[2], rows: { length: 1 } }),
      step('c1: db select t', { rows: { length: 3 } }),
    ]),
  );

  test('refuses what spans shards', () =>
    play(sharded({}), [
      step('c1: db transaction "insert t c=1" "insert t c=2"', { code: 'cross-shard' }),
      step('c1: db transaction "insert t c=1" "insert t c=3"', { affected: 2 }),
      step('c1: db update t set c=2 where c=1', { code: 'cross-shard' }),
      step('c1: db delete t', { code: 'cross-shard' }),
      step('c1: db insert t id=9', { reason: { contains: 'shard key' } }),
      step('c1: db select t', { rows: { length: 2 } }),
    ]));
});

test.each([
  [{ servers: { db1: { source: 'db2' }, db2: { source: 'db1' } } }, "no primary's writes reach db1"],
  [{ servers: { db1: {}, db2: { source: 'c1' } } }, 'no server `c1`'],
  [{ servers: STAR, gtid: false, ...MANAGED }, 'failover needs GTIDs'],
  [{ servers: CIRCLE, ...MANAGED }, 'one primary above each server'],
  [{ servers: STAR, tables: { t: { shardBy: 'id', mapping: { 1: 'db2' } } } }, 'db2 names no shard'],
  [{ servers: STAR, tables: { t: { unique: 'name' } } }, 'no column `name`'],
  [{}, 'there are no servers'],
])('a topology with %j is refused', (mysql, message) => {
  expect(() => labOf(databases(mysql))).toThrow(message);
});

test("a user's own server may give only a part of its status", async () => {
  const folder = folderWith({ 'own.js': 'export default () => ({ status: () => ({ writable: true }) });' });
  const lab = labOf(databases({ servers: { db1: {} }, program: 'own.js' }), { file: `${folder}/lab.yaml` });
  expect(await lab.result('show mysql')).toMatchObject([{ server: 'db1', role: 'primary', sources: [] }]);
});

test('Galera refuses a transaction that is too large for it, and goes on', async () => {
  await play({ galera: ['db1', 'db2', 'db3'] }, [
    step(`c1: put k ${'x'.repeat(100_000)}`, { outcome: 'failed', error: { contains: 'too large' } }),
    step('c1: get k', { value: null }),
    step('c1: put k small', { outcome: 'ok' }),
  ]);
});

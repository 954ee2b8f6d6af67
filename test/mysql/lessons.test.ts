import { describe, expect, test } from 'vitest';
import { step } from '../support/lab.ts';
import { CHAIN, CIRCLE, MANAGED, pairs, play, STAR } from './databases.ts';

const ON_DB2_ONLY = ['partition db1 db3', 'c1: put k acknowledged', 'node db1 crash', 'heal'];
const LOST = step('check durable', { verdict: 'invalid', reason: 'an acknowledged write was lost' });

describe('formats', () => {
  test.each([
    ['statement', 'uuid()', false],
    ['statement', 'sysdate()', false],
    ['statement', 'now()', true],
    ['row', 'uuid()', true],
    ['mixed', 'uuid()', true],
    ['mixed', 'sysdate()', true],
  ])('in %s format, %s leaves the replicas identical: %s', (format, call, identical) =>
    play({ format, servers: STAR }, [
      `c1: db insert t c=${call}`,
      'wait 100ms',
      step('check mysql', { properties: { replicating: true, caughtUp: true, identical } }),
    ]),
  );
});

describe('a switchover to a backup primary that lags', () => {
  const servers = { db1: { source: 'db2', primary: true }, db2: { source: 'db1', applyTime: '1s' } };
  const switching = (format: string, first: string) =>
    play({ format, servers }, [
      'c1: db insert t c=1',
      `c1: db switchover db2 --first ${first}`,
      step('c1: db insert t c=2', { server: 'db2' }),
      'wait 3s',
    ]);

  test('availability first swaps the rows in mixed format, and nothing complains', async () => {
    const lab = await switching('mixed', 'availability');
    expect(await pairs(lab, 'db1')).toEqual([
      [1, 1],
      [2, 2],
    ]);
    expect(await pairs(lab, 'db2')).toEqual([
      [1, 2],
      [2, 1],
    ]);
    expect((await lab.run('check mysql'))[0].result).toMatchObject({
      properties: { replicating: true, caughtUp: true, identical: false },
    });
  });

  test('availability first stops both appliers on a duplicate key in row format', async () => {
    const lab = await switching('row', 'availability');
    expect(await lab.result('show mysql')).toMatchObject([
      { problem: 'db2:1: duplicate key id=1 in t', secondsBehindMaster: null },
      { problem: 'db1:1: duplicate key id=1 in t', secondsBehindMaster: null },
    ]);
  });

  test.each(['mixed', 'row'])('reliability first keeps the rows in %s format', async (format) => {
    const lab = await switching(format, 'reliability');
    for (const server of ['db1', 'db2'])
      expect(await pairs(lab, server)).toEqual([
        [1, 1],
        [2, 2],
      ]);
  });

  test('reliability first takes writes until the lag is small, and gives up without harm', () =>
    play({ servers }, [
      'workload --ops 6 --reads 0 --think 0',
      'wait 2s',
      step('c1: db switchover db2 --max-lag 1m --timeout 500ms', { error: 'has not caught up' }),
      step('db1: show mysql', { role: 'primary' }),
      step('c1: db switchover db2 --max-lag 1s', { waited: '> 3', unavailable: '< 0.1' }),
      'check durable',
    ]));
});

describe('failover', () => {
  test('an asynchronous one loses an acknowledged write', () =>
    play({ servers: STAR, ...MANAGED }, ['partition db1 db2', ...ON_DB2_ONLY, 'wait 5s', LOST]));

  test('a semi-synchronous one promotes the most advanced replica after its relay log, and loses none', () =>
    play(
      {
        servers: { db1: {}, db3: STAR.db3, db2: { source: 'db1', applyTime: '6s' } },
        semiSync: true,
        ...MANAGED,
      },
      [
        ...ON_DB2_ONLY,
        'wait 5s',
        step('db2: show mysql', { role: 'replica', epoch: 1, channels: [{ relayed: 1 }] }),
        step('db2: show mysql', { role: 'primary' }, 2),
        'check durable',
      ],
    ));

  test.each([
    ['a replica that is behind', 'db3', STAR],
    ['the right replica before its relay log', 'db2', { ...STAR, db2: { source: 'db1', applyTime: '5s' } }],
  ])('semi-synchronous replication does not help if one promotes %s', (_, chosen, servers) =>
    play({ servers, semiSync: true }, [
      ...ON_DB2_ONLY,
      `${chosen}: db promote`,
      `${chosen === 'db2' ? 'db3' : 'db2'}: db follow ${chosen}`,
      step('c1: get k', { value: null }, 5),
    ]),
  );

  test('once semi-synchronous replication has timed out, a failover loses writes again', () =>
    play({ servers: STAR, semiSync: { timeout: '500ms' }, ...MANAGED }, [
      'partition db1 db2,db3',
      step('c1: put k 1', { outcome: 'ok', latency: '> 500' }),
      step('c1: put k 2', { outcome: 'ok', latency: '< 10' }),
      step('db1: show mysql', { semiSync: 'timed out' }),
      'node db1 crash',
      'wait 5s',
      LOST,
    ]));

  test('a primary that is cut off from ZooKeeper stops before another starts, and is rebuilt later', () =>
    play({ servers: STAR, semiSync: true, ...MANAGED }, [
      'partition db1,c1 db2,db3,z1,z2,z3,c2',
      step('c1: put k unacknowledged', { outcome: 'unknown' }),
      step('show mysql', [
        { server: 'db1', role: 'read-only' },
        { server: 'db2', role: 'replica' },
      ]),
      step('c2: put k new', { outcome: 'ok' }, 10),
      'heal',
      step('check mysql', { verdict: 'valid' }, 10),
      step('c1: get k --from db1', { value: 'new' }),
    ]));

  test('the second manager acts when the first is gone', () =>
    play({ servers: STAR, semiSync: true, ...MANAGED }, [
      'c1: put k 1',
      'node z1,db1 crash',
      step('c1: get k', { value: '1' }, 10),
      'node z1,db1 restart',
      step('check mysql', { verdict: 'valid' }, 10),
      'node z2,db2 crash',
      step('c1: get k', { value: '1' }, 15),
    ]));
});

describe('a relay', () => {
  test('delays all behind it, and they do not know', () =>
    play({ servers: { ...CHAIN, db2: { source: 'db1', applyTime: '1s' }, db4: { source: 'db1' } } }, [
      'workload --ops 3 --reads 0 --think 0',
      'wait 1500ms',
      step('show mysql', [
        { server: 'db2', executed: 'db1:1', secondsBehindMaster: '> 1.4 < 1.6' },
        { server: 'db3', executed: 'db1:1', secondsBehindMaster: 0 },
        { server: 'db4', executed: 'db1:1-3' },
      ]),
    ]));

  const relayDies = ['c1: db insert t c=1', 'wait 100ms', 'node db2 crash', 'c1: db insert t c=2', 'wait 3s'];

  test('strands them when it dies without GTIDs: their positions mean nothing to the primary', async () => {
    const lab = await play({ servers: CHAIN, gtid: false }, [
      ...relayDies,
      step('db3: db follow db1', { error: 'without GTIDs' }),
    ]);
    const [{ readPosition, io }] = (await lab.result<any>('db3: show mysql')).channels;
    expect(io).toBe('connecting');
    await lab.run(`db3: db follow db1 --position ${readPosition}`, 'wait 100ms');
    expect((await lab.result<any>('db3: show mysql')).problem).toMatch(/no event ends at/);

    const [first] = await lab.result<any[]>('db1: show binlog');
    await lab.run(`db3: db follow db1 --position ${first.position}`, 'wait 100ms');
    expect(await pairs(lab, 'db3')).toEqual([
      [1, 1],
      [2, 2],
    ]);
  });

  test('is not missed with GTIDs', () =>
    play({ servers: CHAIN }, [...relayDies, 'db3: db follow db1', 'wait 100ms', 'check mysql']));
});

describe('a partition', () => {
  test('splits the brain of two primaries, which have no quorum', () =>
    play({ servers: CIRCLE }, [
      'db1: db insert t c=0',
      'wait 100ms',
      'partition db1 db2',
      'db1: db update t set c=1 where id=1',
      'db2: db update t set c=2 where id=1',
      'heal',
      step('check mysql', { properties: { replicating: true, caughtUp: true, identical: false } }, 10),
    ]));

  test('leaves only the majority of a Galera cluster taking writes', () =>
    play({ galera: ['db1', 'db2', 'db3'] }, [
      'db1: db insert t c=0',
      'partition db1 db2,db3',
      step('db1: db update t set c=2 where id=1', { outcome: 'unknown' }),
      step('db1: db select t', { rows: [{ c: 0 }] }),
      'db2: db update t set c=1 where id=1',
      step('db1: db update t set c=2 where id=1', { reason: 'db1 has no quorum' }),
      'heal',
      step('check mysql', { verdict: 'valid' }, 10),
    ]));
});

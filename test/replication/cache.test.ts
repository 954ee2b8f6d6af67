import { test } from 'vitest';
import { runOk, step } from '../support/lab.ts';
import { caught, get, put, storeLab } from './network.ts';

const hit = (node, value) => step(`${node}: get x`, { value, latency: 0 });
const miss = (node, value) => step(`${node}: get x`, { value, latency: '> 5' });
const CHANGED = [put('alice', 'x 1'), miss('bob', '1'), put('alice', 'x 2'), 'wait 100ms'];

test.for([
  [
    { validate: 'before', updates: 'none' },
    [miss('bob', '2'), miss('bob', '2'), step('s1: show cache', { unchanged: 1 }), 'check linearizable'],
  ],
  [{ validate: 'after', updates: 'none' }, [hit('bob', '1'), 'wait 100ms', hit('bob', '2')]],
  [{ updates: 'none' }, [hit('bob', '1'), 'wait 1s', hit('bob', '1'), 'wait 4s', miss('bob', '2')]],
  [{ updates: 'invalidate' }, [miss('bob', '2'), hit('bob', '2')]],
  [{ updates: 'push' }, [hit('bob', '2')]],
  [{ writes: 'through' }, [put('bob', 'x 3'), hit('bob', '3')]],
  [{ writes: 'around' }, [put('bob', 'x 3'), miss('bob', '3')]],
])('after a change, with %j', async ([settings, steps]) => {
  await runOk(storeLab('cache', settings), [...CHANGED, ...steps]);
});

test('a write waits out the lease of a client that cannot be told; a push does not', async () => {
  const cutOff = [get('bob', 'x', null), 'partition bob s1'];
  await runOk(storeLab('cache'), [
    ...cutOff,
    step('alice: put x 1', { outcome: 'ok', latency: '> 4900 < 5100' }),
    step('bob: get x', { outcome: 'failed' }),
  ]);
  await runOk(storeLab('cache', { updates: 'push' }), [
    ...cutOff,
    put('alice', 'x 1'),
    hit('bob', null),
    caught('linearizable'),
  ]);
});

test('a restarted server honours the leases that it has forgotten', async () => {
  await runOk(storeLab('cache'), [
    get('bob', 'x', null),
    'node s1 crash',
    'node s1 restart',
    put('alice', 'x 1'),
    get('bob', 'x', '1'),
  ]);
});

test('a write waits out one lease, not also those of the writers queued before it', async () => {
  await runOk(storeLab('cache', { lease: '5s' }), [
    put('judge', 'k1 first'),
    'node judge crash',
    // Its own write is queued first, and it will never hear of a lease for that.
    'carol: put k1 second &',
    'wait 500ms',
    'partition carol s1',
    step('alice: put k1 third', { outcome: 'ok', latency: '< 5000' }),
  ]);
});

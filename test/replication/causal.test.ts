import { test } from 'vitest';
import { runOk, step } from '../support/lab.ts';
import { caught, get, put, storeLab } from './network.ts';

test('an answer that overtakes its question is held back', async () => {
  await runOk(storeLab('causal', { gossip: '2s' }), [
    'partition s1 s3',
    put('alice', 'question why'),
    'wait 100ms',
    get('bob', 'question', 'why'),
    put('bob', 'answer because'),
    'wait 100ms',
    step('s3: show causal', { heldBack: 1, keys: 0 }),
    get('carol', 'answer', null),
    'wait 5s',
    step('s3: show causal', { heldBack: 0, vector: 's1:1 s2:1' }),
    get('carol', 'question', 'why'),
  ]);
});

// alice starts at s1, whose news reaches nobody, and then has to move.
const APART = 'partition s1 s2,s3';
const MOVE = ['partition alice s1', 'alice: get other'];
const READ_AT_S1 = [APART, put('s4', 'x 1'), get('alice', 'x', '1'), ...MOVE];
const WRITE_AT_S1 = [APART, put('alice', 'x 1'), ...MOVE];
const FOLLOW_UP = ['alice: put y 2', 'wait 1s', 'bob: get y', 'bob: get x'];

test.for([
  ['monotonic-reads', [...READ_AT_S1, 'alice: get x']],
  ['read-your-writes', [...WRITE_AT_S1, 'alice: get x']],
  ['monotonic-writes', [...WRITE_AT_S1, ...FOLLOW_UP]],
  ['writes-follow-reads', [...READ_AT_S1, ...FOLLOW_UP]],
] as const)('%s holds with its option, and is caught without', async ([level, story]) => {
  const all = ['monotonic-reads', 'monotonic-writes', 'read-your-writes', 'writes-follow-reads'];
  await runOk(storeLab('causal', { guarantees: [level] }), [...story, `check ${level}`]);
  const others = all.filter((each) => each !== level);
  await runOk(storeLab('causal', { guarantees: others }), [...story, caught(level), caught('causal')]);
});

test('a wiped replica catches up, and its new writes are not taken for its old ones', async () => {
  await runOk(storeLab('causal'), [
    put('alice', 'x 1'),
    'wait 1s',
    'node s1 wipe',
    'node s1 restart',
    put('s4', 'y 2'),
    'wait 10s',
    step('s1,s2,s3: show causal', { keys: 2 }),
  ]);
});

import { expect, test } from 'vitest';
import { runOk, step } from '../support/lab.ts';
import { caught, FIVE, get, put, storeLab } from './network.ts';

const QUIET = { antiEntropy: 'off', readRepair: 'off' };

test('R = W = 1 is caught reading stale data', async () => {
  await runOk(storeLab('quorum', { r: 1, w: 1 }), ['workload --ops 100 --keys 1', caught('linearizable')]);
});

test('timestamps lose a later write from a slow clock; versions and siblings do not', async () => {
  const hosts = { bob: { clock: { offset: '-5s' } } };
  const writes = [put('alice', 'x early'), put('bob', 'x late')];
  const lab = (conflicts) => storeLab('quorum', { conflicts }, { hosts });
  await runOk(lab('timestamp'), [...writes, get('carol', 'x', 'early'), caught('durable')]);
  await runOk(lab('version'), [...writes, get('carol', 'x', 'late'), 'check durable']);
  await runOk(lab('siblings'), [
    ...writes,
    step('carol: get x', { siblings: ['early', 'late'] }),
    put('carol', 'x both'),
    get('alice', 'x', 'both'),
  ]);
});

test('without a write-back, a half-done write is seen and then not', async () => {
  const story = [
    put('alice', 'x old'),
    'wait 1s',
    // alice learns the version from s2, and is cut off before her write gets there.
    'after 12ms partition alice s2,s3 &',
    put('alice', 'x new', 'unknown'),
    'partition bob s3',
    get('bob', 'x', 'new'),
    'partition carol s1',
    'carol: get x',
  ];
  await runOk(storeLab('quorum', QUIET), [...story, caught('linearizable')]);
  await runOk(storeLab('quorum', { antiEntropy: 'off' }), [...story, 'check linearizable']);
});

test('read-one-write-all reads with one replica left, and writes only with all', async () => {
  await runOk(storeLab('quorum', { r: 1, w: 'all' }), [
    put('alice', 'x 1'),
    'node s2 crash',
    'node s3 crash',
    get('bob', 'x', '1'),
    put('alice', 'x 2', 'unknown'),
  ]);
});

test.for([
  ['nothing', {}, null],
  ['read repair', { readRepair: 'background' }, '1'],
  ['a hint', { hintedHandoff: true }, '1'],
  ['anti-entropy', { antiEntropy: '2s' }, '1'],
])('a replica that missed a write is mended by %s', async ([, settings, value]) => {
  await runOk(storeLab('quorum', { ...QUIET, ...settings }), [
    'node s3 crash',
    put('alice', 'x 1'),
    'wait 5s',
    'node s3 restart',
    'wait 10s',
    get('bob', 'x', '1'),
    'wait 1s',
    get('carol', 'x --from s3', value),
  ]);
});

test('spares stand in for owners, and hand the write back', async () => {
  const lab = storeLab('quorum', { ...QUIET, members: FIVE, n: 3, hintedHandoff: true });
  await runOk(lab, [put('alice', 'x 1'), 'wait 1s']);
  const owners = FIVE.filter((node) => lab.look(`${node}: show quorum`)[0].result.keys === 1);
  const spares = FIVE.filter((node) => !owners.includes(node)).join(',');
  expect(owners).toHaveLength(3);
  await runOk(lab, [
    ...owners.map((node) => `node ${node} crash`),
    put('alice', 'x 2'),
    get('bob', 'x', '2'),
    step(`${spares}: show quorum`, { keys: 0, hints: '>= 1' }),
    ...owners.map((node) => `node ${node} restart`),
    'wait 10s',
    step(`${spares}: show quorum`, { keys: 0, hints: 0 }),
    get('bob', 'x', '2'),
  ]);
});

test('a vote outweighs a later value that only one replica has', async () => {
  const story = [put('bob', 'x many'), 'wait 1s', 'partition alice s2,s3', put('alice', 'x few')];
  const settings = { ...QUIET, r: 3, w: 1 };
  await runOk(storeLab('quorum', { ...settings, conflicts: 'vote' }), [...story, get('bob', 'x', 'many')]);
  await runOk(storeLab('quorum', { ...settings, conflicts: 'timestamp' }), [
    ...story,
    get('bob', 'x', 'few'),
  ]);
});

test('anti-entropy refills a wiped replica, and then sends only root digests', async () => {
  await runOk(storeLab('quorum', { members: FIVE, n: 3 }), [
    'workload --ops 60 --keys 1000 --reads 0 --think 0s',
    'node s1 wipe',
    'node s1 restart',
    'wait 20s',
    'clear messages',
    'wait 10s',
    step('show messages', { not: { types: [{ type: 'exchange' }] }, types: [{ type: 'digests' }] }),
    'check eventual',
  ]);
});

test('sizes that cannot work are refused, and those that may surprise are warned of', () => {
  const warnings = (settings) =>
    storeLab('quorum', settings).world.plan.warnings.map(({ message }) => message);
  expect(warnings({})).toEqual([]);
  expect(warnings({ r: 1, w: 'All' })).toEqual([]);
  expect(warnings({ r: 1, w: 2 })).toEqual([expect.stringContaining('R + W = 3 is not above N = 3')]);
  expect(warnings({ r: 3, w: 1 })).toEqual([expect.stringContaining('W = 1 is not above half')]);
  expect(() => warnings({ n: 4 })).toThrow('only 3 members');
  expect(() => warnings({ n: 2, w: 3 })).toThrow('only N = 2');
  expect(() => warnings({ r: 0 })).toThrow('`majority` or `all`');
});

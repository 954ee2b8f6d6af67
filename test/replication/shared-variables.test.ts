import { expect, test } from 'vitest';
import { labOf, runOk, step } from '../support/lab.ts';
import { seeds } from '../support/seeds.ts';
import { sites } from './network.ts';

const MEMBERS = ['alice', 'bob', 'carol'];
const locks = { A: ['x'], B: ['y'] };
const lab = (model, settings = {}, seed = 1) =>
  labOf(sites({ shared: { members: MEMBERS, home: 's1', model, locks, ...settings } }), { seed });
const read = (node, name, value) => step(`${node}: shared read ${name}`, { value });
const on = (node, ...commands) => commands.map((command) => `${node}: shared ${command}`);

test('weak: a write is seen once the writer and then the reader have synchronized', async () => {
  await runOk(lab('weak'), [
    ...on('alice', 'write x 1'),
    ...on('bob', 'sync'),
    ...on('alice', 'sync'),
    read('bob', 'x', null),
    ...on('bob', 'sync'),
    read('bob', 'x', '1'),
  ]);
});

test.for([
  ['release', '2'],
  ['entry', null],
])('%s: what an acquire brings', async ([model, unguarded]) => {
  await runOk(lab(model), [
    ...on('alice', 'acquire A', 'acquire B', 'write x 1', 'write y 2', 'release B', 'release A'),
    read('bob', 'x', null),
    ...on('bob', 'acquire A'),
    read('bob', 'x', '1'),
    read('bob', 'y', unguarded),
  ]);
});

test('locks queue, and are given up by a restart or a timeout', async () => {
  await runOk(lab('entry', { timeout: '5s' }), [
    step('alice: shared write x 1', { error: 'needs a lock' }),
    step('alice: shared release A', { error: 'does not hold' }),
    step('alice: shared acquire C', { error: 'no lock' }),
    ...on('alice', 'acquire A', 'write x lost'),
    step('carol: shared acquire A', { error: 'timed out' }),
    'bob: shared acquire A &',
    'wait 1s',
    step('s1: show shared locks', [{ lock: 'A', holder: 'alice', waiting: { length: 1 } }]),
    'node alice crash',
    'node alice restart',
    'wait jobs',
    read('bob', 'x', null),
  ]);
});

test('a counter under a lock loses no increment while the home crashes and is cut off', async () => {
  for (const seed of seeds(1, 300)) {
    const running = lab(['weak', 'release', 'entry'][seed % 3], {}, seed);
    void running.start('chaos 5s --faults crashes,pauses,loss --nodes s1 --every 500ms');
    for (let round = 0; round < 5; round++) {
      // All three ask at once, and each holder in turn adds one.
      void running.start(`${MEMBERS.join(',')}: shared acquire A`);
      for (let turn = 0; turn < MEMBERS.length; turn++) {
        const holders = () =>
          MEMBERS.filter((node) => running.look(`${node}: show shared`)[0].result.holds?.length);
        while (holders().length === 0) await running.run('wait 100ms');
        const [holder, ...others] = holders();
        const { value } = await running.result(`${holder}: shared read x`);
        expect([others, Number(value)], `seed ${seed}`).toEqual([[], 3 * round + turn]);
        await running.run(...on(holder, `write x ${Number(value) + 1}`, 'release A'));
      }
    }
    running.close();
  }
});

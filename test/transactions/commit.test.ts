import { describe, test } from 'vitest';
import { runOk, step } from '../support/lab.ts';
import { abortedBy, bankLab, COMMITTED } from './network.ts';

const WORK = ['ann: txn open --at s1', 'ann: txn write s2/a 1', 'ann: txn write s3/b 2'];

/** Runs a step as soon as a server has finished its next sync. */
function afterSync(lab: ReturnType<typeof bankLab>, server: string, line: string) {
  let done = false;
  lab.world.node(server).machine.disk.activity.on(lab.world.scope, (activity) => {
    if (activity === 'synced' && !done) void lab.startScript([line]);
    done ||= activity === 'synced';
  });
}

describe.each(['intentions', 'shadows'])('two-phase commit, with %s', (recovery) => {
  test.each([
    ['before its decision', 's2', 100],
    ['after its decision', 's1', 1],
  ])('blocks while a coordinator that died %s is down', async (_, syncing, value) => {
    const lab = bankLab({ recovery });
    await runOk(lab, WORK);
    afterSync(lab, syncing, syncing === 's1' ? 'partition s1 s2,s3' : 'node s1 crash');
    await runOk(lab, [
      'ann: txn close &',
      'wait 1s',
      ...(syncing === 's1' ? ['node s1 crash', 'heal'] : []),
      'wait 1m',
      step('s2,s3: show txn', [{ id: 'ann-1', state: 'blocked' }]),
      // Neither a restart nor new settings let the participant off its promise.
      'node s2 crash',
      'node s2 restart',
      `set systems transactions recovery ${recovery === 'shadows' ? 'intentions' : 'shadows'}`,
      'ben: txn open --at s2',
      step('ben: txn read s2/a &', { value, latency: '> 10000' }),
      'wait 10s',
      'node s1 restart',
      'wait jobs',
      step('ben: txn read s3/b', { value: value === 1 ? 2 : 100 }),
      step('ben: txn close', COMMITTED),
      'check transactions',
    ]);
  });
});

test('a participant that has not voted gives up by itself', async () => {
  await runOk(bankLab({}), [
    ...WORK,
    'node s1 crash',
    'ben: txn open --at s2',
    step('ben: txn read s2/a', { value: 100, latency: '< 5000' }),
  ]);
});

test.each([
  ['is down', [], 'no answer'],
  [
    'has lost its share',
    ['node s3 restart', 'ben: txn open', 'ben: txn read s3/c', 'ben: txn close'],
    'lost',
  ],
])('a participant that %s aborts the whole', async (_, steps, cause) => {
  await runOk(bankLab({}), [
    ...WORK,
    'node s3 crash',
    ...steps,
    step('ann: txn close', abortedBy(cause)),
    'ben: txn open',
    step('ben: txn read s2/a', { value: 100 }),
  ]);
});

test('the check notices a wiped disk, and a server that is down', async () => {
  await runOk(bankLab({ idle: '2s' }), [
    'workload bank --ops 10 --clients 1 --enquiries 0',
    'node s2 wipe',
    step('check transactions', { properties: { available: false } }),
    'node s2 restart',
    step('check transactions', { properties: { available: true, durable: false, total: false } }),
  ]);
});

// Interleavings whose outcomes follow from each scheme's textbook rules.
import { describe, expect, test } from 'vitest';
import { SCHEME_NAMES } from '../../src/apps/stores/transactions/server/schemes/schemes.ts';
import { runOk, step } from '../support/lab.ts';
import { abortedBy, bankLab, COMMITTED, OPEN } from './network.ts';

/** ann, ben and cat open in this order. */
function play(scheme: string, steps: Parameters<typeof runOk>[1], settings = {}) {
  const opens = ['ann', 'ben', 'cat'].map((node) => `${node}: txn open`);
  return runOk(bankLab({ scheme, ...settings }), [...opens, ...steps]);
}

function waiting(id: string, ...waitsFor: string[]) {
  return step('s1: show txn', [{ id, state: 'waiting', waitsFor }]);
}

test.each(SCHEME_NAMES)('%s: writes are private until close, and an abort leaves nothing', async (scheme) => {
  await runOk(bankLab({ scheme }), [
    'ann: txn open --at s3 --writes a,s2/b',
    'ann: txn write a 1',
    'ann: txn write s2/b -2',
    step('ann: txn read a', { value: 1 }),
    step('ann: txn abort', { outcome: 'aborted' }),
    'ben: txn open --at s2 --reads s2/b --writes a',
    step('ben: txn read s2/b', { value: 100 }),
    'ben: txn write a 7',
    step('ben: txn close', COMMITTED),
    step('s1: show txn items', [{ key: 's1/a', value: 7, writer: 'ben-1' }]),
    'check transactions',
  ]);
});

describe('locking', () => {
  test('readers share, a writer waits for all, and a later reader waits behind it', async () => {
    await play('locking-graph', [
      'ann,ben: txn read a',
      step('cat: txn write a 5 &', OPEN),
      's2: txn open',
      'wait 20ms',
      step('s2: txn read a &', { value: 5 }),
      'wait 1s',
      waiting('cat-1', 'ann-1', 'ben-1'),
      waiting('s2-1', 'cat-1'),
      'ann,ben: txn close',
      'wait 20ms',
      step('cat: txn close', COMMITTED),
    ]);
  });

  test.each([
    ['locking-graph', 'ben', 'deadlock'],
    ['locking-timeout', 'ann', 'lock timeout'],
  ])('%s: of two promotions, %s gives way', async (scheme, victim, cause) => {
    const outcomeOf = (node: string) => (node === victim ? abortedBy(cause) : OPEN);
    await play(scheme, [
      'ann,ben: txn read a',
      step('ann: txn write a 1 &', outcomeOf('ann')),
      'wait 20ms',
      step('ben: txn write a 2', outcomeOf('ben')),
    ]);
  });

  test('a cycle over three servers costs only its youngest', async () => {
    await play('locking-graph', [
      'ann: txn write s1/a 1',
      'ben: txn write s2/b 1',
      'cat: txn write s3/c 1',
      step('cat: txn write s1/a 2 &', { reason: 'deadlock: cat-1 -> ann-1 -> ben-1 -> cat-1' }),
      step('ann: txn write s2/b 2 &', OPEN),
      'wait 1s',
      step('ben: txn write s3/c 2', OPEN),
      step('ben: txn close', COMMITTED),
      'wait jobs',
      step('ann: txn close', COMMITTED),
    ]);
  });

  test('at the start: open waits, and what was not declared is refused', async () => {
    await runOk(bankLab({ scheme: 'locking-at-start' }), [
      'ann: txn open --reads b --writes a',
      step('ben: txn open --writes b,a &', OPEN),
      'wait 1s',
      waiting('ben-1', 'ann-1'),
      step('ann: txn write b 1', abortedBy('undeclared')),
    ]);
  });

  test("a dead client's locks are freed after `idle`, and an abort ends a wait", async () => {
    const steps = [
      'ann: txn write a 1',
      'node ann crash',
      step('ben: txn read a &', abortedBy('given up')),
      'wait 1s',
      'ben: txn abort',
      step('cat: txn read a', { value: 100, latency: '> 3000' }),
    ];
    await play('locking-graph', steps, { idle: '5s' });
  });
});

describe.each(['timestamp', 'multiversion'])('%s', (scheme) => {
  test('a write after a later read is too late', async () => {
    await play(scheme, ['ben: txn read a', step('ann: txn write a 1', abortedBy('too late'))]);
  });

  test("a read waits for an earlier one's tentative version, but not for a later one's", async () => {
    await play(scheme, [
      'ben: txn write a 1',
      step('ann: txn read a', { value: 100 }),
      step('cat: txn read a &', { value: 1 }),
      'wait 1s',
      waiting('cat-1', 'ben-1'),
      'ben: txn close',
    ]);
  });

  test('only old versions let an earlier transaction go on after a later commit', async () => {
    const late = scheme === 'timestamp' && abortedBy('too late');
    await play(scheme, [
      'cat: txn write a 3',
      'cat: txn close',
      step('ann: txn read a', late || { value: 100 }),
      step('ben: txn write a 2', late || OPEN),
      'ann,ben: txn close',
      step('s1: show txn items', [{ value: 3 }]),
      'check transactions',
    ]);
  });

  test('a restart does not forget that a later transaction has read', async () => {
    await play(scheme, [
      'ben: txn read s2/a',
      'ben: txn close',
      'node s2 crash',
      'node s2 restart',
      step('ann: txn write s2/a 1', abortedBy('too late')),
    ]);
  });
});

describe('optimistic', () => {
  test.each(['optimistic-serial', 'optimistic-concurrent'])('%s: the first to close wins', async (scheme) => {
    await play(scheme, [
      'ann,ben: txn read a',
      'cat: txn write a 3',
      'ann,ben: txn write a 1',
      step('ben: txn close', COMMITTED),
      step('ann: txn close', abortedBy('conflict')),
      step('cat: txn close', COMMITTED),
      'check transactions',
    ]);
  });

  test.each([
    ['optimistic-serial', '> 0'],
    ['optimistic-concurrent', 0],
  ])('%s: transactions that seldom conflict wait %s times', async (scheme, waits) => {
    const workload = step('workload bank --accounts 10000 --ops 20 --think 0', { ok: '>= 18', waits });
    await runOk(bankLab({ scheme }), [workload]);
  });
});

test.each(SCHEME_NAMES)('%s: write skew over two servers', async (scheme) => {
  const lab = bankLab({ scheme });
  const skew = async (node: string, mine: string, other: string) => {
    const at = mine.split('/')[0];
    const lines = [
      `open --at ${at} --reads ${other} --writes ${mine}`,
      `read ${other}`,
      `write ${mine} 0`,
      'close',
    ];
    await lab.startScript(lines.map((line) => `${node}: txn ${line}`));
  };
  void skew('ann', 's1/a', 's2/b');
  void skew('ben', 's2/b', 's1/a');
  await lab.run('wait 5s');
  const [check] = await lab.run('check transactions');
  const { verdict, committed } = check.result as any;
  // Some schemes abort both.
  expect(verdict).toBe(scheme === 'none' ? 'invalid' : committed > 0 ? 'valid' : 'unknown');
  if (scheme === 'none')
    expect(check.text()).toContain('ann-1 -> ben-1: ben-1 overwrote the s2/b that ann-1 read');
});

test.each([
  ['ann: txn read a', 'no transaction is open'],
  ['ann: txn open --at s4', 'no transaction server `s4`'],
  ['ann: txn open --reads a/b/c', 'is not a key'],
  ['check transactions', 'no transaction has run yet'],
  ['workload bank --accounts 1', '--accounts'],
  ['compare transactions --accounts 5,x', '--accounts'],
])('`%s` is refused', async (line, words) => {
  const [{ error }] = await bankLab({}).run(line);
  expect(error).toContain(words);
});

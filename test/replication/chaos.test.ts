import { expect, test } from 'vitest';
import { runOk, step } from '../support/lab.ts';
import { seeds } from '../support/seeds.ts';
import { FIVE, storeLab } from './network.ts';

const ATOMIC = ['linearizable', 'durable', 'eventual'];
const SESSION = ['monotonic-reads', 'monotonic-writes', 'read-your-writes', 'writes-follow-reads'];

// Each seed takes the next of the settings.
const PROMISES = [
  [
    'primary-backup',
    'primaryBackup',
    [{ arbiter: 'judge' }, { arbiter: 'judge', members: ['s1', 's3'] }],
    ATOMIC,
  ],
  [
    'strict quorums',
    'quorum',
    [{}, { members: FIVE, n: 3 }, { members: FIVE, r: 2, w: 4, readRepair: 'blocking' }],
    ATOMIC,
  ],
  [
    'sloppy quorums with siblings',
    'quorum',
    [{ members: FIVE, n: 3, hintedHandoff: true, conflicts: 'siblings' }],
    ['durable', 'eventual'],
  ],
  ['the causal store', 'causal', [{ roam: true }, {}], ['causal', ...SESSION, 'eventual']],
  ['caches', 'cache', [{ lease: '1s' }, { validate: 'before', updates: 'none' }], ATOMIC],
] as const;

test.for(PROMISES)(
  '%s: promises hold through crashes, pauses and partitions',
  async ([, system, variants, levels]) => {
    let unanswered = 0;
    for (const seed of seeds(2, 1000)) {
      const lab = storeLab(system, variants[seed % variants.length], { seed });
      const results = await runOk(lab, [
        'wait 1s',
        'after 500ms chaos 8s --faults crashes,pauses,partitions --every 1s --nodes s*,judge,alice,bob,carol &',
        step('workload --duration 10s --keys 2 --clients 3 --think 200ms', { operations: '> 3' }),
        'wait jobs',
        'wait 12s',
        step('workload --ops 6 --keys 2 --reads 100%', { ok: 6 }),
        ...levels.map((level) => `check ${level}`),
        // Last, since these writes would hide a loss. A client's first to each server may find it restarted.
        step('workload --ops 18 --keys 2 --reads 0%', { ok: '>= 9' }),
      ]);
      const { operations, ok } = results.find(({ command }) => command.startsWith('workload')).result;
      unanswered += operations - ok;
      lab.close();
    }
    // The faults were felt: a linearizable store has to turn some requests away.
    if (levels === ATOMIC) expect(unanswered).toBeGreaterThan(0);
  },
);

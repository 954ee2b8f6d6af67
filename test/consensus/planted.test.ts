import { expect, test } from 'vitest';
import { trySeed } from '../../src/lab/chaos/shrink.ts';
import { labOf } from '../support/lab.ts';
import { cluster } from './clusters.ts';

const CASES = [
  {
    bug: 'unsynced-promise',
    system: 'paxos',
    settings: { proposers: ['c1', 'c2', 'c3'], learners: ['c1'], think: '100ms' },
    lan: { delay: '5ms', jitter: '4ms', loss: '10%' },
    steps: [
      'workload paxos --duration 500ms --think 100ms &',
      'chaos 500ms --faults crashes --nodes s* --every 30ms',
    ],
  },
  {
    bug: 'skipped-sync',
    system: 'zookeeper',
    settings: { heartbeat: '50ms', timeout: '200ms' },
    lan: undefined,
    steps: [
      'workload --clients 1 --duration 1s --think 100ms &',
      'chaos 1s --faults crashes --nodes s* --every 200ms',
    ],
  },
];

test.each(CASES)(
  'a search of seeds finds $bug, and shrinks it',
  async ({ bug, system, settings, lan, steps }) => {
    const planWith = (extra: object) => labOf(cluster(system, 3, { ...settings, ...extra }, lan)).world.plan;
    const script = [...steps, 'wait jobs', 'check consensus'].map((line) => ({ line }));
    const broken = planWith({ bug });
    for (let seed = 1; seed <= 100; seed++) {
      const failure = await trySeed(broken, script, { seed });
      if (!failure) continue;
      expect(failure.error).toContain('has two values');
      const faults = failure.script.filter(({ line }) => line.endsWith('crash &'));
      expect(faults.length).toBeGreaterThanOrEqual(1);
      const [chaos] = await labOf(cluster(system, 3, settings, lan), { seed }).run(steps[1]);
      expect(faults.length).toBeLessThan((chaos.result as any).faults.length);
      // The same faults do no harm without the bug.
      expect(await trySeed(planWith({}), failure.script, { seed })).toBeUndefined();
      return;
    }
    expect.unreachable('no seed failed');
  },
);

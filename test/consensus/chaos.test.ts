import { describe, expect, test } from 'vitest';
import { seeds } from '../support/seeds.ts';
import { labOf, runOk, step } from '../support/lab.ts';
import { cluster, FAULTS, loseMinority } from './clusters.ts';

const SEEDS = seeds(2, 2000);
const JITTERY = { delay: '3ms', jitter: '2ms' };
const sizeFor = (seed: number) => (seed % 2 === 0 ? 5 : 3);

test.each(SEEDS)('Paxos chooses one value for each slot, seed %i', async (seed) => {
  const size = sizeFor(seed);
  const topology = cluster('paxos', size, { proposers: ['s1', 'c1', 'c2'] }, { ...JITTERY, duplicate: '5%' });
  await runOk(labOf(topology, { seed }), [
    'c1: propose first',
    'workload paxos --duration 3s --think 50ms &',
    `chaos 3s ${FAULTS} --nodes * --every 100ms`,
    ...loseMinority(size, seed),
    step('c1: propose last --slot 9999 --timeout 20s', { chosen: 'last' }),
    step('c2: propose other', { chosen: 'first' }),
    'wait jobs',
    'check consensus',
  ]);
});

describe.each(['multi-paxos', 'zookeeper'])('%s', (system) => {
  test.each(SEEDS)('is linearizable and durable, and a healed majority goes on, seed %i', async (seed) => {
    const size = sizeFor(seed);
    const fast = { heartbeat: '100ms', timeout: '300ms', snapshotEvery: seed % 3 === 0 ? 1000 : 10 };
    await runOk(labOf(cluster(system, size, fast, JITTERY), { seed }), [
      'c1: put first 1',
      'workload --duration 8s --think 60ms --keys 3 --reads 35% --cas 30% &',
      `chaos 8s ${FAULTS} --nodes s* --every ${seed % 5 < 2 ? 150 : 600}ms`,
      ...(seed % 7 === 0 ? ['node s* crash', 'node s* restart'] : []),
      ...loseMinority(size, seed),
      'wait jobs',
      step('c2: put last 1', { outcome: 'ok' }, 15),
      'check consensus',
      'check linearizable',
      'check durable',
    ]);
  });
});

test.each(seeds(1, 500))(
  "the recipes' tokens rise, and the workers agree in the end, seed %i",
  async (seed) => {
    const topology = cluster(
      'zookeeper',
      3,
      { heartbeat: '100ms', timeout: '300ms', sessionTimeout: '1s' },
      JITTERY,
    );
    topology.systems.recipes = { members: ['c1', 'c2', 'c3'] };
    const lab = labOf(topology, { seed });
    await runOk(lab, [
      step('workload zk-lock --duration 8s --think 100ms &', { badTokens: 0, stuck: 0 }),
      `chaos 8s ${FAULTS} --nodes * --every 700ms`,
      'wait jobs',
      'wait 4s',
      's1: zk create /config last',
      step('workload zk-lock --duration 500ms', { ok: '>= 3', unknown: 0, overlaps: 0, badTokens: 0 }),
      step('c*: show recipes', { config: 'last', members: ['c1', 'c2', 'c3'] }),
      'check consensus',
    ]);
    const workers = await lab.result<any[]>('show recipes');
    const leaders = workers.filter(({ role }) => role === 'leader').map(({ node }) => node);
    expect(leaders).toHaveLength(1);
    expect(workers.map(({ leader }) => leader)).toEqual(Array(3).fill(leaders[0]));
  },
);

import { describe, test } from 'vitest';
import { labOf, runOk } from '../support/lab.ts';
import { seeds } from '../support/seeds.ts';
import { cluster, dorisNetwork } from './networks.ts';

const FAULTS = '--faults crashes,pauses,partitions,clocks,links --every 1500ms';
// No share of it need succeed: on some seeds the coordinator is cut off nearly throughout.
const LOAD = 'workload --clients 6 --keys 6 --duration 12s --think 150ms &';
// But once the faults are over all must, except that each of the two clients may first find its connection dead.
// It comes after the final reads, since its writes would hide a loss.
const PROGRESS = { line: 'workload --keys 6 --ops 24 --think 0', expect: { ok: '>= 22' } };

describe.each(['replication', 'sharding'])('the coordinator, in %s', (storage) => {
  test.each(seeds(1, 1000))('is linearizable and loses nothing, seed %i', async (seed) => {
    await runOk(labOf(cluster({ storage }), { seed }), [
      'wait converged',
      'workload --keys 6 --ops 12 --think 0',
      LOAD,
      `chaos 12s --nodes co,d*,a,b ${FAULTS}`,
      'wait jobs',
      'wait converged',
      { line: 'co: show coordinator', expect: { queuedPuts: 0, busyKeys: 0 }, within: 30e9 },
      'check durable',
      'check eventual',
      PROGRESS,
      'check linearizable',
    ]);
  });
});

const CHANGES = [
  'storage?storage=sharding',
  'stores?add=d4',
  'storage?storage=sharding&placement=ring',
  'stores?remove=d1',
  'storage?storage=replication',
  'stores?add=d1',
  'stores?remove=d2',
  'storage?storage=sharding&placement=doris',
];

test.each(seeds(1, 1000))('the coordinator changes its layout under chaos, seed %i', async (seed) => {
  await runOk(labOf(cluster({ virtualNodes: 64 }), { seed }), [
    'wait converged',
    'workload --keys 12 --ops 24 --think 0',
    LOAD,
    ...CHANGES.map((change, index) => `after ${1400 * index + 1}ms r1: curl http://co:8080/${change} &`),
    `chaos 12s --nodes co,d*,a,b ${FAULTS}`,
    'wait jobs',
    'wait converged',
    { line: 'co: show coordinator', expect: { phase: 'steady', busyKeys: 0 }, within: 30e9 },
    'check durable',
    'check eventual',
    PROGRESS,
    'check linearizable',
  ]);
});

test.each(seeds(1, 1000))('Doris converges, and outlives a wipe in each pair, seed %i', async (seed) => {
  const network = dorisNetwork({ replaceAfter: '2s', spares: ['m7'] }, { a: { clock: { offset: '-30s' } } });
  const lab = labOf(network, { seed });
  const wiped = [`m${1 + (seed % 2)}`, `m${3 + ((seed >> 1) % 2)}`];
  const others = ['m1', 'm2', 'm3', 'm4', 'm7', 'cfg', 'a', 'b'].filter((name) => !wiped.includes(name));
  const grown = JSON.stringify([...(network as any).systems.doris.pairs, ['m5', 'm6']]);
  await runOk(lab, [
    'wait converged',
    'workload --keys 12 --ops 24 --think 0',
    LOAD,
    ...wiped.flatMap((name, index) => {
      const at = 1 + ((seed * 7919 * (index + 1)) % 8000);
      return [
        `after ${at}ms node ${name} wipe &`,
        `after ${at + 1 + ((seed * 331) % 4000)}ms node ${name} restart &`,
      ];
    }),
    ...(seed % 3 === 0 ? [] : [`after ${1 + ((seed * 613) % 9000)}ms set systems doris pairs ${grown} &`]),
    `chaos 12s --nodes ${others.join()},m5,m6 ${FAULTS}`,
    'wait jobs',
    'wait converged',
    'wait 15s',
    { line: 'cfg: show doris', expect: { growing: false, not: { machines: [{ health: { not: 'up' } }] } } },
    'check eventual',
    'check durable',
    PROGRESS,
  ]);
});

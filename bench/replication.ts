// Operations a second of each replicated store, with few keys and with many. Half are writes, synced to disk.
import { timeRun } from './measure.ts';
import { rates } from './stores.ts';

const OPERATIONS = 40_000;
const members = ['s1', 's2', 's3'];
const STORES = {
  primaryBackup: { members, arbiter: 'arbiter' },
  quorum: { members },
  causal: { members },
  cache: { server: 's1' },
};

function measure(store: string, settings: object, keys: number): object {
  const topology = {
    routers: { r1: { ospf: true }, r2: { ospf: true } },
    hosts: { client: {}, arbiter: {}, s1: {}, s2: {}, s3: {} },
    lans: { office: { members: ['r1', 'client'] }, rack: { members: ['r2', 'arbiter', ...members] } },
    links: [['r1', 'r2']],
    systems: { [store]: settings },
  };
  const workload = `workload --on client --clients 10 --think 0 --keys ${keys} --ops ${OPERATIONS}`;
  const run = timeRun(topology, ['wait converged', workload]);
  return { store, keys, ...rates(run, OPERATIONS) };
}

export function bench(): object[] {
  return Object.entries(STORES).flatMap(([store, settings]) =>
    [100, 1_000_000].map((keys) => measure(store, settings, keys)),
  );
}

// Key-value operations a second of wall time. Clients reach the coordinator across three routers, over TCP and
// HTTP, and each put is synced to disk at the coordinator and at its stores.
import { timeRun } from './measure.ts';
import { rates } from './stores.ts';

const CLIENTS = 50;

function topology(storage: string): object {
  const store = { services: { datastore: {} } };
  const coordinator = { services: { coordinator: { datastores: ['d1', 'd2', 'd3'], storage } } };
  return {
    routers: { r1: { ospf: true }, r2: { ospf: true }, r3: { ospf: true } },
    hosts: { client: {}, coordinator, d1: store, d2: store, d3: store },
    lans: {
      office: { members: ['r1', 'client'] },
      rack: { members: ['r3', 'coordinator', 'd1', 'd2', 'd3'] },
    },
    links: [
      ['r1', 'r2'],
      ['r2', 'r3'],
    ],
  };
}

function measure(storage: string, keys: number, operations: number, reads: string): object {
  const workload = `workload --clients ${CLIENTS} --think 0 --keys ${keys} --ops ${operations} --reads ${reads}`;
  const run = timeRun(topology(storage), ['wait converged', workload, 'd*: show datastore']);
  const stores = run.lines.slice(2).map(({ result }) => result);
  return {
    storage,
    keys,
    reads,
    operations,
    copiesStored: (stores as { keys: number }[]).reduce((sum, store) => sum + store.keys, 0),
    ...rates(run, operations),
  };
}

export function bench(): object[] {
  return [
    measure('sharding', 10_000, 300_000, '50%'),
    measure('replication', 10_000, 300_000, '50%'),
    // Only puts, so that the stores really come to hold most of the keys.
    measure('sharding', 10_000, 300_000, '0%'),
    measure('sharding', 1_000_000, 2_000_000, '0%'),
  ];
}

// Multi-Paxos and ZooKeeper at 3 and 9 servers: requests, chaos seeds, and the servers' memory over a long run.
import { oneLan } from '../test/support/networks.ts';
import { memory, seedsPerCpuMinute } from './stores.ts';
import { timeRun } from './measure.ts';

const OPERATIONS = 30_000;
const SEEDS = 40;
const CHAOS = [
  'workload --duration 10s --think 100ms --cas 20% &',
  'chaos 10s --faults crashes,pauses,partitions --nodes s* --every 1s --max 2',
  'wait jobs',
  'workload --ops 3',
  'check consensus',
  'check linearizable',
];

function topology(system: string, size: number, script: readonly string[]): object {
  const members = Array.from({ length: size }, (_, index) => `s${index + 1}`);
  const hosts = [...members, 'c1', 'c2', 'c3'];
  return {
    ...oneLan(hosts),
    systems: { [system]: { members } },
    script,
  };
}

function speed(system: string, servers: number): object {
  const load = [
    'wait 1s',
    `workload --clients 30 --think 0 --keys 100 --ops ${OPERATIONS}`,
    'check consensus',
  ];
  const requests = timeRun(topology(system, servers, load));
  const { ok } = requests.lines[1].result as { ok: number };
  if (ok !== OPERATIONS) throw new Error(`${system}: only ${ok} of ${OPERATIONS} requests were answered`);

  return {
    system,
    servers,
    operationsPerCpuSecond: Math.round(OPERATIONS / requests.cpuSeconds),
    seedsPerCpuMinute: seedsPerCpuMinute(topology(system, servers, CHAOS), SEEDS),
  };
}

export async function bench(): Promise<object[]> {
  const rows: object[] = [];
  for (const system of ['multi-paxos', 'zookeeper'])
    rows.push(speed(system, 3), speed(system, 9), await memory(system, topology(system, 3, [])));
  return rows;
}

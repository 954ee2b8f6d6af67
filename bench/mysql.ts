// Binlog replication and Galera at 3 and 9 servers: requests, chaos seeds, and memory over a long run.
import { oneLan } from '../test/support/networks.ts';
import { memory, seedsPerCpuMinute } from './stores.ts';
import { timeRun } from './measure.ts';

const OPERATIONS = 20_000;
const SEEDS = 20;
const AGREE = { run: 'check mysql', expect: { verdict: 'valid' }, within: '60s' };
const CHAOS = [
  'wait 2s',
  'workload --duration 10s --think 100ms &',
  'chaos 10s --faults crashes,pauses,partitions --nodes s* --every 1s --max 2',
  'wait jobs',
  // The faults may have let no write through, and then there would be nothing to agree on.
  { c1: 'put last 1', expect: { outcome: 'ok' }, within: '30s' },
  AGREE,
  'check durable',
];

const SYSTEMS: Record<string, (members: string[]) => object> = {
  'semi-sync': (members) => ({
    servers: Object.fromEntries(
      members.map((name, index) => [name, index === 0 ? {} : { source: members[0] }]),
    ),
    semiSync: { timeout: '1h' },
  }),
  galera: (members) => ({ galera: members }),
};

/** Under chaos, a primary's replicas have a manager to fail them over. */
function topology(system: string, size: number, script: readonly unknown[]): object {
  const members = Array.from({ length: size }, (_, index) => `s${index + 1}`);
  const managed = script === CHAOS && system !== 'galera';
  const hosts = [...members, 'c1', 'c2', 'c3', ...(managed ? ['zk'] : [])];
  const mysql = SYSTEMS[system](members);
  return {
    ...oneLan(hosts),
    systems: managed
      ? { zookeeper: { members: 'zk' }, mysql: { ...mysql, failover: { managers: 'zk' } } }
      : { mysql },
    script,
  };
}

function speed(system: string, servers: number): object {
  const load = ['wait 2s', `workload --clients 30 --think 0 --keys 10000 --ops ${OPERATIONS}`, AGREE];
  const requests = timeRun(topology(system, servers, load));
  const { ok, unknown } = requests.lines[1].result as { ok: number; unknown: number };
  if (unknown > 0) throw new Error(`${system}: ${unknown} requests were not answered`);

  return {
    system,
    servers,
    operationsPerCpuSecond: Math.round(ok / requests.cpuSeconds),
    seedsPerCpuMinute: seedsPerCpuMinute(topology(system, servers, CHAOS), SEEDS),
  };
}

export async function bench(): Promise<object[]> {
  const rows: object[] = [];
  for (const system of Object.keys(SYSTEMS))
    rows.push(speed(system, 3), speed(system, 9), await memory(system, topology(system, 3, [])));
  return rows;
}

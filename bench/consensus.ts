// Multi-Paxos and ZooKeeper at 3 and 9 servers: requests, chaos seeds, and the servers' memory over a long run.
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { sessionsOf } from '../src/apps/kv/sessions.ts';
import { deployedStores } from '../src/apps/kv/store.ts';
import { Lab } from '../src/lab/lab.ts';
import { MEBIBYTE } from '../src/text/files.ts';
import { scratchFile, timeHoplab, timeRun } from './measure.ts';

const OPERATIONS = 30_000;
const SEEDS = 40;
const LONG_RUN = { rounds: 4, operations: 30_000 };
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
    hosts: Object.fromEntries(hosts.map((name) => [name, {}])),
    lans: { lan: { members: hosts } },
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
  const file = scratchFile('chaos.yaml', JSON.stringify(topology(system, servers, CHAOS)));
  const chaos = timeHoplab(['run', file, '--seeds', String(SEEDS)]);
  return {
    system,
    servers,
    operationsPerCpuSecond: Math.round(OPERATIONS / requests.cpuSeconds),
    seedsPerCpuMinute: Math.round((60 * SEEDS) / chaos.cpuSeconds),
  };
}

/** The workload's history must grow, so this drives the store's own client and records nothing. */
async function memory(system: string): Promise<object> {
  setFlagsFromString('--expose-gc');
  const collectGarbage = runInNewContext('gc') as () => void;
  const lab = Lab.parse(JSON.stringify(topology(system, 3, [])));
  const { world } = lab;
  const sessions = sessionsOf(world, deployedStores(world)[0]);
  const client = sessions.fresh(world.node('c1')).process;
  const heapMiB: number[] = [];
  for (let round = 0; round < LONG_RUN.rounds; round++) {
    let left = LONG_RUN.operations;
    const writing = (async () => {
      for (; left > 0; left--) await client.call('put', `k${left % 100}`, `v${left}`);
    })();
    while (left > 0) await lab.run('wait 1s');
    await writing;
    collectGarbage();
    heapMiB.push(Math.round(process.memoryUsage().heapUsed / MEBIBYTE));
  }
  const diskKiB = Math.round(world.node('s1').machine.disk.used / 1024);
  lab.close();
  if (heapMiB.at(-1)! > heapMiB[1] + 3)
    throw new Error(`${system}: the heap grew, ${heapMiB.join(', ')} MiB`);
  return {
    system,
    servers: 3,
    writes: LONG_RUN.rounds * LONG_RUN.operations,
    'heap mib': heapMiB,
    'disk kib': diskKiB,
  };
}

export async function bench(): Promise<object[]> {
  const rows: object[] = [];
  for (const system of ['multi-paxos', 'zookeeper'])
    rows.push(speed(system, 3), speed(system, 9), await memory(system));
  return rows;
}

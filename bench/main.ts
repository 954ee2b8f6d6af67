// `npm run bench` runs every benchmark; `npm run bench -- NAME...` only some. Each file exports `bench`.
import { formatTable } from '../src/text/table.ts';
import { messageOf, noSuch } from '../src/text/words.ts';
import type { Bench } from './measure.ts';

const BENCHES: Record<string, () => Promise<{ bench: Bench }>> = {
  startup: () => import('./startup.ts'),
  switching: () => import('./switching.ts'),
  ospf: () => import('./ospf.ts'),
  rip: () => import('./rip.ts'),
  bgp: () => import('./bgp.ts'),
  internet: () => import('./internet.ts'),
  frr: () => import('./frr.ts'),
  why: () => import('./why.ts'),
  dash: () => import('./dash.ts'),
  topology: () => import('./topology.ts'),
  set: () => import('./set.ts'),
  kathara: () => import('./kathara.ts'),
  ns3: () => import('./ns3.ts'),
  'ns3-grid': () => import('./ns3-grid.ts'),
  grid: () => import('./grid.ts'),
  queues: () => import('./queues.ts'),
  coordination: () => import('./coordination.ts'),
  locks: () => import('./locks.ts'),
  nat: () => import('./nat.ts'),
  iptables: () => import('./iptables.ts'),
  dhcp: () => import('./dhcp.ts'),
  dns: () => import('./dns.ts'),
  sandbox: () => import('./sandbox.ts'),
  grade: () => import('./grade.ts'),
  consensus: () => import('./consensus.ts'),
  check: () => import('./check.ts'),
  isolation: () => import('./isolation.ts'),
  kv: () => import('./kv.ts'),
  replication: () => import('./replication.ts'),
  multicast: () => import('./multicast.ts'),
  transactions: () => import('./transactions.ts'),
  search: () => import('./search.ts'),
  group: () => import('./group.ts'),
  files: () => import('./files.ts'),
  maelstrom: () => import('./maelstrom.ts'),
  mysql: () => import('./mysql.ts'),
};

const wanted = process.argv.slice(2);
for (const name of wanted.length > 0 ? wanted : Object.keys(BENCHES)) {
  try {
    if (!Object.hasOwn(BENCHES, name)) throw new Error(noSuch('benchmark', name, Object.keys(BENCHES)));
    const { bench } = await BENCHES[name]();
    console.log(`\n${name}\n${formatTable(await bench())}`);
  } catch (error) {
    console.error(`\n${name} FAILED: ${messageOf(error)}`);
    process.exitCode = 1;
  }
}

import type { Step } from '../../src/lab/lab.ts';
import { labOf, runOk } from '../support/lab.ts';
import { oneLan } from '../support/networks.ts';

export const STAR = { db1: {}, db2: { source: 'db1' }, db3: { source: 'db1' } };
export const CHAIN = { db1: {}, db2: { source: 'db1' }, db3: { source: 'db2' } };
export const CIRCLE = { db1: { source: 'db2', primary: true }, db2: { source: 'db1', primary: true } };
export const MANAGED = { failover: { managers: ['z1', 'z2'] } };

/** The servers and the clients c1 and c2 on one LAN, with ZooKeeper if failover needs it. */
export function databases(mysql: Record<string, any>, lan: object = { delay: '1ms' }) {
  const ensemble = mysql.failover ? ['z1', 'z2', 'z3'] : [];
  const named = [Object.keys(mysql.servers ?? {}), mysql.galera ?? [], mysql.proxies ?? [], ensemble];
  const hosts = [...new Set([...named.flat(), 'c1', 'c2'])];
  return {
    ...oneLan(hosts, lan),
    systems: {
      mysql: { tables: { t: { columns: ['c', 'u'], unique: 'u' } }, ...mysql },
      ...(mysql.failover && { zookeeper: { members: ensemble, sessionTimeout: '2s' } }),
    },
  };
}

/** Starts them, and asserts that each step is ok. */
export async function play(mysql: Record<string, any>, steps: Step[]) {
  const lab = labOf(databases(mysql));
  await runOk(lab, [mysql.failover || mysql.galera ? 'wait 2s' : 'wait 100ms', ...steps]);
  return lab;
}

/** The pairs of `id` and `c` in a server's table `t`. */
export async function pairs(lab: Awaited<ReturnType<typeof play>>, server: string) {
  const { t } = await lab.result<any>(`${server}: show tables t`);
  return t.map(({ id, c }: any) => [id, c]);
}

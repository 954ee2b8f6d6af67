// The mistakes in a `mysql` entry that its schema cannot find.
import type { Path } from '../../../feature/document.ts';
import type { Plan, Report } from '../../../feature/plan.ts';
import { counted, noSuch } from '../../../text/words.ts';
import { clientSettingsOf } from '../../coordination/consensus/zookeeper/system.ts';
import { KV_TABLE } from './client/client.ts';
import { type Layout, layoutOf } from './layout.ts';
import { MYSQL } from './system.ts';

/** With paths from the entry. */
type Findings = Pick<Report, 'error' | 'warn'>;

function checkServers(layout: Layout, { error, warn }: Findings): void {
  const { servers, sets, written } = layout;
  if (servers.size === 0) error([], 'there are no servers. List them under `servers` or `galera`');
  for (const [name, { source: sources, primary }] of servers) {
    const path = ['servers', name];
    const unknown = sources.find((source) => !servers.has(source));
    if (unknown !== undefined) error([...path, 'source'], noSuch('server', unknown, servers.keys()));
    else if (sources.includes(name)) error([...path, 'source'], `${name} cannot replicate from itself`);
    else if (written.galera?.includes(name) && (sources.length > 0 || primary === false))
      error(path, `${name} is in \`galera\`, so it is a primary and has no \`source\``);
    else if (layout.primariesAbove(name).length === 0)
      error(
        path,
        `no primary's writes reach ${name}. Give it a \`source\`, or give one server \`primary: true\``,
      );
  }
  for (const { primaries, members } of sets) {
    if (written.galera?.includes(primaries[0])) continue;
    if (primaries.length > 1 && written.format !== 'row')
      warn(
        ['format'],
        `${primaries.join(' and ')} both take writes, so only \`row\` keeps their generated IDs the same`,
      );
    for (const primary of written.semiSync ? primaries : []) {
      const replicas = members.filter((member) => servers.get(member)!.source.includes(primary)).length;
      if (written.semiSync && replicas < written.semiSync.replicas)
        warn(
          ['semiSync'],
          `${primary} has ${counted(replicas, 'replica')}, so its first write waits out the timeout`,
        );
    }
  }
}

function checkTables({ written, schemas, sets }: Layout, { error }: Findings): void {
  const known = sets.map(({ primaries }) => primaries[0]);
  for (const [name, { unique, shardBy, shards, ranges, mapping }] of written.tables ?? []) {
    const path = ['tables', name];
    const { columns } = schemas.find((schema) => schema.name === name)!;
    if (name === KV_TABLE.name)
      error(path, `\`${name}\` is the table of \`put\` and \`get\`. Choose another name`);
    for (const column of [...unique, shardBy ?? []].flat())
      if (!columns.includes(column)) error(path, noSuch('column', column, columns));
    for (const shard of new Set([...(shards ?? []), ...(ranges?.keys() ?? []), ...(mapping?.values() ?? [])]))
      if (!known.includes(shard)) error(path, `${shard} names no shard. The shards are ${known.join(', ')}`);
    if ([shards, ranges, mapping].filter(Boolean).length > 1)
      error(path, 'give only one of `shards`, `ranges` and `mapping`');
    else if (shardBy === undefined && (ranges || mapping || (shards?.length ?? 0) > 1))
      error(path, 'say which column decides the shard, with `shardBy`');
    else if ((ranges ?? mapping)?.size === 0) error(path, 'the rule names no shard');
    else if (ranges && new Set(ranges.values()).size < ranges.size)
      error(path, 'two ranges begin at the same value');
  }
}

function checkFailover(layout: Layout, plan: Plan, { error, warn }: Findings): void {
  const { failover, gtid, semiSync } = layout.written;
  if (!failover) return;
  const path = ['failover'];
  if (!clientSettingsOf(plan)) error(path, 'failover needs `zookeeper` under `systems`');
  if (!gtid) error(path, 'failover needs GTIDs, for the replicas to find their place at the new primary');
  const shared = [...layout.servers.keys()].find((server) => layout.primariesAbove(server).length > 1);
  if (shared) error(path, `failover needs one primary above each server, and ${shared} has several`);
  if (!semiSync) warn(path, 'without `semiSync`, a failover can lose acknowledged writes');
}

export function validate(plan: Plan, report: Report): void {
  const layout = layoutOf(plan);
  if (!layout) return;
  const inEntry = (path: Path): Path => MYSQL.pathIn(plan, ...path);
  const findings: Findings = {
    error: (path, message) => report.error(inEntry(path), message),
    warn: (path, message) => report.warn(inEntry(path), message),
  };
  checkServers(layout, findings);
  checkTables(layout, findings);
  checkFailover(layout, plan, findings);
}

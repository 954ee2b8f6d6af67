// What follows from the `mysql` entry: who is a primary, the replica sets, and where each table lives.
import type { Plan } from '../../../feature/plan.ts';
import { requireSystem } from '../../../feature/setting.ts';
import { groupBy } from '../../../sim/group-by.ts';
import { type ClientSettings, KV_TABLE } from './client/client.ts';
import type { ReplicaSet } from './client/router.ts';
import type { Placement } from './client/shards.ts';
import { MYSQL, type Written, type WrittenServer, type WrittenTable } from './system.ts';
import type { AutoIncrement, Schema } from './tables/statement.ts';

const PLAIN_SERVER: WrittenServer = { source: [], applyTime: 0, delay: 0 };

function schemaOf(name: string, { columns, primaryKey, autoIncrement, unique }: WrittenTable): Schema {
  const key = primaryKey ?? 'id';
  return {
    name,
    columns: [...new Set([key, ...columns])],
    primaryKey: key,
    autoIncrement: autoIncrement ?? key === 'id',
    unique,
  };
}

export class Layout {
  readonly servers: ReadonlyMap<string, WrittenServer>;
  readonly primaries: readonly string[];
  /** A replica with sources in several sets belongs to none. */
  readonly sets: readonly ReplicaSet[];
  readonly schemas: readonly Schema[];
  readonly clientSettings: ClientSettings;

  constructor(readonly written: Written) {
    const { galera = [], servers = [], tables = [], proxies } = written;
    this.servers = new Map([...galera.map((name) => [name, PLAIN_SERVER] as const), ...servers]);
    this.primaries = [...this.servers]
      .filter(([, { primary, source }]) => primary ?? source.length === 0)
      .map(([name]) => name);
    this.sets = this.findSets();
    this.schemas = [...[...tables].map(([name, table]) => schemaOf(name, table)), KV_TABLE];
    const placements = new Map(this.schemas.map((schema) => [schema.name, this.placementOf(schema)]));
    this.clientSettings = { sets: this.sets, placements, proxies };
  }

  setOf(server: string): ReplicaSet | undefined {
    return this.sets.find(({ members }) => members.includes(server));
  }

  /** The primaries whose writes reach a server, itself first if it is one. */
  primariesAbove(server: string): string[] {
    const { galera = [] } = this.written;
    const above = new Set([server]);
    for (const each of above) {
      for (const source of galera.includes(each) ? galera : (this.servers.get(each)?.source ?? []))
        above.add(source);
    }
    return [...above].filter((each) => this.primaries.includes(each));
  }

  /** Each primary has an offset of its own. A replica has its primary's, and goes on from it if it is promoted. */
  idsOf(server: string): AutoIncrement {
    const [primary] = this.primariesAbove(server);
    const chosen = this.servers.get(server)!.autoIncrement ?? this.servers.get(primary)?.autoIncrement;
    return chosen
      ? [chosen.offset, chosen.increment]
      : [this.primaries.indexOf(primary) + 1, this.primaries.length];
  }

  /** Servers that get the same primaries' writes should hold the same rows. */
  private findSets(): ReplicaSet[] {
    const groups = groupBy(this.servers.keys(), (server) => this.primariesAbove(server).sort().join());
    return [...groups.values()]
      .map((members) => ({ members, primaries: members.filter((each) => this.primaries.includes(each)) }))
      .filter(({ primaries }) => primaries.length > 0)
      .sort((a, b) => this.primaries.indexOf(a.primaries[0]) - this.primaries.indexOf(b.primaries[0]));
  }

  private placementOf({ name, primaryKey }: Schema): Placement {
    const all = this.sets.map(({ primaries }) => primaries[0]);
    if (name === KV_TABLE.name) return { primaryKey, column: primaryKey, shards: all };
    const { shardBy, shards = all, ranges, mapping } = this.written.tables!.get(name)!;
    return {
      primaryKey,
      column: shardBy,
      shards: [...new Set(ranges?.keys() ?? mapping?.values() ?? shards)],
      ranges: ranges && [...ranges].sort((a, b) => a[1] - b[1]),
      mapping,
    };
  }
}

const layouts = new WeakMap<Written, Layout>();

export function layoutOf(plan: Plan): Layout | undefined {
  const written = MYSQL.of(plan);
  if (written && !layouts.has(written)) layouts.set(written, new Layout(written));
  return written && layouts.get(written);
}

export function requireLayout(plan: Plan): Layout {
  requireSystem(MYSQL, plan);
  return layoutOf(plan)!;
}

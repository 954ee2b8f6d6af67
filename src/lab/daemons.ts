import { isDeepStrictEqual } from 'node:util';
import type { Config, Table } from '../feature/config.ts';
import type { Daemon, Protocol, TableProtocol } from '../feature/feature.ts';
import type { NodePlan, Plan } from '../feature/plan.ts';
import type { Machine } from '../host/machine.ts';
import type { Scope } from '../sim/scope.ts';
import type { Nanos } from '../sim/time.ts';
import type { Kernel } from '../stack/kernel.ts';
import { SocketError } from '../stack/ports.ts';

interface Running {
  readonly daemon: Daemon;
  readonly scope: Scope;
  settings: unknown;
}

/** Every table that a protocol has been seen to read. A change of any other cannot concern it. */
const tablesRead = new WeakMap<Protocol, Set<Table>>();

/** Tables that a protocol has read, found empty, and so not run. It runs on no node that has them all empty. */
const tablesNeeded = new WeakMap<Protocol, readonly Table[]>();

function read(protocol: TableProtocol, config: Config): unknown {
  const isEmpty = (table: Table): boolean => config.rows(table).size === 0;
  if (tablesNeeded.get(protocol)?.every(isEmpty)) return undefined;
  const ever = tablesRead.get(protocol) ?? new Set();
  tablesRead.set(protocol, ever);
  const now: Table[] = [];
  const noted = <Row>(table: Table<Row>): Table<Row> => {
    ever.add(table);
    now.push(table);
    return table;
  };
  const settings = protocol.read({
    rows: (table) => config.rows(noted(table)),
    row: (table, key) => config.row(noted(table), key),
    indexed(index) {
      noted(index.table);
      return config.indexed(index);
    },
    originOf: (table, key, field) => config.originOf(table, key, field),
  });
  if (settings === undefined && now.every(isEmpty)) tablesNeeded.set(protocol, now);
  return settings;
}

/** What has changed since the daemons last heard. */
export interface News {
  readonly tables: ReadonlySet<Table> | 'all';
  /** Given if the plan has changed too. */
  readonly planned?: { readonly node: NodePlan; readonly plan: Plan };
}

/** The daemons of one boot. */
export class Daemons {
  private readonly running = new Map<Protocol, Running>();
  /** Those that found their port taken, and why. Each tries again whenever the configuration changes. */
  readonly blocked = new Map<Protocol, { readonly settings: unknown; readonly cause: string }>();

  constructor(
    private readonly kernel: Kernel,
    private readonly machine: Machine,
    private readonly protocols: readonly Protocol[],
  ) {}

  of(protocol: Protocol): Daemon | undefined {
    return this.running.get(protocol)?.daemon;
  }

  pending(since: Nanos): string | undefined {
    for (const { daemon } of this.running.values()) {
      const work = daemon.pending?.(since);
      if (work !== undefined) return work;
    }
    return undefined;
  }

  /** Starts, stops and reconfigures those whose settings differ, and disturbs no other. */
  follow(config: Config, { tables, planned }: News): void {
    for (const protocol of this.protocols) {
      if (!('read' in protocol)) {
        if (planned) this.run(protocol, protocol.configure(planned.node, planned.plan));
      } else if (tables === 'all' || [...tables].some((table) => tablesRead.get(protocol)!.has(table))) {
        this.run(protocol, read(protocol, config));
      }
      if (this.blocked.has(protocol)) this.run(protocol, this.blocked.get(protocol)!.settings);
    }
  }

  private run(protocol: Protocol, settings: unknown): void {
    const running = this.running.get(protocol);
    this.blocked.delete(protocol);
    if (running ? isDeepStrictEqual(running.settings, settings) : settings === undefined) return;
    if (running?.daemon.reconfigure && settings !== undefined) {
      running.settings = settings;
      return running.daemon.reconfigure(settings);
    }
    running?.daemon.stop?.();
    running?.scope.close();
    this.running.delete(protocol);
    if (settings === undefined) return;
    const { kernel, machine } = this;
    const scope = kernel.scope.child();
    try {
      this.running.set(protocol, {
        daemon: protocol.start({ kernel, machine, scope }, settings),
        scope,
        settings,
      });
    } catch (error) {
      if (!(error instanceof SocketError)) throw error;
      scope.close();
      this.blocked.set(protocol, { settings, cause: `a daemon cannot start: ${error.message}` });
    }
  }
}

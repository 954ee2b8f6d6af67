import type { Edit, NodeConfig, RowChange, Table } from '../feature/config.ts';
import type { Daemon, Protocol } from '../feature/feature.ts';
import type { NodePlan, Plan } from '../feature/plan.ts';
import { CORE_TABLES } from '../feature/tables/core.ts';
import { DEVICES } from '../feature/tables/devices.ts';
import type { LiveNode } from '../feature/world.ts';
import type { ClockSettings } from '../host/clock.ts';
import { Machine, type NameService } from '../host/machine.ts';
import type { Network } from '../net/network.ts';
import type { Port } from '../net/port.ts';
import type { Nanos } from '../sim/time.ts';
import type { LinkKind } from '../stack/devices/link.ts';
import { Kernel } from '../stack/kernel.ts';
import { Daemons, type News } from './daemons.ts';
import type { HostsFile } from './hosts-file.ts';

/** What all the nodes of a lab are made with. */
export interface Surroundings {
  readonly network: Network;
  readonly protocols: readonly Protocol[];
  readonly linkKinds: readonly LinkKind[];
  readonly hosts: HostsFile;
  readonly namesFor: (node: LiveNode) => NameService;
  readonly booted: (node: LiveNode) => void;
}

/** One node through its boots and crashes. It owns its configuration, and keeps its kernel and daemons in line. */
export class LabNode implements LiveNode {
  readonly name: string;
  readonly machine: Machine;
  config: NodeConfig;
  /** What a boot starts from: the topology as compiled, and as `set` has changed it since. */
  private readonly saved: NodeConfig;
  private clock: ClockSettings;
  private daemons: Daemons | undefined;
  /** The tables that have changed since the daemons last heard. */
  private unsettled: Set<Table> | undefined;
  private boots = 0;

  constructor(
    private readonly surroundings: Surroundings,
    public plan: NodePlan,
    readonly ports: readonly Port[],
    compiled: NodeConfig,
  ) {
    this.name = plan.name;
    this.clock = plan.clock;
    this.saved = compiled.copy();
    this.config = this.saved.copy();
    this.machine = new Machine(surroundings.network.sim, plan.name, plan.clock, surroundings.namesFor(this));
  }

  get kernel(): Kernel | undefined {
    return this.machine.kernel;
  }

  daemon<Kind extends Daemon>(protocol: Protocol<unknown, Kind>): Kind | undefined {
    return this.kernel && (this.daemons?.of(protocol) as Kind | undefined);
  }

  get obstacles(): string[] {
    return this.kernel ? Array.from(this.daemons?.blocked.values() ?? [], ({ cause }) => cause) : [];
  }

  boot(plan: Plan): void {
    const { name, ports, machine } = this;
    const { network, protocols, hosts } = this.surroundings;
    const config = (this.config = this.saved.copy());
    const isEnabled = (port: Port): boolean => config.row(DEVICES, port.name)!.up;
    const kernel = new Kernel(network, { name, ports, isEnabled, boot: this.boots++ });
    machine.boot(kernel);
    hosts.listenTo(this, kernel);
    this.daemons = new Daemons(kernel, machine, protocols);
    this.realize(config.used, (table) =>
      Array.from(config.rows(table), ([key, after]) => ({ key, before: undefined, after })),
    );
    this.tellDaemons({ tables: 'all', planned: { node: this.plan, plan } });
    this.surroundings.booted(this);
  }

  apply(edits: readonly Edit[]): void {
    this.stage(edits);
    this.settle();
  }

  stage(edits: readonly Edit[]): void {
    const changes = this.config.check(edits);
    this.config.store(edits);
    this.saved.store(edits.filter(({ table, origin }) => table.outlastsCrash && origin && 'step' in origin));
    const tables = [...changes.keys()].filter((table) => changes.get(table)!.size > 0);
    for (const table of tables) (this.unsettled ??= new Set()).add(table);
    this.realize(tables, (table) => [...changes.get(table)!.values()]);
  }

  settle(): void {
    if (this.unsettled) this.tellDaemons({ tables: this.unsettled });
  }

  /** Follows a `set`, whose edits also outlast a crash. */
  reconfigure(edits: readonly Edit[], plan: Plan): void {
    const { clock } = this.plan;
    this.machine.clock.step(clock.offset - this.clock.offset);
    if (clock.drift !== this.clock.drift) this.machine.clock.setDrift(clock.drift);
    this.clock = clock;
    this.stage(edits);
    this.saved.store(edits);
    this.tellDaemons({ tables: this.unsettled ?? new Set(), planned: { node: this.plan, plan } });
  }

  /** What may still change here, for `wait converged`. */
  pending(since: Nanos): string | undefined {
    const { kernel } = this;
    if (!kernel) return undefined;
    const work = this.daemons!.pending(since);
    if (work !== undefined) return work;
    if (kernel.staticRoutes.pending) return 'static routes are being resolved';
    return kernel.interfaces.some((iface) => iface.arp.announcing)
      ? 'an address is being announced'
      : kernel.ipv6.pending;
  }

  private realize(changed: Iterable<Table>, changesOf: (table: Table) => RowChange<unknown>[]): void {
    const { kernel, config } = this;
    if (!kernel) return;
    const tables = new Set(changed);
    const target = { kernel, config, linkKinds: this.surroundings.linkKinds };
    for (const table of new Set([...CORE_TABLES, ...tables])) {
      if (tables.has(table)) table.realize?.(changesOf(table), target);
    }
  }

  private tellDaemons(news: News): void {
    this.unsettled = undefined;
    if (!this.kernel) return;
    this.daemons!.follow(this.config, news);
    this.surroundings.hosts.publishOuterAddress(this);
  }
}

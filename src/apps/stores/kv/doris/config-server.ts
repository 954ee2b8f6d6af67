// The configuration server: it checks the machines' health, owns the table, and keeps the log of missed writes.
import {
  DurableMap,
  FailureDetector,
  type Host,
  HostError,
  ignoreHostError,
  Mutex,
  type RpcClient,
  serveRpc,
} from '../../../../host/index.ts';
import {
  CONFIG_PORT,
  type ConfigApi,
  HEARTBEAT_PORT,
  MACHINE_PORT,
  type MachineApi,
  rpcTo,
} from './protocol.ts';
import { type Health, Routing, type Table } from './table.ts';
import { WriteLog } from './write-log.ts';

export interface ConfigSettings {
  readonly namespaces: ReadonlyMap<string, number>;
  readonly pairs: readonly (readonly string[])[];
  readonly spares: readonly string[];
  /** In milliseconds: how long a machine may be down before a spare takes its place. */
  readonly replaceAfter: number;
  readonly timeout: number;
}

export interface ConfigView {
  readonly epoch: number;
  readonly growing: boolean;
  readonly spares: string[];
  readonly retired: readonly string[];
  readonly machines: { name: string; pair: number; health: Health; logged: number }[];
}

const TICK = 500;
/** The expansion itself goes on. */
const LONGEST_WAIT = 600_000;

export class ConfigServer {
  private readonly saved: DurableMap<Table>;
  private readonly routing: Routing;
  private readonly machines: RpcClient<MachineApi>;
  private readonly log: WriteLog;
  private readonly detector: FailureDetector;
  private readonly editing = new Mutex();
  /** The epoch at which each machine last said that it had all its data. */
  private readonly settledAt = new Map<string, number>();
  private readonly downSince = new Map<string, number>();

  constructor(
    private readonly host: Host,
    private readonly settings: ConfigSettings,
  ) {
    const { namespaces, pairs, spares, timeout } = settings;
    const health = new Map(pairs.flat().map((name): [string, Health] => [name, 'copying']));
    this.saved = new DurableMap(host, 'doris-table');
    if (!this.saved.get('table'))
      this.saved.set('table', { epoch: 1, namespaces, pairs, growing: false, health, retired: new Map() });
    this.routing = new Routing(this.saved.get('table')!);
    this.machines = rpcTo(host, MACHINE_PORT, timeout);
    this.log = new WriteLog(host, this.routing, this.machines);
    const peers = new Set([...this.table.pairs.flat(), ...pairs.flat(), ...spares]);
    this.detector = new FailureDetector(host, {
      port: HEARTBEAT_PORT,
      peers,
      onRestart: (name) => this.settledAt.delete(name),
    });
    serveRpc<ConfigApi>(
      host,
      { port: CONFIG_PORT },
      { table: () => this.table, divert: (side, write) => this.log.add(side, write) },
    );
    for (const machine of peers) void this.tend(machine);
    host.every(TICK, () => this.edit((table) => this.nextStep(table)));
  }

  /** Makes a pair of two spares, and resolves when it has taken its share. */
  async expand(pair: string[]): Promise<ConfigView> {
    await this.edit((table) => {
      const stranger = pair.find((name) => !this.detector.trusted(this.spares).includes(name));
      if (stranger !== undefined) throw new HostError('refused', `${stranger} is not a spare that is up`);
      if (table.growing) throw new HostError('refused', 'another pair is still being added');
      return this.withPair(table, pair);
    });
    for (let waited = 0; this.table.growing; waited += TICK) {
      if (waited > LONGEST_WAIT)
        throw new HostError(
          'timeout',
          'the new pair is still copying its data. Check whether a machine is down',
        );
      await this.host.sleep(TICK);
    }
    return this.view();
  }

  locate(key: string): { namespace: string; virtualNode: number; machines: readonly string[] } {
    const { routing } = this;
    return {
      namespace: routing.namespaceOf(key),
      virtualNode: routing.virtualNodeOf(key),
      machines: routing.machinesOf(key),
    };
  }

  currentTable(): Table {
    return this.table;
  }

  view(): ConfigView {
    const { epoch, growing, pairs, health, retired } = this.table;
    const machines = pairs.flatMap((pair, index) =>
      pair.map((name) => ({
        name,
        pair: index + 1,
        health: health.get(name)!,
        logged: this.log.waitingFor(name).length,
      })),
    );
    return { epoch, growing, spares: this.spares, retired: [...retired.keys()], machines };
  }

  private get table(): Table {
    return this.routing.table;
  }

  private isFree(machine: string): boolean {
    return !this.table.health.has(machine) && !this.table.retired.has(machine);
  }

  private get spares(): string[] {
    return this.settings.spares.filter((name) => this.isFree(name));
  }

  /** Each machine has a loop of its own, so that one that is slow to answer delays no other. */
  private async tend(machine: string): Promise<void> {
    await this.saved.sync();
    for (;;) {
      if (this.detector.suspects(machine)) await this.setHealth(machine, 'down');
      else if (!this.isFree(machine)) await this.examine(machine).catch(ignoreHostError);
      await this.host.sleep(TICK);
    }
  }

  private async examine(machine: string): Promise<void> {
    const complete = this.settledAt.get(machine) === this.table.epoch || (await this.configure(machine));
    if (this.table.health.get(machine) === 'down') await this.setHealth(machine, 'replaying');
    if (!complete) await this.setHealth(machine, 'copying');
    await this.log.replayTo(machine);
    if (complete) await this.setHealth(machine, 'up');
  }

  /** Sends the table, and tells whether the machine has all its data. */
  private async configure(machine: string): Promise<boolean> {
    const sent = this.table;
    const { complete, newer } = await this.machines.to(machine).configure(sent);
    if (complete) this.settledAt.set(machine, sent.epoch);
    // Only if this server has lost its disk.
    if (newer) await this.edit((table) => (newer.epoch > table.epoch ? newer : undefined));
    return complete;
  }

  private setHealth(machine: string, health: Health): Promise<void> {
    if (health !== 'down') this.downSince.delete(machine);
    else if (!this.downSince.has(machine)) this.downSince.set(machine, this.host.clock.monotonic());
    return this.edit((table) => {
      if ((table.health.get(machine) ?? health) === health) return undefined;
      this.host.log(`${machine} is ${health}`);
      return { health: new Map(table.health).set(machine, health) };
    });
  }

  /** A spare in a dead machine's place, the end of an expansion, or the next pair that `set` has asked for. */
  private nextStep(table: Table): Partial<Table> | undefined {
    const { replaceAfter, pairs } = this.settings;
    const [spare] = this.detector.trusted(this.spares);
    const now = this.host.clock.monotonic();
    const isUp = (name: string): boolean => table.health.get(name) === 'up';
    const isDead = (name: string): boolean => now - (this.downSince.get(name) ?? now) >= replaceAfter;
    const dead = table.pairs.find((pair) => pair.some(isUp) && pair.some(isDead))?.find(isDead);
    if (dead !== undefined && spare !== undefined) return this.withSpare(table, dead, spare);
    if (table.growing) return table.pairs.at(-1)!.every(isUp) ? { growing: false } : undefined;
    const wanted = pairs.find((pair) => pair.every((name) => this.isFree(name)));
    return wanted && this.withPair(table, wanted);
  }

  private withSpare(table: Table, dead: string, spare: string): Partial<Table> {
    this.host.log(`${spare} takes the place of ${dead}`);
    const health = new Map(table.health).set(spare, 'copying');
    health.delete(dead);
    const index = table.pairs.findIndex((pair) => pair.includes(dead));
    const pairs = table.pairs.map((pair) => pair.map((name) => (name === dead ? spare : name)));
    return { pairs, health, retired: new Map(table.retired).set(dead, index) };
  }

  private withPair(table: Table, pair: readonly string[]): Partial<Table> {
    this.host.log(`${pair.join(' and ')} join as pair ${table.pairs.length + 1}`);
    const health = new Map(table.health);
    for (const name of pair) health.set(name, 'copying');
    return { pairs: [...table.pairs, pair], health, growing: true };
  }

  /** No one sees a table before it is on disk, so one epoch never means two things. */
  private edit(change: (table: Table) => Partial<Table> | undefined): Promise<void> {
    return this.editing.run(async () => {
      const changes = change(this.table);
      if (!changes) return;
      const table = { ...this.table, epoch: this.table.epoch + 1, ...changes };
      this.saved.set('table', table);
      await this.saved.sync();
      this.routing.adopt(table);
    });
  }
}

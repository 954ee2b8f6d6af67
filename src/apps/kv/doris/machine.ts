// A machine that holds data. Rebuilding, migrating and mending are all one thing here: it compares digests with
// those who should have its virtual nodes, and pulls the ones that differ.
import {
  DurableMap,
  FailureDetector,
  type Host,
  ignoreHostError,
  type RpcClient,
  type RpcMethods,
  serveRpc,
} from '../../../host/index.ts';
import {
  CONFIG_PORT,
  type ConfigApi,
  HEARTBEAT_PORT,
  MACHINE_PORT,
  type MachineApi,
  rpcTo,
  type Write,
} from './protocol.ts';
import { Shelves } from './shelves.ts';
import { Routing, type Table } from './table.ts';

export interface MachineSettings {
  readonly config: string;
  /** In milliseconds. */
  readonly timeout: number;
}

export interface MachineView {
  readonly epoch: number;
  readonly complete: boolean;
  readonly keys: number;
}

const PULL_INTERVAL = 2000;
const VIRTUAL_NODES_AT_ONCE = 8;
/** A pull carries far more than a client's request does. */
const PULL_DEADLINE = 10_000;

class Machine {
  readonly routing: Routing;
  readonly shelves: Shelves;
  private readonly peers: RpcClient<MachineApi>;

  constructor(
    private readonly host: Host,
    timeout: number,
    private readonly state: DurableMap<Table | true>,
  ) {
    this.routing = new Routing(state.get('table') as Table);
    this.shelves = new Shelves(host, (key) => this.routing.virtualNodeOf(key));
    this.peers = rpcTo(host, MACHINE_PORT, timeout);
    void this.keepPulling();
  }

  /** False on a new or wiped disk, until all has been pulled once. */
  get complete(): boolean {
    return this.state.get('complete') === true;
  }

  adopt(table: Table): void {
    if (!this.routing.adopt(table)) return;
    this.state.set('table', table);
    // A retired machine keeps what it has, in case that is the last copy.
    if (!table.growing && this.pair) this.shelves.keepOnly((virtualNode) => this.owns(virtualNode));
  }

  serves(epoch: number, key: string): boolean {
    return epoch >= this.routing.table.epoch && this.owns(this.routing.virtualNodeOf(key));
  }

  /** Until it is complete, it fetches each key that it is asked about. */
  async fetch(key: string): Promise<void> {
    const { table } = this.routing;
    const virtualNode = this.routing.virtualNodeOf(key);
    const formerOwners = this.isNew ? this.routing.pairOf(virtualNode, table.pairs.length - 1) : [];
    const sources = [...this.partners, ...formerOwners];
    const writes = await Promise.all(sources.map((source) => this.peers.to(source).peek(table, key)));
    for (const write of writes) if (write) this.shelves.merge(write);
  }

  private get pair(): readonly string[] | undefined {
    return this.routing.table.pairs.find((pair) => pair.includes(this.host.name));
  }

  private get partners(): string[] {
    return this.pair?.filter((name) => name !== this.host.name) ?? [];
  }

  private get isNew(): boolean {
    const { growing, pairs } = this.routing.table;
    return growing && this.pair === pairs.at(-1);
  }

  private owns(virtualNode: number): boolean {
    return this.routing.pairOf(virtualNode).includes(this.host.name);
  }

  private async keepPulling(): Promise<void> {
    for (;;) {
      if (this.pair) await this.pullAll().catch(ignoreHostError);
      await this.host.sleep(this.complete ? PULL_INTERVAL : PULL_INTERVAL / 4);
    }
  }

  private async pullAll(): Promise<void> {
    const formerOwners = this.isNew && !this.complete ? this.routing.table.pairs.slice(0, -1).flat() : [];
    for (const source of [...formerOwners, ...this.partners]) await this.pull(source);
    if (!this.complete) {
      this.state.set('complete', true);
      this.host.log(`has all its data: ${this.shelves.size} keys`);
    }
    await Promise.all([this.shelves.sync(), this.state.sync()]);
  }

  private async pull(source: string): Promise<void> {
    const theirs = await this.peers.to(source).digests(this.routing.table);
    const ours = this.shelves.digests();
    const differing = [...theirs.keys()].filter(
      (each) => this.owns(each) && theirs.get(each) !== ours.get(each),
    );
    const peer = this.peers.to(source, { deadline: PULL_DEADLINE, semantics: 'maybe' });
    while (differing.length > 0) {
      const writes = await peer.writesIn(this.routing.table, differing.splice(0, VIRTUAL_NODES_AT_ONCE));
      for (const write of writes) this.mergeIfOwn(write);
    }
  }

  private mergeIfOwn(write: Write): void {
    if (this.owns(this.routing.virtualNodeOf(write.key))) this.shelves.merge(write);
  }
}

export function dorisMachine(host: Host, { config, timeout }: MachineSettings): object {
  const state = new DurableMap<Table | true>(host, 'doris-state');
  const server = rpcTo<ConfigApi>(host, CONFIG_PORT, timeout).to(config);
  let machine = state.get('table') && new Machine(host, timeout, state);

  /** Once the table is on disk, this machine takes no more writes for the virtual nodes that have left it. */
  async function under(table: Table): Promise<Machine> {
    if (!machine) state.set('table', table);
    machine ??= new Machine(host, timeout, state);
    machine.adopt(table);
    await state.sync();
    return machine;
  }

  async function readyFor(epoch: number, key: string): Promise<Machine> {
    let self = machine;
    // The client may have heard of a change first.
    if (!self || (epoch > self.routing.table.epoch && !self.serves(epoch, key)))
      self = await under(await server.table());
    if (!self.complete && self.serves(epoch, key)) await self.fetch(key);
    return self;
  }

  const methods: RpcMethods<MachineApi> = {
    async get(epoch, key) {
      const self = await readyFor(epoch, key);
      if (!self.serves(epoch, key)) return { table: self.routing.table };
      return { value: self.shelves.get(key)?.value ?? null };
    },
    async put(epoch, write) {
      const self = await readyFor(epoch, write.key);
      if (!self.serves(epoch, write.key)) return { table: self.routing.table };
      const { version } = self.shelves.merge(write);
      await self.shelves.sync();
      return { held: version };
    },
    async configure(table) {
      const { complete, routing } = await under(table);
      return { complete, newer: routing.table.epoch > table.epoch ? routing.table : undefined };
    },
    digests: async (table) => (await under(table)).shelves.digests(),
    async writesIn(table, virtualNodes) {
      const { shelves } = await under(table);
      return virtualNodes.flatMap((virtualNode) => shelves.writesIn(virtualNode));
    },
    peek: async (table, key) => (await under(table)).shelves.get(key),
  };
  serveRpc<MachineApi>(host, { port: MACHINE_PORT }, methods);
  new FailureDetector(host, { port: HEARTBEAT_PORT, peers: [config] });

  return {
    view: (): MachineView => ({
      epoch: machine?.routing.table.epoch ?? 0,
      complete: machine?.complete ?? false,
      keys: machine?.shelves.size ?? 0,
    }),
  };
}

// A machine that holds data, as its clients and peers see it.
import {
  DurableMap,
  FailureDetector,
  type Host,
  HostError,
  type RpcMethods,
  serveRpc,
} from '../../../../host/index.ts';
import { Holder } from './holder.ts';
import {
  CONFIG_PORT,
  type ConfigApi,
  HEARTBEAT_PORT,
  MACHINE_PORT,
  type MachineApi,
  rpcTo,
} from './protocol.ts';
import type { Table } from './table.ts';

interface MachineSettings {
  readonly config: string;
  /** In milliseconds. */
  readonly timeout: number;
}

export interface MachineView {
  readonly epoch: number;
  readonly complete: boolean;
  readonly keys: number;
}

export function dorisMachine(host: Host, { config, timeout }: MachineSettings): object {
  const state = new DurableMap<Table | true>(host, 'doris-state');
  const server = rpcTo<ConfigApi>(host, CONFIG_PORT, timeout).to(config);
  let machine = state.get('table') && new Holder(host, timeout, state);

  /** Once the table is on disk, this machine takes no more writes for the virtual nodes that have left it. */
  async function under(table: Table): Promise<Holder> {
    if (!machine) state.set('table', table);
    machine ??= new Holder(host, timeout, state);
    machine.adopt(table);
    await state.sync();
    return machine;
  }

  async function readyFor(epoch: number, key: string): Promise<Holder> {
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
    async digests(table) {
      const { shelves, complete } = await under(table);
      return { digests: shelves.digests(), complete, life: host.life };
    },
    writesIn(life, virtualNodes) {
      if (life !== host.life)
        throw new HostError(
          'restarted',
          `${host.name} has restarted since it was last asked, and may have lost its data`,
        );
      return virtualNodes.flatMap((virtualNode) => machine!.shelves.writesIn(virtualNode));
    },
    async peek(table, key) {
      const { shelves, complete } = await under(table);
      return { write: shelves.get(key), complete };
    },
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

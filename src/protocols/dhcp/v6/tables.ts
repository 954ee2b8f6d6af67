// What a node's configuration says of DHCPv6, and the daemons that follow it.
import type { Table } from '../../../feature/config.ts';
import type { Daemon, DaemonContext, TableProtocol } from '../../../feature/feature.ts';
import { ONLY } from '../tables.ts';
import { Dhcpv6Client } from './client.ts';
import { Dhcpv6Relay, type Relay6Config } from './relay.ts';
import { Dhcpv6Server, type Server6Config } from './server.ts';

interface Client6Config {
  readonly dev: string;
  /** `advertised` does as the routers' flags say: M for an address, O for settings alone, and else nothing. */
  readonly asks: 'address' | 'settings' | 'advertised';
}

export const DHCPV6_SERVERS: Table<Server6Config> = { name: 'dhcpv6 server' };
export const DHCPV6_RELAYS: Table<Relay6Config> = { name: 'dhcpv6 relay' };
/** By the device's name. */
export const DHCPV6_DEVICES: Table<Client6Config> = { name: 'dhcpv6 clients' };

class Dhcpv6Clients implements Daemon<readonly Client6Config[]> {
  clients: readonly Dhcpv6Client[] = [];
  /** What the routers on each device last said. */
  private readonly advertised = new Map<string, 'address' | 'settings' | undefined>();

  constructor(
    private readonly context: DaemonContext,
    private config: readonly Client6Config[],
  ) {
    const { kernel, scope } = context;
    const check = scope.timer('dhcpv6 clients', () => this.reconfigure(this.config));
    kernel.interfaceChanged.on(scope, () => check.start(0));
    kernel.ipv6.icmp.advertised.on(scope, () => check.start(0));
    this.reconfigure(config);
  }

  reconfigure(config: readonly Client6Config[]): void {
    const { kernel, scope } = this.context;
    this.config = config;
    const wanted = config.flatMap((row) => {
      const [iface, asks] = [kernel.interface(row.dev), this.wishOf(row)];
      return iface && asks ? { iface, stateless: asks === 'settings' } : [];
    });
    const kept = wanted.map(({ iface, stateless }) =>
      this.clients.find((each) => each.iface === iface && each.stateless === stateless),
    );
    for (const client of this.clients.filter((each) => !kept.includes(each))) {
      client.stop();
      client.scope.close();
    }
    this.clients = wanted.map(
      ({ iface, stateless }, index) =>
        kept[index] ?? new Dhcpv6Client(kernel, scope.child(), iface, stateless),
    );
  }

  stop(): void {
    this.reconfigure([]);
  }

  pending(): string | undefined {
    const client = this.clients.find(({ busy }) => busy);
    return client && `DHCPv6 on ${client.iface.name} is in the state ${client.state}`;
  }

  private wishOf({ dev, asks }: Client6Config): 'address' | 'settings' | undefined {
    if (asks !== 'advertised') return asks;
    const latest = this.context.kernel.interface(dev)?.ipv6?.discovery?.latest;
    if (latest) this.advertised.set(dev, latest.managed ? 'address' : latest.other ? 'settings' : undefined);
    return this.advertised.get(dev);
  }
}

export const DHCPV6_SERVER: TableProtocol<Server6Config, Dhcpv6Server> = {
  read: (config) => config.row(DHCPV6_SERVERS, ONLY),
  start: (context, config) => new Dhcpv6Server(context, config),
};

export const DHCPV6_RELAY: TableProtocol<Relay6Config, Dhcpv6Relay> = {
  read: (config) => config.row(DHCPV6_RELAYS, ONLY),
  start: (context, config) => new Dhcpv6Relay(context, config),
};

export const DHCPV6_CLIENTS: TableProtocol<readonly Client6Config[], Dhcpv6Clients> = {
  read(config) {
    const rows = config.rows(DHCPV6_DEVICES);
    return rows.size > 0 ? [...rows.values()] : undefined;
  },
  start: (context, config) => new Dhcpv6Clients(context, config),
};

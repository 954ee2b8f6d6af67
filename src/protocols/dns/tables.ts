// What a node's configuration says of DNS, and the name server that follows it.
import type { Table } from '../../feature/config.ts';
import type { TableProtocol } from '../../feature/feature.ts';
import type { Address } from '../../wire/address.ts';
import { NameServer, type ServerConfig } from './server.ts';
import type { ViewConfig, ZoneConfig } from './view.ts';

/** The key of a table's only row, and the name of the only view. */
export const DEFAULT = 'default';

export interface ServerRow extends Omit<ServerConfig, 'views'> {
  /** The program whose files set it up, if any did, and the first of those files. */
  readonly program?: string;
  readonly file?: string;
}

export const DNS_SERVERS: Table<ServerRow> = { name: 'dns server' };

/** By name. A client is served by the first, in `order`, that takes it. */
export const DNS_VIEWS: Table<Omit<ViewConfig, 'zones'> & { readonly order: number }> = { name: 'dns views' };

/** By view and origin. */
export const DNS_ZONES: Table<ZoneConfig & { readonly view: string }> = { name: 'dns zones' };

interface StubRow {
  readonly nameServers?: readonly Address[];
  readonly searchDomain?: string;
  /** It does not have the lab's hosts file. */
  readonly linux?: boolean;
}

/** What the topology tells the stub resolver. */
export const DNS_STUB: Table<StubRow> = { name: 'dns stub' };

export const NAME_SERVER: TableProtocol<ServerConfig, NameServer> = {
  read(config) {
    const server = config.row(DNS_SERVERS, DEFAULT);
    if (!server) return undefined;
    const zones = [...config.rows(DNS_ZONES).values()];
    const views = [...config.rows(DNS_VIEWS).values()]
      .sort((a, b) => a.order - b.order)
      .map((view) => ({ ...view, zones: zones.filter((zone) => zone.view === view.name) }));
    return { listenOn: server.listenOn, listenOnIpv6: server.listenOnIpv6, views };
  },
  start: (context, config) => new NameServer(context, config),
};

// VRRP's part of a node's configuration.
import type { Config, Table } from '../../feature/config.ts';
import { addressesByDevice } from '../../feature/tables/addresses.ts';
import type { Ipv4 } from '../../wire/address.ts';
import { MAX_VIRTUAL_ADDRESSES, OWNER_PRIORITY } from '../../wire/vrrp.ts';

export interface VirtualAddress {
  readonly address: Ipv4;
  /** By default, that of the device's subnet. */
  readonly length?: number;
  /** By default, the device that the virtual router runs on. */
  readonly dev?: string;
}

/** Without a weight, the router gives up while the device is down. Else that changes its priority. */
export interface Tracked {
  readonly dev: string;
  readonly weight: number;
}

export interface RouterRow {
  readonly dev: string;
  readonly id: number;
  readonly version: 2 | 3;
  readonly priority: number;
  readonly centiseconds: number;
  readonly preempt: boolean;
  /** Whether a master takes in the packets for an address that it does not own. */
  readonly accept: boolean;
  readonly addresses: readonly VirtualAddress[];
  /** A master answers with the `virtual` MAC address, through a `macvlan` device that has it, or with its `own`. */
  readonly mac: 'virtual' | 'macvlan' | 'own';
  readonly shutdown?: boolean;
  /** Set for keepalived's, which also has the fields that follow. */
  readonly instance?: string;
  readonly password?: string;
  readonly tracked?: readonly Tracked[];
  /** Those that get its advertisements, in the group's place. */
  readonly peers?: readonly Ipv4[];
}

export const KEEPALIVED_CONF = '/etc/keepalived/keepalived.conf';

/** RFC 5798 §6.1, but for `accept`, which is as in FRR and keepalived. */
export const ROUTER_DEFAULTS = {
  version: 3,
  priority: 100,
  centiseconds: 100,
  preempt: true,
  accept: true,
} as const;

/** By `routerKey`. */
export const VIRTUAL_ROUTERS: Table<RouterRow> = {
  name: 'virtual routers',
  check({ version, centiseconds, addresses }) {
    if (addresses.length > MAX_VIRTUAL_ADDRESSES)
      return `a virtual router has at most ${MAX_VIRTUAL_ADDRESSES} addresses`;
    return version === 2 && centiseconds % 100 !== 0
      ? 'VRRP version 2 has an interval of whole seconds'
      : undefined;
  },
};

export function routerKey({ dev, id }: Pick<RouterRow, 'dev' | 'id'>): string {
  return `${dev} ${id}`;
}

/** The rows, in which a router that has a virtual address as its own has the owner's priority. */
export function readRouters(config: Config): RouterRow[] | undefined {
  const rows = [...config.rows(VIRTUAL_ROUTERS).values()];
  if (rows.length === 0) return undefined;
  const own = addressesByDevice(config);
  const owns = ({ dev, addresses }: RouterRow): boolean =>
    addresses.some(({ address }) => own.get(dev)?.some((each) => each.address === address));
  return rows.map((row) =>
    row.instance === undefined && owns(row) ? { ...row, priority: OWNER_PRIORITY } : row,
  );
}

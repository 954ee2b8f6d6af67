// What configures RIP on a node. Each version of RIP has its own set of tables.
import type { Table } from '../../../feature/config.ts';
import type { Nanos } from '../../../sim/time.ts';
import { type Address, formatPrefix, type Prefix } from '../../../wire/address.ts';
import type { RipAuthentication } from '../../../wire/rip.ts';

export const SPLIT_HORIZONS = ['simple', 'poisoned-reverse', 'none'] as const;
export type SplitHorizon = (typeof SPLIT_HORIZONS)[number];

const DIRECTIONS = ['in', 'out'] as const;
export type Direction = (typeof DIRECTIONS)[number];

export interface ProcessRow {
  readonly update?: Nanos;
  readonly timeout?: Nanos;
  readonly garbage?: Nanos;
  readonly defaultRoute?: boolean;
  /** Of redistributed routes other than connected ones. */
  readonly defaultMetric?: number;
  readonly distance?: number;
  /** Whether it keeps every next hop of the best metric. */
  readonly ecmp?: boolean;
  /** For the interfaces that do not say. */
  readonly passive?: boolean;
  /** It was told that it speaks version 2, which it does anyway. */
  readonly version?: 2;
}

/** A prefix, or a device's name. */
export type NetworkRow = ({ readonly prefix: Prefix } | { readonly dev: string }) & {
  /** It leaves out the loopback, though it covers it. */
  readonly missesLoopback?: true;
};

export interface InterfaceRow {
  readonly passive?: boolean;
  readonly splitHorizon?: SplitHorizon;
  readonly authentication?: RipAuthentication['mode'];
  readonly password?: string;
  readonly keyChain?: string;
}

/** Without a device, it is for all. */
export interface Attachment {
  readonly direction: Direction;
  readonly dev?: string;
}

export interface FilterRow extends Attachment {
  readonly kind: 'access-list' | 'prefix-list' | 'route-map';
  readonly name: string;
}

export interface OffsetRow extends Attachment {
  readonly accessList: string;
  readonly metric: number;
}

/** The distance of routes from the routers within `source`. */
export interface DistanceRow {
  readonly source: Prefix;
  readonly distance: number;
  readonly accessList?: string;
}

export interface RipTables {
  /** RIP runs while this has its one row, `PROCESS_KEY`. */
  readonly process: Table<ProcessRow>;
  /** By `networkKey`. */
  readonly networks: Table<NetworkRow>;
  /** What it advertises without having a route, by prefix. */
  readonly routes: Table<{ readonly prefix: Prefix }>;
  /** What it advertises in place of the routes within them, by prefix. */
  readonly aggregates: Table<{ readonly prefix: Prefix }>;
  /** Those that are sent updates by unicast, by address. */
  readonly neighbors: Table<{ readonly address: Address }>;
  /** By device. */
  readonly interfaces: Table<InterfaceRow>;
  /** By `filterKey`. */
  readonly filters: Table<FilterRow>;
  /** By `offsetKey`. */
  readonly offsets: Table<OffsetRow>;
  /** By source. */
  readonly distances: Table<DistanceRow>;
}

export const PROCESS_KEY = 'process';

function tablesOf(name: string): RipTables {
  return {
    process: { name },
    networks: { name: `${name} networks` },
    routes: { name: `${name} routes` },
    aggregates: { name: `${name} aggregates` },
    neighbors: { name: `${name} neighbours` },
    interfaces: { name: `${name} interfaces` },
    filters: { name: `${name} filters` },
    offsets: { name: `${name} offsets` },
    distances: { name: `${name} distances` },
  };
}

export const RIP_TABLES = tablesOf('rip');
export const RIPNG_TABLES = tablesOf('ripng');

export interface KeyRow {
  readonly chain: string;
  readonly id: number;
  readonly secret?: string;
}

/** By `keyKey`. */
export const KEYS: Table<KeyRow> = { name: 'key chains' };

export function keyKey({ chain, id }: KeyRow): string {
  return `${chain} ${id}`;
}

export function networkKey(row: NetworkRow): string {
  return 'dev' in row ? row.dev : formatPrefix(row.prefix);
}

export function offsetKey({ direction, dev }: Attachment): string {
  return dev === undefined ? direction : `${direction} ${dev}`;
}

export function filterKey(row: FilterRow): string {
  return `${row.kind} ${offsetKey(row)}`;
}

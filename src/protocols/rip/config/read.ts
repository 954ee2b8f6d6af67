// From a node's tables to its daemon's settings, with FRR's defaults.
import type { Config, Table } from '../../../feature/config.ts';
import { partOf, type Policy, readPolicy, type Reference } from '../../../routing/policy/policy.ts';
import { type ImportRule, readImportRules } from '../../../routing/redistribute.ts';
import { type Nanos, SECOND } from '../../../sim/time.ts';
import { type Address, lengthOf, networkOf, type Prefix, prefixOf } from '../../../wire/address.ts';
import type { RipAuthentication } from '../../../wire/rip.ts';
import type { RipVersion } from '../version.ts';
import {
  type DistanceRow,
  type FilterRow,
  type InterfaceRow,
  KEYS,
  type OffsetRow,
  PROCESS_KEY,
  type SplitHorizon,
} from './tables.ts';

/** RFC 2453 §3.8. */
export const DEFAULT_TIMERS = { update: 30 * SECOND, timeout: 180 * SECOND, garbage: 120 * SECOND };

export interface InterfaceConfig {
  readonly passive: boolean;
  readonly splitHorizon: SplitHorizon;
  readonly authentication: RipAuthentication | undefined;
}

export interface RipConfig {
  readonly update: Nanos;
  readonly timeout: Nanos;
  readonly garbage: Nanos;
  readonly defaultRoute: boolean;
  readonly defaultMetric: number;
  readonly distance: number;
  readonly ecmp: boolean;
  readonly networks: readonly Prefix[];
  readonly devices: ReadonlySet<string>;
  readonly missesLoopback: boolean;
  readonly routes: ReadonlySet<Prefix>;
  readonly aggregates: ReadonlySet<Prefix>;
  readonly aggregateLengths: readonly number[];
  readonly neighbors: readonly Address[];
  readonly interfaces: ReadonlyMap<string, InterfaceConfig>;
  /** For the devices that `interfaces` lacks. */
  readonly otherInterfaces: InterfaceConfig;
  readonly filters: readonly FilterRow[];
  readonly offsets: readonly OffsetRow[];
  /** The longest source first. */
  readonly distances: readonly DistanceRow[];
  readonly imports: readonly ImportRule[];
  /** What the filters, offsets and distances need. */
  readonly policy: Policy;
}

function authenticationOf(row: InterfaceRow, config: Config): RipAuthentication | undefined {
  const { authentication: mode, password, keyChain } = row;
  if (!mode) return undefined;
  if (password !== undefined) return { mode, keys: [{ secret: password }] };
  const keys = [...config.rows(KEYS).values()].flatMap(({ chain, id, secret }) =>
    chain === keyChain && secret !== undefined ? { id, secret } : [],
  );
  return { mode, keys: keys.sort((a, b) => a.id - b.id) };
}

export function readRip(config: Config, { tables, source, name: target }: RipVersion): RipConfig | undefined {
  const process = config.row(tables.process, PROCESS_KEY);
  if (!process) return undefined;
  const rows = <Row>(table: Table<Row>): Row[] => [...config.rows(table).values()];
  const interfaceOf = (row: InterfaceRow): InterfaceConfig => ({
    passive: row.passive ?? process.passive ?? false,
    splitHorizon: row.splitHorizon ?? 'simple',
    authentication: authenticationOf(row, config),
  });
  const networks = rows(tables.networks);
  const filters = rows(tables.filters);
  const offsets = rows(tables.offsets);
  const distances = rows(tables.distances).sort((a, b) => lengthOf(b.source) - lengthOf(a.source));
  const references = [
    ...filters.map(({ kind, name }): Reference => [kind, name]),
    ...[...offsets, ...distances].map(({ accessList }): Reference => ['access-list', accessList]),
  ];
  return {
    update: process.update ?? DEFAULT_TIMERS.update,
    timeout: process.timeout ?? DEFAULT_TIMERS.timeout,
    garbage: process.garbage ?? DEFAULT_TIMERS.garbage,
    defaultRoute: process.defaultRoute ?? false,
    defaultMetric: process.defaultMetric ?? 1,
    distance: process.distance ?? source.distance,
    ecmp: process.ecmp ?? false,
    networks: networks.flatMap((row) => ('prefix' in row ? row.prefix : [])),
    devices: new Set(networks.flatMap((row) => ('dev' in row ? row.dev : []))),
    missesLoopback: networks.some(({ missesLoopback }) => missesLoopback),
    routes: new Set(rows(tables.routes).map(({ prefix }) => prefix)),
    aggregates: new Set(rows(tables.aggregates).map(({ prefix }) => prefix)),
    aggregateLengths: [...new Set(rows(tables.aggregates).map(({ prefix }) => lengthOf(prefix)))],
    neighbors: rows(tables.neighbors).map(({ address }) => address),
    interfaces: new Map([...config.rows(tables.interfaces)].map(([dev, row]) => [dev, interfaceOf(row)])),
    otherInterfaces: interfaceOf({}),
    filters,
    offsets,
    distances,
    imports: readImportRules(config, target),
    policy: partOf(readPolicy(config), references),
  };
}

/** The aggregates that a prefix is a part of. */
export function aggregatesOver(prefix: Prefix, { aggregates, aggregateLengths }: RipConfig): Prefix[] {
  return aggregateLengths
    .filter((length) => length < lengthOf(prefix))
    .map((length) => prefixOf(networkOf(prefix), length))
    .filter((each) => aggregates.has(each));
}

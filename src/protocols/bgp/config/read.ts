// From a node's tables to what its speaker is told.
import type { Config, Table } from '../../../feature/config.ts';
import { partOf, type Policy, readPolicy } from '../../../routing/policy/policy.ts';
import { ROUTE_MAPS } from '../../../routing/policy/tables.ts';
import { readImportRules } from '../../../routing/redistribute.ts';
import { nodeRouterId } from '../../../routing/router-id.ts';
import { Latest } from '../../../sim/latest.ts';
import {
  type Family,
  familyOf,
  formatAddress,
  isLinkScoped,
  type Prefix,
  UNSPECIFIED,
} from '../../../wire/address.ts';
import { ADVERTISEMENTS } from '../../ra/tables.ts';
import {
  type BgpConfig,
  DEFAULT_LOCAL_PREF,
  DISTANCES,
  type ExportOptions,
  type FamilySettings,
  type Filters,
  LOCAL_PREF_BY_RELATION,
  type NamedMap,
  type NeighborConfig,
  type Peering,
} from './config.ts';
import {
  BGP_AGGREGATES,
  BGP_FAMILIES,
  BGP_NEIGHBOR_FAMILIES,
  BGP_NEIGHBORS,
  BGP_NETWORKS,
  BGP_PROCESS,
  familyKey,
  neighborFamilyKey,
  type NeighborFamilyRow,
  type NeighborRow,
  PROCESS,
  type ProcessRow,
} from './tables.ts';

type Merged = NeighborRow & NeighborFamilyRow;

const NO_OPTIONS: ExportOptions = {};
const ALL_UNCHANGED = { asPath: true, nextHop: true, med: true };

export function processOf(config: Config): ProcessRow | undefined {
  return config.row(BGP_PROCESS, PROCESS);
}

function namedMap(all: Policy, name: string | undefined): NamedMap | undefined {
  return name === undefined ? undefined : { name, policy: partOf(all, [['route-map', name]]) };
}

function filtersOf(row: Merged, way: 'In' | 'Out', all: Policy): Filters | undefined {
  const distributeList = row[`distributeList${way}`];
  const prefixList = row[`prefixList${way}`];
  const filterList = row[`filterList${way}`];
  const routeMap = namedMap(all, row[`routeMap${way}`]);
  if ((distributeList ?? prefixList ?? filterList ?? routeMap) === undefined) return undefined;
  const policy = partOf(all, [
    ['access-list', distributeList],
    ['prefix-list', prefixList],
    ['as-path list', filterList],
  ]);
  return { distributeList, prefixList, filterList, policy, routeMap };
}

function optionsOf(row: Merged, all: Policy): ExportOptions {
  const { defaultOriginate } = row;
  const options = {
    asOverride: row.asOverride,
    removePrivateAs: row.removePrivateAs,
    senderLoopDetection: row.senderLoopDetection,
    unchanged: row.routeServerClient ? ALL_UNCHANGED : row.unchanged,
    withoutCommunities: row.sendCommunity === false || undefined,
    limit: row.maximumPrefixOut,
    defaultOriginate: defaultOriginate ? { routeMap: namedMap(all, defaultOriginate.routeMap) } : undefined,
    unsuppressMap: namedMap(all, row.unsuppressMap),
    mrai: row.mrai,
  };
  return Object.values(options).every((value) => value === undefined) ? NO_OPTIONS : options;
}

function neighborOf(
  key: string,
  family: Family,
  config: Config,
  process: ProcessRow,
  all: Policy,
): NeighborConfig | undefined {
  const row = mergedRow(config, key, family);
  const { address, remoteAs, unnumbered } = row;
  if (address === undefined || remoteAs === undefined) return undefined;
  const dev = row.dev ?? (isLinkScoped(address) ? row.updateSourceDev : undefined);
  const anyAs = remoteAs === 'external';
  const remoteAsn = remoteAs === 'internal' ? process.asn : anyAs ? 0 : remoteAs;
  const localAs = remoteAsn === process.asn ? undefined : row.localAs;
  const internal = remoteAsn === (localAs ?? process).asn;
  const { confederationId, confederationPeers = [] } = process;
  const confederate = !internal && confederationId !== undefined && confederationPeers.includes(remoteAsn);
  const external = !internal && !confederate;
  const ttl = internal ? undefined : (row.multihop ?? 1);
  const relation = external ? row.relation : undefined;
  const activated =
    row.activate ?? (family === 4 ? !process.needsActivation : process.activatesIpv6 === true);
  const advertisement = unnumbered && config.row(ADVERTISEMENTS, dev!);
  const unchecked = dev !== undefined || row.disableConnectedCheck || process.disableConnectedCheck;
  // Spelt out, so that every neighbour has one hidden class: each update reads these.
  return {
    key,
    name: row.name ?? (unnumbered ? key : formatAddress(address)),
    address,
    unnumbered,
    advertises: unnumbered !== undefined && (!advertisement || advertisement.enabled === false),
    extendedNextHop: row.extendedNextHop ?? unnumbered !== undefined,
    source: row.updateSource,
    sourceDev: row.updateSource === undefined ? row.updateSourceDev : undefined,
    dev,
    anyAs,
    remoteAsn,
    ownAsn: localAs?.asn ?? (external ? (confederationId ?? process.asn) : process.asn),
    localAs,
    external,
    confederate,
    ttl,
    connectedCheck: external && ttl === 1 && !unchecked,
    password: row.password,
    disabled: row.shutdown || process.shutdown ? 'shutdown' : activated ? undefined : 'not-activated',
    activated,
    passive: row.passive ?? false,
    keepalive: row.keepalive ?? process.keepalive,
    hold: row.hold ?? process.hold,
    connectRetry: row.connectRetry ?? process.connectRetry,
    relation,
    localPref: relation ? LOCAL_PREF_BY_RELATION[relation] : (process.defaultLocalPref ?? DEFAULT_LOCAL_PREF),
    weight: row.weight ?? 0,
    allowasIn: row.allowasIn ?? 0,
    maximumPrefix: row.maximumPrefix,
    nextHopSelf: row.nextHopSelf ?? false,
    reflectorClient: internal && (row.reflectorClient ?? false),
    needsPolicy: external && process.ebgpRequiresPolicy,
    inbound: filtersOf(row, 'In', all),
    outbound: filtersOf(row, 'Out', all),
    options: optionsOf(row, all),
  };
}

/** A neighbour's own values over those of its group. */
function mergedRow(config: Config, key: string, family: Family): Merged {
  const rowsOf = (each: string): Merged => ({
    ...config.row(BGP_NEIGHBORS, each),
    ...config.row(BGP_NEIGHBOR_FAMILIES, neighborFamilyKey(family, each)),
  });
  const own = rowsOf(key);
  if (own.group === undefined) return own;
  // The two forms of a source are one setting.
  const overridden = own.updateSourceDev === undefined ? {} : { updateSource: undefined };
  return { ...rowsOf(own.group), ...overridden, ...own };
}

function identityOf(neighbor: NeighborConfig, families: Peering['families']): string {
  const { name, address, source, dev, anyAs, remoteAsn, ownAsn, localAs, confederate, ttl, password } =
    neighbor;
  const expected = anyAs ? 'external' : remoteAsn;
  const way = [source, neighbor.sourceDev, dev, neighbor.unnumbered, ttl, neighbor.connectedCheck, password];
  const offer = [!families[4], !families[6], neighbor.extendedNextHop];
  return JSON.stringify([name, address, expected, ownAsn, localAs, confederate, way, offer]);
}

/** Every row that `neighborOf` reads. */
function rowsBehind(config: Config, key: string): unknown[] {
  const { group = key, dev } = config.row(BGP_NEIGHBORS, key)!;
  const rows = [key, group].flatMap((each) => [
    config.row(BGP_NEIGHBORS, each),
    config.row(BGP_NEIGHBOR_FAMILIES, neighborFamilyKey(4, each)),
    config.row(BGP_NEIGHBOR_FAMILIES, neighborFamilyKey(6, each)),
  ]);
  return [...rows, dev && config.row(ADVERTISEMENTS, dev)];
}

/** So a line that is typed for one neighbour costs little for the others. */
const latestPeerings = new Latest<Peering | undefined>();

function neighborsOf(config: Config, process: ProcessRow, all: Policy): Peering[] {
  const keys = [...config.rows(BGP_NEIGHBOR_FAMILIES).keys()];
  const mayUseIpv6 = process.activatesIpv6 || keys.some((key) => key.startsWith(familyKey(6)));
  const read = (key: string, family: Family): NeighborConfig | undefined =>
    neighborOf(key, family, config, process, all);
  const peeringOf = (key: string): Peering | undefined => {
    const ipv4 = read(key, 4);
    if (!ipv4) return undefined;
    const ipv6 = mayUseIpv6 ? read(key, 6) : undefined;
    const families = { 4: ipv4.activated ? ipv4 : undefined, 6: ipv6?.activated ? ipv6 : undefined };
    const first = families[4] ?? families[6] ?? ipv4;
    return { config: first, families, identity: identityOf(first, families) };
  };
  return [...config.rows(BGP_NEIGHBORS)].flatMap(([key, row]) => {
    const inputs = [key, process, all, mayUseIpv6, ...rowsBehind(config, key)];
    return latestPeerings.of(row, inputs, () => peeringOf(key)) ?? [];
  });
}

export function readBgp(config: Config): BgpConfig | undefined {
  const process = processOf(config);
  if (!process) return undefined;
  const all = readPolicy(config);
  const neighbors = neighborsOf(config, process, all);
  const imports = readImportRules(config, 'bgp');
  const setsWeight = [...config.rows(ROUTE_MAPS).values()].some(({ setWeight }) => setWeight !== undefined);
  const settingsOf = (family: Family): FamilySettings => {
    const row = config.row(BGP_FAMILIES, familyKey(family));
    return {
      maximumPaths: row?.maximumPaths ?? process.maximumPaths,
      maximumPathsIbgp: row?.maximumPathsIbgp ?? process.maximumPaths,
      distances: row?.distances ?? DISTANCES,
      weighted: setsWeight || neighbors.some(({ families }) => families[family]?.weight),
      networks: rowsOfFamily(config, BGP_NETWORKS, family).map(({ prefix, routeMap }) => ({
        prefix,
        routeMap: namedMap(all, routeMap),
      })),
      aggregates: rowsOfFamily(config, BGP_AGGREGATES, family).map(({ routeMap, suppressMap, ...rest }) => ({
        ...rest,
        routeMap: namedMap(all, routeMap),
        suppressMap: namedMap(all, suppressMap),
      })),
      imports: imports.filter(({ ipv6 = false }) => ipv6 === (family === 6)),
    };
  };
  const routerId = process.routerId ?? nodeRouterId(config) ?? UNSPECIFIED;
  return { ...process, routerId, neighbors, families: { 4: settingsOf(4), 6: settingsOf(6) } };
}

export function rowsOfFamily<Row extends { readonly prefix: Prefix }>(
  config: Config,
  table: Table<Row>,
  family: Family,
): Row[] {
  return [...config.rows(table).values()].filter(({ prefix }) => familyOf(prefix) === family);
}

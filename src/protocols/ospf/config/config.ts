// From a node's tables to what its OSPF process is configured with.
import type { Config } from '../../../feature/config.ts';
import { INTERFACE_NOTES } from '../../../routing/interface-notes.ts';
import {
  NO_POLICY,
  partOf,
  type Policy,
  readPolicy,
  type Reference,
} from '../../../routing/policy/policy.ts';
import { type ImportRule, readImportRules } from '../../../routing/redistribute.ts';
import { nodeRouterId } from '../../../routing/router-id.ts';
import { type Family, lengthOf } from '../../../wire/address.ts';
import { DEFAULT_COST } from '../constants.ts';
import { areaIdOf, type AreaName } from './area-name.ts';
import {
  OSPF_TABLES,
  type AreaRow,
  type AreaType,
  type InterfaceRow,
  type NetworkRow,
  PROCESS_KEY,
  type ProcessRow,
  type RangeRow,
  type VirtualLinkRow,
} from './tables.ts';

export interface OspfConfig extends ProcessRow {
  readonly family: Family;
  /** The longest first. */
  readonly networks: readonly NetworkRow[];
  readonly interfaces: ReadonlyMap<string, InterfaceRow>;
  /** Of the devices that were given one. */
  readonly bandwidths: ReadonlyMap<string, number>;
  readonly areas: readonly AreaRow[];
  readonly ranges: readonly RangeRow[];
  readonly virtualLinks: readonly VirtualLinkRow[];
  readonly redistribute: readonly ImportRule[];
  /** The lists and the route map that it names itself. */
  readonly policy: Policy;
}

export interface AreaConfig extends AreaRow {
  readonly id: number;
  readonly type: AreaType;
  readonly defaultCost: number;
  readonly ranges: readonly RangeRow[];
}

function policyFor(config: Config, process: ProcessRow, areas: readonly AreaRow[]): Policy {
  const references: Reference[] = [
    ['route-map', process.defaultRoute?.routeMap],
    ...Object.values(process.distributeLists ?? {}).map((name): Reference => ['access-list', name]),
    ...areas.flatMap(({ filterIn, filterOut, importList, exportList }): Reference[] => [
      ['prefix-list', filterIn],
      ['prefix-list', filterOut],
      ['access-list', importList],
      ['access-list', exportList],
    ]),
  ];
  return references.some(([, name]) => name !== undefined)
    ? partOf(readPolicy(config), references)
    : NO_POLICY;
}

export function readOspf(config: Config, family: Family): OspfConfig | undefined {
  const tables = OSPF_TABLES[family];
  const process = config.row(tables.process, PROCESS_KEY);
  if (!process) return undefined;
  const areas = [...config.rows(tables.areas).values()];
  const notes = [...config.rows(INTERFACE_NOTES)];
  // An object that starts with a spread and then grows gets a hidden class of its own in V8, and is slow to read.
  return {
    family,
    ...process,
    routerId: process.routerId ?? nodeRouterId(config),
    policy: policyFor(config, process, areas),
    networks: [...config.rows(tables.networks).values()].sort(
      (a, b) => lengthOf(b.prefix) - lengthOf(a.prefix),
    ),
    interfaces: new Map(config.rows(tables.interfaces)),
    bandwidths: new Map(notes.flatMap(([name, { bandwidth }]) => (bandwidth ? [[name, bandwidth]] : []))),
    areas,
    ranges: [...config.rows(tables.ranges).values()],
    virtualLinks: [...config.rows(tables.virtualLinks).values()],
    redistribute: readImportRules(config, tables.name),
  };
}

export function areaRow({ areas }: OspfConfig, name: AreaName): AreaRow | undefined {
  return areas.find(({ area }) => areaIdOf(area) === areaIdOf(name));
}

function areaConfig(config: OspfConfig, name: AreaName): AreaConfig {
  const id = areaIdOf(name);
  const row = areaRow(config, name);
  return {
    id,
    ...row,
    area: name,
    type: row?.type ?? 'normal',
    defaultCost: row?.defaultCost ?? DEFAULT_COST,
    ranges: config.ranges.filter(({ area }) => areaIdOf(area) === id),
  };
}

/** The areas that these interfaces are in, lowest first. */
export function areasOf(
  config: OspfConfig,
  interfaces: readonly { readonly area: AreaName }[],
): AreaConfig[] {
  const names = new Map(interfaces.toReversed().map(({ area }) => [areaIdOf(area), area]));
  return [...names].sort(([a], [b]) => a - b).map(([, name]) => areaConfig(config, name));
}

export function importsRoutes({ redistribute, defaultRoute }: OspfConfig): boolean {
  return redistribute.length > 0 || defaultRoute !== undefined;
}

/** Whether it behaves as FRR's daemon for OSPFv2 does, where that parts from the RFCs. */
export function isOspfd({ followsRfc, family }: OspfConfig): boolean {
  return !followsRfc && family === 4;
}

/** The same for OSPFv3. */
export function isOspf6d({ followsRfc, family }: OspfConfig): boolean {
  return !followsRfc && family === 6;
}

// What only a topology can say of BGP, restated as rows that FRR has words for.
import { type Config, deleteRow, type Edit, setRow, type Table } from '../../../feature/config.ts';
import { ADDRESSES } from '../../../feature/tables/addresses.ts';
import { LOCAL_PREF_BY_RELATION, type NeighborConfig } from '../../../protocols/bgp/config/config.ts';
import { readBgp } from '../../../protocols/bgp/config/read.ts';
import {
  BGP_FAMILIES,
  BGP_NEIGHBOR_FAMILIES,
  BGP_NEIGHBORS,
  BGP_PROCESS,
  type Defaults,
  familyKey,
  neighborFamilyKey,
  PROCESS,
} from '../../../protocols/bgp/config/tables.ts';
import {
  COMMUNITY_LISTS,
  type Entry,
  entryKey,
  PREFIX_LISTS,
  ROUTE_MAPS,
} from '../../../routing/policy/tables.ts';
import { redistributionKey, REDISTRIBUTIONS, redistributionsInto } from '../../../routing/redistribute.ts';
import { defaultPrefixOf, FAMILIES, type Family, isLinkScoped } from '../../../wire/address.ts';
import { parseCommunity } from '../../../wire/bgp/community.ts';
import { isAddressable } from './peers.ts';

/** The list of the community that marks a route from a peer or a provider, for as long as it is inside the AS. */
const NO_TRANSIT = 'NO-TRANSIT';
const NO_TRANSIT_MARK = '65534:65534';
const NOT_DEFAULT = 'NOT-DEFAULT';

function entry<Row extends Entry>(table: Table<Row>, row: NoInfer<Row>): Edit {
  return setRow(table, entryKey(row), row, undefined);
}

function isUpstream({ relation }: NeighborConfig): boolean {
  return relation === 'peer' || relation === 'provider';
}

export function hasUpstream(config: Config): boolean {
  return readBgp(config)?.neighbors.some((peering) => isUpstream(peering.config)) ?? false;
}

function nameFor(family: Family, ...words: string[]): string {
  return [...words, ...(family === 6 ? ['V6'] : [])].join('-');
}

function useMap(family: Family, key: string, field: 'routeMapIn' | 'routeMapOut', name: string): Edit {
  return setRow(BGP_NEIGHBOR_FAMILIES, neighborFamilyKey(family, key), { [field]: name }, undefined);
}

function importEdits(family: Family, neighbor: NeighborConfig): Edit[] {
  const { key, relation, inbound } = neighbor;
  if (!relation) return [];
  const name = nameFor(family, relation.toUpperCase(), key);
  const setLocalPref = { value: LOCAL_PREF_BY_RELATION[relation] };
  const setCommunity = isUpstream(neighbor)
    ? { communities: [parseCommunity(NO_TRANSIT_MARK)!], additive: true }
    : undefined;
  return [
    entry(ROUTE_MAPS, {
      name,
      seq: 10,
      action: 'permit',
      setLocalPref,
      setCommunity,
      call: inbound?.routeMap?.name,
    }),
    useMap(family, key, 'routeMapIn', name),
  ];
}

function exportEdits(family: Family, { key, external, relation, outbound }: NeighborConfig): Edit[] {
  if (!external) return [];
  const name = nameFor(family, 'VALLEY-FREE', key);
  const refusal = entry(ROUTE_MAPS, { name, seq: 10, action: 'deny', matchCommunity: { list: NO_TRANSIT } });
  return [
    ...(relation === 'customer' ? [] : [refusal]),
    entry(ROUTE_MAPS, {
      name,
      seq: 20,
      action: 'permit',
      deleteCommunities: NO_TRANSIT,
      call: outbound?.routeMap?.name,
    }),
    useMap(family, key, 'routeMapOut', name),
  ];
}

/** `marked` tells that routes from peers or providers come into this AS, here or at another of its routers. */
export function relationEdits(config: Config, marked = hasUpstream(config)): Edit[] {
  const peerings = readBgp(config)?.neighbors.filter((peering) => isAddressable(peering.config)) ?? [];
  const forEach = (editsOf: (family: Family, neighbor: NeighborConfig) => Edit[]): Edit[] =>
    peerings.flatMap(({ families }) =>
      FAMILIES.flatMap((family) => (families[family] ? editsOf(family, families[family]) : [])),
    );
  const communities = [parseCommunity(NO_TRANSIT_MARK)!];
  const outward = marked ? forEach(exportEdits) : [];
  const related = [...config.rows(BGP_NEIGHBORS)].filter(([, { relation }]) => relation);
  return [
    ...forEach(importEdits),
    ...outward,
    ...(outward.length > 0
      ? [entry(COMMUNITY_LISTS, { name: NO_TRANSIT, seq: 5, action: 'permit', communities })]
      : []),
    ...related.map(([key]) => setRow(BGP_NEIGHBORS, key, { relation: undefined }, undefined)),
  ];
}

/** A topology never redistributes a default route, and FRR does. */
function withoutDefaultRoute(config: Config): Edit[] {
  return redistributionsInto(config, 'bgp').flatMap(({ source, ipv6, routeMap: call }) => {
    const family = ipv6 ? 6 : 4;
    const name = nameFor(family, NOT_DEFAULT, ...(call === undefined ? [] : [call]));
    const match = ipv6 ? { matchIpv6PrefixList: NOT_DEFAULT } : { matchPrefixList: NOT_DEFAULT };
    return [
      entry(PREFIX_LISTS, {
        name: NOT_DEFAULT,
        seq: 5,
        action: 'permit',
        ipv6,
        prefix: defaultPrefixOf(family),
        ge: 1,
      }),
      entry(ROUTE_MAPS, { name, seq: 10, action: 'permit', ...match, call }),
      setRow(REDISTRIBUTIONS, redistributionKey('bgp', source, ipv6), { routeMap: name }, undefined),
    ];
  });
}

function neighborEdits(config: Config, mrai: number | undefined): Edit[] {
  const own = new Set(Array.from(config.rows(ADDRESSES).values(), ({ dev, address }) => `${dev} ${address}`));
  return [...config.rows(BGP_NEIGHBORS)].flatMap(([key, row]) => {
    const { address, remoteAs, dev, updateSource, group } = row;
    if (address === undefined) return [];
    if (!isAddressable(row) || remoteAs === 0) return deleteRow(BGP_NEIGHBORS, key);
    const ofGroup = group === undefined ? undefined : config.row(BGP_NEIGHBORS, group);
    // A topology's neighbour has a name, and has a device even where its address is enough.
    const needsDev = row.name === undefined || isLinkScoped(address) || row.unnumbered;
    const fields = {
      dev: needsDev ? dev : undefined,
      // FRR calls from the address on the shared link anyway.
      updateSource: own.has(`${dev} ${updateSource}`) ? undefined : updateSource,
      mrai: row.mrai ?? (ofGroup?.mrai === undefined ? mrai : undefined),
    };
    return setRow(BGP_NEIGHBORS, key, fields, undefined);
  });
}

export function restate(config: Config, defaults: Defaults): Edit[] {
  const process = config.row(BGP_PROCESS, PROCESS);
  if (!process) return [];
  const { maximumPaths: paths, mrai, redistributesDefaultRoute } = process;
  const usesIpv6 = readBgp(config)!.neighbors.some(({ families }) => families[6]);
  const limitPaths = (family: Family): Edit => {
    const { maximumPaths = paths, maximumPathsIbgp = paths } =
      config.row(BGP_FAMILIES, familyKey(family)) ?? {};
    return setRow(BGP_FAMILIES, familyKey(family), { maximumPaths, maximumPathsIbgp }, undefined);
  };
  return [
    ...relationEdits(config),
    ...neighborEdits(config, mrai === defaults.mrai ? undefined : mrai),
    ...(redistributesDefaultRoute ? [] : withoutDefaultRoute(config)),
    ...(paths === defaults.maximumPaths ? [] : [limitPaths(4), ...(usesIpv6 ? [limitPaths(6)] : [])]),
  ];
}

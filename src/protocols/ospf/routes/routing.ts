// The routes inside the autonomous system (RFC 2328 §16.1, §16.2).
import { type Device, subnetOf } from '../../../stack/devices/device.ts';
import { PrefixMap } from '../../../stack/prefix-map.ts';
import {
  covers,
  hostPrefixOf,
  type Ipv4,
  lengthOf,
  type Prefix,
  UNSPECIFIED,
} from '../../../wire/address.ts';
import { type ExternalBody, LS_INFINITY, ROUTER_FLAG } from '../../../wire/ospf/lsa-body.ts';
import type { Area } from '../area.ts';
import { BACKBONE } from '../config/area-name.ts';
import { type InterfaceConfig, routableAddresses } from '../config/interfaces.ts';
import type { RangeRow } from '../config/tables.ts';
import { addExternalRoutes } from './external-routes.ts';
import { type Hops, NO_HOPS, type Path, Paths } from './paths.ts';
import type { Router } from '../router.ts';
import { growTrees, type Tree } from './spf.ts';
import { findVirtualPaths, type VirtualPath } from './virtual-links.ts';

/** A configured range that has a component. */
interface ActiveRange {
  readonly prefix: Prefix;
  readonly area: number;
  /** As configured, or else that of its dearest component. */
  cost: number;
}

/** What a calculation finds. */
export class Routing {
  readonly networks = new PrefixMap<Path>();
  /** The preferred path to each AS boundary router, through the areas that carry type 5. */
  readonly asbrs = new Map<Ipv4, Path>();
  readonly ranges: ActiveRange[] = [];
  /** The routes of NSSAs that this router is to pass on as type 5. */
  readonly translations = new Map<Prefix, ExternalBody>();
  /** The areas that any router's virtual link crosses. */
  readonly transitAreas = new Set<number>();
  readonly virtualPaths: VirtualPath[] = [];
}

/** The narrowest range of its area that hides an intra-area route. */
export function rangeOf(router: Router, prefix: Prefix, path: Path): RangeRow | undefined {
  return router.areas.get(path.area)?.config.ranges.reduce<RangeRow | undefined>((best, range) => {
    const isNarrower = !best || lengthOf(range.prefix) > lengthOf(best.prefix);
    return isNarrower && covers(range.prefix, prefix) ? range : best;
  }, undefined);
}

/** The next hops of the root's own stub networks: the interfaces themselves. */
function attachedHops({ kernel }: Router, { database, loopbacks }: Area): Map<Prefix, Hops> {
  const hops = new Map<Prefix, Hops>();
  function add(config: InterfaceConfig, iface: Device): void {
    for (const own of routableAddresses(config)) {
      for (const prefix of [subnetOf(own), hostPrefixOf(own.address)])
        hops.set(prefix, [...(hops.get(prefix) ?? []), { via: UNSPECIFIED, iface }]);
    }
  }
  for (const { state, config, link } of database.interfaces)
    if (state !== 'Down' && !config.virtual) add(config, link);
  for (const config of loopbacks) add(config, kernel.loopback);
  return hops;
}

function addIntraAreaRoutes(router: Router, tree: Tree, paths: Paths, { networks }: Routing): void {
  const { graph, order, costs, area } = tree;
  const offer = (prefix: Prefix, cost: number, hops: Hops): void => {
    if (hops === NO_HOPS) return;
    const known = networks.get(prefix);
    const path = paths.better(known, 'intra', area.id, cost, hops);
    if (path !== known) networks.set(prefix, path);
  };
  // Step 4: of two transit networks with one prefix and one cost, that with the higher ID counts.
  const transit = order.filter((index) => graph.vertices[index].prefix !== undefined);
  const seen = new Set<Prefix>();
  for (const index of transit.sort((a, b) => costs[a] - costs[b] || b - a)) {
    const prefix = graph.vertices[index].prefix!;
    if (!seen.has(prefix)) offer(prefix, costs[index], tree.hops[index]);
    seen.add(prefix);
  }
  const attached = attachedHops(router, area);
  for (const index of order) {
    for (const { prefix, cost } of graph.vertices[index].stubs) {
      const hops = index === order[0] ? paths.hops(attached.get(prefix) ?? NO_HOPS) : tree.hops[index];
      offer(prefix, costs[index] + cost, hops);
    }
  }
}

/** §11.1: what falls in a range but in none of its components is discarded, or it would loop. */
function addRanges(router: Router, paths: Paths, { networks, ranges }: Routing): void {
  networks.forEach((path, component) => {
    const row = rangeOf(router, component, path);
    if (!row || row.hidden) return;
    const { prefix, cost = path.metric } = row;
    const range = ranges.find((each) => each.prefix === prefix && each.area === path.area);
    if (range) range.cost = Math.max(range.cost, cost);
    else ranges.push({ prefix, area: path.area, cost });
  });
  for (const { prefix, area } of ranges) {
    if (!networks.get(prefix)) networks.set(prefix, paths.discard(area));
  }
}

function intraAreaAsbrs(tree: Tree, paths: Paths): Map<Ipv4, Path> {
  const asbrs = new Map<Ipv4, Path>();
  for (const id of tree.graph.routers.keys()) {
    const asbr = tree.router(id, ROUTER_FLAG.external);
    if (asbr) asbrs.set(id, paths.path('intra', tree.area.id, asbr.cost, asbr.hops));
  }
  return asbrs;
}

/** What an area's summaries make of the known path to a network or an ASBR. */
type Merge = (known: Path | undefined, cost: number, hops: Hops) => Path | undefined;

function readSummaries(
  router: Router,
  tree: Tree,
  { networks }: Routing,
  asbrs: Map<Ipv4, Path>,
  merge: Merge,
): void {
  // Border routers that took each other's defaults would pass packets back and forth.
  const givesDefault = tree.area.type !== 'normal' && router.isBorder;
  for (const lsa of tree.lsas) {
    const { body } = lsa;
    if ((body.kind !== 'summary' && body.kind !== 'asbr') || body.metric === LS_INFINITY) continue;
    const border = tree.router(lsa.router, ROUTER_FLAG.border);
    if (!border) continue;
    const cost = border.cost + body.metric;
    if (body.kind === 'asbr') {
      const path = body.asbr === router.id ? undefined : merge(asbrs.get(body.asbr), cost, border.hops);
      if (path) asbrs.set(body.asbr, path);
    } else if (
      router.version.graph.isUnicast(lsa) &&
      !(givesDefault && body.prefix === router.defaultPrefix)
    ) {
      const path = merge(networks.get(body.prefix), cost, border.hops);
      if (path) networks.set(body.prefix, path);
    }
  }
}

/** §16.2. The discard route of an active range counts as intra-area, so no summary of that range replaces it. */
function interArea({ area }: Tree, paths: Paths): Merge {
  return (known, cost, hops) => paths.better(known, 'inter', area.id, cost, hops);
}

/** §16.3: an area that virtual links cross may have a shorter way to what the backbone leads to. */
function shortcut(paths: Paths): Merge {
  return (known, cost, hops) =>
    known?.area === BACKBONE && !known.discard
      ? paths.better(known, known.kind, BACKBONE, cost, hops)
      : undefined;
}

/** §16.4, step 3: out of the backbone, then the cheapest, then through the highest area. */
function isPreferred(path: Path, other: Path | undefined, paths: Paths): boolean {
  if (!other) return true;
  return (
    (Number(paths.avoidsBackbone(path)) - Number(paths.avoidsBackbone(other)) ||
      other.metric - path.metric ||
      path.area - other.area) > 0
  );
}

/** Adds the routes that one area's summaries give, and returns the ASBRs that the area leads to. */
function addInterAreaRoutes(
  router: Router,
  tree: Tree,
  trees: readonly Tree[],
  paths: Paths,
  routing: Routing,
): Map<Ipv4, Path> {
  const asbrs = intraAreaAsbrs(tree, paths);
  const isBackbone = tree.area.id === BACKBONE;
  // A border router believes only the backbone's summaries, which keeps areas from forming loops.
  if (isBackbone || !router.trustsOnlyBackbone)
    readSummaries(router, tree, routing, asbrs, interArea(tree, paths));
  for (const transit of isBackbone ? trees : []) {
    if (routing.transitAreas.has(transit.area.id))
      readSummaries(router, transit, routing, asbrs, shortcut(paths));
  }
  return asbrs;
}

export function pathsFor({ config }: Router): Paths {
  return new Paths(config);
}

export function calculateRouting(router: Router, paths: Paths): Routing {
  const routing = new Routing();
  const trees = growTrees(router, paths);
  for (const tree of trees) {
    addIntraAreaRoutes(router, tree, paths, routing);
    const { area, order, graph } = tree;
    if (area.id !== BACKBONE && order.some((index) => graph.vertices[index].flags & ROUTER_FLAG.virtual))
      routing.transitAreas.add(area.id);
  }
  routing.virtualPaths.push(...findVirtualPaths(router, trees));
  if (router.config.ranges.length > 0 && router.isBorder) addRanges(router, paths, routing);
  for (const tree of trees) {
    const asbrs = addInterAreaRoutes(router, tree, trees, paths, routing);
    if (tree.area.type !== 'normal') continue;
    for (const [id, path] of asbrs)
      if (isPreferred(path, routing.asbrs.get(id), paths)) routing.asbrs.set(id, path);
  }
  addExternalRoutes(router, trees, paths, routing);
  return routing;
}

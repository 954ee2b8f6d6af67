// The shortest-path tree of one area, with its next hops (RFC 2328 §16.1, §16.1.1).
import type { Device } from '../../../stack/devices/device.ts';
import type { NextHop } from '../../../stack/routes.ts';
import { type Ipv4, UNSPECIFIED } from '../../../wire/address.ts';
import type { Lsa } from '../../../wire/ospf/lsa.ts';
import type { Area } from '../area.ts';
import { BACKBONE } from '../config/area-name.ts';
import type { OspfInterface } from '../neighbors/interface.ts';
import type { Router } from '../router.ts';
import { type AreaGraph, graphOf, leadsTo, type Vertex } from './graph.ts';
import { type Hops, NO_HOPS, type Paths } from './paths.ts';

/** A router that the tree reaches. */
interface Reached {
  readonly cost: number;
  readonly hops: Hops;
  readonly flags: number;
}

export class Tree {
  readonly lsas: readonly Lsa[];
  readonly graph: AreaGraph;
  /** The indexes of its vertices, nearest first, from the root. Empty until the router has an LSA. */
  readonly order: readonly number[];
  readonly parents: readonly (readonly number[])[];
  readonly costs: Uint32Array;
  /** Empty for the root, and for what lies behind an adjacency that has only just been lost. */
  readonly hops: Hops[];

  /** `others` are the trees of the areas that its virtual links may cross. */
  constructor(
    private readonly owner: Router,
    readonly area: Area,
    private readonly paths: Paths,
    private readonly others: readonly Tree[] = [],
  ) {
    this.lsas = area.database.live();
    this.graph = graphOf(this.lsas, owner.version.graph);
    const { vertices, routers } = this.graph;
    const root = routers.get(owner.id);
    const { order, parents } = root === undefined ? { order: [], parents: [] } : this.graph.search(root);
    this.order = order;
    this.parents = parents;
    this.costs = new Uint32Array(vertices.length);
    this.hops = vertices.map(() => NO_HOPS);
    for (const index of order) {
      for (const parent of parents[index]) {
        const cost = vertices[parent].edges.get(index)!;
        const hops =
          parent === root
            ? this.firstHops(vertices[root], vertices[index], cost)
            : this.inherited(parent, vertices[index]);
        this.costs[index] = this.costs[parent] + cost;
        this.hops[index] = paths.union(this.hops[index], hops);
      }
    }
  }

  /** Another router, if it can be reached, forwards, and sets the `wanted` flags in its router-LSA. */
  router(id: Ipv4, wanted = 0): Reached | undefined {
    const index = this.graph.routers.get(id);
    if (index === undefined || this.hops[index] === NO_HOPS) return undefined;
    const { flags, isDeadEnd } = this.graph.vertices[index];
    if (isDeadEnd) return undefined;
    return (flags & wanted) === wanted
      ? { cost: this.costs[index], hops: this.hops[index], flags }
      : undefined;
  }

  private firstHops(root: Vertex, child: Vertex, cost: number): Hops {
    const links = root.links.filter((link) => leadsTo(link, child) && link.metric === cost);
    const hops: NextHop[] = [];
    for (const iface of this.area.database.interfaces) {
      if (iface.state !== 'Down' && links.some(({ data }) => data === iface.id))
        hops.push(...this.hopsOver(iface, child));
    }
    return this.paths.hops(hops);
  }

  private hopsOver(iface: OspfInterface, child: Vertex): Hops {
    if (child.isNetwork) return [{ via: UNSPECIFIED, iface: iface.link }];
    const full = iface.neighbors.filter((neighbor) => neighbor.id === child.id && neighbor.full);
    const { virtual } = iface.config;
    if (virtual && full.length > 0)
      return this.others.find(({ area }) => area.id === virtual.transit)?.router(virtual.peer)?.hops ?? [];
    return full.map(({ address }) => ({ via: address, iface: iface.link }));
  }

  /** Across a LAN that the root is on, the next hop is the child's own address there. */
  private inherited(parent: number, child: Vertex): Hops {
    const hops = this.hops[parent];
    if (hops.length === 0 || hops[0].via !== UNSPECIFIED) return hops;
    const links = child.links.filter((link) => leadsTo(link, this.graph.vertices[parent]));
    // FRR then leaves out a detour of equal cost onto the LAN.
    const usable = this.owner.config.followsRfc ? hops : hops.filter(({ via }) => via === UNSPECIFIED);
    const across = (iface: Device): Hops => {
      const interfaces = this.area.database.interfaces.filter(({ link }) => link === iface);
      const addresses = links.flatMap(
        (link) => this.owner.version.graph.nextHopTo(child, link, interfaces) ?? [],
      );
      return addresses.map((via) => ({ via, iface }));
    };
    return this.paths.hops(usable.flatMap((hop) => (hop.via === UNSPECIFIED ? across(hop.iface) : hop)));
  }
}

/** The tree of each area that the router is attached to, lowest first. */
export function growTrees(router: Router, paths: Paths): Tree[] {
  const areas = router.activeAreas;
  const others = areas.filter(({ id }) => id !== BACKBONE).map((area) => new Tree(router, area, paths));
  return areas.length > others.length ? [new Tree(router, areas[0], paths, others), ...others] : others;
}

// An area's router- and network-LSAs as a directed graph (RFC 2328 §2.1), on which graphology runs Dijkstra.
import type { Ipv4, Prefix } from '../../../wire/address.ts';
import { LINK_TYPE, type RouterLink } from '../../../wire/ospf/lsa-body.ts';
import type { Lsa } from '../../../wire/ospf/lsa.ts';
import type { Stub } from '../origination/links.ts';
import type { GraphReader } from '../version.ts';
import type { Linked, Search } from './dijkstra.ts';

let library: typeof import('./dijkstra.ts') | undefined;

/** Must have finished before the first graph is made. A lab without OSPF never pays for it. */
export async function loadGraphLibrary(): Promise<void> {
  library ??= await import('./dijkstra.ts');
}

/** A router, or a transit network. */
export interface Vertex extends Linked {
  readonly lsa: Lsa;
  /** What links to it name it by: a router's ID, or the handle of a network's Designated Router. */
  readonly id: Ipv4;
  /** Of a network in OSPFv3: its Designated Router's interface ID. */
  readonly interfaceId: number | undefined;
  /** Of a network in OSPFv2. In OSPFv3 its prefixes are its `stubs`. */
  readonly prefix: Prefix | undefined;
  /** A router that forwards nothing for others, by OSPFv3's R and V6 bits. */
  readonly isDeadEnd: boolean;
  /** The IDs of a network's routers. */
  readonly attached: readonly Ipv4[];
  /** A router's, as `ROUTER_FLAG`. */
  readonly flags: number;
  /** A router's links. */
  readonly links: readonly RouterLink[];
  readonly stubs: readonly Stub[];
}

export function leadsTo({ type, id, farInterface }: RouterLink, vertex: Vertex): boolean {
  if (id !== vertex.id) return false;
  if (vertex.isNetwork) return type === LINK_TYPE.transit && farInterface === vertex.interfaceId;
  return type === LINK_TYPE.pointToPoint || type === LINK_TYPE.virtual;
}

/** The cost of a router's cheapest link to a vertex, or Infinity. */
function costBetween({ links }: Vertex, to: Vertex): number {
  return links.reduce((least, link) => (leadsTo(link, to) ? Math.min(least, link.metric) : least), Infinity);
}

export class AreaGraph {
  readonly vertices: readonly Vertex[];
  /** The index of each router's vertex, by its ID. */
  readonly routers = new Map<Ipv4, number>();
  private readonly lsas: ReadonlySet<Lsa>;
  readonly search: Search;

  constructor(lsas: readonly Lsa[], reader: GraphReader) {
    this.lsas = new Set(lsas);
    // Sorted, so that nothing depends on the order in which a router happened to learn them.
    this.vertices = reader.vertices(
      lsas.toSorted((a, b) => a.type - b.type || a.id - b.id || a.router - b.router),
    );
    for (const [index, { id, isNetwork }] of this.vertices.entries()) {
      if (!isNetwork) this.routers.set(id, index);
    }
    for (const index of this.vertices.keys()) this.connect(index);
    this.search = library!.searchOver(this.vertices);
  }

  isMadeOf(lsas: readonly Lsa[]): boolean {
    return lsas.length === this.lsas.size && lsas.every((lsa) => this.lsas.has(lsa));
  }

  /** A link counts only if both ends advertise it (§16.1, step 2b). */
  private connect(index: number): void {
    const vertex = this.vertices[index];
    for (const attached of vertex.attached) {
      const other = this.routers.get(attached);
      if (other === undefined) continue;
      const cost = costBetween(this.vertices[other], vertex);
      if (cost === Infinity) continue;
      vertex.edges.set(other, 0);
      if (!this.vertices[other].isDeadEnd) this.vertices[other].edges.set(index, cost);
    }
    for (const link of vertex.isDeadEnd ? [] : vertex.links) {
      const other = this.routers.get(link.id);
      if (other === undefined || !leadsTo(link, this.vertices[other])) continue;
      if (!this.vertices[other].links.some((back) => back.type === link.type && back.id === vertex.id))
        continue;
      vertex.edges.set(other, Math.min(link.metric, vertex.edges.get(other) ?? Infinity));
    }
  }
}

/** The latest graphs, by a digest of their LSAs: routers whose databases agree share one. */
const graphs = new Map<number, AreaGraph>();
const MOST_GRAPHS = 128;
const MOST_VERTICES = 16_384;

function remember(digest: number, graph: AreaGraph): AreaGraph {
  graphs.delete(digest);
  // At least a few, however large they are.
  const room = Math.max(4, Math.min(MOST_GRAPHS, MOST_VERTICES / graph.vertices.length));
  for (const oldest of graphs.keys()) {
    if (graphs.size < room) break;
    graphs.delete(oldest);
  }
  graphs.set(digest, graph);
  return graph;
}

export function graphOf(database: readonly Lsa[], reader: GraphReader): AreaGraph {
  const lsas = database.filter((lsa) => reader.describesLinks(lsa));
  const digest = lsas.reduce((sum, lsa) => (sum + Math.imul(lsa.id ^ lsa.sequence, lsa.checksum)) | 0, 0);
  const known = graphs.get(digest);
  return known?.isMadeOf(lsas) ? known : remember(digest, new AreaGraph(lsas, reader));
}

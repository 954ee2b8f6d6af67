// An area's router- and network-LSAs as a directed graph (RFC 2328 §2.1), on which graphology runs Dijkstra.
import type { DirectedGraph } from 'graphology';
import type { createDijkstraIndexedBrandes } from 'graphology-shortest-path/indexed-brandes.js';
import type { Address, Prefix } from '../../wire/address.ts';
import { LINK_TYPE, type RouterLink } from '../../wire/ospf/lsa-body.ts';
import { type Lsa, prefixOfMask } from '../../wire/ospf/lsa.ts';

let library: { Graph: typeof DirectedGraph; dijkstra: typeof createDijkstraIndexedBrandes } | undefined;

/** Must have finished before the first graph is made. A lab without OSPF never pays for it. */
export async function loadGraphLibrary(): Promise<void> {
  if (library) return;
  const { DirectedGraph: Graph } = await import('graphology');
  const { createDijkstraIndexedBrandes: dijkstra } = await import('graphology-shortest-path/indexed-brandes.js');
  library = { Graph, dijkstra };
}

/** A router, or a transit network. */
export interface Vertex {
  readonly lsa: Lsa;
  /** A network's own prefix. A router has none. */
  readonly network: Prefix | undefined;
  /** A router's links. */
  readonly links: readonly RouterLink[];
  readonly stubs: readonly { readonly prefix: Prefix; readonly cost: number }[];
  /** The cost to each vertex that links back to this one, by its index. */
  readonly edges: Map<number, number>;
}

function vertexOf(lsa: Lsa): Vertex {
  const { body } = lsa;
  const links = body.kind === 'router' ? body.links : [];
  const stubs = links
    .filter(({ type }) => type === LINK_TYPE.stub)
    .map(({ id, data, metric }) => ({ prefix: prefixOfMask(id, data), cost: metric }));
  const network = body.kind === 'network' ? prefixOfMask(lsa.id, body.mask) : undefined;
  return { lsa, network, links, stubs, edges: new Map() };
}

/** The cost of a vertex's cheapest link to `id`, or Infinity. */
function costTo({ links }: Vertex, type: number, id: Address): number {
  return links.reduce((least, link) => (link.type === type && link.id === id ? Math.min(least, link.metric) : least), Infinity);
}

export class AreaGraph {
  readonly vertices: readonly Vertex[];
  /** The index of each router's vertex, by its ID. */
  readonly routers = new Map<Address, number>();
  private readonly lsas: ReadonlySet<Lsa>;
  private readonly dijkstra: ReturnType<typeof createDijkstraIndexedBrandes>;

  constructor(lsas: readonly Lsa[]) {
    this.lsas = new Set(lsas);
    // Sorted, so that nothing depends on the order in which a router happened to learn them.
    this.vertices = lsas.toSorted((a, b) => a.type - b.type || a.id - b.id || a.router - b.router).map(vertexOf);
    for (const [index, { lsa, network }] of this.vertices.entries()) {
      if (network === undefined) this.routers.set(lsa.id, index);
    }
    for (const index of this.vertices.keys()) this.connect(index);
    this.dijkstra = library!.dijkstra(this.weighted(), 'weight');
  }

  isMadeOf(lsas: readonly Lsa[]): boolean {
    return lsas.length === this.lsas.size && lsas.every((lsa) => this.lsas.has(lsa));
  }

  /** The vertices that `root` reaches, nearest first, and each one's parents on all its shortest paths. */
  search(root: number): { order: number[]; parents: number[][] } {
    const [stack, parents] = this.dijkstra(root);
    const order: number[] = [];
    // This also empties the stack, which the library would otherwise overflow on the next run.
    while (stack.size > 0) order.push(stack.pop()!);
    return { order: order.reverse(), parents: [...parents] };
  }

  /** A link counts only if both ends advertise it (§16.1, step 2b). */
  private connect(index: number): void {
    const vertex = this.vertices[index];
    const { id, body } = vertex.lsa;
    for (const attached of body.kind === 'network' ? body.routers : []) {
      const other = this.routers.get(attached);
      if (other === undefined) continue;
      const cost = costTo(this.vertices[other], LINK_TYPE.transit, id);
      if (cost === Infinity) continue;
      vertex.edges.set(other, 0);
      this.vertices[other].edges.set(index, cost);
    }
    for (const link of vertex.links) {
      const other = link.type === LINK_TYPE.pointToPoint ? this.routers.get(link.id) : undefined;
      if (other === undefined || costTo(this.vertices[other], LINK_TYPE.pointToPoint, id) === Infinity) continue;
      vertex.edges.set(other, Math.min(link.metric, vertex.edges.get(other) ?? Infinity));
    }
  }

  private weighted(): DirectedGraph {
    const graph = new library!.Graph();
    // Keys that do not look like numbers keep the order in which they were added.
    for (const index of this.vertices.keys()) graph.addNode(`v${index}`);
    for (const [from, { edges, network }] of this.vertices.entries()) {
      for (const [to, cost] of edges) {
        // A network must be settled before the routers on it, though they are no further (§16.1, step 3).
        // So costs are doubled, and one unit moves from the way into a network to the way out.
        const toNetwork = this.vertices[to].network === undefined ? 0 : 1;
        const weight = network === undefined ? 2 * Math.max(cost, 1) - toNetwork : 1;
        graph.addEdge(`v${from}`, `v${to}`, { weight });
      }
    }
    // The library's index overflows at exactly 256 or 65,536 edges. Edges come in pairs, so one more avoids both.
    graph.mergeEdge('spare', 'spare too', { weight: 1 });
    return graph;
  }
}

/** The latest graphs, by a digest of their LSAs: routers whose databases agree share one. */
const graphs = new Map<number, AreaGraph>();
const MAX_GRAPHS = 16;

export function graphOf(database: readonly Lsa[]): AreaGraph {
  const lsas = database.filter(({ body, id, router }) => body.kind === 'network' || (body.kind === 'router' && id === router));
  const digest = lsas.reduce((sum, lsa) => (sum + Math.imul(lsa.id ^ lsa.sequence, lsa.checksum)) | 0, 0);
  const known = graphs.get(digest);
  const graph = known?.isMadeOf(lsas) ? known : new AreaGraph(lsas);
  graphs.delete(digest);
  graphs.set(digest, graph);
  if (graphs.size > MAX_GRAPHS) graphs.delete(graphs.keys().next().value!);
  return graph;
}

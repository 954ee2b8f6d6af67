// Back links and PageRank. A topology's `program` takes the place of this one.
import { DirectedGraph } from 'graphology';
import { type Host, serveRpc } from '../../../host/index.ts';
import type { RankerApi, Ranking } from './interface.ts';

interface RankerSettings {
  readonly port: number;
  readonly damping: number;
}

/** It stops when the ranks change by less than this in a round, on average. */
const TOLERANCE = 1e-12;

/** A page has one vote for each other page, however often it links to it, and none for itself. */
function linkGraph(links: readonly number[][]): DirectedGraph {
  const graph = new DirectedGraph();
  for (const page of links.keys()) graph.addNode(page);
  for (const [page, targets] of links.entries()) {
    for (const target of targets) if (target !== page) graph.mergeEdge(page, target);
  }
  return graph;
}

/** PR(A) = (1 − d) + d · Σ PR(T) / C(T), over the pages T that link to A, where T has C(T) links. */
export function pageRank(links: readonly number[][], damping: number): Ranking {
  const graph = linkGraph(links);
  const backLinks = graph.mapNodes((page) => graph.inNeighbors(page).map(Number));
  const linkCounts = graph.mapNodes((page) => graph.outDegree(page));
  let ranks = links.map(() => 1);
  for (let change = Infinity; change > TOLERANCE * ranks.length;) {
    const votes = ranks.map((rank, page) => rank / linkCounts[page]);
    const next = backLinks.map(
      (from) => 1 - damping + damping * from.reduce((sum, page) => sum + votes[page], 0),
    );
    change = next.reduce((sum, rank, page) => sum + Math.abs(rank - ranks[page]), 0);
    ranks = next;
  }
  return { ranks, backLinks };
}

export function ranker(host: Host, { port, damping }: RankerSettings): void {
  serveRpc<RankerApi>(host, { port }, { rank: (links) => pageRank(links, damping) });
}

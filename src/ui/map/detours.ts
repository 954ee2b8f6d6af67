// A link that ran straight through another node would look like two links of that node.
import type { Point } from '../../text/grid.ts';
import type { MapGraph } from './folds.ts';

/** Only a small graph is put in rows and columns. In a larger one, hardly any three vertices are in line. */
export const SMALL = { order: 48, size: 80 };
const ROUNDING = 1e-9;

function isBetween(a: Point, b: Point, point: Point): boolean {
  const distance = (from: Point, to: Point): number => Math.hypot(to.x - from.x, to.y - from.y);
  return point !== a && point !== b && distance(a, point) + distance(point, b) - distance(a, b) < ROUNDING;
}

/** The keys of the edges that have to bend round a vertex. */
export function detoursIn(graph: MapGraph, layout: ReadonlyMap<string, Point>): Set<string> {
  if (graph.order > SMALL.order || graph.size > SMALL.size) return new Set();
  const points = [...layout.values()];
  return new Set(
    graph.filterEdges((_key, _edge, source, target) =>
      points.some((point) => isBetween(layout.get(source)!, layout.get(target)!, point)),
    ),
  );
}

// A small network looks best in rows and columns, where most links can be drawn in box characters.
import { Random } from '../../sim/random.ts';
import type { Work } from '../../sim/work.ts';
import type { Point } from '../../text/grid.ts';

/** The smallest lattice is the one that fits 80x24, where its columns are this many cells apart. */
const LEAST_SIDE = 6;
const PITCH = 13;
const PLACES_PER_VERTEX = 1.6;
const MOVES_PER_VERTEX = 600;
const HEAT = { first: 3, last: 0.15 };
/** What each flaw costs, where a level link between neighbouring places costs 1. */
const COST = { slant: 2.2, row: 0.7, crossing: 5, throughLabel: 12, labelsTouch: 6 };

type Pair = readonly [number, number];

/** Its sign says which side of the line the point is on. */
function sideOf(from: Point, to: Point, point: Point): number {
  return (to.x - from.x) * (point.y - from.y) - (to.y - from.y) * (point.x - from.x);
}

function crosses(a: Point, b: Point, c: Point, d: Point): boolean {
  return sideOf(a, b, c) * sideOf(a, b, d) < 0 && sideOf(c, d, a) * sideOf(c, d, b) < 0;
}

/** Whether the line from `a` to `b` runs through a label. */
function pierces(a: Point, b: Point, label: Point, width: number): boolean {
  if (a.y === b.y) return label.y === a.y && (label.x - a.x) * (label.x - b.x) < 0;
  if ((label.y - a.y) * (label.y - b.y) > 0) return false;
  const slope = (b.x - a.x) / (b.y - a.y);
  const miss = Math.abs(a.x + slope * (label.y - a.y) - label.x);
  // At the row of one of its ends, it only matters on the side that it leaves by.
  const within = (label.x - a.x) * (label.x - b.x) <= 0;
  return within && miss < width / PITCH / 2 + Math.abs(slope) / 4;
}

class Lattice {
  readonly side: number;
  readonly points: Point[] = [];
  private readonly owners = new Map<number, number>();
  private readonly edgesAt: Pair[][];

  constructor(
    start: readonly Point[],
    private readonly widths: readonly number[],
    private readonly edges: readonly Pair[],
  ) {
    const side = (this.side = Math.max(LEAST_SIDE, Math.ceil(Math.sqrt(start.length * PLACES_PER_VERTEX))));
    this.edgesAt = start.map((_, vertex) => edges.filter((edge) => edge.includes(vertex)));
    const places = Array.from({ length: side * side }, (_, place) => ({
      x: place % side,
      y: Math.floor(place / side),
    }));
    for (const [vertex, { x, y }] of start.entries()) {
      const distance = (place: Point): number =>
        Math.hypot(place.x - x * (side - 1), place.y - y * (side - 1));
      const free = places.filter((place) => this.ownerOf(place) === undefined);
      this.put(
        vertex,
        free.reduce((a, b) => (distance(b) < distance(a) ? b : a)),
      );
    }
  }

  /** Moves a vertex, in exchange for any that is there, if that makes the picture less than `slack` worse. */
  tryMove(vertex: number, to: Point, slack: number): void {
    const [from, other] = [this.points[vertex], this.ownerOf(to)];
    const cost = (): number => this.costOf(vertex) + (other === undefined ? 0 : this.costOf(other));
    const before = cost();
    this.put(vertex, to);
    this.put(other, from);
    if (cost() < before + slack) return;
    this.put(vertex, from);
    this.put(other, to);
  }

  private ownerOf({ x, y }: Point): number | undefined {
    return this.owners.get(y * this.side + x);
  }

  private put(vertex: number | undefined, point: Point): void {
    const place = point.y * this.side + point.x;
    if (vertex === undefined) return void this.owners.delete(place);
    this.owners.set(place, vertex);
    this.points[vertex] = point;
  }

  /** Of all the flaws that the vertex has a part in. */
  private costOf(vertex: number): number {
    const { points, widths, edges } = this;
    const here = points[vertex];
    let cost = 0;
    for (const edge of this.edgesAt[vertex]) {
      const a = points[edge[0]];
      const b = points[edge[1]];
      const dx = Math.abs(a.x - b.x);
      const dy = Math.abs(a.y - b.y);
      cost += (dx * dx + dy * dy) ** 0.75 + dy * COST.row + (dx > 0 && dy > 0 ? COST.slant : 0);
      for (const other of edges) if (crosses(a, b, points[other[0]], points[other[1]])) cost += COST.crossing;
      for (let other = 0; other < points.length; other++) {
        if (points[other] !== a && points[other] !== b && pierces(a, b, points[other], widths[other]))
          cost += COST.throughLabel;
      }
    }
    for (const edge of edges) {
      const a = points[edge[0]];
      const b = points[edge[1]];
      if (a !== here && b !== here && pierces(a, b, here, widths[vertex])) cost += COST.throughLabel;
    }
    for (const x of [here.x - 1, here.x + 1]) {
      const other = x < 0 || x === this.side ? undefined : this.ownerOf({ x, y: here.y });
      if (other !== undefined && (widths[vertex] + widths[other]) / 2 + 3 > PITCH) cost += COST.labelsTouch;
    }
    return cost;
  }
}

/** Empty rows or columns at the edges are left out, and the rest run from 0 to 1. */
function spread(values: readonly number[]): number[] {
  const [low, high] = [Math.min(...values), Math.max(...values)];
  return values.map((value) => (high === low ? 0.5 : (value - low) / (high - low)));
}

/** Moves points that run from 0 to 1 onto a lattice, by simulated annealing. `widths` are of their labels. */
export function* onLattice(
  start: readonly Point[],
  widths: readonly number[],
  edges: readonly Pair[],
  effort: number,
): Work<Point[]> {
  // A short chain is at its best already.
  if (start.length <= LEAST_SIDE && start.every(({ y }) => y === 0.5)) return [...start];
  const lattice = new Lattice(start, widths, edges);
  const { points, side } = lattice;
  const random = new Random('lattice');
  const moves = effort * MOVES_PER_VERTEX * points.length;
  for (let move = 0; move < moves; move++) {
    const heat = HEAT.first * (HEAT.last / HEAT.first) ** (move / moves);
    const vertex = move % points.length;
    if (vertex === 0) yield;
    const near = (value: number): number =>
      random.integer(Math.max(0, value - 2), Math.min(side - 1, value + 2));
    const to = { x: near(points[vertex].x), y: near(points[vertex].y) };
    lattice.tryMove(vertex, to, -heat * Math.log(1 - random.fraction()));
  }
  const [xs, ys] = [spread(points.map(({ x }) => x)), spread(points.map(({ y }) => y))];
  return xs.map((x, index) => ({ x, y: ys[index] }));
}

import { forceLink, forceSimulation, type SimulationNodeDatum } from 'd3-force';
import { singleSourceLength } from 'graphology-shortest-path/unweighted.js';
import { Random } from '../../sim/random.ts';
import { atOnce, type Work } from '../../sim/work.ts';
import type { Point } from '../../text/grid.ts';
import { widthOf } from '../../text/width.ts';
import { SMALL } from './detours.ts';
import type { MapGraph } from './folds.ts';
import { onLattice } from './lattice.ts';
import { labelOf, SIGN_WIDTH } from './scene.ts';

/** Each vertex keeps its distance in hops from this many others, spread over the graph; so small ones from all. */
const MOST_PIVOTS = 30;
const TICKS = 80;
const TURNS = 72;

interface Body extends SimulationNodeDatum {
  x: number;
  y: number;
}

/** Between two vertices, by their indexes. */
interface Spring {
  source: number;
  target: number;
  hops: number;
}

/** For each pivot, the hops to every vertex. Each pivot is the vertex furthest from those before it. */
function* pivotsOf(graph: MapGraph, keys: readonly string[]): Work<Map<number, number[]>> {
  const pivots = new Map<number, number[]>();
  const nearest = keys.map(() => Infinity);
  for (let pivot = 0; pivots.size < Math.min(MOST_PIVOTS, keys.length);) {
    yield;
    const lengths = singleSourceLength(graph, keys[pivot]);
    // What is not connected is set a little beyond all that is.
    const beyond = Object.values(lengths).reduce((a, b) => Math.max(a, b)) + 2;
    const hops = keys.map((key) => lengths[key] ?? beyond);
    pivots.set(pivot, hops);
    for (const [index, count] of hops.entries()) nearest[index] = Math.min(nearest[index], count);
    pivot = nearest.indexOf(nearest.reduce((a, b) => Math.max(a, b)));
  }
  return pivots;
}

/** Stress minimisation: a spring for each pair, as long as the path between them, and weaker the longer it is. */
function* relax(bodies: Body[], springs: readonly Spring[]): Work<Point[]> {
  yield;
  // d3 changes what it is given. Copies that are made by spreading would take it three times as long.
  const force = forceLink<Body, Spring>(
    springs.map(({ source, target, hops }, index) => ({ source, target, hops, index })),
  );
  force.distance(({ hops }) => hops);
  const simulation = forceSimulation(bodies).stop().alphaDecay(0).force('springs', force);
  const longest = springs.reduce((most, { hops }) => Math.max(most, hops), 1);
  // All springs pull alike at first, which unfolds the graph; the long ones then let go.
  for (const stiffness of [longest ** 2, longest, 1, 0.2, 0.04]) {
    force.strength(({ hops }) => Math.min(0.5, stiffness / hops ** 2));
    for (let tick = 0; tick < TICKS / 5; tick++) {
      yield;
      simulation.tick();
    }
  }
  return bodies;
}

function least<Item>(items: readonly Item[], cost: (item: Item) => number): Item {
  const costs = items.map(cost);
  return items[costs.indexOf(Math.min(...costs))];
}

function extent(values: readonly number[]): { low: number; size: number } {
  const low = values.reduce((a, b) => Math.min(a, b));
  return { low, size: values.reduce((a, b) => Math.max(a, b)) - low };
}

/** Turned to lie as flat as it can, since a terminal is wide, and stretched to run from 0 to 1 both ways. */
function fitted(points: readonly Point[]): Point[] {
  const turned = Array.from({ length: TURNS }, (_, turn) => {
    const [cos, sin] = [Math.cos((Math.PI * turn) / TURNS), Math.sin((Math.PI * turn) / TURNS)];
    return points.map(({ x, y }) => ({ x: x * cos - y * sin, y: x * sin + y * cos }));
  });
  const flat = least(turned, (each) => extent(each.map(({ y }) => y)).size);
  const [xs, ys] = (['x', 'y'] as const).map((axis) => {
    const values = flat.map((point) => point[axis]);
    const { low, size } = extent(values);
    // A line of routers has no height to stretch.
    if (size < 0.4 || size < extent(flat.map(({ x }) => x)).size / 12) return values.map(() => 0.5);
    const shares = values.map((value) => (value - low) / size);
    return shares[0] > 0.5 ? shares.map((share) => 1 - share) : shares;
  });
  return xs.map((x, index) => ({ x, y: ys[index] }));
}

/**
 * Where each vertex goes, from 0 to 1 on both axes. The same graph always gives the same picture. An `effort` below 1
 * tidies a small graph less, and is that much quicker.
 */
export function* layingOut(graph: MapGraph, effort = 1): Work<Map<string, Point>> {
  const keys = graph.nodes();
  if (keys.length === 0) return new Map();
  const indexes = new Map(keys.map((key, index) => [key, index]));
  const edges = graph.mapEdges((_edge, _attributes, source, target) => ({
    source: indexes.get(source)!,
    target: indexes.get(target)!,
    hops: 1,
  }));
  const pivots = yield* pivotsOf(graph, keys);
  const distant = [...pivots].flatMap(([source, all]) =>
    all
      .map((hops, target) => ({ source, target, hops }))
      .filter(({ target, hops }) => hops > 1 && !(pivots.has(target) && target < source)),
  );
  const random = new Random('layout');
  const springs = random.shuffled([...distant, ...edges]);
  const bodies = keys.map(() => ({ x: 10 * random.fraction(), y: 10 * random.fraction() }));
  let points = fitted(yield* relax(bodies, springs));
  if (graph.order <= SMALL.order && graph.size <= SMALL.size) {
    const widths = graph.mapNodes((_, vertex) => widthOf(labelOf(vertex)) + SIGN_WIDTH);
    points = yield* onLattice(
      points,
      widths,
      edges.map(({ source, target }) => [source, target]),
      effort,
    );
  }
  return new Map(points.map((point, index) => [keys[index], point]));
}

export function layOut(graph: MapGraph): Map<string, Point> {
  return atOnce(layingOut(graph));
}

import { extent } from 'd3-array';
import { forceCollide, forceSimulation } from 'd3-force';
import { isTunnel, type Plan } from '../../feature/plan.ts';
import type { Point } from '../../text/grid.ts';
import { edgeLines, vertexLines } from '../../topology/export/diagram.ts';
import { graphOf } from '../../topology/plan/graph.ts';
import { detoursIn } from '../map/detours.ts';
import { layOut } from '../map/layout.ts';
import { ON_WHITE } from './draw/colors.ts';
import { type Cable, CELL, type Figure, place, type Shape, WHOLE } from './draw/figure.ts';
import { drawMap } from './draw/map.ts';
import { picture, tag } from './draw/markup.ts';

/** A layout that is on no lattice needs this many places for each shape, or they overlap. */
const PLACES_PER_SHAPE = 3;
/** Addresses need longer cables than the page's map has. */
const SLIDE_CELL = { width: 1.5 * CELL.width, height: 1.25 * CELL.height };

/** How far a cable bends to pass a shape, where parallel links are 1 apart. */
const DETOUR = 1.6;
const PUSHES = 80;
const SLIDE_SCALE = 1.1;

/** How many places an axis has: those of its lattice, if it has one. */
function placesAlong(values: readonly number[]): number {
  const sorted = [...new Set(values)].sort((a, b) => a - b);
  const gaps = sorted.slice(1).map((value, index) => value - sorted[index]);
  const pitch = gaps.reduce((a, b) => Math.min(a, b), Infinity);
  return Math.min(
    Math.round(1 / pitch) + 1,
    Math.max(6, Math.ceil(Math.sqrt(PLACES_PER_SHAPE * values.length))),
  );
}

/** The layout of a large network has clumps, whose shapes would hide each other at any zoom. */
function pushedApart(points: readonly Point[], columns: number, rows: number): Point[] {
  const bodies = points.map(({ x, y }) => ({ x: x * (columns - 1), y: y * (rows - 1) }));
  forceSimulation(bodies).stop().force('room', forceCollide(0.49)).tick(PUSHES);
  const [xs, ys] = (['x', 'y'] as const).map((axis) => {
    const [low = 0, high = 0] = extent(bodies, (body) => body[axis]);
    return bodies.map((body) => (high > low ? (body[axis] - low) / (high - low) : 0.5));
  });
  return xs.map((x, index) => ({ x, y: ys[index] }));
}

/** The plan in the dashboard's layout. */
export function figureOf(plan: Plan): Figure {
  const graph = graphOf(plan);
  const places = layOut(graph);
  const detours = detoursIn(graph, places);
  const layout = [...places.values()];
  const [columns, rows] = [placesAlong(layout.map(({ x }) => x)), placesAlong(layout.map(({ y }) => y))];
  const points = pushedApart(layout, columns, rows);
  const indexes = new Map(graph.nodes().map((key, index) => [key, index]));
  const shapes = graph.mapNodes((key, vertex): Shape => {
    const [name, ...notes] = vertexLines(vertex);
    const { x, y } = points[indexes.get(key)!];
    return { name, kind: vertex.kind, notes, x, y };
  });
  const cables = graph.mapEdges((key, edge, source, target): Cable => {
    const parallels = graph.edges(source, target);
    const side = parallels.indexOf(key) - (parallels.length - 1) / 2 + (detours.has(key) ? DETOUR : 0);
    return {
      segment: edge.segment.name,
      ends: [indexes.get(source)!, indexes.get(target)!],
      bend: source < target ? side : -side,
      tunnel: isTunnel(edge.segment),
      notes: edgeLines(edge),
    };
  });
  return { name: plan.name, shapes, cables, columns, rows };
}

/** The map as an SVG file, for a slide. */
export function toSvg(plan: Plan): string {
  const figure = figureOf(plan);
  const size = { width: figure.columns * SLIDE_CELL.width, height: figure.rows * SLIDE_CELL.height };
  const map = drawMap(figure, place(figure, size, WHOLE, SLIDE_SCALE), {
    palette: ON_WHITE,
    addresses: true,
  });
  return `${picture(size, plan.name, tag('rect', { ...size, fill: ON_WHITE.paper }), map).source}\n`;
}

import { groupBy } from '../../sim/group-by.ts';
import type { Point } from '../../text/grid.ts';
import { printableLine } from '../../text/printable.ts';
import { abbreviate, widthOf } from '../../text/width.ts';
import type { Vertex } from '../../topology/plan/graph.ts';
import { isInside, type Rect } from '../widgets/pane.ts';
import { detoursIn } from './detours.ts';
import type { Fold, MapGraph } from './folds.ts';

const LONGEST_LABEL = 16;
/** A label follows its sign and a space. */
export const SIGN_WIDTH = 2;
/** With fewer cells than this for each vertex in sight, labels are not moved to make room for each other. */
const CELLS_TO_SHUFFLE = 24;
/** A small network is not stretched further than this many lines from one of its rows to the next. */
const MOST_ROW_PITCH = 8;
/** How far along a wire its point is, if its middle is at a crossing. */
const OFF_CROSSING = 0.28;
const NUDGES = [0, 1, -1, 2, -2, 3, -3]
  .flatMap((y) => [0, 2, -2, 4, -4, 7, -7, 10, -10].map((x) => ({ x, y })))
  .sort((a, b) => Math.hypot(a.x, 3 * a.y) - Math.hypot(b.x, 3 * b.y));

/** What can be selected. */
export interface Item {
  readonly kind: 'node' | 'segment' | 'fold';
  readonly name: string;
}

/** What part of the layout is in sight. */
export interface Camera extends Point {
  readonly zoom: number;
}

export const WHOLE: Camera = { x: 0.5, y: 0.5, zoom: 1 };

/** A node, a LAN or a fold, in cells. */
export interface Spot extends Point {
  readonly item: Item;
  readonly kind: (Vertex | Fold)['kind'];
  readonly fold: Fold | undefined;
  readonly label: string;
  /** Where its sign and label go, if there is room for them. */
  readonly box: Rect | undefined;
}

/** A link, or a member's cable to its LAN. It runs through its own point, which parallel links do not share. */
export interface Wire extends Point {
  readonly item: Item;
  readonly ends: readonly [Spot, Spot];
  /** The node at each end, which may be in a fold. A LAN's cable has only the first. */
  readonly nodes: readonly string[];
  readonly bent: boolean;
}

export interface Scene {
  /** By the graph's keys. */
  readonly spots: ReadonlyMap<string, Spot>;
  readonly wires: ReadonlyMap<string, Wire>;
  /** How many cells the whole layout spans. */
  readonly span: Point;
  readonly crowded: boolean;
}

export function isSame(a: Item | undefined, b: Item): boolean {
  return a?.name === b.name && a.kind === b.kind;
}

function itemOf(vertex: Vertex | Fold): Item {
  if (vertex.kind === 'fold') return { kind: 'fold', name: vertex.name };
  return vertex.kind === 'lan'
    ? { kind: 'segment', name: vertex.segment.name }
    : { kind: 'node', name: vertex.node.name };
}

export function labelOf(vertex: Vertex | Fold): string {
  return abbreviate(printableLine(itemOf(vertex).name), LONGEST_LABEL);
}

/** The cells that labels have taken. */
export class Room {
  private readonly taken: Uint8Array;

  constructor(private readonly area: Rect) {
    this.taken = new Uint8Array(area.width * area.height);
  }

  /** Whether a part of one row is in sight and free, with `gap` free cells on either side. */
  isFree({ x, y, width }: Omit<Rect, 'height'>, gap = 1): boolean {
    const { area } = this;
    if (!isInside({ x, y }, area) || x + width > area.width) return false;
    return !this.row(y)
      .subarray(Math.max(0, x - gap), x + width + gap)
      .includes(1);
  }

  /** Takes it if it is free. */
  take(part: Omit<Rect, 'height'>, gap = 1): boolean {
    if (!this.isFree(part, gap)) return false;
    this.row(part.y).fill(1, part.x, part.x + part.width);
    return true;
  }

  private row(y: number): Uint8Array {
    return this.taken.subarray(y * this.area.width, (y + 1) * this.area.width);
  }
}

function wiresOf(
  graph: MapGraph,
  spots: ReadonlyMap<string, Spot>,
  detours: ReadonlySet<string>,
): Map<string, Wire> {
  const wires = new Map<string, Wire>();
  const parallels = new Map<string, number>();
  graph.forEachEdge((key, { segment, members }, source, target) => {
    const [a, b] = [spots.get(source)!, spots.get(target)!];
    const pair = [source, target].sort().join(' ');
    const count = parallels.get(pair) ?? 0;
    parallels.set(pair, count + 1);
    // Folds may be joined by any number of links, which are drawn as one.
    const nth = (a.fold || b.fold ? 0 : count) + (detours.has(key) ? 2 : 0);
    const bend = Math.ceil(nth / 2) * (nth % 2 === 0 ? -2 : 2);
    const level = Math.abs(a.x - b.x) > 2 * Math.abs(a.y - b.y);
    wires.set(key, {
      item: { kind: 'segment', name: segment.name },
      ends: [a, b],
      nodes: members.map(({ node }) => node.name),
      bent: nth > 0,
      x: Math.round((a.x + b.x) / 2) + (level ? 0 : 2 * bend),
      y: Math.round((a.y + b.y) / 2) + (level ? bend : 0),
    });
  });
  return wires;
}

/** Where wires cross at their middles, a sign or a word there might be either's. So each has its point higher up. */
function partCrossings(wires: Map<string, Wire>): Map<string, Wire> {
  const straight = [...wires].filter(([, { ends, bent }]) => !bent && !ends.some(({ fold }) => fold));
  for (const crossing of groupBy(straight, ([, { x, y }]) => `${x >> 2} ${y}`).values()) {
    for (const [key, wire] of crossing.length > 1 ? crossing : []) {
      const [top, bottom] = wire.ends.toSorted((a, b) => a.y - b.y);
      const between = (from: number, to: number): number => Math.round(from + (to - from) * OFF_CROSSING);
      wires.set(key, { ...wire, x: between(top.x, bottom.x), y: between(top.y, bottom.y) });
    }
  }
  return wires;
}

/** Puts a layout into cells. The best connected get their labels first. */
export function sceneOf(
  graph: MapGraph,
  layout: ReadonlyMap<string, Point>,
  camera: Camera,
  area: Rect,
): Scene {
  const rows = new Set([...layout.values()].map(({ y }) => y)).size;
  // The last row is kept free for an overlay's words under a label.
  const reach = {
    x: area.width - Math.min(11, area.width >> 2),
    y: Math.min(area.height - (area.height > 16 ? 4 : 2), MOST_ROW_PITCH * Math.max(1, rows - 1)),
  };
  const span = { x: reach.x * camera.zoom, y: Math.max(1, reach.y) * camera.zoom };
  const cellOf = ({ x, y }: Point): Point => ({
    x: Math.round((x - camera.x) * span.x + (area.width - 1) / 2),
    y: Math.round((y - camera.y) * span.y + (area.height - 2) / 2),
  });
  const inSight = [...layout.values()].filter((point) => isInside(cellOf(point), area)).length;
  const crowded = inSight * CELLS_TO_SHUFFLE > area.width * area.height;
  const nudges = crowded ? NUDGES.slice(0, 1) : NUDGES;
  const room = new Room(area);
  const spots = new Map<string, Spot>();
  for (const key of graph.nodes().sort((a, b) => graph.degree(b) - graph.degree(a))) {
    const vertex = graph.getNodeAttributes(key);
    const item = itemOf(vertex);
    const label = labelOf(vertex);
    const width = widthOf(label) + SIGN_WIDTH;
    const cell = cellOf(layout.get(key)!);
    const left = Math.max(0, Math.min(area.width - width, cell.x - (width >> 1)));
    const nudge = (isInside(cell, area) ? nudges : []).find((by) =>
      room.take({ x: left + by.x, y: cell.y + by.y, width }, crowded ? 6 : 2),
    );
    const box = nudge && { x: left + nudge.x, y: cell.y + nudge.y, width, height: 1 };
    const { x, y } = box ? { x: cell.x + nudge.x, y: box.y } : cell;
    const fold = vertex.kind === 'fold' ? vertex : undefined;
    spots.set(key, { x, y, item, kind: vertex.kind, fold, label, box });
  }
  const wires = wiresOf(graph, spots, detoursIn(graph, layout));
  return { spots, wires: crowded ? wires : partCrossings(wires), span, crowded };
}

/** All that can be selected, each at its cell. A LAN is selected at its switch. */
export function targetsOf({ spots, wires }: Scene): (Spot | Wire)[] {
  const links = [...wires.values()].filter(({ ends }) => ends.every(({ kind }) => kind !== 'lan'));
  return [...spots.values(), ...links];
}

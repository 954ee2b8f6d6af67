import { nice, ticks } from 'd3-array';
import type { Point } from '../../../text/grid.ts';
import { formatAmount } from '../../../text/plot.ts';
import { widthOf } from '../../../text/width.ts';
import { type Palette, THEMED } from './colors.ts';
import { COLUMN, type Markup, picture, rounded, type Size, tag } from './markup.ts';

const TEXT = 13;
export const MARGIN = { left: 50, right: 18, top: 30, bottom: 26 };
const LEGEND_ROW = 20;
const PIXELS_PER_TICK = { x: 90, y: 45 };

export interface PlotLine {
  readonly name: string;
  /** `x` is in seconds, unless the plot has another `unit`. */
  readonly points: readonly Point[];
  /** The points are not joined. */
  readonly dots?: boolean;
  /** By default, the palette's next. */
  readonly color?: string;
}

export interface Plot {
  readonly title: string;
  readonly lines: readonly PlotLine[];
  /** Of the x axis. */
  readonly unit?: string;
  /** Shaded spans of the x axis, such as the times of a fault. */
  readonly bands?: readonly { readonly from: number; readonly to: number }[];
}

interface PlotOptions extends Size {
  readonly palette?: Palette;
}

function rangeOf(values: readonly number[]): [number, number] {
  const low = values.reduce((a, b) => Math.min(a, b), values[0] ?? 0);
  const high = values.reduce((a, b) => Math.max(a, b), low);
  return [low, high > low ? high : low + 1];
}

function isFinitePoint({ x, y }: Point): boolean {
  return Number.isFinite(x) && Number.isFinite(y);
}

/** Where each name goes, in rows that wrap. */
function legendPlaces(lines: readonly PlotLine[], width: number): Point[] {
  let [x, y] = [MARGIN.left, 0];
  return lines.map(({ name }) => {
    const length = widthOf(name) * TEXT * COLUMN + 30;
    if (x > MARGIN.left && x + length > width) [x, y] = [MARGIN.left, y + LEGEND_ROW];
    x += length;
    return { x: x - length, y };
  });
}

function pathOf(points: readonly Point[], dots: boolean): string {
  const pairs = points.map(({ x, y }) => `${rounded(x)} ${rounded(y)}`);
  // A stroke of no length with round ends is a dot.
  return dots ? pairs.map((pair) => `M${pair}h0`).join('') : `M${pairs.join('L')}`;
}

/** The range of the x axis, and where a value lies on it in pixels. */
export function timeAxisOf(
  { lines }: Plot,
  width: number,
): { first: number; last: number; xOf: (x: number) => number } {
  const [first, last] = rangeOf(
    lines.flatMap(({ points }) => points.filter(isFinitePoint).map(({ x }) => x)),
  );
  const shareOf = (x: number): number => Math.max(0, Math.min(1, (x - first) / (last - first)));
  return { first, last, xOf: (x) => MARGIN.left + shareOf(x) * (width - MARGIN.left - MARGIN.right) };
}

/** A chart whose y axis includes zero. Its legend adds to the height. */
export function drawPlot({ title, lines, unit = 's', bands = [] }: Plot, options: PlotOptions): Markup {
  const { width, height, palette = THEMED } = options;
  const [left, right, top, bottom] = [MARGIN.left, width - MARGIN.right, MARGIN.top, height - MARGIN.bottom];
  const counts = {
    x: Math.max(2, width / PIXELS_PER_TICK.x),
    y: Math.max(2, height / PIXELS_PER_TICK.y - 1),
  };
  const all = lines.flatMap(({ points }) => points.filter(isFinitePoint));
  const { first, last, xOf } = timeAxisOf({ title, lines }, width);
  const [low, high] = nice(...rangeOf([0, ...all.map(({ y }) => y)]), counts.y);
  const yOf = (y: number): number => bottom - ((y - low) / (high - low)) * (bottom - top);
  const colorOf = (index: number): string => lines[index].color ?? palette.nth(index);

  const shades = bands.map(({ from, to }) =>
    tag('rect', {
      x: xOf(from),
      y: top,
      width: xOf(to) - xOf(from),
      height: bottom - top,
      fill: palette.lan,
    }),
  );
  const levels = ticks(low, high, counts.y).map((y) => [
    tag('line', {
      x1: left,
      x2: right,
      y1: yOf(y),
      y2: yOf(y),
      stroke: y === 0 ? palette.wire : palette.rule,
    }),
    tag('text', { x: left - 8, y: yOf(y) + 4, 'text-anchor': 'end' }, formatAmount(y)),
  ]);
  const times = ticks(first, last, counts.x).map((x) =>
    tag('text', { x: xOf(x), y: bottom + 18, 'text-anchor': 'middle' }, `${x}${unit}`),
  );
  const curves = lines.map(({ points, dots = points.length === 1 }, index) => {
    const placed = points.filter(isFinitePoint).map(({ x, y }) => ({ x: xOf(x), y: yOf(y) }));
    const pen = { stroke: colorOf(index), 'stroke-width': dots ? 4 : 2 };
    return placed.length > 0 && tag('path', { d: pathOf(placed, dots), ...pen });
  });
  const places = legendPlaces(lines, width);
  const legend = places.map(({ x, y }, index) => [
    tag('rect', { x, y: height + y + 3, width: 10, height: 10, rx: 3, fill: colorOf(index) }),
    tag('text', { x: x + 15, y: height + y + 13, fill: palette.ink }, lines[index].name),
  ]);

  return picture(
    { width, height: height + (places.at(-1)?.y ?? 0) + LEGEND_ROW },
    title,
    tag('text', { x: 8, y: 17, 'font-size': TEXT + 2, 'font-weight': 600, fill: palette.ink }, title),
    tag('g', { 'font-size': TEXT, fill: palette.faint }, shades, levels, times, legend),
    tag('g', { fill: 'none', 'stroke-linecap': 'round', 'stroke-linejoin': 'round' }, curves),
  );
}

// A sequence diagram: a lane for each party, and a row for each message.
import { abbreviate, truncate } from '../../../text/width.ts';
import { type Palette, THEMED } from './colors.ts';
import { COLUMN, type Content, type Markup, picture, rounded, tag } from './markup.ts';

export const ARROW_ROW = 38;
export const LANE_HEAD = 34;
const TEXT = 13;
const TIME_WIDTH = 78;
const NARROWEST_LANE = 48;

export interface Arrow {
  readonly from: string;
  /** Several for a broadcast. */
  readonly to: readonly string[];
  readonly label: string;
  /** As it is shown in the margin. */
  readonly time: string;
  /** It ends in a cross, short of where it was going. */
  readonly lost?: boolean;
  readonly color?: string;
}

interface Lanes {
  readonly names: readonly string[];
  /** The drawing is wider if the lanes need that. */
  readonly width: number;
  readonly palette?: Palette;
}

interface Geometry {
  readonly width: number;
  readonly pitch: number;
  readonly xOf: (name: string) => number;
}

function geometryOf({ names, width }: Lanes): Geometry {
  const pitch = Math.max(NARROWEST_LANE, (width - TIME_WIDTH) / Math.max(1, names.length));
  const places = new Map(names.map((name, index) => [name, TIME_WIDTH + (index + 0.5) * pitch]));
  return { width: TIME_WIDTH + pitch * names.length, pitch, xOf: (name) => places.get(name) ?? TIME_WIDTH };
}

function columnsIn(pixels: number): number {
  return Math.floor(pixels / (TEXT * COLUMN));
}

function drawArrow(arrow: Arrow, y: number, { xOf, pitch, width }: Geometry, palette: Palette): Content {
  const color = arrow.lost ? palette.bad : (arrow.color ?? palette.accent);
  const start = xOf(arrow.from);
  const others = arrow.to.filter((name) => name !== arrow.from).map(xOf);
  const ends = others.length > 0 ? others : [start + pitch * 0.45];
  const strokes = ends.map((lane) => {
    const end = rounded(arrow.lost ? start + (lane - start) * 0.75 : lane);
    const back = Math.sign(start - lane) * 8;
    const head = arrow.lost ? 'm-5 -5l10 10m0 -10l-10 10' : `m${back} -5l${-back} 5l${back} 5`;
    return `M${rounded(start)} ${y}H${end}${head}`;
  });
  const label = truncate(arrow.label, columnsIn(width - TIME_WIDTH));
  const half = (label.length * TEXT * COLUMN) / 2;
  const middle = (Math.min(start, ...ends) + Math.max(start, ...ends)) / 2;
  const x = Math.max(TIME_WIDTH + half * 0.9, Math.min(width - half * 0.9, middle));
  const halo = { stroke: palette.paper, 'stroke-width': 4, 'paint-order': 'stroke' };
  return [
    tag(
      'text',
      { x: TIME_WIDTH - 10, y: y + 4, 'text-anchor': 'end', 'font-size': TEXT - 2, fill: palette.faint },
      arrow.time,
    ),
    tag('path', {
      d: strokes.join(''),
      fill: 'none',
      stroke: color,
      'stroke-width': 2,
      'stroke-linecap': 'round',
    }),
    tag('circle', { cx: start, cy: y, r: 3.5, fill: color }),
    tag(
      'text',
      { x, y: y - 8, 'text-anchor': 'middle', fill: palette.ink, ...halo },
      label,
      tag('title', {}, arrow.label),
    ),
  ];
}

/** The lanes' names. They are a picture by themselves, so that they can stay while the rows scroll. */
export function drawLaneHeads(lanes: Lanes): Markup {
  const { names, palette = THEMED } = lanes;
  const { width, pitch, xOf } = geometryOf(lanes);
  const size = pitch < 1.4 * NARROWEST_LANE ? TEXT - 2 : TEXT;
  const heads = names.map((name) =>
    tag(
      'text',
      { x: xOf(name), y: 22 },
      abbreviate(name, columnsIn((pitch * TEXT) / size)),
      tag('title', {}, name),
    ),
  );
  const style = { 'font-size': size, 'font-weight': 600, 'text-anchor': 'middle', fill: palette.ink };
  return picture({ width, height: LANE_HEAD }, names.join(', '), tag('g', style, heads));
}

export function drawArrows(arrows: readonly Arrow[], lanes: Lanes): Markup {
  const { names, palette = THEMED } = lanes;
  const geometry = geometryOf(lanes);
  const height = arrows.length * ARROW_ROW;
  const lifelines = names.map((name) => `M${rounded(geometry.xOf(name))} 0V${height}`).join('');
  const rows = arrows.map((arrow, row) => drawArrow(arrow, (row + 1) * ARROW_ROW - 11, geometry, palette));
  return picture(
    { width: geometry.width, height },
    'Sequence diagram',
    tag('path', { d: lifelines, stroke: palette.rule, 'stroke-width': 2 }),
    tag('g', { 'font-size': TEXT }, rows),
  );
}

/** The whole diagram, for a page with no script. */
export function drawSequence(arrows: readonly Arrow[], lanes: Lanes): Markup {
  return tag('div', { class: 'sequence' }, drawLaneHeads(lanes), drawArrows(arrows, lanes));
}

// The map, for the page and for a slide.
import type { Mark } from '../../../feature/feature.ts';
import { groupBy } from '../../../sim/group-by.ts';
import type { Point } from '../../../text/grid.ts';
import { widthOf } from '../../../text/width.ts';
import type { Palette } from './colors.ts';
import {
  along,
  type Box,
  boxOf,
  type Cable,
  curveOf,
  type Figure,
  LEAST_SCALE,
  type Placement,
  type Shape,
  SMALLEST_TEXT,
  textSizeAt,
} from './figure.ts';
import { COLUMN, type Content, rounded, tag } from './markup.ts';
import { type Patch, Patches } from './patches.ts';

/** The places along a cable that its note tries, in turn. */
const NOTE_SHARES = [0.5, 0.25, 0.75];
/** Cables whose middles are within a square of this size cross there. */
const CROSSING = 16;

/** Each is drawn in a square from -8 to 8. */
const ICONS = {
  router: 'M-7 0H7M0-7V7M-4.5-2.5L-7 0l2.5 2.5M4.5-2.5L7 0L4.5 2.5M-2.5-4.5L0-7l2.5 2.5M-2.5 4.5L0 7l2.5-2.5',
  host: 'M-7-6H7V3H-7ZM-4 7H4M0 3V7',
  switch: 'M-7-3H7L4-6M7 3H-7L-4 6',
  lan: 'M-7 0H7M-4 0V6M4 0V6M0 0V-6',
};

export type Trouble = 'down' | 'crashed' | 'paused' | 'cut off';

/** How a node, a LAN or a link is shown at some moment. */
export interface Look extends Omit<Mark, 'group'> {
  readonly trouble?: Trouble;
  readonly color?: string;
  readonly selected?: boolean;
}

interface MapStyle {
  readonly palette: Palette;
  readonly addresses: boolean;
  readonly lookOf?: (part: Shape | Cable) => Look;
}

function noteWidth(lines: readonly string[], size: number): number {
  return Math.max(...lines.map(widthOf)) * size * COLUMN * 0.95 + 4;
}

/** Small lines of text on a patch of paper, which hides the cables behind them. */
function drawNote(
  lines: readonly string[],
  { x, y }: Point,
  size: number,
  color: string,
  palette: Palette,
): Content {
  if (lines.length === 0) return undefined;
  const width = noteWidth(lines, size);
  const height = lines.length * size * 1.2;
  return [
    tag('rect', { x: x - width / 2, y: y - height / 2, width, height, rx: 3, fill: palette.paper }),
    lines.map((line, row) =>
      tag('text', { x, y: y - height / 2 + (row + 0.78) * size * 1.2, 'font-size': size, fill: color }, line),
    ),
  ];
}

function drawCable(cable: Cable, look: Look, placement: Placement, { palette }: MapStyle): Content {
  const [a, control, b] = curveOf(cable, placement).map(({ x, y }) => `${rounded(x)} ${rounded(y)}`);
  const width = Math.max(1, 2.4 * placement.scale);
  const marked = look.color !== undefined && !look.inactive && !look.trouble;
  const broken = look.trouble !== undefined || look.inactive;
  const pen = {
    stroke: look.trouble ? palette.bad : marked ? look.color : palette.wire,
    'stroke-width': marked ? 1.8 * width : width,
    'stroke-dasharray': broken ? `${rounded(3 * width)}` : cable.tunnel && `${rounded(width)}`,
  };
  return tag('path', { d: `M${a}Q${control} ${b}`, fill: 'none', ...pen }, tag('title', {}, cable.segment));
}

/** Where a note goes that is a share of the way along its cable. */
function patchOn(
  cable: Cable,
  placement: Placement,
  share: number,
  lines: readonly string[],
  size: number,
): Patch {
  const { x, y } = along(cable, placement, share);
  const [width, height] = [noteWidth(lines, size), lines.length * size * 1.2];
  // Where a level cable is too short for its note, that goes over the tops of the two shapes.
  const [start, end] = [along(cable, placement, 0), along(cable, placement, 1)];
  const shape = placement.boxes[cable.ends[0]];
  const isCramped = Math.abs(start.y - end.y) < shape.height && Math.abs(start.x - end.x) < width + size;
  return { x, y: isCramped ? y - (shape.height + height) / 2 - 1 : y, width, height };
}

/** A note moves along its cable to keep off shapes, crossings and other notes. With no room at all, it is left out. */
function drawCableNotes(
  cables: readonly Cable[],
  looks: readonly Look[],
  placement: Placement,
  style: MapStyle,
): Content {
  const { palette, addresses } = style;
  const size = Math.max(SMALLEST_TEXT - 1, 0.8 * textSizeAt(placement.scale));
  const hasNotes = placement.scale >= LEAST_SCALE.notes;
  const [shapes, notes] = [new Patches(placement), new Patches(placement)];
  for (const box of hasNotes ? placement.boxes : []) shapes.take(box);
  const middleOf = (cable: Cable): string => {
    const [, { x, y }] = curveOf(cable, placement);
    return `${Math.round(x / CROSSING)} ${Math.round(y / CROSSING)}`;
  };
  const middles = groupBy(cables, middleOf);
  return cables.map((cable, index) => {
    const { trouble, label, color } = looks[index];
    const shares = middles.get(middleOf(cable))!.length > 1 ? NOTE_SHARES.slice(1) : NOTE_SHARES;
    if (trouble === 'down')
      return drawNote(['✕'], along(cable, placement, shares[0]), 1.8 * size, palette.bad, palette);
    const lines = [...(label ? [label] : []), ...(addresses ? cable.notes : [])];
    if (!hasNotes || lines.length === 0) return undefined;
    const free = shares
      .map((share) => patchOn(cable, placement, share, lines, size))
      .filter((patch) => notes.isFree(patch));
    // At worst, a shape covers the edge of its patch, but not its letters.
    const patch =
      free.find((each) => shapes.isFree(each)) ??
      free.find((each) => shapes.isFree({ ...each, height: each.height - size }));
    if (patch) notes.take(patch);
    return patch && drawNote(lines, patch, size, label ? (color ?? palette.ink) : palette.faint, palette);
  });
}

function colorsOf(
  { kind }: Shape,
  look: Look,
  palette: Palette,
): { fill: string; edge: string; ink: string } {
  if (look.trouble === 'crashed' || look.trouble === 'down')
    return { fill: palette.paper, edge: palette.bad, ink: palette.bad };
  const color = look.trouble ? palette.notice : look.inactive ? undefined : look.color;
  if (kind === 'router')
    return { fill: color ?? palette.router, edge: color ?? palette.router, ink: palette.paper };
  if (kind === 'host') return { fill: palette.host, edge: color ?? palette.faint, ink: palette.ink };
  return {
    fill: palette.lan,
    edge: color ?? (kind === 'lan' ? palette.lan : palette.router),
    ink: kind === 'lan' ? palette.faint : palette.ink,
  };
}

function drawShape(shape: Shape, look: Look, scale: number, style: MapStyle): Content {
  const { palette, addresses } = style;
  const { fill, edge, ink } = colorsOf(shape, look, palette);
  const ring = { fill: 'none', stroke: palette.accent, 'stroke-width': 2.5 };
  const ownScale = look.selected ? Math.max(scale, LEAST_SCALE.names) : scale;
  const { width, height, label, textSize: size, iconWidth: icon } = boxOf(shape, shape, ownScale);
  if (label === '')
    return tag('circle', {
      r: width / 2,
      fill: look.trouble || look.color ? edge : fill,
      stroke: shape.kind === 'lan' ? palette.wire : edge,
    });
  const box = (grown: number): Record<string, number> => ({
    x: -width / 2 - grown,
    y: -height / 2 - grown,
    width: width + 2 * grown,
    height: height + 2 * grown,
    rx: (shape.kind === 'router' ? height / 2 : size / 3) + grown,
  });
  const said = look.trouble ?? look.label;
  const notes = [...(said ? [said] : []), ...(addresses && scale >= LEAST_SCALE.notes ? shape.notes : [])];
  const noteSize = Math.max(SMALLEST_TEXT - 1, 0.8 * textSizeAt(scale));
  const below = { x: 0, y: height / 2 + 4 + notes.length * noteSize * 0.6 };
  const iconPlace = `translate(${rounded(-width / 2 + 1.05 * size)}) scale(${rounded(size / 16)})`;
  return [
    drawNote(
      notes,
      below,
      noteSize,
      look.trouble ? edge : said ? (look.color ?? palette.ink) : palette.faint,
      palette,
    ),
    look.selected && tag('rect', { ...box(4), ...ring }),
    tag('rect', { ...box(0), fill, stroke: edge, 'stroke-width': look.color || look.trouble ? 2.5 : 1.5 }),
    icon > 0 &&
      tag('path', {
        d: ICONS[shape.kind],
        transform: iconPlace,
        fill: 'none',
        stroke: ink,
        'stroke-width': 1.4,
      }),
    tag(
      'text',
      {
        x: 0.42 * icon,
        y: 0.35 * size,
        'font-size': size,
        'font-weight': shape.kind === 'router' && 600,
        fill: ink,
      },
      label,
    ),
  ];
}

/** On a small screen, a layer's label is left out where it would cover another shape. */
function fitted(look: Look, { x, y, height }: Box, { boxes, scale }: Placement): Look {
  if (!look.label || look.selected || scale >= LEAST_SCALE.notes || scale < LEAST_SCALE.names) return look;
  const size = SMALLEST_TEXT - 1;
  const width = noteWidth([look.label], size);
  const bottom = y + height / 2 + 4 + 1.2 * size;
  const isCovered = (box: Box): boolean =>
    box.y > y + height / 2 &&
    box.y - box.height / 2 < bottom &&
    Math.abs(box.x - x) < (box.width + width) / 2;
  return boxes.some(isCovered) ? { ...look, label: undefined } : look;
}

/** The content of a picture. Each shape's group has its index as `data-shape`. */
export function drawMap({ shapes, cables }: Figure, placement: Placement, style: MapStyle): Content {
  const lookOf = style.lookOf ?? ((): Look => ({}));
  const looks = cables.map(lookOf);
  const groups = shapes.map((shape, index) => {
    const { x, y } = placement.boxes[index];
    return tag(
      'g',
      { transform: `translate(${rounded(x)} ${rounded(y)})`, 'data-shape': index },
      tag('title', {}, [shape.name, ...shape.notes].join('\n')),
      drawShape(shape, fitted(lookOf(shape), placement.boxes[index], placement), placement.scale, style),
    );
  });
  return tag(
    'g',
    { 'text-anchor': 'middle', 'stroke-linejoin': 'round' },
    cables.map((cable, index) => drawCable(cable, looks[index], placement, style)),
    drawCableNotes(cables, looks, placement, style),
    groups,
  );
}

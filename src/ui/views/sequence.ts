// A sequence diagram in cells: a lane for each node, and a row for each packet.
import { FAINT, nthColor, PLAIN } from '../../text/grid.ts';
import { abbreviate, widthOf } from '../../text/width.ts';
import type { Arrow } from '../record/sequence.ts';
import { clamp } from '../widgets/list.ts';
import { type Pane, type Span, widthOfSpans } from '../widgets/pane.ts';
import { BAD, formatTime, protocolStyle, SELECTED } from '../widgets/theme.ts';

const LANE_WIDTH = { least: 3, tight: 4, roomy: 8, most: 14 };
/** The lanes take at most this share of the width, unless they are very many. The rest is for the labels. */
const LANES_SHARE = 0.45;
const LONGEST_NAME = 14;
const LABEL_GAP = 4;
/** Lanes make no room for what a label has beyond this, such as the records of a zone transfer. */
const LONGEST_LABEL = 90;

interface Diagram {
  readonly participants: readonly string[];
  readonly arrows: readonly Arrow[];
  /** The index of the selected arrow. */
  readonly selected: number;
}

function marginOf(arrows: readonly Arrow[]): number {
  return Math.max(...arrows.map(({ time }) => widthOf(formatTime(time)))) + 1;
}

/** The widest that lanes can be with all labels whole. */
function spareWidth(pane: Pane, participants: readonly string[], arrows: readonly Arrow[]): number {
  const longest = Math.min(LONGEST_LABEL, Math.max(...arrows.map((arrow) => widthOfSpans(labelOf(arrow)))));
  return Math.floor(
    (pane.width - marginOf(arrows) - LABEL_GAP - longest) / Math.max(1, participants.length - 1),
  );
}

/** The narrowest that lanes can be with all names whole, in two rows. */
function tightWidth(participants: readonly string[]): number {
  return Math.max(LANE_WIDTH.tight, ...participants.slice(0, -1).map((name) => (widthOf(name) + 2) >> 1));
}

export function labelsFit(pane: Pane, participants: readonly string[], arrows: readonly Arrow[]): boolean {
  return spareWidth(pane, participants, arrows) >= tightWidth(participants);
}

/** Lanes close up for long labels. They do it in one step, so that they seldom move while the list scrolls. */
function laneWidthOf(pane: Pane, { participants, arrows }: Diagram): number {
  const room = pane.width - marginOf(arrows);
  const share = Math.floor((room * LANES_SHARE) / Math.max(1, participants.length - 1));
  const wanted = Math.max(LANE_WIDTH.roomy, room >> 3, ...participants.map((name) => widthOf(name) + 1));
  const usual = clamp(Math.min(share, wanted), LANE_WIDTH.least, LANE_WIDTH.most);
  return usual <= spareWidth(pane, participants, arrows) ? usual : Math.min(usual, tightWidth(participants));
}

/** Two rows name the lanes. Where names would touch, they take turns. */
export const HEADING_ROWS = 2;

function drawHeading(pane: Pane, columns: ReadonlyMap<string, number>, laneWidth: number): void {
  const isTight = [...columns.keys()].slice(0, -1).some((name) => widthOf(name) >= laneWidth);
  for (const [lane, [name, x]] of [...columns].entries()) {
    const room = lane === columns.size - 1 ? LONGEST_NAME : (isTight ? 2 : 1) * laneWidth - 1;
    const y = isTight ? lane % 2 : 0;
    const isClear = [x - 1, x].every((each) => pane.characters[pane.width + each] === ' ');
    if (y === 0 && isClear) pane.write(x, 1, '│', FAINT);
    pane.write(x, y, abbreviate(name, room), { ...nthColor(lane), bold: true });
  }
}

function drawArrow(pane: Pane, y: number, arrow: Arrow, columns: ReadonlyMap<string, number>): void {
  const { from, to, lost, protocol } = arrow;
  const style = protocolStyle(protocol);
  const start = columns.get(from);
  if (start === undefined) return;
  const heads = to.flatMap((node) => columns.get(node) ?? []);
  // What has reached no lane gets a stub.
  const stub = heads.length > 0 ? [] : [columns.get(lost?.place ?? '') ?? start + 2];
  const [left, right] = [Math.min(start, ...heads, ...stub), Math.max(start, ...heads, ...stub)];
  pane.write(left, y, (heads.length > 0 || lost ? '─' : '╌').repeat(right - left + 1), style);
  pane.write(start, y, '●', style);
  for (const x of heads) pane.write(x, y, x < start ? '◀' : '▶', style);
  if (lost) pane.write(stub[0], y, '✕', BAD);
}

function labelOf({ protocol, label, lost }: Arrow): Span[] {
  return [
    [lost ? `${lost.reason} ` : '', BAD],
    [label.startsWith(protocol) ? '' : `${protocol} `, protocolStyle(protocol)],
    [label, PLAIN],
  ];
}

export function mostLanes(pane: Pane): number {
  return Math.max(2, Math.floor(pane.width / (2 * LANE_WIDTH.least)));
}

export function drawSequence(pane: Pane, diagram: Diagram): void {
  const { participants, arrows, selected } = diagram;
  const margin = marginOf(arrows);
  const laneWidth = laneWidthOf(pane, diagram);
  const columns = new Map(participants.map((node, lane) => [node, margin + lane * laneWidth]));
  const labels = margin + (participants.length - 1) * laneWidth + LABEL_GAP;
  drawHeading(pane, columns, laneWidth);
  for (const [row, arrow] of arrows.entries()) {
    const y = HEADING_ROWS + row;
    pane.write(0, y, formatTime(arrow.time).padStart(margin - 1), row === selected ? SELECTED : FAINT);
    for (const x of columns.values()) pane.write(x, y, '│', FAINT);
    drawArrow(pane, y, arrow, columns);
    pane.print(labels, y, labelOf(arrow));
  }
}

import { FAINT, Grid, PLAIN, type Point, type Style } from '../../text/grid.ts';
import { printableLine } from '../../text/printable.ts';
import { truncate, widthOf } from '../../text/width.ts';
import type { Rows } from '../record/ring.ts';
import { BOLD, BORDER, SELECTED } from './theme.ts';

export interface Rect extends Point {
  readonly width: number;
  readonly height: number;
}

/** Text in one style. With `click`, it is a button. */
export type Span = readonly [text: string, style?: Style, click?: () => void];

export interface Pointer extends Point {
  readonly action: 'click' | 'drag' | 'up' | 'down';
}

interface Hotspot extends Rect {
  readonly actions: readonly Pointer['action'][];
  /** The pointer is counted from the hotspot's corner. */
  readonly handle: (pointer: Pointer) => void;
}

export function isInside({ x, y }: Point, rect: Rect): boolean {
  return x >= rect.x && x < rect.x + rect.width && y >= rect.y && y < rect.y + rect.height;
}

/** The upper part, of this share, and the rest. */
export function stack(rect: Rect, share: number): [Rect, Rect] {
  const height = Math.round(rect.height * share);
  return [
    { ...rect, height },
    { ...rect, y: rect.y + height, height: rect.height - height },
  ];
}

/** The rows that a panel's frame takes. */
export const FRAME_ROWS = 2;

/** The left part, of this share, and the rest. */
export function beside(rect: Rect, share: number): [Rect, Rect] {
  const width = Math.round(rect.width * share);
  return [
    { ...rect, width },
    { ...rect, x: rect.x + width, width: rect.width - width },
  ];
}

export function widthOfSpans(spans: readonly Span[]): number {
  return spans.reduce((sum, [text]) => sum + widthOf(printableLine(text)), 0);
}

/** Text in a column: cut or padded to its width, and followed by a space. */
export function column(text: string, width: number): string {
  const kept = truncate(printableLine(text), width);
  return kept + ' '.repeat(width - widthOf(kept) + 1);
}

/** Breaks a line between words where it can. The further lines keep its indentation, and a little more. */
export function wrap(line: string, width: number): string[] {
  if (widthOf(line) <= width) return [line];
  const margin = ' '.repeat(Math.min(line.length - line.trimStart().length + 2, width >> 1));
  const lines = [''];
  const room = width - margin.length;
  // A character may be two cells wide.
  const piece = new RegExp(`\\s*\\S{1,${Math.max(1, room >> 1)}}`, 'gu');
  const words = (line.match(/\s*\S+/g) ?? []).flatMap((word) =>
    widthOf(word.trimStart()) <= room ? word : word.match(piece)!,
  );
  for (const word of words) {
    if (widthOf(lines.at(-1) + word) > width) lines.push(margin + word.trimStart());
    else lines[lines.length - 1] += word;
  }
  return lines;
}

/** Lines of wrapped text, the first of which follows `lead`. */
export function hanging(lead: readonly Span[], [text, style]: Span, width: number): Span[][] {
  const margin = widthOfSpans(lead);
  return wrap(printableLine(text), Math.max(8, width - margin)).map((line, index) =>
    index === 0 ? [...lead, [line, style]] : [[' '.repeat(margin) + line.trimStart(), style]],
  );
}

/** Tabs for a border. Where they do not all fit, those round the chosen one are shown. */
export function tabStrip(
  names: readonly string[],
  chosen: number,
  room: number,
  choose: (index: number) => void,
): Span[] {
  const tabs = names.map((name, index): Span => [
    ` ${name} `,
    index === chosen ? SELECTED : PLAIN,
    () => choose(index),
  ]);
  let [first, end] = [0, tabs.length];
  while (end - first > 1 && widthOfSpans(tabs.slice(first, end)) + 4 > room) {
    if (chosen - first >= end - chosen) first++;
    else end--;
  }
  return [
    [first > 0 ? '‹' : '', FAINT, () => choose(first - 1)],
    ...tabs.slice(first, end),
    [end < tabs.length ? '› ' : '', FAINT, () => choose(end)],
  ];
}

/** A part of the screen: its cells, and what the mouse does there. */
export class Pane extends Grid {
  private readonly hotspots: Hotspot[] = [];
  /** What a panel shows on its upper and lower border. */
  title: readonly Span[] = [];
  note: readonly Span[] = [];

  get area(): Rect {
    return { x: 0, y: 0, width: this.width, height: this.height };
  }

  /** Whether there is room to show several things side by side. */
  get roomy(): boolean {
    return this.width >= 120 && this.height >= 30;
  }

  /** Writes spans, cut with an ellipsis at `right`. Gives the column after them. */
  print(left: number, y: number, spans: readonly Span[], right = this.width): number {
    let x = left;
    for (const [text, style = PLAIN, click] of spans) {
      const end = this.write(x, y, truncate(printableLine(text), right - x), style);
      if (click) this.onPointer(['click'], click, { x, y, width: end - x, height: 1 });
      x = end;
    }
    return x;
  }

  /** Shows the last lines of the last items, scrolled `back` by so many. Gives how far back it could go. */
  drawTail<Item>(items: Rows<Item>, linesOf: (item: Item) => Span[][], back = 0): number {
    const parts: Span[][][] = [];
    let count = 0;
    for (let index = items.end - 1; index >= items.first && count < this.height + back; index--) {
      parts.push(linesOf(items.at(index)));
      count += parts.at(-1)!.length;
    }
    const top = Math.max(0, count - this.height - back);
    const lines = parts
      .reverse()
      .flat()
      .slice(top, top + this.height);
    for (const [y, line] of lines.entries()) this.print(0, y, line);
    return count - top - lines.length;
  }

  /** Says why there is nothing to show. */
  explain(text: string): void {
    const lines = wrap(text, this.width - 4).map((line) => line.trim());
    for (const [row, line] of lines.entries()) {
      this.write((this.width - widthOf(line)) >> 1, ((this.height - lines.length) >> 1) + row, line, FAINT);
    }
  }

  onPointer(actions: Hotspot['actions'], handle: Hotspot['handle'], rect = this.area): void {
    this.hotspots.push({ ...rect, actions, handle });
  }

  onWheel(scroll: (rows: number) => void): void {
    this.onPointer(['up', 'down'], ({ action }) => scroll(action === 'up' ? -3 : 3));
  }

  /** Gives the pointer to the topmost hotspot under it. */
  point(pointer: Pointer): void {
    const spot = this.hotspots.findLast(
      (each) => each.actions.includes(pointer.action) && isInside(pointer, each),
    );
    spot?.handle({ ...pointer, x: pointer.x - spot.x, y: pointer.y - spot.y });
  }

  /** Lets `draw` fill a part of this pane. */
  part({ x, y, width, height }: Rect, draw: (pane: Pane) => void): Pane {
    const inner = new Pane(width, height);
    draw(inner);
    this.paste(x, y, inner);
    for (const spot of inner.hotspots) this.hotspots.push({ ...spot, x: spot.x + x, y: spot.y + y });
    return inner;
  }

  /** A part with a border round it. */
  panel(rect: Rect, title: string, draw: (pane: Pane) => void): void {
    const { x, y, width, height } = rect;
    if (width < 6 || height < 3) return;
    const [right, bottom] = [x + width - 1, y + height - 1];
    this.onPointer(['click', 'drag', 'up', 'down'], () => {}, rect);
    this.write(x, y, `╭${'─'.repeat(width - 2)}╮`, BORDER);
    this.write(x, bottom, `╰${'─'.repeat(width - 2)}╯`, BORDER);
    for (let row = y + 1; row < bottom; row++) {
      this.write(x, row, '│ ', BORDER);
      this.write(right - 1, row, ' │', BORDER);
    }
    const inner = this.part({ x: x + 2, y: y + 1, width: width - 4, height: height - 2 }, draw);
    this.print(x + 1, y, [[` ${title} `, BOLD], ...inner.title], right - 1);
    const left = Math.max(x + 1, right - 1 - widthOfSpans(inner.note));
    this.print(left, bottom, inner.note, right - 1);
  }
}

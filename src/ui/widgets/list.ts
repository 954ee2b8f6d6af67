import { FAINT } from '../../text/grid.ts';
import type { Binding } from '../keys.ts';
import type { Rows } from '../record/ring.ts';
import type { Pane, Span } from './pane.ts';
import { SELECTED } from './theme.ts';

export function clamp(value: number, least: number, most: number): number {
  return Math.max(least, Math.min(most, value));
}

/** The keys that move through rows. `Infinity` is all the way. */
export function movingKeys(move: (rows: number) => void, page: () => number): Binding[] {
  return [
    { keys: ['up', 'k', 'down', 'j'], label: '↑↓ jk', help: 'move', run: (nth) => move(nth < 2 ? -1 : 1) },
    { keys: ['pageup', 'pagedown'], help: 'by a page', run: (nth) => move(nth === 0 ? -page() : page()) },
    {
      keys: ['home', 'g', 'end', 'G'],
      label: 'g G',
      help: 'to the first, the last',
      run: (nth) => move(nth < 2 ? -Infinity : Infinity),
    },
  ];
}

/** A cursor in rows that grow at the end. It stays on the latest row until it is moved. */
export class Cursor {
  private rows: Rows<unknown> = { first: 0, end: 0, at: () => undefined };
  private top = 0;
  private page = 1;
  /** The row that is to stay first, although that leaves room at the end. */
  start: number | undefined;

  constructor(private chosen = Infinity) {}

  get index(): number {
    return clamp(this.chosen, this.rows.first, this.rows.end - 1);
  }

  /** `Infinity` follows the latest row. */
  moveTo(index: number): void {
    this.chosen = index >= this.rows.end ? Infinity : Math.max(index, this.rows.first);
  }

  /** Moves there, and has it shown as the first row. */
  startAt(index: number): void {
    this.moveTo(index);
    this.top = this.start = index;
  }

  keys(): Binding[] {
    return movingKeys(
      (rows) => this.moveTo(this.index + rows),
      () => this.page,
    );
  }

  of<Item>(rows: Rows<Item>): Item | undefined {
    this.rows = rows;
    return rows.end > rows.first ? rows.at(this.index) : undefined;
  }

  /** Takes the pane's rows from `y` on, and gives the indexes that they show. */
  window(pane: Pane, y: number, rows: Rows<unknown>): number[] {
    this.rows = rows;
    this.page = Math.max(1, pane.height - y);
    const { index, page } = this;
    if (this.chosen === Infinity || index < (this.start ?? 0)) this.start = undefined;
    const lowest = Math.max(rows.end - page, this.start ?? -Infinity);
    this.top = clamp(clamp(this.top, index - page + 1, index), rows.first, lowest);
    const { top } = this;
    pane.onWheel((by) => this.moveTo(this.index + by));
    pane.onPointer(['click'], (pointer) => this.moveTo(top + pointer.y), { ...pane.area, y, height: page });
    if (rows.end > rows.first) {
      pane.note = [
        [` ${index + 1} of ${rows.end}${index === rows.end - 1 ? '' : ', G for the last'} `, FAINT],
      ];
    }
    return Array.from({ length: Math.min(page, rows.end - top) }, (_, row) => top + row);
  }

  draw<Item>(pane: Pane, y: number, rows: Rows<Item>, format: (item: Item) => Span[]): void {
    for (const [row, index] of this.window(pane, y, rows).entries()) {
      const spans = format(rows.at(index));
      if (index === this.index) pane.write(0, y + row, ' '.repeat(pane.width), SELECTED);
      pane.print(0, y + row, index === this.index ? spans.map(([text]) => [text, SELECTED]) : spans);
    }
  }
}

/** Lines that are scrolled through. */
export class Scroll {
  top = 0;
  page = 1;

  by(rows: number): void {
    this.top = Math.max(0, this.top + rows);
  }

  /** Takes the pane's rows from `y` on. `more` names the keys that scroll it. */
  draw<Item>(pane: Pane, y: number, lines: readonly Item[], format: (line: Item) => Span[], more = ''): void {
    this.page = Math.max(1, pane.height - y);
    this.top = clamp(this.top, 0, lines.length - this.page);
    const shown = lines.slice(this.top, this.top + this.page);
    for (const [row, line] of shown.entries()) pane.print(0, y + row, format(line));
    pane.onWheel((rows) => this.by(rows));
    if (shown.length < lines.length) {
      pane.note = [
        [` ${this.top + 1}-${this.top + shown.length} of ${lines.length}${more && `, ${more}`} `, FAINT],
      ];
    }
  }
}

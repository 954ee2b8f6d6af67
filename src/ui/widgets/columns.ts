import { printableLine } from '../../text/printable.ts';
import { abbreviate, widthOf } from '../../text/width.ts';
import { column } from './pane.ts';

/** The columns of a list. They widen to fit what is shown and never narrow, so they keep still while it scrolls. */
export class Columns {
  private readonly widths: number[] = [];

  constructor(private readonly gap = 1) {}

  /** Call it with all the rows in sight, before any is padded. */
  widen(cells: readonly string[]): void {
    for (const [index, cell] of cells.entries())
      this.widths[index] = Math.max(this.widths[index] ?? 0, widthOf(printableLine(cell)));
  }

  /** A cell past its limit is cut in the middle, and one with a limit of 0 is left out. */
  pad(cells: readonly string[], limits: readonly number[]): string[] {
    return cells.map((cell, index) => {
      const width = Math.min(this.widths[index], limits[index]);
      return width === 0 ? '' : column(abbreviate(printableLine(cell), width), width + this.gap - 1);
    });
  }
}

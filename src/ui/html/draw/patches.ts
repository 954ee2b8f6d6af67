import type { Point } from '../../../text/grid.ts';
import type { Size } from './markup.ts';

/** Patches that overlap by less than this many pixels may pass for apart. */
const GRAIN = 4;

/** A rectangle, by its middle. */
export type Patch = Point & Size;

/** The parts of a picture that have been taken. What lies outside it is always free. */
export class Patches {
  private readonly taken = new Set<number>();

  constructor(private readonly picture: Size) {}

  isFree(patch: Patch): boolean {
    return this.cellsOf(patch).every((cell) => !this.taken.has(cell));
  }

  take(patch: Patch): void {
    for (const cell of this.cellsOf(patch)) this.taken.add(cell);
  }

  private cellsOf({ x, y, width, height }: Patch): number[] {
    const span = (middle: number, length: number, most: number): [number, number] => [
      Math.ceil(Math.max(0, middle - length / 2) / GRAIN),
      Math.floor(Math.min(most, middle + length / 2) / GRAIN),
    ];
    const [left, right] = span(x, width, this.picture.width);
    const [top, bottom] = span(y, height, this.picture.height);
    const columns = Math.floor(this.picture.width / GRAIN) + 1;
    const cells: number[] = [];
    for (let row = top; row <= bottom; row++) {
      for (let column = left; column <= right; column++) cells.push(row * columns + column);
    }
    return cells;
  }
}

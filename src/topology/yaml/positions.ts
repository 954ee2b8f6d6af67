import { type Path, valueAt } from '../../feature/document.ts';
import { firstAbove } from '../../sim/search.ts';

/** Where an entry's key and value start in the text. */
export interface Spot {
  readonly key: number;
  readonly value: number;
}

/** A large map's spots by key; where a small map's keys start, and then its values; or where a list's items start. */
type Spots = Map<string, Spot> | number[];

/** A map of at most this many keys keeps its spots in a list, which takes far less memory. */
const FEW_KEYS = 8;

/** Where each value of a document was written. */
export class Positions {
  private readonly spots = new Map<unknown, Spots>();
  private lineStarts: number[] | undefined;

  constructor(private readonly text: string) {}

  record(collection: object, spots: Spots): void {
    if (Array.isArray(spots) || spots.size > FEW_KEYS) {
      this.spots.set(collection, spots);
      return;
    }
    const inOrder = Object.keys(collection).map((key) => spots.get(key));
    this.spots.set(
      collection,
      inOrder.map((spot) => spot?.key ?? -1).concat(inOrder.map((spot) => spot?.value ?? -1)),
    );
  }

  spotIn(collection: unknown, key: string | number): Spot | undefined {
    const spots = this.spots.get(collection);
    if (!Array.isArray(spots)) return spots?.get(String(key));
    if (!Array.isArray(collection)) {
      const index = Object.keys(collection as object).indexOf(String(key));
      return index < 0 ? undefined : { key: spots[index], value: spots[spots.length / 2 + index] };
    }
    return typeof key === 'number' && key in spots ? { key: spots[key], value: spots[key] } : undefined;
  }

  /** A scalar's own offset, or the offset of a collection's key. A path is followed as far as it exists. */
  offsetOf(root: unknown, path: Path, atKey: boolean): number {
    let offset = 0;
    let value = root;
    for (const [depth, key] of path.entries()) {
      const spot = this.spotIn(value, key);
      // A list of one item may be written without its brackets.
      if (!spot && key === 0) continue;
      if (!spot) break;
      value = valueAt(value, [key]);
      const useKey = typeof value === 'object' || (atKey && depth === path.length - 1);
      const found = useKey ? spot.key : spot.value;
      if (found >= 0) offset = found;
    }
    return offset;
  }

  /** Whether a scalar that starts here is the text under a `|`. */
  isLiteralBlock(offset: number): boolean {
    const before = this.text.slice(this.text.lastIndexOf('\n', offset - 2) + 1, offset);
    return /\s\|[\d+-]*[ \t]*(?:#.*)?\r?\n$/.test(before);
  }

  lineAndColumn(offset: number): { line: number; column: number } {
    this.lineStarts ??= [
      0,
      ...Array.from(this.text.matchAll(/\r\n?|\n/g), (end) => end.index + end[0].length),
    ];
    const line = Math.max(1, firstAbove(this.lineStarts, offset));
    return { line, column: offset - this.lineStarts[line - 1] + 1 };
  }
}

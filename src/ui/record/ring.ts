import { Fifo } from '../../sim/fifo.ts';

/** Items that keep their index while older ones are forgotten: `first` up to, but not including, `end`. */
export interface Rows<Item> {
  readonly first: number;
  readonly end: number;
  at(index: number): Item;
}

export function rowsOf<Item>(items: readonly Item[]): Rows<Item> {
  return { first: 0, end: items.length, at: (index) => items[index] };
}

/** The latest items of a stream, up to a total weight. */
export class Ring<Item> implements Rows<Item> {
  first = 0;
  /** The index of the first item since the script's latest caption. */
  sceneStart = 0;
  private readonly items = new Fifo<Item>();
  private weight = 0;

  constructor(
    private readonly limit: number,
    private readonly weigh: (item: Item) => number = () => 1,
    private readonly forgotten?: (item: Item) => void,
  ) {}

  get end(): number {
    return this.first + this.items.length;
  }

  at(index: number): Item {
    return this.items.at(index - this.first)!;
  }

  push(item: Item): void {
    this.items.push(item);
    this.weight += this.weigh(item);
    while (this.weight > this.limit) {
      const oldest = this.items.shift()!;
      this.weight -= this.weigh(oldest);
      this.first++;
      this.forgotten?.(oldest);
    }
  }

  filter(matches: (item: Item) => boolean): Item[] {
    const found: Item[] = [];
    for (let index = this.first; index < this.end; index++) {
      if (matches(this.at(index))) found.push(this.at(index));
    }
    return found;
  }
}

const SIEVE_MILLISECONDS = 4;
/** A test may have to decode a long frame, so the clock is read often. */
const TESTS_AT_ONCE = 8;

/** The items of a ring that match. It looks through them a little at a time, so that keys are not kept waiting. */
export class Sieve<Item> implements Rows<Item> {
  first = 0;
  private readonly found = new Fifo<number>();
  private next = 0;

  constructor(
    readonly source: Ring<Item>,
    readonly matches: (item: Item) => boolean,
  ) {}

  get end(): number {
    return this.first + this.found.length;
  }

  at(index: number): Item {
    return this.source.at(this.sourceIndex(index));
  }

  sourceIndex(index: number): number {
    return this.found.at(index - this.first)!;
  }

  get hasSeenAll(): boolean {
    return this.next >= this.source.end;
  }

  /** Call this before reading. */
  catchUp(): void {
    const { source, found } = this;
    for (; found.length > 0 && found.at(0)! < source.first; this.first++) found.shift();
    const deadline = performance.now() + SIEVE_MILLISECONDS;
    this.next = Math.max(this.next, source.first);
    for (let tests = 1; !this.hasSeenAll; tests++, this.next++) {
      if (tests % TESTS_AT_ONCE === 0 && performance.now() > deadline) return;
      if (this.matches(source.at(this.next))) found.push(this.next);
    }
  }
}

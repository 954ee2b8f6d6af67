import type { Nanos } from './time.ts';

const NO_ROOM = new Float64Array(0);

/** A first-in, first-out queue of times. A `Fifo` would box each one. */
export class TimeFifo {
  private ring = NO_ROOM;
  private head = 0;
  length = 0;

  /** Infinity when it is empty. */
  get first(): Nanos {
    return this.length > 0 ? this.ring[this.head] : Infinity;
  }

  push(time: Nanos): void {
    if (this.length === this.ring.length) this.grow();
    this.ring[(this.head + this.length++) & (this.ring.length - 1)] = time;
  }

  /** It must not be empty. */
  dropFirst(): void {
    this.head = (this.head + 1) & (this.ring.length - 1);
    this.length--;
  }

  clear(): void {
    this.length = 0;
  }

  private grow(): void {
    const { ring, head } = this;
    this.ring = new Float64Array(Math.max(4, 2 * ring.length));
    for (let index = 0; index < ring.length; index++) this.ring[index] = ring[(head + index) % ring.length];
    this.head = 0;
  }
}

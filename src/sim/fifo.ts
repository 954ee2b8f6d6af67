/** A first-in, first-out queue whose operations take constant time at any length. */
export class Fifo<T> {
  private ring: (T | undefined)[] = [undefined, undefined];
  private head = 0;
  length = 0;

  push(item: T): void {
    if (this.length === this.ring.length) {
      this.ring = Array.from({ length: 2 * this.length }, (_, index) => this.at(index));
      this.head = 0;
    }
    this.ring[(this.head + this.length++) & (this.ring.length - 1)] = item;
  }

  /** The item that has `index` others before it. */
  at(index: number): T | undefined {
    return index < this.length ? this.ring[(this.head + index) & (this.ring.length - 1)] : undefined;
  }

  shift(): T | undefined {
    if (this.length === 0) return undefined;
    const item = this.ring[this.head];
    this.ring[this.head] = undefined;
    this.head = (this.head + 1) & (this.ring.length - 1);
    this.length--;
    return item;
  }

  clear(): void {
    this.ring.fill(undefined);
    this.length = 0;
  }

  takeAll(): T[] {
    const all = [...this];
    this.clear();
    return all;
  }

  *[Symbol.iterator](): Iterator<T> {
    for (let index = 0; index < this.length; index++) yield this.at(index) as T;
  }
}

import { Fifo } from '../../sim/fifo.ts';

/** A promise together with the functions that settle it. */
export interface Deferred<T> {
  readonly promise: Promise<T>;
  readonly resolve: (value: T) => void;
  readonly reject: (error: unknown) => void;
}

export function deferred<T = void>(): Deferred<T> {
  let resolve!: (value: T) => void;
  let reject!: (error: unknown) => void;
  const promise = new Promise<T>((onValue, onError) => {
    resolve = onValue;
    reject = onError;
  });
  return { promise, resolve, reject };
}

/** Items for those who wait for them, both first in, first out. */
export class Queue<T> {
  private readonly items = new Fifo<T>();
  private readonly takers = new Fifo<(item: T) => void>();

  get length(): number {
    return this.items.length;
  }

  push(item: T): void {
    const taker = this.takers.shift();
    if (taker) taker(item);
    else this.items.push(item);
  }

  /** With a signal to give up, as from `host.sleep(100)`, it gives undefined then and takes no later item. */
  take(): Promise<T>;
  take(until: Promise<unknown>): Promise<T | undefined>;
  take(until?: Promise<unknown>): Promise<T | undefined> {
    if (this.items.length > 0) return Promise.resolve(this.items.shift());
    return new Promise((resolve) => {
      this.takers.push(resolve);
      void until?.then(() => {
        this.dismiss(resolve);
        resolve(undefined);
      });
    });
  }

  private dismiss(taker: (item: T) => void): void {
    for (let left = this.takers.length; left > 0; left--) {
      const next = this.takers.shift()!;
      if (next !== taker) this.takers.push(next);
    }
  }
}

/** Lets one task run at a time, in the order of asking. */
export class Mutex {
  private readonly waiting = new Fifo<() => void>();
  locked = false;

  async run<T>(task: () => T | Promise<T>): Promise<T> {
    if (this.locked) await new Promise<void>((resolve) => this.waiting.push(resolve));
    this.locked = true;
    try {
      return await task();
    } finally {
      const next = this.waiting.shift();
      this.locked = next !== undefined;
      next?.();
    }
  }
}

import type { Host } from 'hoplab/host';

type Mode = 'shared' | 'exclusive';

export class Locks {
  constructor(private readonly host: Host) {}

  /**
   * Resolves to true when the transaction has the lock, or to false if it must abort.
   * A transaction asks for one lock at a time, and may ask for one that it has already.
   */
  async acquire(id: string, key: string, mode: Mode): Promise<boolean> {
    this.host.log(id, 'asks for', key, mode);
    // TODO: wait while others are in the way. `deferred()` from hoplab/host gives a promise with its `resolve`.
    return true;
  }

  /** The transaction has committed or aborted. If it aborted, it may still be waiting for a lock. */
  releaseAll(id: string): void {
    this.host.log(id, 'has ended');
  }

  /** For `bank: show txn`. */
  status(): object[] {
    return [];
  }
}

import type { Host } from '../guest/host.ts';
import { DurableLog } from './durable-log.ts';

/** The log is rewritten when it has this many records more than twice what it needs. */
const SLACK = 1000;

/** A map in memory that a log on disk brings back after a crash. A change is safe only after `sync`. */
export class DurableMap<Value> {
  private readonly log: DurableLog<[key: string, value?: Value]>;
  private readonly map = new Map<string, Value>();
  private records = 0;
  private changed = false;
  private syncing = Promise.resolve();

  constructor(host: Host, file: string) {
    this.log = new DurableLog(host, file);
    for (const [key, value] of this.log.replay()) {
      this.records++;
      if (value === undefined) this.map.delete(key);
      else this.map.set(key, value);
    }
    // A program that was restarted without a crash may have left changes that are not yet safe.
    this.changed = this.records > 0;
  }

  get size(): number {
    return this.map.size;
  }

  get(key: string): Value | undefined {
    return this.map.get(key);
  }

  [Symbol.iterator](): Iterator<[string, Value]> {
    return this.map.entries();
  }

  set(key: string, value: Value): void {
    this.map.set(key, value);
    this.record([key, value]);
  }

  delete(key: string): void {
    if (this.map.delete(key)) this.record([key]);
  }

  /** Resolves when all changes so far are safe: at once, if they already are. */
  sync(): Promise<void> {
    if (this.changed) this.syncing = this.log.sync();
    this.changed = false;
    return this.syncing;
  }

  private record(change: [string, Value?]): void {
    this.changed = true;
    this.log.append(change);
    if (++this.records < 2 * this.map.size + SLACK) return;
    this.records = this.map.size;
    void this.log.compact(this.map);
  }
}

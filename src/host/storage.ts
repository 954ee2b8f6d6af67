import { Fifo } from '../sim/fifo.ts';
import type { Scope } from '../sim/scope.ts';
import { Signal } from '../sim/signal.ts';
import { MILLISECOND, type Nanos } from '../sim/time.ts';

/** About what a flush takes on a consumer SSD. */
const SYNC_TIME: Nanos = MILLISECOND;

class File {
  bytes = new Uint8Array(0);
  length = 0;

  /** What is added is zeros. */
  resize(length: number): void {
    if (length > this.bytes.length) {
      const larger = new Uint8Array(Math.max(length, 2 * this.bytes.length));
      larger.set(this.bytes.subarray(0, this.length));
      this.bytes = larger;
    } else if (length < this.length) {
      this.bytes.fill(0, length, this.length);
    }
    this.length = length;
  }
}

interface Flush {
  readonly start: Nanos;
  /** How many changes, counted from the first ever, it makes safe. */
  covers: number;
}

/** A node's disk: named files of bytes. Each change is kept with its undoing until a sync has covered it. */
export class Storage {
  /** Lets a test crash the node at any point that matters. */
  readonly activity = new Signal<['write' | 'sync' | 'synced']>();
  private readonly files = new Map<string, File>();
  private readonly unsynced = new Fifo<() => void>();
  private changes = 0;
  private latest: Flush | undefined;

  /** The length of all files together. */
  get used(): number {
    return [...this.files.values()].reduce((sum, file) => sum + file.length, 0);
  }

  list(): string[] {
    return [...this.files.keys()].sort();
  }

  size(name: string): number | undefined {
    return this.files.get(name)?.length;
  }

  read(name: string, offset = 0, length = Infinity): Uint8Array | undefined {
    const file = this.files.get(name);
    return file?.bytes.slice(offset, Math.min(file.length, offset + length));
  }

  /** Without an offset, at the end. */
  write(name: string, data: Uint8Array, offset?: number): void {
    const file = this.open(name);
    const { length } = file;
    const start = offset ?? length;
    const replaced = start < length ? this.read(name, start, data.length) : undefined;
    file.resize(Math.max(length, start + data.length));
    file.bytes.set(data, start);
    this.record(() => {
      if (replaced) file.bytes.set(replaced, start);
      file.resize(length);
    });
  }

  truncate(name: string, newLength: number): void {
    if (newLength === 0) return this.bind(name, new File());
    const file = this.open(name);
    const { length } = file;
    const lost = this.read(name, newLength)!;
    file.resize(newLength);
    this.record(() => {
      file.resize(length);
      if (lost.length > 0) file.bytes.set(lost, newLength);
    });
  }

  /** False if there is no such file. */
  rename(from: string, to: string): boolean {
    const file = this.files.get(from);
    if (!file) return false;
    const replaced = this.files.get(to);
    this.put(from, undefined);
    this.put(to, file);
    // One change, so that nobody sees the file with neither name.
    this.record(() => {
      this.put(to, replaced);
      this.put(from, file);
    });
    return true;
  }

  remove(name: string): void {
    if (this.files.has(name)) this.bind(name, undefined);
  }

  /** Calls `done` when all changes so far are safe. Those who ask while the disk is busy share its next flush. */
  sync(scope: Scope, done: () => void): void {
    const { now } = scope.sim;
    if (!this.latest || this.latest.start < now) {
      this.latest = { start: Math.max(now, (this.latest?.start ?? -Infinity) + SYNC_TIME), covers: 0 };
    }
    const flush = this.latest;
    flush.covers = this.changes;
    this.activity.emit('sync');
    scope.after('disk sync', flush.start + SYNC_TIME - now, () => {
      while (this.changes - this.unsynced.length < flush.covers) this.unsynced.shift();
      this.activity.emit('synced');
      done();
    });
  }

  /** A crash: undoes all that no sync has covered. */
  losePower(): void {
    for (const undo of [...this.unsynced].toReversed()) undo();
    this.unsynced.clear();
    this.latest = undefined;
  }

  erase(): void {
    this.losePower();
    this.files.clear();
  }

  private open(name: string): File {
    if (!this.files.has(name)) this.bind(name, new File());
    return this.files.get(name)!;
  }

  private bind(name: string, file: File | undefined): void {
    const before = this.files.get(name);
    this.put(name, file);
    this.record(() => this.put(name, before));
  }

  private put(name: string, file: File | undefined): void {
    if (file) this.files.set(name, file);
    else this.files.delete(name);
  }

  private record(undo: () => void): void {
    this.unsynced.push(undo);
    this.changes++;
    this.activity.emit('write');
  }
}

import { DurableMap, Fifo, type Host, type Vector } from '../../../../host/index.ts';
import { including } from '../gtids.ts';
import type { BinlogEntry } from '../protocol.ts';

interface Relayed extends BinlogEntry {
  /** Where it begins in the source's binlog. */
  readonly start: number;
}

/** What a replica has received and not yet applied, on disk. */
export class RelayLog {
  /** Covers all that it holds. */
  gtids: Vector = {};
  private readonly stored: DurableMap<Relayed>;
  private readonly keys = new Fifo<string>();
  private lastKey = 0;

  constructor(host: Host, file: string) {
    this.stored = new DurableMap(host, file);
    for (const [key, entry] of this.stored) this.remember(key, entry);
  }

  get length(): number {
    return this.keys.length;
  }

  get first(): Relayed | undefined {
    return this.length > 0 ? this.stored.get(this.keys.at(0)!) : undefined;
  }

  push(entry: Relayed): void {
    const key = String(this.lastKey + 1);
    this.stored.set(key, entry);
    this.remember(key, entry);
  }

  dropFirst(): void {
    this.stored.delete(this.keys.shift()!);
  }

  clear(): void {
    while (this.length > 0) this.dropFirst();
    this.gtids = {};
  }

  private remember(key: string, { event }: Relayed): void {
    this.lastKey = Number(key);
    this.keys.push(key);
    this.gtids = including(this.gtids, event);
  }
}

import { pack, unpack } from '../guest/data.ts';
import type { Disk } from '../guest/disk.ts';
import type { Host } from '../guest/host.ts';
import { toText } from '../guest/text.ts';

/** A long log is read this many bytes at a time, and written this many records at a time. */
const PIECE_BYTES = 2 ** 20;
const PIECE_RECORDS = 1000;

/** Records of plain data in a file, one to a line. A crash loses only a tail that was not yet synced. */
export class DurableLog<Entry> {
  private readonly disk: Disk;

  constructor(
    host: Host,
    readonly file: string,
  ) {
    this.disk = host.disk;
  }

  /** In bytes. Compacting whenever it has doubled keeps the cost of each record level. */
  get size(): number {
    return this.disk.size(this.file) ?? 0;
  }

  /** The records, oldest first. */
  *replay(): Generator<Entry> {
    let length = PIECE_BYTES;
    for (let offset = 0; offset < this.size;) {
      const piece = this.disk.read(this.file, offset, length)!;
      const end = piece.lastIndexOf(10);
      if (end >= 0) {
        for (const line of toText(piece.subarray(0, end)).split('\n')) yield unpack(line) as Entry;
        offset += end + 1;
      } else if (piece.length === length) length *= 2;
      else return;
    }
  }

  /** Adds a record, which is safe only after the next sync. */
  append(entry: Entry): void {
    this.disk.append(this.file, `${pack(entry)}\n`);
  }

  sync(): Promise<void> {
    return this.disk.sync();
  }

  /** Adds a record, and resolves when it is safe. */
  commit(entry: Entry): Promise<void> {
    this.append(entry);
    return this.sync();
  }

  /** Replaces all records, such as by a snapshot. After a crash the log is the old one or the new. */
  compact(entries: Iterable<Entry>): Promise<void> {
    const draft = `${this.file}.new`;
    this.disk.truncate(draft, 0);
    const lines: string[] = [];
    for (const entry of entries) {
      if (lines.push(`${pack(entry)}\n`) === PIECE_RECORDS) this.disk.append(draft, lines.splice(0).join(''));
    }
    this.disk.append(draft, lines.join(''));
    this.disk.rename(draft, this.file);
    return this.sync();
  }
}

import type { Runtime } from './runtime.ts';
import type { Payload } from './system.ts';
import { toText } from './text.ts';

/** The node's named files. A change shows at once, but a crash undoes all that no `sync` has covered. */
export class Disk {
  constructor(private readonly runtime: Runtime) {}

  /** Undefined if there is no such file. */
  size(name: string): number | undefined {
    return this.runtime.system.fileSize(name);
  }

  /** Undefined if there is no such file, and shorter than asked if the file ends first. */
  read(name: string, offset = 0, length?: number): Uint8Array | undefined {
    return this.runtime.system.fileRead(name, offset, length);
  }

  readText(name: string): string | undefined {
    const bytes = this.read(name);
    return bytes && toText(bytes);
  }

  /** Replaces the whole file, or with an offset only that part. A gap is filled with zeros. */
  write(name: string, data: Payload, offset?: number): void {
    if (offset === undefined) this.truncate(name, 0);
    this.runtime.system.fileWrite(name, data, offset ?? 0);
  }

  append(name: string, data: Payload): void {
    this.runtime.system.fileWrite(name, data, undefined);
  }

  truncate(name: string, length: number): void {
    this.runtime.system.fileTruncate(name, length);
  }

  /** Replaces `to`, if it exists, in one step. */
  rename(from: string, to: string): void {
    this.runtime.system.fileRename(from, to);
  }

  remove(name: string): void {
    this.runtime.system.fileRemove(name);
  }

  /** The names that start with the prefix, sorted. */
  list(prefix = ''): string[] {
    return this.runtime.system.fileList().filter((name) => name.startsWith(prefix));
  }

  /** Resolves when all changes so far, to any file, will survive a crash. Syncs end in the order of asking. */
  sync(): Promise<void> {
    return this.runtime.completion(this.runtime.system.sync());
  }
}

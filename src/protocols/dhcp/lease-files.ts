import { toBytes, toText } from '../../host/guest/text.ts';
import type { Storage } from '../../host/storage.ts';
import type { Scope } from '../../sim/scope.ts';

/** A folder on a disk, with a file of JSON for each lease. A crash undoes what was not yet synced. */
export class LeaseFiles<Entry> {
  constructor(
    private readonly disk: Storage,
    private readonly scope: Scope,
    private readonly folder: string,
  ) {}

  read(name: string): Entry | undefined {
    const bytes = this.disk.read(this.folder + name);
    return bytes && (JSON.parse(toText(bytes)) as Entry);
  }

  readAll(): Entry[] {
    const files = this.disk.list().filter((file) => file.startsWith(this.folder));
    return files.map((file) => this.read(file.slice(this.folder.length))!);
  }

  /** Without an entry, the file is removed. */
  write(name: string, entry: Entry | undefined, synced = (): void => {}): void {
    const file = this.folder + name;
    this.disk.remove(file);
    if (entry) this.disk.write(file, toBytes(JSON.stringify(entry)));
    this.disk.sync(this.scope, synced);
  }
}

import { ignoring, type Stub } from '../../../../host/index.ts';
import { byteCount, fileError, hasCode } from '../errors.ts';
import { checkName, namesOf } from '../names.ts';
import type { FileApi, Listed, Mode, Stat } from './interface.ts';
import type { Mount, MountTable, Place } from './mounts.ts';

/** All that is known of an open file is here, in the client. */
interface OpenFile {
  readonly path: string;
  readonly mode: Mode;
  readonly mount: Mount;
  readonly file: unknown;
  position: number;
}

/** 0 to 2 are taken in Unix. */
const FIRST_DESCRIPTOR = 3;

/** The calls of Unix, on whichever volume a path leads to. */
export class FileCalls implements Stub<FileApi> {
  readonly opened = new Map<number, OpenFile>();
  private nextDescriptor = FIRST_DESCRIPTOR;

  constructor(private readonly mounts: MountTable) {}

  async open(path: string, mode: Mode): Promise<number> {
    const place = await this.mounts.placeOf(path);
    const { mount, found } = place;
    if (found?.type === 'directory') throw fileError('is-directory', path);
    if (!found && mode !== 'w' && mode !== 'a') throw fileError('no-entry', path);
    const file = found?.file ?? (await this.create(place).catch(ignoring('exists')));
    // Another client made it first.
    if (file === undefined) return this.open(path, mode);
    if (found && mode === 'w') await mount.volume.empty(file);
    mount.volume.open(file);
    const descriptor = this.nextDescriptor++;
    this.opened.set(descriptor, { path, mode, mount, file, position: 0 });
    if (!found || mode === 'w') await mount.volume.sync?.();
    return descriptor;
  }

  async read(descriptor: number, length: number): Promise<Uint8Array> {
    const open = this.openFile(descriptor);
    const bytes = await open.mount.volume.read(open.file, open.position, byteCount('length', length));
    open.position += bytes.length;
    return bytes;
  }

  async write(descriptor: number, data: Uint8Array): Promise<void> {
    const open = this.openFile(descriptor);
    const { volume } = open.mount;
    if (open.mode === 'r') throw fileError('bad-descriptor', descriptor);
    // "Append" would not be idempotent, so the client finds the end and writes there.
    if (open.mode === 'a') open.position = (await volume.describe(open.file)).size;
    await volume.write(open.file, open.position, data).finally(() => volume.sync?.());
    open.position += data.length;
  }

  async seek(descriptor: number, position: number): Promise<void> {
    this.openFile(descriptor).position = byteCount('position', position);
  }

  async close(descriptor: number): Promise<void> {
    const { mount, file } = this.openFile(descriptor);
    this.opened.delete(descriptor);
    mount.volume.close(file);
    await mount.volume.sync?.();
  }

  async stat(path: string): Promise<Stat> {
    const { mount, file, type } = await this.mounts.resolve(path);
    return { type, ...(await mount.volume.describe(file)) };
  }

  async list(path: string): Promise<Listed[]> {
    const { mount, file, type } = await this.mounts.resolve(path);
    if (type !== 'directory') throw fileError('not-directory', path);
    const depth = namesOf(path).length;
    const points = this.mounts.under(path).flatMap(({ at }) => (at.length === depth + 1 ? at[depth] : []));
    const own = (await mount.volume.list(file)).filter(({ name }) => !points.includes(name));
    return [...own, ...points.map((name) => ({ name, type: 'directory' as const }))];
  }

  async mkdir(path: string): Promise<void> {
    const { mount, directory, name } = await this.vacancy(path);
    await mount.volume.create(directory, name, 'directory');
    await mount.volume.sync?.();
  }

  async link(existing: string, path: string): Promise<void> {
    const from = await this.mounts.resolve(existing);
    if (from.type === 'directory') throw fileError('is-directory', existing);
    const { mount, directory, name } = await this.vacancy(path);
    if (mount.volume !== from.mount.volume) throw fileError('cross-device', path);
    await mount.volume.link(directory, name, from.file);
    await mount.volume.sync?.();
  }

  async unlink(path: string): Promise<void> {
    if (this.mounts.under(path).length > 0) throw fileError('busy', path);
    const { mount, directory, name, found } = await this.mounts.placeOf(path);
    if (!found) throw fileError('no-entry', path);
    await mount.volume.unlink(directory, name, found.file).catch((error: unknown) => {
      throw hasCode(error, 'not-empty') ? fileError('not-empty', path) : error;
    });
    await mount.volume.sync?.();
  }

  private async create({ mount, directory, name }: Place): Promise<unknown> {
    checkName(name);
    return mount.volume.create(directory, name, 'file');
  }

  /** The services take a repeat for a success, so a name that is already there must be refused here. */
  private async vacancy(path: string): Promise<Place> {
    const place = await this.mounts.placeOf(path);
    if (place.found) throw fileError('exists', path);
    checkName(place.name);
    return place;
  }

  private openFile(descriptor: number): OpenFile {
    const open = this.opened.get(descriptor);
    if (!open) throw fileError('bad-descriptor', descriptor);
    return open;
  }
}

import { fileError } from '../errors.ts';
import { namesOf, pathOf, startsWith } from '../names.ts';
import type { Found, Volume } from './volume.ts';

export interface Mount {
  /** As the user would write it. */
  readonly source: string;
  readonly at: readonly string[];
  readonly volume: Volume;
  /** The volume's directory that appears there. It is looked up at each use, so a boot waits for no server. */
  readonly directory: readonly string[];
}

interface Resolved extends Found {
  readonly mount: Mount;
}

/** Where a path's last name is, or would go. */
export interface Place {
  readonly mount: Mount;
  readonly directory: unknown;
  readonly name: string;
  readonly found: Found | undefined;
}

/** The mount table, which joins volumes into one tree. A path belongs to the mount that covers most of it. */
export class MountTable {
  private readonly mounts = new Map<string, Mount>();

  get all(): Mount[] {
    return [...this.mounts.values()];
  }

  at(path: string): Mount | undefined {
    return this.mounts.get(pathOf(namesOf(path)));
  }

  /** Those at the path and below it. */
  under(path: string): Mount[] {
    const names = namesOf(path);
    return this.all.filter(({ at }) => startsWith(at, names));
  }

  add(mount: Mount): void {
    const path = pathOf(mount.at);
    if (this.under(path).length > 0) throw fileError('busy', path);
    this.mounts.set(path, mount);
  }

  remove({ at }: Mount): void {
    this.mounts.delete(pathOf(at));
  }

  mountOf(path: string): Mount {
    const names = namesOf(path);
    const covering = this.all.filter(({ at }) => startsWith(names, at));
    if (covering.length === 0) throw fileError('no-entry', path);
    return covering.reduce((best, mount) => (mount.at.length > best.at.length ? mount : best));
  }

  async resolve(path: string): Promise<Resolved> {
    const mount = this.mountOf(path);
    const names = [...mount.directory, ...namesOf(path).slice(mount.at.length)];
    return { mount, ...(await follow(mount.volume, names, path)) };
  }

  /** A mount point is found, but is in no directory that may be changed. */
  async placeOf(path: string): Promise<Place> {
    const mount = this.mountOf(path);
    const inside = namesOf(path).slice(mount.at.length);
    const name = inside.pop();
    const above = await follow(mount.volume, [...mount.directory, ...inside], path);
    if (name === undefined) return { mount, directory: undefined, name: '', found: above };
    if (above.type !== 'directory') throw fileError('not-directory', path);
    return { mount, directory: above.file, name, found: await mount.volume.lookup(above.file, name) };
  }
}

/** Looks names up one by one, from a volume's root. `path` is for the error. */
export async function follow(volume: Volume, names: readonly string[], path: string): Promise<Found> {
  let found: Found | undefined = { file: volume.root, type: 'directory' };
  for (const name of names) {
    if (found.type !== 'directory') throw fileError('not-directory', path);
    found = await volume.lookup(found.file, name);
    if (!found) throw fileError('no-entry', path);
  }
  return found;
}

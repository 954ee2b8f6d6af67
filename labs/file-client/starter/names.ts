// The calls on names, which are done for you.
import { HostError, type Stub } from 'hoplab/host';
import { type DirectoryService, type Entry, type FlatFileService, groupOf, rootOf, type Settings, type Ufid } from './protocol.ts';

export function naming(
  { mounts }: Settings,
  names: Stub<DirectoryService>,
  serverOf: (file: Ufid) => Promise<Stub<FlatFileService>>,
) {
  /** The directory that holds the path's last name, the name, and its entry if there is one. */
  async function find(path: string): Promise<{ directory: Ufid; name: string; entry?: Entry }> {
    const mount = mounts.find((each) => `${path}/`.startsWith(`${each.path}/`));
    if (!mount) throw new HostError('no-entry');
    let [directory, name] = ['', ''];
    let entry: Entry | undefined = { file: rootOf(mount.group), type: 'directory' };
    for (name of path.slice(mount.path.length).split('/').filter(Boolean)) {
      if (entry?.type !== 'directory') throw new HostError(entry ? 'not-directory' : 'no-entry');
      directory = entry.file;
      entry = await names.lookup(directory, name);
    }
    return { directory, name, entry };
  }

  async function existing(path: string) {
    const { entry, ...place } = await find(path);
    if (!entry) throw new HostError('no-entry');
    return { ...place, ...entry };
  }

  async function vacant(path: string) {
    const place = await find(path);
    if (place.entry) throw new HostError('exists');
    return place;
  }

  async function create(directory: Ufid, name: string, type: Entry['type']): Promise<Ufid> {
    const file = await (await serverOf(directory)).create(groupOf(directory));
    await names.addName(directory, name, { file, type });
    return file;
  }

  const calls = {
    async stat(path: string) {
      const { file, type } = await existing(path);
      return { type, size: (await (await serverOf(file)).getAttributes(file)).size };
    },
    async list(path: string) {
      const { file, type } = await existing(path);
      if (type !== 'directory') throw new HostError('not-directory');
      return names.getNames(file);
    },
    async mkdir(path: string) {
      const { directory, name } = await vacant(path);
      await create(directory, name, 'directory');
    },
    async link(from: string, path: string) {
      const { file, type } = await existing(from);
      if (type === 'directory') throw new HostError('is-directory');
      const { directory, name } = await vacant(path);
      await names.addName(directory, name, { file, type });
    },
    async unlink(path: string) {
      const { directory, name, file } = await existing(path);
      await names.unName(directory, name, file);
    },
  };
  return { find, create, calls };
}

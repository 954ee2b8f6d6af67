import { type Host, HostError, RpcClient } from 'hoplab/host';
import { naming } from './names.ts';
import { type DirectoryService, type FlatFileService, groupOf, type Mode, type Settings, type Ufid } from './protocol.ts';

export default function (host: Host, settings: Settings) {
  const { directoryServer, port } = settings;
  // TODO: which semantics, and how long a deadline, get through a server's restart?
  const options = { semantics: 'maybe', deadline: 1000 } as const;
  const names = new RpcClient<DirectoryService>(host, { port: port + 1, ...options }).to(directoryServer);
  const flat = new RpcClient<FlatFileService>(host, { port, ...options });
  // TODO: asking once for each group is enough.
  const serverOf = async (file: Ufid) => flat.to(await names.locate(groupOf(file)));
  const { find, create, calls } = naming(settings, names, serverOf);

  return {
    ...calls,
    async open(path: string, mode: Mode): Promise<number> {
      const { directory, name, entry } = await find(path);
      if (entry?.type === 'directory') throw new HostError('is-directory');
      if (!entry && mode !== 'w' && mode !== 'a') throw new HostError('no-entry');
      const file = entry?.file ?? (await create(directory, name, 'file'));
      // TODO: remember the file, the mode and a position under a new descriptor.
      host.log('opened', file);
      return 3;
    },
    read: async (descriptor: number, length: number): Promise<Uint8Array> => new Uint8Array(),
    async write(descriptor: number, data: Uint8Array): Promise<void> {},
    seek(descriptor: number, position: number): void {},
    close(descriptor: number): void {},
  };
}

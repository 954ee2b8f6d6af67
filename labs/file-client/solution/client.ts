import { type Host, HostError, RpcClient } from 'hoplab/host';
import { naming } from './names.ts';
import { type Attributes, type DirectoryService, type FlatFileService, groupOf, type Mode, type Settings, TRANSFER, type Ufid } from './protocol.ts';

interface Copy extends Attributes {
  checkedAt: number;
  blocks: Map<number, Uint8Array>;
}

export default function (host: Host, settings: Settings) {
  const { directoryServer, port, timeout, freshness } = settings;
  const options = { semantics: 'at-least-once', deadline: timeout } as const;
  const names = new RpcClient<DirectoryService>(host, { port: port + 1, ...options }).to(directoryServer);
  const flat = new RpcClient<FlatFileService>(host, { port, ...options });
  const servers = new Map<string, string>();
  const opened = new Map<number, { file: Ufid; mode: Mode; position: number }>();
  const copies = new Map<Ufid, Copy>();
  const { find, create, calls } = naming(settings, names, serverOf);
  let nextDescriptor = 3;

  async function serverOf(file: Ufid) {
    const group = groupOf(file);
    if (!servers.has(group)) servers.set(group, await names.locate(group));
    return flat.to(servers.get(group)!);
  }

  /** The cached copy, checked with the server unless that was done less than `age` ago. */
  async function copyOf(file: Ufid, age: number): Promise<Copy> {
    const old = copies.get(file);
    const checkedAt = host.clock.monotonic();
    if (old && checkedAt - old.checkedAt < age) return old;
    const attributes = await (await serverOf(file)).getAttributes(file);
    const copy = { ...attributes, checkedAt, blocks: old?.version === attributes.version ? old.blocks : new Map() };
    copies.set(file, copy);
    return copy;
  }

  function openFile(descriptor: number) {
    const open = opened.get(descriptor);
    if (!open) throw new HostError('bad-descriptor');
    return open;
  }

  return {
    ...calls,
    async open(path: string, mode: Mode): Promise<number> {
      const { directory, name, entry } = await find(path);
      if (entry?.type === 'directory') throw new HostError('is-directory');
      if (!entry && mode !== 'w' && mode !== 'a') throw new HostError('no-entry');
      const file = entry?.file ?? (await create(directory, name, 'file'));
      if (entry && mode === 'w') await (await serverOf(file)).truncate(file, 0);
      await copyOf(file, 0);
      opened.set(nextDescriptor, { file, mode, position: 0 });
      return nextDescriptor++;
    },
    async read(descriptor: number, length: number): Promise<Uint8Array> {
      const open = openFile(descriptor);
      const { file } = open;
      const { size, blocks } = await copyOf(file, freshness);
      const bytes = new Uint8Array(Math.max(0, Math.min(length, size - open.position)));
      for (let done = 0; done < bytes.length; ) {
        const offset = (open.position + done) % TRANSFER;
        const start = open.position + done - offset;
        if (!blocks.has(start)) blocks.set(start, await (await serverOf(file)).read(file, start, TRANSFER));
        bytes.set(blocks.get(start)!.subarray(offset, offset + bytes.length - done), done);
        done += TRANSFER - offset;
      }
      open.position += bytes.length;
      return bytes;
    },
    async write(descriptor: number, data: Uint8Array): Promise<void> {
      const open = openFile(descriptor);
      if (open.mode === 'r') throw new HostError('bad-descriptor');
      if (open.mode === 'a') open.position = (await copyOf(open.file, 0)).size;
      const server = await serverOf(open.file);
      for (let done = 0; done < data.length; done += TRANSFER) {
        await server.write(open.file, open.position + done, data.subarray(done, done + TRANSFER));
      }
      copies.delete(open.file);
      open.position += data.length;
    },
    seek(descriptor: number, position: number): void {
      openFile(descriptor).position = position;
    },
    close(descriptor: number): void {
      opened.delete(descriptor);
    },
  };
}

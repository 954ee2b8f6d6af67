// The transaction server. It is given, and cannot be changed: your work is in locks.ts.
import { type Host, HostError, serveRpc } from 'hoplab/host';
import { Locks } from './locks.ts';

interface Item {
  value: number;
  version: number;
  writer?: string;
}

export default function (host: Host, { port }: { port: number }) {
  const locks = new Locks(host);
  const items = new Map<string, Item>();
  /** The tentative writes of each open transaction. */
  const open = new Map<string, Map<string, number>>();
  let commits = 0;

  function writesOf(id: string): Map<string, number> {
    const writes = open.get(id);
    if (!writes) throw new HostError('aborted', `lost: ${id} is not open`);
    return writes;
  }

  function end(id: string): void {
    if (open.delete(id)) locks.releaseAll(id);
  }

  async function lock(id: string, key: string, mode: 'shared' | 'exclusive'): Promise<void> {
    writesOf(id);
    if (await locks.acquire(id, key, mode)) return;
    end(id);
    throw new HostError('aborted', `deadlock: ${id} was refused ${key}`);
  }

  const service = {
    open(id: string): void {
      open.set(id, new Map());
    },
    async read(id: string, key: string): Promise<Item> {
      await lock(id, key, 'shared');
      const own = writesOf(id).get(key);
      if (own !== undefined) return { value: own, version: 0, writer: id };
      return items.get(key) ?? { value: 100, version: 0 };
    },
    async write(id: string, key: string, value: number): Promise<void> {
      await lock(id, key, 'exclusive');
      writesOf(id).set(key, value);
    },
    close(id: string): number {
      const writes = writesOf(id);
      const version = ++commits;
      for (const [key, value] of writes) items.set(key, { value, version, writer: id });
      end(id);
      return version;
    },
    abort: end,
  };
  serveRpc<typeof service>(host, { port }, service);
  return { status: () => locks.status() };
}

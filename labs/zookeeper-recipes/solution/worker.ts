import { deferred, type Host, type Watcher, ZooKeeper } from 'hoplab/host';
import { ignoring, retrying } from './errors.ts';

/** Reads again each time that the watch fires. */
async function follow(read: (watcher: Watcher) => Promise<unknown>): Promise<never> {
  for (;;) {
    const changed = deferred<unknown>();
    await retrying(() => read(changed.resolve));
    await changed.promise;
  }
}

async function untilGone(zk: ZooKeeper, path: string): Promise<void> {
  const gone = deferred<unknown>();
  if (await retrying(() => zk.getData(path, gone.resolve)).catch(ignoring('no-node'))) await gone.promise;
}

/** The tickets in a line, first to last. Each is named `OWNER.SESSION-NUMBER`. */
async function lineAt(zk: ZooKeeper, path: string, watcher?: Watcher): Promise<string[]> {
  const names = await zk.getChildren(path, watcher);
  return names.sort((a, b) => Number(a.slice(-10)) - Number(b.slice(-10)));
}

/** Draws a ticket, and resolves with it when it is first. */
async function queue(zk: ZooKeeper, path: string, owner: string): Promise<string> {
  const prefix = `${owner}.${zk.id}-`;
  let inDoubt = false;
  const ticket = await retrying(async () => {
    const drawn = inDoubt && (await zk.getChildren(path)).find((name) => name.startsWith(prefix));
    inDoubt = true;
    return drawn ? `${path}/${drawn}` : zk.create(`${path}/${prefix}`, '', { ephemeral: true, sequential: true });
  });
  for (;;) {
    const line = await retrying(() => lineAt(zk, path));
    const place = line.findIndex((name) => ticket.endsWith(`/${name}`));
    if (place === 0) return ticket;
    await untilGone(zk, `${path}/${line[place - 1]}`);
  }
}

export default function (host: Host, settings: { servers: string[]; sessionTimeout: number }) {
  const known = { config: null as string | null, members: [] as string[], leader: null as string | null };
  let zk: ZooKeeper;
  let ready: Promise<unknown>;
  let elected = false;
  let held = '';

  /** A znode of this name may be left from its last session. */
  async function join(session: ZooKeeper): Promise<void> {
    const path = `/members/${host.name}`;
    for (;;) {
      await retrying(() => session.create(path, '', { ephemeral: true })).catch(ignoring('node-exists'));
      if ((await retrying(() => session.exists(path)))?.ephemeralOwner === session.id) return;
      await untilGone(session, path);
    }
  }

  function work(session: ZooKeeper): Promise<unknown> {
    return Promise.all([
      join(session),
      queue(session, '/election', host.name).then(() => (elected = true)),
      follow(async (watcher) => {
        const exists = await session.exists('/config', watcher);
        known.config = (exists && (await session.getData('/config').catch(ignoring('no-node')))?.data) ?? null;
      }),
      follow(async (watcher) => (known.members = await session.getChildren('/members', watcher))),
      follow(async (watcher) => {
        known.leader = (await lineAt(session, '/election', watcher))[0]?.split('.')[0] ?? null;
      }),
    ]);
  }

  function open(): void {
    const session = (zk = new ZooKeeper(host, settings));
    const ensure = (path: string) => retrying(() => session.create(path)).catch(ignoring('node-exists'));
    elected = false;
    ready = Promise.all(['/members', '/election', '/lock'].map(ensure));
    void ready.then(() => work(session)).catch(ignoring('session-expired'));
    void session.ended.then(open);
  }
  open();

  return {
    status: () => ({ role: elected && zk.state === 'connected' ? 'leader' : 'follower', ...known }),

    async lock(): Promise<number> {
      await ready;
      held = await queue(zk, '/lock', host.name);
      return Number(held.slice(-10));
    },

    async unlock(): Promise<void> {
      await retrying(() => zk.delete(held)).catch(ignoring('no-node', 'session-expired'));
    },
  };
}

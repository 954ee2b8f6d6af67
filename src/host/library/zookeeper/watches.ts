import { type Change, FIRES, type Stat, type WatchKind, type Zxid } from './protocol.ts';

/** One-shot watches. A server keeps connections in it, and a client keeps functions. */
export class Watches<Watcher> {
  private readonly tables: Record<WatchKind, Map<string, Set<Watcher>>> = {
    data: new Map(),
    absence: new Map(),
    children: new Map(),
  };

  add(kind: WatchKind, path: string, watcher: Watcher): void {
    const table = this.tables[kind];
    table.set(path, (table.get(path) ?? new Set<Watcher>()).add(watcher));
  }

  /** Removes those that the change fires, and gives each of them once. */
  fire({ type, path }: Change): Set<Watcher> {
    const fired = new Set<Watcher>();
    for (const kind of FIRES[type]) {
      for (const watcher of this.tables[kind].get(path) ?? []) fired.add(watcher);
      this.tables[kind].delete(path);
    }
    return fired;
  }

  remove(watcher: Watcher): void {
    for (const [kind, path, watchers] of this.all()) {
      if (watchers.delete(watcher) && watchers.size === 0) this.tables[kind].delete(path);
    }
  }

  all(): [WatchKind, string, Set<Watcher>][] {
    return Object.entries(this.tables).flatMap(([kind, table]) =>
      [...table].map(([path, watchers]): [WatchKind, string, Set<Watcher>] => [
        kind as WatchKind,
        path,
        watchers,
      ]),
    );
  }
}

/** What a watch has missed since its client last heard from a server, as far as the znode's stat can tell. */
export function missedBy(kind: WatchKind, stat: Stat | undefined, since: Zxid): Change['type'] | undefined {
  if (kind === 'absence') return stat && 'created';
  if (!stat || stat.czxid > since) return 'deleted';
  if (kind === 'data') return stat.mzxid > since ? 'data-changed' : undefined;
  return stat.pzxid > since ? 'children-changed' : undefined;
}

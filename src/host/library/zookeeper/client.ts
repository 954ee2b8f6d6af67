import { type CreateOptions, digestOf, type Read, type Stat, type Update, type Updated } from './protocol.ts';
import { Session, type Watcher } from './session.ts';

/** A slip in a program that nothing has type-checked must stop that program, and not the servers. */
function checkShape(update: Update): void {
  const { path, data = '', acl = [] } = update as { path: unknown; data?: unknown; acl?: unknown };
  if (typeof path !== 'string' || typeof data !== 'string')
    throw new TypeError("a znode's path and data are text");
  if (!Array.isArray(acl)) throw new TypeError('an ACL is a list of entries');
}

/**
 * A ZooKeeper client. A call that fails throws a HostError; after `connection-loss` a write may or may not have
 * taken effect. Reads come from the session's own server, which may be behind.
 */
export class ZooKeeper extends Session {
  /** Gives the path, which for a sequential znode ends in its number. */
  async create(path: string, data = '', options: CreateOptions = {}): Promise<string> {
    return (await this.update({ op: 'create', path, data, ...options })).path;
  }

  async delete(path: string, version?: number): Promise<void> {
    await this.update({ op: 'delete', path, version });
  }

  async setData(path: string, data: string, version?: number): Promise<Stat> {
    return (await this.update({ op: 'setData', path, data, version })).stat!;
  }

  /** `version` is that of the ACL. */
  async setAcl(path: string, acl: readonly string[], version?: number): Promise<Stat> {
    return (await this.update({ op: 'setAcl', path, acl, version })).stat!;
  }

  /** All of the updates in one transaction, or none. */
  multi(updates: readonly Update[]): Promise<Updated[]> {
    for (const update of updates) checkShape(update);
    return this.call({ type: 'write', updates: [...updates] });
  }

  /** Later reads see all that was committed before this call. It is an empty transaction. */
  async sync(): Promise<void> {
    await this.multi([]);
  }

  /** The watcher hears when the znode is set or deleted. No watch is left if it does not exist. */
  getData(path: string, watcher?: Watcher): Promise<{ data: string; stat: Stat }> {
    return this.read('getData', path, watcher);
  }

  /** The watcher hears when the znode is created, set or deleted. */
  exists(path: string, watcher?: Watcher): Promise<Stat | null> {
    return this.read('exists', path, watcher);
  }

  /** Their names, sorted. The watcher hears when a child comes or goes, or the znode is deleted. */
  getChildren(path: string, watcher?: Watcher): Promise<string[]> {
    return this.read('getChildren', path, watcher);
  }

  getAcl(path: string): Promise<{ acl: string[]; stat: Stat }> {
    return this.read('getAcl', path);
  }

  /** Later requests also have this user's permissions. Gives the identity, as ACLs write it. */
  addAuth(user: string, password: string): string {
    const identity = digestOf(user, password);
    this.identities = [...new Set([...this.identities, identity])];
    return identity;
  }

  private read<Result>(op: Read['op'], path: string, watcher?: Watcher): Promise<Result> {
    return this.call({ type: 'read', read: { op, path, watch: watcher && true } }, watcher);
  }

  private async update(update: Update): Promise<Updated> {
    return (await this.multi([update]))[0];
  }
}

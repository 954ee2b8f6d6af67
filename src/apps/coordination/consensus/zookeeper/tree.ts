import { HostError } from '../../../../host/index.ts';
import type { Zxid } from '../zab/protocol.ts';
import { OPEN_ACL, type Permission, requirePermission, resolveAcl, visibleAcl } from './acl.ts';
import { checkPath, nameOf, parentOf } from './paths.ts';
import {
  ANY_VERSION,
  type Change,
  type Read,
  type Stat,
  type Update,
  type Updated,
} from '../../../../host/library/zookeeper/protocol.ts';

/** Never changed in place, so that a failed `multi` can put the old one back. */
export interface Znode extends Omit<Stat, 'numChildren'> {
  readonly data: string;
  readonly acl: readonly string[];
  /** How many children it has ever had, which numbers the sequential ones. */
  readonly created: number;
}

/** Who makes a transaction. */
interface Author {
  readonly zxid: Zxid;
  readonly session: number;
  readonly identities: readonly string[];
}

function newZnode(zxid: Zxid, data: string, acl: readonly string[], ephemeralOwner: number): Znode {
  const versions = { version: 0, cversion: 0, aversion: 0 };
  return { data, acl, czxid: zxid, mzxid: zxid, pzxid: zxid, ...versions, ephemeralOwner, created: 0 };
}

function requireVersion(path: string, actual: number, expected = ANY_VERSION): void {
  if (expected !== ANY_VERSION && expected !== actual)
    throw new HostError('bad-version', `${path} is at version ${actual}, not ${expected}`);
}

/** Sets of names, by a key. An empty set takes no room. */
class Index<Key> extends Map<Key, Set<string>> {
  mark(key: Key, name: string, present: boolean): void {
    const names = this.get(key) ?? new Set();
    if (present) names.add(name);
    else names.delete(name);
    if (names.size > 0) this.set(key, names);
    else this.delete(key);
  }
}

/** The znodes. The same transactions, in the same order, give the same tree and the same errors. */
export class Tree {
  readonly znodes = new Map<string, Znode>();
  private readonly children = new Index<string>();
  private readonly ephemerals = new Index<number>();
  /** Of the transaction under way. */
  private undo: [path: string, old: Znode | undefined][] = [];
  private changes: Change[] = [];

  constructor(znodes: Iterable<[string, Znode]> = [['/', newZnode(0, '', OPEN_ACL, 0)]]) {
    for (const [path, znode] of znodes) this.store(path, znode);
  }

  stat(path: string): Stat | undefined {
    const znode = this.znodes.get(path);
    if (!znode) return undefined;
    const { czxid, mzxid, pzxid, version, cversion, aversion, ephemeralOwner } = znode;
    const numChildren = this.children.get(path)?.size ?? 0;
    return { czxid, mzxid, pzxid, version, cversion, aversion, ephemeralOwner, numChildren };
  }

  read({ op, path }: Read, identities: readonly string[]): unknown {
    checkPath(path);
    const stat = this.stat(path);
    if (op === 'exists' && !stat) return null;
    if (op === 'getAcl') return { acl: visibleAcl(path, this.find(path).acl, identities), stat };
    const { data } = this.open(path, 'r', identities);
    if (op === 'getChildren') return [...(this.children.get(path) ?? [])].sort();
    return op === 'exists' ? stat : { data, stat };
  }

  /** Makes all the updates, or else none and throws a HostError. */
  update(updates: readonly Update[], author: Author): { results: Updated[]; changes: Change[] } {
    this.undo = [];
    this.changes = [];
    try {
      const results = updates.map((update) => {
        const path = this.perform(update, author);
        return { path, stat: this.stat(path) };
      });
      return { results, changes: this.changes };
    } catch (error) {
      for (const [path, old] of this.undo.toReversed()) this.store(path, old);
      throw error;
    }
  }

  /** Deletes the ephemeral znodes of a session that has ended. */
  release(session: number, zxid: Zxid): Change[] {
    this.undo = [];
    this.changes = [];
    for (const path of [...(this.ephemerals.get(session) ?? [])].sort()) this.remove(path, zxid);
    return this.changes;
  }

  /** Gives the path that it touched. */
  private perform(update: Update, author: Author): string {
    if (update.op === 'create') return this.create(update, author);
    const { path, version } = update;
    const { zxid, identities } = author;
    checkPath(path);
    switch (update.op) {
      case 'check':
        requireVersion(path, this.open(path, 'r', identities).version, version);
        return path;
      case 'setData': {
        const znode = this.open(path, 'w', identities);
        requireVersion(path, znode.version, version);
        this.replace(path, { ...znode, data: update.data, mzxid: zxid, version: znode.version + 1 });
        this.changes.push({ type: 'data-changed', path });
        return path;
      }
      case 'setAcl': {
        const znode = this.open(path, 'a', identities);
        requireVersion(path, znode.aversion, version);
        this.replace(path, {
          ...znode,
          acl: resolveAcl(update.acl, identities),
          aversion: znode.aversion + 1,
        });
        return path;
      }
      case 'delete':
        if (path === '/') throw new HostError('bad-path', 'the root cannot be deleted');
        this.open(parentOf(path), 'd', identities);
        requireVersion(path, this.find(path).version, version);
        if (this.children.has(path)) throw new HostError('not-empty', `${path} has children`);
        this.remove(path, zxid);
        return path;
      default:
        throw new HostError('bad-request', 'an update is create, delete, setData, setAcl or check');
    }
  }

  private create(update: Update & { op: 'create' }, { zxid, session, identities }: Author): string {
    const { data = '', ephemeral, sequential } = update;
    checkPath(sequential ? `${update.path}0` : update.path);
    const above = parentOf(update.path);
    const parent = this.open(above, 'c', identities);
    const path = sequential ? update.path + String(parent.created).padStart(10, '0') : update.path;
    if (this.znodes.has(path)) throw new HostError('node-exists', `${path} exists already`);
    if (parent.ephemeralOwner !== 0)
      throw new HostError('no-children-for-ephemerals', `${above} is ephemeral, so it can have no children`);
    const acl = update.acl ? resolveAcl(update.acl, identities) : OPEN_ACL;
    this.replace(path, newZnode(zxid, data, acl, ephemeral ? session : 0));
    this.replace(above, {
      ...parent,
      pzxid: zxid,
      cversion: parent.cversion + 1,
      created: parent.created + 1,
    });
    this.changes.push({ type: 'created', path }, { type: 'children-changed', path: above });
    return path;
  }

  private remove(path: string, zxid: Zxid): void {
    const above = parentOf(path);
    const parent = this.find(above);
    this.replace(path, undefined);
    this.replace(above, { ...parent, pzxid: zxid, cversion: parent.cversion + 1 });
    this.changes.push({ type: 'deleted', path }, { type: 'children-changed', path: above });
  }

  private find(path: string): Znode {
    const znode = this.znodes.get(path);
    if (!znode) throw new HostError('no-node', `${path} does not exist`);
    return znode;
  }

  private open(path: string, permission: Permission, identities: readonly string[]): Znode {
    const znode = this.find(path);
    requirePermission(permission, path, znode.acl, identities);
    return znode;
  }

  private replace(path: string, znode: Znode | undefined): void {
    this.undo.push([path, this.znodes.get(path)]);
    this.store(path, znode);
  }

  private store(path: string, znode: Znode | undefined): void {
    const old = this.znodes.get(path);
    if (znode) this.znodes.set(path, znode);
    else this.znodes.delete(path);
    if ((old && znode) || path === '/') return;
    this.children.mark(parentOf(path), nameOf(path), !old);
    const { ephemeralOwner } = (old ?? znode)!;
    if (ephemeralOwner !== 0) this.ephemerals.mark(ephemeralOwner, path, !old);
  }
}

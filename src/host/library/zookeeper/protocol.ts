// What ZooKeeper's clients and servers say to each other, after Hunt et al., "ZooKeeper: Wait-free coordination
// for Internet-scale systems" (2010).
import { hashText } from '../../../sim/hash.ts';

/** A transaction's ID. The later one is the greater. */
export type Zxid = number;

export const CLIENT_PORT = 2181;
export const MAX_REQUEST_BYTES = 128 * 1024;
/** As an expected version, it matches any. */
export const ANY_VERSION = -1;

export interface Stat {
  /** The transactions that created it, last set its data, and last changed its children. */
  readonly czxid: Zxid;
  readonly mzxid: Zxid;
  readonly pzxid: Zxid;
  /** How often its data, its children and its ACL have changed. */
  readonly version: number;
  readonly cversion: number;
  readonly aversion: number;
  /** A session, or 0 for a persistent znode. */
  readonly ephemeralOwner: number;
  readonly numChildren: number;
}

export interface CreateOptions {
  /** It is deleted when its session ends. */
  readonly ephemeral?: boolean;
  /** A rising number of ten digits is added to its name. */
  readonly sequential?: boolean;
  /** Entries such as `world:anyone:r` and `auth::cdrwa`. By default anyone may do anything. */
  readonly acl?: readonly string[];
}

export type Update =
  | ({ readonly op: 'create'; readonly path: string; readonly data?: string } & CreateOptions)
  | { readonly op: 'delete'; readonly path: string; readonly version?: number }
  | { readonly op: 'setData'; readonly path: string; readonly data: string; readonly version?: number }
  | {
      readonly op: 'setAcl';
      readonly path: string;
      readonly acl: readonly string[];
      readonly version?: number;
    }
  | { readonly op: 'check'; readonly path: string; readonly version?: number };

/** The znode after an update. A deleted one has no stat. */
export interface Updated {
  readonly path: string;
  readonly stat?: Stat;
}

export interface Read {
  readonly op: 'getData' | 'exists' | 'getChildren' | 'getAcl';
  readonly path: string;
  readonly watch?: boolean;
}

/** `absence` is the watch that `exists` leaves on a znode that is not there. */
export type WatchKind = 'data' | 'absence' | 'children';

export interface Change {
  readonly type: 'created' | 'deleted' | 'data-changed' | 'children-changed';
  readonly path: string;
}

/** The watches that each change fires. */
export const FIRES: Readonly<Record<Change['type'], readonly WatchKind[]>> = {
  created: ['absence'],
  deleted: ['data', 'children'],
  'data-changed': ['data'],
  'children-changed': ['children'],
};

export function watchLeftBy({ op }: Read, found: unknown): WatchKind {
  if (op === 'getChildren') return 'children';
  return found === null ? 'absence' : 'data';
}

export interface Connect {
  readonly type: 'connect';
  /** Absent for a new session. */
  readonly session: number | undefined;
  /** It rises, so that a `connect` which arrives late cannot take the session back. */
  readonly attempt: number;
  readonly timeout: number;
  /** The watches that it had elsewhere, and the last transaction that it has seen the effects of. */
  readonly watches: readonly (readonly [WatchKind, string])[];
  readonly lastZxid: Zxid;
}

export type Request =
  | { readonly type: 'read'; readonly read: Read }
  | { readonly type: 'write'; readonly updates: readonly Update[] }
  | { readonly type: 'close' };

/** Requests are answered in order, so they need no IDs. */
export type FromClient =
  | Connect
  | { readonly type: 'ping'; readonly connection: string }
  | (Request & { readonly connection: string; readonly identities: readonly string[] });

export interface Outcome {
  readonly value?: unknown;
  readonly error?: readonly [code: string, message: string];
}

export type FromServer =
  | { readonly type: 'connected'; readonly session: number; readonly connection: string; readonly zxid: Zxid }
  | ({ readonly type: 'reply'; readonly zxid: Zxid } & Outcome)
  | { readonly type: 'event'; readonly change: Change }
  | { readonly type: 'pong' }
  /** The server cannot serve this connection, and another may. */
  | { readonly type: 'disconnect' }
  | { readonly type: 'expired' };

export type ClientMessage = FromClient | FromServer;

/** The identity that a name and a password prove. The hash is for teaching, and is not cryptographic. */
export function digestOf(user: string, password: string): string {
  return `digest:${user}:${hashText(`${user}:${password}`).toString(16)}`;
}

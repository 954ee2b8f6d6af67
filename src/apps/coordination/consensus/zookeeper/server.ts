import type { Host, Timer } from '../../../../host/index.ts';
import { Peer, type PeerStatus } from '../zab/peer.ts';
import { formatZxid, type Service, type ZabSettings, type Zxid } from '../zab/protocol.ts';
import { Database, type DatabaseState, type Transaction } from './database.ts';
import { type Backend, Front } from './front.ts';

export interface ServerStatus extends PeerStatus {
  readonly znodes: number;
  readonly sessions: number;
  readonly clients: number;
}

/** A ZooKeeper server: the database, replicated by Zab. The leader alone decides when a session has expired. */
export class Server implements Service, Backend {
  database = new Database();
  serving = false;
  private leading = false;
  private readonly expiries = new Map<number, Timer>();
  /** The sessions heard from since the last report to the leader. */
  private readonly heard = new Set<number>();
  private readonly front: Front;
  private readonly peer: Peer;

  constructor(
    private readonly host: Host,
    private readonly settings: ZabSettings,
  ) {
    this.front = new Front(host, this);
    this.peer = new Peer(host, settings, this);
    host.every(settings.heartbeat, () => this.leading && this.reported(this.report()));
  }

  broadcast(transaction: Transaction): void {
    this.peer.broadcast(transaction);
  }

  apply(transaction: Transaction, zxid: Zxid): void {
    const applied = this.database.apply(transaction, zxid);
    if (this.leading && transaction.type !== 'write') this.renew(applied.session);
    this.front.applied(transaction, applied);
  }

  snapshot(): DatabaseState {
    return this.database.state();
  }

  restore(state: DatabaseState): void {
    this.database = new Database(state);
  }

  /** A new leader gives each session its whole timeout again, as no client could be heard without one. */
  start(leading: boolean): void {
    this.serving = true;
    this.leading = leading;
    if (leading) for (const session of this.database.sessions.keys()) this.renew(session);
  }

  stop(): void {
    this.serving = this.leading = false;
    for (const timer of this.expiries.values()) timer.stop();
    this.expiries.clear();
    this.front.dismissAll();
  }

  touch(session: number): void {
    this.heard.add(session);
  }

  report(): number[] {
    const sessions = [...this.heard];
    this.heard.clear();
    return sessions;
  }

  reported(sessions: number[]): void {
    if (this.leading) for (const session of sessions) this.renew(session);
  }

  status(): ServerStatus {
    const { tree, sessions } = this.database;
    const counts = {
      znodes: tree.znodes.size,
      sessions: sessions.size,
      clients: this.front.connections.size,
    };
    return { ...this.peer.status(), ...counts };
  }

  /** This server's copy of the znodes at and below a path. */
  znodes(top: string): object[] {
    const below = top.endsWith('/') ? top : `${top}/`;
    return [...this.database.tree.znodes]
      .filter(([path]) => path === top || path.startsWith(below))
      .sort(([a], [b]) => (a < b ? -1 : 1))
      .map(([path, { data, version, mzxid, ephemeralOwner }]) => ({
        path,
        data,
        version,
        modified: formatZxid(mzxid),
        session: ephemeralOwner || undefined,
      }));
  }

  private renew(session: number): void {
    const timeout = this.database.sessions.get(session)?.timeout;
    this.expiries.get(session)?.stop();
    if (timeout === undefined) return void this.expiries.delete(session);
    // The report of a client's last ping can be a heartbeat late.
    const expiry = this.host.after(timeout + this.settings.heartbeat, () => {
      this.host.log(`expires session ${session}, silent for ${timeout}ms`);
      this.broadcast({ type: 'end', session });
    });
    this.expiries.set(session, expiry);
  }
}

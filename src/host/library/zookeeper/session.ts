import { Fifo } from '../../../sim/fifo.ts';
import { pack } from '../../guest/data.ts';
import { HostError, ignoreHostError } from '../../guest/errors.ts';
import type { Host } from '../../guest/host.ts';
import { byteLength } from '../../guest/text.ts';
import type { Timer } from '../../guest/time.ts';
import { type Deferred, deferred } from '../async.ts';
import { Messenger } from '../messenger.ts';
import {
  type Change,
  CLIENT_PORT,
  type ClientMessage,
  type FromServer,
  MAX_REQUEST_BYTES,
  type Request,
  watchLeftBy,
  type Zxid,
} from './protocol.ts';
import { Watches } from './watches.ts';

export const DEFAULT_SESSION_TIMEOUT = 4000;
/** The longest random wait before the next server is tried, in milliseconds. */
const RECONNECT_DELAY = 100;

export type SessionState = 'connecting' | 'connected' | 'expired' | 'closed';

/** A watch fires once: at the next change, or with `expired` when the session ends. */
export type WatchEvent = Change | { readonly type: 'expired'; readonly path: string };
export type Watcher = (event: WatchEvent) => unknown;

export interface SessionOptions {
  readonly servers: readonly string[];
  /** The server to try first. By default, any. */
  readonly first?: string;
  /** Milliseconds of silence after which the ensemble ends the session: 4,000 by default. */
  readonly sessionTimeout?: number;
  /** While `connecting`, the session may have expired already: only a server can tell. */
  readonly onState?: (state: SessionState) => unknown;
}

interface Call extends Deferred<unknown> {
  readonly request: Request;
  readonly identities: readonly string[];
  readonly watcher: Watcher | undefined;
}

/** A client's session, which moves from server to server. Its requests take effect in the order of asking. */
export class Session {
  state: SessionState = 'connecting';
  /** Undefined until it first connects. */
  id: number | undefined;
  /** The server that it is using or trying. */
  server: string;
  protected identities: readonly string[] = [];
  private readonly timeout: number;
  private messenger: Messenger<ClientMessage> | undefined;
  private connection = '';
  private attempts = 0;
  private lastZxid: Zxid = 0;
  /** The messages heard since the last ping. */
  private heard = 0;
  private readonly unsent = new Fifo<Call>();
  private readonly unanswered = new Fifo<Call>();
  private readonly watches = new Watches<Watcher>();
  private readonly timer: Timer;
  private readonly patience: Timer;
  private readonly end = deferred();
  /** Resolves once the session is known to have expired, or is closed. */
  readonly ended = this.end.promise;

  constructor(
    private readonly host: Host,
    private readonly options: SessionOptions,
  ) {
    this.timeout = options.sessionTimeout ?? DEFAULT_SESSION_TIMEOUT;
    if (!options.servers?.length || !(this.timeout > 0))
      throw new RangeError('a session needs `servers`, and a `sessionTimeout` above 0');
    this.server = options.first ?? host.random.pick(options.servers);
    this.timer = host.timer(() => this.tick());
    this.patience = host.timer(() =>
      this.fail(this.unsent, 'not-connected', `no server could be reached for ${this.timeout}ms`),
    );
    this.connect();
  }

  /** Ends the session, and so deletes its ephemeral znodes. If no server hears of it, they go when it expires. */
  async close(): Promise<void> {
    // The server's answer to `close` is that the session has ended.
    if (this.state === 'connected') await this.call({ type: 'close' }).catch(ignoreHostError);
    this.finish('closed');
  }

  /** Leaves its server for another, as it would after a failure. */
  moveTo(server: string): void {
    if (this.state === 'connected' || this.state === 'connecting') this.disconnect(server);
  }

  protected async call<Result>(request: Request, watcher?: Watcher): Promise<Result> {
    if (this.state === 'expired' || this.state === 'closed')
      throw new HostError('session-expired', `the session has ${this.state}`);
    if (byteLength(pack(request)) > MAX_REQUEST_BYTES)
      throw new HostError('too-long', `a request may have at most ${MAX_REQUEST_BYTES} bytes`);
    const call = { ...deferred<unknown>(), request, watcher, identities: this.identities };
    if (this.state === 'connected') this.send(call);
    else {
      this.unsent.push(call);
      this.patience.start(this.timeout);
    }
    return (await call.promise) as Result;
  }

  private send(call: Call): void {
    const { request, identities } = call;
    this.unanswered.push(call);
    this.messenger!.send(this.server, { ...request, connection: this.connection, identities });
  }

  private connect(): void {
    const messenger: Messenger<ClientMessage> = new Messenger(this.host, {
      port: CLIENT_PORT,
      listen: false,
      receive: (message) => this.messenger === messenger && this.receive(message as FromServer),
    });
    this.messenger = messenger;
    const { id: session, timeout, lastZxid } = this;
    const watches = this.watches.all().map(([kind, path]) => [kind, path] as const);
    messenger.send(this.server, {
      type: 'connect',
      session,
      attempt: ++this.attempts,
      timeout,
      watches,
      lastZxid,
    });
    this.timer.restart(timeout / 4);
  }

  /** A silent server is left within half the timeout, so that there is time to find another. */
  private tick(): void {
    if (!this.messenger) return this.connect();
    if (this.state !== 'connected' || this.heard === 0) return this.disconnect();
    this.heard = 0;
    this.messenger.send(this.server, { type: 'ping', connection: this.connection });
    this.timer.restart(this.timeout / 4);
  }

  private receive(message: FromServer): void {
    this.heard++;
    switch (message.type) {
      case 'connected':
        return this.state === 'connected' ? this.disconnect() : this.connected(message);
      case 'reply':
        return this.replied(message);
      case 'event':
        for (const watcher of this.watches.fire(message.change)) this.notify(watcher, message.change);
        return;
      case 'disconnect':
        return this.disconnect();
      case 'expired':
        return this.finish(this.unanswered.at(0)?.request.type === 'close' ? 'closed' : 'expired');
    }
  }

  private connected({ session, connection, zxid }: FromServer & { type: 'connected' }): void {
    this.id = session;
    this.connection = connection;
    this.lastZxid = zxid;
    this.patience.stop();
    while (this.unsent.length > 0) this.send(this.unsent.shift()!);
    this.enter('connected');
  }

  private replied({ zxid, value, error }: FromServer & { type: 'reply' }): void {
    const { request, watcher, resolve, reject } = this.unanswered.shift()!;
    this.lastZxid = zxid;
    if (error) return reject(new HostError(...error));
    if (watcher && request.type === 'read')
      this.watches.add(watchLeftBy(request.read, value), request.read.path, watcher);
    resolve(value);
  }

  private disconnect(next?: string): void {
    const { servers } = this.options;
    this.hangUp();
    this.fail(
      this.unanswered,
      'connection-loss',
      `the connection to ${this.server} was lost. The request may or may not have taken effect`,
    );
    this.server = next ?? servers[(servers.indexOf(this.server) + 1) % servers.length];
    this.timer.restart(this.host.random.fraction() * RECONNECT_DELAY);
    this.enter('connecting');
  }

  private finish(state: 'expired' | 'closed'): void {
    if (this.state === 'expired' || this.state === 'closed') return;
    this.hangUp();
    this.timer.stop();
    this.patience.stop();
    for (const calls of [this.unanswered, this.unsent])
      this.fail(calls, 'session-expired', `the session has ${state}`);
    for (const [, path, watchers] of this.watches.all()) {
      for (const watcher of watchers) this.notify(watcher, { type: 'expired', path });
    }
    this.end.resolve();
    this.enter(state);
  }

  private hangUp(): void {
    this.messenger?.close();
    this.messenger = undefined;
  }

  private fail(calls: Fifo<Call>, code: string, message: string): void {
    while (calls.length > 0) calls.shift()!.reject(new HostError(code, message));
  }

  /** Later, so that a watcher which makes a request finds the session in a settled state. */
  private notify(watcher: Watcher, event: WatchEvent): void {
    void Promise.resolve(event).then(watcher);
  }

  private enter(state: SessionState): void {
    if (state === this.state) return;
    this.state = state;
    this.options.onState?.(state);
  }
}

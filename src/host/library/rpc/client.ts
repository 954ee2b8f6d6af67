import { pack, unpack } from '../../guest/data.ts';
import { HostError } from '../../guest/errors.ts';
import type { Host } from '../../guest/host.ts';
import { Messenger, type Transport } from '../messenger.ts';
import { type RpcMessage, type RpcReply, rpcType } from './messages.ts';

/** `maybe` sends once. The others send until answered; with `at-most-once` the server filters repeats. */
export type RpcSemantics = 'maybe' | 'at-least-once' | 'at-most-once';

export interface CallOptions {
  /** `at-most-once` by default. */
  readonly semantics?: RpcSemantics;
  /** Milliseconds until the call throws a HostError `timeout`: 5,000 by default, and may be Infinity. */
  readonly deadline?: number;
  /** Milliseconds between sendings: 500 by default. */
  readonly retry?: number;
  /** For much data over TCP: the deadline is put off for as long as the data keeps moving. */
  readonly bulk?: boolean;
}

export interface RpcClientOptions extends CallOptions {
  /** The servers' port, unless a server is written `name:port`. */
  readonly port: number;
  /** `tcp` by default. */
  readonly transport?: Transport;
}

/** An interface as its caller sees it: every method is async. */
export type Stub<Api> = {
  readonly [Name in keyof Api]: Api[Name] extends (...args: infer Args) => infer Result
    ? (...args: Args) => Promise<Awaited<Result>>
    : never;
};

/** Calls the servers of one interface. After a `timeout` or `restarted`, the call may or may not have run. */
export class RpcClient<Api extends object> {
  private readonly messenger: Messenger<RpcMessage>;
  private readonly id: number;
  /** In the order of their IDs. */
  private readonly calls = new Map<number, (reply: RpcReply) => void>();
  private readonly lives = new Map<string, number>();
  private lastCall = 0;
  private floor = 1;

  constructor(
    private readonly host: Host,
    private readonly options: RpcClientOptions,
  ) {
    this.id = host.random.uint32();
    this.messenger = new Messenger<RpcMessage>(host, {
      port: options.port,
      transport: options.transport,
      listen: false,
      typeOf: rpcType,
      receive: (message) => this.calls.get(message?.id)?.(message as RpcReply),
    });
  }

  /** `await client.to('store').get('key')`. A stub may be kept. */
  to(server: string, options?: CallOptions): Stub<Api> {
    return new Proxy({} as Stub<Api>, {
      // A stub with a `then` would be taken for a promise.
      get: (_, method) =>
        typeof method === 'string' && method !== 'then'
          ? (...args: unknown[]) => this.call(server, method, args, options)
          : undefined,
    });
  }

  /** The same without types. */
  call(server: string, method: string, args: unknown[], options?: CallOptions): Promise<unknown> {
    const semantics = options?.semantics ?? this.options.semantics ?? 'at-most-once';
    const deadline = options?.deadline ?? this.options.deadline ?? 5000;
    const retry = semantics === 'maybe' ? Infinity : (options?.retry ?? this.options.retry ?? 500);
    const bulkSince = (options?.bulk ?? this.options.bulk) ? this.host.clock.monotonic() : undefined;
    const id = ++this.lastCall;
    const life = this.lives.get(server) ?? 0;
    // The caller may change its arguments before they are sent again.
    const packed = retry < deadline ? pack(args) : '';
    let left = deadline;

    return new Promise((resolve, reject) => {
      const send = (again: boolean): void => {
        const wait = Math.min(retry, left);
        const once =
          semantics === 'at-most-once'
            ? { client: this.id, floor: this.floor, life: again ? life : undefined }
            : undefined;
        this.messenger.send(
          server,
          { method, args: again ? (unpack(packed) as unknown[]) : args, id, once },
          left,
        );
        left -= wait;
        timer.restart(wait);
      };
      const timer = this.host.timer(() => {
        if (left > 0) return send(true);
        const grace = bulkSince === undefined ? 0 : this.messenger.grace(server, bulkSince, deadline);
        if (grace > 0) return timer.restart(grace);
        this.finish(id);
        reject(new HostError('timeout', `${server} did not answer \`${method}\` within ${deadline}ms`));
      });
      send(false);
      this.calls.set(id, (reply) => {
        timer.stop();
        this.finish(id);
        this.lives.set(server, reply.life);
        if (reply.error) reject(new HostError(...reply.error));
        else resolve(reply.value);
      });
    });
  }

  close(): void {
    this.messenger.close();
  }

  private finish(id: number): void {
    this.calls.delete(id);
    while (this.floor <= this.lastCall && !this.calls.has(this.floor)) this.floor++;
  }
}

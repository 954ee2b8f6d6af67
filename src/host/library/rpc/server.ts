import { pack, unpack } from '../../guest/data.ts';
import { HostError } from '../../guest/errors.ts';
import type { Host } from '../../guest/host.ts';
import { invoke } from '../../guest/start.ts';
import { Messenger, type Transport } from '../messenger.ts';
import { isRequest, type RpcMessage, type RpcReply, type RpcRequest, rpcType } from './messages.ts';

export interface RpcServerOptions {
  readonly port: number;
  /** `tcp` by default. */
  readonly transport?: Transport;
}

export interface RpcServer {
  /** The node whose call is being handled. Read it before the method's first `await`. */
  readonly caller: string;
  close(): void;
}

/** What an interface is served by: each of its methods, which may be async. */
export type RpcMethods<Api> = {
  [Name in keyof Api]: Api[Name] extends (...args: infer Args) => infer Result
    ? (...args: Args) => Awaited<Result> | Promise<Awaited<Result>>
    : Api[Name];
};

/** What the server remembers of one client's at-most-once calls. */
interface History {
  floor: number;
  /** Packed, since the method may change its result afterwards. Undefined while the method runs. */
  readonly replies: Map<number, string | undefined>;
}

type Reply = (reply: RpcReply) => void;

class Dispatcher implements RpcServer {
  caller = '';
  private readonly messenger: Messenger<RpcMessage>;
  private readonly histories = new Map<string, History>();

  constructor(
    private readonly host: Host,
    { port, transport }: RpcServerOptions,
    private readonly methods: object,
  ) {
    this.messenger = new Messenger<RpcMessage>(host, {
      port,
      transport,
      typeOf: rpcType,
      receive: (message, from, reply) => isRequest(message) && this.receive(message, from, reply),
    });
  }

  close(): void {
    this.messenger.close();
  }

  private receive(request: RpcRequest, from: string, reply: Reply): Promise<void> | void {
    const { id, once, method } = request;
    if (!once) return this.execute(request, from, reply);
    const { floor, replies } = this.historyOf(`${once.client} ${from}`, once.floor);
    const { life } = this.host;
    if (id < floor) return;
    if (replies.has(id)) {
      const earlier = replies.get(id);
      return earlier === undefined ? undefined : reply(unpack(earlier) as RpcReply);
    }
    replies.set(id, undefined);
    const remember: Reply = (answer) => {
      if (replies.has(id)) replies.set(id, pack(answer));
      reply(answer);
    };
    if ((once.life ?? life) === life) return this.execute(request, from, remember);
    const message = `${this.host.name} has restarted, and cannot tell whether it ran \`${method}\``;
    remember({ answers: method, id, life, error: ['restarted', message] });
  }

  private historyOf(client: string, floor: number): History {
    const history = this.histories.get(client) ?? { floor: 0, replies: new Map() };
    this.histories.set(client, history);
    if (floor > history.floor) {
      history.floor = floor;
      for (const id of history.replies.keys()) {
        if (id >= floor) break;
        history.replies.delete(id);
      }
    }
    return history;
  }

  private async execute({ id, method, args }: RpcRequest, from: string, reply: Reply): Promise<void> {
    const { life } = this.host;
    this.caller = from;
    try {
      const result = invoke(this.methods, method, args);
      reply({ answers: method, id, life, value: result instanceof Promise ? await result : result });
    } catch (error) {
      if (!(error instanceof HostError)) throw error;
      reply({ answers: method, id, life, error: [error.code, error.message] });
    }
  }
}

/** Answers calls to the methods. A HostError that one throws goes to its caller. */
export function serveRpc<Api extends object>(
  host: Host,
  options: RpcServerOptions,
  methods: RpcMethods<Api>,
): RpcServer {
  return new Dispatcher(host, options, methods);
}

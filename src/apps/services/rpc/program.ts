// A counter on a server. Adding to it is not idempotent, so a call that runs twice shows.
import { type Host, RpcClient, type RpcSemantics, serveRpc } from '../../../host/index.ts';

interface RpcLessonSettings {
  readonly server: string;
  readonly port: number;
  readonly semantics: RpcSemantics;
  readonly transport: 'udp' | 'tcp';
  /** In milliseconds. */
  readonly retry: number;
  readonly deadline: number;
}

interface Counter {
  /** `ticket` is only for the checker, which counts how often each call runs. */
  increment(ticket: number): number;
}

export function counter(host: Host, { server, ...options }: RpcLessonSettings): object {
  if (host.name === server) {
    let total = 0;
    serveRpc<Counter>(host, options, {
      increment(ticket) {
        host.emit('executed', ticket);
        return ++total;
      },
    });
  }
  const client = new RpcClient<Counter>(host, options);
  return {
    increment: (ticket: number, semantics: RpcSemantics) =>
      client.to(server, { semantics }).increment(ticket),
  };
}

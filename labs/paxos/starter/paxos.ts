import { type Host, majority, quorum, RpcClient, serveRpc } from 'hoplab/host';

interface Settings {
  acceptors: string[];
  proposers: string[];
  /** Milliseconds to wait between the two phases. */
  think: number;
}

interface AcceptorApi {
  // TODO: `prepare` and `accept` in its place.
  store(slot: number, value: string): boolean;
}

const ADDRESS = { port: 7400, transport: 'udp' } as const;

function runAcceptor(host: Host): void {
  const values = new Map<number, string>();
  serveRpc<AcceptorApi>(host, ADDRESS, {
    store(slot, value) {
      values.set(slot, value);
      return true;
    },
  });
}

export default function (host: Host, settings: Settings) {
  if (settings.acceptors.includes(host.name)) runAcceptor(host);
  const rpc = new RpcClient<AcceptorApi>(host, { ...ADDRESS, semantics: 'at-least-once', retry: 100, deadline: 500 });
  const acceptors = settings.acceptors.map((name) => rpc.to(name));

  return {
    /** Gives the value that is chosen for the slot. So far, the last writer wins. */
    async propose(slot: number, wish: string): Promise<string> {
      await host.sleep(settings.think);
      const calls = acceptors.map((acceptor) => acceptor.store(slot, wish));
      await quorum(calls, majority(acceptors.length));
      return wish;
    },
  };
}

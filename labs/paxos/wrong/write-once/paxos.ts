import { DurableMap, type Host, ignoreHostError, majority, quorum, RpcClient, serveRpc } from 'hoplab/host';

interface Register {
  offer(slot: string, value: string): string;
}

const ADDRESS = { port: 7400, transport: 'udp' } as const;

export default function (host: Host, { acceptors }: { acceptors: string[] }) {
  const first = new DurableMap<string>(host, 'first');
  serveRpc<Register>(host, ADDRESS, {
    async offer(slot, value) {
      first.set(slot, first.get(slot) ?? value);
      await first.sync();
      return first.get(slot)!;
    },
  });
  const rpc = new RpcClient<Register>(host, { ...ADDRESS, semantics: 'at-least-once', retry: 100, deadline: 500 });
  return {
    async propose(slot: number, wish: string): Promise<string> {
      for (;;) {
        const offers = acceptors.map((name) => rpc.to(name).offer(String(slot), wish));
        const held = await quorum(offers, majority(acceptors.length)).catch(ignoreHostError);
        // A value that was there already goes before the proposer's own.
        if (held) return held.find((value) => value !== wish) ?? wish;
      }
    },
  };
}

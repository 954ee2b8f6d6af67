// A counter that lives on one node's disk, and that every member can add to.
import { type Host, RpcClient, serveRpc } from 'hoplab/host';

interface Counter {
  add(amount: number): number;
}

const RPC = { port: 7000, transport: 'udp' } as const;

export default function (host: Host, { server }: { server: string }) {
  if (host.name === server) {
    let total = Number(host.disk.readText('total') ?? 0);
    host.log(`the total is ${total}`);
    serveRpc<Counter>(host, RPC, {
      async add(amount) {
        total += amount;
        const answer = total;
        host.disk.write('total', String(answer));
        await host.disk.sync();
        return answer;
      },
    });
  }
  const counter = new RpcClient<Counter>(host, RPC).to(server);
  return { add: (amount: number) => counter.add(amount) };
}

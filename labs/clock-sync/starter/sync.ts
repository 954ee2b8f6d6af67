import { type Host, RpcClient, serveRpc } from 'hoplab/host';

interface TimeServer {
  time(): number;
}

export default function (host: Host, { server, port }: { server: string; port: number }): void {
  const endpoint = { port, transport: 'udp' } as const;
  if (host.name === server) {
    serveRpc<TimeServer>(host, endpoint, { time: () => host.clock.now() });
    return;
  }
  // A question is sent once. With no answer in 500 ms, the call throws a HostError.
  const source = new RpcClient<TimeServer>(host, { ...endpoint, semantics: 'maybe', deadline: 500 }).to(server);

  async function synchronize(): Promise<void> {
    for (;;) {
      const time = await source.time();
      // TODO: the answer is already old.
      host.clock.step(time - host.clock.now());
      await host.sleep(10_000);
    }
  }
  void synchronize();
}

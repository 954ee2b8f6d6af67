// A program whose packets depend on the order in which many promises settle.
import { type Host, HttpClient, Mutex, serveHttp, toBytes } from 'hoplab/host';

export default function (host: Host, { server }: { server: string }) {
  const mutex = new Mutex();
  if (host.name === server) {
    serveHttp(host, { port: 80 }, async ({ path }) => {
      await mutex.run(() => host.work(host.random.integer(1, 3)));
      return { body: `é${path}`.repeat(500) };
    });
  }
  const socket = host.udp.open();
  const http = new HttpClient(host);

  async function chatter(name: string, depth: number): Promise<number> {
    for (let turn = 0; turn < depth; turn++) await Promise.resolve();
    socket.send(server, 9, toBytes(`${name} ${depth}`));
    return depth === 0 ? 0 : chatter(name, depth - 1);
  }

  async function add(round: number) {
    const failing = Promise.reject(new Error('caught')).finally(() => socket.send(server, 9, 'finally'));
    await Promise.allSettled([chatter('a', 3), failing, Promise.race([chatter('b', 2), chatter('c', 4)])]);
    const pages = await Promise.all(
      [1, 2, 3].map((page) => http.request(`http://${server}/${round}/${page}`)),
    );
    return pages.map(({ body }) => body.length);
  }
  return { add };
}

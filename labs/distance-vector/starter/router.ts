import { type Host, pack, toText, unpack } from 'hoplab/host';

const INFINITY = 16;

/** Each prefix, with the sender's distance to it. */
type Vector = Record<string, number>;

interface Settings {
  port: number;
  /** By the name of an interface. One that is not listed costs 1. */
  costs: Record<string, number>;
}

export default function (host: Host, { port, costs }: Settings) {
  const socket = host.udp.open({
    port,
    receive({ data, address, interface: name }) {
      // A broadcast comes back to its sender too.
      if (host.ip.interfaces().some((iface) => iface.address === address)) return;
      const vector = unpack(toText(data)) as Vector;
      // TODO: work out your own distances, install them with `host.ip.setRoute`, and pass the news on.
      for (const [prefix, distance] of Object.entries(vector)) {
        host.log(`${prefix} is at ${Math.min(INFINITY, distance + (costs[name] ?? 1))} via ${address}`);
      }
    },
  });

  function advertise(): void {
    const live = host.ip.interfaces().filter((iface) => iface.up);
    // TODO: also what you have learned.
    const vector: Vector = Object.fromEntries(live.map((iface) => [iface.subnet, 0]));
    for (const { name } of live) socket.send('255.255.255.255', port, pack(vector), { interface: name });
  }

  host.ip.watch(advertise);
  advertise();

  return { table: () => ({}) };
}

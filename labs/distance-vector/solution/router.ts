// Keeps each neighbour's latest vector, and works the table out afresh from them after every change.
import { type Host, pack, type Timer, toText, unpack } from 'hoplab/host';

const INFINITY = 16;
const PERIOD = 4000;
const TIMEOUT = 6 * PERIOD;
/** Changes that come together go out in one message. */
const GATHER = 20;

type Vector = Record<string, number>;

interface Settings {
  port: number;
  costs: Record<string, number>;
}

interface Neighbour {
  iface: string;
  vector: Vector;
  expiry: Timer;
}

/** A subnet of the router's own has no `via`. */
interface Route {
  distance: number;
  via?: string;
  iface?: string;
}

export default function (host: Host, { port, costs }: Settings) {
  const neighbours = new Map<string, Neighbour>();
  let table = new Map<string, Route>();
  let interfaces = host.ip.interfaces();
  const triggered = host.timer(advertise);

  const socket = host.udp.open({
    port,
    receive({ data, address, interface: iface }) {
      if (interfaces.some((own) => own.address === address)) return;
      const { vector, fresh } = unpack(toText(data)) as { vector: Vector; fresh: boolean };
      const known = neighbours.get(address);
      const expiry = known?.expiry ?? host.timer(() => forget(address));
      expiry.restart(TIMEOUT);
      neighbours.set(address, { iface, vector, expiry });
      if (fresh || !known) triggered.start(GATHER);
      if (pack(vector) !== pack(known?.vector)) update();
    },
  });

  function forget(address: string): void {
    neighbours.get(address)!.expiry.stop();
    neighbours.delete(address);
    update();
  }

  function bestRoutes(): Map<string, Route> {
    const best = new Map<string, Route>();
    for (const { up, subnet } of interfaces) if (up) best.set(subnet!, { distance: 0 });
    for (const [via, { iface, vector }] of neighbours) {
      for (const [prefix, theirs] of Object.entries(vector)) {
        const distance = theirs + (costs[iface] ?? 1);
        if (distance < (best.get(prefix)?.distance ?? INFINITY)) best.set(prefix, { distance, via, iface });
      }
    }
    return best;
  }

  function update(): void {
    const old = table;
    table = bestRoutes();
    for (const prefix of new Set([...old.keys(), ...table.keys()])) {
      const [before, route] = [old.get(prefix), table.get(prefix)];
      if (before?.distance === route?.distance && before?.via === route?.via) continue;
      if (route?.via) host.ip.setRoute(prefix, route.via, route.distance);
      else host.ip.removeRoute(prefix);
      triggered.start(GATHER);
    }
  }

  function advertise(): void {
    // A router that knows no neighbour may have just restarted, and asks to be told at once.
    const fresh = neighbours.size === 0;
    for (const { name, up } of interfaces) {
      if (!up) continue;
      const vector: Vector = {};
      for (const [prefix, route] of table) vector[prefix] = route.iface === name ? INFINITY : route.distance;
      socket.send('255.255.255.255', port, pack({ vector, fresh }), { interface: name });
    }
  }

  host.ip.watch(({ name, up }) => {
    interfaces = host.ip.interfaces();
    for (const [address, { iface }] of neighbours) if (!up && iface === name) forget(address);
    update();
  });
  host.every(PERIOD, advertise);
  update();

  return { table: () => Object.fromEntries(table) };
}

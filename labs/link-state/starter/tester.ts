// Plays the router's neighbours, and says what the router sends them. You need not read this file, and may not change it.
import { type Host, type Timer, toText } from 'hoplab/host';

interface Lsa {
  origin: string;
  seq: number;
  links: Record<string, number>;
  subnets: string[];
}

const PORT = 8900;
const ROUTER = 'r';
const PATIENCE = 110;

const linksOf = ({ links }: Lsa): string[] => Object.entries(links).map(([name, cost]) => `${name}=${cost}`);
const contentOf = (lsa: Lsa): string =>
  `${lsa.origin} ${lsa.seq} ${linksOf(lsa).sort()} ${[...lsa.subnets].sort()}`;

export default function (host: Host) {
  const socket = host.udp.open({
    port: PORT,
    receive({ data, address, interface: port }) {
      if (host.ip.interfaces().some((iface) => iface.address === address)) return;
      try {
        receive(JSON.parse(toText(data)), port);
      } catch {
        heard.malformed.push(toText(data));
      }
    },
  });
  const send = (port: string, message: object): void =>
    socket.send('255.255.255.255', PORT, JSON.stringify(message), { interface: port });

  const greeters = new Map<string, Timer>();
  const deaf = new Set<string>();
  const sent: Lsa[] = [];
  type Note = { port: string; origin: string; seq: number; changed?: boolean };
  const nothing = () => ({
    hellos: [] as string[],
    lsas: [] as Note[],
    acks: [] as Note[],
    malformed: [] as string[],
    ownCopies: 0,
  });
  let heard = nothing();
  /** The router's own LSA, as a neighbour would keep it. */
  let own: Lsa | undefined;
  let news = 0;

  function receive(message: Lsa & { type: string; from: string }, port: string): void {
    const { type, origin, seq } = message;
    if (type === 'hello' && message.from === ROUTER) heard.hellos.push(port);
    else if (type === 'ack') heard.acks.push({ port, origin, seq });
    else if (type === 'lsa' && Number.isInteger(seq)) {
      const content = contentOf(message);
      if (origin !== ROUTER)
        heard.lsas.push({ port, origin, seq, changed: !sent.map(contentOf).includes(content) });
      else if (!own || seq > own.seq) [own, news] = [message, news + 1];
      if (origin === ROUTER) heard.ownCopies++;
      if (greeters.has(port) && !deaf.has(port)) send(port, { type: 'ack', origin, seq });
    } else throw new Error('malformed');
  }

  /** By port, and then in the order in which the tester first used the origins. */
  function list(notes: Note[]): string {
    const rank = ({ origin }: Note): number => sent.findIndex((lsa) => lsa.origin === origin);
    notes.sort((a, b) => a.port.localeCompare(b.port) || rank(a) - rank(b));
    const words = notes.map(
      ({ port, origin, seq, changed }) => `${port}:${origin}#${seq}${changed ? '(changed)' : ''}`,
    );
    return words.join(' ') || 'none';
  }

  /** What has come since the last answer, after this many milliseconds more. `news` counts the router's new LSAs. */
  async function listen(time: number) {
    await host.sleep(time);
    const { hellos, lsas, acks, malformed, ownCopies } = heard;
    const count = (port: string): number => hellos.filter((each) => each === port).length;
    const links = own && linksOf(own);
    const result = {
      malformed,
      hellos: { p1: count('p1'), p2: count('p2'), p3: count('p3') },
      lsas: list(lsas),
      acks: list(acks),
      own: own ? { seq: own.seq, neighbours: links!.length, links, subnets: own.subnets } : null,
      ownCopies,
      news,
    };
    [heard, news] = [nothing(), 0];
    return result;
  }

  /** `links` is text such as `r=1,dan=3`. */
  function lsa(port: string, origin: string, seq: number, links: string, ...subnets: string[]) {
    const costs = links.split(',').map((link) => [link.split('=')[0], Number(link.split('=')[1])]);
    sent.push({ origin, seq, links: Object.fromEntries(costs), subnets });
    send(port, { type: 'lsa', ...sent.at(-1) });
    return listen(PATIENCE);
  }

  return {
    listen,
    lsa,
    join(port: string, name: string) {
      const greet = (): void => send(port, { type: 'hello', from: name });
      greeters.get(port)?.stop();
      greeters.set(port, host.every(1000, greet));
      greet();
      return listen(PATIENCE);
    },
    /** The neighbour says one last hello. */
    leave(port: string, name: string) {
      greeters.get(port)?.stop();
      greeters.delete(port);
      send(port, { type: 'hello', from: name });
    },
    /** The neighbour acknowledges only when `ack` is called. */
    deafen: (port: string) => void deaf.add(port),
    ack: (port: string, origin: string, seq: number) => send(port, { type: 'ack', origin, seq }),
    /** Sends the router its own newest LSA, as a neighbour on a loop would. */
    echo(port: string) {
      send(port, { ...own, type: 'lsa' });
      return listen(PATIENCE);
    },
    /** Sends the router an LSA of an earlier life, whose `seq` is this far ahead of its present one. */
    haunt(port: string, ahead: number) {
      own = { origin: ROUTER, seq: (own?.seq ?? 0) + ahead, links: { ghost: 1 }, subnets: [] };
      return lsa(port, ROUTER, own.seq, 'ghost=1');
    },
  };
}

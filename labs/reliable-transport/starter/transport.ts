import { type Host, pack, Queue, toText, unpack } from 'hoplab/host';

/** Characters in a segment. With your own fields, it must fit a datagram. */
const SEGMENT = 1200;

// TODO: number the segments, and add an ACK.
type Packet = { type: 'data'; from: string; text: string };

export default function (host: Host, { port }: { port: number }) {
  /** For each peer, the text that is ready for `receive`. */
  const inboxes = new Map<string, Queue<string>>();

  function inboxOf(peer: string): Queue<string> {
    if (!inboxes.has(peer)) inboxes.set(peer, new Queue());
    return inboxes.get(peer)!;
  }

  const socket = host.udp.open({
    port,
    receive({ data }) {
      const packet = unpack(toText(data)) as Packet;
      // TODO: only in order, and only once.
      inboxOf(packet.from).push(packet.text);
    },
  });

  function transmit(peer: string, packet: Packet): void {
    socket.send(peer, port, pack(packet));
  }

  return {
    async send(peer: string, text: string): Promise<void> {
      for (let start = 0; start < text.length; start += SEGMENT) {
        transmit(peer, { type: 'data', from: host.name, text: text.slice(start, start + SEGMENT) });
      }
      // TODO: wait for ACKs, not for luck. `deferred()` from hoplab/host gives a promise with its `resolve`.
      await host.sleep(1000);
    },
    receive: (peer: string): Promise<string> => inboxOf(peer).take(),
  };
}

import { pack } from '../guest/data.ts';
import type { Host } from '../guest/host.ts';
import type { Connection, Listener } from '../guest/tcp.ts';
import { toText } from '../guest/text.ts';
import type { Datagram, UdpSocket } from '../guest/udp.ts';
import { type Envelope, MAX_MESSAGE_BYTES, openingOf, seal, unseal } from './envelope.ts';
import { Link } from './link.ts';
import { CROWD, Pacer } from './pacing.ts';

export type Transport = 'tcp' | 'udp';

/** One acknowledgement covers all that arrives in this many milliseconds. */
const ACKNOWLEDGEMENT_DELAY = 200;
/** Far enough for a multicast message to cross any lab. */
const MESSAGE_TTL = { ttl: 64 };
const STREAM_IDS = 2 ** 32;

export interface MessengerOptions<Message> {
  /** Where it listens, and where its peers do unless they are written `name:port`. */
  readonly port: number;
  /** `tcp`, the default, is reliable and keeps each sender's order. `udp` may lose, repeat and reorder. */
  readonly transport?: Transport;
  /** False for a client, which only hears replies. */
  readonly listen?: boolean;
  /** `from` is the sender's node. `reply` goes back the way it came, even through NAT, but is never sent again. */
  readonly receive?: (message: Message, from: string, reply: (message: Message) => void) => unknown;
  /** What observers call a message. By default, its `type`. */
  readonly typeOf?: (message: Message) => string;
}

interface Stream {
  readonly id: string;
  /** How each of its envelopes starts. */
  readonly opening: string;
  sent: number;
}

interface Peer {
  readonly stream: Stream;
  readonly name: string;
  readonly port: number;
  readonly link: Link | undefined;
}

interface Source {
  readonly from: string;
  readonly stream: number;
  /** The sequence number of its last message that was delivered. */
  delivered: number;
}

/** Sends messages of plain data to peers, and receives theirs. */
export class Messenger<Message = unknown> {
  private readonly socket: UdpSocket | undefined;
  private readonly listener: Listener | undefined;
  private readonly peers = new Map<string, Peer>();
  private readonly replies: Stream;
  private readonly pacer: Pacer;
  /** The streams that have come over TCP. One lasts through several connections. */
  private readonly sources = new Map<string, Source>();
  private readonly accepted = new Set<Connection>();

  constructor(
    private readonly host: Host,
    private readonly options: MessengerOptions<Message>,
  ) {
    const { port, transport = 'tcp', listen = true } = options;
    this.replies = this.newStream(host.random.uint32());
    this.pacer = new Pacer(host);
    if (transport === 'udp') {
      this.socket = host.udp.open({ port: listen ? port : 0, receive: (each) => this.receiveDatagram(each) });
    } else if (listen) {
      this.listener = host.tcp.listen(port, (connection) => this.serve(connection));
    }
  }

  /**
   * Over TCP a message waits for a peer that is down or cut off. With `within` it does not: it is dropped if it
   * cannot leave in that many milliseconds, and is never sent twice.
   */
  send(to: string, message: Message, within?: number): void {
    this.queue(to, this.typeOf(message), pack(message), within)?.flush();
  }

  /** Sends one copy to each peer. Over TCP, the copies for many peers leave over a few tenths of a millisecond. */
  sendAll(peers: Iterable<string>, message: Message): void {
    const all = [...peers];
    const type = this.typeOf(message);
    const packed = pack(message);
    for (const peer of all) {
      const link = this.queue(peer, type, packed, undefined);
      if (link && all.length > CROWD) this.pacer.flushSoon(link);
      else link?.flush();
    }
  }

  /** Over TCP: how much longer to wait for an answer to what was sent at `since`. See `Link.grace`. */
  grace(to: string, since: number, silence: number): number {
    return this.peers.get(to)?.link?.grace(since, silence) ?? 0;
  }

  /** Over TCP: whether a reply from the peer is in the middle of arriving. */
  isReceiving(from: string): boolean {
    return this.peers.get(from)?.link?.isReceiving ?? false;
  }

  /** Over UDP: also receives what is sent to a multicast group. */
  join(group: string): void {
    if (!this.socket) throw new Error('only a messenger over UDP can join a group');
    this.socket.join(group);
  }

  leave(group: string): void {
    this.socket?.leave(group);
  }

  close(): void {
    this.socket?.close();
    this.listener?.close();
    for (const connection of this.accepted) connection.close();
    for (const { link } of this.peers.values()) link?.close();
  }

  private meet(to: string): Peer {
    const [, name = to, written] = /^(.+):(\d+)$/.exec(to) ?? [];
    const port = written === undefined ? this.options.port : Number(written);
    const id = this.host.random.uint32();
    const answer = (message: Message): void => this.send(to, message);
    const link = this.socket
      ? undefined
      : new Link(
          this.host,
          (timeout) => this.pacer.dial(name, port, timeout, id / STREAM_IDS),
          (reply, line) => this.deliver(reply, line, answer),
        );
    const peer = { stream: this.newStream(id), name, port, link };
    this.peers.set(to, peer);
    return peer;
  }

  /** Sends a datagram, or gives the link that must be flushed. */
  private queue(to: string, type: string, packed: string, within: number | undefined): Link | undefined {
    const peer = this.peers.get(to) ?? this.meet(to);
    const line = this.prepare(peer.stream, peer.name, type, packed);
    if (peer.link) peer.link.add(peer.stream.sent, line, within);
    else this.socket!.send(peer.name, peer.port, line, MESSAGE_TTL);
    return peer.link;
  }

  private prepare(stream: Stream, to: string, type: string, packed: string): string {
    const line = seal(stream.opening, ++stream.sent, packed);
    this.host.noteMessage('sent', to, type, `${stream.id}.${stream.sent}`, line);
    return line;
  }

  private prepareReply(to: string, message: Message): string {
    return this.prepare(this.replies, to, this.typeOf(message), pack(message));
  }

  private newStream(id: number): Stream {
    return { id: String(id), opening: openingOf(this.host.name, id), sent: 0 };
  }

  private typeOf(message: Message): string {
    const type = this.options.typeOf?.(message) ?? (message as { type?: unknown } | undefined)?.type;
    return typeof type === 'string' ? type : 'message';
  }

  private deliver(envelope: Envelope, line: string, reply: (message: Message) => void): void {
    const [from, stream, sequence] = envelope;
    const message = envelope[3] as Message;
    this.host.noteMessage('received', from, this.typeOf(message), `${stream}.${sequence}`, line);
    try {
      this.options.receive?.(message, from, reply);
    } catch (error) {
      // The program's own error must stop it, and not be taken for a fault of the connection.
      void Promise.reject(error);
    }
  }

  private receiveDatagram({ data, address, port }: Datagram): void {
    const line = toText(data);
    const envelope = unseal(line);
    if (envelope?.length !== 4) return;
    this.deliver(envelope, line, (answer) =>
      this.socket!.send(address, port, this.prepareReply(envelope[0], answer)),
    );
  }

  private sourceOf(from: string, stream: number): Source {
    const key = `${stream} ${from}`;
    if (!this.sources.has(key)) this.sources.set(key, { from, stream, delivered: 0 });
    return this.sources.get(key)!;
  }

  private async serve(connection: Connection): Promise<void> {
    let source: Source | undefined;
    let latest = 0;
    const acknowledgement = this.host.timer(() => connection.write(`[${latest}]\n`));
    // Also in the middle of a long message, to show that it is getting through.
    const acknowledgeSoon = (): void => acknowledgement.start(ACKNOWLEDGEMENT_DELAY);
    const receive = (line: string): boolean => {
      const envelope = unseal(line);
      if (envelope?.length !== 4) return false;
      const [from, stream, sequence] = envelope;
      if (source?.stream !== stream || source.from !== from) source = this.sourceOf(from, stream);
      latest = sequence;
      acknowledgeSoon();
      if (sequence <= source.delivered) return true;
      source.delivered = sequence;
      this.deliver(envelope, line, (answer) => connection.write(this.prepareReply(from, answer)));
      return true;
    };
    this.accepted.add(connection);
    try {
      await connection.eachLine(receive, MAX_MESSAGE_BYTES, acknowledgeSoon);
      connection.close();
    } finally {
      acknowledgement.stop();
      this.accepted.delete(connection);
    }
  }
}

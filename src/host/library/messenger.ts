import { pack } from '../guest/data.ts';
import type { Host } from '../guest/host.ts';
import type { Connection, Listener } from '../guest/tcp.ts';
import { toText } from '../guest/text.ts';
import type { Datagram, UdpSocket } from '../guest/udp.ts';
import { Dialer } from './dialer.ts';
import { type Envelope, MAX_MESSAGE_BYTES, seal, unseal } from './envelope.ts';
import { Link } from './link.ts';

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
  readonly id: number;
  sent: number;
}

interface Peer extends Stream {
  readonly name: string;
  readonly port: number;
  readonly link: Link | undefined;
}

/** Sends messages of plain data to peers, and receives theirs. */
export class Messenger<Message = unknown> {
  private readonly socket: UdpSocket | undefined;
  private readonly listener: Listener | undefined;
  private readonly peers = new Map<string, Peer>();
  private readonly replies: Stream;
  private readonly dialer: Dialer;
  /** The last sequence number delivered of each stream over TCP. */
  private readonly delivered = new Map<string, number>();
  private readonly accepted = new Set<Connection>();

  constructor(
    private readonly host: Host,
    private readonly options: MessengerOptions<Message>,
  ) {
    const { port, transport = 'tcp', listen = true } = options;
    this.replies = { id: host.random.uint32(), sent: 0 };
    this.dialer = new Dialer(host);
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
    const peer = this.peers.get(to) ?? this.meet(to);
    const line = this.prepare(peer, peer.name, message);
    if (peer.link) peer.link.send(peer.sent, line, within);
    else this.socket!.send(peer.name, peer.port, line, MESSAGE_TTL);
  }

  /** Sends one copy to each peer. */
  sendAll(peers: Iterable<string>, message: Message): void {
    for (const peer of peers) this.send(peer, message);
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
          (timeout) => this.dialer.dial(name, port, timeout, id / STREAM_IDS),
          (reply, line) => this.deliver(reply, line, answer),
        );
    const peer = { id, sent: 0, name, port, link };
    this.peers.set(to, peer);
    return peer;
  }

  private prepare(stream: Stream, to: string, message: Message): string {
    const line = seal(this.host.name, stream.id, ++stream.sent, pack(message));
    this.host.noteMessage('sent', to, this.typeOf(message), `${stream.id}.${stream.sent}`, line);
    return line;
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
      this.socket!.send(address, port, this.prepare(this.replies, envelope[0], answer)),
    );
  }

  private async serve(connection: Connection): Promise<void> {
    let latest = 0;
    const acknowledgement = this.host.timer(() => connection.write(`[${latest}]\n`));
    // Also in the middle of a long message, to show that it is getting through.
    const acknowledgeSoon = (): void => acknowledgement.start(ACKNOWLEDGEMENT_DELAY);
    this.accepted.add(connection);
    try {
      for (;;) {
        const line = await connection.readLine(MAX_MESSAGE_BYTES, acknowledgeSoon);
        const envelope = line === undefined ? undefined : unseal(line);
        if (envelope?.length !== 4) return connection.close();
        const [from, stream, sequence] = envelope;
        const key = `${stream} ${from}`;
        latest = sequence;
        acknowledgeSoon();
        if (sequence <= (this.delivered.get(key) ?? 0)) continue;
        this.delivered.set(key, sequence);
        this.deliver(envelope, line!, (answer) => connection.write(this.prepare(this.replies, from, answer)));
      }
    } finally {
      acknowledgement.stop();
      this.accepted.delete(connection);
    }
  }
}

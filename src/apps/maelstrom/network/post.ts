// Carries Maelstrom's messages between hosts: each in a UDP datagram, or over TCP if it does not fit in one.
import {
  byteLength,
  type Connection,
  type Host,
  ignoreHostError,
  toText,
  type UdpSocket,
} from '../../../host/index.ts';
import { openingOf, seal } from '../../../host/library/envelope.ts';
import { LONGEST_OUTPUT_LINE } from '../../../host/stdio.ts';
import { log } from '../../../sim/math.ts';
import { isClient, type Message } from '../protocol.ts';
import { type Directory, type Place, placeOf, PORT_OFFSETS } from './directory.ts';
import { type Opened, openEnvelope, typeOf } from './envelope.ts';

const LARGEST_DATAGRAM = 65_000;
const LONGEST_ENVELOPE = 4 * LONGEST_OUTPUT_LINE;
/** In milliseconds. As a datagram would be, a long message to an unreachable host is lost. */
const CONNECT_TIMEOUT = 5000;
/** A link may repeat a frame, but Maelstrom never repeats a message. */
const IDS_REMEMBERED = 1024;

export interface Passage {
  readonly sent: boolean;
  /** The same at both ends. */
  readonly id: string;
  readonly message: Message;
  readonly line: string;
}

/** Tells those who watch from outside. */
export type Tell = (passage: Passage) => void;

interface PostOptions {
  readonly directory: Directory;
  readonly role: keyof typeof PORT_OFFSETS;
  readonly tell: Tell;
  readonly receive: (line: string, message: Message) => void;
}

export class Post {
  private readonly socket: UdpSocket;
  private readonly stream: number;
  private sent = 0;
  /** For each sender's stream, the latest sequence number in each slot. */
  private readonly seen = new Map<string, Uint32Array>();

  constructor(
    private readonly host: Host,
    private readonly options: PostOptions,
  ) {
    const port = options.directory.port + PORT_OFFSETS[options.role];
    this.stream = host.random.uint32();
    this.socket = host.udp.open({ port, receive: ({ data }) => this.open(toText(data)) });
    host.tcp.listen(port, async (connection) => {
      this.open((await connection.readLine(LONGEST_ENVELOPE)) ?? '');
      connection.close();
    });
  }

  /** The line travels as it is, so no number in it is rounded. It is routed by its `dest` alone. */
  send(line: string, message: Message): void {
    const { host, stream } = this;
    const { directory, tell } = this.options;
    const place = placeOf(message.dest, directory);
    if (!place) return;
    const id = `${stream}.${++this.sent}`;
    const envelope = seal(openingOf(host.name, stream), this.sent, line);
    host.noteMessage('sent', place.host, typeOf(message), id, envelope);
    tell({ sent: true, id, message, line });
    if (directory.lag === 0 || isClient(message.src) || isClient(message.dest)) this.carry(envelope, place);
    else host.after(-directory.lag * log(1 - host.random.fraction()), () => this.carry(envelope, place));
  }

  private carry(envelope: string, { host, port }: Place): void {
    if (byteLength(envelope) <= LARGEST_DATAGRAM) return this.socket.send(host, port, envelope);
    const write = (connection: Connection): void => {
      connection.write(envelope);
      connection.close();
    };
    this.host.tcp.connect(host, port, CONNECT_TIMEOUT).then(write).catch(ignoreHostError);
  }

  private open(envelope: string): void {
    const opened = openEnvelope(envelope);
    if (!opened || this.isRepeat(opened)) return;
    const { from, stream, sequence, line, message } = opened;
    const id = `${stream}.${sequence}`;
    this.host.noteMessage('received', from, typeOf(message), id, envelope);
    this.options.tell({ sent: false, id, message, line });
    this.options.receive(line, message);
  }

  private isRepeat({ stream, sequence }: Opened): boolean {
    let slots = this.seen.get(stream);
    if (!slots) this.seen.set(stream, (slots = new Uint32Array(IDS_REMEMBERED)));
    if (slots[sequence % IDS_REMEMBERED] === sequence) return true;
    slots[sequence % IDS_REMEMBERED] = sequence;
    return false;
  }
}

// Selective repeat, with a measured timeout and a congestion window.
import { deferred, type Host, pack, Queue, type Timer, toText, unpack } from 'hoplab/host';

const SEGMENT = 1200;
const FIRST_TIMEOUT = 1000;
const LEAST_MARGIN = 100;
const LONGEST_TIMEOUT = 16_000;

/** An ACK echoes the time of the copy that it answers, so every ACK measures the round trip. */
type Data = { type: 'data'; seq: number; time: number; text: string };
type Ack = { type: 'ack'; seq: number; time: number; next: number };
type Transmit = (packet: Data | Ack) => void;

/** RFC 6298. */
class RoundTrip {
  timeout = FIRST_TIMEOUT;
  private smoothed: number | undefined;
  private variation = 0;

  measure(sample: number): void {
    const { smoothed } = this;
    this.variation =
      smoothed === undefined ? sample / 2 : 0.75 * this.variation + 0.25 * Math.abs(smoothed - sample);
    this.smoothed = smoothed === undefined ? sample : 0.875 * smoothed + 0.125 * sample;
    this.timeout = this.smoothed + Math.max(LEAST_MARGIN, 4 * this.variation);
  }
}

class Sender {
  private readonly roundTrip = new RoundTrip();
  private readonly unsent: string[] = [];
  /** The timer of each segment that has no ACK yet. */
  private readonly inFlight = new Map<number, Timer>();
  private nextSeq = 0;
  private window = 2;
  private threshold = Infinity;
  /** Losses of segments before this one have been paid for. */
  private recoverAt = 0;
  private done = deferred();

  constructor(
    private readonly host: Host,
    private readonly transmit: Transmit,
  ) {}

  send(text: string): Promise<void> {
    for (let at = 0; at < text.length; at += SEGMENT) this.unsent.push(text.slice(at, at + SEGMENT));
    this.done = deferred();
    this.fillWindow();
    return this.done.promise;
  }

  hear({ seq, time, next }: Ack): void {
    this.roundTrip.measure(this.host.clock.monotonic() - time);
    for (const [each, timer] of this.inFlight) {
      if (each !== seq && each >= next) continue;
      timer.stop();
      this.inFlight.delete(each);
      this.window += this.window < this.threshold ? 1 : 1 / this.window;
    }
    this.host.emit('plot', { window: this.window });
    this.fillWindow();
    if (this.inFlight.size === 0) this.done.resolve();
  }

  private fillWindow(): void {
    while (this.unsent.length > 0 && this.inFlight.size < this.window) {
      this.launch(this.nextSeq++, this.unsent.shift()!);
    }
  }

  private launch(seq: number, text: string): void {
    let tries = 0;
    const attempt = (): void => {
      if (tries > 0) this.slowDown(seq);
      this.transmit({ type: 'data', seq, time: this.host.clock.monotonic(), text });
      timer.restart(Math.min(LONGEST_TIMEOUT, this.roundTrip.timeout * 2 ** tries++));
    };
    const timer = this.host.timer(attempt);
    this.inFlight.set(seq, timer);
    attempt();
  }

  private slowDown(lost: number): void {
    if (lost < this.recoverAt) return;
    this.recoverAt = this.nextSeq;
    this.window = this.threshold = Math.max(2, this.window / 2);
  }
}

class Receiver {
  readonly inbox = new Queue<string>();
  private readonly early = new Map<number, string>();
  private next = 0;

  constructor(private readonly transmit: Transmit) {}

  hear({ seq, time, text }: Data): void {
    if (seq >= this.next) this.early.set(seq, text);
    for (; this.early.has(this.next); this.next++) {
      this.inbox.push(this.early.get(this.next)!);
      this.early.delete(this.next);
    }
    // A copy is answered too: the first ACK may have been lost.
    this.transmit({ type: 'ack', seq, time, next: this.next });
  }
}

export default function (host: Host, { port }: { port: number }) {
  const peers = new Map<string, { sender: Sender; receiver: Receiver }>();

  function stateOf(peer: string) {
    if (!peers.has(peer)) {
      const transmit: Transmit = (packet) => socket.send(peer, port, pack([host.name, packet]));
      peers.set(peer, { sender: new Sender(host, transmit), receiver: new Receiver(transmit) });
    }
    return peers.get(peer)!;
  }

  const socket = host.udp.open({
    port,
    receive({ data }) {
      const [peer, packet] = unpack(toText(data)) as [string, Data | Ack];
      if (packet.type === 'data') stateOf(peer).receiver.hear(packet);
      else stateOf(peer).sender.hear(packet);
    },
  });

  return {
    send: (peer: string, text: string): Promise<void> => stateOf(peer).sender.send(text),
    receive: (peer: string): Promise<string> => stateOf(peer).receiver.inbox.take(),
  };
}

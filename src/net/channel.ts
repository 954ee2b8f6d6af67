import { Fifo } from '../sim/fifo.ts';
import { NOT_QUEUED, type Task } from '../sim/queue.ts';
import type { Random } from '../sim/random.ts';
import { TimeFifo } from '../sim/time-fifo.ts';
import { type Nanos, SECOND } from '../sim/time.ts';
import { ETHERNET_HEADER, ETHERTYPE_IPV4, etherType } from '../wire/ethernet.ts';
import { ipIsFragment } from '../wire/ipv4.ts';
import { BAD_FCS, LINK_DOWN, QUEUE_FULL, RANDOM_LOSS } from './drops.ts';
import type { Frame } from './frame.ts';
import type { DropReason, Network } from './network.ts';

/** How a segment treats frames. */
export interface Medium {
  delay: Nanos;
  /** Each frame's delay is off by up to this much, either way; so frames can overtake each other. */
  jitter: Nanos;
  /** Bits a second. */
  bandwidth: number;
  /** How many frames may wait while another is being sent. */
  queue: number;
  loss: number;
  duplicate: number;
  corrupt: number;
}

export interface Receiver {
  receive(frame: Frame): void;
}

/**
 * One direction of one wire: a drop-tail queue, a transmitter, and the frames in flight.
 * Only the next frame to arrive is in the event queue. Those behind it wait in a FIFO, which a quiet wire never uses.
 */
export class Channel implements Task {
  queueIndex = NOT_QUEUED;
  private next: Frame | undefined = undefined;
  private readonly behind = new Fifo<Frame>();
  private readonly arrivals = new TimeFifo();
  private lastArrival: Nanos = 0;
  /** When each frame that had to wait gets its turn. */
  private readonly turns = new TimeFifo();
  private busyUntil: Nanos = 0;
  /** Goes up when the wire is cut, so that the frames then on it never arrive. */
  private cuts = 0;
  private stream: Random | undefined;

  constructor(
    private readonly network: Network,
    private readonly segment: string,
    private readonly direction: string,
    public medium: Medium,
    private readonly receiver: Receiver,
  ) {}

  get queued(): number {
    while (this.turns.first <= this.network.sim.now) this.turns.dropFirst();
    return this.turns.length;
  }

  /** Whether there is room for the frame. If not, it has been dropped. */
  admit(frame: Frame): boolean {
    if (this.busyUntil <= this.network.sim.now || this.queued < this.medium.queue) return true;
    this.drop(frame, QUEUE_FULL, this.medium.queue);
    return false;
  }

  /** Sends a frame that was admitted. */
  send(frame: Frame): void {
    const { medium } = this;
    const { now } = this.network.sim;
    if (this.busyUntil > now) this.turns.push(this.busyUntil);
    else this.busyUntil = now;
    this.busyUntil += Math.ceil((frame.bytes.length * 8 * SECOND) / medium.bandwidth);
    if (medium.loss + medium.duplicate + medium.corrupt + medium.jitter > 0) this.impair(frame);
    else this.propagate(frame, medium.delay);
  }

  fire(): void {
    const frame = this.next!;
    this.next = this.behind.shift();
    if (this.next) {
      this.network.sim.queue.schedule(this, this.arrivals.first);
      this.arrivals.dropFirst();
    }
    this.receiver.receive(frame);
  }

  /** Loses all that is queued or in flight. */
  cut(): void {
    this.cuts++;
    this.network.sim.queue.cancel(this);
    this.busyUntil = this.lastArrival = 0;
    this.turns.clear();
    this.arrivals.clear();
    for (; this.next; this.next = this.behind.shift()) this.drop(this.next, LINK_DOWN, this.segment);
  }

  private impair(frame: Frame): void {
    const { delay, jitter, loss, duplicate, corrupt } = this.medium;
    const random = (this.stream ??= this.network.sim.random(`link/${this.segment}/${this.direction}`));
    if (random.chance(loss)) return this.drop(frame, RANDOM_LOSS, loss);
    for (const copy of random.chance(duplicate) ? [frame, frame.copy()] : [frame]) {
      const arriving = random.chance(corrupt) ? this.corrupt(copy, random) : copy;
      const offBy = jitter > 0 ? random.integer(-jitter, jitter) : 0;
      if (arriving) this.propagate(arriving, Math.max(0, delay + offBy));
    }
  }

  /**
   * Flips one bit of an IP packet, for the Internet checksum to find. That checksum does not cover ARP, and
   * can miss two flips in one packet; such damage is left to Ethernet's frame check sequence.
   */
  private corrupt(frame: Frame, random: Random): Frame | undefined {
    if (frame.corrupted || etherType(frame.bytes) !== ETHERTYPE_IPV4 || ipIsFragment(frame.bytes)) {
      this.drop(frame, BAD_FCS, undefined);
      return undefined;
    }
    const damaged = frame.copy();
    damaged.bytes[random.integer(ETHERNET_HEADER, frame.bytes.length - 1)] ^= 1 << random.integer(0, 7);
    damaged.corrupted = true;
    return damaged;
  }

  private propagate(frame: Frame, delay: Nanos): void {
    const arrival = this.busyUntil + delay;
    if (arrival < this.lastArrival) return this.overtake(frame, arrival);
    this.lastArrival = arrival;
    if (this.next) {
      this.behind.push(frame);
      this.arrivals.push(arrival);
    } else {
      this.next = frame;
      this.network.sim.queue.schedule(this, arrival);
    }
  }

  private overtake(frame: Frame, arrival: Nanos): void {
    const { sim } = this.network;
    const { cuts } = this;
    sim.after(arrival - sim.now, () => {
      if (cuts === this.cuts) this.receiver.receive(frame);
      else this.drop(frame, LINK_DOWN, this.segment);
    });
  }

  private drop<Data>(frame: Frame, reason: DropReason<Data>, data: Data): void {
    this.network.drop(this.segment, frame, reason, data);
  }
}

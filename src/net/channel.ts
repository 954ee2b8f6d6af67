import { Fifo } from '../sim/fifo.ts';
import { NOT_QUEUED, type Task } from '../sim/queue.ts';
import type { Random } from '../sim/random.ts';
import { TimeFifo } from '../sim/time-fifo.ts';
import { type Nanos, SECOND } from '../sim/time.ts';
import { isGroupFrame } from '../wire/ethernet.ts';
import { type Bursts, BurstState } from './bursts.ts';
import type { Receiver } from './convoy.ts';
import { damaged } from './damage.ts';
import { BAD_FCS, BURST_LOSS, LINK_DOWN, QUEUE_FULL, RANDOM_LOSS } from './drops.ts';
import { type Frame, NOT_IN_FLIGHT } from './frame.ts';
import type { DropReason, Network } from './network.ts';
import { type Installed, type Outlet, reschedule, type Scheduler } from './qdisc/scheduler.ts';
import type { QdiscSettings } from './qdisc/settings.ts';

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
  /** During a burst, its loss takes the place of `loss`. */
  burstLoss?: Bursts;
  /** Takes the place of the drop-tail queue. */
  qdisc?: QdiscSettings;
}

export function isImpaired({ loss, duplicate, corrupt, jitter, burstLoss }: Medium): boolean {
  return loss + duplicate + corrupt + jitter > 0 || burstLoss !== undefined;
}

/** From a frame's first bit to its last. */
export function sendingTime(frame: Frame, { bandwidth }: Medium): Nanos {
  return Math.ceil((frame.bytes.length * 8 * SECOND) / bandwidth);
}

/** A frame with a delay of its own, which others may overtake. So it has its own place in the event queue. */
class Stray implements Task {
  queueIndex = NOT_QUEUED;

  constructor(
    readonly frame: Frame,
    /** When its last bit leaves the transmitter. */
    public departure: Nanos,
    readonly delay: Nanos,
    private readonly receiver: Receiver,
  ) {}

  fire(): void {
    this.receiver.receive(this.frame);
  }
}

/**
 * One direction of one wire: a drop-tail queue, a transmitter, and the frames in flight.
 * Frames that have the medium's delay arrive in order, so they form a list, and only its first is in the event
 * queue. A flooded frame may travel in a convoy instead.
 * With a queue discipline, frames wait in that, and come here only when the transmitter is free.
 */
export class Channel implements Task, Outlet {
  queueIndex = NOT_QUEUED;
  scheduler: Scheduler | undefined = undefined;
  /** How many frames found the drop-tail queue full. */
  overflows = 0;
  private first: Frame | undefined = undefined;
  private last: Frame | undefined = undefined;
  /** Some may have arrived already. */
  private strays: Fifo<Stray> | undefined = undefined;
  /** When each frame that had to wait gets its turn. */
  private readonly turns = new TimeFifo();
  private busyUntil: Nanos = 0;
  private stream: Random | undefined;
  private burst: BurstState | undefined;
  /** What its sender has put in the place of the medium's discipline. */
  private installed: Installed | undefined;
  /** Whether the medium is impaired, as one test for each frame. */
  private impaired: boolean;

  constructor(
    private readonly network: Network,
    private readonly segment: string,
    private readonly direction: string,
    public medium: Medium,
    private readonly receiver: Receiver,
    /** The port that sends on it, which counts and captures a frame when that leaves a discipline. */
    private readonly sender?: Pick<Outlet, 'transmit'>,
  ) {
    this.impaired = isImpaired(medium);
    if (medium.qdisc) this.followQdisc();
  }

  get queued(): number {
    return this.committed + (this.scheduler?.root.length ?? 0);
  }

  /** The frames in the drop-tail queue. */
  private get committed(): number {
    while (this.turns.first <= this.network.sim.now) this.turns.dropFirst();
    return this.turns.length;
  }

  /** Their size, from the time that they will take to send. */
  get committedBytes(): number {
    if (this.committed === 0) return 0;
    return Math.floor(((this.busyUntil - this.turns.first) * this.medium.bandwidth) / (8 * SECOND));
  }

  get freeAt(): Nanos {
    return this.busyUntil;
  }

  get isIdle(): boolean {
    return this.busyUntil <= this.network.sim.now;
  }

  /** A frame was sent for it, which keeps its transmitter busy until then. */
  occupyUntil(time: Nanos): void {
    this.busyUntil = time;
  }

  /** Whether the frame is to be sent now. If not, it has been dropped, or a discipline has taken it. */
  admit(frame: Frame): boolean {
    return (this.busyUntil <= this.network.sim.now && this.scheduler === undefined) || this.enqueue(frame);
  }

  /** Sends a frame that a discipline has let go. */
  transmit(frame: Frame): void {
    if (this.sender) this.sender.transmit(frame);
    else this.send(frame);
  }

  /** Sends a frame that was admitted. */
  send(frame: Frame): void {
    const { medium } = this;
    const { now } = this.network.sim;
    if (this.busyUntil > now) this.turns.push(this.busyUntil);
    else this.busyUntil = now;
    this.busyUntil += sendingTime(frame, medium);
    if (this.impaired) this.impair(frame);
    else this.propagate(frame);
  }

  fire(): void {
    const frame = this.shift();
    if (this.first !== undefined) this.network.sim.queue.scheduleArrival(this, this.first.arrival);
    this.receiver.receive(frame);
  }

  /** A new bandwidth holds at once, even for the frame that is being sent. All else holds for frames yet to come. */
  setMedium(medium: Medium): void {
    const { bandwidth, delay } = this.medium;
    if (medium.bandwidth !== bandwidth || medium.delay !== delay) this.scatter();
    if (medium.bandwidth !== bandwidth) this.stretch(bandwidth / medium.bandwidth);
    this.medium = medium;
    this.impaired = isImpaired(medium);
    this.followQdisc();
  }

  /** Puts a discipline in the place of the medium's, or with `undefined` takes it away. */
  install(installed: Installed | undefined): void {
    this.installed = installed;
    this.followQdisc();
  }

  /** Loses all that is queued or in flight. */
  cut(): void {
    const { queue } = this.network.sim;
    this.scheduler?.flush();
    this.leaveConvoys();
    const lost = this.straysUnderWay();
    queue.cancel(this);
    this.busyUntil = 0;
    this.turns.clear();
    this.strays = undefined;
    for (const stray of lost) queue.cancel(stray);
    for (const { frame } of lost) this.drop(frame, LINK_DOWN, this.segment);
    while (this.first) this.drop(this.shift(), LINK_DOWN, this.segment);
  }

  private enqueue(frame: Frame): boolean {
    const { network, medium, scheduler } = this;
    if (scheduler) {
      scheduler.enqueue(frame);
      return false;
    }
    if (this.committed >= medium.queue) {
      this.overflows++;
      this.drop(frame, QUEUE_FULL, medium.queue);
      return false;
    }
    if (network.waited.heard) network.waited.emit(frame, network.sim.now, this.busyUntil);
    return true;
  }

  private followQdisc(): void {
    const { network, segment, direction, medium } = this;
    const wanted = this.installed ?? (medium.qdisc && { settings: medium.qdisc, place: segment });
    if (wanted ?? this.scheduler)
      this.scheduler = reschedule(this.scheduler, wanted, network, `${segment}/${direction}`, this);
  }

  private impair(frame: Frame): void {
    const { delay, jitter, loss, duplicate, corrupt, burstLoss } = this.medium;
    const random = (this.stream ??= this.network.sim.random(`link/${this.segment}/${this.direction}`));
    if (burstLoss && (this.burst ??= new BurstState()).step(burstLoss, random)) {
      if (random.chance(burstLoss.loss)) return this.drop(frame, BURST_LOSS, undefined);
    } else if (random.chance(loss)) {
      return this.drop(frame, RANDOM_LOSS, loss);
    }
    for (const copy of random.chance(duplicate) ? [frame, frame.copy()] : [frame]) {
      const arriving = random.chance(corrupt) ? this.corrupt(copy, random) : copy;
      const offBy = jitter > 0 ? random.integer(-jitter, jitter) : 0;
      if (!arriving) continue;
      if (offBy === 0) this.propagate(arriving);
      else this.stray(arriving, this.busyUntil, Math.max(0, delay + offBy));
    }
  }

  private corrupt(frame: Frame, random: Random): Frame | undefined {
    const copy = damaged(frame, random);
    if (!copy) this.drop(frame, BAD_FCS, undefined);
    return copy;
  }

  private propagate(frame: Frame): void {
    const arrival = this.busyUntil + this.medium.delay;
    if (isGroupFrame(frame.bytes) && this.network.convoys.join(frame, arrival, this.receiver)) return;
    // A flooded frame may be in another channel's list already.
    const own = frame.arrival === NOT_IN_FLIGHT ? frame : frame.withBytes(frame.bytes);
    own.arrival = arrival;
    if (this.last !== undefined) {
      this.last.follower = own;
    } else {
      this.first = own;
      this.network.sim.queue.scheduleArrival(this, arrival);
    }
    this.last = own;
  }

  /** Takes the first frame off the list, which must have one. */
  private shift(): Frame {
    const frame = this.first!;
    this.first = frame.follower;
    if (frame.follower === undefined) this.last = undefined;
    frame.follower = undefined;
    frame.arrival = NOT_IN_FLIGHT;
    return frame;
  }

  private stray(frame: Frame, departure: Nanos, delay: Nanos): void {
    const strays = (this.strays ??= new Fifo());
    while (strays.at(0)?.queueIndex === NOT_QUEUED) strays.shift();
    const stray = new Stray(frame, departure, delay, this.receiver);
    strays.push(stray);
    this.network.sim.queue.schedule(stray, departure + delay);
  }

  private straysUnderWay(): Stray[] {
    return [...(this.strays ?? [])].filter(({ queueIndex }) => queueIndex !== NOT_QUEUED);
  }

  private leaveConvoys(): void {
    const { delay } = this.medium;
    if (this.busyUntil + delay < this.network.sim.now) return;
    for (const { frame, arrival } of this.network.convoys.withdraw(this.receiver))
      this.stray(frame, arrival - delay, delay);
  }

  /** Makes strays of the frames that are in order, so that they outlast the medium that they were sent by. */
  private scatter(): void {
    this.leaveConvoys();
    this.network.sim.queue.cancel(this);
    const { delay } = this.medium;
    while (this.first) {
      const departure = this.first.arrival - delay;
      this.stray(this.shift(), departure, delay);
    }
  }

  /** Makes all that the transmitter has yet to do take `factor` times as long. */
  private stretch(factor: number): void {
    const { now, queue } = this.network.sim;
    if (this.busyUntil <= now) return;
    const stretched = (time: Nanos): Nanos => now + Math.ceil((time - now) * factor);
    this.busyUntil = stretched(this.busyUntil);
    for (let left = this.committed; left > 0; left--) {
      const turn = this.turns.first;
      this.turns.dropFirst();
      this.turns.push(stretched(turn));
    }
    for (const stray of this.straysUnderWay()) {
      if (stray.departure <= now) continue;
      stray.departure = stretched(stray.departure);
      queue.schedule(stray, stray.departure + stray.delay);
    }
  }

  private drop<Data>(frame: Frame, reason: DropReason<Data>, data: Data): void {
    this.network.drop(this.segment, frame, reason, data);
  }
}

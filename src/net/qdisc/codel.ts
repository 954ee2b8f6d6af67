// Controlled Delay (RFC 8289 §5).
import { Fifo } from '../../sim/fifo.ts';
import type { Nanos } from '../../sim/time.ts';
import { CODEL_DROP } from './drops.ts';
import { type Packet, Qdisc, sizeOf } from './qdisc.ts';
import type { CodelSettings, FqCodelSettings } from './settings.ts';

/** A dropping state that begins within this many intervals of the last one takes up its rate. */
const MEMORY = 16;

/** One queue, with the variables of §5.2. */
export class CodelQueue {
  readonly packets = new Fifo<Packet>();
  bytes = 0;
  /** When the wait will have been over the target for an interval; undefined while it is under. */
  firstAboveTime: Nanos | undefined = undefined;
  dropNext: Nanos = 0;
  count = 0;
  lastCount = 0;
  dropping = false;
  latestWait: Nanos = 0;

  push(packet: Packet): void {
    this.packets.push(packet);
    this.bytes += sizeOf(packet);
  }

  shift(): Packet | undefined {
    const packet = this.packets.shift();
    if (packet) this.bytes -= sizeOf(packet);
    return packet;
  }

  takeAll(): Packet[] {
    this.bytes = 0;
    return this.packets.takeAll();
  }
}

/** The algorithm, for a discipline with one such queue or with many. */
export abstract class CodelBase<Settings extends CodelSettings | FqCodelSettings> extends Qdisc<Settings> {
  /** The largest frame so far. */
  maxPacket = 0;

  /** §5.5. A packet that is marked in place of being dropped is sent at once. */
  protected takeFrom(queue: CodelQueue): Packet | undefined {
    const { now } = this;
    let packet = queue.shift();
    if (!this.isOkToDrop(packet, queue)) {
      queue.dropping = false;
    } else if (queue.dropping) {
      while (queue.dropping && now >= queue.dropNext) {
        queue.count++;
        const isMarked = this.markOrDrop(packet!);
        if (!isMarked) {
          packet = queue.shift();
          queue.dropping = this.isOkToDrop(packet, queue);
        }
        if (queue.dropping) queue.dropNext = this.controlLaw(queue.dropNext, queue.count);
        if (isMarked) break;
      }
    } else {
      if (!this.markOrDrop(packet!)) {
        packet = queue.shift();
        this.isOkToDrop(packet, queue);
      }
      this.startDropping(queue);
    }
    return packet;
  }

  private startDropping(queue: CodelQueue): void {
    const { now } = this;
    const delta = queue.count - queue.lastCount;
    const isSoonAgain = now - queue.dropNext < MEMORY * this.settings.interval;
    queue.dropping = true;
    queue.count = queue.lastCount = delta > 1 && isSoonAgain ? delta : 1;
    queue.dropNext = this.controlLaw(now, queue.count);
  }

  /** §5.6. */
  private controlLaw(time: Nanos, count: number): Nanos {
    return time + Math.round(this.settings.interval / Math.sqrt(count));
  }

  /** §5.6: whether waits have been over the target for a whole interval. */
  private isOkToDrop(packet: Packet | undefined, queue: CodelQueue): boolean {
    const { now } = this;
    const { target, interval } = this.settings;
    if (packet) {
      queue.latestWait = now - packet.since;
      this.maxPacket = Math.max(this.maxPacket, sizeOf(packet));
    }
    // One packet is left to keep a slow link busy. All the link's queues count for that (§4.4).
    if (!packet || queue.latestWait < target || this.bytes - sizeOf(packet) <= this.maxPacket) {
      queue.firstAboveTime = undefined;
      return false;
    }
    queue.firstAboveTime ??= now + interval;
    return now >= queue.firstAboveTime;
  }

  /** Gives whether it was marked. */
  private markOrDrop(packet: Packet): boolean {
    const { ecn, target } = this.settings;
    if (ecn && this.mark(packet)) return true;
    this.drop(packet, CODEL_DROP, { waited: this.now - packet.since, target });
    return false;
  }
}

export class Codel extends CodelBase<CodelSettings> {
  readonly queue = new CodelQueue();
  overflowDrops = 0;

  protected accept(packet: Packet): void {
    if (this.overflows(packet)) this.overflowDrops++;
    else this.queue.push(packet);
  }

  protected next(): Packet | undefined {
    return this.takeFrom(this.queue);
  }

  protected takeAll(): Packet[] {
    return this.queue.takeAll();
  }
}

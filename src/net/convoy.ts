import { NOT_QUEUED, type Task } from '../sim/queue.ts';
import type { Simulator } from '../sim/simulator.ts';
import type { Nanos } from '../sim/time.ts';
import type { Frame } from './frame.ts';

export interface Receiver {
  receive(frame: Frame): void;
}

/** A convoy takes its turn among the events of an instant when it is sent, so a few copies keep to their wires' order. */
export const TRAVEL_ALONE = 16;

/** One frame that reaches many receivers at one moment. */
class Convoy implements Task {
  queueIndex = NOT_QUEUED;

  constructor(
    readonly frame: Frame,
    readonly arrival: Nanos,
    /** A place is emptied when the frame has arrived there, or was taken back. */
    readonly receivers: (Receiver | undefined)[],
    private readonly sim: Simulator,
    private readonly underWay: Set<Convoy>,
  ) {}

  fire(): void {
    const { frame, receivers } = this;
    let arrivals = 0;
    for (let index = 0; index < receivers.length; index++) {
      const receiver = receivers[index];
      if (!receiver) continue;
      receivers[index] = undefined;
      arrivals++;
      receiver.receive(frame);
    }
    // Budgets count each arrival.
    this.sim.events += arrivals - 1;
    this.underWay.delete(this);
  }
}

/** The frames that switches have flooded. All of a frame's arrivals at one moment share one place in the event queue. */
export class Convoys {
  private readonly underWay = new Set<Convoy>();
  private bytes: Uint8Array | undefined = undefined;
  private arrival: Nanos = 0;
  private copies = 0;
  private latest: Convoy | undefined = undefined;

  constructor(private readonly sim: Simulator) {}

  /** Takes a frame that has just been sent on many other wires too, to arrive at the same time. Gives whether it did. */
  join(frame: Frame, arrival: Nanos, receiver: Receiver): boolean {
    if (frame.bytes !== this.bytes || arrival !== this.arrival) {
      this.bytes = frame.bytes;
      this.arrival = arrival;
      this.latest = undefined;
      this.copies = 0;
    }
    if (++this.copies <= TRAVEL_ALONE) return false;
    this.latest ??= this.send(frame, arrival, []);
    this.latest.receivers.push(receiver);
    return true;
  }

  send(frame: Frame, arrival: Nanos, receivers: (Receiver | undefined)[]): Convoy {
    const convoy = new Convoy(frame, arrival, receivers, this.sim, this.underWay);
    this.underWay.add(convoy);
    this.sim.queue.schedule(convoy, arrival);
    return convoy;
  }

  /** Takes back all that is on its way to a receiver. */
  withdraw(receiver: Receiver): { frame: Frame; arrival: Nanos }[] {
    const withdrawn = [];
    for (const convoy of this.underWay) {
      const { receivers } = convoy;
      for (let at = receivers.indexOf(receiver); at >= 0; at = receivers.indexOf(receiver, at)) {
        receivers[at] = undefined;
        withdrawn.push(convoy);
      }
    }
    return withdrawn;
  }
}

import { NOT_QUEUED, type Task } from '../../sim/queue.ts';
import { END_OF_TIME, fromMilliseconds, MILLISECOND, type Nanos } from '../../sim/time.ts';
import { CLOCK_STEPPED } from '../events.ts';
import type { Handle, TimeCalls } from '../guest/system.ts';
import type { Closable, Mailbox } from '../mailbox.ts';
import { numberIn } from './arguments.ts';

const LONGEST_MS = END_OF_TIME / MILLISECOND;
const FASTEST_SLEW = 0.99;

/** A program's timer. It is one small object, since a program may set one for each message. */
class Alarm implements Task, Closable {
  queueIndex = NOT_QUEUED;
  readonly handle: Handle;

  constructor(private readonly mailbox: Mailbox) {
    this.handle = mailbox.open(this);
  }

  fire(): void {
    if (this.mailbox.scope.open) this.mailbox.complete(this.handle);
  }

  close(): void {
    this.mailbox.machine.sim.queue.cancel(this);
  }
}

export function timeCalls(mailbox: Mailbox): TimeCalls {
  const { machine } = mailbox;
  const { clock, sim } = machine;

  function after(delay: Nanos): Handle {
    const alarm = new Alarm(mailbox);
    if (sim.now + delay <= END_OF_TIME) sim.schedule(alarm, delay);
    return alarm.handle;
  }

  const amountOf = (amount: number): Nanos =>
    numberIn('an amount of time', amount, -LONGEST_MS, LONGEST_MS) * MILLISECOND;
  return {
    now: () => clock.read(),
    monotonic: () => clock.monotonic(),
    step(amount) {
      clock.step(amountOf(amount));
      sim.trace.emit(machine.name, CLOCK_STEPPED, fromMilliseconds(amount));
    },
    slew: (amount, rate) =>
      clock.slew(amountOf(amount), numberIn('a rate of slewing', rate, 0, FASTEST_SLEW)),
    timer: (delay) => after(clock.trueLength(numberIn('a delay', delay, -Infinity, Infinity))),
    work: (duration) => after(machine.occupyCpu(fromMilliseconds(numberIn('work', duration, 0, LONGEST_MS)))),
  };
}

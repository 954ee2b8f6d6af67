import { EventQueue, NOT_QUEUED, type Task } from './queue.ts';
import { Random } from './random.ts';
import { END_OF_TIME, formatDuration, type Nanos } from './time.ts';
import { Trace } from './trace.ts';
import { takeTurns, type Turn } from './turns.ts';

/** Far above what booting the largest topology needs; only a loop that never lets time pass gets here. */
const MAX_EVENTS_AT_ONE_INSTANT = 2_000_000;

/** A run went past a stated limit, and cannot go on. */
export class LimitError extends Error {}

export interface RunOptions {
  /** Run the events up to and at this time, and leave the clock there. */
  until?: Nanos;
  /** Stop once `events` has reached this count. Replay uses it to find a moment again. */
  untilEvent?: number;
  /** Asked at the start, and whenever promises have settled; `yieldToPromises` makes that happen. */
  done?: () => boolean;
}

/** Virtual time, and the loop that advances it. */
export class Simulator {
  now: Nanos = 0;
  /** How many events have run. */
  events = 0;
  /** How many events run before Node's own loop gets a turn, for signals, progress lines and keys. */
  eventsPerTurn = 20_000;
  /** A run that goes past this many events ends with a LimitError. */
  maxEvents = Infinity;
  /** Called once, when the promises of the latest event have settled. */
  onSettled: (() => void) | undefined = undefined;
  readonly queue = new EventQueue();
  readonly trace = new Trace(this);
  private eventsAtThisInstant = 0;
  private eventsSinceRest = 0;
  private promisesPending = false;
  private readonly holds: Promise<unknown>[] = [];

  constructor(readonly seed: number) {}

  /** A random stream that depends only on the seed and the name. */
  random(name: string): Random {
    return new Random(`${this.seed}/${name}`);
  }

  /** Runs `action` once. What a node owns uses its `Scope` instead, so that a crash cancels it. */
  after(delay: Nanos, action: () => void): Task {
    const task: Task = { queueIndex: NOT_QUEUED, fire: action };
    this.schedule(task, delay);
    return task;
  }

  schedule(task: Task, delay: Nanos): void {
    this.queue.schedule(task, delay > 0 ? this.now + Math.round(delay) : this.now);
  }

  /** Call this on settling a promise, so that the code that awaits it runs before the next event. */
  yieldToPromises(): void {
    this.promisesPending = true;
  }

  /** Keeps virtual time still while real work, such as compiling a program, is done. */
  hold(work: Promise<unknown>): void {
    this.holds.push(work);
    this.yieldToPromises();
  }

  /** Runs events until one of the options says stop, or none is left. */
  async run({ until = Infinity, untilEvent = Infinity, done }: RunOptions): Promise<void> {
    for (;;) {
      let held = false;
      await takeTurns(() => {
        this.onSettled?.();
        this.onSettled = undefined;
        held = this.holds.length > 0;
        return held ? 'stop' : this.turn(until, untilEvent, done);
      });
      if (!held) return;
      await Promise.all(this.holds.splice(0));
    }
  }

  /** Runs events up to the next that settles a promise. */
  private turn(until: Nanos, untilEvent: number, done: RunOptions['done']): Turn {
    this.promisesPending = false;
    if (done?.() || this.events >= untilEvent) return 'stop';
    if (this.events > this.maxEvents)
      throw new LimitError(
        `it used up its budget of ${this.maxEvents} events. Look for a flood of packets, or for a program that never ends.`,
      );
    const next = this.queue.nextTime;
    if (next > until || next === Infinity) {
      if (until !== Infinity && until > this.now) this.advanceTo(until);
      return 'stop';
    }
    const before = this.events;
    this.runEvents(until, Math.min(untilEvent, this.events + this.eventsPerTurn));
    this.eventsSinceRest += this.events - before;
    if (this.eventsSinceRest < this.eventsPerTurn) return 'go on';
    this.eventsSinceRest = 0;
    return 'rest';
  }

  private runEvents(until: Nanos, untilEvent: number): void {
    const { queue } = this;
    while (!this.promisesPending && this.events < untilEvent) {
      const time = queue.nextTime;
      if (time > until || time === Infinity) return;
      if (time !== this.now) {
        this.advanceTo(time);
      } else if (++this.eventsAtThisInstant > MAX_EVENTS_AT_ONE_INSTANT) {
        throw new LimitError(
          `more than ${MAX_EVENTS_AT_ONE_INSTANT} events happened at ${formatDuration(time)}. Something loops without letting time pass.`,
        );
      }
      this.events++;
      queue.take().fire();
    }
  }

  private advanceTo(time: Nanos): void {
    if (time > END_OF_TIME) throw new LimitError('a run lasts at most 100 virtual days');
    this.now = time;
    this.eventsAtThisInstant = 0;
  }
}

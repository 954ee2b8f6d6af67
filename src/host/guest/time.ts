import type { Runtime } from './runtime.ts';
import type { Handle, System } from './system.ts';

/** The most that Unix's adjtime corrects: half a millisecond in each second. */
const USUAL_SLEW_RATE = 0.0005;

/** The node's own clock, in milliseconds. It may be wrong, and may run fast or slow. */
export class Clock {
  constructor(private readonly system: System) {}

  /** The time of day: a perfect clock reads 0 when the run starts. It jumps when the clock is stepped. */
  now(): number {
    return this.system.now();
  }

  /** For measuring how long something takes. It drifts, but neither steps nor slews move it. */
  monotonic(): number {
    return this.system.monotonic();
  }

  step(amount: number): void {
    this.system.step(amount);
  }

  /** Gains or loses `amount` bit by bit, so never runs backwards. It replaces any slew that is under way. */
  slew(amount: number, rate = USUAL_SLEW_RATE): void {
    this.system.slew(amount, rate);
  }
}

/** A timer that can be stopped and set again. It runs by the node's drifting clock. */
export class Timer {
  private handle: Handle | undefined = undefined;
  private readonly ring = (): void => {
    this.handle = undefined;
    this.action();
  };

  constructor(
    private readonly runtime: Runtime,
    private readonly action: () => unknown,
  ) {}

  get running(): boolean {
    return this.handle !== undefined;
  }

  restart(delay: number): void {
    this.stop();
    this.handle = this.runtime.system.timer(delay);
    this.runtime.once(this.handle, this.ring);
  }

  /** Like `restart`, but leaves a running timer as it is. */
  start(delay: number): void {
    if (!this.running) this.restart(delay);
  }

  stop(): void {
    if (this.handle !== undefined) this.runtime.close(this.handle);
    this.handle = undefined;
  }
}

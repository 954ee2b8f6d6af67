import { MILLISECOND, type Nanos } from '../sim/time.ts';

export interface ClockSettings {
  /** How far ahead of true time it starts. */
  readonly offset: Nanos;
  /** How much it gains, as a fraction: 50 ppm is 0.00005. */
  readonly drift: number;
}

/** A node's own clock. It has a battery, so it runs on through a crash. */
export class LocalClock {
  private offset: Nanos;
  private drift: number;
  /** What drift had gained by `driftSince`, when it last changed. */
  private drifted: Nanos = 0;
  private driftSince: Nanos = 0;
  private slewing: { readonly since: Nanos; readonly amount: Nanos; readonly rate: number } | undefined;

  constructor(
    private readonly truth: { readonly now: Nanos },
    settings: ClockSettings,
  ) {
    this.offset = settings.offset;
    this.drift = settings.drift;
  }

  /** How far it is ahead of true time. Only those who watch from outside can know. */
  get error(): Nanos {
    return this.offset + this.gained + this.slewed;
  }

  /** What it reads, in milliseconds. */
  read(): number {
    return (this.truth.now + this.error) / MILLISECOND;
  }

  /** The oscillator's count, in milliseconds: no step or slew moves it. */
  monotonic(): number {
    return (this.truth.now + this.gained) / MILLISECOND;
  }

  /** How long it truly takes this clock to count so many milliseconds. */
  trueLength(milliseconds: number): Nanos {
    return Math.ceil((milliseconds * MILLISECOND) / (1 + this.drift));
  }

  step(amount: Nanos): void {
    this.offset += amount;
  }

  /** Gains `amount`, at `rate` for each unit of its own time. Below a rate of 1 it never runs backwards. */
  slew(amount: Nanos, rate: number): void {
    this.offset += this.slewed;
    this.slewing = { since: this.truth.now + this.gained, amount, rate };
  }

  setDrift(drift: number): void {
    this.drifted = this.gained;
    this.driftSince = this.truth.now;
    this.drift = drift;
  }

  private get gained(): Nanos {
    return this.drifted + (this.truth.now - this.driftSince) * this.drift;
  }

  private get slewed(): Nanos {
    if (!this.slewing) return 0;
    const { since, amount, rate } = this.slewing;
    return Math.sign(amount) * Math.min(Math.abs(amount), (this.truth.now + this.gained - since) * rate);
  }
}

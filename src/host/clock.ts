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
  private readonly drift: number;

  constructor(
    private readonly truth: { readonly now: Nanos },
    settings: ClockSettings,
  ) {
    this.offset = settings.offset;
    this.drift = settings.drift;
  }

  /** How far it is ahead of true time. Only those who watch from outside can know. */
  get error(): Nanos {
    return this.offset + this.truth.now * this.drift;
  }

  /** What it reads, in milliseconds. */
  read(): number {
    return (this.truth.now + this.error) / MILLISECOND;
  }

  step(amount: Nanos): void {
    this.offset += amount;
  }
}

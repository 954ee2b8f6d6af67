// The clock filter (RFC 5905 §10): of the last eight samples, the one that was delayed least is the most accurate.
import { square } from '../../../../sim/math.ts';

/** The most that a disciplined clock is taken to drift: how fast a sample goes stale. */
export const PHI = 15e-6;
const STAGES = 8;
/** The frequency is fitted to more samples than the filter holds. */
const HISTORY = 32;
const MAX_FREQUENCY = 500e-6;
/** What a frequency is expected to be, and how exact the best sample is in milliseconds. They weigh the fit. */
const USUAL_FREQUENCY = 100e-6;
const BEST_ACCURACY = 0.05;
/** Milliseconds that a sample may be off beyond what delay and drift explain, before it counts as a jump. */
const JUMP = 1;

/** Against the monotonic clock, so that slewing spoils no sample. Times are in milliseconds. */
interface Sample {
  readonly at: number;
  /** The source's time, less the monotonic clock's. */
  readonly lead: number;
  /** Of the round trip. */
  readonly delay: number;
}

export class ClockFilter {
  best: Sample | undefined;
  /** How much faster than ours the source's clock runs. */
  frequency = 0;
  private samples: Sample[] = [];

  add(sample: Sample): void {
    if (this.isJump(sample)) this.samples = [];
    this.samples = [...this.samples.slice(1 - HISTORY), sample];
    const error = ({ at, delay }: Sample): number => delay / 2 + PHI * (sample.at - at);
    this.best = this.samples.slice(-STAGES).reduce((a, b) => (error(a) < error(b) ? a : b));
    if (this.samples.length > 1) this.frequency = this.fitFrequency();
  }

  /** The source's time when the monotonic clock reads `at`. */
  timeAt(at: number): number {
    return at + this.best!.lead + this.frequency * (at - this.best!.at);
  }

  /** When the source's clock has been set, the samples from before are of another clock. */
  private isJump({ at, lead, delay }: Sample): boolean {
    const { best } = this;
    if (!best) return false;
    const explained = (delay + best.delay) / 2 + MAX_FREQUENCY * Math.abs(at - best.at);
    return Math.abs(at + lead - this.timeAt(at)) > explained + JUMP;
  }

  /** Weighted least squares. A sample that spent longer in queues than the quickest may be off by half of that. */
  private fitFrequency(): number {
    const { samples } = this;
    const quickest = Math.min(...samples.map(({ delay }) => delay));
    const sum = (term: (sample: Sample) => number): number =>
      samples.reduce(
        (total, each) => total + term(each) / square(BEST_ACCURACY + (each.delay - quickest) / 2),
        0,
      );
    const weight = sum(() => 1);
    const meanAt = sum(({ at }) => at) / weight;
    const meanLead = sum(({ lead }) => lead) / weight;
    const covariance = sum(({ at, lead }) => (at - meanAt) * (lead - meanLead));
    const slope = covariance / (sum(({ at }) => square(at - meanAt)) + 1 / square(USUAL_FREQUENCY));
    return Math.max(-MAX_FREQUENCY, Math.min(MAX_FREQUENCY, slope));
  }
}

// The outcome of grading, as plain data: it crosses threads, and it is what `--json` prints.

/** Enough to run a check again up to its failure. */
export interface Moment {
  readonly topology: string;
  readonly seed: number;
  /** In virtual seconds. */
  readonly time: number;
  readonly steps: readonly string[];
  /** Where it went wrong, if on one node. */
  readonly node?: string;
}

export interface Shortfall {
  /** What was expected, and what happened. */
  readonly message: string;
  readonly step?: string;
  readonly fault?: string;
  /** What the step printed, and then `why` or the check's `explain`. */
  readonly evidence?: string;
  readonly moment?: Moment;
}

export interface CheckMark {
  readonly id: string;
  readonly title: string;
  readonly stage: string;
  readonly status: 'passed' | 'failed' | 'skipped';
  readonly score: number;
  readonly maxScore: number;
  /** Those that were run. */
  readonly seeds: readonly number[];
  readonly private: boolean;
  readonly failure?: Shortfall;
  readonly hint?: string;
}

export interface Mark {
  readonly submission: string;
  /** Where its files are: the submission, or the one folder in it that has them. */
  readonly folder: string;
  readonly student?: string;
  readonly score: number;
  readonly maxScore: number;
  /** Why no check could run. */
  readonly refused?: string;
  readonly checks: readonly CheckMark[];
  readonly lab: string;
  readonly labHash: string;
  readonly version: string;
}

/** Points may be fractions, whose sum must not print as 0.30000000000000004. */
export function sum(points: readonly number[]): number {
  return Number(points.reduce((total, each) => total + each, 0).toFixed(6));
}

export function totalOf(checks: readonly CheckMark[]): Pick<Mark, 'score' | 'maxScore'> {
  return {
    score: sum(checks.map(({ score }) => score)),
    maxScore: sum(checks.map(({ maxScore }) => maxScore)),
  };
}

export function isFull({ checks }: Pick<Mark, 'checks'>): boolean {
  return checks.every(({ status }) => status === 'passed');
}

export function seedsOf(marks: readonly Mark[]): number[] {
  const seeds = marks.flatMap(({ checks }) => checks.flatMap((check) => check.seeds));
  return [...new Set(seeds)].sort((a, b) => a - b);
}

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
  /** A file could not be read, so the check did not run. */
  readonly unreadable?: true;
  /** The file that replays the run in a browser, if `--html` has written one. */
  readonly page?: string;
}

/** What reports say of a check, whoever is marked. */
export interface CheckHeading {
  readonly id: string;
  readonly title: string;
  readonly stage: string;
  readonly points: number;
  readonly private: boolean;
  readonly hint?: string;
}

export interface CheckMark {
  readonly id: string;
  readonly title: string;
  readonly stage: string;
  /** One that is `not run` needs what hoplab lacks, and counts neither for nor against. */
  readonly status: 'passed' | 'failed' | 'skipped' | 'not run';
  readonly score: number;
  readonly maxScore: number;
  /** Those that were run. */
  readonly seeds: readonly number[];
  readonly private: boolean;
  readonly failure?: Shortfall;
  readonly hint?: string;
}

export interface Verdict {
  /** Why no check could run. */
  readonly refused?: string;
  /** The refusal is no fault of the student's. */
  readonly unmarked?: boolean;
  readonly checks: readonly CheckMark[];
  /** The lines of a startup or a daemon's file that were skipped, and the like, each with its file and line. */
  readonly warnings?: readonly string[];
  /** The first of those that tells of something that hoplab lacks. */
  readonly lacking?: string;
}

/** How `refused` begins in a mark without a score. */
export const NOT_MARKED = 'not marked: ';

export interface Mark extends Verdict {
  readonly submission: string;
  /** Where its files are: the submission, or the one folder in it that has them. */
  readonly folder: string;
  readonly student?: string;
  /** As the course site has it. */
  readonly name?: string;
  /** Whose variant it was marked as, if that is not `student`. */
  readonly variant?: string;
  /** Null if it was not marked; `refused` then says why. */
  readonly score: number | null;
  readonly maxScore: number;
  /** What was made of a slip, such as a misnamed file. */
  readonly notes: readonly string[];
  readonly lab: string;
  readonly labHash: string;
  readonly version: string;
}

/** Points may be fractions, whose sum must not print as 0.30000000000000004. */
export function sum(points: readonly number[]): number {
  return Number(points.reduce((total, each) => total + each, 0).toFixed(6));
}

export function totalOf(checks: readonly CheckMark[]): { score: number; maxScore: number } {
  return {
    score: sum(checks.map(({ score }) => score)),
    maxScore: sum(checks.map(({ maxScore }) => maxScore)),
  };
}

export function isFull({ checks }: Pick<Mark, 'checks'>): boolean {
  return checks.every(({ status }) => status === 'passed' || status === 'not run');
}

export function seedsOf(marks: readonly Mark[]): number[] {
  const seeds = marks.flatMap(({ checks }) => checks.flatMap((check) => check.seeds));
  return [...new Set(seeds)].sort((a, b) => a - b);
}

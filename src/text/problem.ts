/** Something wrong, or likely wrong, in what a user wrote. */
export interface Problem {
  readonly severity: 'error' | 'warning' | 'note';
  readonly message: string;
  readonly file?: string;
  /** Counted from 1. */
  readonly line?: number;
  readonly column?: number;
  /** It tells of something that hoplab lacks, so a real network may do otherwise. */
  readonly mayDiffer?: true;
}

/** What code may ask of a problem, so that it need not read its words. */
export interface Facts {
  /** The node at which a line was skipped. */
  readonly node?: string;
  /** A single word stands where keys with values belong. */
  readonly lacksKeys?: boolean;
}

/** They are kept apart, since a problem is printed as JSON. */
const facts = new WeakMap<Problem, Facts>();

export function withFacts(problem: Problem, known: Facts): Problem {
  facts.set(problem, known);
  return problem;
}

export function factsOf(problem: Problem): Facts {
  return facts.get(problem) ?? {};
}

/** `campus.yaml:14:21: no node ...` */
export function formatProblem({ severity, message, file, line, column }: Problem): string {
  const place = [file, line, column].filter((part) => part !== undefined).join(':');
  return [place, severity === 'error' ? '' : severity, message].filter(Boolean).join(': ');
}

/** Bad input. The command line prints its problems, without a stack trace, and exits with 2. */
export class InputError extends Error {
  readonly problems: readonly Problem[];

  constructor(problems: string | readonly Problem[]) {
    const list: readonly Problem[] =
      typeof problems === 'string' ? [{ severity: 'error', message: problems }] : problems;
    super(list.map(formatProblem).join('\n'));
    this.problems = list;
  }
}

/** An error about a file as a whole. */
export function refusal(file: string, message: string): InputError {
  return new InputError([{ severity: 'error', file, message }]);
}

// A way to mark work: a lab of ours, or a file of kathara-lab-checker.
import type { Files } from './folders.ts';
import type { Wanted } from './handin/wanted.ts';
import type { CheckHeading, Verdict } from './marks.ts';

interface Attempt {
  readonly files: Files;
  /** Where they are. */
  readonly folder: string;
  /** Whose variant they are marked as. */
  readonly student: string | undefined;
  /** The IDs of the checks to run. */
  readonly checks: ReadonlySet<string>;
  /** Where they may be copied to. */
  readonly scratch?: string;
}

export interface Scheme {
  readonly wanted: Wanted;
  readonly checks: readonly CheckHeading[];
  readonly hasVariants: boolean;
  /** The files as the public checks run them. Throws an InputError. */
  filesToRun(attempt: Pick<Attempt, 'files' | 'folder' | 'student'>): Files;
  /** Whatever is wrong with the files is in the verdict. */
  judge(attempt: Attempt): Promise<Verdict>;
}

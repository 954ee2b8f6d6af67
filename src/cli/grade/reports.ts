import { basename, dirname, join, relative, resolve } from 'node:path';
import { refuseExisting, writeFolder } from '../../grade/folders.ts';
import type { Mark } from '../../grade/marks.ts';
import { toCsv } from '../../grade/reports/csv.ts';
import { toGradescope } from '../../grade/reports/gradescope.ts';
import { toJunit } from '../../grade/reports/junit.ts';
import { formatMark } from '../../grade/reports/text.ts';
import type { GradeOutcome } from '../../grade/worker.ts';
import { InputError } from '../../text/problem.ts';

export interface ReportOptions {
  csv?: string;
  junit?: string;
  gradescope?: string;
  feedback?: string;
  force?: boolean;
}

type Format = (marks: readonly Mark[]) => string;

const FORMATS = { csv: toCsv, junit: toJunit, gradescope: toGradescope } satisfies Record<string, Format>;

/** Each folder's name; or, where those are alike, as much of its path as tells it from the others. */
export function distinctNames(folders: readonly string[]): string[] {
  const paths = folders.map((folder) => resolve(folder).split(/[\\/]/));
  const deepest = Math.max(...paths.map(({ length }) => length));
  for (let depth = 1; ; depth++) {
    const names = paths.map((parts) => parts.slice(-depth).join('-'));
    if (new Set(names.map((name) => name.toLowerCase())).size === names.length) return names;
    if (depth >= deepest) return names.map((name, index) => `${name}-${index + 1}`);
  }
}

/** Feedback is read far from where it was marked, so it names files from its own folder. */
function seenFrom(feedback: string, mark: Mark): Mark {
  const checks = mark.checks.map(({ failure, ...check }) => ({
    ...check,
    failure: failure && { ...failure, page: failure.page && relative(feedback, failure.page) },
  }));
  return { ...mark, checks, folder: '.' };
}

/** Refuses a file that exists before the marking starts, and returns what writes the reports after it. */
export function prepareReports(
  folders: readonly string[],
  options: ReportOptions,
): (outcomes: readonly GradeOutcome[]) => void {
  const { feedback, force = false } = options;
  const reports = Object.entries(FORMATS).flatMap(([option, format]): [string, Format][] => {
    const file = options[option as keyof typeof FORMATS];
    return file === undefined ? [] : [[file, format]];
  });
  if (feedback !== undefined) {
    for (const [index, name] of distinctNames(folders).entries())
      reports.push([
        join(feedback, `${name}.txt`),
        (marks) => `${formatMark(seenFrom(feedback, marks[index]), true)}\n`,
      ]);
  }
  const files = reports.map(([file]) => file);
  if (new Set(files.map((file) => resolve(file))).size < files.length)
    throw new InputError('two reports would be written to one file');
  if (!force) refuseExisting(files, 'Choose another name, or add --force');
  return (outcomes) => {
    const marks = outcomes.map(({ mark }) => mark);
    // Gradescope takes any results for a mark. Without them, it reports that the autograder failed.
    const withheld = outcomes.some(({ stopped }) => stopped) ? toGradescope : undefined;
    for (const [file, format] of reports.filter(([, each]) => each !== withheld))
      writeFolder(dirname(file), new Map([[basename(file), format(marks)]]), force);
  };
}

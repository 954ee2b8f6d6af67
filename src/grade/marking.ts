// One student's folder, marked: which variant is theirs, which checks run, and what the mark is stamped with.
import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { matchNames } from '../lab/language/words.ts';
import { InputError } from '../text/problem.ts';
import { VERSION } from '../text/version.ts';
import { noSuch } from '../text/words.ts';
import { type Assignment, assignmentOf } from './assignment.ts';
import type { Check } from './checks.ts';
import { shortened } from './evidence.ts';
import type { Files } from './folders.ts';
import { gradeFiles, refusedVerdict, type Verdict } from './grade.ts';
import { type Mark, totalOf } from './marks.ts';
import type { LabSource } from './source.ts';
import { innerFolder, readSubmission, readWithin, unreadPrograms } from './submission.ts';
import { normalId, renderAll, variantFor } from './variants.ts';

export const STUDENT_FILE = 'student.txt';
const LONGEST_ID = 200;

export interface Submission {
  readonly folder: string;
  /** Takes the place of the ID that the folder gives. */
  readonly student?: string;
}

function claimedId(folder: string): string | undefined {
  if (!existsSync(join(folder, STUDENT_FILE))) return undefined;
  return readWithin(folder, STUDENT_FILE).trim().slice(0, LONGEST_ID) || undefined;
}

export class Marker {
  private readonly standard: Assignment;

  /** `only` has checks' IDs and stages' names, or globs of them. Throws an InputError for a bad lab. */
  constructor(
    readonly source: LabSource,
    private readonly only: readonly string[] = [],
  ) {
    this.standard = assignmentOf(source);
    const names = this.standard.checks.flatMap(({ id, stage }) => [id, stage]);
    const globs = only.flatMap((each) => (names.includes(each) ? [] : each.split(',')));
    const unknown = globs.find((glob) => matchNames(glob, names).length === 0);
    if (unknown !== undefined) throw new InputError(noSuch('check or stage', unknown, names));
  }

  /** `scratch` is where its files are copied to. */
  async mark(submission: Submission, scratch?: string): Promise<Mark> {
    const { source } = this;
    let inner: string;
    let claimed: string | undefined;
    let unread: string | undefined;
    try {
      inner = innerFolder(source.starter, submission.folder);
      claimed = claimedId(join(submission.folder, inner));
      unread = unreadPrograms(this.standard, join(submission.folder, inner));
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      return this.refuse(submission, error.message);
    }
    const folder = join(submission.folder, inner);
    const student = submission.student ?? claimed;
    const varies = student !== undefined && source.draws.size > 0;
    const variant = variantFor(source.draws, student);
    const assignment = varies ? assignmentOf(source, variant) : this.standard;
    // Only the lab's own folders may have placeholders: an answer with them would fit every student's variant.
    const isLabs = ['starter', 'solution'].some((name) => resolve(source.folder, name) === resolve(folder));
    const read = (): Files => {
      const files = readSubmission(assignment, folder);
      return isLabs ? renderAll(files, variant) : files;
    };
    const verdict = await gradeFiles(assignment, read, this.chosen(assignment), scratch);
    const mark = { ...this.stamp({ ...submission, student }, verdict), folder };
    if (mark.refused === undefined) return mark;
    const otherVariant =
      varies &&
      normalId(student) !== normalId(claimed ?? '') &&
      `this was marked as the variant of ${student}, which \`hoplab init --student ${student}\` gives`;
    const notes = [unread && shortened(unread), otherVariant].filter(Boolean);
    return { ...mark, refused: [mark.refused, ...notes].join('\n') };
  }

  /** No points, for this reason. */
  refuse(submission: Submission, reason: string): Mark {
    return this.stamp(submission, refusedVerdict(this.chosen(this.standard), reason));
  }

  private chosen({ checks }: Assignment): readonly Check[] {
    const { only } = this;
    if (only.length === 0) return checks;
    return checks.filter(({ id, stage }) =>
      only.some((glob) => glob === stage || matchNames(glob, [id, stage]).length > 0),
    );
  }

  private stamp({ folder, student }: Submission, { checks, refused }: Verdict): Mark {
    return {
      submission: folder,
      folder,
      student,
      ...totalOf(checks),
      refused,
      checks,
      lab: this.source.name,
      labHash: this.source.hash,
      version: VERSION,
    };
  }
}

// One student's work, marked: which variant is theirs, which checks run, and what the mark is stamped with.
import { join } from 'node:path';
import { matchNames } from '../lab/language/words.ts';
import { InputError } from '../text/problem.ts';
import { VERSION } from '../text/version.ts';
import { noSuch, someOf } from '../text/words.ts';
import { correctionScheme } from './correction/scheme.ts';
import type { CorrectionSource } from './correction/source.ts';
import { shortened } from './evidence.ts';
import { refusedVerdict } from './grade.ts';
import { type Handin, handinAt, type Sender } from './handin/download.ts';
import { claimedId } from './handin/reading.ts';
import { STUDENT_FILE } from './handin/wanted.ts';
import { findWork, type Work } from './handin/work.ts';
import { labScheme } from './lab-scheme.ts';
import { NOT_MARKED, type CheckHeading, isFull, type Mark, totalOf, type Verdict } from './marks.ts';
import { ANSWERS_FILE } from './questions.ts';
import type { Scheme } from './scheme.ts';
import type { LabSource } from './source.ts';
import { normalId } from './variants.ts';

export type Source = LabSource | CorrectionSource;

/** Plain data, which crosses threads. */
export interface Submission {
  readonly sender: Sender;
  /** The IDs that the student is known by. */
  readonly ids: readonly string[];
  /** Whether those count in place of the ID that the student claims. */
  readonly overrule: boolean;
  /** Or why there is none to mark. */
  readonly work: Work | string;
}

const MOST_NAMED = 5;

function rank({ checks, refused }: Verdict): number {
  return refused === undefined ? totalOf(checks).score : -1;
}

export class Marker {
  readonly scheme: Scheme;
  private readonly checks: readonly CheckHeading[];

  /** `only` has checks' IDs and stages' names, or globs of them. Throws an InputError for a bad lab. */
  constructor(
    readonly source: Source,
    only: readonly string[] = [],
  ) {
    this.scheme = 'starter' in source ? labScheme(source) : correctionScheme(source);
    const names = this.scheme.checks.flatMap(({ id, stage }) => [id, stage]);
    const globs = only.flatMap((each) => (names.includes(each) ? [] : each.split(',')));
    const unknown = globs.find((glob) => matchNames(glob, names).length === 0);
    if (unknown !== undefined) throw new InputError(noSuch('check or stage', unknown, names));
    this.checks = this.scheme.checks.filter(
      ({ id, stage }) =>
        only.length === 0 || only.some((glob) => glob === stage || matchNames(glob, [id, stage]).length > 0),
    );
  }

  /** Reads the files, and runs nothing. */
  collect(handin: Handin, ids: readonly string[] = [], overrule = false): Submission {
    const known = { sender: handin.sender, ids, overrule };
    try {
      return { ...known, work: findWork(handin, this.scheme.wanted, ids) };
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      return { ...known, work: error.message };
    }
  }

  mark({ folder, student }: { folder: string; student?: string }): Promise<Mark> {
    return this.judge(
      this.collect(handinAt(folder), student === undefined ? [] : [student], student !== undefined),
    );
  }

  /** `scratch` is where its files are copied to. */
  async judge(submission: Submission, scratch?: string): Promise<Mark> {
    const { sender, work, overrule } = submission;
    if (typeof work === 'string') return this.leaveUnmarked(submission, work);
    const { wanted, hasVariants } = this.scheme;
    const claimed = claimedId(work.files);
    const files = new Map([...work.files].filter(([name]) => name !== STUDENT_FILE));
    const folder = work.inner === '' ? sender.submission : join(sender.submission, work.inner.slice(0, -1));
    const checks = new Set(this.checks.map(({ id }) => id));
    const variants = this.variantsFor(submission, claimed);
    let best: { verdict: Verdict; student: string | undefined } | undefined;
    for (const student of variants) {
      const verdict = await this.scheme.judge({ files, folder, student, checks, scratch });
      if (!best || rank(verdict) > rank(best.verdict)) best = { verdict, student };
      if (isFull(verdict)) break;
    }
    const { verdict, student } = best!;
    const notes = [...(sender.late ? ['handed in late'] : []), ...work.notes];
    const stamped = (outcome: Verdict): Mark => ({
      ...this.stamp(submission, outcome, student),
      folder,
      notes,
    });
    if (isFull(verdict)) return stamped(verdict);

    const unmarked = (reason: string): Mark => ({ ...this.leaveUnmarked(submission, reason), folder, notes });
    if (work.husk !== undefined) return unmarked(work.husk);
    if (verdict.unmarked) return unmarked(verdict.refused!);
    const missing = wanted.own.filter((name) => !files.has(name));
    if (missing.length > 0) {
      const points = `${totalOf(verdict.checks).score} points`;
      return unmarked(
        `missing: ${someOf(missing, MOST_NAMED)}. With the starter's copy in its place, the rest of the work would earn ${points}.`,
      );
    }
    if (wanted.questions.length > 0 && !files.has(ANSWERS_FILE))
      notes.push(`${ANSWERS_FILE} was not handed in`);
    if (verdict.refused === undefined || !hasVariants) return stamped(verdict);
    const isClaimed =
      claimed !== undefined && variants.some((id) => normalId(id ?? '') === normalId(claimed));
    if (sender.site && !isClaimed) {
      const ids = submission.ids.join(', ');
      return unmarked(
        `${verdict.refused}\nIt was tried as the variant of each of this student's IDs (${ids}), and fits none of them.`,
      );
    }
    if (!overrule || isClaimed) return stamped(verdict);
    const whose = `this was marked as the variant of ${student}, which \`hoplab init --student ${student}\` gives`;
    return stamped({ ...verdict, refused: `${verdict.refused}\n${whose}` });
  }

  /** No mark at all, which is not a mark of 0. */
  leaveUnmarked(submission: Submission, reason: string): Mark {
    const verdict = refusedVerdict(this.checks, NOT_MARKED + shortened(reason));
    const student = submission.overrule ? submission.ids[0] : undefined;
    return { ...this.stamp(submission, verdict, student), score: null };
  }

  /** A site knows a student by several IDs, and does not say which of them went to `hoplab init`. */
  private variantsFor({ ids, overrule }: Submission, claimed: string | undefined): (string | undefined)[] {
    const isClaimed = (id: string): boolean => claimed !== undefined && normalId(id) === normalId(claimed);
    const known = ids.some(isClaimed) ? ids.filter(isClaimed) : ids;
    const all = overrule ? [...known] : claimed === undefined ? [undefined, ...ids] : [claimed];
    return this.scheme.hasVariants ? all : all.slice(0, 1);
  }

  private stamp({ sender }: Submission, verdict: Verdict, variant: string | undefined): Mark {
    const student = sender.site ? sender.id : variant;
    return {
      submission: sender.submission,
      folder: sender.submission,
      student,
      name: sender.name,
      variant: this.scheme.hasVariants && variant !== student ? variant : undefined,
      ...totalOf(verdict.checks),
      refused: verdict.refused,
      checks: verdict.checks,
      warnings: verdict.warnings,
      lacking: verdict.lacking,
      notes: [],
      lab: this.source.name,
      labHash: this.source.hash,
      version: VERSION,
    };
  }
}

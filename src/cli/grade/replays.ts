// `grade --html`. The pages are made after the marking, so they can cost no one a mark.
import { join } from 'node:path';
import type { Source, Submission } from '../../grade/marking.ts';
import type { CheckMark, Mark } from '../../grade/marks.ts';
import type { GradeOutcome } from '../../grade/worker.ts';
import { InputError } from '../../text/problem.ts';
import { printError } from '../output.ts';
import { writePage } from '../page-file.ts';
import { onAllCores } from '../pool.ts';
import type { ReplayOutcome, ReplayTask } from './replay-worker.ts';

/** For each submission. Later failures mostly follow from the first. */
const MOST_PAGES = 3;

interface PageJob {
  readonly source: Source;
  readonly folder: string;
  /** What each submission's files are called. */
  readonly names: readonly string[];
  readonly submissionOf: (index: number) => Submission;
  readonly scratch: string;
  readonly timeout: number;
  readonly memory: number;
  readonly force?: boolean;
}

/** A page would show a private check's network, steps and faults. */
function checksToReplay({ checks }: Mark): CheckMark[] {
  return checks.filter((check) => !check.private && check.failure?.moment).slice(0, MOST_PAGES);
}

/** Gives why it could not. */
function save(file: string, outcome: ReplayOutcome, force?: boolean): string | undefined {
  if ('reason' in outcome) return `${file}: ${outcome.reason}`;
  try {
    writePage(file, outcome.page, force);
    return undefined;
  } catch (error) {
    if (error instanceof InputError) return error.message;
    throw error;
  }
}

/** Writes the pages, and gives the outcomes with a link to each. */
export async function withPages(outcomes: readonly GradeOutcome[], job: PageJob): Promise<GradeOutcome[]> {
  const { source, scratch } = job;
  const wanted: { check: CheckMark; file: string }[] = [];
  function* tasks(): Generator<ReplayTask> {
    for (const [index, { mark }] of outcomes.entries()) {
      const checks = checksToReplay(mark);
      const work = checks.length > 0 ? job.submissionOf(index).work : '';
      if (typeof work === 'string') continue;
      for (const check of checks) {
        const name = `${job.names[index]}.${mark.checks.indexOf(check) + 1}-${check.id.replace(/[^\p{L}\p{N}_-]+/gu, '-').slice(0, 40)}`;
        wanted.push({ check, file: join(job.folder, `${name}.html`) });
        yield { source, files: work.files, mark, check, scratch };
      }
    }
  }
  const made = onAllCores<ReplayTask, ReplayOutcome>('replay-worker', tasks(), {
    seconds: job.timeout,
    mebibytes: job.memory,
    instead: (_, reason) => ({ reason }),
  });
  const pages = new Map<CheckMark, string>();
  for await (const outcome of made) {
    const { check, file } = wanted.shift()!;
    const fault = save(file, outcome, job.force);
    if (fault === undefined) pages.set(check, file);
    else printError(`warning: no page was written to ${fault}`);
  }
  const linked = (check: CheckMark): CheckMark =>
    pages.has(check) ? { ...check, failure: { ...check.failure!, page: pages.get(check) } } : check;
  return outcomes.map((outcome) => ({
    ...outcome,
    mark: { ...outcome.mark, checks: outcome.mark.checks.map(linked) },
  }));
}

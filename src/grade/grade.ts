// From a student's files to a mark for each check.
import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, sep } from 'node:path';
import type { Plan } from '../feature/plan.ts';
import { loadOptions } from '../lab/lab.ts';
import { InputError } from '../text/problem.ts';
import { parsePlan } from '../topology/load.ts';
import type { Assignment } from './assignment.ts';
import type { Check } from './checks.ts';
import { shortened } from './evidence.ts';
import { type Files, writeFolder } from './folders.ts';
import type { CheckMark, Mark, Shortfall } from './marks.ts';
import { ANSWERS_FILE, answerFault, givenAnswer } from './questions.ts';
import { admit } from './submission.ts';
import { Trial } from './trial.ts';

export type Verdict = Pick<Mark, 'checks' | 'refused'>;

function markOf(check: Check, status: CheckMark['status'], seeds: number[], failure?: Shortfall): CheckMark {
  const { id, title, stage, points, hint } = check;
  const score = status === 'passed' ? points : 0;
  const mark = { id, title, stage, status, score, maxScore: points, seeds, private: check.private, failure };
  return status === 'failed' ? { ...mark, hint } : mark;
}

export function refusedVerdict(checks: readonly Check[], reason: string): Verdict {
  return { refused: shortened(reason), checks: checks.map((check) => markOf(check, 'skipped', [])) };
}

/** A copy of the admitted files, in a folder that holds nothing else and that no path may leave. */
class Workspace {
  private readonly folder = realpathSync(mkdtempSync(join(tmpdir(), 'hoplab-')));
  private readonly plans = new Map<string, Plan>();

  constructor(readonly files: Files) {
    writeFolder(this.folder, files);
  }

  plan(name: string): Plan {
    if (!this.plans.has(name)) {
      // The student's own script is never run, so a slip in it costs nothing.
      const options = { ...loadOptions({ root: this.folder }), checkStep: undefined };
      this.plans.set(name, parsePlan(this.files.get(name)!, join(this.folder, name), options));
    }
    return this.plans.get(name)!;
  }

  /** With files named as the student knows them. */
  local(text: string): string {
    return text.replaceAll(this.folder + sep, '');
  }

  close(): void {
    rmSync(this.folder, { recursive: true, force: true });
  }
}

/** Adds each seed that it runs to `seeds`. */
async function firstFailure(
  check: Check,
  workspace: Workspace,
  seeds: number[],
): Promise<Shortfall | undefined> {
  const plan = workspace.plan(check.topology);
  let given: string[] = [];
  try {
    if (check.answer) given = givenAnswer(workspace.files, check.id);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return { message: error.message };
  }
  if (check.answer && given.length === 0)
    return { message: `not answered; write it after \`${check.id}:\` in ${ANSWERS_FILE}` };
  for (const seed of check.seeds ?? [plan.seed]) {
    seeds.push(seed);
    for (const fault of check.faults.length > 0 ? check.faults : [[]]) {
      const { failure, result } = await new Trial(plan, check, seed, fault).run();
      if (failure) return failure;
      const message = check.answer && answerFault(check.answer, given, result);
      if (message) return { message };
    }
  }
  return undefined;
}

async function runChecks(checks: readonly Check[], workspace: Workspace): Promise<CheckMark[]> {
  const marks: CheckMark[] = [];
  for (const check of checks) {
    const unmet = marks.find(({ id, status }) => check.needs.includes(id) && status !== 'passed');
    if (unmet) {
      marks.push(markOf(check, 'skipped', [], { message: `it needs \`${unmet.id}\` to pass first` }));
      continue;
    }
    const seeds: number[] = [];
    const found = await firstFailure(check, workspace, seeds);
    const failure = found && {
      ...found,
      message: shortened(workspace.local(found.message)),
      evidence: found.evidence && workspace.local(found.evidence),
    };
    marks.push(markOf(check, failure ? 'failed' : 'passed', seeds, failure));
  }
  return marks;
}

/** Whatever is wrong with the files, or with reading them, is in the verdict. */
export async function gradeFiles(
  assignment: Assignment,
  read: () => Files,
  checks: readonly Check[] = assignment.checks,
): Promise<Verdict> {
  let workspace: Workspace | undefined;
  try {
    workspace = new Workspace(new Map([...admit(assignment, read()), ...assignment.privateFiles]));
    return { checks: await runChecks(checks, workspace) };
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return refusedVerdict(checks, workspace?.local(error.message) ?? error.message);
  } finally {
    workspace?.close();
  }
}

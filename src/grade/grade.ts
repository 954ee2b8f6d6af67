// From a student's files to a mark for each check.
import { isNative } from '../apps/maelstrom/system.ts';
import type { Feature } from '../feature/feature.ts';
import { InputError } from '../text/problem.ts';
import type { Assignment } from './assignment.ts';
import { refuseChanges, shapeOf } from './changes.ts';
import type { Check } from './checks.ts';
import { shortened } from './evidence.ts';
import type { Files } from './folders.ts';
import type { CheckHeading, CheckMark, Shortfall, Verdict } from './marks.ts';
import { wrappedPrograms, WrapperNeeded } from './native.ts';
import { ANSWERS_FILE, answerFault, givenAnswer } from './questions.ts';
import { isOnlyLooking } from './spare-lab.ts';
import { admit } from './submission.ts';
import { Trial } from './trial.ts';
import { drawSeed } from './vary.ts';
import { Workspace } from './workspace.ts';

export function markOf(
  check: CheckHeading,
  status: CheckMark['status'],
  seeds: number[],
  failure?: Shortfall,
): CheckMark {
  const { id, title, stage, points, hint } = check;
  const score = status === 'passed' ? points : 0;
  const maxScore = status === 'not run' ? 0 : points;
  const mark = { id, title, stage, status, score, maxScore, seeds, private: check.private, failure };
  return status === 'failed' ? { ...mark, hint } : mark;
}

export function refusedVerdict(checks: readonly CheckHeading[], reason: string): Verdict {
  return { refused: shortened(reason), checks: checks.map((check) => markOf(check, 'skipped', [])) };
}

/** A check as it is on one seed. */
async function firstFailure(
  check: Check,
  seed: number,
  workspace: Workspace,
  wrapped: Feature | undefined,
): Promise<Shortfall | undefined> {
  const plan = workspace.plan(check.topology);
  if (isNative(plan) && !wrapped) throw new WrapperNeeded();
  const native = isNative(plan) ? wrapped : undefined;
  const { files, spare } = workspace;
  for (const fault of check.faults.length > 0 ? check.faults : [[]]) {
    const { failure, result } = await new Trial(check, { plan, seed, fault, files, spare, native }).run();
    if (failure) return failure;
    const message =
      check.answer && answerFault(check.answer, check.title, givenAnswer(files, check.id), result);
    if (message) return { message };
  }
  return undefined;
}

/** A file that only this check reads, and cannot, fails only this check. */
async function runCheck(
  assignment: Assignment,
  check: Check,
  workspace: Workspace,
  open: Workspace,
): Promise<CheckMark> {
  const { wrapper } = assignment;
  const wrapped = wrapper === undefined ? undefined : wrappedPrograms(wrapper, open.folder);
  const seeds: number[] = [];
  let run = check;
  const local = (text: string): string => open.local(workspace.local(text));
  function failed(found: Shortfall): CheckMark {
    const message = shortened(local(found.message));
    const evidence = found.evidence && local(found.evidence);
    return markOf({ ...check, hint: run.hint }, 'failed', seeds, { ...found, message, evidence });
  }
  try {
    const plan = workspace.plan(check.topology);
    if (check.answer && givenAnswer(workspace.files, check.id).length === 0)
      return failed({
        message: `this question is not answered. Write your answer after \`${check.id}:\` in ${ANSWERS_FILE}.`,
      });
    for (const seed of check.steps.length > 0 ? (check.seeds ?? [plan.seed]) : []) {
      seeds.push(seed);
      const key = `${workspace.digest(check.topology)}/${seed}${assignment.salt ?? ''}`;
      run = assignment.drawn(check, key);
      const found = await firstFailure(run, check.varySeed ? drawSeed(key) : seed, workspace, wrapped);
      if (found) return failed(found);
    }
    return markOf(check, 'passed', seeds);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return failed({ message: error.message, unreadable: true });
  }
}

function refuseOtherTopologies({ starter, shapes, keys }: Assignment, workspace: Workspace): void {
  for (const [name, shape] of shapes) {
    const text = workspace.files.get(name)!;
    if (text !== starter.get(name))
      refuseChanges(shape, shapeOf(text, name), keys, (document) => workspace.pinned(name, document));
  }
}

/** Those that only look can share a lab while they follow each other. None goes before a check that it needs. */
function lookersFirst(checks: readonly Check[]): Check[] {
  const first: Check[] = [];
  const later: Check[] = [];
  for (const check of checks) {
    const mustWait = later.some(({ id }) => check.needs.includes(id));
    (isOnlyLooking(check) && !mustWait ? first : later).push(check);
  }
  return [...first, ...later];
}

/** Whatever is wrong with the files, or with reading them, is in the verdict. */
export async function gradeFiles(
  assignment: Assignment,
  read: () => Files,
  checks: readonly Check[] = assignment.checks,
  scratch?: string,
): Promise<Verdict> {
  let open: Workspace | undefined;
  // A folder of its own, so that no public check can be made to show a private file.
  let secret: Workspace | undefined;
  try {
    open = new Workspace(admit(assignment, read()), scratch);
    refuseOtherTopologies(assignment, open);
    const warnings = checks[0]?.private === false ? await open.warnings(checks[0].topology) : undefined;
    const marks = new Map<Check, CheckMark>();
    for (const check of lookersFirst(checks)) {
      const unmet = checks.find(
        (each) => check.needs.includes(each.id) && marks.get(each)!.status !== 'passed',
      );
      if (check.private)
        secret ??= new Workspace(new Map([...open.files, ...assignment.privateFiles]), scratch);
      if (unmet)
        marks.set(check, markOf(check, 'skipped', [], { message: `it needs \`${unmet.id}\` to pass first` }));
      else marks.set(check, await runCheck(assignment, check, check.private ? secret! : open, open));
    }
    return { checks: checks.map((check) => marks.get(check)!), ...warnings };
  } catch (error) {
    if (error instanceof WrapperNeeded) return { ...refusedVerdict(checks, error.message), unmarked: true };
    if (!(error instanceof InputError)) throw error;
    return refusedVerdict(checks, open?.local(error.message) ?? error.message);
  } finally {
    open?.close();
    secret?.close();
  }
}

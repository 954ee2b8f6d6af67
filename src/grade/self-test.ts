// The proof of a lab: its solutions, its starter and its wrong answers each get the mark that they should.
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { boolean, listOf, section, text } from '../feature/fields.ts';
import { refusal } from '../text/problem.ts';
import { counted, noSuch } from '../text/words.ts';
import { withAnswers } from './answer-key.ts';
import { type Assignment, assignmentOf } from './assignment.ts';
import { MAIN_TOPOLOGY } from './checks.ts';
import { type Files, readFolder } from './folders.ts';
import { gradeFiles } from './grade.ts';
import { isFull, totalOf, type Verdict } from './marks.ts';
import type { LabSource } from './source.ts';
import { renderAll, sampleVariants, type Variant, variantFor } from './variants.ts';
import { readYaml } from './yaml-file.ts';

interface Proof {
  readonly subject: string;
  readonly ok: boolean;
  readonly message: string;
  readonly verdict?: Verdict;
}

const WRONG_FILE = 'wrong.yaml';
const MOST_VARIANTS = 16;
const FURTHER_DRAWS = 2;

const WRONG = section({
  mistake: text(),
  fails: listOf(text()).default([]),
  refused: text().optional(),
  edits: listOf(
    section({
      file: text().default(MAIN_TOPOLOGY),
      replace: text(),
      with: text(),
      all: boolean().default(false),
    }),
  ).default([]),
});

function formatPoints({ checks }: Verdict): string {
  const { score, maxScore } = totalOf(checks);
  return `${score} of ${maxScore} points`;
}

/** The starter, with the files of `solution/`, or of another right answer, over it. */
export function solutionOf(source: LabSource, variant: Variant, place = 'solution'): Files {
  const folder = join(source.folder, place);
  if (!existsSync(folder)) throw refusal(source.folder, 'this lab has no solution/ to test');
  return renderAll(new Map([...source.starter, ...readFolder(folder)]), withAnswers(source, variant));
}

/** The solution, with a wrong answer's files over it and its edits made. */
export function wrongAnswer(
  folder: string,
  solution: Files,
  variant: Variant,
): { files: Files; fails: string[]; refused?: string } {
  const own = new Map(renderAll(readFolder(folder), variant));
  if (!own.has(WRONG_FILE)) throw refusal(folder, `a wrong answer needs a ${WRONG_FILE}`);
  const { value, findings } = readYaml(WRONG, own.get(WRONG_FILE)!, join(folder, WRONG_FILE));
  own.delete(WRONG_FILE);
  const files = new Map([...solution, ...own]);
  for (const [index, edit] of value.edits.entries()) {
    const pieces = files.get(edit.file)?.split(edit.replace);
    if (!pieces) findings.error(['edits', index, 'file'], noSuch('file', edit.file, files.keys()));
    else if (pieces.length === 2 || (edit.all && pieces.length > 2))
      files.set(edit.file, pieces.join(edit.with));
    else
      findings.error(
        ['edits', index, 'replace'],
        `${edit.file} has this text ${counted(pieces.length - 1, 'time')}, not once`,
      );
  }
  if (value.fails.length === 0 && value.refused === undefined)
    findings.error([], 'say which checks it `fails`, or with which words it is `refused`');
  if (findings.errorCount > 0) findings.stop();
  return { ...value, files };
}

async function proveWrong(
  assignment: Assignment,
  { files, fails, refused }: ReturnType<typeof wrongAnswer>,
): Promise<Omit<Proof, 'subject'>> {
  const ids = assignment.checks.map(({ id }) => id);
  const unknown = fails.find((id) => !ids.includes(id));
  if (unknown !== undefined) return { ok: false, message: noSuch('check', unknown, ids) };
  // An answer in which nothing works fails any check, and proves none. So the first must pass, unless it is listed.
  const first = assignment.checks.find(({ answer }) => !answer) ?? assignment.checks[0];
  // Other draws are spared this, since a mistake may show there by chance.
  const checks = assignment.checks
    .filter((check) => (check === first && assignment.salt === undefined) || fails.includes(check.id))
    .map((check) => ({ ...check, needs: [] }));
  const verdict = await gradeFiles(assignment, () => files, checks);
  if (refused !== undefined) {
    const ok = verdict.refused?.includes(refused) ?? false;
    return { ok, verdict, message: ok ? 'is refused' : `should be refused with \`${refused}\`` };
  }
  if (verdict.refused !== undefined)
    return { ok: false, verdict, message: 'is refused, so no check sees it' };
  if (verdict.checks.some(({ failure }) => failure?.unreadable))
    return { ok: false, verdict, message: 'does not load, so no check sees it' };
  const listed = verdict.checks.filter(({ id }) => fails.includes(id));
  const missed = listed.find(({ status }) => status === 'passed');
  if (missed) return { ok: false, verdict, message: `should fail ${missed.id}, but passes it` };
  if (verdict.checks.some((mark) => mark.status === 'failed' && !listed.includes(mark)))
    return { ok: false, verdict, message: `also fails ${first.id}. If that is meant, add it to \`fails\`` };
  const [{ failure }] = listed;
  return { ok: true, verdict, message: `fails ${fails.join(', ')}: ${failure!.message.split('\n')[0]}` };
}

/** The lab as another submission would meet it: what varies is drawn anew for each `draw`. */
export function redrawn(assignment: Assignment, draw: number): Assignment {
  return { ...assignment, salt: `/${draw}` };
}

function answersIn(source: LabSource, kind: 'right' | 'wrong'): string[] {
  const folder = join(source.folder, kind);
  const names = existsSync(folder) ? readdirSync(folder) : [];
  return names.filter((name) => !name.startsWith('.')).sort();
}

/** The solution and the starter are tried on several variants, the other answers on the default one. */
export async function* selfTest(
  source: LabSource,
  mostVariants = MOST_VARIANTS,
  otherDesigns = true,
): AsyncGenerator<Proof> {
  const variants = sampleVariants(source.draws, mostVariants);
  for (const [index, variant] of variants.entries()) {
    const assignment = assignmentOf(source, variant);
    const which = variants.length > 1 ? `, variant ${index + 1}` : '';
    const solved = await gradeFiles(assignment, () => solutionOf(source, variant));
    yield {
      subject: `solution${which}`,
      ok: isFull(solved),
      message: formatPoints(solved),
      verdict: solved,
    };
    const untouched = await gradeFiles(assignment, () => assignment.starter);
    const { score, maxScore } = totalOf(untouched.checks);
    const words = formatPoints(untouched);
    const ok = score < maxScore / 3 && untouched.refused === undefined;
    const message = ok ? words : `${words}. The starter must run, and must earn under a third of the points.`;
    yield { subject: `starter${which}`, ok, message, verdict: untouched };
  }
  const assignment = assignmentOf(source);
  const drawn = source.varying.size + (source.privateChecks?.varying.size ?? 0);
  const varies = drawn > 0 || assignment.checks.some((check) => check.varySeed);
  for (let draw = 2; varies && draw <= 1 + FURTHER_DRAWS; draw++) {
    const verdict = await gradeFiles(redrawn(assignment, draw), () => solutionOf(source, variants[0]));
    yield { subject: `solution, draw ${draw}`, ok: isFull(verdict), message: formatPoints(verdict), verdict };
  }
  yield* proveAnswers(source, assignment, otherDesigns);
}

/** The wrong answers and the other right ones, on the default variant. */
export async function* proveAnswers(
  source: LabSource,
  assignment: Assignment,
  otherDesigns = true,
): AsyncGenerator<Proof> {
  const variant = variantFor(source.draws, undefined);
  for (const name of answersIn(source, 'wrong')) {
    const folder = join(source.folder, 'wrong', name);
    const answer = wrongAnswer(folder, solutionOf(source, variant), withAnswers(source, variant));
    yield { subject: `wrong/${name}`, ...(await proveWrong(assignment, answer)) };
  }
  for (const name of otherDesigns ? answersIn(source, 'right') : []) {
    const verdict = await gradeFiles(assignment, () => solutionOf(source, variant, join('right', name)));
    yield { subject: `right/${name}`, ok: isFull(verdict), message: formatPoints(verdict), verdict };
  }
}

// Marks in words.
import { basename, join } from 'node:path';
import { printable, printableLine } from '../../text/printable.ts';
import { formatColumns, formatTable, indent } from '../../text/table.ts';
import { counted, formatRuns, shellQuoted, someOf } from '../../text/words.ts';
import type { AlikeGroup } from '../likeness.ts';
import {
  NOT_MARKED,
  type CheckMark,
  isFull,
  type Mark,
  type Moment,
  seedsOf,
  sum,
  totalOf,
} from '../marks.ts';

type Paint = (style: 'green' | 'red' | 'gray' | 'bold', text: string) => string;

const PLAIN: Paint = (_, text) => text;

const STATUS = {
  passed: ['green', 'pass'],
  failed: ['red', 'FAIL'],
  skipped: ['gray', 'skip'],
  'not run': ['gray', 'not run'],
} as const;

/** With more checks than this, those that pass are only counted. */
const MOST_LISTED = 60;
const MOST_NAMED = 8;

function dashCommand({ topology, seed, time, steps, node }: Moment, folder: string): string {
  const words = ['hoplab', 'dash', join(folder, topology), '--seed', String(seed), '--at', `${time}s`];
  if (node !== undefined) words.push('--node', node);
  return [...words, ...steps.flatMap((step) => ['-c', step])].map(shellQuoted).join(' ');
}

/** All that is known of why a check earned nothing. `folder` is where the reader has the submission. */
export function formatShortfall({ failure, hint }: CheckMark, folder: string): string {
  if (!failure) return '';
  const { message, step, fault, evidence, moment, page } = failure;
  const lines = [
    fault && `after: ${fault}`,
    step && `step: ${step}`,
    message,
    evidence,
    hint && `hint: ${hint.trim()}`,
    moment && `see it: ${printableLine(dashCommand(moment, folder))}`,
    page && `in a browser: ${printableLine(page)}`,
  ];
  return printable(lines.filter(Boolean).join('\n'));
}

/** `1 to 5, 9`; a spreadsheet would take `1-5` for a date. */
export function formatSeeds(seeds: readonly number[]): string {
  return formatRuns(seeds, ' to ').join(', ');
}

/** What it takes to get the same marks again. */
export function formatStamp(marks: readonly Mark[]): string {
  const [{ version, lab, labHash }] = marks;
  return printableLine(
    `hoplab ${version}, lab ${lab} ${labHash}, seeds ${formatSeeds(seedsOf(marks)) || 'none'}`,
  );
}

function scoreOf(checks: readonly CheckMark[]): string {
  const { score, maxScore } = totalOf(checks);
  return `${score}/${maxScore}`;
}

/** Every check by stage. Unless `inFull`, only the first failure is explained: the rest often follow from it. */
export function formatChecks(
  { checks, refused }: Pick<Mark, 'checks' | 'refused'>,
  folder: string,
  inFull: boolean,
  paint: Paint = PLAIN,
): string {
  if (refused !== undefined) return `${paint('red', 'No check could run:')}\n${indent(printable(refused))}`;
  const rows = formatColumns(checks.map((check) => [scoreOf([check]), check.id, check.title.trim()])).split(
    '\n',
  );
  const firstFailed = checks.find(({ status }) => status === 'failed');
  const lines = checks.flatMap((check, index) => {
    const { stage, status, failure } = check;
    const heading = (): string =>
      `${printableLine(stage)}  ${scoreOf(checks.filter((each) => each.stage === stage))}`;
    const [style, word] = STATUS[status];
    const brief = paint('gray', printableLine(failure?.message.split('\n')[0] ?? ''));
    const detail = inFull || check === firstFailed ? formatShortfall(check, folder) : brief;
    return [
      ...(checks[index - 1]?.stage === stage ? [] : [paint('bold', heading())]),
      ...(status === 'passed' && checks.length > MOST_LISTED
        ? []
        : [`  ${paint(style, word)}  ${rows[index]}`]),
      ...(failure ? [indent(detail, ' '.repeat(8))] : []),
    ];
  });
  return lines.join('\n');
}

/** What was made of the files, and which of their lines were skipped. */
export function formatRemarks({ notes, warnings = [] }: Mark): string {
  return printable([...notes.map((note) => `note: ${note}`), ...warnings].join('\n'));
}

function notRunIn(checks: readonly CheckMark[]): string[] {
  return checks.filter(({ status }) => status === 'not run').map(({ id }) => id);
}

export function formatMark(mark: Mark, inFull: boolean, paint: Paint = PLAIN): string {
  const { folder, student, name = student, score, maxScore, checks } = mark;
  const more = !inFull && checks.filter(({ status }) => status === 'failed').length > 1;
  const whose = name === undefined ? '' : ` for ${printableLine(name)}`;
  const remarks = formatRemarks(mark);
  const notRun = notRunIn(checks).length;
  return [
    formatChecks(mark, folder, inFull, paint),
    '',
    ...(remarks === '' ? [] : [remarks, '']),
    ...(more ? ['Add --only CHECK to have another failure explained.'] : []),
    paint('bold', score === null ? `No mark${whose}` : `${score} of ${maxScore} points${whose}`),
    ...(notRun > 0 ? [`That leaves out ${counted(notRun, 'check')} that could not be run.`] : []),
    paint('gray', formatStamp([mark])),
  ].join('\n');
}

/** In a line: why a mark is not full, and what else the one who signs it should know. */
export function formatRemark(mark: Mark): string {
  const { refused, checks, notes, lacking } = mark;
  const failed = checks.filter(({ status }) => status === 'failed').map(({ id }) => id);
  const notRun = notRunIn(checks);
  const parts = [
    refused?.split('\n')[0],
    failed.length > 0 && `failed: ${someOf(failed, checks.length > MOST_LISTED ? MOST_NAMED / 2 : Infinity)}`,
    notRun.length > 0 && `not run: ${someOf(notRun, MOST_NAMED / 2)}`,
    !isFull(mark) && lacking,
    ...notes,
  ];
  return parts.filter(Boolean).join('; ');
}

export function labelOf({ submission, name, student }: Mark): string {
  return name === undefined ? submission : `${name} (${student ?? basename(submission)})`;
}

export function formatAlike(groups: readonly AlikeGroup[]): string {
  const lines = groups.map(({ kind, names }) => `  ${kind}: ${printableLine(names.join(', '))}`);
  return [
    'Alike in what was added to the starter, as right answers to a short task may well be:',
    ...lines,
  ].join('\n');
}

/** How many passed each check; or, where those are many, every check of each stage. */
function passesOf(marks: readonly Mark[]): object[] {
  const { checks } = marks[0];
  const key = checks.length > MOST_LISTED ? 'stage' : 'id';
  return Array.from(new Set(checks.map((check) => check[key])), (name) => ({
    [key === 'id' ? 'check' : key]: name,
    passed: marks.filter((mark) => {
      const run = mark.checks.filter((check) => check[key] === name && check.status !== 'not run');
      return run.length > 0 && isFull({ checks: run });
    }).length,
  }));
}

/** A row for each submission, and then how the class did on each check. */
export function formatClass(marks: readonly Mark[]): string {
  const rows = marks.map((mark) => ({
    submission: mark.name ?? mark.submission,
    student: mark.student,
    score: mark.score === null ? 'not marked' : `${mark.score}/${mark.maxScore}`,
    remark: formatRemark(mark).slice(mark.score === null ? NOT_MARKED.length : 0),
  }));
  const scores = marks.flatMap(({ score }) => score ?? []);
  const summary = [
    counted(marks.length, 'submission'),
    `${marks.filter(isFull).length} with full marks`,
    ...(scores.length > 0 ? [`mean ${(sum(scores) / scores.length).toFixed(1)}`] : []),
    ...(scores.length < marks.length ? [`${marks.length - scores.length} not marked`] : []),
  ].join(', ');
  return [formatTable(rows), '', formatTable(passesOf(marks)), '', summary, formatStamp(marks)].join('\n');
}

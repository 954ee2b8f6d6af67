// Marks in words.
import { join } from 'node:path';
import { printable, printableLine } from '../../text/printable.ts';
import { formatColumns, formatTable, indent } from '../../text/table.ts';
import { counted, formatRuns } from '../../text/words.ts';
import { type CheckMark, isFull, type Mark, type Moment, seedsOf, sum, totalOf } from '../marks.ts';

export type Paint = (style: 'green' | 'red' | 'gray' | 'bold', text: string) => string;

const PLAIN: Paint = (_, text) => text;

const STATUS = {
  passed: ['green', 'pass'],
  failed: ['red', 'FAIL'],
  skipped: ['gray', 'skip'],
} as const;

/** One word for a POSIX shell. */
export function shellWord(word: string): string {
  return /^[\w./@=-]+$/.test(word) ? word : `'${word.replaceAll("'", String.raw`'\''`)}'`;
}

function dashCommand({ topology, seed, time, steps, node }: Moment, folder: string): string {
  const words = ['hoplab', 'dash', join(folder, topology), '--seed', String(seed), '--at', `${time}s`];
  if (node !== undefined) words.push('--node', node);
  return [...words, ...steps.flatMap((step) => ['-c', step])].map(shellWord).join(' ');
}

/** All that is known of why a check earned nothing. `folder` is where the reader has the submission. */
export function formatShortfall({ failure, hint }: CheckMark, folder: string): string {
  if (!failure) return '';
  const { message, step, fault, evidence, moment } = failure;
  const lines = [
    fault && `after: ${fault}`,
    step && `step: ${step}`,
    message,
    evidence,
    hint && `hint: ${hint.trim()}`,
    moment && `see it: ${printableLine(dashCommand(moment, folder))}`,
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
    const heading = `${printableLine(stage)}  ${scoreOf(checks.filter((each) => each.stage === stage))}`;
    const [style, word] = STATUS[status];
    const brief = paint('gray', printableLine(failure?.message.split('\n')[0] ?? ''));
    const detail = inFull || check === firstFailed ? formatShortfall(check, folder) : brief;
    return [
      ...(checks[index - 1]?.stage === stage ? [] : [paint('bold', heading)]),
      `  ${paint(style, word)}  ${rows[index]}`,
      ...(failure ? [indent(detail, ' '.repeat(8))] : []),
    ];
  });
  return lines.join('\n');
}

export function formatMark(mark: Mark, inFull: boolean, paint: Paint = PLAIN): string {
  const { folder, student, score, maxScore, checks } = mark;
  const more = !inFull && checks.filter(({ status }) => status === 'failed').length > 1;
  const whose = student === undefined ? '' : ` for ${printableLine(student)}`;
  return [
    formatChecks(mark, folder, inFull, paint),
    '',
    ...(more ? ['Add --only CHECK to have another failure explained.'] : []),
    paint('bold', `${score} of ${maxScore} points${whose}`),
    paint('gray', formatStamp([mark])),
  ].join('\n');
}

/** Why a mark is not full, in a line. */
export function formatRemark({ refused, checks }: Mark): string {
  if (refused !== undefined) return refused.split('\n')[0];
  const failed = checks.filter(({ status }) => status === 'failed').map(({ id }) => id);
  return failed.length > 0 ? `failed: ${failed.join(', ')}` : '';
}

/** A row for each submission, and then how the class did on each check. */
export function formatClass(marks: readonly Mark[]): string {
  const rows = marks.map((mark) => ({
    submission: mark.submission,
    student: mark.student,
    score: `${mark.score}/${mark.maxScore}`,
    remark: formatRemark(mark),
  }));
  const passes = marks[0].checks.map(({ id }, index) => ({
    check: id,
    passed: marks.filter(({ checks }) => checks[index]?.status === 'passed').length,
  }));
  const mean = (sum(marks.map(({ score }) => score)) / marks.length).toFixed(1);
  const summary = `${counted(marks.length, 'submission')}, ${marks.filter(isFull).length} with full marks, mean ${mean}`;
  return [formatTable(rows), '', formatTable(passes), '', summary, formatStamp(marks)].join('\n');
}

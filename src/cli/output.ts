import { styleText } from 'node:util';
import type { StepResult } from '../feature/command.ts';
import type { Failure } from '../lab/lab.ts';
import { isNarration, lineOf } from '../lab/results.ts';
import { printable, printableJson, printableLine } from '../text/printable.ts';
import { formatProblem, type Problem } from '../text/problem.ts';
import { indent } from '../text/table.ts';

export const EXIT = {
  ok: 0,
  fellShort: 1,
  badInput: 2,
  unknown: 3,
  interrupted: 130,
  brokenPipe: 141,
  terminated: 143,
} as const;

export const EXIT_BY_VERDICT = { valid: EXIT.ok, invalid: EXIT.fellShort, unknown: EXIT.unknown } as const;

type Style = Parameters<typeof styleText>[0];

/** Colours text, where the output is a terminal that wants colour. */
export function styled(style: Style, text: string): string {
  return process.stdout.isTTY && process.stdout.hasColors() ? styleText(style, text) : text;
}

/** Prints a line. Users' text in it must have been made `printable`. */
export function print(text: string): void {
  process.stdout.write(`${text}\n`);
}

export function printJson(value: unknown): void {
  print(printableJson(value));
}

export function printError(text: string): void {
  process.stderr.write(`${printable(text)}\n`);
}

export function printProblems(problems: readonly Problem[]): void {
  for (const problem of problems) printError(formatProblem(problem));
}

function formatTime(seconds: number): string {
  return styled('gray', `[${seconds.toFixed(3)}s]`);
}

/** What a step said, and why it failed if it did. */
export function formatAnswer(result: StepResult): string {
  const failure = result.ok ? '' : styled('red', `FAILED: ${printable(result.error ?? '')}`);
  return [result.text(), failure].filter(Boolean).join('\n');
}

export function formatResult(result: StepResult): string {
  if (isNarration(result)) return `\n${styled('cyan', `# ${result.text()}`)}`;
  const step = printableLine(lineOf(result));
  return `${formatTime(result.time)} ${styled('bold', step)}\n${indent(formatAnswer(result))}`.trimEnd();
}

export function formatFailure({ time, node, message }: Failure): string {
  return `${formatTime(time)} ${styled('red', printable(`FAILED: ${node}: ${message}`))}`;
}

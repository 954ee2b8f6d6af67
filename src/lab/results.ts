import type { Command, StepResult } from '../feature/command.ts';
import { isMapping } from '../feature/document.ts';
import { type Nanos, SECOND } from '../sim/time.ts';
import { atOnce, type Work } from '../sim/work.ts';
import { printable } from '../text/printable.ts';
import { writingValue } from '../text/table.ts';
import { expectFlaw } from './expect/flaws.ts';
import { mismatch } from './expect/mismatch.ts';
import type { Shape } from './expect/shape.ts';

/** What came of running a command once: a result, or why it could not run. */
export interface Outcome {
  readonly time: Nanos;
  readonly node: string | null;
  readonly command?: Command;
  readonly result?: unknown;
  readonly error?: string;
  readonly notDone?: string;
}

/** A step's `expect`, and the shape of what its command can return. */
interface Expectation {
  readonly expected: unknown;
  readonly shape: Shape;
}

/** A step that fails is ok only if it expects that, with `expect: { error: TEXT }`. */
function faultOf({ command, result, error }: Outcome, expectation?: Expectation): string | undefined {
  if (!expectation) return error ?? command?.shortfall?.(result);
  const { expected, shape } = expectation;
  const flaw = expectFlaw(expected, shape, [result]);
  if (flaw !== undefined) return flaw;
  if (error === undefined) return mismatch(expected, result);
  const text = isMapping(expected) ? expected.error : undefined;
  if (text === undefined) return error;
  return mismatch(typeof text === 'string' ? { contains: text } : text, error, 'error');
}

/** The step as it would be typed. */
export function lineOf({ node, command }: StepResult): string {
  return node === null ? command : `${node}: ${command}`;
}

/** Whether it is a `say`, whose text is shown as a heading. */
export function isNarration({ ok, command }: StepResult): boolean {
  return ok && command.startsWith('say ');
}

export function judge(outcome: Outcome, written: string, expectation?: Expectation): StepResult {
  const { node, command, result, error } = outcome;
  const fault = faultOf(outcome, expectation);
  const failedAsExpected = error !== undefined && fault === undefined;
  const line = {
    time: outcome.time / SECOND,
    node,
    command: written,
    ok: fault === undefined,
    result: failedAsExpected ? { error } : (result ?? null),
    ...(fault !== undefined && { error: fault }),
  };
  function* writing(): Work<string> {
    if (failedAsExpected) return printable(`failed, as expected: ${error}`);
    if (error !== undefined && result === undefined) return '';
    const text = command?.format ? command.format(result) : writingValue(result);
    return printable(typeof text === 'string' ? text : yield* text);
  }
  return Object.defineProperties(line, {
    text: { value: () => atOnce(writing()) },
    writing: { value: writing },
    notDone: { value: outcome.notDone },
  }) as StepResult;
}

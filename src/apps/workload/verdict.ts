import type { Verdict } from '../../check/verdict.ts';

/** The `shortfall` of every family's `check`: only `valid` passes. */
export function unlessValid(result: Verdict<unknown>): string | undefined {
  return result.verdict === 'valid' ? undefined : `the verdict is ${result.verdict}: ${result.reason}`;
}

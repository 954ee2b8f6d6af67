import { SECOND } from '../../../sim/time.ts';
import { toJson } from '../json.ts';
import { shortened } from '../protocol.ts';
import type { Operation } from './workload.ts';

/** How many lines a counterexample lists of one kind. */
export const MOST_EXAMPLES = 5;

/** As in `at 1.204s, c7 asked n2 to add 3`. */
export function describeCall({ start, client, node, f, value }: Operation): string {
  const argument = value === undefined ? '' : ` ${shortened(toJson(value))}`;
  return `at ${(start / SECOND).toFixed(3)}s, ${client} asked ${node} to ${f}${argument}`;
}

export function describeResult(operation: Operation): string {
  return `${describeCall(operation)}, and got ${shortened(toJson(operation.result))}`;
}

export function describeFailure(operation: Operation): string {
  return `${describeCall(operation)}: ${operation.error?.text ?? 'it is still under way'}`;
}

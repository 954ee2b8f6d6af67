import { formatDuration } from '../../sim/time.ts';
import { printableJson, printableLine } from '../../text/printable.ts';
import { counted } from '../../text/words.ts';
import type { Judgement } from '../consistency.ts';
import { deadlineOf, type History, observedBy, type Operation, type Value } from '../history.ts';
import type { IsolationJudgement } from '../isolation/check.ts';

/** One operation on a timeline, whose columns are the events shown, in order and evenly spaced. */
interface Bar {
  readonly client: string;
  readonly label: string;
  readonly when: string;
  readonly from: number;
  readonly to: number;
  readonly isRead: boolean;
  /** Its outcome is unknown, so it runs off the right edge. */
  readonly open: boolean;
}

function showValue(value: Value = null): string {
  return value === null ? 'nothing' : printableJson(value);
}

/** `write x = 3`, `read x -> 3`; safe to print. */
function describeOperation(operation: Operation): string {
  const subject = `${operation.kind} ${printableLine(operation.key)}`;
  const value = showValue(operation.value);
  switch (operation.kind) {
    case 'read':
      return `${subject} -> ${observedBy(operation).map(showValue).join(' | ')}`;
    case 'write':
      return `${subject} = ${value}`;
    case 'append':
      return `${subject} += ${value}`;
    case 'cas':
      return `${subject} from ${showValue(operation.expected)} to ${value}`;
    case 'delete':
      return subject;
  }
}

export function whenOf({ start, end, line, outcome }: Partial<Operation>): string {
  const took =
    start !== undefined && end !== undefined && outcome === 'ok' ? formatDuration(end - start) : '';
  return [
    start === undefined ? '' : `at ${formatDuration(start)}`,
    took && `took ${took}`,
    outcome === 'unknown' ? 'outcome unknown' : '',
    line === undefined ? '' : `line ${line}`,
  ]
    .filter(Boolean)
    .join(', ');
}

/** The last `most` operations; a fault shows at the end of its counterexample. */
export function layOut(history: History, most: number): { bars: Bar[]; columns: number; note: string } {
  const shown = history.slice(-most);
  const places = new Set(shown.flatMap((operation) => [operation.invoked, deadlineOf(operation)]));
  const columns = new Map([...places].sort((a, b) => a - b).map((place, column) => [place, column]));
  const bars = shown.map((operation) => ({
    client: printableLine(operation.client),
    label: describeOperation(operation),
    when: whenOf(operation),
    from: columns.get(operation.invoked)!,
    to: columns.get(deadlineOf(operation))!,
    isRead: operation.kind === 'read',
    open: operation.outcome === 'unknown',
  }));
  const hidden = history.length - shown.length;
  return {
    bars,
    columns: columns.size,
    note: hidden > 0 ? `(${counted(hidden, 'earlier operation')} not drawn)` : '',
  };
}

export function headline(judgement: Judgement | IsolationJudgement, unit = 'operation'): string {
  const size = counted(judgement.operations, unit);
  const summary = `${judgement.consistency}: ${judgement.verdict} (${size})`;
  return judgement.verdict === 'valid' ? summary : `${summary}: ${judgement.reason}`;
}

// Judges a set that only grows. Its figures are those of Jepsen's `set-full`.
import { succeeded } from '../../../check/history.ts';
import { MILLISECOND, type Nanos } from '../../../sim/time.ts';
import { counted, someOf } from '../../../text/words.ts';
import { toJson } from '../json.ts';
import { shortened } from '../protocol.ts';
import { describeCall, MOST_EXAMPLES } from './describe.ts';
import { validIfAllWereRead } from './final-reads.ts';
import type { Finding, Operation } from './workload.ts';

interface Element {
  readonly add: Operation;
  /** When it was first acknowledged or read. */
  known: Nanos;
  /** The last read to begin that had it, and the last that lacked it. */
  present?: Operation;
  absent?: Operation;
  /** The final reads that lacked it. */
  readonly missedBy: Operation[];
}

const QUANTILES = { min: 0, p50: 0.5, p95: 0.95, p99: 0.99, max: 1 };

function quantiles(values: readonly number[]): Record<string, number> | undefined {
  const sorted = Float64Array.from(values).sort();
  const at = (share: number): number =>
    sorted[Math.min(sorted.length - 1, Math.floor(sorted.length * share))];
  if (sorted.length === 0) return undefined;
  return Object.fromEntries(Object.entries(QUANTILES).map(([name, share]) => [name, at(share)]));
}

/** Notes what each read says of each element. Returns the lines about values that nobody added. */
function followReads(reads: readonly Operation[], elements: ReadonlyMap<unknown, Element>): string[] {
  const phantoms: string[] = [];
  for (const read of reads) {
    for (const value of read.result as unknown[]) {
      const element = elements.get(value);
      if (element && element.add.invoked < read.completed!) {
        element.present = read;
        element.known = Math.min(element.known, read.end!);
      } else if (phantoms.length < MOST_EXAMPLES) {
        phantoms.push(`${describeCall(read)}, and got ${shortened(toJson(value))}`);
      }
    }
    for (const element of elements.values()) {
      if (element.add.invoked > read.completed!) break;
      if (element.present === read) continue;
      element.absent = read;
      if (read.final) element.missedBy.push(read);
    }
  }
  return phantoms;
}

function describeLoss({ add, missedBy }: Element): string {
  const nodes = someOf([...new Set(missedBy.map(({ node }) => node))], MOST_EXAMPLES);
  const how = succeeded(add) ? 'which it acknowledged' : 'and a read saw it';
  return `${describeCall(add)}, ${how}. At the end it is missing on ${nodes}`;
}

/** Every operation other than `read` adds its value, which is a number of its own. */
export function checkSet(history: readonly Operation[]): Finding {
  const adds = history.filter(({ f }) => f !== 'read');
  const elements = new Map<unknown, Element>();
  for (const add of adds.filter(({ outcome }) => outcome !== 'failed'))
    elements.set(add.value, { add, known: succeeded(add) ? add.end! : Infinity, missedBy: [] });
  const reads = history.filter((operation) => operation.f === 'read' && succeeded(operation));
  const phantoms = followReads(reads, elements);
  const known = [...elements.values()].filter((element) => element.known < Infinity);
  const lost = known.filter((element) => element.missedBy.some(({ start }) => start >= element.known));
  const stable = known.filter(({ present, missedBy }) => present && missedBy.length === 0);
  const delays = stable.map((each) =>
    Math.max(0, Math.floor(((each.absent?.start ?? 0) - each.known) / MILLISECOND)),
  );
  const stale = delays.filter((delay) => delay > 0).length;
  const figures = {
    elements: { attempted: adds.length, stable: stable.length, stale, lost: lost.length },
    stableLatency: quantiles(delays),
  };
  if (lost.length > 0) {
    const reason = `${counted(lost.length, 'value was', 'values were')} lost`;
    const counterexample = lost.slice(0, MOST_EXAMPLES).map(describeLoss);
    return { verdict: 'invalid', reason, counterexample, figures };
  }
  if (phantoms.length > 0) {
    const reason = 'a read returned a value that nobody had added, or that was refused';
    return { verdict: 'invalid', reason, counterexample: phantoms, figures, tolerated: stable.length > 0 };
  }
  if (stable.length === 0) return { verdict: 'unknown', reason: 'no value was added and then read', figures };
  return { ...validIfAllWereRead(history), figures };
}

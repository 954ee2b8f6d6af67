import {
  byKey,
  deadlineOf,
  hasAppends,
  type History,
  isUpdate,
  observedBy,
  type Value,
  writtenBy,
} from '../history.ts';
import { canLinearize } from '../linearize.ts';
import { REGISTER } from '../model.ts';
import type { Answer, Budget } from '../verdict.ts';
import { countingRegister } from './counting-register.ts';

/** A write and the reads of its value, which must be next to each other in any legal order. */
interface Cluster {
  readonly written: number;
  firstCompletion: number;
  lastInvocation: number;
}

function hasUniqueWrites(history: History): boolean {
  const updates = history.filter(isUpdate);
  const values = new Set(updates.map(writtenBy));
  return updates.every(({ kind }) => kind === 'write') && values.size === updates.length && !values.has(null);
}

/** Gibbons and Korach's test ("Testing shared memories", 1997), in n log n time. */
function zonesFit(history: History): boolean {
  const clusters = new Map<Value, Cluster>();
  clusters.set(null, { written: -Infinity, firstCompletion: -Infinity, lastInvocation: -Infinity });
  for (const write of history.filter(isUpdate)) {
    const { invoked } = write;
    clusters.set(writtenBy(write), {
      written: invoked,
      firstCompletion: deadlineOf(write),
      lastInvocation: invoked,
    });
  }
  for (const read of history) {
    if (isUpdate(read)) continue;
    const cluster = clusters.get(read.value ?? null);
    if (!cluster || deadlineOf(read) < cluster.written) return false;
    cluster.firstCompletion = Math.min(cluster.firstCompletion, deadlineOf(read));
    cluster.lastInvocation = Math.max(cluster.lastInvocation, read.invoked);
  }
  // A value is certainly held from its cluster's first completion to its last invocation. Two such spans
  // may not overlap, and no cluster may be confined to the inside of one.
  const mustHold = (cluster: Cluster): boolean => cluster.firstCompletion < cluster.lastInvocation;
  const startOf = (cluster: Cluster): number => Math.min(cluster.firstCompletion, cluster.lastInvocation);
  let heldUntil = -Infinity;
  for (const cluster of [...clusters.values()].sort((a, b) => startOf(a) - startOf(b))) {
    if (cluster.firstCompletion < heldUntil) return false;
    if (mustHold(cluster)) heldUntil = cluster.lastInvocation;
  }
  return true;
}

/** One key, less the updates of unknown outcome that nobody saw: they may as well never have happened. */
export function withoutUnseen(history: History): History {
  const seen = new Set(history.flatMap(observedBy));
  const appends = hasAppends(history);
  const texts = appends ? [...seen].map(String) : [];
  const wasSeen = (value: Value): boolean =>
    appends ? value === null || texts.some((text) => text.includes(String(value))) : seen.has(value);
  return history.filter((operation) => operation.outcome === 'ok' || wasSeen(writtenBy(operation)));
}

function isKeyLinearizable(history: History, budget: Budget): Answer {
  if (history.some((operation) => operation.siblings)) return false;
  const operations = withoutUnseen(history);
  if (hasUniqueWrites(operations)) return zonesFit(operations);
  if (hasAppends(operations)) return canLinearize(REGISTER, operations, budget);
  return canLinearize(countingRegister(operations), operations, budget);
}

/** Judges each key alone. A hard key gets more of the budget only once the easy ones have had their turn. */
export function everyKey(holds: (history: History, budget: Budget) => Answer) {
  return (history: History, budget: Budget): Answer => {
    let open = byKey(history);
    for (const fraction of open.length > 1 ? [1 / Math.max(open.length, 20), 1] : [1]) {
      const undecided: History[] = [];
      for (const part of open) {
        const answer = budget.share(fraction, (share) => holds(part, share));
        if (answer === false) return false;
        if (answer === undefined) undecided.push(part);
      }
      open = undecided;
    }
    return open.length === 0 ? true : undefined;
  };
}

export const isLinearizable = everyKey(isKeyLinearizable);

import {
  byKey,
  deadlineOf,
  hasAppends,
  type History,
  indexWriters,
  isUpdate,
  observedBy,
  type Operation,
  succeeded,
  type Value,
} from './history.ts';
import type { Answer, Budget } from './verdict.ts';

/** A generous share for one trial, which still leaves room for many. */
const TRIAL_SHARE = 0.05;
const COMPARISONS_PER_STEP = 32;

/** Finds the updates that may have given an operation the value that it found. */
function suppliersIn(history: History, realTime: boolean, budget: Budget): (reader: Operation) => History {
  const writersOf = indexWriters(history);
  const keys = new Map(
    byKey(history).map((part) => [
      part[0].key,
      { updates: part.filter(isUpdate), appends: hasAppends(part) },
    ]),
  );

  function suppliersOf(reader: Operation, value: Value): History {
    const { updates, appends } = keys.get(reader.key)!;
    const candidates = appends
      ? updates.filter((update) => `${value ?? ''}`.includes(`${update.value ?? ''}`))
      : writersOf(reader.key, value);
    if (candidates.length < 2 && !appends) return candidates;
    budget.spend(updates.length / COMPARISONS_PER_STEP);
    if (!realTime) return candidates;
    const barrier = updates.findLast(
      (update) => update.kind !== 'append' && deadlineOf(update) < reader.invoked,
    );
    const early = candidates.filter((update) => update.invoked < deadlineOf(reader));
    const live = early.filter((update) => !barrier || deadlineOf(update) > barrier.invoked);
    // An impossible supplier still shows a reader of the counterexample where the value came from.
    return live.length > 0 ? live : early.slice(-1);
  }

  /** A `cas` of unknown outcome supplies a reader only if what it expected was there in that reader's time. */
  function allSuppliersOf(reader: Operation): History {
    const values = new Set(observedBy(reader));
    const all: Operation[] = [];
    for (const value of values) {
      for (const supplier of suppliersOf(reader, value)) {
        all.push(supplier);
        if (!succeeded(supplier)) for (const expected of observedBy(supplier)) values.add(expected);
      }
    }
    return all;
  }

  const known = new Map<Operation, History>();
  return (reader) => {
    if (succeeded(reader) && !known.has(reader) && budget.spend(0)) known.set(reader, allSuppliersOf(reader));
    return known.get(reader) ?? [];
  };
}

/**
 * Shrinks an invalid history by delta debugging. A read keeps every write that could explain it, so a part
 * that is invalid proves the whole invalid, and never just because a write was cut.
 */
export function minimize(
  history: History,
  level: { holds(history: History, budget: Budget): Answer; readonly realTime?: boolean },
  budget: Budget,
): History {
  const suppliersOf = suppliersIn(history, level.realTime === true, budget);
  let smallest = history;
  // What may never have happened is no fault by itself, so it stays only as a supplier.
  let suspects: History = history.filter(succeeded);

  function narrowTo(trial: History): boolean {
    const needed = new Set(trial);
    for (const operation of needed) {
      const suppliers = suppliersOf(operation);
      if (!budget.spend(1 + suppliers.length / COMPARISONS_PER_STEP)) return false;
      for (const supplier of suppliers) needed.add(supplier);
    }
    const part = [...needed].sort((a, b) => a.invoked - b.invoked);
    if (!budget.spend(part.length)) return false;
    if (budget.share(TRIAL_SHARE, (share) => level.holds(part, share)) !== false) return false;
    smallest = part;
    suspects = trial;
    return true;
  }

  byKey(suspects).some(narrowTo);
  // The earliest fault is the likeliest cause of the others, and has the least behind it.
  for (let innocent = 0; suspects.length - innocent > 1;) {
    const middle = (innocent + suspects.length) >> 1;
    if (!narrowTo(suspects.slice(0, middle))) innocent = middle;
  }
  for (let size = suspects.length; size > 1;) {
    size = Math.ceil(Math.min(size, suspects.length) / 2);
    for (let end = suspects.length; end > 0 && budget.spend(0); end -= size) {
      narrowTo(suspects.toSpliced(Math.max(0, end - size), Math.min(size, end)));
    }
  }
  return smallest;
}

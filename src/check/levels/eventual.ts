import { byKey, type History, isUpdate, observedBy, type Operation, writtenBy } from '../history.ts';
import type { Verdict } from '../verdict.ts';

/** The reads that began once every update had been invoked, and had been answered if it ever was. */
function readsAfterUpdates(history: History): History {
  const quietFrom = history
    .filter(isUpdate)
    .reduce((last, op) => Math.max(last, op.completed ?? op.invoked), -1);
  return history.filter((operation) => operation.invoked > quietFrom);
}

function agree(a: Operation, b: Operation): boolean {
  const [ours, theirs] = [observedBy(a), observedBy(b)];
  return ours.length === theirs.length && ours.every((value) => theirs.includes(value));
}

function invalid(reason: string, ...counterexample: Operation[]): Verdict<History> {
  return { verdict: 'invalid', reason, counterexample };
}

/** Whether the settled value is one that the updates of its key can have left. */
function judgeValue(read: Operation, updates: History): Verdict<History> | undefined {
  for (const value of observedBy(read)) {
    const left = (update: Operation): boolean =>
      update.kind === 'append' && value !== null
        ? String(value).endsWith(String(update.value))
        : writtenBy(update) === value;
    if (updates.some(left)) continue;
    if (value !== null) return invalid('the key settled on a value that nobody wrote', read);
    const lost = updates.findLast((update) => update.outcome === 'ok' && writtenBy(update) !== null);
    if (lost) return invalid('an acknowledged write was lost: the key settled on nothing', lost, read);
  }
  return undefined;
}

/** Without marked reads, each client's last read of each key once all writing had stopped. */
function closingReads(history: History): History {
  const last = readsAfterUpdates(history).map(
    (read) => [JSON.stringify([read.client, read.key]), read] as const,
  );
  return [...new Map(last).values()].sort((a, b) => a.invoked - b.invoked);
}

/** Once writing stops, all reads of a key return the same value, and it is one that was written. */
export function judgeConvergence(history: History): Verdict<History> {
  const parts = byKey(history);
  const marked = parts.flatMap(readsAfterUpdates).filter((read) => read.final);
  const settled = marked.length > 0 ? marked : closingReads(history);
  if (settled.length === 0) {
    return { verdict: 'unknown', reason: 'no read follows the last write, so nothing shows convergence' };
  }
  const updates = new Map(parts.map((part) => [part[0].key, part.filter(isUpdate)]));
  for (const [first, ...others] of byKey(settled)) {
    const dissenter = others.find((read) => !agree(first, read));
    const fault = dissenter
      ? invalid('final reads of one key disagree', first, dissenter)
      : judgeValue(first, updates.get(first.key)!);
    if (fault && marked.length > 0) return fault;
    if (fault)
      return { verdict: 'unknown', reason: 'the store had not converged yet, and no read is marked final' };
  }
  return { verdict: 'valid' };
}

import { type History, type Value, writtenBy } from '../history.ts';
import { REGISTER } from '../model.ts';
import type { Answer, Budget } from '../verdict.ts';

/** One key: every operation takes effect at its invocation, or, if its outcome is unknown, perhaps never. */
export function isStrict(history: History, budget: Budget): Answer {
  let possible = new Set<Value>([REGISTER.initial]);
  for (const operation of history) {
    if (operation.outcome === 'unknown' && operation.kind === 'write') {
      possible.add(writtenBy(operation));
      continue;
    }
    if (!budget.spend(possible.size)) return undefined;
    const after = new Set(operation.outcome === 'unknown' ? possible : []);
    for (const state of possible) {
      const next = REGISTER.step(state, operation);
      if (next !== undefined) after.add(next);
    }
    if (after.size === 0) return false;
    possible = after;
  }
  return true;
}

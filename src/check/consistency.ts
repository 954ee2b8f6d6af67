import { byKey, hasAppends, type History, succeeded, type Value } from './history.ts';
import { judgeConvergence } from './levels/eventual.ts';
import { everyKey, isLinearizable } from './levels/linearizable.ts';
import { canInterleave, interleavesEasily } from './levels/sequential.ts';
import { isStrict } from './levels/strict.ts';
import { hasViews, type Sight } from './levels/views.ts';
import { effective } from './linearize.ts';
import { minimize } from './minimize.ts';
import { asText, exchangeWithNothing, type ModelName, MODELS, REGISTER } from './model.ts';
import {
  type Answer,
  Budget,
  DEFAULT_BUDGET,
  NOTHING_SUCCEEDED,
  outOfBudget,
  type Verdict,
} from './verdict.ts';

interface Level {
  judge(history: History, steps: number): Verdict<History>;
}

interface Property {
  /** What a counterexample shows. */
  readonly fault: string;
  /** Whether it orders the operations of different clients by when they ran. */
  readonly realTime?: boolean;
  holds(history: History, budget: Budget): Answer;
  /** Why there may be no answer, other than the budget. */
  obstacle?(history: History): string | undefined;
}

const SHRINKING_STEPS = 5_000_000;
const CAUSAL: Sight = { own: true, read: true, writersWrites: true, writersReads: true };

function level(property: Property): Level {
  return {
    judge(history, steps) {
      const answer = property.holds(history, new Budget(steps));
      if (answer) return { verdict: 'valid' };
      if (answer === undefined) {
        const reason = property.obstacle?.(history);
        return reason === undefined ? outOfBudget(steps) : { verdict: 'unknown', reason };
      }
      const counterexample = minimize(history, property, new Budget(SHRINKING_STEPS));
      return { verdict: 'invalid', reason: property.fault, counterexample };
    },
  };
}

/** Linearizability implies every level below it, and is usually the quickest to show. */
function isPlainlyLinearizable(history: History, budget: Budget): boolean {
  return budget.share(0.25, (share) => isLinearizable(history, share)) === true;
}

function withoutAppendedKeys(history: History): History {
  const appended = new Set(
    byKey(history)
      .filter(hasAppends)
      .map(([{ key }]) => key),
  );
  return history.filter(({ key }) => !appended.has(key));
}

function isSequential(history: History, budget: Budget): Answer {
  if (history.some((operation) => operation.siblings)) return false;
  if (isPlainlyLinearizable(history, budget)) return true;
  if (budget.share(0.5, (share) => interleavesEasily(history, share))) return true;
  if (budget.share(0.25, (share) => hasViews(withoutAppendedKeys(history), CAUSAL, share)) === false)
    return false;
  const answer = budget.share(0.5, (share) => canInterleave(history, share));
  if (answer !== undefined) return answer;
  return everyKey(canInterleave)(history, budget) === false ? false : undefined;
}

function weakLevel(sight: Sight, fault: string): Level {
  return level({
    fault,
    holds(history, budget) {
      if (isPlainlyLinearizable(history, budget)) return true;
      const answer = hasViews(withoutAppendedKeys(history), sight, budget);
      if (!answer || !hasAppends(history)) return answer;
      return budget.share(0.1, (share) => isSequential(history, share)) || undefined;
    },
    obstacle: (history) =>
      hasAppends(history)
        ? 'below sequential, appends are judged only if the history is sequential'
        : undefined,
  });
}

export const LEVELS = {
  strict: level({
    fault: 'a read does not return the last write invoked before it',
    realTime: true,
    holds: everyKey(isStrict),
  }),
  linearizable: level({
    fault: 'no order of these operations agrees with both their results and when they ran',
    realTime: true,
    holds: isLinearizable,
  }),
  sequential: level({
    fault: "no order of these operations agrees with both their results and each client's own order",
    holds: isSequential,
  }),
  'causal-memory': weakLevel(
    { ...CAUSAL, applied: true },
    "no order of these writes that puts causes before effects explains one client's reads",
  ),
  causal: weakLevel(CAUSAL, 'a read does not reflect the writes that causally precede it'),
  fifo: weakLevel(
    { own: true, read: true, writersWrites: true, applied: true },
    "no order of these writes that keeps each writer's own explains one client's reads",
  ),
  'monotonic-reads': weakLevel({ read: true }, 'a read does not reflect what its client had already read'),
  'monotonic-writes': weakLevel(
    { writersWrites: true },
    "a client's writes were not seen in the order it made them",
  ),
  'read-your-writes': weakLevel({ own: true }, "a read does not reflect its own client's earlier writes"),
  'writes-follow-reads': weakLevel(
    { writersReads: true },
    'a write was seen without, or before, what its writer had read',
  ),
  eventual: { judge: judgeConvergence },
} satisfies Record<string, Level>;

export type LevelName = keyof typeof LEVELS;
export const LEVEL_NAMES = Object.keys(LEVELS) as LevelName[];

interface CheckOptions {
  /** The default is `linearizable`. */
  readonly consistency?: LevelName;
  /** The default is `register`. */
  readonly model?: ModelName;
  readonly budget?: number;
  /** What every key holds at first, in a history without appends. The default is nothing. */
  readonly initial?: Value;
}

export type Judgement = Verdict<History> & { readonly consistency: string; readonly operations: number };

function judge(history: History, consistency: LevelName, options: CheckOptions): Verdict<History> {
  const { model = 'register', budget = DEFAULT_BUDGET } = options;
  if (!history.some(succeeded)) return NOTHING_SUCCEEDED;
  const registers = MODELS[model](effective(REGISTER, history));
  const initial = model === 'kv' ? asText(options.initial) : (options.initial ?? null);
  if (initial === null) return LEVELS[consistency].judge(registers, budget);
  if (hasAppends(registers))
    return { verdict: 'unknown', reason: 'appends are judged only on keys that start as nothing' };
  const verdict = LEVELS[consistency].judge(exchangeWithNothing(registers, initial), budget);
  if (verdict.verdict !== 'invalid') return verdict;
  return { ...verdict, counterexample: exchangeWithNothing(verdict.counterexample, initial) };
}

export function checkHistory(history: History, options: CheckOptions = {}): Judgement {
  const { consistency = 'linearizable' } = options;
  return { consistency, operations: history.length, ...judge(history, consistency, options) };
}

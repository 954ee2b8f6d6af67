import { NONE } from '../graph.ts';
import {
  deadlineOf,
  type History,
  indexWriters,
  observedBy,
  type Operation,
  type Value,
} from '../history.ts';
import type { Answer, Budget } from '../verdict.ts';

/** The source of a read that found a key as it was at the start. */
export const INITIAL = NONE;
/** The source of a value that nobody wrote. */
export const NOWHERE = -2;

/** For each operation, the indices of the updates whose values it found. */
export type Sources = readonly (readonly number[])[];

interface Choice {
  readonly reader: number;
  /** The likeliest first. */
  readonly candidates: readonly number[];
  picked: number;
}

const CANDIDATES_PER_STEP = 4;

/**
 * Whether the reads can be matched to writes so that `holds`. With unique values there is one way to try.
 * `holds` must never turn true by being told of more reads.
 */
export function someReadsFrom(history: History, budget: Budget, holds: (sources: Sources) => Answer): Answer {
  const writersOf = indexWriters(history);
  const indices = new Map(history.map((operation, index) => [operation, index]));

  function candidatesFor(reader: Operation, value: Value): number[] {
    const writers = writersOf(reader.key, value).filter((writer) => writer !== reader);
    const inTime = (writer: Operation): boolean => writer.invoked < deadlineOf(reader);
    const candidates = [
      ...writers
        .filter(inTime)
        .map((writer) => indices.get(writer)!)
        .reverse(),
      ...(value === null ? [INITIAL] : []),
      ...writers.filter((writer) => !inTime(writer)).map((writer) => indices.get(writer)!),
    ];
    return candidates.length > 0 ? candidates : [NOWHERE];
  }

  const certain: number[][] = history.map(() => []);
  const choices: Choice[] = [];
  for (const [reader, operation] of history.entries()) {
    for (const value of observedBy(operation)) {
      const candidates = candidatesFor(operation, value);
      if (!budget.spend(candidates.length / CANDIDATES_PER_STEP)) return undefined;
      if (candidates.length === 1) certain[reader].push(candidates[0]);
      else choices.push({ reader, candidates, picked: 0 });
    }
  }

  function holdsWith(count: number): Answer {
    const sources = [...certain];
    for (const { reader, candidates, picked } of choices.slice(0, count)) {
      sources[reader] = [...sources[reader], candidates[picked]];
    }
    return budget.spend(history.length) ? holds(sources) : undefined;
  }

  // The first `good` choices are known to fit together; -1 until the certain reads are known to.
  let good = -1;
  for (;;) {
    const answer = holdsWith(choices.length);
    if (answer !== false) return answer;
    let bad = choices.length;
    while (bad - good > 1) {
      const middle = (good + bad) >> 1;
      const fits = holdsWith(middle);
      if (fits === undefined) return undefined;
      if (fits) good = middle;
      else bad = middle;
    }
    while (good >= 0 && ++choices[good].picked === choices[good].candidates.length)
      choices[good--].picked = 0;
    if (good < 0) return false;
  }
}

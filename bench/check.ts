import { LEVEL_NAMES, type LevelName } from '../src/check/consistency.ts';
import { formatHistory } from '../src/check/formats/hoplab.ts';
import type { History } from '../src/check/history.ts';
import { atomicStore, laggingStore, record } from './histories.ts';
import { scratchFile, timeHoplab } from './measure.ts';

const EVEN = { operations: 100_000, clients: 50, keys: 100 };
const HARSH = { ...EVEN, skew: 4, unknown: 0.03 };

function time(store: string, history: History, levels: readonly LevelName[]): object[] {
  const file = scratchFile('history.jsonl', formatHistory(history));
  return levels.map((level) => {
    const { wallSeconds, cpuSeconds, peakMiB } = timeHoplab([
      'check',
      file,
      '--model',
      'register',
      '--consistency',
      level,
    ]);
    return { store, level, operations: history.length, wallSeconds, cpuSeconds, peakMiB };
  });
}

/** Valid histories through the command line. Stale reads deny the weaker levels their short cut. */
export function bench(): object[] {
  const weaker = LEVEL_NAMES.filter((level) => level !== 'strict' && level !== 'linearizable');
  return [
    ...time('atomic', record(atomicStore(), EVEN), ['linearizable']),
    ...time('atomic, 5 values', record(atomicStore(), { ...EVEN, values: 5 }), ['linearizable']),
    ...time('atomic, skew, timeouts', record(atomicStore(), { ...HARSH, instant: true }), [
      'strict',
      'linearizable',
    ]),
    ...time('stale, skew, timeouts', record(laggingStore(), HARSH), weaker),
  ];
}

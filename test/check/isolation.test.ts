import { describe, expect, test } from 'vitest';
import { jepsenText, type Load, recordTransactions } from '../../bench/databases.ts';
import { parseTransactions } from '../../src/check/formats/jepsen-transactions.ts';
import { checkIsolation } from '../../src/check/isolation/check.ts';
import type { Datatype, Step, Transaction } from '../../src/check/isolation/history.ts';
import type { IsolationName } from '../../src/check/isolation/levels.ts';
import { isolationPage } from '../../src/check/show/html.ts';
import { formatIsolation } from '../../src/check/show/terminal.ts';
import { Random } from '../../src/sim/random.ts';
import { seeds } from '../support/seeds.ts';
import { isReadCommitted, isSerializable, isSnapshotIsolated } from './isolation-brute-force.ts';

const DATATYPES = ['list-append', 'rw-register'] as const;

/**
 * `x+1` appends, `x=1` writes and `x?12` reads; `!` aborts and `~` loses the answer. Transactions that `|` parts
 * overlap, and those that `>` parts run in turn. Each has a client of its own, unless it begins as `a:` does.
 */
function historyOf(text: string, datatype: Datatype): Transaction[] {
  const stepOf = ([key, sign, ...digits]: string): Step => {
    const values = digits.map(Number);
    if (sign !== '?') return { kind: sign === '+' ? 'append' : 'write', key, value: values[0] };
    return { kind: 'read', key, value: datatype === 'list-append' ? values : (values[0] ?? null) };
  };
  return text.split('>').flatMap((round, turn) =>
    round.split('|').map((words, index) => ({
      client: /(\w):/.exec(words)?.[1] ?? `${turn}.${index}`,
      steps: words.match(/\w[+=?]\d*/g)!.map(stepOf),
      outcome: words.includes('!') ? 'failed' : words.includes('~') ? 'unknown' : 'ok',
      invoked: 2 * turn,
      completed: 2 * turn + 1,
    })),
  );
}

function found(history: Transaction[], datatype: Datatype, level: IsolationName): string {
  const judgement = checkIsolation(history, { datatype, levels: [level] });
  return judgement.verdict === 'invalid'
    ? judgement.counterexample.map(({ name }) => name).join(' ')
    : judgement.verdict;
}

type Example = [history: string, level: IsolationName, found: string];

describe("the examples in Elle's tests", () => {
  test.each<Example>([
    ['x+1 y+1 | x+2 y+2 | x?12 y?21', 'read-uncommitted', 'G0'],
    ['x+1 ! | x?1', 'read-uncommitted', 'unknown'],
    ['x+1 ! | x?1', 'read-committed', 'G1a'],
    ['x+1 ! | x?1', 'repeatable-read', 'G1a'],
    ['x+1 x+2 > x?1', 'read-uncommitted', 'valid'],
    ['x+1 x+2 > x?1', 'read-committed', 'G1b'],
    ['x+1 x+2 > x?1', 'strict-serializable', 'G1b G-single'],
    ['x+1 x?1 x+2 > x?12', 'strict-serializable', 'valid'],
    ['x+1 y?1 | x+2 y+1 | x?12 y?1', 'read-uncommitted', 'valid'],
    ['x+1 y?1 | x+2 y+1 | x?12 y?1', 'read-committed', 'G1c'],
    ['x+1 y+1 | x+2 y? | x?12', 'read-committed', 'valid'],
    ['x+1 y+1 | x+2 y? | x?12', 'consistent-view', 'G-single'],
    ['x+1 y+1 | x?1 y?', 'repeatable-read', 'G-single'],
    ['x+1 y? | y+1 x?', 'read-committed', 'valid'],
    ['x+1 y? | y+1 x?', 'repeatable-read', 'G2'],
    ['x+1 y? | y+1 x?', 'serializable', 'G2'],
    ['x+2 y? ~ | x+1 y+1 | x?12 y?1', 'serializable', 'valid'],
    ['z+1 x+1 y+1 | x?1 y+2 | y?12 z+3 | z?13', 'serializable', 'valid'],
    ['x+1 > x+2 > x?1 > x?12', 'serializable', 'valid'],
    ['x+1 > x+2 > x?1 > x?12', 'strict-serializable', 'G-single-realtime'],
    ['x+1 > a: x+2 > a: x?1 > x?12', 'strong-session-snapshot-isolation', 'G-single-process'],
    ['x? z?1 > a: x+1 > a: z? > z+1', 'serializable', 'valid'],
    ['x? z?1 > a: x+1 > a: z? > z+1', 'strong-session-snapshot-isolation', 'G-nonadjacent-process'],
    ['x?1 y+1 > a: y?1 > a: x+1', 'strong-session-snapshot-isolation', 'G1c-process'],
    ['x+1 y?1 | x+2 | x+3 y+1 | x?13 | x?123', 'read-committed', 'incompatible-order G1c'],
    ['x+1 ! | x+2 | x?12', 'read-committed', 'G1a'],
    ['x+1 ! | x+2 ~ | x+3 | x?123', 'read-committed', 'G1a'],
    ['x+1 y?1 | x+2 y+1 | x?121', 'read-committed', 'duplicate-elements G1c'],
    ['x+1 x+2 x+4 | x+3 x?1234', 'read-atomic', 'G0 internal'],
    ['x+1 x+2 | x?12 x+3 x?12', 'read-atomic', 'internal'],
    ['x+6 x?', 'read-atomic', 'internal'],
    ['x+1 y+1 | x+2 y+2 | x+3 y+3 | x?12 | y?2', 'serializable', 'G0 G-single'],
    ['x+1 > x?1 y? > y+1 > y?1 x?', 'strict-serializable', 'G-nonadjacent'],
    ['x+1 t+1 | x?1 y? | y+1 z+2 | z?2 t?', 'repeatable-read', 'G-nonadjacent'],
    ['x?5 y+1 | y? z+2 | z? t+3 | t?3 u+4 | u? x+5', 'snapshot-isolation', 'valid'],
    ['x+0 > x?0 x+1 > x?0 x+2', 'strict-serializable', 'lost-update G2'],
    ['x? x+1 x+2 > x?12', 'strict-serializable', 'valid'],
    ['x?1 x+1', 'read-committed', 'future-read'],
  ])('lists: %s at %s is %s', (text, level, expected) => {
    expect(found(historyOf(text, 'list-append'), 'list-append', level)).toBe(expected);
  });

  // Where Elle's example reads a value that nobody wrote, a first transaction writes it.
  test.each<Example>([
    ['x=1 y=2 | x=2 y=1', 'read-uncommitted', 'unknown'],
    ['x=2 ! | x?2', 'read-committed', 'G1a'],
    ['x=1 x=2 | x?1', 'read-committed', 'G1b'],
    ['x=1 y?1 | y=1 x?1', 'read-uncommitted', 'valid'],
    ['x=1 y?1 | y=1 x?1', 'read-committed', 'G1c'],
    ['x=1 y?1 | y=1 x?1', 'serializable', 'G1c'],
    ['x=1 y=1 > x?1 y=2 | y?1 x=2', 'read-committed', 'valid'],
    ['x=1 y=1 > x?1 y=2 | y?1 x=2', 'strict-serializable', 'G2-realtime'],
    ['x=1 | x=2 | x?1 x?2', 'read-atomic', 'internal'],
    ['x=1 | x?1 x=2 x?1', 'read-atomic', 'internal'],
    ['x? y?1 | y=1 x=2', 'serializable', 'G-single'],
    ['y=1 | y?1 x=1 y=2 | x?1 y?1', 'serializable', 'G-single'],
    ['x=0 > x?0 x=1 > x?0 x=2', 'cursor-stability', 'lost-update'],
    // Elle calls the next two cyclic versions and G0, and notes that it should find the last but does not.
    ['a: x=1 > a: x=2 > a: x?1', 'strong-session-serializable', 'G-single-process'],
    ['a: x=1 y=2 | b: x=2 y=1 > a: x?2 | b: y?2', 'strong-session-serializable', 'no-write-order'],
    ['x=1 > x?2', 'strict-serializable', 'garbage-read'],
  ])('registers: %s at %s is %s', (text, level, expected) => {
    expect(found(historyOf(text, 'rw-register'), 'rw-register', level)).toBe(expected);
  });
});

test.each<Example>([
  ['x+1 y+1 | y? x?1', 'monotonic-atomic-view', 'valid'],
  ['x+1 y+1 | x?1 y?', 'monotonic-atomic-view', 'vanished-transaction'],
  ['x+1 y+1 | y? x?1', 'read-atomic', 'fractured-read'],
  ['x+1 | y+1 | x?1 y? | y?1 x?', 'parallel-snapshot-isolation', 'valid'],
  ['x+1 | y+1 | x?1 y? | y?1 x?', 'snapshot-isolation', 'G-nonadjacent'],
  ['x+2 > x+1 > x?12', 'strong-read-uncommitted', 'G0-realtime'],
  ['x+1 x+2 | x?2', 'read-committed', 'torn-appends'],
  ['x+1 | x?17', 'read-uncommitted', 'garbage-read'],
  ['x+1 | x+1 | x?1', 'serializable', 'unknown'],
  ['x+1 ! | x+2 ~', 'serializable', 'unknown'],
])('%s at %s is %s', (text, level, expected) => {
  expect(found(historyOf(text, 'list-append'), 'list-append', level)).toBe(expected);
});

/** A few overlapping transactions, some of whose reads are swapped for another that is plausible. */
function smallHistory(seed: number, datatype: Datatype): Transaction[] {
  const random = new Random(`small ${seed}`);
  const history = recordTransactions({
    seed,
    datatype,
    database: random.pick(['serial', 'snapshot', 'stale']),
    transactions: random.integer(3, 6),
    clients: 3,
    unknown: 0.1,
    keyCount: random.integer(2, 3),
    maxTxnLength: 3,
    maxWritesPerKey: 9,
  });
  function altered(step: Step): Step {
    if (step.kind !== 'read' || !random.chance(0.25)) return step;
    const written = history
      .flatMap(({ steps }) => steps)
      .filter(({ kind, key }) => kind !== 'read' && key === step.key)
      .map(({ value }) => value as number);
    if (datatype === 'rw-register') return { ...step, value: random.pick([null, ...written]) };
    const list = random.chance(0.7) ? ((step.value ?? []) as number[]) : random.shuffled(written);
    return { ...step, value: list.slice(0, random.integer(0, list.length)) };
  }
  return history.map((transaction) => ({ ...transaction, steps: transaction.steps.map(altered) }));
}

const DEFINITIONS = [
  ['read-committed', isReadCommitted, 'none'],
  ['strong-session-read-committed', isReadCommitted, 'session'],
  ['strong-read-committed', isReadCommitted, 'time'],
  ['snapshot-isolation', isSnapshotIsolated, 'none'],
  ['strong-session-snapshot-isolation', isSnapshotIsolated, 'session'],
  ['strong-snapshot-isolation', isSnapshotIsolated, 'time'],
  ['serializable', isSerializable, 'none'],
  ['strong-session-serializable', isSerializable, 'session'],
  ['strict-serializable', isSerializable, 'time'],
] as const;

test.each(DATATYPES)(
  '%s agrees with brute force on small histories',
  (datatype) => {
    const seen = new Set<string>();
    for (const seed of seeds(60, 5000)) {
      const history = smallHistory(seed, datatype);
      for (const [level, holds, ordering] of DEFINITIONS) {
        const passes = checkIsolation(history, { datatype, levels: [level] }).verdict !== 'invalid';
        if (passes !== holds(history, ordering))
          expect.fail(
            `seed ${seed} at ${level}: ${found(history, datatype, level)}\n${jepsenText(history, 'edn')}`,
          );
        seen.add(`${level} ${passes}`);
      }
    }
    expect(seen.size).toBe(2 * DEFINITIONS.length);
  },
  600_000,
);

const LOAD = {
  transactions: 500,
  clients: 8,
  unknown: 0.02,
  keyCount: 4,
  maxTxnLength: 4,
  maxWritesPerKey: 16,
};

test.each(DATATYPES)('%s tells three databases apart', (datatype) => {
  const at = (database: Load['database'], level: IsolationName) =>
    found(recordTransactions({ ...LOAD, datatype, database }), datatype, level);
  expect(at('serial', 'strict-serializable')).toBe('valid');
  expect(at('snapshot', 'strong-snapshot-isolation')).toBe('valid');
  expect(at('snapshot', 'serializable')).toBe('G2');
  expect(at('stale', 'snapshot-isolation')).toContain('lost-update');
});

test('the cycle shown is the shortest, wherever it is', () => {
  const history = historyOf('a+1 b? | b+1 c? | c+1 a? | x+1 y? | y+1 x?', 'list-append');
  expect(
    formatIsolation(checkIsolation(history, { datatype: 'list-append', levels: ['serializable'] })),
  ).toContain('T4 before T5: T4 read y = [], so it missed that T5 appended 1 to y\n  T5 before T4');
});

test('every level that is asked for must hold', () => {
  const history = historyOf('x+1 > x?', 'list-append');
  const levels = ['serializable', 'strong-snapshot-isolation'] as const;
  expect(checkIsolation(history, { datatype: 'list-append', levels }).reason).toBe('found G-single-realtime');
});

test('registers may start with a value', () => {
  const history = historyOf('x?0 y=1 | y?0 x=1', 'rw-register');
  const options = { datatype: 'rw-register', levels: ['serializable'], initial: 0 } as const;
  expect(checkIsolation(history, options).reason).toBe('found G2');
});

describe('files', () => {
  test.each(['edn', 'json'] as const)('%s gives the history that was written', (format) => {
    const history = recordTransactions({
      ...LOAD,
      transactions: 50,
      datatype: 'list-append',
      database: 'snapshot',
    });
    const essence = ({ client, outcome, steps }: Transaction) => [client, outcome, steps];
    const read = parseTransactions(jepsenText(history, format), 'h', 'list-append');
    expect(read.map(essence)).toEqual(history.map(essence));
  });

  test('a history may name no process, unless its transactions overlap', () => {
    const [invoke, ok] = ['invoke', 'ok'].map((type) => `{:type :${type} :value [[:append 1 1]]}\n`);
    expect(parseTransactions(invoke + ok, 'h', 'list-append')).toMatchObject([{ outcome: 'ok' }]);
    expect(() => parseTransactions(invoke + invoke, 'h', 'list-append')).toThrow('need a `process` each');
  });

  test("completions alone keep each client's order, and say nothing of time", () => {
    const text = (reader: number) =>
      `{:process 0 :type :ok :value [[:append :x 1]]}\n{:process ${reader} :type :ok :value [[:r :x]]}`;
    const at = (reader: number) =>
      found(parseTransactions(text(reader), 'h', 'list-append'), 'list-append', 'strict-serializable');
    expect([at(0), at(1)]).toEqual(['G-single-process', 'valid']);
  });

  test.each([
    ['[[:w 1 2]]', 'this write needs --model rw-register'],
    ['[[:r 1 2]]', 'For registers, use --model rw-register'],
    ['[[:cas 1 2]]', '`function` must be one of r, w, append'],
    ['[:append 1 2]', 'each step of a transaction is'],
    ['3', 'use --model register'],
  ])('%s is refused at its line', (value, message) => {
    const text = `{:process :nemesis :type :info :f :start}\n{:process 0 :type :ok :f :txn :value ${value}}`;
    expect(() => parseTransactions(text, 'h.edn', 'list-append')).toThrow(new RegExp(`h.edn:2.*${message}`));
  });

  test('keys stay text in the terminal and on the page', () => {
    const text = '{"process":0,"type":"ok","value":[["r","<b>\\u001b",[1]]]}';
    const judgement = checkIsolation(parseTransactions(text, 'h', 'list-append'), {
      datatype: 'list-append',
      levels: ['serializable'],
    });
    expect(formatIsolation(judgement)).toContain('read <b>\\u001b = [1]');
    expect(isolationPage(judgement, 'h')).not.toContain('<b>');
  });
});

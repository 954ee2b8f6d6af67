import { expect, test } from 'vitest';
import {
  type Access,
  checkSerializable,
  formatSerializability,
  type Transaction,
} from '../../src/check/serializable.ts';
import { Random } from '../../src/sim/random.ts';
import { seeds } from '../support/seeds.ts';

const read = (key: string, version: number): Access => ({ kind: 'read', key, version });
const write = (key: string, version: number): Access => ({ kind: 'write', key, version });
const committed = (id: string, ...accesses: Access[]): Transaction => ({
  id,
  outcome: 'committed',
  accesses,
});

function runsSerially(waiting: Transaction[], versions: Record<string, number> = {}): boolean {
  if (waiting.length === 0) return true;
  return waiting.some((next) => {
    const after = { ...versions };
    const legal =
      next.accesses.every(({ kind, key, version }) => {
        const held = after[key] ?? 0;
        after[key] = version;
        return kind === 'write' || version === held;
      }) && Object.keys(versions).every((key) => after[key] >= versions[key]);
    return (
      legal &&
      runsSerially(
        waiting.filter((other) => other !== next),
        after,
      )
    );
  });
}

/** A store with no concurrency control, whose transactions overlap at random. */
function uncontrolled(seed: number) {
  const random = new Random(`transactions ${seed}`);
  const versions: Record<string, number> = { x: 0, y: 0, z: 0 };
  const logs: Access[][] = [[], [], [], []];
  for (let step = 0; step < 9; step++) {
    const key = random.pick(['x', 'y', 'z']);
    random
      .pick(logs)
      .push(
        random.chance(0.5)
          ? read(key, random.integer(Math.max(0, versions[key] - 1), versions[key]))
          : write(key, ++versions[key]),
      );
  }
  return logs.map((accesses, index) => committed(`T${index}`, ...accesses));
}

test('agrees with trying every serial order', () => {
  const verdicts = new Set();
  for (const seed of seeds(1000, 50_000)) {
    const { verdict } = checkSerializable(uncontrolled(seed));
    verdicts.add(verdict);
    expect(verdict, `seed ${seed}`).toBe(runsSerially(uncontrolled(seed)) ? 'valid' : 'invalid');
  }
  expect(verdicts.size).toBe(2);
});

test('prints the cycle of a lost update', () => {
  const history = [committed('T', read('x', 0), write('x', 1)), committed('U', read('x', 0), write('x', 2))];
  expect(formatSerializability(checkSerializable(history)).split('\n').slice(1)).toEqual([
    '  T -> U: U overwrote the x that T wrote',
    '  U -> T: T overwrote the x that U read',
  ]);
});

test('catches write skew, and allows reading an old snapshot', () => {
  const skew = [committed('T', read('x', 0), write('y', 1)), committed('U', read('y', 0), write('x', 1))];
  expect(checkSerializable(skew).verdict).toBe('invalid');
  const snapshot = [committed('T', write('x', 7), write('y', 7)), committed('U', read('x', 0), read('y', 0))];
  expect(checkSerializable(snapshot).verdict).toBe('valid');
});

test('a write may be read if its outcome is unknown, but not if it aborted', () => {
  const judge = (outcome: Transaction['outcome'], ...reads: Access[]) =>
    checkSerializable([
      { ...committed('T', write('x', 1), write('y', 1)), outcome },
      committed('U', ...reads),
    ]).verdict;
  expect(judge('aborted', read('x', 1))).toBe('invalid');
  expect(judge('unknown', read('x', 1))).toBe('valid');
  expect(judge('unknown', read('x', 1), read('y', 0))).toBe('invalid');
});

test('two writes of one version are not a pass', () => {
  expect(checkSerializable([committed('T', write('x', 1)), committed('U', write('x', 1))]).verdict).toBe(
    'unknown',
  );
});

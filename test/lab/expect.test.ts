import { expect, test } from 'vitest';
import { mismatch } from '../../src/lab/expect/mismatch.ts';

test('every names the item that does not match', () => {
  expect(mismatch({ every: { area: 1 } }, [{ area: 1 }, { area: 1 }])).toBeUndefined();
  expect(mismatch({ every: { area: 1 } }, [{ area: 1 }, { area: 0 }])).toContain('got {"area":0}');
  expect(mismatch({ every: 1 }, null)).toContain('expected a list');
});

test.each([
  ['10.0.1.255', true],
  ['10.0.1.7/24', true],
  ['10.0.2.0', false],
  ['10.0.0.0/22', false],
  [null, false],
])('%s is inside 10.0.0.0/23: %s', (actual, holds) => {
  expect(mismatch({ inside: '10.0.0.0/23' }, actual) === undefined).toBe(holds);
});

test('not names the item that should be absent', () => {
  expect(mismatch({ not: { from: 'b' } }, [{ from: 'a' }, { from: 'b' }])).toBe(
    'expected no item like {"from":"b"}, got {"from":"b"}',
  );
  expect(mismatch({ not: { length: 1 } }, ['x'])).toBe('expected not {"length":1}, got ["x"]');
});

test("a list's items may be written in any order, and more than once", () => {
  expect(mismatch([3, 1, 1, 2, 3], [1, 2, 3])).toBeUndefined();
  expect(mismatch([3, 4, 5], [1, 2, 3])).toBe('expected an item like 4, got [1,2,3]');
  expect(mismatch([1], [])).toBe('expected an item like 1, got []');
});

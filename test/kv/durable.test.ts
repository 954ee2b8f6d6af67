import { expect, test } from 'vitest';
import { judgeDurability } from '../../src/check/durable.ts';
import { Recorder } from '../../src/check/recorder.ts';

/** Writes `old` and then `new`, ended as given, and finally reads `found`. */
function verdict(
  old: 'ok' | 'unknown' | 'overlapping',
  fresh: 'ok' | 'unknown' | 'failed',
  found: string | string[] | null,
) {
  const recorder = new Recorder();
  const first = recorder.invoke('a', { kind: 'write', key: 'x', value: 'old' });
  if (old !== 'overlapping') first[old]();
  const second = recorder.invoke('b', { kind: 'write', key: 'x', value: 'new' });
  first.ok();
  second[fresh]();
  recorder.invoke('c', { kind: 'read', key: 'x', final: true }).ok(found);
  return judgeDurability(recorder.history).verdict;
}

test.each([
  ['ok', 'ok', 'new', 'valid'],
  ['ok', 'ok', 'old', 'invalid'],
  ['ok', 'ok', null, 'invalid'],
  ['ok', 'ok', ['old', 'new'], 'valid'],
  ['overlapping', 'ok', 'old', 'valid'],
  ['unknown', 'ok', 'old', 'valid'],
  ['ok', 'unknown', 'old', 'valid'],
  ['ok', 'unknown', 'new', 'valid'],
  ['ok', 'failed', 'new', 'invalid'],
  ['unknown', 'unknown', null, 'valid'],
] as const)('after writes that were %s and %s, to find %j is %s', (old, fresh, found, expected) => {
  expect(verdict(old, fresh, found as string)).toBe(expected);
});

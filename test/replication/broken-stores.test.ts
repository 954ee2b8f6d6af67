import { expect, test } from 'vitest';
import { LEVEL_NAMES } from '../../src/check/consistency.ts';
import { runOk } from '../support/lab.ts';
import { broken } from './broken-store.ts';
import { caught, put, storeLab } from './network.ts';

const lab = (fault?: string) => storeLab('broken', { fault }, { features: [broken] });
const WORKLOAD = ['workload --ops 600 --keys 3 --think 2ms', 'wait 1s'];

// The fault, the levels that must catch it, and those that must not.
const CASES = [
  [undefined, ['strict'], [...LEVEL_NAMES.filter((level) => level !== 'strict'), 'durable']],
  ['lazy', ['linearizable', 'sequential', 'causal-memory', 'causal', 'writes-follow-reads'], ['fifo']],
  ['reordering', ['fifo', 'monotonic-writes'], []],
  ['roaming', ['monotonic-reads', 'read-your-writes'], []],
  ['silent', ['eventual', 'durable'], ['causal', 'fifo']],
] as const;

test.for(CASES)('a store with the fault %s fails %j', async ([fault, failing, holding]) => {
  await runOk(lab(fault), [...WORKLOAD, ...holding.map((level) => `check ${level}`), ...failing.map(caught)]);
});

test('one server is strict as long as requests do not race', async () => {
  await runOk(lab(), [
    put('carol', 'x 1'),
    'alice: get x',
    put('bob', 'x 2'),
    'carol: get x',
    'check strict',
  ]);
});

test('every level has a store that it catches', () => {
  expect(CASES.flatMap(([, failing]) => failing)).toEqual(expect.arrayContaining(LEVEL_NAMES));
});

import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { checkHistory } from '../../src/check/consistency.ts';
import { readHistory } from '../../src/check/formats/read.ts';
import { available, shared } from '../support/interop.ts';

const index = shared('conformance/histories/verdicts.json');
const present = available('published histories', { files: [index] });
const published = present ? JSON.parse(readFileSync(index, 'utf8')) : [];

describe.runIf(present)("the verdicts of Porcupine's tests", () => {
  test('are all here', () => expect(published).toHaveLength(56));

  test.each(published)('$path', ({ path, model, linearizable }: any) => {
    const judgement = checkHistory(readHistory(shared('conformance/histories', path)), { model });
    expect(judgement.verdict).toBe(linearizable ? 'valid' : 'invalid');
    if (judgement.verdict !== 'invalid') return;
    expect(judgement.counterexample.length).toBeLessThanOrEqual(12);
    expect(checkHistory(judgement.counterexample, { model }).verdict).toBe('invalid');
  });
});

// Each case is a topology of `dig` steps, beside what NSD answered to them.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { labOf, runOk } from '../support/lab.ts';
import { comparable } from './comparable.ts';

const folder = join(import.meta.dirname, '../fixtures/dns');

test.each(readdirSync(folder).filter((name) => name.endsWith('.yaml')))(
  '%s agrees with NSD',
  async (name) => {
    const file = join(folder, name);
    const expected = JSON.parse(readFileSync(file.replace(/yaml$/, 'expected.json'), 'utf8'));
    const results = await runOk(labOf(readFileSync(file, 'utf8'), { file }));
    expect(results.map(({ command }) => command)).toEqual(expected.map(({ command }) => command));
    for (const [index, { command, result }] of expected.entries()) {
      const keys = Object.keys(result);
      expect(comparable(results[index].result, keys), command).toEqual(comparable(result, keys));
    }
  },
);

import fc from 'fast-check';
import { expect, test } from 'vitest';
import { formatColumns } from '../../src/text/table.ts';
import { widthOf } from '../../src/text/width.ts';
import { fit } from '../../src/ui/widgets/fit.ts';

test('the columns that do not fit follow as a further table, and a long last one is wrapped', () => {
  const table = [
    'PREFIX       AS PATH      NEXT HOP    REASON',
    '10.1.0.0/24  64501 65001  10.128.0.9  lost on local preference: 50 against 100',
  ];
  expect(fit(table, 78)).toEqual(table);
  expect(fit(table, 64)).toEqual([
    'PREFIX       AS PATH      NEXT HOP    REASON',
    '10.1.0.0/24  64501 65001  10.128.0.9  lost on local preference:',
    '                                      50 against 100',
  ]);
  expect(fit(table, 53)).toEqual([
    'PREFIX       AS PATH      NEXT HOP',
    '10.1.0.0/24  64501 65001  10.128.0.9',
    'PREFIX       REASON',
    '10.1.0.0/24  lost on local preference: 50 against 100',
  ]);
});

test('a further table has two columns again if the first does not tell the rows apart', () => {
  const table = [
    'SCHEME  KEYS  MESSAGES  ABORTS  THROUGHPUT',
    'locks   40    362       0       34.4',
    'locks   4     242       9       9.5',
  ];
  expect(fit(table, 36).slice(3)).toEqual([
    'SCHEME  KEYS  THROUGHPUT',
    'locks   40    34.4',
    'locks   4     9.5',
  ]);
});

test('no line is too wide, and no word is lost', () => {
  const word = fc.constantFrom('a', '10.0.0.1/24', '東京', 'é', '-', 'Established');
  const cell = fc.array(word, { maxLength: 8 }).map((words) => words.join(' '));
  const rows = fc.array(fc.array(cell, { minLength: 4, maxLength: 4 }), { minLength: 1, maxLength: 3 });
  const property = fc.property(rows, fc.integer({ min: 34, max: 100 }), (cells, width) => {
    const lines = formatColumns([['ONE', 'TWO', 'THE THIRD', 'LAST'], ...cells]).split('\n');
    const fitted = fit(lines, width);
    expect(Math.max(...fitted.map(widthOf))).toBeLessThanOrEqual(width);
    const left = fitted.flatMap((line) => line.match(/\S+/g) ?? []);
    for (const each of lines.flatMap((line) => line.match(/\S+/g) ?? [])) {
      expect(left).toContain(each);
      left.splice(left.indexOf(each), 1);
    }
  });
  fc.assert(property, { seed: 1, numRuns: 100 });
});

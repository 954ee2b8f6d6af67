// Every reference case, against the tables that FRRouting converged to. See the fixtures' README.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { labOf, runOk } from '../support/lab.ts';

const FOLDER = join(import.meta.dirname, '../fixtures/routing');
const CASES = readdirSync(FOLDER)
  .filter((file) => file.endsWith('.yaml') && !file.includes('bgp'))
  .map((file) => file.replace('.yaml', ''));

/** A row as text, with only the keys that the reference has for its prefix, and with its sets sorted. */
function canonical(row: any, reference: any = row): string {
  const valueOf = (key: string) => {
    if (key === 'nextHops') return row.nextHops.map(({ via, dev }: any) => `${via ?? ''} ${dev}`).sort();
    return key === 'communities' ? row.communities.toSorted() : row[key];
  };
  return JSON.stringify(Object.keys(reference).map((key) => [key, valueOf(key)]));
}

test.each(CASES)('%s agrees with FRRouting', async (name) => {
  const records = JSON.parse(readFileSync(join(FOLDER, `${name}.expected.json`), 'utf8'));
  const results = await runOk(labOf(readFileSync(join(FOLDER, `${name}.yaml`), 'utf8')));
  expect(records.length).toBeGreaterThan(0);
  for (const { node, command, result: wanted } of records) {
    const index = results.findIndex((line) => line.node === node && line.command === command);
    const [{ time, result }] = results.splice(index, 1);
    const references = new Map(wanted.map((row: any) => [row.prefix, row]));
    const rows = (result as any[]).filter((row) => row.best !== false);
    expect(
      rows.map((row) => canonical(row, references.get(row.prefix))).sort(),
      `${node}: ${command} at ${time}s`,
    ).toEqual(wanted.map((row: any) => canonical(row)).sort());
  }
});

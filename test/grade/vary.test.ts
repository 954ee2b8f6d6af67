import { expect, test } from 'vitest';
import { assignmentOf } from '../../src/grade/assignment.ts';
import { gradeFiles } from '../../src/grade/grade.ts';
import { readLab } from '../../src/grade/source.ts';
import { drawValues } from '../../src/grade/vary.ts';
import { folderWith } from '../support/lab.ts';
import { ADDING, markOf } from './support.ts';

const ECHO =
  '{ id: echo, title: It echoes, hint: Say __TEXT__., steps: [{ a: call echo __TEXT__, expect: { value: __TEXT__ } }] }';

const labWith = (vary: string, checks = ECHO) => ({
  ...ADDING,
  'lab.yaml': `title: T\nfiles: [add.ts]\nvary: ${vary}\nstages: [{ name: S, checks: [${checks}] }]\n`,
});
const answering = (text: string) => ({ 'add.ts': `export default () => ({ echo: () => '${text}' });\n` });
const RIGHT = { 'add.ts': 'export default () => ({ echo: (text: string) => text });\n' };

async function askedOf(files: Record<string, string>) {
  const [{ failure, hint }] = (await markOf(labWith('{ TEXT: word }'), files)).checks;
  const word = failure!.moment!.steps[0].replace('a: call echo ', '');
  expect(hint).toBe(`Say ${word}.`);
  return word;
}

test('a program always meets the same values, and meets others once they are pasted into it', async () => {
  const first = await askedOf(answering('guess'));
  expect(first).toMatch(/^[a-z]{8}$/);
  const reformatted = `// By Ann\r\n${answering('guess')['add.ts'].replaceAll(' => ', '  =>\t')}`;
  expect(await askedOf({ 'add.ts': reformatted, 'answers.yaml': 'a: 1' })).toBe(first);
  expect(await askedOf(answering(first))).not.toBe(first);
  expect((await markOf(labWith('{ TEXT: word }'), RIGHT)).score).toBe(1);
});

test('each seed has values of its own', async () => {
  const lab = labWith('{ TEXT: [heads, tails] }', ECHO.replace('hint:', 'seeds: 30, hint:'));
  for (const side of ['heads', 'tails']) expect((await markOf(lab, answering(side))).score).toBe(0);
});

test('a drawn seed is in the moment, and the mark lists the seed that the lab names', async () => {
  const lab = labWith('{ TEXT: word }', ECHO.replace('hint:', 'varySeed: true, hint:'));
  const [one] = (await markOf(lab, answering('one'))).checks;
  const [other] = (await markOf(lab, answering('other'))).checks;
  expect([one.seeds, other.seeds]).toEqual([[1], [1]]);
  expect(one.failure!.moment!.seed).not.toBe(other.failure!.moment!.seed);
});

test('a shuffle gives every order, a range both its ends, and a group stays together', () => {
  const vary = '{ S: { shuffle: [a, b, c] }, N: { from: 1, to: 2 }, G: [{ X: 1, Y: 2 }, { X: 3, Y: 4 }] }';
  // As a worker gets it.
  const { varying } = structuredClone(readLab(folderWith(labWith(vary))));
  const draws = Array.from({ length: 100 }, (_, key) => drawValues(varying, String(key)));
  const seen = (...names: string[]) =>
    [...new Set(draws.map((values) => names.map((name) => values.get(name)).join('')))].sort();
  expect(seen('S1', 'S2', 'S3')).toEqual(['abc', 'acb', 'bac', 'bca', 'cab', 'cba']);
  expect(seen('N')).toEqual(['1', '2']);
  expect(seen('X', 'Y')).toEqual(['12', '34']);
});

test('a value that breaks the lab is not held against the student', async () => {
  const check = '{ id: looks, title: It looks, seeds: 40, steps: "__NODE__: show route" }';
  const source = ['[a, nobody]', '[nobody, a]']
    .map((choices) => readLab(folderWith(labWith(`{ NODE: ${choices} }`, check))))
    .find(({ varying }) => drawValues(varying, 'sample').get('NODE') === 'a')!;
  await expect(gradeFiles(assignmentOf(source), () => new Map())).rejects.toThrow('does not fit the lab');
});

test('a name cannot be both a variant and a value that varies', () => {
  const lab = labWith('{ TEXT: word }\nvariants: { TEXT: [a, b] }');
  expect(() => assignmentOf(readLab(folderWith(lab)))).toThrow('TEXT is a name in both');
});

test('a check with no steps earns its points when all that it needs have passed', async () => {
  const lab = labWith('{ TEXT: word }', `${ECHO}, { id: safe, title: All is well, points: 5, needs: echo }`);
  expect((await markOf(lab, RIGHT)).score).toBe(6);
  expect((await markOf(lab, answering('guess'))).score).toBe(0);
  expect((await markOf(lab, answering('guess'), ['safe'])).score).toBe(0);
});

// What keeps a lab's answers from its students, and its proof honest.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { assignmentOf } from '../../src/grade/assignment.ts';
import { bundledLabs, findLab } from '../../src/grade/catalogue.ts';
import { capturesOf, handoutOf } from '../../src/grade/handout.ts';
import { selfTest, solutionOf } from '../../src/grade/self-test.ts';
import { readLab } from '../../src/grade/source.ts';
import { admit } from '../../src/grade/submission.ts';
import { sampleVariants } from '../../src/grade/variants.ts';
import { folderWith } from '../support/lab.ts';
import { ADDER, ADDING, NETWORK, ROUTING, SOLVED, within } from './support.ts';

async function wrongProofs(lab) {
  const proofs = {};
  for await (const { subject, ok, message } of selfTest(readLab(folderWith(lab))))
    if (subject.startsWith('wrong/')) proofs[subject.slice(6)] = ok || message;
  return proofs;
}

describe('a wrong answer proves nothing', () => {
  test('if it also fails the first check, or cannot be read', async () => {
    const listing = (fails) => `mistake: m\nfails: [${fails}]`;
    const lab = {
      ...ROUTING,
      ...within('solution', SOLVED),
      ...within('wrong/sound', { 'wrong.yaml': listing('way'), 'answers.yaml': 'way: b' }),
      ...within('wrong/dead', { 'wrong.yaml': listing('way'), 'network.yaml': NETWORK }),
      ...within('wrong/owns-up', { 'wrong.yaml': listing('reach, way'), 'network.yaml': NETWORK }),
      ...within('wrong/garbled', { 'wrong.yaml': listing('way'), 'answers.yaml': 'way: [' }),
    };
    expect(await wrongProofs(lab)).toEqual({
      sound: true,
      dead: expect.stringContaining('also fails reach'),
      'owns-up': true,
      garbled: expect.stringContaining('does not load'),
    });
  });

  test('if its program does not compile', async () => {
    const wrong = { 'wrong.yaml': 'mistake: m\nfails: sum', 'add.ts': 'export default (' };
    const proofs = await wrongProofs({ ...ADDING, 'solution/add.ts': ADDER, ...within('wrong/typo', wrong) });
    expect(proofs.typo).toMatch(/does not load|is refused/);
  });
});

describe('the answer key', () => {
  test('gives the solution the row of its variant', () => {
    const source = readLab(
      folderWith({
        ...ROUTING,
        'lab.yaml': `variants: { N: [1, 2] }\n${ROUTING['lab.yaml']}`,
        'key.yaml': '- { N: 1, WORD: one }\n- { N: 2, WORD: two }',
        'solution/answers.yaml': 'way: __WORD__',
      }),
    );
    const answers = sampleVariants(source.draws, 2).map((each) =>
      solutionOf(source, each).get('answers.yaml'),
    );
    expect(answers).toEqual(['way: one', 'way: two']);
  });

  test('has every answer of the bundled labs, so that no lab.yaml has one', () => {
    const leaks = bundledLabs().flatMap((lab) => {
      const { folder, text, starter, draws } = readLab(findLab(lab));
      const given = [text, readFileSync(join(folder, 'README.md'), 'utf8'), ...starter.values()].join();
      const names = [...draws.values()].flatMap(([first]) => [...first.keys()]);
      const unused = names.filter((name) => /^[A-Z]/.test(name) && !given.includes(`__${name}__`));
      // That one only says which row of the key applies.
      return unused.filter((name) => name !== 'PUZZLE').map((name) => `${lab}: ${name}`);
    });
    expect(leaks).toEqual([]);
  });
});

describe('a capture', () => {
  const questions = ROUTING['lab.yaml'].replace(/^(?:keys|files):.*\n/gm, '');
  const lab = {
    'README.md': '# Reading\n',
    'lab.yaml': `capture: seen.pcapng\nvariants: { WORD: [tulip] }\n${questions}`,
    'starter/network.yaml': `${NETWORK}script: ['a: echo __WORD__ | nc -u -w 1 10.0.1.1 9 || true']\n`,
  };

  test('is given out in place of the starter', async () => {
    const source = readLab(folderWith(lab));
    expect([...handoutOf(source, undefined).keys()]).toEqual(['README.md', 'answers.yaml']);
    const captures = await capturesOf(source, undefined);
    expect(Buffer.from(captures.get('seen.pcapng')!).includes('tulip')).toBe(true);
  });

  test('is refused if its script fails, or if there is something to change', async () => {
    const failing = { ...lab, 'starter/network.yaml': `${NETWORK}script: ['a: cat /nothing']\n` };
    await expect(capturesOf(readLab(folderWith(failing)), undefined)).rejects.toThrow('script failed');
    const editable = { ...lab, 'lab.yaml': `files: [a.zone]\n${lab['lab.yaml']}` };
    expect(() => assignmentOf(readLab(folderWith(editable)))).toThrow('in place of the starter');
  });
});

describe('a forbidden name', () => {
  const lab = { ...ADDING, 'lab.yaml': `forbidden: [serveHttp]\n${ADDING['lab.yaml']}` };
  const admitting = (text, other = '') => {
    const files = new Map(Object.entries({ 'add.ts': text, 'other.ts': other }));
    return () => admit(assignmentOf(readLab(folderWith(lab))), files);
  };

  test.each([
    ["import { toText, serveHttp as serve } from 'hoplab/host'; serve(toText)", ''],
    ["import { serve } from './other.ts'; serve()", "export { serveHttp as serve } from 'hoplab/host'"],
  ])('is refused in %s', (text, other) => {
    expect(admitting(text, other)).toThrow('does not let you use `serveHttp`');
  });

  test.each([
    ["import * as all from 'hoplab/dns'; all['serve' + 'Http']()", ''],
    ["import { serveHttp } from './other.ts'; serveHttp()", "export * from 'hoplab/host'"],
    ["import { toText } from 'hoplab/host'; import('hoplab/' + toText(name))", ''],
  ])('is out of the reach of %s', (text, other) => {
    expect(admitting(text, other)).toThrow('does not allow `import *` or `import(...)`');
  });

  test.each([
    "import { toText } from 'hoplab/host'; export function serveHttp() { toText() }",
    "import type * as all from 'hoplab/host'; let host: all.Host // not import('hoplab/host')",
    "import { serveHttp, toText } from 'hoplab/host'; toText()",
  ])('is not used by %s', (text) => {
    expect(admitting(text)).not.toThrow();
  });
});

import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { strToU8, zipSync } from 'fflate';
import { createTar } from 'nanotar';
import { describe, expect, test } from 'vitest';
import { findHandins } from '../../src/grade/handin/download.ts';
import { alikeGroups, likenessOf } from '../../src/grade/likeness.ts';
import { Marker } from '../../src/grade/marking.ts';
import { readLab } from '../../src/grade/source.ts';
import { render, renderAll, variantFor } from '../../src/grade/variants.ts';
import { folderWith, labOf } from '../support/lab.ts';
import { ADDER, ADDING, markOf, NETWORK, ROUTED, ROUTING, SOLVED, within } from './support.ts';

type Contents = Record<string, string | Uint8Array>;

const zip = (files: Contents) =>
  zipSync(
    Object.fromEntries(
      Object.entries(files).map(([name, data]) => [name, typeof data === 'string' ? strToU8(data) : data]),
    ),
  );
const prefixed = (prefix: string, files: Contents) =>
  Object.fromEntries(Object.entries(files).map(([name, data]) => [prefix + name, data]));
const STARTED = { 'network.yaml': NETWORK };
const ANSWERS = SOLVED['answers.yaml'];

/** Each student's score by their ID. */
async function scores(paths: string[], lab = ROUTING, overrule = false) {
  const marker = new Marker(readLab(folderWith(lab)));
  const found = {};
  for (const handin of findHandins(paths, marker.scheme.wanted).handins) {
    const { id, name } = handin.sender;
    found[id] = (await marker.judge(marker.collect(handin, name ? [id, name] : [id], overrule))).score;
  }
  return found;
}

describe.each<[string, Contents, object]>([
  [
    'Moodle, in folders',
    {
      ...within('Ann Lee_11_assignsubmission_file_', SOLVED),
      'Ann Lee_11_assignsubmission_onlinetext_/onlinetext.html': 'Hello',
      'Bo Wu_12_assignsubmission_file/work.zip': zip(within('lab', STARTED)),
      'Cy Ox_13_assignsubmission_file/report.pdf': '',
    },
    { 11: 3, 12: 0, 13: null },
  ],
  [
    'Moodle, flat',
    {
      ...prefixed('Ann Lee_11_assignsubmission_file_', SOLVED),
      ...prefixed('Bo_12_assignsubmission_file_', STARTED),
    },
    { 11: 3, 12: 0 },
  ],
  [
    'Moodle, with groups and anonymous marking',
    {
      ...within('Équipe 1_7_assignsubmission_file', SOLVED),
      ...within('Default group_assignsubmission_file', STARTED),
      ...within('Participant_12_assignsubmission_file', SOLVED),
    },
    { 7: 3, 'Default group': 0, 12: 3 },
  ],
  [
    'Canvas, with groups and anonymous marking',
    {
      'anon_x7Kp2_9001_network.yaml': ROUTED,
      'anon_x7Kp2_9002_answers.yaml': ANSWERS,
      'LATE_anon_3bQ9z_9003_network.yaml': NETWORK,
      '2fast_11_9004_lab.zip': zip(SOLVED),
      '4_12_9005_lab.zip': zip(SOLVED),
      '王芳_LATE_13_9006_20261234_lab.zip': zip(SOLVED),
    },
    { anon_x7Kp2: 3, anon_3bQ9z: 0, 11: 3, 12: 3, 13: 3 },
  ],
  [
    'Canvas',
    {
      'leeann_LATE_11_9001_network.yaml': NETWORK,
      'leeann_LATE_11_9005_network-1.yaml': ROUTED,
      'leeann_LATE_11_9002_answers.yaml': ANSWERS,
      'wubo_12_9003_lab-2.zip': zip({ 'lab/network.yaml': ROUTED }),
      'wubo_12_9004_answers.yaml': ANSWERS,
      'oxcy_13_text.html': '',
    },
    { 11: 3, 12: 3, 13: null },
  ],
  [
    'Blackboard',
    {
      'Lab_1_a_lee_attempt_2026-03-01-14-05-59.txt': 'Name: Ann Lee (a_lee)\nAssignment: Lab_1\n',
      ...prefixed('Lab_1_a_lee_attempt_2026-03-01-14-05-59_', { ...SOLVED, ...STARTED }),
      'Lab_1_a_lee_attempt_2026-03-02-09-00-00_network.yaml': ROUTED,
      ...prefixed('Lab_1_bwu_attempt_2026-03-01-10-00-00_', SOLVED),
      ...prefixed('Lab_1_bwu_attempt_2026-03-01-11-00-00_', STARTED),
    },
    { a_lee: 3, bwu: 0 },
  ],
  [
    'Brightspace',
    {
      'index.html': '',
      ...within('11-77 - Ann Lee-Park - Mar 9, 2026 1205 AM', STARTED),
      ...within('11-77 - Ann Lee-Park - Mar 9, 2026 905 AM', STARTED),
      ...within('11-77 - Ann Lee-Park - Mar 9, 2026 105 PM', SOLVED),
      ...prefixed('12-77 - Bo Wu- Feb 28, 2026 1159 PM - ', STARTED),
      ...prefixed('12-77 - Bo Wu- Apr 1, 2026 800 AM - ', SOLVED),
      ...within('13-77 - Cy Ox - 3 mai 2026 1400', SOLVED),
      ...within('13-77 - Cy Ox - 4 févr. 2026 14 h 00', STARTED),
      ...within('14-77 - Di Po - 3_4_2026 1400', SOLVED),
      ...within('14-77 - Di Po - 4_3_2026 1400', STARTED),
      ...within('15-77 - Group 1 - Ed Yu - 2 de abril de 2026 105 p. m.', SOLVED),
      ...within('15-77 - Group 1 - Flo Ng - 30 de enero de 2026 905 a. m.', STARTED),
    },
    { 11: 3, 12: 3, 13: 3, 14: null, 15: 3 },
  ],
  [
    'folders and archives',
    {
      ...within('ann/lab/.git', STARTED),
      ...within('ann/lab', SOLVED),
      'bo.zip': zip({ 'inner.zip': zip(SOLVED), '__MACOSX/._network.yaml': '' }),
      'cy.tar.gz': gzipSync(
        createTar(Object.entries(SOLVED).map(([name, data]) => ({ name: `./lab/${name}`, data }))),
      ),
      'di.rar': '',
      'ed.zip': zip({ '../network.yaml': ROUTED }),
    },
    { ann: 3, bo: 3, cy: 3, 'di.rar': null, ed: null },
  ],
  ['flat files', { ...prefixed('ann_', SOLVED), ...prefixed('bo-', STARTED) }, { ann: 3, bo: 0 }],
])('%s', (_, files, expected) => {
  test('as a zip with a folder round it, as a folder, and as its entries', async () => {
    const folder = folderWith({ 'all.zip': zip(within('Lab 1', files)), ...within('class', files) });
    expect(await scores([join(folder, 'all.zip')])).toEqual(expected);
    expect(await scores([join(folder, 'class')])).toEqual(expected);
    expect(
      await scores(readdirSync(join(folder, 'class')).map((name) => join(folder, 'class', name))),
    ).toEqual(expected);
  });
});

test('a name is read as UTF-8, even if the zip does not say so', async () => {
  const bytes = Buffer.from(zip({ ...within('Jos__', SOLVED), ...within('bo', STARTED) })).toString('latin1');
  const folder = folderWith({ 'all.zip': Buffer.from(bytes.replaceAll('Jos__', 'Jos\xc3\xa9'), 'latin1') });
  expect(await scores([join(folder, 'all.zip')])).toEqual({ José: 3, bo: 0 });
});

test("a variant is that of any of the site's names for the student, and never another student's", async () => {
  const lab = {
    ...ROUTING,
    'starter/network.yaml': NETWORK.replace('10.0.1.0', '10.__NET__.1.0'),
    'lab.yaml': `variants: { NET: { from: 1, to: 250 } }\n${ROUTING['lab.yaml']}`,
  };
  const { draws } = readLab(folderWith(lab));
  const template = new Map(
    Object.entries({ ...SOLVED, 'network.yaml': ROUTED.replace('10.0.1.0', '10.__NET__.1.0') }),
  );
  const as = (id) => ({
    ...Object.fromEntries(renderAll(template, variantFor(draws, id))),
    'student.txt': id,
  });
  const folder = folderWith({
    ...within('Ann_11_assignsubmission_file', as('11')),
    ...within('Bo Wu_12_assignsubmission_file', as('bo wu')),
    ...within('Cy_13_assignsubmission_file', as('11')),
  });
  expect(await scores([folder], lab, true)).toEqual({ 11: 3, 12: 3, 13: null });

  // Whichever ID it was made with, an untouched starter gives way to the work beside it.
  const beside = (id) => ({
    'network.yaml': render(lab['starter/network.yaml'], variantFor(draws, id)),
    'network - Copy.yaml': render(template.get('network.yaml')!, variantFor(draws, id)),
    'answers.yaml': ANSWERS,
  });
  const copies = folderWith({
    ...within('Ann_11_assignsubmission_file', beside(undefined)),
    ...within('Bo Wu_12_assignsubmission_file', beside('bo wu')),
  });
  expect(await scores([copies], lab)).toEqual({ 11: 3, 12: 3 });
});

describe('an honest slip costs nothing', () => {
  test.each<[string, Contents]>([
    ['case and endings', { 'Network.YML': ROUTED, 'answers.yaml.txt': ANSWERS }],
    ["a question's letter case", { ...SOLVED, 'answers.yaml': ANSWERS.toUpperCase() }],
    ['other names', { 'mine.yaml': ROUTED, 'replies.txt': ANSWERS }],
    ['work beside the starter', { ...STARTED, 'final.yaml': ROUTED, 'answers.yaml': ANSWERS }],
    ['a second download', { ...SOLVED, ...STARTED, 'network (1).yaml': ROUTED }],
    ['work inside the starter', { ...STARTED, ...within('again', SOLVED) }],
    ['a zip beside the starter', { ...STARTED, 'mine.zip': zip(SOLVED) }],
    ['a comment in Latin-1', { ...SOLVED, 'network.yaml': Buffer.from(`# Jos\xe9\n${ROUTED}`, 'latin1') }],
  ])('%s', async (_, files) => {
    expect(await markOf(ROUTING, files)).toMatchObject({ score: 3 });
  });

  test('a saved topology is the same network, unless an address was changed', async () => {
    const [shown] = await labOf(ROUTED).run('show config');
    const saved = shown.text();
    expect(await markOf(ROUTING, { ...SOLVED, 'network.yaml': saved })).toMatchObject({ score: 3 });
    const { refused } = await markOf(ROUTING, {
      ...SOLVED,
      'network.yaml': saved.replace('10.0.2.2', '10.0.2.9'),
    });
    expect(refused!.match(/does not let you .*/g)).toEqual([
      'does not let you add `lans right members b ip`',
    ]);
  });

  test('a renamed program, a module that lost its folder, and a given file that was reformatted', async () => {
    const lab = {
      ...ADDING,
      'lab.yaml': ADDING['lab.yaml'].replace("'*.ts'", 'add.ts, lib/*.ts'),
      'starter/given.ts': "export const words = (n) => { return ['a', n] }",
    };
    const mark = await markOf(lab, {
      'adder.ts': "export { default } from './lib/sum.ts';",
      'sum.ts': ADDER,
      'given.ts': '\ufeffexport const words = n => {\n\treturn [\n"a",\nn,\n];\n};\n',
    });
    expect(mark).toMatchObject({
      score: 1,
      notes: ['adder.ts was read as add.ts', 'sum.ts was read as lib/sum.ts'],
    });
  });
});

test.each<[Contents, string]>([
  [
    { 'a.yaml': ROUTED, 'b.yaml': ROUTED.replace(': r2 }', ': b }') },
    'not clear which file is meant as network.yaml: a.yaml, b.yaml',
  ],
  [{ 'network.yaml': ROUTED, 'network.yml': `${ROUTED}# 2` }, 'not clear which file'],
  [{ 'answers.yaml': ANSWERS, 'notes.pdf': '' }, "none of this lab's files was handed in (network.yaml)"],
  [{ 'network.yaml': '\n' }, 'network.yaml is empty'],
  [{ 'network.yaml': 'version https://git-lfs.github.com/spec/v1\nsize 9\n' }, 'Git LFS'],
  [{ 'network.yaml': '<!DOCTYPE html>\n<p>Sign in' }, 'a saved web page'],
  [{ 'network.yaml': '{\\rtf1\\ansi routers:}' }, 'rich text'],
  [{ 'a.tar': createTar([{ name: 'network.yaml', data: ROUTED }]).subarray(0, 600) }, 'cut short'],
  [{ 'network.yaml': '#'.repeat(2 ** 20 + 1) }, 'larger than the limit of 1 MiB'],
  [{ 'a.zip': zip({ 'network.yaml': new Uint8Array(2 ** 21) }) }, 'larger than the limit of 1 MiB'],
  [Object.fromEntries(Array.from({ length: 9 }, (_, n) => [`${n}.zip`, zip({})])), 'limit of 8 archives'],
])('doubt, or work that cannot be read, gives no mark (%#)', async (files, reason) => {
  expect(await markOf(ROUTING, files)).toMatchObject({
    score: null,
    refused: expect.stringContaining(reason),
  });
});

describe('a damaged zip gives no mark', () => {
  /** A zip of the solved network, after a change to a field of its header in the central directory. */
  function withField(offset: number, change: (value: number) => number) {
    const bytes = Buffer.from(zip({ 'network.yaml': ROUTED }));
    const at = bytes.lastIndexOf('PK\x01\x02') + offset;
    bytes.writeUInt32LE(change(bytes.readUInt32LE(at)) >>> 0, at);
    return bytes;
  }
  const stored = Buffer.from(zipSync({ 'network.yaml': strToU8(ROUTED) }, { level: 0 }));
  stored.write('#', stored.indexOf('routers'));

  test.each([
    ['a false size', withField(24, (size) => size - 40)],
    ['a false checksum', withField(16, (checksum) => checksum ^ 1)],
    ['a changed byte', stored],
  ])('%s', async (_, bytes) => {
    expect(await markOf(ROUTING, { 'work.zip': bytes })).toMatchObject({
      score: null,
      refused: expect.stringContaining('`network.yaml` fails its checksum'),
    });
  });

  test("and a damaged receipt costs no one else's", async () => {
    const upload = (id: string) => `Lab 1_${id}_attempt_2026-03-01-14-05-59`;
    const files = {
      [`${upload('ann')}.txt`]: 'Name: Ann Lee (ann)',
      ...prefixed(`${upload('ann')}_`, SOLVED),
      ...prefixed(`${upload('bo')}_`, SOLVED),
    };
    const bytes = Buffer.from(zip(files));
    bytes[bytes.indexOf('PK\x01\x02') + 16] ^= 1;
    expect(await scores([join(folderWith({ 'all.zip': bytes }), 'all.zip')])).toEqual({ ann: 3, bo: 3 });
  });
});

test('the starter does not stand in for a missing file, unless the work is right without it', async () => {
  const lab = { ...ADDING, 'starter/more.ts': 'export const more = 1;' };
  expect(await markOf(lab, { 'add.ts': ADDER })).toMatchObject({ score: 1 });
  expect(await markOf(lab, { 'more.ts': 'export const more = 2;' })).toMatchObject({
    score: null,
    refused: expect.stringContaining('missing: add.ts'),
  });
});

test('a topology in which nothing may be changed need not be handed in', async () => {
  const withPuzzle = (puzzle: string) => ({
    ...ROUTING,
    'starter/puzzle.yaml': puzzle,
    'lab.yaml': ROUTING['lab.yaml']
      .replace('needs: reach', 'topology: puzzle.yaml')
      .replace('a: why b', 'b: why c'),
  });
  const work = { 'network.yaml': ROUTED };
  expect(await markOf(withPuzzle('hosts: [b, c]\nlinks: [[b, c]]'), work)).toMatchObject({ score: 2 });
  expect(await markOf(withPuzzle('hosts: [a, b, c]\nlans: { l: [a, b, c] }'), work)).toMatchObject({
    score: null,
    refused: expect.stringContaining('missing: puzzle.yaml'),
  });
});

test('copies are listed, also with other names and comments, and the starter counts for nothing', () => {
  const { wanted } = new Marker(readLab(folderWith(ADDING))).scheme;
  const loop =
    'export default () => ({ add(a, b) { let sum = a; for (let n = 0; n < b; n++) sum += 1; return sum; } });';
  const programs = {
    ann: loop,
    bo: loop,
    cy: `// All my own\n${loop.replaceAll('sum', 'total').replaceAll('; ', ';\n')}`,
    di: ADDER,
    ed: ADDING['starter/add.ts'],
    flo: ADDING['starter/add.ts'],
  };
  const all = Object.entries(programs).flatMap(([name, text]) => {
    const likeness = likenessOf(new Map([['add.ts', text]]), wanted.starterFor(undefined), wanted);
    return likeness ? { name, likeness } : [];
  });
  expect(alikeGroups(all)).toEqual([
    { kind: 'identical', names: ['ann', 'bo'] },
    { kind: 'nearly identical', names: ['ann', 'bo', 'cy'] },
  ]);
});

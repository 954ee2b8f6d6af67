import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { app } from '../../src/feature/app.ts';
import type { Program } from '../../src/host/index.ts';
import { captureFrames } from '../../src/net/capture.ts';
import { packagePath } from '../../src/text/package.ts';
import counter from '../../topologies/programs/counter.ts';
import { folderWith, labOf, runOk } from '../support/lab.ts';
import { chain } from '../support/networks.ts';
import busy from './busy.ts';
import { valueOf } from './support.ts';

async function captureOf(program: Program<any>, source?: string) {
  const file = source && 'main.ts';
  const folder = folderWith({ 'main.ts': source ?? '' });
  const deployed = app({
    name: 'test',
    program,
    deploy: ({ kind }) => (kind === 'host' ? { file, settings: { server: 'bob' } } : undefined),
  });
  const blocks: Uint8Array[] = [];
  const lab = labOf(chain({ link: { loss: '10%' } }), {
    file: join(folder, 'lab.yaml'),
    features: [{ name: 'test', protocols: [deployed] }],
    watch: ({ network, segments, scope }) =>
      captureFrames(network, segments.values(), scope, (bytes) => blocks.push(bytes)),
  });
  const answers: unknown[] = [];
  for (let round = 1; round <= 6; round++) {
    const answer = deployed.on(lab.world.node('alice'))!.call('add', round);
    answer.then(
      (value) => answers.push(value),
      (error) => answers.push(error.code),
    );
    await runOk(lab, round === 3 ? ['wait 20s', 'node bob crash', 'node bob restart'] : ['wait 20s']);
  }
  return { answers, capture: Buffer.concat(blocks) };
}

test.each([
  ['topologies/programs/counter.ts', counter],
  ['test/sandbox/busy.ts', busy],
])('%s gives the same capture natively and in the sandbox', async (file, program) => {
  const natively = await captureOf(program);
  const sandboxed = await captureOf(program, readFileSync(packagePath(file), 'utf8'));
  expect(natively.answers).toHaveLength(6);
  expect(natively.answers.filter((answer) => typeof answer !== 'string').length).toBeGreaterThan(3);
  expect(sandboxed.answers).toEqual(natively.answers);
  expect(sandboxed.capture.equals(natively.capture)).toBe(true);
});

test('time and chance come from the run, not from the real machine', async () => {
  const expression = `[Date.now(), new Date().getHours(), +new Date(1970, 0, 2), +new Date('1970-01-01T01:00'), Math.random()]`;
  const first = await valueOf(expression);
  expect(first).toEqual([1500, 0, 86_400_000, 3_600_000, expect.any(Number)]);
  expect(await valueOf(expression)).toEqual(first);
});

test('any text crosses the wall whole', async () => {
  const imports = `import { toBytes, toText } from 'hoplab/host';`;
  expect(await valueOf(`[toText(toBytes('a\\0é😀')), toBytes('é😀').length, '\\ud800']`, imports)).toEqual([
    'a\0é😀',
    6,
    '\ud800',
  ]);
});

test('the DNS codec is there', async () => {
  const imports = `import { decodeDns, encodeDns } from 'hoplab/dns'; import { toHex } from 'hoplab/host';
    const query = encodeDns({ id: 0x1234, flags: ['rd'], questions: [{ name: 'a.bc.', type: 'MX' }] });`;
  expect(
    await valueOf('[toHex(query), decodeDns(query).questions, !decodeDns(query.slice(0, 15))]', imports),
  ).toEqual([
    '123401000001000000000000' + '016102626300' + '000f0001', // RFC 1035 §4.1
    [{ name: 'a.bc.', type: 'MX' }],
    true,
  ]);
});

test('a loop may run over what it awaits', async () => {
  const source = `async function sum() {
    const later = async (value) => value;
    let total = 0;
    outer: for (const row of await later([[1, 2], [30, 0, 99], [400]]))
      if (row) for (const each of (await later({ row })).row) { if (!each) continue outer; total += each; }
      else total = NaN;
    return total;
  }\n`;
  expect(await valueOf('sum()', source)).toBe(433);
});

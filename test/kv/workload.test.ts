import { expect, test } from 'vitest';
import { formatShare, summarizeLatency } from '../../src/apps/workload/report.ts';
import { zipf } from '../../src/apps/workload/skew.ts';
import { Lab } from '../../src/lab/index.ts';
import { Random } from '../../src/sim/random.ts';
import { toy } from './toy-store.ts';

function start(members: string) {
  const yaml = `
hosts: { a: {}, b: {}, s1: {}, s2: {} }
lans: { net: { members: [a, b, s1, s2], delay: 1ms } }
systems: { toy: { members: [${members}] } }`;
  return Lab.parse(yaml, { features: [toy] });
}

async function verdict(lab: Lab, level: string) {
  const [{ result, ok }] = await lab.run(`check ${level}`);
  const found = (result as { verdict: string }).verdict;
  expect(ok).toBe(found === 'valid');
  return found;
}

test('one server passes every check, until it forgets', async () => {
  const lab = start('s1');
  expect(await verdict(lab, 'linearizable')).toBe('unknown');
  expect(await lab.result('a: get x')).toMatchObject({ outcome: 'ok', value: null });
  await lab.run('a: put x "one two"');
  expect(await lab.result('b: get x')).toMatchObject({ value: 'one two' });
  const report = await lab.result('workload --on a,b --clients 4 --ops 100');
  expect(report).toMatchObject({ clients: 4, operations: 100, ok: 100, availability: 1 });
  for (const level of ['linearizable', 'causal', 'eventual', 'durable'])
    expect(await verdict(lab, level)).toBe('valid');
  await lab.run('node s1 crash');
  expect(await lab.result('a: put y 1')).toMatchObject({ outcome: 'unknown' });
  expect(await verdict(lab, 'durable')).toBe('unknown');
  await lab.run('node s1 restart');
  expect(await verdict(lab, 'durable')).toBe('invalid');
  expect(await verdict(lab, 'linearizable')).toBe('valid');
});

test('servers that never speak are caught', async () => {
  const lab = start('s1, s2');
  await lab.run('workload kv --duration 500ms');
  for (const level of ['linearizable', 'eventual']) expect(await verdict(lab, level)).toBe('invalid');
});

test("a workload outlives its client's crash, under a new name", async () => {
  const lab = start('s1');
  await lab.run('after 100ms node a crash &', 'after 300ms node a restart &');
  const report = await lab.result<{ ok: number; operations: number }>(
    'workload --on a --think 0 --duration 1s',
  );
  expect(report.ok).toBeGreaterThan(100);
  expect(report.operations - report.ok).toBe(1);
  expect(await verdict(lab, 'linearizable')).toBe('valid');
});

test('percentiles are by nearest rank', () => {
  const samples = Array.from({ length: 200 }, (_, index) => (200 - index) * 1e6);
  expect(summarizeLatency(samples)).toEqual({ mean: 100.5, p50: 100, p95: 190, p99: 198, max: 200 });
});

test("keys follow Zipf's law", () => {
  const [draw, random, counts] = [zipf(3, 1), new Random('zipf'), [0, 0, 0]];
  for (let turn = 0; turn < 22_000; turn++) counts[draw(random)]++;
  expect(counts.map((count) => Math.round(count / 1000))).toEqual([12, 6, 4]);
});

test('a share is rounded down, so that only all is 100%', () => {
  expect([57 / 100, 2 / 3, 0.999_999, 1].map(formatShare)).toEqual(['57%', '66.66%', '99.99%', '100%']);
});

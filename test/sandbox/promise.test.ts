import fc from 'fast-check';
import { expect, test } from 'vitest';
import { failureOf, labWith, program, valueOf } from './support.ts';

/** The source of an expression whose value is a promise, or something that can be awaited. */
const { awaited } = fc.letrec<{ awaited: string }>((tie) => {
  const inner = tie('awaited');
  const of = (write: (a: string, b: string) => string) => fc.tuple(inner, inner).map(([a, b]) => write(a, b));
  return {
    awaited: fc.oneof(
      { maxDepth: 3 },
      fc.constantFrom('note(1)', 'Promise.resolve(2)', 'Promise.reject(3)', '{ then: (give) => give(4) }'),
      of((a, b) => `Promise.resolve(${a}).then((v) => (note(v), ${b}))`),
      of((a, b) => `Promise.resolve(${a}).catch((v) => (note(v), ${b}))`),
      of((a, b) => `Promise.resolve(${a}).finally(() => (note(5), ${b}))`),
      of((a, b) => `(async () => { note(await ${a}); return ${b}; })()`),
      of((a, b) => `(async () => { try { throw await ${a}; } catch (v) { note(v); await ${b}; } })()`),
      of((a) => `new Promise((give, refuse) => { give(${a}); refuse(6); throw 7; })`),
      of((a, b) => `Promise.all([${a}, ${b}])`),
      of((a, b) => `Promise.race([${a}, ${b}])`),
      of((a, b) => `Promise.allSettled([${a}, ${b}])`),
    ),
  };
});

test('promises settle in the order that they do in Node', async () => {
  const cases = fc.sample(fc.tuple(awaited, awaited), { seed: 1, numRuns: 150 }).map(
    ([first, second]) => `async () => {
      const notes = [];
      const note = (value) => (notes.push(value ?? null), value);
      const ends = [${first}, ${second}].map((each) => Promise.resolve(each).then(note, note));
      for (let turn = 0; turn < 40; turn++) note(await 't');
      await Promise.all(ends);
      return JSON.stringify(notes);
    }`,
  );
  const all = `Promise.all([${cases.join(',\n')}].map((each) => each()))`;
  // oxlint-disable-next-line no-eval -- Node's own promises are the model
  const expected = await (0, eval)(all);
  expect(await valueOf(all)).toEqual(expected);
});

test("QuickJS's own promises, from code that was never compiled, can be awaited", async () => {
  expect(
    await valueOf(`(0, eval)('(async (later) => 1 + (await later))')(host.sleep(1).then(() => 2))`),
  ).toBe(3);
});

test('a getter that calls the host without end fails only its program', async () => {
  const body = `const send = () => host.udp.open().send('bob', 9, 'x', { get ttl() { return send(); } }); send();`;
  expect(await failureOf(program(body))).toContain('calls on the host are nested too deeply');
});

test('text with a NUL or half a surrogate pair reaches the host whole', async () => {
  const lab = labWith(
    program(`for (const name of ['a\\0b', '\\ud800a\\0b', '\\ufffd']) host.disk.write(name, 'x');
    return { list: () => host.disk.list().sort() };`),
  );
  const { value } = await lab.result<{ value: unknown }>('alice: call list');
  expect(value).toEqual(['a\0b', '\ud800a\0b', '\ufffd']);
});

test('a subclass, and fields that a program puts on a promise, work as in Node', async () => {
  const source = `(async () => {
    class Job extends Promise { state = 'idle'; value = 3; }
    class Lazy extends Promise { then(give) { give('asked'); } }
    const job = new Job((give) => give(5));
    const made = [Job.resolve(1), job.then(), job.finally(() => 0), Job.all([1]), Promise.resolve(job)];
    const plain = Promise.resolve(4);
    return [
      made.map((each) => each instanceof Job), await job, job.state, job.value, await job.then((n) => n + 1),
      await Job.reject(7).then(() => 0).catch((n) => n), await new Lazy(() => {}),
      Object.keys(plain), typeof plain.value, JSON.stringify(plain),
    ];
  })()`;
  // oxlint-disable-next-line no-eval -- Node's own promises are the model
  expect(await valueOf(source)).toEqual(await (0, eval)(source));
});

test.each([
  ['a call on the host', `try { host.log('x'); } catch {}`, 'lines of output'],
  ['Promise.all', `Promise.all({ [Symbol.iterator]() { for (;;); } });`, 'steps of computing'],
])('an endless loop ends even if it is interrupted within %s', async (_, statement, words) => {
  const body = `const pass = () => {}; for (;;) { pass(); pass(); ${statement} }`;
  expect(await failureOf(program(body))).toContain(words);
  expect(await valueOf('1 + 1')).toBe(2);
});

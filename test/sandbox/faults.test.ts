import { symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { folderWith, hoplab, labOf } from '../support/lab.ts';
import { chain } from '../support/networks.ts';
import { failureOf, labWith, program, valueOf } from './support.ts';

test.each([
  ['throws', 'const x: any = undefined;\nx.y;', /TypeError.*\(at main\.ts:3:/],
  ['throws in a timer', 'host.after(5, () => {\nthrow new Error("late"); });', /late \(at main\.ts:3:/],
  [
    'leaves a rejection',
    'void (async () => { await host.sleep(5);\nthrow new Error("lost"); })();',
    /lost \(at main\.ts:3:/,
  ],
  [
    'leaves an adopted one',
    'const f = async () => { await host.sleep(5);\nthrow new Error("far"); }; void (async () => f())();',
    /far \(at main\.ts:3:/,
  ],
  ['misuses the host', '\nhost.udp.open({ port: -1 });', /RangeError: a port must be.*\(at main\.ts:3:/],
  ['sets a real timer', 'setTimeout(() => {}, 5);', /use host\.after.*main\.ts:2:/],
  ['recurses', 'const f = (): number => f() + 1; f();', /stack overflow: .*recursion.*\(at main\.ts:2:/],
  [
    'recurses through the host',
    'const f = (): number => host.disk.list().length + f(); f();',
    /stack overflow: .*recursion.*\(at main\.ts:2:/,
  ],
  ['loops', 'for (;;) { try { for (;;); } catch {} }', /steps of computing at one instant.*main\.ts:/],
  ['loops over await', 'for (;;) await null;', /steps of computing at one instant/],
  ['never lets time pass', 'for (;;) await host.sleep(0);', /at one instant/],
  ['hogs memory', 'const all = []; for (;;) all.push(new Array(1e5).fill(1));', /64 MiB of memory/],
  ['hides that it hogs memory', 'try { new Uint8Array(1e8); } catch {}', /64 MiB of memory/],
  [
    'floods',
    'const socket = host.udp.open(); for (;;) socket.send("bob", 9, "x");',
    /10,000 sends.*main\.ts:2:/,
  ],
  ['prints without end', 'for (;;) console.log("x");', /lines of output/],
  ['fills the disk', 'host.disk.write("a", "x", 2e9);', /64 MiB of disk/],
])('a program that %s fails with a clear message', async (_, body, message) => {
  expect(await failureOf(program(body))).toMatch(message);
});

test('a rejection that is handled is no fault', async () => {
  const body = `const failing = async () => { throw new Error('x'); };
    const early = failing(); await null; await early.catch(() => {});
    await Promise.allSettled([failing(), (async () => failing())()]);
    try { await host.timeout(1, host.sleep(5)); } catch {}`;
  expect(await failureOf(program(body))).toBe('');
});

test('only a marked run has a budget for all of it', async () => {
  const source = program('host.every(1000, () => host.disk.read("a")); host.disk.truncate("a", 3e6);');
  expect(await failureOf(source, { marked: true })).toMatch(/bytes sent, stored or read in one run/);
  expect(await failureOf(source)).toBe('');
});

test('a file that is no program says what it lacks', async () => {
  expect(await failureOf('')).toContain('export default');
  expect(await failureOf(`import { Nothing } from 'hoplab/host'; export default () => Nothing;`)).toContain(
    'Nothing',
  );
});

test('a syntax error is found on loading, with its file and line', () => {
  expect(() => labWith({ 'main.ts': `import './lib/a';`, 'lib/a.ts': '\uFEFF\r\nlet = = 3;' })).toThrow(
    /^lib\/a\.ts:2:\d+: /,
  );
});

test('imports come from its own folder, and from nowhere else', async () => {
  const lab = labWith({
    'main.ts': `import { two } from './lib/two.js'; export default () => ({ two: () => two });`,
    'lib/two.ts': `import { one } from '../one'; export const two = one + one;`,
    'one.js': 'export const one = 1;',
  });
  expect(await lab.result('alice: call two')).toEqual({ value: 2 });

  const folder = folderWith({ 'secret.ts': 'export default () => {}', 'own/a.txt': '' });
  symlinkSync(join(folder, 'secret.ts'), join(folder, 'own/link.ts'));
  for (const specifier of ['node:fs', 'hoplab', '../secret.ts', './link.ts', join(folder, 'secret.ts')]) {
    writeFileSync(join(folder, 'own/main.ts'), `\nexport { default } from '${specifier}';`);
    const topology = chain({ alice: { services: { program: 'own/main.ts' } } });
    expect(() => labOf(topology, { file: join(folder, 'lab.yaml') })).toThrow(
      `own/main.ts:2: cannot import \`${specifier}\``,
    );
  }
  expect(await failureOf(program(`await import(['node', 'fs'].join(':'));`))).toContain('cannot import');
  expect(await valueOf('[typeof process, typeof WebAssembly, typeof std]')).toEqual(
    Array(3).fill('undefined'),
  );
});

test('a restart begins with fresh memory', async () => {
  const lab = labWith(
    'const all = globalThis as any; export default () => ({ count: () => (all.n = (all.n ?? 0) + 1) });',
  );
  const results = await lab.run(
    'alice: call count',
    'alice: call count',
    'node alice crash',
    'node alice restart',
    'alice: call count',
  );
  expect(results.filter(({ node }) => node).map(({ result }) => result)).toEqual([
    { value: 1 },
    { value: 2 },
    { value: 1 },
  ]);
});

test('the command line, which is bundled apart, also holds a program to its memory and starts it afresh', () => {
  const cwd = folderWith({
    'lab.yaml': 'hosts: { a: { services: { program: main.js } } }',
    'main.js':
      'let n = 0; export default () => ({ count: () => ++n, hog: () => new Uint8Array(1e8).length });',
  });
  const steps = ['a: call count', 'node a crash', 'node a restart', 'a: call count', 'a: call hog'];
  const { stdout } = hoplab(['run', 'lab.yaml', ...steps.flatMap((step) => ['-c', step])], { cwd });
  expect(stdout.match(/^ +\d+$/gm)).toEqual(['  1', '  1']);
  expect(stdout).toContain('64 MiB of memory');
});

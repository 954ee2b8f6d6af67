// The last commit as users get it: installed by npm, in an empty folder outside the checkout.
import { execFile, execFileSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { zipSync } from 'fflate';
import { describe, expect, onTestFinished, test } from 'vitest';
import { packagePath } from '../../src/text/package.ts';
import { available } from '../support/interop.ts';
import { folderWith } from '../support/lab.ts';

const USE = `
import { Lab } from 'hoplab';
import { encodeDns } from 'hoplab/dns';
import type { Host } from 'hoplab/host';

const lab = Lab.load('hello');
lab.spawn('alice', (host: Host) => host.udp.open().send('bob', 53, encodeDns({ id: 1 })));
const { received } = await lab.result<{ received: number }>('alice: ping -c 2 bob');
// @ts-expect-error: the types are really there.
lab.nothing?.();
lab.close();
console.log(received);
`;

async function run(cwd: string, program: string, ...args: string[]) {
  return (await promisify(execFile)(program, args, { cwd, maxBuffer: 2 ** 26 })).stdout;
}

async function cloned() {
  const folder = folderWith();
  await run(folder, 'git', 'clone', '--quiet', packagePath(), 'hoplab');
  return join(folder, 'hoplab');
}

async function tarball() {
  const clone = await cloned();
  symlinkSync(packagePath('node_modules'), join(clone, 'node_modules'));
  await run(clone, 'npm', 'pack');
  return join(
    clone,
    readdirSync(clone).find((name) => name.endsWith('.tgz'))!,
  );
}

async function gitUrl() {
  return `git+${pathToFileURL(await cloned()).href}`;
}

async function opensTheDashboard(folder: string) {
  const tmux = (...words: string[]) =>
    execFileSync('tmux', ['-u', '-S', join(folder, 'socket'), '-f', '/dev/null', ...words], {
      cwd: folder,
      encoding: 'utf8',
    });
  tmux(
    'new-session',
    '-d',
    '-x',
    '100',
    '-y',
    '30',
    'node_modules/.bin/hoplab dash campus; echo "exit $?"; read line',
  );
  onTestFinished(() => void tmux('kill-server'));
  const screen = expect.poll(() => tmux('capture-pane', '-p'), { timeout: 60_000 });
  await screen.toContain('laptop');
  tmux('send-keys', 'q');
  await screen.toContain('exit 0');
}

/** A Kathará lab, a Maelstrom node and a class's zip. */
async function runsACoursesOwnFiles(folder: string, command: string) {
  await run(folder, command, 'export', 'ospf-areas', '--to', 'kathara', '-o', 'kathara-lab');
  expect(
    await run(folder, command, 'run', 'kathara-lab', '-c', 'wait converged', '-c', 'pingall'),
  ).not.toContain('FAILED');

  const node = 'node_modules/hoplab/topologies/programs/maelstrom/echo.js';
  const tested = await run(folder, command, 'maelstrom', 'test', '-w', 'echo', '--bin', node, '--json');
  expect(JSON.parse(tested).verdict).toBe('valid');

  const work = (kind: string) => ({
    'elect.ts': readFileSync(packagePath('labs/election', kind, 'elect.ts')),
  });
  writeFileSync(join(folder, 'class.zip'), zipSync({ ann: work('solution'), ben: work('starter') }));
  const { stdout } = await run(folder, command, 'grade', 'election', 'class.zip', '--json').catch(
    (error) => error,
  );
  const marks = stdout
    .trim()
    .split('\n')
    .map((line: string) => JSON.parse(line));
  expect(marks.map(({ score, maxScore }: any) => score === maxScore)).toEqual([true, false]);
}

describe.runIf(available('installing', { programs: ['git', 'tmux'], files: [packagePath('.git')] }))(
  'hoplab',
  () => {
    test.each([
      ['a tarball', tarball],
      ['a git URL', gitUrl],
    ])('works when installed from %s', { timeout: 600_000 }, async (_, source) => {
      const folder = folderWith({ 'package.json': '{ "type": "module" }', 'use.ts': USE });
      await run(folder, 'npm', 'install', '--prefer-offline', '--no-audit', await source());
      const command = join(folder, 'node_modules/.bin/hoplab');
      expect(await run(folder, command, 'run', 'campus')).toContain('Hello from the other side');
      expect(await run(folder, command, 'run', 'programs', '--seeds', '2')).toContain('2 passed');
      await opensTheDashboard(folder);

      expect(existsSync(join(folder, 'node_modules/hoplab/labs/election/solution'))).toBe(false);
      expect(existsSync(join(folder, 'node_modules/hoplab/labs/vrrp/key.yaml'))).toBe(false);
      await run(folder, command, 'init', 'election');
      await expect(run(join(folder, 'election'), command, 'grade', 'election')).rejects.toMatchObject({
        code: 1,
        stdout: expect.stringContaining('hint:'),
      });
      const marked = await run(folder, command, 'grade', 'election', packagePath('labs/election/solution'));
      expect(marked).toMatch(/^(\d+) of \1 points/m);

      await runsACoursesOwnFiles(folder, command);

      const compilerOptions = { strict: true, module: 'nodenext', target: 'es2023', skipLibCheck: true };
      writeFileSync(join(folder, 'tsconfig.json'), JSON.stringify({ compilerOptions, files: ['use.ts'] }));
      await run(folder, packagePath('node_modules/.bin/tsc'));
      expect(await run(folder, process.execPath, 'use.js')).toBe('2\n');
    });
  },
);

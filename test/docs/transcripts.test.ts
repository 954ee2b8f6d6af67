import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { createProgram } from '../../src/cli/program.ts';
import { folderWith, hoplab } from '../support/lab.ts';
import { PAGES, readPage } from './pages.ts';

const HOME = process.cwd();
const pages = [...PAGES, readPage('README.md')];

/** A line that is only `...` stands for any lines. */
function patternOf(shown: string): RegExp {
  const escaped = shown.replace(/[$()*+.?[\\\]^{|}]/g, '\\$&');
  return new RegExp(`^${escaped.replace(/^ *\\\.\\\.\\\.\n/gm, '(?:.*\\n)*?')}$`);
}

/** A line must mean the same to every shell, so it has only plain words and double quotes. */
function wordsOf(line: string): string[] {
  expect(line).toMatch(/^(?:[\w ./-]|"[^"$`\\!]*")+$/);
  return line.match(/"[^"]*"|\S+/g)!.map((word) => word.replaceAll('"', ''));
}

async function printedHere(args: string[], cwd: string): Promise<string> {
  let printed = '';
  const keep = (text: unknown, done?: unknown) => {
    printed += String(text);
    if (typeof done === 'function') done();
    return true;
  };
  const spies = [process.stdout, process.stderr].map((out) =>
    vi.spyOn(out, 'write').mockImplementation(keep),
  );
  const restore = () => {
    process.chdir(HOME);
    process.exitCode = undefined;
    for (const spy of spies) spy.mockRestore();
  };
  // Other test files share this process, so it must be put right even after a timeout.
  onTestFinished(restore);
  process.chdir(cwd);
  await createProgram().parseAsync(args, { from: 'user' });
  restore();
  return printed;
}

/** These start workers, finish a file at the exit, or leave it to `main.ts` to print their errors. */
const NEED_A_PROCESS = new Set(['grade', '--seeds', '--pcap', 'validate']);

/** Starting a process costs more than most commands do. */
async function printedBy(args: string[], cwd: string): Promise<string> {
  if (!args.some((word) => NEED_A_PROCESS.has(word))) return printedHere(args, cwd);
  const { stdout, stderr } = hoplab(args, { cwd });
  return stderr + stdout;
}

// The index has nothing to run, and the figures of performance.md come from benchmarks.
test.each(pages.filter(({ path }) => !/^docs\/(README|performance)\.md$/.test(path)))(
  '$path has a transcript, and prints what it says',
  async ({ blocks }) => {
    expect.hasAssertions();
    let cwd = folderWith();
    for (const { language, file, text } of blocks) {
      if (file) {
        mkdirSync(dirname(join(cwd, file)), { recursive: true });
        writeFileSync(join(cwd, file), text);
      }
      // JSON has no comment in which to give its name.
      if (language === 'json') writeFileSync(join(cwd, 'stale.jsonl'), text);
      if (language !== 'console') continue;
      expect(text).toMatch(/^\$ /);
      for (const [, line, shown] of text.matchAll(/^\$ (?:npx )?(.*)\n((?:(?!\$ ).*\n)*)/gm)) {
        const [program, ...args] = wordsOf(line);
        if (program === 'cd') {
          cwd = join(cwd, args[0]);
          continue;
        }
        expect(program).toBe('hoplab');
        const printed = await printedBy(args, cwd);
        expect(printed, line).toMatch(patternOf(shown));
        if (!shown.includes('FAILED')) expect(printed, line).not.toContain('FAILED');
      }
    }
  },
);

test('no transcript is written in a way that these tests would pass over', () => {
  const strays = pages.filter(
    ({ prose, blocks }) =>
      /```|~~~|^\s*\$ /m.test(prose) ||
      blocks.some(({ language, text }) => language !== 'console' && /^\s*\$ /m.test(text)),
  );
  expect(strays.map(({ path }) => path)).toEqual([]);
});

/** A `prompt` block starts at the prompt of a bundled topology, and has only the lines that are typed. */
const sessions = PAGES.flatMap(({ path, blocks }) =>
  blocks.filter(({ language }) => language === 'prompt').map(({ text }) => ({ path, text })),
);

test.each(sessions)('the session in $path can be typed', ({ text }) => {
  const input = text.replace(/^.*?[>#] /gm, '');
  const { status, stdout, stderr } = hoplab(['shell', text.split(' ')[0]], { input });
  expect(status, stdout + stderr).toBe(0);
});

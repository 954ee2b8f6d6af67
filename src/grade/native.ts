// A student's program that must run as a real process does so only under the instructor's wrapper.
import { spawnSync } from 'node:child_process';
import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, relative } from 'node:path';
import { StepError } from '../feature/command.ts';
import type { Feature } from '../feature/feature.ts';
import { nativePrograms } from '../serve/child.ts';
import { refusal } from '../text/problem.ts';

const PROBE = 'hoplab\n';
const PROBE_MILLISECONDS = 60_000;

/** No fault of the student's, so the work gets no mark rather than 0. */
export class WrapperNeeded extends Error {
  constructor() {
    super(
      'its program would run as a real process, with all your rights\n' +
        'Give --wrapper a command that isolates it, as docs/teaching/labs.md shows. For your own work, `--wrapper env` will do.',
    );
  }
}

/** `wrapper` is a line of the shell's. A program's own words go after these. */
function wordsOf(wrapper: string, folder: string): string[] {
  // The student chooses the first word, by `#!`. After `env`, it cannot be taken for an option of the wrapper.
  return [
    '/bin/sh',
    '-c',
    `export HOPLAB_WORK="$1"; shift; exec ${wrapper.trim()} /usr/bin/env "$@"`,
    'sh',
    folder,
  ];
}

/** Throws an InputError for a wrapper that does not work, which would otherwise cost every student their marks. */
export function tryWrapper(wrapper: string): void {
  // As from a variable that is not set. It must not mean no isolation.
  if (wrapper.trim() === '')
    throw refusal('--wrapper', 'the command is empty. Give one that isolates a program.');
  const folder = mkdtempSync(join(tmpdir(), 'hoplab-'));
  const [shell, ...words] = wordsOf(wrapper, folder);
  const options = { input: PROBE, encoding: 'utf8', timeout: PROBE_MILLISECONDS } as const;
  const { stdout, stderr } = spawnSync(shell, [...words, 'cat'], options);
  rmSync(folder, { recursive: true, force: true });
  if (stdout === PROBE) return;
  const fault =
    'it must run the command that follows it, with the same input and output, but `cat` did not work';
  throw refusal('--wrapper', `${fault}\n${stderr}`.trim());
}

/** `folder` has only what the student can read. The program runs there even in a private check, whose own has secrets. */
export function wrappedPrograms(wrapper: string, folder: string): Feature {
  const feature = nativePrograms({ wrapper: () => wordsOf(wrapper, folder) });
  return {
    ...feature,
    runNative(path, node, world) {
      const name = relative(world.plan.files.root!, path);
      if (!existsSync(join(folder, name)))
        throw new StepError(`${name}: a private file cannot be run as a real process`);
      return feature.runNative!(join(folder, name), node, world);
    },
  };
}

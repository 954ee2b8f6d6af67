// Real programs run in network namespaces that a test makes and removes, and that lead nowhere else.
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import type { TestContext } from 'vitest';

const execute = promisify(execFile);

/** For `expect.poll`: long enough for a busy machine, since it only costs time when a test fails. */
export const PATIENTLY = { timeout: 90_000, interval: 500 };

let made = 0;

/** A namespace with only a loopback, and a folder. They, and all that was started, end with the test. */
export async function namespace({ onTestFinished }: TestContext) {
  const name = `hoplab-${process.pid}-${made++}`;
  await execute('ip', ['netns', 'add', name]);
  const folder = mkdtempSync(join(tmpdir(), 'hoplab-'));
  onTestFinished(async () => {
    await execute('ip', ['netns', 'delete', name]);
    rmSync(folder, { recursive: true });
  });
  // Daemons drop root, and then still write here.
  chmodSync(folder, 0o777);
  const inside = (command: string[]) => ['netns', 'exec', name, ...command];
  const ip = async (line: string) => (await execute('ip', ['-n', name, ...line.split(' ')])).stdout;
  await ip('link set lo up');
  return {
    name,
    folder,
    ip,
    /** Writes a file in the folder, and returns its path. */
    file(file: string, content: string | Uint8Array, mode?: number) {
      writeFileSync(join(folder, file), content, { mode });
      return join(folder, file);
    },
    /** Returns what it printed, and rejects if it failed. */
    run: async (...command: string[]) => {
      return (await execute('ip', inside(command), { cwd: folder, maxBuffer: 2 ** 28, timeout: 150_000 }))
        .stdout;
    },
    /** `output` gives all that it has printed so far. */
    start: (...command: string[]) => {
      const child = spawn('ip', inside(command), { cwd: folder });
      const exited = once(child, 'exit');
      let output = '';
      for (const stream of [child.stdout, child.stderr]) stream.on('data', (text) => (output += text));
      const stop = async () => {
        const lastResort = setTimeout(() => child.kill('SIGKILL'), 5000);
        child.kill();
        await exited;
        clearTimeout(lastResort);
      };
      onTestFinished(stop);
      return { child, stop, output: () => output };
    },
  };
}

export type Namespace = Awaited<ReturnType<typeof namespace>>;

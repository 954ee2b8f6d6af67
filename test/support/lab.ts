import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { Lab, type LabOptions, type Step } from '../../src/lab/lab.ts';
import { packagePath } from '../../src/text/package.ts';

/** A lab from YAML text, or from a document as an object. It is closed when the test ends. */
export function labOf(topology: string | object, options: LabOptions & { file?: string } = {}): Lab {
  const lab = Lab.parse(typeof topology === 'string' ? topology : JSON.stringify(topology), options);
  onTestFinished(() => lab.close());
  return lab;
}

/** Runs steps, or else the file's script, and asserts that every one is ok and that no program failed. */
export async function runOk(lab: Lab, steps?: readonly Step[]) {
  const results = await lab.runScript(steps);
  const failed = results
    .filter(({ ok }) => !ok)
    .map(({ node, command, error }) => `${node}: ${command}: ${error}`);
  expect([...failed, ...lab.failures], `seed ${lab.world.sim.seed}`).toEqual([]);
  return results;
}

/** A folder with these files in it, which is removed when the test ends. */
export function folderWith(files: Record<string, string | Uint8Array> = {}): string {
  const folder = mkdtempSync(join(tmpdir(), 'hoplab test '));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return folder;
}

/** Runs the command line to its end. */
export function hoplab(args: readonly string[], options: { cwd?: string; input?: string } = {}) {
  const command = [packagePath('bin/hoplab.js'), ...args];
  return spawnSync(process.execPath, command, { ...options, encoding: 'utf8', maxBuffer: 2 ** 28 });
}

/** A step with what it must give, perhaps after being tried for a while. */
export function step(line: string, expected: unknown, withinSeconds?: number): Step {
  return { line, expect: expected, within: withinSeconds && withinSeconds * 1e9 };
}

/** The result of a `show` step. It throws if the step fails. */
export function show(lab: Lab, line: string): any {
  const [{ ok, error, result }] = lab.look(line);
  if (!ok) throw new Error(`${line}: ${error}`);
  return result;
}

/** What `--json` printed. */
export function jsonLines(output: string): any[] {
  return output
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
}

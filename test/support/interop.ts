import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';

/** A path in the folder of public reference files, which lies beside the checkout. */
export function shared(...parts: string[]): string {
  return resolve(import.meta.dirname, '../../../shared', ...parts);
}

/** For `describe.runIf`: whether all that a test needs is here. What is missing is said loudly. */
export function available(test: string, needs: { programs?: string[]; files?: string[]; root?: boolean }) {
  const missing = [
    ...(needs.programs ?? []).filter((program) => spawnSync('which', [program]).status !== 0),
    ...(needs.files ?? []).filter((file) => !existsSync(file)),
    ...(needs.root && process.getuid?.() !== 0 ? ['root'] : []),
  ];
  if (missing.length > 0) process.stderr.write(`\n*** NOT RUN: ${test} needs ${missing.join(', ')} ***\n\n`);
  return missing.length === 0;
}

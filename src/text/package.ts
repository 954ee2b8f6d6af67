import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';

let root: string | undefined;

/** A file or folder of the installed package. */
export function packagePath(...parts: string[]): string {
  root ??= dirname(createRequire(import.meta.url).resolve('hoplab/package.json'));
  return join(root, ...parts);
}

import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';

/** A file or folder of the installed package. */
export function packagePath(...parts: string[]): string {
  return join(dirname(createRequire(import.meta.url).resolve('hoplab/package.json')), ...parts);
}

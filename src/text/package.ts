import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';

let root: string | undefined;

/** This file runs from `dist/` or from `src/text/`. Node's own resolver would take milliseconds to load. */
function rootAbove(folder: string): string {
  const parent = dirname(folder);
  return parent === folder || existsSync(join(folder, 'package.json')) ? folder : rootAbove(parent);
}

/** A file or folder of the installed package. */
export function packagePath(...parts: string[]): string {
  return join((root ??= rootAbove(import.meta.dirname)), ...parts);
}

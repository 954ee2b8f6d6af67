// The command line that runs a user's program as a real process.
import { accessSync, constants, existsSync, statSync } from 'node:fs';
import { basename, extname } from 'node:path';
import { readStart } from '../text/files.ts';

const INTERPRETERS: Partial<Record<string, readonly string[]>> = {
  '.py': ['python3'],
  '.rb': ['ruby'],
  '.sh': ['sh'],
  '.jar': ['java', '-jar'],
  '.js': [process.execPath],
  '.cjs': [process.execPath],
  '.mjs': [process.execPath],
};

const COMPILED = new Set(['.go', '.rs', '.c', '.cpp', '.java']);

function firstLineOf(path: string): string {
  return new TextDecoder().decode(readStart(path, 256)).split('\n')[0].trimEnd();
}

function isExecutable(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return true;
  } catch {
    return false;
  }
}

/**
 * The words that run a file, or else why it cannot be run. A script's `#!` is read here, so it needs no execute
 * permission, which a zip loses, and may have Windows' line ends.
 */
export function commandFor(path: string): string[] | string {
  if (!statSync(path).isFile()) return 'it is not a file. Name the program itself.';
  const [, interpreter, argument] = /^#!\s*(\S+)\s*(.*)$/.exec(firstLineOf(path)) ?? [];
  // A script from another machine may name an interpreter that is elsewhere here.
  if (interpreter)
    return [
      existsSync(interpreter) ? interpreter : basename(interpreter),
      ...(argument ? [argument] : []),
      path,
    ];
  const extension = extname(path).toLowerCase();
  if (INTERPRETERS[extension]) return [...INTERPRETERS[extension], path];
  if (COMPILED.has(extension)) return 'it is source code. Build it, and name the program that you get.';
  return isExecutable(path) ? [path] : 'it is not executable. Run `chmod +x` on it, or give it a `#!` line.';
}

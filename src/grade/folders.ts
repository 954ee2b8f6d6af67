// Folders of text files, in memory.
import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { listFiles, makeFolder, MEBIBYTE, readText, writeNewFile } from '../text/files.ts';
import { InputError } from '../text/problem.ts';

/** Text by path, with `/` between folders. */
export type Files = ReadonlyMap<string, string>;

export const MAX_FILE_BYTES = MEBIBYTE;
export const MAX_ENTRIES = 10_000;
const MOST_NAMED = 3;
/** What tools leave in a folder; it is no one's work. */
export const NOT_WORK = /^(?:\.|(?:node_modules|__MACOSX|Thumbs\.db|desktop\.ini)$)/;

export function listWork(folder: string): string[] {
  return listFiles(folder, MAX_ENTRIES, NOT_WORK);
}

/** With `\n` for line ends, so that a mark and a hash are the same wherever the file was saved. */
export function readLines(file: string): string {
  return readText(file, MAX_FILE_BYTES).replaceAll('\r\n', '\n');
}

export function readFolder(folder: string): Files {
  return new Map(listWork(folder).map((name) => [name, readLines(join(folder, name))]));
}

/** Throws an InputError that names those of the files which exist. */
export function refuseExisting(files: readonly string[], advice: string): void {
  const taken = files.filter((file) => existsSync(file)).slice(0, MOST_NAMED);
  if (taken.length > 0)
    throw new InputError(
      taken.map((file) => ({ severity: 'error', file, message: `the file exists. ${advice}.` })),
    );
}

/** Unless told to overwrite, it writes nothing if any of the files exists. */
export function writeFolder(
  folder: string,
  files: ReadonlyMap<string, string | Uint8Array>,
  overwrite = false,
): void {
  const paths = [...files.keys()].map((name) => join(folder, name));
  if (!overwrite) refuseExisting(paths, 'Nothing was written, so choose another folder');
  for (const [name, content] of files) {
    const file = join(folder, name);
    makeFolder(dirname(file));
    writeNewFile(file, content, overwrite);
  }
}

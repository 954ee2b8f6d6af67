// Folders of text files, in memory.
import { mkdirSync, opendirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describeFileError, MEBIBYTE, readText, writeNewFile } from '../text/files.ts';
import { InputError } from '../text/problem.ts';

/** Text by path, with `/` between folders. */
export type Files = ReadonlyMap<string, string>;

export const MAX_FILE_BYTES = MEBIBYTE;
const MAX_ENTRIES = 10_000;
/** What tools leave in a folder; it is no one's work. */
const NOT_WORK = /^(?:\.|node_modules$|__MACOSX$)/;

export function refusal(file: string, message: string): InputError {
  return new InputError([{ severity: 'error', file, message }]);
}

/** The paths of all but the folders, sorted. Symbolic links are listed, and never followed. */
export function listFiles(folder: string): string[] {
  const files: string[] = [];
  const folders = [''];
  try {
    for (const inner of folders) {
      const entries = opendirSync(join(folder, inner));
      for (let entry; files.length + folders.length <= MAX_ENTRIES && (entry = entries.readSync());) {
        if (NOT_WORK.test(entry.name)) continue;
        if (entry.isDirectory()) folders.push(`${inner}${entry.name}/`);
        else files.push(inner + entry.name);
      }
      entries.closeSync();
    }
  } catch (error) {
    throw refusal(folder, describeFileError(error));
  }
  if (files.length + folders.length > MAX_ENTRIES)
    throw refusal(folder, `the folder holds more than the limit of ${MAX_ENTRIES} files`);
  return files.sort();
}

/** With `\n` for line ends, so that a mark and a hash are the same wherever the file was saved. */
export function readLines(file: string): string {
  return readText(file, MAX_FILE_BYTES).replaceAll('\r\n', '\n');
}

export function readFolder(folder: string): Files {
  return new Map(listFiles(folder).map((name) => [name, readLines(join(folder, name))]));
}

/** Never writes over a file. */
export function writeFolder(folder: string, files: Files): void {
  for (const [name, text] of files) {
    const file = join(folder, name);
    try {
      mkdirSync(dirname(file), { recursive: true });
    } catch (error) {
      throw refusal(dirname(file), describeFileError(error));
    }
    writeNewFile(file, text);
  }
}

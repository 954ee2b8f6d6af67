import {
  chmodSync,
  closeSync,
  mkdirSync,
  opendirSync,
  openSync,
  readFileSync,
  readSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { isAbsolute, join, relative, sep } from 'node:path';
import { getSystemErrorMap } from 'node:util';
import { getBOMEncoding } from '@exodus/bytes/encoding-lite.js';
import { InputError, refusal } from './problem.ts';
import { messageOf } from './words.ts';

export const MEBIBYTE = 2 ** 20;

/** "no such file or directory", without the code and the call that Node's message has. */
export function describeFileError(error: unknown): string {
  const { errno } = error as NodeJS.ErrnoException;
  return getSystemErrorMap().get(errno ?? 0)?.[1] ?? messageOf(error);
}

/** Whether the operating system raised it, as for a full disk. */
export function isFileError(error: unknown): error is NodeJS.ErrnoException {
  return error instanceof Error && 'syscall' in error;
}

/** Does something with a user's file. What goes wrong becomes an InputError that names the file. */
export function withFile<Result>(file: string, action: () => Result): Result {
  try {
    return action();
  } catch (error) {
    throw error instanceof InputError ? error : refusal(file, describeFileError(error));
  }
}

/** By their names alone: give real paths where a symbolic link must not lead out. */
export function isInside(folder: string, path: string): boolean {
  const way = relative(folder, path);
  return way.split(sep)[0] !== '..' && !isAbsolute(way);
}

/** A user's file. One that is missing, not a plain file or too large is an InputError. */
export function readBytes(file: string, maxBytes: number): Buffer {
  return withFile(file, () => {
    const stats = statSync(file);
    if (!stats.isFile()) throw refusal(file, 'this is not a file');
    if (stats.size > maxBytes)
      throw refusal(file, `the file is larger than the limit of ${maxBytes / MEBIBYTE} MiB`);
    return readFileSync(file);
  });
}

/** At most this many of a file's first bytes. */
export function readStart(file: string, length: number): Buffer {
  const start = Buffer.alloc(length);
  const descriptor = openSync(file, 'r');
  try {
    return start.subarray(0, readSync(descriptor, start));
  } finally {
    closeSync(descriptor);
  }
}

export function startsWith(file: string, start: string | Uint8Array): boolean {
  const wanted = Buffer.from(start);
  return readStart(file, wanted.length).equals(wanted);
}

/** UTF-8, or the UTF-16 that a byte order mark announces, as Windows PowerShell writes it. The mark is left out. */
export function decodeText(bytes: Uint8Array, file: string): string {
  try {
    return new TextDecoder(getBOMEncoding(bytes) ?? 'utf-8', { fatal: true }).decode(bytes);
  } catch {
    throw refusal(file, 'the file is not UTF-8 text. Save it as UTF-8.');
  }
}

/** The same for files that a Linux program reads, where a comment in an old encoding does no harm. */
export function decodeLeniently(bytes: Uint8Array): string {
  return decoderFor(bytes).decode(bytes);
}

/** A lenient decoder for the text that starts with these bytes. */
export function decoderFor(start: Uint8Array): InstanceType<typeof TextDecoder> {
  return new TextDecoder(getBOMEncoding(start) ?? 'utf-8');
}

export function readText(file: string, maxBytes: number): string {
  return decodeText(readBytes(file, maxBytes), file);
}

/** The sorted paths below a folder, by default without hidden files. A link is listed, but never followed. */
export function listFiles(folder: string, maxEntries: number, leftOut = /^\./): string[] {
  const files: string[] = [];
  const folders = [''];
  withFile(folder, () => {
    for (const inner of folders) {
      const entries = opendirSync(join(folder, inner));
      while (files.length + folders.length <= maxEntries) {
        const entry = entries.readSync();
        if (!entry) break;
        if (leftOut.test(entry.name)) continue;
        if (entry.isDirectory()) folders.push(`${inner}${entry.name}/`);
        else files.push(inner + entry.name);
      }
      entries.closeSync();
    }
  });
  if (files.length + folders.length > maxEntries)
    throw refusal(folder, `the folder holds more than the limit of ${maxEntries} files`);
  return files.sort();
}

/** Makes a folder and its parents, unless they are there. Throws an InputError. */
export function makeFolder(folder: string): void {
  withFile(folder, () => mkdirSync(folder, { recursive: true }));
}

/** A file that cannot be written whole is not left behind, where it would pass for whole. */
function create(file: string, content: string | Uint8Array): void {
  const descriptor = openSync(file, 'wx');
  let isWhole = false;
  try {
    writeFileSync(descriptor, content);
    isWhole = true;
  } finally {
    closeSync(descriptor);
    if (!isWhole) rmSync(file);
  }
}

/** The old content stays until the new is whole, so a full disk costs neither. */
function replace(file: string, content: string | Uint8Array, mode: number): void {
  const draft = `${file}.${process.pid}.tmp`;
  create(draft, content);
  try {
    chmodSync(draft, mode);
    renameSync(draft, file);
  } finally {
    rmSync(draft, { force: true });
  }
}

/** Writes a file, but never over another unless told to. Throws an InputError. */
export function writeNewFile(file: string, content: string | Uint8Array, overwrite = false): void {
  try {
    const old = overwrite ? statSync(file, { throwIfNoEntry: false }) : undefined;
    if (!old) create(file, content);
    else if (old.isFile()) replace(realpathSync(file), content, old.mode);
    else writeFileSync(file, content);
  } catch (error) {
    const exists = (error as NodeJS.ErrnoException).code === 'EEXIST';
    throw refusal(
      file,
      exists ? 'the file exists. Choose another name, or add --force.' : describeFileError(error),
    );
  }
}

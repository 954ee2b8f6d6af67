// A folder or a zip, read in the same way and within the same limits.
import { isUtf8 } from 'node:buffer';
import { lstatSync, realpathSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { crc32 } from 'node:zlib';
import { inflateSync, type UnzipFileInfo, unzipSync } from 'fflate';
import { isInside, listFiles, MEBIBYTE, readBytes } from './files.ts';
import { InputError, refusal } from './problem.ts';
import { messageOf } from './words.ts';
import { placementsIn } from './zip-directory.ts';

export interface TreeLimits {
  readonly files: number;
  /** Of a zip itself, and of all that is read from a tree. */
  readonly bytes: number;
  /** Names of files and folders that are neither listed nor counted. */
  readonly leftOut?: RegExp;
}

export interface FileTree {
  /** Sorted, with `/` between folders. */
  readonly paths: readonly string[];
  /** What messages call a file. */
  nameOf(path: string): string;
  /** In bytes, without reading it. */
  sizeOf(path: string): number;
  /** Throws an InputError if they are over the limit together, or if one leads out of the tree. */
  read(paths: readonly string[]): Map<string, Uint8Array>;
}

/** What archivers, version control and file managers leave behind. */
const LITTER = /^(__MACOSX|\.git|\.svn|\.DS_Store|Thumbs\.db|desktop\.ini|\._.*)$/;

const ENTRIES_PER_FILE = 10;
const STORED = 0;
const DEFLATED = 8;

function tooLarge(name: string, { bytes }: TreeLimits): InputError {
  return refusal(name, `its files are larger than the limit of ${bytes / MEBIBYTE} MiB`);
}

/** With `paths`, only those files of the folder. */
export function folderTree(
  folder: string,
  limits: TreeLimits,
  paths = listFiles(folder, limits.files, limits.leftOut ?? LITTER),
): FileTree {
  const leadsOut = (file: string): boolean => {
    try {
      return lstatSync(file).isSymbolicLink() && !isInside(realpathSync(folder), realpathSync(file));
    } catch {
      return true;
    }
  };
  return {
    paths,
    nameOf: (path) => join(folder, path),
    sizeOf: (path) => (leadsOut(join(folder, path)) ? 0 : statSync(join(folder, path)).size),
    read(wanted) {
      const contents = new Map<string, Uint8Array>();
      let total = 0;
      for (const path of wanted) {
        const file = join(folder, path);
        if (leadsOut(file)) throw refusal(file, 'this link leads to no file inside the folder');
        const bytes = readBytes(file, limits.bytes);
        if ((total += bytes.length) > limits.bytes) throw tooLarge(folder, limits);
        contents.set(path, bytes);
      }
      return contents;
    },
  };
}

/** Some archivers write UTF-8 and do not say so, and Windows' own once wrote backslashes. */
function pathInArchive(entry: string): string {
  const bytes = Buffer.from(entry, 'latin1');
  return (isUtf8(bytes) && bytes.toString('latin1') === entry ? bytes.toString() : entry)
    .replaceAll('\\', '/')
    .replace(/^(\.\/)+/, '')
    .normalize();
}

/** An archive's files by their paths. Throws an InputError if there are too many, or if one leads out. */
export function listArchive<Entry extends { name: string }>(
  archive: string,
  entries: Iterable<Entry>,
  { files, leftOut = LITTER }: TreeLimits,
): Map<string, Entry> {
  const listed = new Map<string, Entry>();
  for (const entry of entries) {
    const path = pathInArchive(entry.name);
    const parts = path.split('/');
    if (parts.includes('..') || /^(\/|[a-z]:)/i.test(path))
      throw refusal(archive, `\`${path}\` leads out of the zip`);
    if (!path.endsWith('/') && !parts.some((part) => leftOut.test(part))) listed.set(path, entry);
    if (listed.size > files) throw refusal(archive, `the zip holds more than the limit of ${files} files`);
  }
  return listed;
}

function unpack(packed: Uint8Array, { compression, originalSize }: UnzipFileInfo): Uint8Array {
  if (compression === STORED) return new Uint8Array(packed);
  if (compression === DEFLATED) return inflateSync(packed, { out: new Uint8Array(originalSize) });
  throw new Error(`unknown compression type ${compression}`);
}

/** Nothing is unpacked until it is read, and nothing is ever written to a disk. A damaged file is refused then. */
export function zipTree(name: string, zip: Uint8Array, limits: TreeLimits): FileTree {
  const reading = <Result>(read: () => Result): Result => {
    try {
      return read();
    } catch (error) {
      throw error instanceof InputError
        ? error
        : refusal(name, `this zip cannot be read: ${messageOf(error)}`);
    }
  };
  const entries: (UnzipFileInfo & { index: number })[] = [];
  const list = (entry: UnzipFileInfo): boolean => {
    // A zip may claim any number of entries, and what is left out counts for no other limit.
    if (entries.push({ index: entries.length, ...entry }) > limits.files * ENTRIES_PER_FILE)
      throw refusal(name, `the zip holds more than the limit of ${limits.files} files`);
    return false;
  };
  reading(() => unzipSync(zip, { filter: list }));
  const listed = listArchive(name, entries, limits);
  const placements = reading(() => placementsIn(zip, entries.length));
  const sizeOf = (path: string): number => Math.max(listed.get(path)!.size, listed.get(path)!.originalSize);
  return {
    paths: [...listed.keys()].sort(),
    nameOf: (path) => `${name}/${path}`,
    sizeOf,
    read(wanted) {
      if (wanted.reduce((total, path) => total + sizeOf(path), 0) > limits.bytes)
        throw tooLarge(name, limits);
      const checked = (path: string): Uint8Array => {
        const entry = listed.get(path)!;
        const { start, checksum } = placements[entry.index];
        const bytes = reading(() => unpack(zip.subarray(start, start + entry.size), entry));
        if (crc32(bytes) === checksum) return bytes;
        throw refusal(name, `\`${path}\` fails its checksum, so the zip is damaged or has a password`);
      };
      return new Map(wanted.map((path) => [path, checked(path)]));
    },
  };
}

/** Files that are in memory already. Their names in messages start with `prefix`. */
export function memoryTree(files: ReadonlyMap<string, string | Uint8Array>, prefix = ''): FileTree {
  const bytesOf = (path: string): Uint8Array => {
    const content = files.get(path)!;
    return typeof content === 'string' ? Buffer.from(content) : content;
  };
  return {
    paths: [...files.keys()].sort(),
    nameOf: (path) => prefix + path,
    sizeOf: (path) => bytesOf(path).length,
    read: (wanted) => new Map(wanted.map((path) => [path, bytesOf(path)])),
  };
}

export interface TreeFile {
  readonly tree: FileTree;
  readonly path: string;
}

/** Files of other trees, under new paths. */
export function joinedTree(files: ReadonlyMap<string, TreeFile>): FileTree {
  return {
    paths: [...files.keys()].sort(),
    nameOf: (path) => files.get(path)?.tree.nameOf(files.get(path)!.path) ?? path,
    sizeOf: (path) => files.get(path)!.tree.sizeOf(files.get(path)!.path),
    read(wanted) {
      const sources = wanted.map((path) => files.get(path)!);
      const contents = new Map<FileTree, Map<string, Uint8Array>>();
      for (const tree of new Set(sources.map((source) => source.tree)))
        contents.set(
          tree,
          tree.read(sources.filter((source) => source.tree === tree).map(({ path }) => path)),
        );
      return new Map(sources.map(({ tree, path }, index) => [wanted[index], contents.get(tree)!.get(path)!]));
    },
  };
}

/** The part of a tree that is under a folder, whose path is empty or ends in `/`. */
export function subtree(tree: FileTree, folder: string): FileTree {
  return {
    paths: tree.paths.filter((path) => path.startsWith(folder)).map((path) => path.slice(folder.length)),
    nameOf: (path) => tree.nameOf(folder + path),
    sizeOf: (path) => tree.sizeOf(folder + path),
    read(paths) {
      const contents = tree.read(paths.map((path) => folder + path));
      return new Map(Array.from(contents, ([path, bytes]) => [path.slice(folder.length), bytes]));
    },
  };
}

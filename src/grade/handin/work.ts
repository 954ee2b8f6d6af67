// Where the work is, in all that one student handed in.
import { posix } from 'node:path';
import { type FileTree, subtree } from '../../text/file-tree.ts';
import { InputError } from '../../text/problem.ts';
import { someOf } from '../../text/words.ts';
import { type Files, MAX_ENTRIES } from '../folders.ts';
import { ANSWERS_FILE } from '../questions.ts';
import { ARCHIVE, UNREADABLE_ARCHIVE, withArchivesOpen } from './archives.ts';
import type { Handin } from './download.ts';
import { Reading } from './reading.ts';
import { isOfOwnKind, plainName, STUDENT_FILE, type Wanted } from './wanted.ts';

export interface Work {
  /** By the lab's names for them. */
  readonly files: Files;
  /** Its folder in the hand-in: empty, or ending in `/`. */
  readonly inner: string;
  /** What was made of a slip. */
  readonly notes: readonly string[];
  /** Why one of the files seems not to be what the student wrote. */
  readonly husk?: string;
}

interface Found {
  readonly inner: string;
  readonly reading: Reading;
}

const MOST_FOLDERS = 50;
const MOST_NAMED = 5;

/** What an upload that went wrong leaves under the right name. */
const HUSKS: readonly [RegExp, string][] = [
  [/^\s*$/, 'is empty'],
  [/^version https:\/\/git-lfs\./, 'is a pointer of Git LFS, and not the file itself'],
  [/^\s*<(?:!doctype html|html)\b/i, 'is a saved web page'],
  [/^\{\\rtf/, 'was saved as rich text'],
];

/** The folders that have one of the lab's files; or else those with files of their kind. Outer ones come first. */
function foldersWithWork({ paths }: FileTree, wanted: Wanted): string[] {
  const names = wanted.names.map((name) => `/${plainName(name)}`);
  const folders = paths.flatMap((path) => {
    const plain = `/${plainName(path)}`;
    const name = names.find((each) => plain.endsWith(each));
    if (name === undefined && (wanted.isKathara || !isOfOwnKind(wanted, path))) return [];
    const parts = path.split('/').slice(0, name === undefined ? -1 : 1 - name.split('/').length);
    return { inner: parts.map((part) => `${part}/`).join(''), isNamed: name !== undefined };
  });
  const named = folders.filter(({ isNamed }) => isNamed);
  const inners = new Set((named.length > 0 ? named : folders).map(({ inner }) => inner));
  return [...new Set(['', ...inners])].sort();
}

function sameWork(a: Reading, b: Reading): boolean {
  return a.files.size === b.files.size && [...a.files].every(([name, text]) => b.files.get(name) === text);
}

/** Each folder that may be meant. One inside a folder with work in it is an old copy, and is not read. */
function readFolders(tree: FileTree, wanted: Wanted, ids: readonly string[]): Found[] {
  const found: Found[] = [];
  const inners = foldersWithWork(tree, wanted);
  for (const inner of inners) {
    if (found.some((outer) => inner.startsWith(outer.inner) && outer.reading.isWorked)) continue;
    if (found.length > MOST_FOLDERS)
      throw new InputError(`more than ${MOST_FOLDERS} folders have this lab's files`);
    // Any folder of a Kathará lab might be a device's, but not one that holds another copy of the lab.
    const copies = wanted.isKathara
      ? inners.filter((other) => other !== inner && other.startsWith(inner)).slice(0, MOST_FOLDERS)
      : [];
    const paths = tree.paths.filter((path) => !copies.some((copy) => path.startsWith(copy)));
    found.push({ inner, reading: new Reading(subtree({ ...tree, paths }, inner), wanted, ids) });
  }
  return found;
}

function workIn(upload: FileTree, wanted: Wanted, ids: readonly string[]): Work {
  if (upload.paths.length > MAX_ENTRIES)
    throw new InputError(`it holds more than the limit of ${MAX_ENTRIES} files`);
  let found = readFolders(upload, wanted, ids);
  if (!found.some(({ reading }) => reading.isWorked) && upload.paths.some((path) => ARCHIVE.test(path)))
    found = readFolders(withArchivesOpen(upload), wanted, ids);
  const worked = found.filter(({ reading }) => reading.isWorked);
  if (worked.some(({ reading }) => !sameWork(reading, worked[0].reading))) {
    const folders = worked.map(({ inner }) => inner.slice(0, -1));
    throw new InputError(`it is not clear which folder is meant: ${someOf(folders, MOST_NAMED)}`);
  }
  const hasOwn = ({ reading }: Found): boolean => wanted.own.some((name) => reading.files.has(name));
  const { inner, reading } = worked[0] ?? found.find(hasOwn) ?? found[0];
  const files = new Map(reading.files);
  // These are often uploaded beside the archive.
  for (const name of [ANSWERS_FILE, STUDENT_FILE]) {
    const beside = found[0].reading.files.get(name);
    if (beside !== undefined && !files.has(name)) files.set(name, beside);
  }
  const isPassedOver = inner !== '' && hasOwn(found[0]);
  const notes = isPassedOver
    ? [`the work in ${inner} was marked, since the files outside it are the starter's`]
    : [];
  return { files, inner, notes: [...notes, ...reading.notes] };
}

function noWork(uploads: readonly FileTree[], { own }: Wanted): InputError {
  const paths = uploads.flatMap((upload) => upload.paths);
  const archive = paths.find((path) => UNREADABLE_ARCHIVE.test(path));
  if (archive !== undefined)
    return new InputError(`${archive} cannot be opened. Hand in a zip or a tar archive.`);
  const has =
    paths.length === 0
      ? 'It has no files'
      : `It has ${someOf(
          paths.map((path) => posix.basename(path)),
          MOST_NAMED,
        )}`;
  return new InputError(`none of this lab's files was handed in (${someOf(own, MOST_NAMED)}). ${has}.`);
}

/** A lab may give out, or ask for, such a file: the starter's then looks the same. */
function findHusk(files: Files, wanted: Wanted): string | undefined {
  // Emptying a startup file is a way to change it.
  if (wanted.isKathara) return undefined;
  const starter = wanted.starterFor(undefined);
  for (const name of wanted.own.filter((each) => files.has(each) && each !== ANSWERS_FILE)) {
    const husk = HUSKS.find(([form]) => form.test(files.get(name)!) && !form.test(starter.get(name) ?? ''));
    if (husk) return `${name} ${husk[1]}`;
  }
  return undefined;
}

/** The latest upload, and from earlier ones the files that it lacks. Throws an InputError that says why there is none. */
export function findWork(handin: Handin, wanted: Wanted, ids: readonly string[]): Work {
  const uploads = handin.uploads();
  const needed = [...wanted.own, ...(wanted.questions.length > 0 ? [ANSWERS_FILE] : [])];
  const latest = workIn(uploads[0], wanted, ids);
  const files = new Map(latest.files);
  const notes = [...latest.notes];
  if (uploads.length > 1) notes.push(`the latest of ${uploads.length} uploads was marked`);
  for (const upload of uploads.slice(1)) {
    if (needed.every((name) => files.has(name))) break;
    const earlier = [...workIn(upload, wanted, ids).files].filter(([name]) => !files.has(name));
    for (const [name, text] of earlier) files.set(name, text);
    if (earlier.length > 0)
      notes.push(
        `taken from an earlier upload: ${someOf(
          earlier.map(([name]) => name),
          MOST_NAMED,
        )}`,
      );
  }
  const isAdded = (name: string): boolean => wanted.isKathara && !wanted.names.includes(name);
  if (![...files.keys()].some((name) => wanted.own.includes(name) || isAdded(name)))
    throw noWork(uploads, wanted);
  return { files, inner: latest.inner, notes, husk: findHusk(files, wanted) };
}

// What of a student's folder is marked.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { matchNames } from '../lab/language/words.ts';
import { MEBIBYTE } from '../text/files.ts';
import { InputError, refusal } from '../text/problem.ts';
import { planFiles } from '../topology/files.ts';
import type { Assignment } from './assignment.ts';
import { PROGRAM_FILE, refuseChanges, shapeOf } from './changes.ts';
import { type Files, listWork, readLines } from './folders.ts';
import { ANSWERS_FILE } from './questions.ts';

const MAX_SUBMISSION_CHARACTERS = 4 * MEBIBYTE;

function isEditable({ files }: Assignment, name: string): boolean {
  return name === ANSWERS_FILE || files.some((glob) => matchNames(glob, [name]).length > 0);
}

/** A file of a submission, unless a symbolic link leads out of it. Problems name it as the student does. */
export function readWithin(folder: string, name: string): string {
  try {
    return readLines(planFiles(folder, folder).resolve(name));
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    throw refusal(name, error.problems[0].message);
  }
}

/** An unpacked archive often has the work further down. Returns the path of the one topmost folder that has some. */
export function innerFolder(starter: Files, folder: string): string {
  const names = [...starter.keys()];
  if (names.some((name) => existsSync(join(folder, name)))) return '';
  const inners = listWork(folder).flatMap((path) =>
    names.filter((name) => path.endsWith(`/${name}`)).map((name) => path.slice(0, -name.length)),
  );
  const [first = '', ...others] = inners.sort();
  return others.every((other) => other.startsWith(first)) ? first : '';
}

/** Says which programs in the folder the lab does not take, since they work under `hoplab run` and not here. */
export function unreadPrograms(assignment: Assignment, folder: string): string | undefined {
  const unread = listWork(folder).filter(
    (name) => PROGRAM_FILE.test(name) && !assignment.starter.has(name) && !isEditable(assignment, name),
  );
  if (unread.length === 0) return undefined;
  return `not read: ${unread.join(', ')}; this lab takes only ${assignment.files.join(', ') || 'its topology'}`;
}

/** The files of the starter and those that the lab lets a student add. Others are never opened. */
export function readSubmission(assignment: Assignment, folder: string): Files {
  const { starter } = assignment;
  const added = listWork(folder).filter((name) => starter.has(name) || isEditable(assignment, name));
  const kept = [...starter.keys()].filter((name) => existsSync(join(folder, name)));
  const files = new Map<string, string>();
  let size = 0;
  for (const name of new Set([...kept, ...added])) {
    files.set(name, readWithin(folder, name));
    size += files.get(name)!.length;
    if (size > MAX_SUBMISSION_CHARACTERS)
      throw refusal(
        name,
        `the submission is larger than the limit of ${MAX_SUBMISSION_CHARACTERS / MEBIBYTE} MiB`,
      );
  }
  if (files.size === 0)
    throw new InputError(`the folder has none of this lab's files: ${[...starter.keys()].join(', ')}`);
  return files;
}

/** The starter with the student's files over it. Throws an InputError for a change that is not allowed. */
export function admit(assignment: Assignment, submitted: Files): Files {
  const { starter, shapes, keys } = assignment;
  const files = new Map(starter);
  for (const [name, text] of submitted) {
    const original = starter.get(name);
    if (text.trimEnd() === original?.trimEnd()) continue;
    if (shapes.has(name)) refuseChanges(shapes.get(name)!, shapeOf(text, name), keys);
    else if (!isEditable(assignment, name)) throw refusal(name, 'this lab does not let you change this file');
    files.set(name, text);
  }
  return files;
}

import { existsSync } from 'node:fs';
import { dirname, relative, sep } from 'node:path';
import { entriesOf, isMapping, type Mapping, mappingOf, valueAt } from '../feature/document.ts';
import type { Plan, StepPlan } from '../feature/plan.ts';
import { SECOND } from '../sim/time.ts';
import { readText } from '../text/files.ts';
import { MAX_FILE_BYTES } from '../topology/limits.ts';
import { splitTarget } from './language/words.ts';

/** The document for a file in another place: the zones and programs that it names are still found. */
export function relocated(document: Mapping, { files }: Plan, file: string): Mapping {
  const move = (value: unknown, under?: string): unknown => {
    if (Array.isArray(value)) return value.map((item) => move(item));
    if (isMapping(value)) return mappingOf(entriesOf(value).map(([key, inner]) => [key, move(inner, key)]));
    if (typeof value !== 'string' || !files.named.has(value)) return value;
    // A folder often has the name of the node that serves it.
    if (files.folders.has(value) && under !== 'folder') return value;
    return relative(dirname(file), files.resolve(value)).replaceAll(sep, '/') || '.';
  };
  return move(document) as Mapping;
}

/** A comment or a script: what a person wrote, and a saved topology would not have. */
const HANDWRITTEN = /(?<!\S)#|\bscript["']?\s*:/;

function textIn(file: string): string | undefined {
  try {
    return readText(file, MAX_FILE_BYTES);
  } catch {
    return undefined;
  }
}

interface Saved {
  readonly file: string;
  /** Where the comments and the script of the file that was replaced now are. */
  readonly backup?: string;
}

/** Writes a topology. If that would lose comments or a script, the old text is first kept beside it. */
export function saveTopology(
  file: string,
  text: string,
  overwrite: boolean,
  write: (file: string, text: string, overwrite: boolean) => void,
): Saved {
  const old = overwrite ? textIn(file) : undefined;
  let backup: string | undefined;
  if (old !== undefined && old !== text && HANDWRITTEN.test(old)) {
    backup = `${file}.bak`;
    for (let count = 2; existsSync(backup); count++) backup = `${file}.${count}.bak`;
    write(backup, old, false);
  }
  write(file, text, overwrite);
  return { file, ...(backup !== undefined && { backup }) };
}

export function formatSaved({ file, backup }: Saved): string {
  return `saved ${file}${backup === undefined ? '' : `; the old file, with its comments and script, is ${backup}`}`;
}

export function scriptItem({ line, expect, within, startAt, view }: StepPlan): string | Mapping {
  const { target, command } = splitTarget(line);
  const extras = {
    ...(expect !== undefined && { expect }),
    ...(within !== undefined && { within: `${within / SECOND}s` }),
    ...(startAt !== undefined && { startAt: `${startAt / SECOND}s` }),
  };
  if (view !== undefined) return { say: command.replace(/^say /, ''), view, ...extras };
  if (target === undefined && Object.keys(extras).length === 0) return command;
  return { [target ?? 'run']: command, ...extras };
}

/** Steps as the items of a `script`. Those that came from the plan's file are as they were written there. */
export function scriptItems(steps: readonly StepPlan[], plan: Plan): unknown[] {
  return steps.map((step) => (step.path ? valueAt(plan.document, step.path) : scriptItem(step)));
}

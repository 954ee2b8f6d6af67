// What was typed at a node since it booted, so that `save` can write a topology that gives the same state.
import { type Mapping, mappingOf, withValue } from '../../feature/document.ts';
import { FILES } from '../../feature/tables/files.ts';
import type { LiveNode } from '../../feature/world.ts';
import { pinnedPath } from '../../topology/running.ts';
import { Source } from './language/source.ts';
import { isStartingUp, NODE_FILES, STARTUP } from './startup.ts';

interface Entry {
  readonly line: string;
  /** It changed the node's `configuration`, or only the `shell`'s variables, functions or folder. */
  changed?: 'configuration' | 'shell';
}

interface FileChanges {
  readonly written: readonly (readonly [path: string, text: string])[];
  readonly removed: readonly string[];
}

interface Journal {
  readonly entries: Entry[];
  /** From before the boot. */
  readonly files?: FileChanges;
}

const journals = new WeakMap<LiveNode, Journal>();

/** How steps have changed the files that the topology gives. That outlasts a crash. */
function changedFiles({ config, plan }: LiveNode): FileChanges {
  const planned = NODE_FILES.of(plan) ?? new Map<string, string>();
  const isTyped = (path: string): boolean => 'step' in (config.originOf(FILES, path, 'text') ?? {});
  const written = [...config.rows(FILES)].filter(
    ([path, { text }]) => isTyped(path) && text !== planned.get(path),
  );
  const removed = [...planned.keys()].filter((path) => !config.row(FILES, path));
  return { written: written.map(([path, { text }]) => [path, text]), removed };
}

function filesAfter({ written, removed }: FileChanges, { plan }: LiveNode): Mapping {
  const files = new Map([...(NODE_FILES.of(plan) ?? []), ...written]);
  for (const path of removed) files.delete(path);
  return mappingOf([...files]);
}

export function beginJournal(node: LiveNode): void {
  if (journals.has(node)) journals.set(node, { entries: [], files: changedFiles(node) });
}

export function noteLine(node: LiveNode, line: string): Entry {
  const journal = journals.get(node) ?? { entries: [] };
  const entry = { line };
  journals.set(node, journal);
  journal.entries.push(entry);
  return entry;
}

/** A script that would end, stall or mislead the lines after it runs in a shell of its own. */
function sealed(script: string, node: LiveNode): string {
  const source = new Source(script, (line) => ({ file: '', line }));
  const text = source.text.replace(/\n*$/, '\n');
  const disturbs = /(^|[;&|{]|then|else|do)[ \t]*(exit|exec|cd|set|source|\.)(\s|$)|\\\n$/m.test(text);
  if (!disturbs && !isStartingUp(node) && !source.parse().error) return text;
  let end = 'STARTUP';
  while (text.includes(end)) end += '_';
  return `bash -c "$(cat <<'${end}'\n${text}${end}\n)"${isStartingUp(node) ? ' &' : ''}\n`;
}

/** The pinned document, with the lines that have changed the node at the end of its `startup`. */
export function withTypedLines(document: Mapping, node: LiveNode): Mapping {
  const journal = journals.get(node);
  if (!journal) return document;
  const { entries, files } = node.kernel ? journal : { entries: [], files: changedFiles(node) };
  const path = pinnedPath(node.plan);
  let result = document;
  if (files && files.written.length + files.removed.length > 0)
    result = withValue(result, [...path, NODE_FILES.key], filesAfter(files, node));
  const needed = entries.slice(0, entries.findLastIndex(({ changed }) => changed === 'configuration') + 1);
  if (needed.length === 0) return result;
  const before = STARTUP.of(node.plan)?.join('\n');
  const lines = needed.filter(({ changed }) => changed).map(({ line }) => `${line}\n`);
  return withValue(result, [...path, STARTUP.key], (before ? sealed(before, node) : '') + lines.join(''));
}

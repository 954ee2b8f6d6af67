// The answer of `help`, as text.
import { formatColumns, indent } from '../../text/table.ts';
import type { Help, ListedCommand } from './answer.ts';
import type { TopologyKey } from './keys.ts';
import { formatOutline } from './outline.ts';

const INTRODUCTION = `Type \`help TOPIC\` or \`help all\` for commands, each with an example.
\`help COMMAND\` adds its result, and \`help keys\` lists a topology's keys.`;

function block(heading: string, ...lines: (string | undefined)[]): string {
  return `${heading}\n${indent(lines.filter(Boolean).join('\n'), '    ')}`;
}

function formatCommand({ usage, summary, example, result }: ListedCommand): string {
  return block(usage, summary, example && `> ${example}`, result && formatOutline('Its result is', result));
}

function formatKey(key: TopologyKey): string {
  return block(
    `The key \`${key.name}\`, ${key.places.join(' or ')}`,
    key.summary,
    formatOutline('It takes', key),
  );
}

function pointerTo(names: readonly string[]): string {
  return names.length === 1
    ? `For its key in a topology, type \`help key ${names[0]}\`.`
    : `For its keys in a topology, type \`help key NAME\` with one of: ${names.join(', ')}.`;
}

export function formatHelp({ topics, commands = [], relatedKeys = [], keys = [], places }: Help): string {
  if (topics)
    return `${INTRODUCTION}\n${indent(formatColumns(topics.map(({ name, about }) => [name, about])))}`;
  if (places) {
    const lists = places.map(({ place, names }) => block(`Keys ${place}`, names.join(', ')));
    return ['Type `help key NAME` to see what a key takes.', ...lists].join('\n');
  }
  const pointers = relatedKeys.length > 0 ? [pointerTo(relatedKeys)] : [];
  return [...commands.map(formatCommand), ...keys.map(formatKey), ...pointers].join('\n');
}

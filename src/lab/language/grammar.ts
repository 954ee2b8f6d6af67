import type { Command } from '../../feature/command.ts';

/** A keyword, a choice of keywords or a value, in its place in a command. */
export interface Slot {
  /** As the usage has it: `show`, `down|up`, `TARGET`. */
  readonly name: string;
  /** Empty for a value. */
  readonly keywords: readonly string[];
  readonly optional: boolean;
  readonly repeats: boolean;
}

export interface Option {
  /** `-c`, `--seed`, `+tcp`, `@SERVER`. */
  readonly name: string;
  readonly takesValue: boolean;
  readonly optional: boolean;
}

interface Grammar {
  readonly slots: readonly Slot[];
  readonly options: readonly Option[];
}

const ELEMENT = /\[([^\]]*)\](\.\.\.)?|--?[a-z]\S* \S+|\S+/g;
const grammars = new WeakMap<Command, Grammar>();

function parseUsage(usage: string): Grammar {
  const slots: Slot[] = [];
  const options: Option[] = [];
  for (const [whole, bracketed, dots] of usage.matchAll(ELEMENT)) {
    const optional = bracketed !== undefined;
    const [first, value] = (bracketed ?? whole).split(' ');
    const name = first.replace(/\.\.\.$/, '');
    if (/^[-+@]/.test(name)) {
      options.push({ name, takesValue: value !== undefined, optional });
    } else {
      const keywords = /^[a-z]/.test(name) ? name.split('|') : [];
      slots.push({ name, keywords, optional, repeats: name !== first || dots !== undefined });
    }
  }
  return { slots, options };
}

export function grammarOf(command: Command): Grammar {
  let grammar = grammars.get(command);
  if (!grammar) grammars.set(command, (grammar = parseUsage(command.usage)));
  return grammar;
}

/** The keywords that it starts with: `show ospf neighbors`. */
export function nameOf(command: Command): string {
  const { slots } = grammarOf(command);
  const end = slots.findIndex((slot) => slot.keywords.length === 0 || slot.optional);
  return slots
    .slice(0, end < 0 ? undefined : end)
    .map((slot) => slot.name)
    .join(' ');
}

/** It writes a real file, and does nothing in the lab. */
export function onlySaves(command: Command): boolean {
  return command.on === 'lab' && nameOf(command).split(' ').at(-1) === 'save';
}

export function onlyLooks(command: Command): boolean {
  return grammarOf(command).slots[0].name === 'show';
}

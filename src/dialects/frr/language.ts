// The commands of all parts, mode by mode.
import type { Skip } from '../../feature/utility.ts';
import { type Form, Matcher } from './grammar/match.ts';
import { parseUsage, type Word } from './grammar/usage.ts';
import { CONFIG, EXEC } from './modes.ts';
import { type Command, isKnownTo, type Mode } from './part.ts';
import { PARTS } from './parts.ts';
import { savingCommands } from './saving.ts';

/** A command, or its `no` form. */
export interface CommandForm extends Form {
  readonly command: Command;
  readonly negated: boolean;
}

export const LIST: Command = { mode: [], usage: 'list', help: 'Print command list' };
export const END: Command = { mode: [], usage: 'end', help: 'End current mode and change to enable mode' };
export const DO: Command = { mode: [], usage: 'do LINE...', help: 'Run a command of the enable mode' };
const EXIT: Command = {
  mode: [],
  usage: '<exit|quit>',
  help: 'Exit current mode and down to previous mode',
  exits: true,
};

/** As in FRR. */
const MAX_WORDS = 256;

let declared: Command[] | undefined;
let keywords: ReadonlySet<string> | undefined;
const matchers = new Map<Mode, Map<string | undefined, Matcher<CommandForm>>>();

function formsOf(command: Command): CommandForm[] {
  const { usage, run, undo, skipped } = command;
  const forms =
    undo && !run && !command.enters ? [] : [{ command, negated: false, usage: parseUsage(usage, false) }];
  if (undo || skipped) forms.push({ command, negated: true, usage: parseUsage(`no ${usage}`, true) });
  if (!skipped) return forms;
  // Such a command takes any tail, so `ipv6` would otherwise swallow every mistaken line that begins with `ip`.
  keywords ??= new Set(declared!.flatMap((each) => each.usage.match(/(?<![$\w.-])[a-z][\w-]*/g) ?? []));
  return forms.map((form) => ({ ...form, wholeWords: keywords }));
}

function commandsOf(mode: Mode): Command[] {
  declared ??= [
    ...PARTS.flatMap((part) => part.commands().map((command) => ({ daemon: part.daemon, ...command }))),
    ...savingCommands(),
  ];
  const own = declared.filter((command) => [command.mode].flat().includes(mode));
  const emulatedFirst = own.toSorted((a, b) => Number(Boolean(a.skipped)) - Number(Boolean(b.skipped)));
  return [...emulatedFirst, LIST, EXIT, ...(mode === EXEC ? [] : [END, DO])];
}

/** With `daemon`, only the commands that this one knows. */
export function matcherOf(mode: Mode, daemon?: string): Matcher<CommandForm> {
  if (!matchers.has(mode)) matchers.set(mode, new Map());
  const ofMode = matchers.get(mode)!;
  if (!ofMode.has(daemon)) {
    const commands = commandsOf(mode).filter(
      (command) => daemon === undefined || isKnownTo(daemon, command.daemon),
    );
    ofMode.set(daemon, new Matcher(commands.flatMap(formsOf)));
  }
  return ofMode.get(daemon)!;
}

/** The modes in which a line is tried, in turn. */
function fallbacksOf(mode: Mode): Mode[] {
  return mode === CONFIG || !mode.parent ? [mode] : [mode, ...fallbacksOf(mode.parent)];
}

/** Why a line was left out. A refusal is in FRR's words. */
export interface Fault extends Omit<Skip, 'origin'> {
  /** The daemon that the line is for, if that is not running. */
  readonly missing?: string;
}

export interface Found {
  readonly form: CommandForm;
  readonly taken: readonly Word[];
  readonly words: readonly string[];
  /** The mode that knew the line. */
  readonly mode: Mode;
}

const COMPLAINTS = {
  unknown: 'Unknown command',
  ambiguous: 'Ambiguous command',
  incomplete: 'Command incomplete',
};

/** A skipped command is known only by its first words, so `ip route` would pass for a short `ip router`. */
function isGuess({ form, taken, words }: Found): boolean {
  const isCut = ({ token }: Word, index: number): boolean =>
    token.kind === 'keyword' && token.text !== words[index];
  return form.command.skipped !== undefined && taken.some(isCut);
}

/** A comment has none. */
export function wordsOf(line: string): string[] {
  return /^\s*[!#]/.test(line) ? [] : (line.match(/\S+/g) ?? []);
}

export function findCommand(words: readonly string[], current: Mode, daemon?: string): Found | Fault {
  if (words.length > MAX_WORDS)
    return { kind: 'refused', message: `% A line has at most ${MAX_WORDS} words` };
  let complaint: keyof typeof COMPLAINTS = 'unknown';
  let guess: Found | undefined;
  for (const mode of fallbacksOf(current)) {
    const match = matcherOf(mode, daemon).match(words);
    if (typeof match !== 'string') {
      const found = { ...match, words, mode };
      if (!isGuess(found)) return found;
      guess ??= found;
      continue;
    }
    complaint = match;
    if (match !== 'unknown') break;
  }
  if (guess) return guess;
  if (current.otherLines) return notEmulated(current.otherLines, words);
  return { kind: 'refused', message: `% ${COMPLAINTS[complaint]}: ${words.join(' ')}` };
}

export function notEmulated(kind: 'lacking' | 'harmless', words: readonly string[]): Fault {
  if (kind === 'lacking') return { kind, message: `\`${words.join(' ')}\` is not emulated` };
  const command = words.slice(0, words[0] === 'no' || 'show'.startsWith(words[0]) ? 2 : 1).join(' ');
  return {
    kind,
    program: command,
    message: `FRR's \`${command}\` is left out, as it does not touch the network`,
  };
}

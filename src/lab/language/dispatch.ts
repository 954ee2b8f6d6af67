// Tells the lines that are for a node's shell from hoplab's own commands.
import { grammarOf } from './grammar.ts';
import { isVtyshQuery, vtyshLine } from './habits.ts';
import type { Language } from './language.ts';
import { matchCommand, startingWith } from './match.ts';
import { splitWords } from './words.ts';

const KEYWORD = /^(if|for|while|until|case|function|time|export|declare|local|readonly|\[\[)$/;
/** A path, a variable, a group, an assignment or a function's definition. */
const SHELL_START = /^(\.{0,2}\/|[~$({!>]|[A-Za-z_]\w*(\+?=|\[[^\]]*\]=|\s*\(\)))/;
const QUOTED = /"[^"]*"|'[^']*'/g;
/** hoplab's commands that Linux has too, and so are typed with variables and redirections. */
const LINUX_TOO = ['ping', 'traceroute', 'curl', 'dig', 'iperf'];
/** These steps take Linux's options themselves, so one that does not fit is a mistake to name. */
const PROBES = ['ping', 'traceroute'];
const PLAINLY_SHELL = /\$[A-Za-z_({]|\s[\d&]?>|;\s|\s(&&|\|\|)\s/;
/** In a step these are hoplab's words, or short for them. `sh` reaches the shell's. */
const OWN_WORDS = ['set', 'unset', 'wait', 'tr'];

/**
 * Who takes a node's line. `shell` and `hoplab` leave no doubt. With `either`, hoplab's command is meant if the line
 * fits it and the node can run it. With `hoplab first` it is enough that the line fits.
 */
interface Dispatch {
  readonly to: 'shell' | 'hoplab' | 'either' | 'hoplab first';
  /** What the shell would get. */
  readonly script: string;
}

function isCommand(word: string, { commands }: Language): boolean {
  return startingWith(word, commands).some(
    (command) => command.on === 'node' && grammarOf(command).slots[0].keywords.includes(word),
  );
}

function fitsCommand(text: string, { commands }: Language): boolean {
  const words = splitWords(text);
  return startingWith(words[0].text, commands).some((command) => {
    const match = command.on === 'node' ? matchCommand(command, words) : undefined;
    return match !== undefined && match.fault === undefined;
  });
}

/** `sh` is also short for `show`. */
function followsShow(word: string, { commands }: Language): boolean {
  return commands.some(({ usage }) => usage.startsWith(`show ${word.toLowerCase()}`));
}

export function dispatch(line: string, language: Language): Dispatch {
  const [first] = /^[^\s;|&<>]*/.exec(line)!;
  const bare = line.replace(QUOTED, '""');
  const to = (who: Dispatch['to'], script = line): Dispatch => ({ to: who, script });
  const [query, filter = ''] = line.split(/\|(.*)/s).map((part) => part.trim());
  if (isVtyshQuery(query) && !fitsCommand(query, language)) return to('shell', vtyshLine(query, filter));
  if (first === 'sh') {
    const rest = line.slice(first.length).trim();
    if (/^(-|\S+\.sh\b|\.{0,2}\/)/.test(rest)) return to('shell');
    const [word] = rest.split(/\s/);
    const isProgram = language.isProgram(word) || isCommand(word, language);
    if (isProgram || !followsShow(word, language)) return to('hoplab first', rest);
    return dispatch(`show ${rest}`, language);
  }
  if (KEYWORD.test(first) || SHELL_START.test(line)) return to('shell');
  const filters = Array.from(bare.matchAll(/(?<!\|)\|\s*([\w-]+)/g), ([, name]) => name);
  if (filters.some((name) => language.isProgram(name))) return to('shell');
  if (OWN_WORDS.includes(first)) return to('hoplab');
  if (LINUX_TOO.includes(first) && PLAINLY_SHELL.test(bare)) return to('shell');
  if (language.isProgram(first) && !PROBES.includes(first))
    return to(isCommand(first, language) ? 'either' : 'shell');
  if (!isCommand(first, language)) return to('hoplab');
  return to(/[;>]|&&|\|\||\$[\w({]/.test(bare) ? 'hoplab first' : 'hoplab');
}

import { StepError } from '../../feature/command.ts';

export interface Word {
  readonly text: string;
  /** A quoted word is never an option. */
  readonly quoted: boolean;
}

/** A step's line, taken apart. */
export interface Line {
  /** A node's name or a glob; undefined for a lab command. */
  readonly target: string | undefined;
  /** As it was written, without the target. */
  readonly command: string;
  readonly words: readonly Word[];
  readonly background: boolean;
}

const MAX_LINE_LENGTH = 1_000_000;

const TARGET = /^\s*(["']?)([^\s:"']+)\1\s*:/;

/** The text of `say` is prose, with quotes and brackets of its own. Only quotes round all of it are taken off. */
const REMARK = /^say\s+(?:"([^"]*)"|'([^']*)'|(.*))$/s;

/** Where the `[...]` or `{...}` that opens at `start` ends. */
function endOfBrackets(text: string, start: number): number {
  let depth = 0;
  for (let index = start; index < text.length; index++) {
    if ('[{'.includes(text[index])) depth++;
    if (']}'.includes(text[index]) && --depth === 0) return index + 1;
  }
  throw new StepError(`a \`${text[start]}\` is never closed`);
}

/** Splits at spaces, but keeps quoted text and YAML's `[...]` and `{...}` whole. */
export function splitWords(text: string): Word[] {
  const words: Word[] = [];
  const next = /\S+/g;
  for (let match = next.exec(text); match; match = next.exec(text)) {
    const start = match.index;
    const quoted = `"'`.includes(text[start]);
    if (quoted) next.lastIndex = text.indexOf(text[start], start + 1) + 1;
    else if ('[{'.includes(text[start])) next.lastIndex = endOfBrackets(text, start);
    if (next.lastIndex === 0) throw new StepError(`a ${text[start]} is never closed`);
    const whole = text.slice(start, next.lastIndex);
    words.push({ text: quoted ? whole.slice(1, -1) : whole.normalize(), quoted });
  }
  return words;
}

/** A step from the words that another step holds it in: all of it in quotes, or with quotes round some. */
export function joinWords(words: readonly string[]): string {
  const requoted = (word: string): string => (word.includes("'") ? `"${word}"` : `'${word}'`);
  return words
    .map((word, index) => (index > 1 && /^[^[{].*\s/s.test(word) ? requoted(word) : word))
    .join(' ');
}

/** Leaves the command whole, as the shell has its own rules for words. */
export function splitTarget(line: string): Line {
  if (line.length > MAX_LINE_LENGTH) throw new StepError(`a step has at most ${MAX_LINE_LENGTH} characters`);
  const match = TARGET.exec(line);
  const command = line.slice(match?.[0].length).trim();
  return { target: match?.[2].normalize(), command, words: [], background: command.endsWith('&') };
}

/** The command without the `&` that puts it in the background. */
export function foreground({ command, background }: Line): string {
  return background ? command.slice(0, -1) : command;
}

export function splitLine(text: string): Line {
  const line = splitTarget(text);
  const remark = line.target === undefined ? REMARK.exec(foreground(line).trim()) : null;
  if (!remark) return { ...line, words: splitWords(foreground(line)) };
  const prose = { text: remark.slice(1).join(''), quoted: true };
  return { ...line, words: [{ text: 'say', quoted: false }, prose] };
}

/** A quoted word, which is passed over, or else a comment: a line that starts with `#`, or a lone `#` and the rest. */
const QUOTE_OR_COMMENT = /(?<!\S)("[^"]*"|'[^']*')|^#.*|(?<!\S)#(?!\S).*/g;

/** The step in a line that was typed or pasted; empty if there is none. */
export function typedStep(line: string): string {
  const step = line.trim().replace(QUOTE_OR_COMMENT, '$1').trim();
  return step === '?' ? 'help' : step;
}

/** The line without an option and its value. The same text within quotes is passed over. */
export function withoutOption(line: string, option: string): string {
  const quoted = `"[^"]*"|'[^']*'`;
  return line.replace(
    new RegExp(`(?<!\\S)(${quoted})|\\s${option}(?:=|\\s+)(?:${quoted}|[^\\s&]+)`, 'g'),
    '$1',
  );
}

export function isGlob(pattern: string): boolean {
  return /[*?,]/.test(pattern);
}

/** `*` stands for any text and `?` for one character. Time is bounded by the product of the lengths. */
function fitsWildcards(pattern: readonly string[], name: readonly string[]): boolean {
  let [inPattern, inName, afterStar, starTook] = [0, 0, -1, 0];
  while (inName < name.length) {
    if (pattern[inPattern] === '*') {
      afterStar = ++inPattern;
      starTook = inName;
    } else if (pattern[inPattern] === '?' || pattern[inPattern] === name[inName]) {
      inPattern++;
      inName++;
    } else if (afterStar >= 0) {
      inPattern = afterStar;
      inName = ++starTook;
    } else {
      return false;
    }
  }
  return pattern.slice(inPattern).every((character) => character === '*');
}

/** The names that fit a glob, or one of several joined by commas, in their own order. */
export function matchNames(glob: string, names: Iterable<string>): string[] {
  const patterns = glob.split(',').map((pattern) => Array.from(pattern));
  return [...names].filter((name) => patterns.some((pattern) => fitsWildcards(pattern, Array.from(name))));
}

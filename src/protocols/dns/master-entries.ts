// Cuts a master file into entries: the words of a line, or of several lines within parentheses (RFC 1035 §5.1).
import { DnsSyntaxError } from '../../wire/dns/escapes.ts';

export interface Entry {
  /** Where it starts, from 1. */
  readonly line: number;
  /** It starts with a blank, and so has no owner of its own. */
  readonly indented: boolean;
  /** With their quotes and escapes. */
  readonly words: string[];
  /** Why it cannot be read. */
  fault?: string;
}

const MAX_LINE = 200_000;
const TOKEN = /;.*|"(?:[^"\\]|\\.)*"|(?:[^\s"();\\]|\\.)+|\S/gs;
const STRAY = new Map([
  ['"', 'a quoted string is not closed on its line'],
  ['\\', 'the line ends in a backslash. To continue a record on the next line, use parentheses'],
  [')', '`)` has no `(` before it'],
]);

export function* entriesOf(text: string): Generator<Entry> {
  let entry: Entry | undefined;
  let depth = 0;
  for (const [index, line] of text.split(/\r\n?|\n/).entries()) {
    entry ??= { line: index + 1, indented: /^\s/.test(line), words: [] };
    if (line.length > MAX_LINE) entry.fault = `the line is longer than the limit of ${MAX_LINE} characters`;
    for (const token of (line.length > MAX_LINE ? [] : line.match(TOKEN)) ?? []) {
      if (token === '(') depth++;
      else if (token === ')' && depth > 0) depth--;
      else if (STRAY.has(token)) entry.fault ??= STRAY.get(token);
      else if (token[0] === '“') entry.fault ??= 'a string needs straight quotes ("), not curly ones';
      else if (token[0] !== ';') entry.words.push(token);
    }
    if (depth > 0) continue;
    if (entry.words.length > 0 || entry.fault) yield entry;
    entry = undefined;
  }
  if (entry) yield { ...entry, fault: '`(` is never closed' };
}

const MAX_GENERATED = 65_536;
const COUNTER = /\\.|\$(?:\{([-+]?\d{1,9})(?:,(\d{1,2})(?:,([doxX]))?)?\})?/g;
const BASES = { d: 10, o: 8, x: 16, X: 16 };

/** The records of BIND's `$GENERATE 1-9 host$ A 10.0.0.${100}`, from the words after the directive. */
export function* generated([range = '', ...template]: readonly string[]): Generator<string[]> {
  const [, from, to, by = '1'] = /^(\d{1,9})-(\d{1,9})(?:\/([1-9]\d{0,8}))?$/.exec(range) ?? [];
  const [first, last, step] = [from, to, by].map(Number);
  if (!(first <= last) || template.length < 3)
    throw new DnsSyntaxError('expected `$GENERATE FIRST-LAST NAME TYPE DATA`');
  if ((last - first) / step >= MAX_GENERATED)
    throw new DnsSyntaxError(`$GENERATE makes at most ${MAX_GENERATED} records`);
  for (let count = first; count <= last; count += step) {
    const fill = (whole: string, offset = '0', width = '0', base: keyof typeof BASES = 'd'): string =>
      whole[0] === '$' ? (count + Number(offset)).toString(BASES[base]).padStart(Number(width), '0') : whole;
    yield template.map((word) => word.replace(COUNTER, fill));
  }
}

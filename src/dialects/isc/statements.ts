// The syntax that named.conf and dhcpd.conf share: words, strings, blocks in braces, and `include`.
import { distance } from 'fastest-levenshtein';
import type { NodeFile } from '../../feature/tables/files.ts';

const MAX_DEPTH = 32;
const MAX_INCLUDES = 200;
const MAX_TOKENS = 2_000_000;

export interface Place {
  readonly file: NodeFile;
  readonly line: number;
}

/** What keeps a daemon from starting, in its own words. */
export class Fault extends Error {
  constructor(
    readonly place: Place,
    message: string,
  ) {
    super(message);
  }

  /** As the real program prints it. */
  get located(): string {
    return `${this.place.file.path}:${this.place.line}: ${this.message}`;
  }
}

export interface Word extends Place {
  readonly text: string;
  readonly quoted: boolean;
}

export interface Statement extends Place {
  /** Its first word, in lower case. */
  readonly keyword: string;
  /** All of its words, up to its first block. */
  readonly words: readonly Word[];
  readonly block?: readonly Statement[];
  /** The first word after that block. */
  readonly trailer?: Word;
}

interface Syntax {
  /** Matches each comment, as its first group, and each token. */
  readonly tokens: RegExp;
  /** Whether a statement ends with its block, and needs no `;`. */
  readonly blockEnds: boolean;
  open(name: string): NodeFile | undefined;
  /** Is given each statement as soon as it is read. */
  heard?(statement: Statement): void;
}

function* wordsOf(file: NodeFile, { tokens }: Syntax): Generator<Word, undefined> {
  let line = 1;
  let lineEnd = file.text.indexOf('\n');
  for (const { 0: text, 1: comment, index } of file.text.matchAll(tokens)) {
    for (; lineEnd >= 0 && lineEnd < index; line++) lineEnd = file.text.indexOf('\n', lineEnd + 1);
    if (comment !== undefined) continue;
    if (text === '"') throw new Fault({ file, line }, 'unbalanced quotes');
    if (text[0] === '“')
      throw new Fault({ file, line }, 'a string needs straight quotes ("), not curly ones');
    const quoted = text[0] === '"';
    yield { file, line, quoted, text: quoted ? text.slice(1, -1) : text };
  }
}

class Parser {
  private includes = 0;
  private tokens = 0;

  constructor(private readonly syntax: Syntax) {}

  /** Up to the `}` that matches `opening`, or else to the end of the file. */
  statements(input: Iterator<Word, undefined>, depth: number, opening?: Word): Statement[] {
    const statements: Statement[] = [];
    let [words, block, trailer, start]: [Word[], Statement[]?, Word?, Word?] = [[]];
    const finish = (): void => {
      if (!start) return;
      const keyword = words.at(0)?.text.toLowerCase() ?? '';
      const statement = { file: start.file, line: start.line, keyword, words, block, trailer };
      this.syntax.heard?.(statement);
      for (const each of keyword === 'include' ? this.include(statement, depth) : [statement])
        statements.push(each);
      [words, block, trailer, start] = [[], undefined, undefined, undefined];
    };
    for (let word; (word = input.next().value);) {
      if (++this.tokens > MAX_TOKENS)
        throw new Fault(word, `it has more than the limit of ${MAX_TOKENS} words`);
      const mark = word.quoted ? undefined : word.text;
      if (mark === '}') {
        if (start) throw new Fault(word, "missing ';' before '}'");
        if (!opening) throw new Fault(word, "syntax error near '}'");
        return statements;
      }
      if (mark !== ';') start ??= word;
      if (mark === '{') {
        if (depth >= MAX_DEPTH) throw new Fault(word, `blocks are nested more than ${MAX_DEPTH} deep`);
        const inner = this.statements(input, depth + 1, word);
        block ??= inner;
      }
      if (mark === ';' || (mark === '{' && this.syntax.blockEnds)) finish();
      else if (mark !== '{' && block) trailer ??= word;
      else if (mark !== '{') words.push(word);
    }
    if (start)
      throw new Fault(
        trailer ?? start,
        `missing ';' before ${trailer ? `'${trailer.text}'` : 'end of file'}`,
      );
    if (opening) throw new Fault(opening, "this '{' is never closed");
    return statements;
  }

  private include(statement: Statement, depth: number): Statement[] {
    const name = quotedValue(statement);
    if (++this.includes > MAX_INCLUDES)
      throw new Fault(
        statement,
        `more than ${MAX_INCLUDES} files are included. Check that no file includes itself`,
      );
    const file = this.syntax.open(name);
    if (!file) throw new Fault(statement, `open: ${name}: file not found`);
    return this.statements(wordsOf(file, this.syntax), depth);
  }
}

/** Throws a Fault. */
export function parseStatements(file: NodeFile, syntax: Syntax): Statement[] {
  return new Parser(syntax).statements(wordsOf(file, syntax), 0);
}

/** The one word after the keyword, or after so many words. */
export function valueOf(statement: Statement, after = 1): Word {
  const { words, block } = statement;
  const surplus = words.at(after + 1);
  if (surplus || block) throw new Fault(surplus ?? statement, `missing ';' before '${surplus?.text ?? '{'}'`);
  if (words.length <= after) throw new Fault(statement, `'${statement.keyword}' needs a value`);
  return words[after];
}

export function quotedValue(statement: Statement): string {
  const word = valueOf(statement);
  if (!word.quoted) throw new Fault(word, `expected quoted string near '${word.text}'`);
  return word.text;
}

export function blockOf(statement: Statement): readonly Statement[] {
  const { block, trailer, words } = statement;
  if (trailer) throw new Fault(trailer, `missing ';' before '${trailer.text}'`);
  if (!block) throw new Fault(statement, `'{' expected after '${words.at(-1)?.text ?? statement.keyword}'`);
  return block;
}

/** For a list of names, written with blanks between them. */
export function namesIn(text: string): ReadonlySet<string> {
  return new Set(text.trim().split(/\s+/));
}

/** The keyword that a word is, or is surely a slip for. A daemon's many other keywords must not be taken for slips. */
export function slipFor(word: string, keywords: Iterable<string>): string | undefined {
  if (word.endsWith('6')) return undefined;
  return [...keywords].find((keyword) => distance(word, keyword) <= (keyword.length > 8 ? 2 : 1));
}

// POSIX regular expressions, on RE2, which matches in linear time.
import { createRequire } from 'node:module';
import type * as Re2 from 're2js';
import { NotEmulated, Refused } from '../../feature/utility.ts';
import type { Budget } from './limits.ts';

export type Syntax = 'basic' | 'extended' | 'fixed';

const MAX_LENGTH = 10_000;
const TOKEN = /\[\^?\]?(?:\[:[a-z]+:\]|[^\]])*\]|\\.|./gs;

let engine: typeof Re2 | undefined;

export function escapeRegex(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
}

/** In RE2's own syntax. */
export function translate(pattern: string, syntax: Syntax): string {
  if (pattern.length > MAX_LENGTH) throw new Refused(`a pattern has at most ${MAX_LENGTH} characters`, 2);
  if (syntax === 'fixed') return escapeRegex(pattern);
  const tokens = Array.from(pattern.matchAll(TOKEN), ([token]) => token);
  const translated = tokens.map((token, index) => {
    if (token.length > 1 && token.startsWith('[')) return token.replace(/\\(?![ntdsw])/g, '\\\\');
    if (/^\\[1-9]$/.test(token)) throw new NotEmulated('a back-reference within a pattern');
    if (token === '\\<' || token === '\\>') return '\\b';
    if (syntax === 'extended') return token;
    if (/^\\?[(){}|+?]$/.test(token)) return token.length === 2 ? token[1] : `\\${token}`;
    const isFirst = index === 0 || ['\\(', '\\|'].includes(tokens[index - 1]);
    const isLast = index === tokens.length - 1 || ['\\)', '\\|'].includes(tokens[index + 1]);
    const isPlain =
      token === '*'
        ? isFirst || tokens[index - 1] === '^'
        : token === '^'
          ? !isFirst
          : token === '$' && !isLast;
    return isPlain ? `\\${token}` : token;
  });
  return translated.join('');
}

interface Match {
  readonly start: number;
  readonly end: number;
  /** The first is the whole match. */
  readonly groups: readonly string[];
}

export class Regex {
  private readonly compiled: Re2.RE2JS;
  /** Whether a search may read far beyond the match that it gives, as `a|a*b` does. `[0-9]+` does not. */
  private readonly readsOn: boolean;

  /** `source` is in RE2's syntax. POSIX takes the `longest` of the leftmost matches, and Perl the first. */
  constructor(
    source: string,
    private readonly budget?: Budget,
    ignoreCase = false,
    longest = true,
  ) {
    budget?.spend(1000 + 100 * source.length);
    this.readsOn = /[*+{].|\)[*+]$/s.test(source);
    // Loaded on first use, as few scripts need it.
    engine ??= createRequire(import.meta.url)('re2js') as typeof Re2;
    try {
      const { CASE_INSENSITIVE, LONGEST_MATCH } = engine.RE2JS;
      this.compiled = engine.RE2JS.compile(
        source,
        (ignoreCase ? CASE_INSENSITIVE : 0) | (longest ? LONGEST_MATCH : 0),
      );
    } catch (error) {
      throw new Refused((error as Error).message, 2);
    }
  }

  /** A search takes time by the text's length and the pattern's. */
  private spendOn(length: number): void {
    this.budget?.spend(100 + length * (4 + (this.compiled.programSize() >> 2)));
  }

  test(text: string): boolean {
    this.spendOn(text.length);
    return this.compiled.test(text);
  }

  *matches(text: string): Generator<Match> {
    const matcher = this.compiled.matcher(text);
    let last = -1;
    this.spendOn(text.length);
    while (matcher.find()) {
      const [start, end] = [matcher.start(), matcher.end()];
      this.spendOn(this.readsOn ? text.length - end : this.compiled.programSize());
      if (end === last) continue;
      last = end;
      const groups = Array.from(
        { length: matcher.groupCount() + 1 },
        (_, index) => matcher.group(index) ?? '',
      );
      yield { start, end, groups };
    }
  }
}

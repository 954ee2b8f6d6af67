// Regular expressions over AS paths and communities.
import { createRequire } from 'node:module';
import type * as Re2 from 're2js';
import { messageOf } from '../../text/words.ts';
import { parseAsn } from '../../wire/bgp/as-path.ts';
import { Backtracker } from './backtracker.ts';

/** What `_` stands for: the edge of a number. As in FRR it is a group, which back-references must count. */
const BOUNDARY = '(^|[ ,{}()]|$)';
/** An escape or a character class, in which `_` is itself, or else a bare `_`. */
const TOKEN = /\\.|\[\^?\]?(?:\[:\w+:\]|[^\]])*\]|_/g;
const BACK_REFERENCE = /^\\[1-9]$/;
/** A whole AS number in dotted form, with or without its dot escaped. */
const DOTTED_ASN = /(?<=^|[_^ (|])(\d+)\\?\.(\d+)(?=$|[_$ )|])/g;
const MAX_LENGTH = 1000;
/** A route may meet every pattern in turn, so a cache that held fewer than a lab has would never be of use. */
const MAX_PATTERNS = 50_000;
/** Of all patterns together. */
const MAX_VERDICTS = 1_000_000;

let engine: typeof Re2 | undefined;
const patterns = new Map<string, Pattern>();
let verdictCount = 0;

/** Paths are matched as plain numbers, here and on real routers. */
export function withPlainAsns(source: string): string {
  return source.replace(DOTTED_ASN, (written, high, low) => String(parseAsn(`${high}.${low}`) ?? written));
}

function compile(source: string): Re2.RE2JS {
  // Loaded on first use, as few topologies need it; and by `require`, as a schema cannot await.
  engine ??= createRequire(import.meta.url)('re2js') as typeof Re2;
  return engine.RE2JS.compile(source);
}

/** None can hang a run: RE2 takes linear time, and what it cannot do has a budget of steps. */
export class Pattern {
  private readonly expression: { test(text: string): boolean };
  /** Many routes have the same path. */
  private readonly verdicts = new Map<string, boolean>();

  private constructor(written: string) {
    const source = written.replace(TOKEN, (token) => (token === '_' ? BOUNDARY : token));
    const regular = source.replace(TOKEN, (token) => (BACK_REFERENCE.test(token) ? '.' : token));
    const checked = compile(regular);
    this.expression = regular === source ? checked : new Backtracker(source, compile);
  }

  /** Throws if the source is not a valid expression. */
  static of(source: string): Pattern {
    let pattern = patterns.get(source);
    if (pattern) return pattern;
    pattern = new Pattern(source);
    if (patterns.size === MAX_PATTERNS) patterns.clear();
    patterns.set(source, pattern);
    return pattern;
  }

  test(text: string): boolean {
    let verdict = this.verdicts.get(text);
    if (verdict !== undefined) return verdict;
    if (++verdictCount % MAX_VERDICTS === 0) for (const { verdicts } of patterns.values()) verdicts.clear();
    this.verdicts.set(text, (verdict = this.expression.test(text)));
    return verdict;
  }
}

export function patternFault(source: string): string | undefined {
  if (source.length > MAX_LENGTH) return `a regular expression may have at most ${MAX_LENGTH} characters`;
  try {
    Pattern.of(source);
    return undefined;
  } catch (error) {
    const fault = messageOf(error).replace(/^error parsing regexp: |: `.*`$/g, '');
    return `\`${source}\` is not a regular expression: ${fault}`;
  }
}

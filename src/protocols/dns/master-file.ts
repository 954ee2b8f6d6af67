// Reads the records of a master file (RFC 1035 §5, `$TTL` of RFC 2308 §4, and BIND's `$GENERATE`).
import { posix } from 'node:path';
import { InputError, type Problem } from '../../text/problem.ts';
import { noSuch } from '../../text/words.ts';
import { parseData } from '../../wire/dns/data/codec.ts';
import { parsePeriod } from '../../wire/dns/data/fields.ts';
import { RECORD_TYPES } from '../../wire/dns/data/layouts.ts';
import { DnsSyntaxError, unquote } from '../../wire/dns/escapes.ts';
import { type DomainName, parseName } from '../../wire/dns/name.ts';
import { type DnsRecord, MAX_TTL } from '../../wire/dns/record.ts';
import { parseType } from '../../wire/dns/types.ts';
import { entriesOf, type Entry, generated } from './master-entries.ts';

/** Without `$TTL`, as in NSD. BIND repeats the last TTL that was written, so a difference gets a warning. */
const DEFAULT_TTL = 3600;
const MAX_PROBLEMS = 50;
const MAX_INCLUDES = 100;
const MAX_RECORDS = 1_000_000;
/** They are asked for or sent along, but never stored. */
const META_TYPES = new Set(['ANY', 'AXFR', 'IXFR', 'OPT', 'TSIG', 'TKEY']);

interface MasterFile {
  readonly text: string;
  /** Relative to the topology; undefined for text that is written in it. */
  readonly file?: string;
}

interface MasterFileOptions {
  readonly origin: DomainName;
  /** Takes each record. It may throw a DnsSyntaxError, or return a warning. */
  readonly accept: (record: DnsRecord) => string | undefined;
  /** For `$INCLUDE`. Throws an InputError. */
  readonly read: (file: string) => string;
  /**
   * As in BIND: `read` gets a name as it is written, and without `$TTL` a record has the
   * last TTL that was written, or else the SOA's minimum.
   */
  readonly likeBind?: boolean;
}

/** What a record inherits from the lines before it. */
interface Context {
  readonly file: string | undefined;
  origin: DomainName;
  owner: DomainName | undefined;
}

function parseTtl(text = ''): number {
  const ttl = parsePeriod(text);
  if (ttl !== undefined && ttl <= MAX_TTL) return ttl;
  throw new DnsSyntaxError(`expected a TTL such as 3600 or 1h, of at most ${MAX_TTL}, not \`${text}\``);
}

function explainType(word: string | undefined, { indented, words }: Entry): string {
  if (word === undefined) return 'the record has no type';
  if (/^(CH|HS|CS)$/i.test(word)) return `only class IN is served, not ${word}`;
  if (indented && word === words[0] && words.slice(1).some((later) => parseType(later))) {
    return `\`${word}\` is no record type. If it is the record's name, it must start in the first column`;
  }
  return noSuch('record type', word, RECORD_TYPES);
}

class Reader {
  readonly problems: Problem[] = [];
  private defaultTtl: number | undefined;
  private lastTtl: number | undefined;
  private includes = 0;
  private records = 0;
  private errors = 0;

  constructor(private readonly options: MasterFileOptions) {}

  read(text: string, context: Context): void {
    for (const entry of entriesOf(text)) {
      if (this.errors >= MAX_PROBLEMS || this.records > MAX_RECORDS) return;
      const { file } = context;
      try {
        const message = this.readEntry(entry, context);
        if (message && this.problems.length < MAX_PROBLEMS) {
          this.problems.push({ severity: 'warning', file, line: entry.line, message });
        }
      } catch (error) {
        if (!(error instanceof DnsSyntaxError || error instanceof InputError)) throw error;
        this.errors++;
        this.problems.push({ severity: 'error', file, line: entry.line, message: error.message });
      }
    }
  }

  private readEntry(entry: Entry, context: Context): string | undefined {
    if (entry.fault) throw new DnsSyntaxError(entry.fault);
    if (/^(#|\/\/)/.test(entry.words[0])) throw new DnsSyntaxError('a comment starts with `;`');
    if (entry.words[0].toUpperCase() === '$GENERATE') {
      for (const words of generated(entry.words.slice(1)))
        this.readEntry({ ...entry, indented: false, words }, context);
      return undefined;
    }
    if (entry.words[0].startsWith('$')) {
      this.readDirective(entry.words.map(unquote), context);
      return undefined;
    }
    if (++this.records > MAX_RECORDS) throw new DnsSyntaxError(`a zone has at most ${MAX_RECORDS} records`);
    const record = this.readRecord(entry, context);
    return this.options.accept(record) ?? this.doubtAbout(record);
  }

  private doubtAbout({ ttl }: DnsRecord): string | undefined {
    const { lastTtl = DEFAULT_TTL } = this;
    if (this.defaultTtl !== undefined || ttl === lastTtl || this.options.likeBind) return undefined;
    this.defaultTtl = DEFAULT_TTL;
    return `without $TTL, a record that has no TTL gets ${DEFAULT_TTL}. Some servers would give it ${lastTtl}, the last TTL above it. Add a $TTL line`;
  }

  private readDirective([directive, first, ...rest]: string[], context: Context): void {
    const keyword = directive.toUpperCase();
    if (!['$ORIGIN', '$TTL', '$INCLUDE'].includes(keyword)) {
      throw new DnsSyntaxError(
        `there is no directive \`${directive}\`. A zone file can have $ORIGIN, $TTL, $INCLUDE and $GENERATE`,
      );
    }
    if (first === undefined || rest.length > (keyword === '$INCLUDE' ? 1 : 0)) {
      throw new DnsSyntaxError(`${keyword} takes one value`);
    }
    if (keyword === '$TTL') this.defaultTtl = parseTtl(first);
    else if (keyword === '$ORIGIN') context.origin = parseName(first, context.origin);
    else this.include(first, parseName(rest[0] ?? '@', context.origin), context);
  }

  private include(name: string, origin: DomainName, context: Context): void {
    if (++this.includes > MAX_INCLUDES) {
      throw new DnsSyntaxError(
        `more than ${MAX_INCLUDES} files are included. Check that no file includes itself`,
      );
    }
    const file =
      posix.isAbsolute(name) || this.options.likeBind
        ? name
        : posix.join(posix.dirname(context.file ?? ''), name);
    this.read(this.options.read(file), { file, origin, owner: context.owner });
  }

  private readRecord(entry: Entry, context: Context): DnsRecord {
    const { words } = entry;
    let next = 0;
    if (!entry.indented) context.owner = parseName(unquote(words[next++]), context.origin);
    let ttl: number | undefined;
    // The TTL and the class are both optional, and come in either order.
    for (; next < words.length; next++) {
      if (ttl === undefined && /^-?\d/.test(words[next])) ttl = parseTtl(words[next]);
      else if (!/^(IN|CLASS1)$/i.test(words[next])) break;
    }
    const type = parseType(words[next] ?? '');
    if (!type || META_TYPES.has(type)) throw new DnsSyntaxError(explainType(words[next], entry));
    if (!context.owner)
      throw new DnsSyntaxError('the first record needs an owner, such as `@`, in the first column');
    this.lastTtl = ttl ?? this.lastTtl;
    const data = parseData(type, words.slice(next + 1), context.origin);
    const { likeBind } = this.options;
    if (likeBind && type === 'SOA') this.lastTtl ??= Math.min(Number(data.split(' ').at(-1)), MAX_TTL);
    ttl ??= this.defaultTtl ?? (likeBind ? this.lastTtl : undefined) ?? DEFAULT_TTL;
    return { name: context.owner, ttl, type, data };
  }
}

/** Hands each record to `accept`, and returns what was wrong, by file and line. */
export function readMasterFile({ text, file }: MasterFile, options: MasterFileOptions): Problem[] {
  const reader = new Reader(options);
  reader.read(text, { file, origin: options.origin, owner: undefined });
  return reader.problems;
}

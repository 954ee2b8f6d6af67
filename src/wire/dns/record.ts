// Resource records. Their data is kept as dig prints it, and one table says how each type is read and sent.
import { isUtf8 } from 'node:buffer';
import { isIPv4, isIPv6, SocketAddress } from 'node:net';
import type dnsPacket from 'dns-packet';
import types from 'dns-packet/types.js';
import { DnsSyntaxError, quote, unescapeBytes } from './escapes.ts';
import { type DomainName, parseName } from './name.ts';
import { codecs } from './packet.ts';
import { withLength } from './stream.ts';

export interface DnsRecord {
  readonly name: DomainName;
  /** In seconds. */
  readonly ttl: number;
  /** Such as `MX`, or `TYPE65280` for one without a name. */
  readonly type: string;
  readonly data: string;
}

/** One field of a record's data: as written in a file, as printed, and as dns-packet has it. */
interface FieldKind {
  readonly expected: string;
  parse(written: string, origin: DomainName): string | undefined;
  toPacket(printed: string): unknown;
  fromPacket(value: never): string;
}

const MAX_UINT32 = 2 ** 32 - 1;
/** RFC 2181 §8. */
export const MAX_TTL = 2 ** 31 - 1;
const MAX_STRING = 255;
/** A record must fit in a message, beside the header and a question. */
const MAX_DATA = 64_000;
const SECONDS_IN: Record<string, number> = { '': 1, s: 1, m: 60, h: 3600, d: 86_400, w: 604_800 };

/** Seconds, from `3600` or `1h30m`. */
export function parsePeriod(text: string): number | undefined {
  if (!/^\d+(?:[smhdw]\d+)*[smhdw]?$/i.test(text)) return undefined;
  const parts = [...text.toLowerCase().matchAll(/(\d+)(\D?)/g)];
  return parts.reduce((sum, [, amount, unit]) => sum + Number(amount) * SECONDS_IN[unit], 0);
}

function numeric(expected: string, max: number, read: (text: string) => number | undefined): FieldKind {
  const parse = (written: string): string | undefined => {
    const value = read(written);
    return value !== undefined && value <= max ? String(value) : undefined;
  };
  return { expected, parse, toPacket: Number, fromPacket: String };
}

function integer(max: number): FieldKind {
  return numeric(`a number up to ${max}`, max, (text) => (/^\d+$/.test(text) ? Number(text) : undefined));
}

function word(expected: string, parse: (text: string) => string | undefined): FieldKind {
  const fromPacket = (value: string): string => {
    const printed = parse(value);
    if (printed === undefined) throw new DnsSyntaxError(`expected ${expected}`);
    return printed;
  };
  return { expected, parse, toPacket: String, fromPacket };
}

function unquote(printed: string): Buffer {
  return unescapeBytes(printed.slice(1, -1));
}

const NAME: FieldKind = {
  expected: 'a domain name',
  parse: parseName,
  toPacket: String,
  fromPacket: (value: string) => value.toLowerCase(),
};
const UINT16 = integer(65_535);
const PERIOD = numeric('a time, such as 3600 or 1h', MAX_UINT32, parsePeriod);
const IPV4 = word('an IPv4 address', (text) => (isIPv4(text) ? text : undefined));
const IPV6 = word('an IPv6 address', (address) =>
  isIPv6(address) && !address.includes('%')
    ? new SocketAddress({ address, family: 'ipv6' }).address
    : undefined,
);
const TAG = word('a tag, such as issue', (text) => (/^[a-z\d]{1,255}$/i.test(text) ? text : undefined));
const STRING: FieldKind = {
  expected: `a string of at most ${MAX_STRING} bytes (write a longer one as several)`,
  parse(written) {
    const bytes = unescapeBytes(written);
    return bytes.length <= MAX_STRING ? quote(bytes) : undefined;
  },
  toPacket: unquote,
  fromPacket: quote,
};
const LONG_STRING: FieldKind = {
  expected: 'a string in UTF-8',
  parse(written) {
    const bytes = unescapeBytes(written);
    return isUtf8(bytes) ? quote(bytes) : undefined;
  },
  toPacket: (printed) => unquote(printed).toString(),
  fromPacket: (value: string) => quote(Buffer.from(value)),
};

/** One value, a list of them, or fields under dns-packet's names. */
type Layout = { one: FieldKind } | { many: FieldKind } | { fields: Record<string, FieldKind> };

const LAYOUTS = new Map<string, Layout>([
  ['A', { one: IPV4 }],
  ['AAAA', { one: IPV6 }],
  ['CAA', { fields: { flags: integer(255), tag: TAG, value: LONG_STRING } }],
  ['CNAME', { one: NAME }],
  ['MX', { fields: { preference: UINT16, exchange: NAME } }],
  ['NS', { one: NAME }],
  ['PTR', { one: NAME }],
  [
    'SOA',
    {
      fields: {
        mname: NAME,
        rname: NAME,
        serial: integer(MAX_UINT32),
        refresh: PERIOD,
        retry: PERIOD,
        expire: PERIOD,
        minimum: PERIOD,
      },
    },
  ],
  ['SRV', { fields: { priority: UINT16, weight: UINT16, port: UINT16, target: NAME } }],
  ['TXT', { many: STRING }],
]);

export const RECORD_TYPES: readonly string[] = [...LAYOUTS.keys()];

/** Today's clients ask for these, but dns-packet has no names for them. */
const NEWER_TYPES: Partial<Record<string, number>> = { SVCB: 64, HTTPS: 65, URI: 256 };

export function typeNumber(type: string): number {
  return NEWER_TYPES[type] ?? types.toType(type.replace(/^TYPE(?=\d+$)/, 'UNKNOWN_'));
}

function typeName(type: number): string {
  const newer = Object.keys(NEWER_TYPES).find((name) => NEWER_TYPES[name] === type);
  return newer ?? types.toString(type).replace('UNKNOWN_', 'TYPE');
}

/** dns-packet sends the data of an `UNKNOWN_` type as it is. */
export function toPacketType(type: string): string {
  return LAYOUTS.has(type) ? type : `UNKNOWN_${typeNumber(type)}`;
}

export function fromPacketType(type: string): string {
  return LAYOUTS.has(type) ? type : typeName(types.toType(type));
}

/** Any type that has a number, in either case: `mx`, `ANY`, `TYPE15`. */
export function parseType(text: string): string | undefined {
  const type = /^(?:[a-z][a-z\d]*)$/i.test(text) ? typeNumber(text.toUpperCase()) : 0;
  return type > 0 && type <= 0xffff ? typeName(type) : undefined;
}

/** The form of RFC 3597 §5, for a type with no layout here. */
function opaque(bytes: Buffer): string {
  return `\\# ${bytes.length} ${bytes.toString('hex').toUpperCase()}`.trimEnd();
}

function parseOpaque(type: string, [mark, length, ...digits]: readonly string[]): string {
  if (mark !== '\\#') {
    throw new DnsSyntaxError(
      `${type} records can only be written as \`\\# LENGTH HEX\`; those read as text are ${RECORD_TYPES.join(', ')}`,
    );
  }
  const hex = digits.join('');
  if (/[^\da-f]/i.test(hex) || hex.length !== 2 * Number(length)) {
    throw new DnsSyntaxError('expected `\\#`, a length, and that many bytes in hexadecimal');
  }
  const sent = Buffer.from(withLength(Buffer.from(hex, 'hex')));
  try {
    const codec = codecs.record(type);
    const data = codec.decode(sent);
    if (codec.encode(data).equals(sent)) return fromPacketData(type, data as never);
  } catch {
    // Bytes that cannot be read are refused like those that are read wrongly.
  }
  throw new DnsSyntaxError(`these bytes are no ${type} record`);
}

function kindsOf(layout: Layout, count: number): FieldKind[] {
  if ('fields' in layout) return Object.values(layout.fields);
  return 'one' in layout ? [layout.one] : Array.from({ length: Math.max(count, 1) }, () => layout.many);
}

/** A record's data, from the words of a master file without their quotes. Throws a DnsSyntaxError. */
export function parseData(type: string, words: readonly string[], origin: DomainName): string {
  if (words.reduce((size, each) => size + Buffer.byteLength(each) + 1, 0) > MAX_DATA) {
    throw new DnsSyntaxError(`${type}: the data is longer than the limit of ${MAX_DATA} bytes`);
  }
  const layout = LAYOUTS.get(type);
  if (!layout || words[0] === '\\#') return parseOpaque(type, words);
  const kinds = kindsOf(layout, words.length);
  const fields = kinds.map((kind, index) => {
    const written = words.at(index);
    const printed = written === undefined ? undefined : kind.parse(written, origin);
    if (printed !== undefined) return printed;
    const field = 'fields' in layout ? `${type} ${Object.keys(layout.fields)[index]}` : type;
    const found = written === undefined ? 'but the record ends' : `not \`${written.slice(0, 60)}\``;
    throw new DnsSyntaxError(`${field}: expected ${kind.expected}, ${found}`);
  });
  if (words.length > kinds.length) {
    throw new DnsSyntaxError(
      `${type}: \`${words[kinds.length]}\` is one word too many; a comment starts with \`;\``,
    );
  }
  return fields.join(' ');
}

const PRINTED_FIELD = /"(?:[^"\\]|\\.)*"|\S+/g;

export function toPacketRecord({ name, ttl, type, data }: DnsRecord): dnsPacket.Answer {
  return {
    name,
    ttl,
    type: toPacketType(type),
    data: toPacketData(LAYOUTS.get(type), data),
  } as dnsPacket.Answer;
}

function toPacketData(layout: Layout | undefined, data: string): unknown {
  if (!layout) return Buffer.from(data.split(' ')[2] ?? '', 'hex');
  if ('one' in layout) return layout.one.toPacket(data);
  const words = data.match(PRINTED_FIELD) ?? [];
  if ('many' in layout) return words.map((each) => layout.many.toPacket(each));
  const fields = Object.entries(layout.fields);
  return Object.fromEntries(fields.map(([key, kind], index) => [key, kind.toPacket(words[index])]));
}

export function fromPacketRecord(record: Exclude<dnsPacket.Answer, dnsPacket.OptAnswer>): DnsRecord {
  const { name, ttl = 0, type, data } = record;
  return {
    name: name.toLowerCase(),
    ttl: ttl > MAX_TTL ? 0 : ttl,
    type: fromPacketType(type),
    data: fromPacketData(type, data as never),
  };
}

function fromPacketData(type: string, data: never): string {
  const layout = LAYOUTS.get(type);
  if (!layout) return opaque(codecs.record(type).encode(data).subarray(2));
  if ('one' in layout) return layout.one.fromPacket(data);
  if ('many' in layout) return (data as never[]).map((each) => layout.many.fromPacket(each)).join(' ');
  return Object.entries(layout.fields)
    .map(([key, kind]) => kind.fromPacket(data[key]))
    .join(' ');
}

/** The numbers of an SOA record; its times are in seconds. */
export function soaFields(
  soa: DnsRecord,
): Record<'serial' | 'refresh' | 'retry' | 'expire' | 'minimum', number> {
  const [serial, refresh, retry, expire, minimum] = soa.data.split(' ').slice(2).map(Number);
  return { serial, refresh, retry, expire, minimum };
}

/** The SOA as a negative answer has it, with the time for which that may be cached (RFC 2308 §3). */
export function negativeSoa(soa: DnsRecord): DnsRecord {
  return { ...soa, ttl: Math.min(soa.ttl, soaFields(soa).minimum) };
}

/** The host that an NS, MX or SRV record points to. */
export function targetOf({ type, data }: DnsRecord): DomainName | undefined {
  return type === 'NS' || type === 'MX' || type === 'SRV' ? data.slice(data.lastIndexOf(' ') + 1) : undefined;
}

// The schemas that settings and command arguments are made of. They take values as people type them.
import * as z from 'zod';
import { END_OF_TIME, formatDuration, MILLISECOND, type Nanos } from '../sim/time.ts';
import { type Assigned, subnetOf } from '../stack/devices/device.ts';
import { nearest, noSuch } from '../text/words.ts';
import {
  type Address,
  formatAddress,
  formatPrefix,
  type Ipv4,
  type Ipv4Prefix,
  networkOf,
  parseAddress,
  parseCidr,
  parseIp,
  parseIpCidr,
  parseMask,
  type Prefix,
  type PrefixOf,
} from '../wire/address.ts';
import { parseDscp } from '../wire/diffserv.ts';
import { type Mac, parseMac } from '../wire/ethernet.ts';
import { type Ipv6Prefix, parseIpv6Cidr } from '../wire/ipv6-address.ts';
import { entriesOf, isMapping } from './document.ts';
import { parseBandwidth, parseByteCount, parseDuration, parseNumber, parseRatio } from './units.ts';

export type Field<Value> = z.ZodType<Value>;

/** What a field's parser returns when it can say more than "expected ...". */
export class Refusal {
  constructor(readonly message: string) {}
}

/** What each scalar takes, in words. */
export const SCALARS = z.registry<{ expected: string }>();

/** A scalar, read from its text. `editor` is its part of the JSON Schema. */
export function scalar<Value>(
  expected: string,
  parse: (text: string) => Value | Refusal | undefined,
  editor: Record<string, unknown> = { type: ['string', 'number'] },
): Field<Value> {
  const read = (input: unknown): Value | Refusal => {
    if (input === undefined || input === null) return new Refusal(`the value is missing. Write ${expected}.`);
    if (typeof input === 'object') {
      return new Refusal(`expected ${expected}, not a ${Array.isArray(input) ? 'list' : 'map'}`);
    }
    const written = `${input as string | number | boolean}`;
    return parse(written) ?? new Refusal(`expected ${expected}, not \`${written}\``);
  };
  return z
    .transform((input, context) => {
      const value = read(input);
      if (!(value instanceof Refusal)) return value;
      // A union asks each branch that refused a list or a map what it takes.
      const params = typeof input === 'object' && input !== null ? { takes: expected } : undefined;
      context.issues.push({ code: 'custom', message: value.message, input, params });
      return z.NEVER;
    })
    .register(z.globalRegistry, editor)
    .register(SCALARS, { expected });
}

function within(value: number | undefined, min: number, max: number): number | undefined {
  return value !== undefined && value >= min && value <= max ? value : undefined;
}

export function text(): Field<string> {
  return scalar('text', (written) => written, { type: ['string', 'number', 'boolean'] });
}

const TRUTH = new Map([
  ['true', true],
  ['yes', true],
  ['on', true],
  ['false', false],
  ['no', false],
  ['off', false],
]);

export function boolean(): Field<boolean> {
  return scalar('true or false', (written) => TRUTH.get(written.toLowerCase()), { type: 'boolean' });
}

export function number(min: number, max: number): Field<number> {
  const editor = { type: 'number', minimum: min, maximum: max };
  return scalar(
    `a number from ${min} to ${max}`,
    (written) => within(parseNumber(written), min, max),
    editor,
  );
}

export function integer(min: number, max: number): Field<number> {
  const parse = (written: string): number | undefined => {
    const value = within(parseNumber(written), min, max);
    return Number.isInteger(value) ? value : undefined;
  };
  return scalar(`a whole number from ${min} to ${max}`, parse, {
    type: 'integer',
    minimum: min,
    maximum: max,
  });
}

export function port(): Field<number> {
  return integer(1, 65_535);
}

export function duration(min: Nanos = 0, max: Nanos = END_OF_TIME): Field<Nanos> {
  return scalar('a time with its unit, such as 10ms or 5s', (written) => {
    const value = parseDuration(written);
    if (value === undefined || (value >= min && value <= max)) return value;
    const bound = value < min ? `least ${formatDuration(min)}` : `most ${formatDuration(max)}`;
    return new Refusal(`expected at ${bound}, not \`${written}\``);
  });
}

/** Bounds for `milliseconds`. */
export const HOUR_MS = 3_600_000;
export const DAY_MS = 24 * HOUR_MS;

/** A duration for a program, whose times are in milliseconds. So are the bounds. */
export function milliseconds(min = 0, max = END_OF_TIME / MILLISECOND): Field<number> {
  return duration(min * MILLISECOND, max * MILLISECOND).transform((time) => time / MILLISECOND);
}

/** In bits a second. */
export function bandwidth(): Field<number> {
  return scalar('a rate with its unit, such as 100Mbps', (written) =>
    within(parseBandwidth(written), 1, 1e15),
  );
}

export function byteCount(min: number, max: number): Field<number> {
  return scalar(`from ${min} to ${max} bytes`, (written) => within(parseByteCount(written), min, max));
}

export function probability(): Field<number> {
  return scalar('a probability, such as 1% or 0.01', (written) => {
    const bare = parseNumber(written) ?? 0;
    if (bare <= 1 || bare > 100) return within(parseRatio(written), 0, 1);
    return new Refusal(`a probability is at most 1, not \`${written}\`; did you mean \`${written}%\`?`);
  });
}

export function dscp(): Field<number> {
  return scalar('a DSCP: ef, af11 to af43, cs0 to cs7, or a number up to 63', parseDscp);
}

/** A number is the whole byte, as ping and iperf3 take it. A name is a DSCP's. */
export function typeOfService(): Field<number> {
  return scalar('a byte such as 0xb8, or a DSCP such as ef, af41 or cs1', (written) => {
    const byte = parseNumber(written);
    if (byte !== undefined) return Number.isInteger(byte) ? within(byte, 0, 255) : undefined;
    const named = parseDscp(written);
    return named && named << 2;
  });
}

/** Why `parseCidr` cannot read this, if its dotted mask is the cause. */
export function maskRefusal(written: string): Refusal | undefined {
  const [, dotted = ''] = /[\s/]([\d.]+)$/.exec(written.trim()) ?? [];
  const mask = parseAddress(dotted);
  if (mask === undefined || parseMask(dotted) !== undefined) return undefined;
  const inverse = parseMask(formatAddress(~mask >>> 0));
  return new Refusal(
    inverse === undefined
      ? `\`${dotted}\` is not a mask: all its ones must come before its zeros`
      : `\`${dotted}\` is a wildcard mask. Write the prefix length, \`/${inverse}\`.`,
  );
}

export function address(): Field<Ipv4> {
  return scalar('an IPv4 address, such as 10.0.1.1', (written) => parseAddress(written.trim()));
}

export function anyAddress(): Field<Address> {
  return scalar('an address, such as 10.0.1.1 or 2001:db8::1', (written) => parseIp(written.trim()));
}

function readPrefix<Kind extends Address>(
  written: string,
  cidr: Assigned<Kind> | undefined,
): PrefixOf<Kind> | Refusal | undefined {
  if (!cidr) return maskRefusal(written);
  const value = subnetOf(cidr);
  if (networkOf(value) === cidr.address) return value;
  return new Refusal(`\`${written}\` has host bits set; did you mean \`${formatPrefix(value)}\`?`);
}

export function prefix(): Field<Ipv4Prefix> {
  return scalar('a prefix, such as 10.0.1.0/24', (written) => readPrefix(written, parseCidr(written.trim())));
}

export function anyPrefix(): Field<Prefix> {
  return scalar('a prefix, such as 10.0.1.0/24 or 2001:db8:1::/64', (written) =>
    readPrefix(written, parseIpCidr(written.trim())),
  );
}

export function ipv6Prefix(): Field<Ipv6Prefix> {
  return scalar('an IPv6 prefix, such as 2001:db8:1::/64', (written) =>
    readPrefix(written, parseIpv6Cidr(written.trim())),
  );
}

export function mac(): Field<Mac> {
  return scalar('a MAC address, such as 02:00:00:00:00:01', parseMac);
}

function wordAmong<Word extends string>(words: readonly Word[], written: string): Word | Refusal {
  const bare = (word: string): string => word.toLowerCase().replace(/[\s_-]/g, '');
  const word = words.find((each) => bare(each) === bare(written));
  if (word !== undefined) return word;
  const guess = nearest(written, words);
  const hint = guess ? `; did you mean \`${guess}\`?` : '';
  return new Refusal(`expected one of ${words.join(', ')}, not \`${written}\`${hint}`);
}

/** One of a few words, in any letter case, and with or without its hyphens. */
export function oneOf<const Word extends string>(words: readonly Word[]): Field<Word> {
  return scalar(`one of ${words.join(', ')}`, (written) => wordAmong(words, written), { enum: words });
}

/** The names that the file being checked declares. */
export interface DeclaredNames {
  readonly node: ReadonlySet<string>;
  readonly segment: ReadonlySet<string>;
  /** The link `a-b`, by its other name `b-a`. */
  readonly aliases?: ReadonlyMap<string, string>;
  readonly routeSources?: readonly string[];
}

let declared: DeclaredNames | undefined;

/** Runs a synchronous parse in which `nodeName` and `segmentName` know what exists. */
export function withDeclaredNames<Result>(names: DeclaredNames, parse: () => Result): Result {
  declared = names;
  try {
    return parse();
  } finally {
    declared = undefined;
  }
}

function reference(kind: 'node' | 'segment'): Field<string> {
  return scalar(`a ${kind}'s name`, (written) => {
    const alias = kind === 'segment' ? declared?.aliases?.get(written.normalize()) : undefined;
    const name = alias ?? written.normalize();
    const names = declared?.[kind];
    return !names || names.has(name) ? name : new Refusal(noSuch(kind, name, names));
  });
}

export function nodeName(): Field<string> {
  return reference('node');
}

export function segmentName(): Field<string> {
  return reference('segment');
}

/** One of the features' `routeSources`. */
export function routeSourceName(): Field<string> {
  const parse = (written: string): string | Refusal | undefined => {
    const names = declared?.routeSources;
    return names ? wordAmong(names, written) : written;
  };
  return scalar('a source of routes, such as connected or static', parse, { type: 'string' });
}

/** A map with these keys and no others. Left empty, it is `{}`. */
export function section<Shape extends z.ZodRawShape>(shape: Shape): Field<z.output<z.ZodObject<Shape>>> {
  return z.preprocess((input) => (input === null ? {} : input), z.strictObject(shape));
}

/** A section that may also be `true`, for all its defaults, or `false`. */
export function switchable<Shape extends z.ZodRawShape>(
  shape: Shape,
): Field<z.output<z.ZodObject<Shape>> | false> {
  const expand = (input: unknown): unknown => {
    const truth = typeof input === 'string' ? (TRUTH.get(input.toLowerCase()) ?? input) : input;
    return truth === true || truth === null ? {} : truth;
  };
  const off = z.literal(false).meta({ const: undefined, type: 'boolean' });
  return z.preprocess(expand, z.union([z.strictObject(shape), off]));
}

/** A list. One item may be written without its brackets. */
export function listOf<Item>(item: Field<Item>): Field<Item[]> {
  const wrap = (input: unknown): unknown => {
    if (input === null) return [];
    return input === undefined || Array.isArray(input) ? input : [input];
  };
  return z.preprocess(wrap, z.array(item));
}

/** A map whose keys the user chooses, in the file's order. */
export function mapOf<Key, Value>(key: Field<Key>, value: Field<Value>): Field<Map<Key, Value>> {
  const toMap = (input: unknown, context: z.core.$RefinementCtx): unknown => {
    if (!isMapping(input)) return input === null ? new Map() : input;
    // One key may have two spellings, as area `1` and `0.0.0.1`, and the later would silently win.
    const spellings = new Map<Key | undefined, string>();
    for (const [written] of entriesOf(input)) {
      const meant = key.safeParse(written).data;
      const earlier = meant === undefined ? undefined : spellings.get(meant);
      spellings.set(meant, written);
      if (earlier === undefined) continue;
      const message = `\`${written}\` is already written, as \`${earlier}\``;
      context.issues.push({ code: 'custom', message, input: written, path: [written] });
    }
    return new Map(entriesOf(input));
  };
  return z.preprocess(toMap, z.map(key, value));
}

// Plain data is what JSON holds, and also undefined, the infinities, NaN, bigint, Map, Set and Uint8Array.
// It is packed as JSON on one line, in which those others are `{ "$": kind, "value": ... }`.
import { fromHex, toHex } from './text.ts';

interface Tagged {
  readonly $: string;
  readonly value?: unknown;
}

const UNDEFINED = '{"$":"undefined"}';

const MAX_DEPTH = 1000;

type Fields = Record<string, unknown>;

// JSON's own replacer and reviver would do the two walks below, but at several times the cost.

/** The value as JSON can hold it. Only what needs a tag inside it is copied. */
function tagged(value: unknown, depth: number): unknown {
  if (value === undefined) return { $: 'undefined' };
  if (typeof value === 'number')
    return Number.isFinite(value) ? value : { $: 'number', value: String(value) };
  if (typeof value === 'bigint') return { $: 'bigint', value: String(value) };
  if (typeof value !== 'object' || value === null) return value;
  if (depth > MAX_DEPTH) throw new TypeError(`the data is circular, or more than ${MAX_DEPTH} deep`);
  if (Array.isArray(value)) return taggedItems(value, depth + 1);
  if (value instanceof Uint8Array) return { $: 'bytes', value: toHex(value) };
  if (value instanceof Map) return { $: 'map', value: taggedItems([...value], depth + 1) };
  if (value instanceof Set) return { $: 'set', value: taggedItems([...value], depth + 1) };
  return 'toJSON' in value && typeof value.toJSON === 'function'
    ? value
    : taggedFields(value as Fields, depth + 1);
}

function taggedItems(items: unknown[], depth: number): unknown[] {
  let copy: unknown[] | undefined;
  for (let index = 0; index < items.length; index++) {
    const item = tagged(items[index], depth);
    if (item !== items[index]) (copy ??= [...items])[index] = item;
  }
  return copy ?? items;
}

/** A field that is undefined is left out, as in JSON. */
function taggedFields(fields: Fields, depth: number): object {
  let copy: Fields | undefined;
  for (const key in fields) {
    if (key === '$') return { $: 'object', value: taggedItems(Object.entries(fields), depth) };
    const field = fields[key];
    if (field === undefined || typeof field === 'string' || Number.isFinite(field)) continue;
    const item = tagged(field, depth);
    if (item !== field) (copy ??= { ...fields })[key] = item;
  }
  return copy ?? fields;
}

/** For what has just been parsed, which it may change. */
function untagged(item: unknown): unknown {
  if (typeof item !== 'object' || item === null) return item;
  if (Array.isArray(item)) return item.map(untagged);
  const fields = item as Fields;
  for (const key in fields) if (typeof fields[key] === 'object') fields[key] = untagged(fields[key]);
  if (!('$' in item)) return item;
  const { $: kind, value } = item as Tagged;
  if (kind === 'bytes') return fromHex(value as string);
  if (kind === 'number') return Number(value);
  if (kind === 'bigint') return BigInt(value as string);
  if (kind === 'map') return new Map(value as [unknown, unknown][]);
  if (kind === 'set') return new Set(value as unknown[]);
  return kind === 'object' ? Object.fromEntries(value as [string, unknown][]) : undefined;
}

/** Plain data as one line of text. */
export function pack(value: unknown): string {
  return value === undefined ? UNDEFINED : (JSON.stringify(tagged(value, 0)) ?? UNDEFINED);
}

/** The reverse of `pack`. Throws on text that is not JSON. */
export function unpack(text: string): unknown {
  // The commonest answer of all.
  if (text === UNDEFINED) return undefined;
  const parsed: unknown = JSON.parse(text);
  return text.includes('{"$":') ? untagged(parsed) : parsed;
}

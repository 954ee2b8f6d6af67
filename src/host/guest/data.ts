// Plain data is what JSON holds, and also undefined, the infinities, NaN, bigint, Map, Set and Uint8Array.
// It is packed as JSON on one line, in which those others are `{ "$": kind, "value": ... }`.
import { fromHex, toHex } from './text.ts';

interface Tagged {
  readonly $: string;
  readonly value?: unknown;
}

const UNDEFINED = '{"$":"undefined"}';

/** Deeper than this, `isJson` leaves it to `JSON.stringify` to find a cycle. */
const MAX_DEPTH = 64;

/** Most values need no tags, and JSON is several times as fast without a replacer. */
function isJson(value: unknown, depth: number): boolean {
  if (typeof value === 'number') return Number.isFinite(value);
  if (typeof value !== 'object') return typeof value === 'string' || typeof value === 'boolean';
  if (value === null) return true;
  if (depth > MAX_DEPTH) return false;
  if (Array.isArray(value)) {
    for (const item of value) if (!isJson(item, depth + 1)) return false;
    return true;
  }
  if (value instanceof Map || value instanceof Set || value instanceof Uint8Array) return false;
  for (const key in value) {
    const item = (value as Record<string, unknown>)[key];
    if (key === '$' || (item !== undefined && !isJson(item, depth + 1))) return false;
  }
  return true;
}

function tag(this: Record<string, unknown>, key: string, value: unknown): unknown {
  // Read from the holder, since a Buffer has turned itself into JSON by now.
  const original = this[key];
  if (original instanceof Uint8Array) return { $: 'bytes', value: toHex(original) };
  if (value === undefined) return Array.isArray(this) ? { $: 'undefined' } : undefined;
  if (typeof value === 'number' && !Number.isFinite(value)) return { $: 'number', value: String(value) };
  if (typeof value === 'bigint') return { $: 'bigint', value: String(value) };
  if (value instanceof Map) return { $: 'map', value: [...value] };
  if (value instanceof Set) return { $: 'set', value: [...value] };
  if (typeof value === 'object' && value !== null && '$' in value) {
    return { $: 'object', value: Object.entries(value) };
  }
  return value;
}

function untag(_key: string, item: unknown): unknown {
  if (typeof item !== 'object' || item === null || !('$' in item)) return item;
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
  if (isJson(value, 0)) return JSON.stringify(value);
  return (value === undefined ? undefined : JSON.stringify(value, tag)) ?? UNDEFINED;
}

/** The reverse of `pack`. Throws on text that is not JSON. */
export function unpack(text: string): unknown {
  // The commonest answer of all, and a reviver is slow.
  if (text === UNDEFINED) return undefined;
  return text.includes('{"$":') ? JSON.parse(text, untag) : JSON.parse(text);
}

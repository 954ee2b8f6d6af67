// What Jepsen's operations mean in a test of registers.
import type { Kind, Request } from '../history.ts';
import { untagged } from './edn.ts';
import { BadLine, type HistoryEvent, nameOf, valueOf } from './event.ts';
import { lookUp, TYPES } from './jepsen.ts';

const FUNCTIONS = {
  read: 'read',
  get: 'read',
  write: 'write',
  put: 'write',
  cas: 'cas',
  append: 'append',
  delete: 'delete',
} as const;
const ONLY_KEY = 'x';

function isPair(value: unknown): value is [unknown, unknown] {
  return Array.isArray(value) && value.length === 2;
}

/** In a test of independent keys, each value is `[key value]`. */
function keyed(kind: Kind, key: unknown, value: unknown): { key?: string; value: unknown } {
  if (key !== undefined) return { key: nameOf('key', key), value };
  if (!isPair(value) || (kind === 'cas' && !Array.isArray(value[1]))) return { value };
  return { key: nameOf('key', untagged(value[0])), value: value[1] };
}

function requestOf(kind: Kind, key: string, value: unknown): Request {
  if (kind === 'read' || kind === 'delete') return { kind, key };
  if (kind !== 'cas') return { kind, key, value: valueOf('value', value) };
  if (!isPair(value)) throw new BadLine('a cas takes two values, as in [3 0]');
  return { kind, key, expected: valueOf('value', value[0]), value: valueOf('value', value[1]) };
}

export function registerEvents(fields: Record<string, unknown>): HistoryEvent[] {
  const client = nameOf('process', fields.process);
  const type = lookUp('type', fields.type, TYPES);
  if (fields.f === 'txn')
    throw new BadLine('this is a transaction. Use --model list-append or --model rw-register.');
  const kind = lookUp('f', fields.f, FUNCTIONS);
  // Only these two have a value that counts. Any other may have an error in its place.
  const hasValue = type === 'invoke' || (type === 'ok' && kind === 'read');
  const { key, value } = keyed(kind, fields.key, hasValue ? fields.value : undefined);
  if (type === 'invoke') return [{ client, type, request: requestOf(kind, key ?? ONLY_KEY, value) }];
  return [{ client, type, result: hasValue ? valueOf('value', value) : undefined, echo: { kind, key } }];
}

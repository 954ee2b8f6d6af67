// Jepsen's two formats: lines of its log, and EDN maps.
import { parseEDNString } from 'edn-data';
import type { Kind, Request } from '../history.ts';
import { BadLine, type HistoryEvent, nameOf, oneOf, valueOf } from './event.ts';

export const LOG_LINE = /\bjepsen\.util\s+-\s+(\S+)\s+:(\S+)\s+:(\S+)\s+(\S.*)$/;

const TYPES = { invoke: 'invoke', ok: 'ok', fail: 'failed', info: 'unknown' } as const;
const FUNCTIONS = {
  read: 'read',
  get: 'read',
  write: 'write',
  put: 'write',
  cas: 'cas',
  append: 'append',
  delete: 'delete',
} as const;
/** The process that injects faults. It is no client. */
const NEMESIS = 'nemesis';
const ONLY_KEY = 'x';

function parseEdn(text: string): unknown {
  try {
    return parseEDNString(text, { mapAs: 'object', keywordAs: 'string' });
  } catch {
    throw new BadLine('not valid EDN');
  }
}

function lookUp<Table extends object>(field: string, word: unknown, table: Table): Table[keyof Table] {
  return table[oneOf(field, word, Object.keys(table)) as keyof Table];
}

function requestOf(kind: Kind, key: string, value: unknown): Request {
  if (kind === 'read' || kind === 'delete') return { kind, key };
  if (kind !== 'cas') return { kind, key, value: valueOf('value', value) };
  if (!Array.isArray(value) || value.length !== 2) throw new BadLine('a cas takes two values, as in [3 0]');
  return { kind, key, expected: valueOf('value', value[0]), value: valueOf('value', value[1]) };
}

function eventOf(fields: Record<string, unknown>): HistoryEvent | undefined {
  if (fields.process === NEMESIS) return undefined;
  const client = nameOf('process', fields.process);
  const type = lookUp('type', fields.type, TYPES);
  const kind = lookUp('f', fields.f, FUNCTIONS);
  const key = fields.key === undefined ? undefined : nameOf('key', fields.key);
  if (type === 'invoke') return { client, type, request: requestOf(kind, key ?? ONLY_KEY, fields.value) };
  const result = type === 'ok' && kind === 'read' ? valueOf('value', fields.value) : undefined;
  return { client, type, result, echo: { kind, key } };
}

export function parseLogLine(line: string): HistoryEvent | undefined {
  const match = LOG_LINE.exec(line);
  if (!match) throw new BadLine('expected a line like `INFO  jepsen.util - 2 :invoke :write 3`');
  const [, process, type, f, value] = match;
  if (process === `:${NEMESIS}`) return undefined;
  return eventOf({ process, type, f, value: parseEdn(value) });
}

export function parseEdnLine(line: string): HistoryEvent | undefined {
  const fields = line.startsWith('{') && line.endsWith('}') ? parseEdn(line) : undefined;
  if (typeof fields !== 'object' || fields === null)
    throw new BadLine('expected one whole EDN map on the line');
  return eventOf(fields as Record<string, unknown>);
}

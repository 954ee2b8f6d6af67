// Maelstrom's messages, as its doc/protocol.md defines them.
import { isMapping } from '../../feature/document.ts';

export type Body = Readonly<Record<string, unknown>>;

export interface Message {
  readonly src: string;
  readonly dest: string;
  /** Between nodes it may be anything. */
  readonly body: unknown;
  readonly id?: unknown;
}

export const SERVICE_NAMES = ['lin-kv', 'seq-kv', 'lww-kv', 'lin-tso'] as const;
export type ServiceName = (typeof SERVICE_NAMES)[number];

export const ERRORS = {
  timeout: 0,
  'node-not-found': 1,
  'not-supported': 10,
  'temporarily-unavailable': 11,
  'malformed-request': 12,
  crash: 13,
  abort: 14,
  'key-does-not-exist': 20,
  'key-already-exists': 21,
  'precondition-failed': 22,
  'txn-conflict': 30,
} as const;

export function errorName(code: number): string | undefined {
  return Object.entries(ERRORS).find(([, each]) => each === code)?.[0];
}

/** Whether the request certainly had no effect. A code of the node's own says nothing about that. */
export function isDefinite(code: number): boolean {
  return code !== ERRORS.timeout && code !== ERRORS.crash && errorName(code) !== undefined;
}

export function isClient(id: string): boolean {
  return /^c\d+$/.test(id);
}

export function bodyOf({ body }: Message): Body {
  return isMapping(body) ? (body as Body) : {};
}

const LONGEST_QUOTE = 300;

export function shortened(text: string): string {
  return text.length > LONGEST_QUOTE ? `${text.slice(0, LONGEST_QUOTE)}...` : text;
}

const FORM = '{"src": ID, "dest": ID, "body": {...}}';

function faultIn(message: unknown, isKnown: (id: string) => boolean): string | undefined {
  if (!isMapping(message)) return `it is not a JSON object. A message looks like ${FORM}`;
  for (const key of ['src', 'dest']) {
    const id = message[key];
    if (typeof id !== 'string')
      return `its "${key}" is ${JSON.stringify(id) ?? 'missing'}. A message looks like ${FORM}`;
    if (!isKnown(id))
      return `its "${key}" is unknown. It must be the ID of a node or a client, or one of ${SERVICE_NAMES.join(', ')}`;
  }
  return 'body' in message ? undefined : `its "body" is missing. A message looks like ${FORM}`;
}

/** A line of a node's output as a message, or else a sentence that says what is wrong with it. */
export function readMessage(line: string, isKnown: (id: string) => boolean): Message | string {
  let message: unknown;
  try {
    message = JSON.parse(line);
  } catch {
    const advice = `Print one ${FORM} on each line, and send all logging to standard error`;
    return `it printed \`${shortened(line)}\`, which is not JSON. ${advice}`;
  }
  const fault = faultIn(message, isKnown);
  return fault === undefined ? (message as Message) : `it printed \`${shortened(line)}\`, but ${fault}`;
}

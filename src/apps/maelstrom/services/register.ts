// What `read`, `write` and `cas` do to one key, in whichever of the three stores.
import { canonical, toJson } from '../json.ts';
import { type Body, ERRORS, shortened } from '../protocol.ts';

export interface Service {
  /** `now` is in milliseconds. */
  handle(request: Body, client: string, now: number): Body;
}

interface Effect {
  readonly reply: Body;
  /** The key's new value, if one is written. */
  readonly written?: { readonly value: unknown };
}

const NEEDED = new Map([
  ['read', ['key']],
  ['write', ['key', 'value']],
  ['cas', ['key', 'from', 'to']],
]);

export function errorBody(name: keyof typeof ERRORS, text: string): Body {
  return { type: 'error', code: ERRORS[name], text };
}

function refusalOf(request: Body): Body | undefined {
  const needed = NEEDED.get(request.type as string);
  if (!needed) return errorBody('not-supported', `expected read, write or cas, not ${toJson(request.type)}`);
  // JavaScript leaves out an undefined `from`, and Maelstrom takes that for null.
  const missing = needed.find((key) => !(key in request) && key !== 'from');
  if (missing === undefined) return undefined;
  return errorBody('malformed-request', `${shortened(toJson(request))} has no "${missing}"`);
}

/** `current` is undefined if the key does not exist. */
export function applyTo(current: unknown, request: Body): Effect {
  const refusal = refusalOf(request);
  if (refusal) return { reply: refusal };
  if (request.type === 'write') return { reply: { type: 'write_ok' }, written: { value: request.value } };
  const creates = request.type === 'cas' && request.create_if_not_exists === true;
  if (current === undefined && !creates)
    return { reply: errorBody('key-does-not-exist', 'key does not exist') };
  if (request.type === 'read') return { reply: { type: 'read_ok', value: current } };
  if (current === undefined || canonical(current) === canonical(request.from))
    return { reply: { type: 'cas_ok' }, written: { value: request.to } };
  const [found, wanted] = [current, request.from].map((value) => shortened(toJson(value)));
  return { reply: errorBody('precondition-failed', `current value ${found} is not ${wanted}`) };
}

// What the coordinator and the datastores agree on.
import { byteLength, HttpError, type HttpAnswer, type HttpRequest } from '../../../../host/index.ts';

export const PORT = 8080;
const MAX_KEY_BYTES = 1000;
export const MAX_VALUE_BYTES = 2 ** 20;
/** The body of a get that found nothing. */
const NOTHING = '0';
/** Set on a get that found the value `0`, which would otherwise look like nothing. */
const FOUND_HEADER = 'x-found';

type Routes = Record<string, (request: HttpRequest) => HttpAnswer | string | Promise<HttpAnswer | string>>;

export function router(routes: Routes): Routes[string] {
  const byPath = new Map(Object.entries(routes));
  return (request) => {
    const { path, method } = request;
    const route = byPath.get(path);
    if (!route)
      throw new HttpError(404, `there is no such path. The paths are ${Object.keys(routes).join(', ')}`);
    if (method !== 'GET' && method !== 'POST' && method !== 'PUT')
      return { status: 405, headers: { allow: 'GET, POST, PUT' }, body: 'use GET, POST or PUT\n' };
    return route(request);
  };
}

export function badRequest(why: string): never {
  throw new HttpError(400, why);
}

export function keyOf({ query: { key } }: HttpRequest): string {
  if (!key) badRequest('`key` is missing or empty');
  if (byteLength(key) > MAX_KEY_BYTES) badRequest(`\`key\` is longer than ${MAX_KEY_BYTES} bytes`);
  return key;
}

/** From the query, or else the body. */
export function valueOf(request: HttpRequest): string {
  if (request.query.value !== undefined) return request.query.value;
  const { method, headers, body } = request;
  const hasBody = method !== 'GET' && (body !== '' || headers['content-length'] !== undefined);
  return hasBody ? body : badRequest('`value` is missing');
}

export function wholeNumberOf({ query }: HttpRequest, name: string): number | undefined {
  const text = query[name];
  if (text === undefined) return undefined;
  const number = Number(text);
  return /^\d+$/.test(text) && Number.isSafeInteger(number)
    ? number
    : badRequest(`\`${name}\` must be a whole number`);
}

export function emptyAnswer(): string {
  return '';
}

export function answerWith(value: string | null): HttpAnswer | string {
  return value === NOTHING ? { body: value, headers: { [FOUND_HEADER]: 'true' } } : (value ?? NOTHING);
}

export function valueIn({ body, headers }: Pick<HttpRequest, 'body' | 'headers'>): string | null {
  return body === NOTHING && headers[FOUND_HEADER] === undefined ? null : body;
}

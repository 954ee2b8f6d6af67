import { HostError } from '../../guest/errors.ts';
import { emptyFields, HttpError } from './message.ts';

export interface HttpUrl {
  readonly host: string;
  readonly port: number;
  /** The path and the query, as they are sent. */
  readonly target: string;
}

const URL_PARTS =
  /^(?:([a-z][a-z\d+.-]*):\/\/)?(\[[^\s/?#@\]]+\]|[^\s/:?#@]+)(?::(\d{1,5}))?([/?][^#]*)?(?:#.*)?$/i;

function escape(text: string): string {
  if (/^[\w.-]*$/.test(text)) return text;
  // Half a surrogate pair has no UTF-8, and would make it throw.
  return encodeURIComponent(text.replace(/\p{Surrogate}/gu, '\uFFFD'));
}

/** `http://web:8080/a?b`. The scheme may be left out. `ports` has the usual port of each scheme that is taken. */
export function parseUrl(url: string, ports: Readonly<Record<string, number>> = { http: 80 }): HttpUrl {
  const [, written = 'http', host, digits, rest = '/'] = URL_PARTS.exec(url) ?? [];
  const scheme = written.toLowerCase();
  if (!Object.hasOwn(ports, scheme))
    throw new HostError(
      'bad-url',
      `the URL must start with ${Object.keys(ports).join(':// or ')}://, not ${written}://`,
    );
  const port = digits === undefined ? ports[scheme] : Number(digits);
  if (host === undefined || port < 1 || port > 65_535) {
    throw new HostError('bad-url', `\`${url}\` is not a URL, such as http://web:8080/path`);
  }
  return { host, port, target: escapeTarget(rest.startsWith('?') ? `/${rest}` : rest) };
}

/** A path and a query, with escapes for what cannot stand in a request's first line. */
export function escapeTarget(target: string): string {
  return /[^!-~]/.test(target) ? target.replace(/[^!-~]+/g, escape) : target;
}

/** Without the brackets that a URL puts round an IPv6 address, in which `%25` leads the zone (RFC 6874). */
export function bareHost(host: string): string {
  return host.startsWith('[') ? host.slice(1, -1).replace('%25', '%') : host;
}

/** `key=a&value=b%20c`. Values that are undefined are left out. */
export function formatQuery(values: Record<string, string | number | boolean | undefined>): string {
  let query = '';
  for (const name in values) {
    const value = values[name];
    if (value !== undefined) query += `${query && '&'}${escape(name)}=${escape(String(value))}`;
  }
  return query;
}

export function decodePercents(text: string): string {
  try {
    return text.includes('%') ? decodeURIComponent(text) : text;
  } catch {
    throw new HttpError(400, 'the URL has a % escape that is not valid UTF-8');
  }
}

/** Reads a query, or a form's body. Of two values with one name, the later counts. */
export function parseQuery(query: string): Record<string, string | undefined> {
  const values = emptyFields();
  const spaced = query.includes('+') ? query.replaceAll('+', ' ') : query;
  const decode = query.includes('%') ? decodePercents : String;
  for (let start = 0; start < spaced.length;) {
    const next = spaced.indexOf('&', start);
    const pair = spaced.slice(start, next < 0 ? undefined : next);
    start += pair.length + 1;
    const equals = pair.indexOf('=');
    if (equals >= 0) values[decode(pair.slice(0, equals))] = decode(pair.slice(equals + 1));
    else if (pair !== '') values[decode(pair)] = '';
  }
  return values;
}

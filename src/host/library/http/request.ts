// A request, as a server reads it.
import { HttpError, type HttpHeaders, HttpMessage, parseHeaders, persists } from './message.ts';
import { decodePercents, parseQuery } from './url.ts';

const REQUEST_LINE = /^([A-Za-z-]+) (?:http:\/\/[^/\s]+)?([/*][^ \t\r\n]*) HTTP\/1\.([01])\r?\n/;

export class HttpRequest extends HttpMessage {
  /** Decoded, and without the query. */
  readonly path: string;
  readonly query: Record<string, string | undefined>;

  constructor(
    readonly method: string,
    /** The path and the query, as they were sent. */
    readonly target: string,
    /** The client's address. */
    readonly address: string,
    headers: HttpHeaders,
    bytes: Uint8Array,
  ) {
    super(headers, bytes);
    const mark = target.indexOf('?');
    this.path = decodePercents(mark < 0 ? target : target.slice(0, mark));
    this.query = parseQuery(mark < 0 ? '' : target.slice(mark + 1));
  }
}

export interface RequestHead {
  readonly method: string;
  readonly target: string;
  readonly headers: HttpHeaders;
  /** Whether the connection ends after it. */
  readonly last: boolean;
  /** Whether the client waits for a 100 before it sends the body (RFC 9110 §10.1.1). */
  readonly hesitates: boolean;
}

export function parseRequestHead(head: string): RequestHead {
  const parts = REQUEST_LINE.exec(head);
  if (!parts) throw new HttpError(400, 'the first line is not `METHOD /path HTTP/1.1`');
  const minor = parts[3];
  const headers = parseHeaders(head);
  if (minor === '1' && headers.host === undefined) throw new HttpError(400, 'there is no Host header');
  if (headers.host?.includes(',')) throw new HttpError(400, 'there is more than one Host header');
  const hesitates = minor === '1' && headers.expect?.toLowerCase() === '100-continue';
  return { method: parts[1], target: parts[2], headers, last: !persists(minor, headers), hesitates };
}

import { HostError } from '../../guest/errors.ts';
import type { Host } from '../../guest/host.ts';
import type { Payload } from '../../guest/system.ts';
import type { Connection, Listener } from '../../guest/tcp.ts';
import { byteLength } from '../../guest/text.ts';
import {
  formatHeaders,
  HttpError,
  type HttpHeaders,
  HttpMessage,
  isBodiless,
  MAX_BODY_BYTES,
  MAX_HEAD_BYTES,
  parseHeaders,
  persists,
  readBody,
  writeMessage,
} from './message.ts';
import { remembering } from './remembering.ts';
import { decodePercents, parseQuery } from './url.ts';

/** A connection that brings nothing for one to two such spans is closed. */
const IDLE_TIMEOUT = 60_000;
const REQUEST_LINE = /^([A-Za-z-]+) (?:http:\/\/[^/\s]+)?([/*][^ \t\r\n]*) HTTP\/1\.([01])\r?\n/;
const TEXT = 'text/plain; charset=utf-8';
const BYTES = 'application/octet-stream';
const REASONS: Record<number, string | undefined> = {
  200: 'OK',
  201: 'Created',
  202: 'Accepted',
  204: 'No Content',
  301: 'Moved Permanently',
  302: 'Found',
  304: 'Not Modified',
  400: 'Bad Request',
  403: 'Forbidden',
  404: 'Not Found',
  405: 'Method Not Allowed',
  409: 'Conflict',
  413: 'Content Too Large',
  429: 'Too Many Requests',
  431: 'Request Header Fields Too Large',
  500: 'Internal Server Error',
  501: 'Not Implemented',
  502: 'Bad Gateway',
  503: 'Service Unavailable',
  504: 'Gateway Timeout',
};

export function reasonOf(status: number): string {
  return REASONS[status] ?? '';
}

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

export interface HttpAnswer {
  /** 200 by default. */
  readonly status?: number;
  readonly headers?: HttpHeaders;
  readonly body?: Payload;
}

/** Text alone is a 200. An HttpError that it throws gives its status, and any other HostError a 503. */
export type HttpHandler = (request: HttpRequest) => HttpAnswer | string | Promise<HttpAnswer | string>;

export interface HttpServerOptions {
  /** 80 by default. */
  readonly port?: number;
  /** The largest body of a request, in bytes: 16 MiB by default. */
  readonly maxBody?: number;
}

function refusal(error: unknown, status: number): HttpAnswer {
  if (!(error instanceof HostError)) throw error;
  return { status: error instanceof HttpError ? error.status : status, body: `${error.message}\n` };
}

function headOf(
  status: number,
  headers: HttpHeaders | undefined,
  type: string,
  length: number,
  last: boolean,
): string {
  const lines = formatHeaders(headers, {
    'content-type': length > 0 ? type : undefined,
    'content-length': isBodiless(status) ? undefined : String(length),
    connection: last ? 'close' : undefined,
  });
  return `HTTP/1.1 ${status} ${reasonOf(status)}\r\n${lines}`;
}

/** For an answer that is only text. */
const plainHead = remembering((length: number) => headOf(200, undefined, TEXT, length, false));

function respond(connection: Connection, answer: HttpAnswer | string, method: string, last: boolean): void {
  const { status = 200, headers, body = '' } = typeof answer === 'string' ? { body: answer } : answer;
  const length = byteLength(body);
  const head =
    typeof answer === 'string' && !last
      ? plainHead(length)
      : headOf(status, headers, typeof body === 'string' ? TEXT : BYTES, length, last);
  writeMessage(connection, head, isBodiless(status) || method === 'HEAD' ? '' : body);
}

interface RequestHead {
  readonly method: string;
  readonly target: string;
  readonly headers: HttpHeaders;
  /** Whether the connection ends after it. */
  readonly last: boolean;
  /** Whether the client waits for a 100 before it sends the body (RFC 9110 §10.1.1). */
  readonly hesitates: boolean;
}

function parseHead(head: string): RequestHead {
  const parts = REQUEST_LINE.exec(head);
  if (!parts) throw new HttpError(400, 'the first line is not `METHOD /path HTTP/1.1`');
  const minor = parts[3];
  const headers = parseHeaders(head);
  if (minor === '1' && headers.host === undefined) throw new HttpError(400, 'there is no Host header');
  if (headers.host?.includes(',')) throw new HttpError(400, 'there is more than one Host header');
  const hesitates = minor === '1' && headers.expect?.toLowerCase() === '100-continue';
  return { method: parts[1], target: parts[2], headers, last: !persists(minor, headers), hesitates };
}

async function converse(
  host: Host,
  connection: Connection,
  maxBody: number,
  handler: HttpHandler,
): Promise<void> {
  // One slow timer costs less than a new one for each request.
  let busy = false;
  let active = false;
  let received = 0;
  const idle = host.every(IDLE_TIMEOUT, () => {
    if (!busy && !active && connection.received === received) connection.close();
    received = connection.received;
    active = false;
  });
  try {
    for (;;) {
      let head = await connection.readHead(MAX_HEAD_BYTES);
      // RFC 9112 §2.2.
      if (head === '\r\n' || head === '\n') head = await connection.readHead(MAX_HEAD_BYTES);
      if (head === undefined) break;
      const { method, target, headers, last, hesitates } = parseHead(head);
      const body = readBody(connection, headers, maxBody);
      if (hesitates) connection.write('HTTP/1.1 100 Continue\r\n\r\n');
      const bytes = body instanceof Promise ? await body : body;
      const request = new HttpRequest(method, target, connection.remoteAddress, headers, bytes);
      busy = true;
      try {
        const answer = handler(request);
        respond(connection, typeof answer === 'string' ? answer : await answer, method, last);
      } catch (error) {
        respond(connection, refusal(error, 503), method, last);
      }
      if (!connection.isWritable) await connection.drained();
      busy = false;
      active = true;
      if (last) break;
    }
  } catch (error) {
    const tooLong = error instanceof HostError && error.code === 'too-long';
    respond(connection, refusal(error, tooLong ? 431 : 400), '', true);
  } finally {
    idle.stop();
    connection.close();
  }
}

/** An HTTP/1.1 server. It handles each connection's requests in turn, and many connections at once. */
export function serveHttp(host: Host, options: HttpServerOptions, handler: HttpHandler): Listener {
  const { port = 80, maxBody = MAX_BODY_BYTES } = options;
  return host.tcp.listen(port, (connection) => converse(host, connection, maxBody, handler));
}

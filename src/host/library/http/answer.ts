// An answer, as a server writes it.
import { HostError } from '../../guest/errors.ts';
import type { Payload } from '../../guest/system.ts';
import type { Connection } from '../../guest/tcp.ts';
import { byteLength } from '../../guest/text.ts';
import { formatHeaders, HttpError, type HttpHeaders, isBodiless, writeMessage } from './message.ts';
import { remembering } from './remembering.ts';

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

export interface HttpAnswer {
  /** 200 by default. */
  readonly status?: number;
  readonly headers?: HttpHeaders;
  readonly body?: Payload;
}

/** Throws any error again that is not a HostError. */
export function refusal(error: unknown, status: number): HttpAnswer {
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

export function respond(
  connection: Connection,
  answer: HttpAnswer | string,
  method: string,
  last: boolean,
): void {
  const { status = 200, headers, body = '' } = typeof answer === 'string' ? { body: answer } : answer;
  const length = byteLength(body);
  const head =
    typeof answer === 'string' && !last
      ? plainHead(length)
      : headOf(status, headers, typeof body === 'string' ? TEXT : BYTES, length, last);
  writeMessage(connection, head, isBodiless(status) || method === 'HEAD' ? '' : body);
}

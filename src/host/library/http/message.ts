// What requests and responses have in common (RFC 9112).
import { HostError } from '../../guest/errors.ts';
import { linesOf, type Read, takeHead } from '../../guest/reads.ts';
import type { Payload } from '../../guest/system.ts';
import type { Connection } from '../../guest/tcp.ts';
import { joinBytes, toText } from '../../guest/text.ts';
import { remembering } from './remembering.ts';

const MAX_HEAD_BYTES = 64 * 1024;
export const MAX_BODY_BYTES = 16 * 2 ** 20;
export const TOKEN = /^[\w!#$%&'*+.^`|~-]+$/;
/** In a header's value (RFC 9110 §5.5). */
const FORBIDDEN = /[\r\n\0]/;
const LONGEST_REMEMBERED_HEAD = 1000;
const NO_BODY: Uint8Array = new Uint8Array(0);

/** By name, in lower case. A repeated header's values are joined by commas. */
export type HttpHeaders = Record<string, string | undefined>;

/** An object's keys are looked up much faster when it has a prototype, even one that is empty. */
const NO_FIELDS = Object.create(null) as object;

/** For names that a peer chooses: it inherits none, such as `constructor`. */
export function emptyFields(): Record<string, string | undefined> {
  return Object.create(NO_FIELDS) as Record<string, string | undefined>;
}

/** Thrown by a handler, it becomes the response. */
export class HttpError extends HostError {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super('http', message);
  }
}

/** A request or a response that has arrived. */
export class HttpMessage {
  constructor(
    readonly headers: HttpHeaders,
    readonly bytes: Uint8Array,
  ) {}

  /** The body, as text. */
  get body(): string {
    return this.bytes.length === 0 ? '' : toText(this.bytes);
  }
}

function cutShort(): HostError {
  return new HostError('closed', 'the connection closed in the middle of a message');
}

async function requireLine(connection: Connection, limit: number): Promise<string> {
  const line = await connection.readLine(limit);
  if (line === undefined) throw cutShort();
  return line;
}

/** A read of the next head, as one text. */
export function headRead(
  resolve: (head: string | undefined) => void,
  reject: (error: unknown) => void,
): Read<string> {
  return { take: takeHead, size: MAX_HEAD_BYTES, onPart: undefined, resolve, reject };
}

function headersIn(lines: string): HttpHeaders {
  const headers = emptyFields();
  for (const line of linesOf(lines)) {
    const colon = line.indexOf(':');
    const name = line.slice(0, Math.max(colon, 0)).toLowerCase();
    if (!TOKEN.test(name)) throw new HttpError(400, 'a header is not `name: value`');
    const value = line.slice(colon + 1).trim();
    if (FORBIDDEN.test(value)) throw new HttpError(400, `the header ${name} has a control character`);
    const earlier = headers[name];
    headers[name] = earlier === undefined ? value : `${earlier}, ${value}`;
  }
  return headers;
}

const rememberedHeadersIn = remembering(headersIn);

/** Those that follow the first line of a head. */
export function parseHeaders(head: string): HttpHeaders {
  const lines = head.slice(head.indexOf('\n') + 1);
  if (head.length > LONGEST_REMEMBERED_HEAD) return headersIn(lines);
  return Object.assign(emptyFields(), rememberedHeadersIn(lines));
}

function checkSize(size: number, limit: number): void {
  if (size > limit) throw new HttpError(413, `the body is larger than the limit of ${limit} bytes`);
}

/** §7.1. */
async function readChunks(connection: Connection, limit: number): Promise<Uint8Array> {
  const chunks: Uint8Array[] = [];
  for (let total = 0; ;) {
    const digits = /^([\da-f]+)\s*(?:;|$)/i.exec(await requireLine(connection, MAX_HEAD_BYTES))?.[1];
    if (digits === undefined) throw new HttpError(400, 'a chunk does not start with its size');
    const size = parseInt(digits, 16);
    if (size === 0) break;
    total += size;
    checkSize(total, limit);
    chunks.push(await connection.readBytes(size));
    const rest = await requireLine(connection, MAX_HEAD_BYTES);
    if (rest !== '') throw new HttpError(400, 'a chunk is longer than its size');
  }
  const trailers = await connection.readParagraph(MAX_HEAD_BYTES);
  if (!trailers) throw cutShort();
  return joinBytes(chunks);
}

export async function readToEnd(connection: Connection, limit: number): Promise<Uint8Array> {
  const chunks: Uint8Array[] = [];
  let total = 0;
  for (let chunk = await connection.read(); chunk; chunk = await connection.read()) {
    total += chunk.length;
    checkSize(total, limit);
    chunks.push(chunk);
  }
  return joinBytes(chunks);
}

/** §6.3. */
export function isBodiless(status: number): boolean {
  return status === 204 || status === 304;
}

export function isFramed(headers: HttpHeaders): boolean {
  return headers['content-length'] !== undefined || headers['transfer-encoding'] !== undefined;
}

/** The body that the headers announce (§6.3). It is a promise only if some of it may be yet to come. */
export function readBody(
  connection: Connection,
  headers: HttpHeaders,
  limit: number,
): Promise<Uint8Array> | Uint8Array {
  const { 'content-length': length, 'transfer-encoding': encoding } = headers;
  if (encoding !== undefined) {
    if (length !== undefined) throw new HttpError(400, 'both Content-Length and Transfer-Encoding are given');
    if (encoding.toLowerCase() !== 'chunked') throw new HttpError(501, 'the only transfer coding is chunked');
    return readChunks(connection, limit);
  }
  if (length === undefined || length === '0') return NO_BODY;
  if (!/^\d+$/.test(length)) throw new HttpError(400, 'Content-Length is not one number');
  const size = Number(length);
  checkSize(size, limit);
  return connection.takeArrived(size)?.slice() ?? connection.readBytes(size);
}

/** §9.3. HTTP/1.0's own keep-alive is not taken up. */
export function persists(minorVersion: string, { connection }: HttpHeaders): boolean {
  return minorVersion !== '0' && (connection === undefined || !/\bclose\b/i.test(connection));
}

/** Header lines, with `defaults` for those not given. Framing is the library's business, so is never taken. */
export function formatHeaders(given: HttpHeaders | undefined, defaults: HttpHeaders): string {
  const all = given ? { ...defaults } : defaults;
  for (const name in given) {
    if (!TOKEN.test(name) || FORBIDDEN.test(given[name] ?? '')) {
      throw new HostError('bad-header', `${JSON.stringify(name)} is not a valid header`);
    }
    const key = name.toLowerCase();
    if (key !== 'content-length' && key !== 'transfer-encoding') all[key] = given[name];
  }
  let lines = '';
  for (const name in all) if (all[name] !== undefined) lines += `${name}: ${all[name]}\r\n`;
  return `${lines}\r\n`;
}

export function writeMessage(connection: Connection, head: string, body: Payload): void {
  if (typeof body === 'string') return connection.write(head + body);
  connection.write(head);
  connection.write(body);
}

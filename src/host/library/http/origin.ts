import { HostError } from '../../guest/errors.ts';
import type { Host } from '../../guest/host.ts';
import type { Payload } from '../../guest/system.ts';
import { byteLength } from '../../guest/text.ts';
import { Channel } from './channel.ts';
import {
  formatHeaders,
  HttpError,
  type HttpHeaders,
  HttpMessage,
  isBodiless,
  isFramed,
  MAX_BODY_BYTES,
  MAX_HEAD_BYTES,
  parseHeaders,
  persists,
  readBody,
  readToEnd,
  TOKEN,
  writeMessage,
} from './message.ts';
import { remembering } from './remembering.ts';
import { bareHost, escapeTarget } from './url.ts';

const MAX_IDLE_CHANNELS = 256;
/** A server may close a connection that was idle for longer, just as a request is on its way. */
const MAX_IDLE_TIME = 30_000;
const STATUS_LINE = /^HTTP\/1\.[01] \d{3}(?: |\r?\n)/;
const MINOR_VERSION_AT = 'HTTP/1.'.length;
const STATUS_AT = 'HTTP/1.1 '.length;

export class HttpResponse extends HttpMessage {
  constructor(
    readonly status: number,
    headers: HttpHeaders,
    bytes: Uint8Array,
  ) {
    super(headers, bytes);
  }
}

export interface RequestOptions {
  /** GET by default, or POST with a body. */
  readonly method?: string;
  readonly headers?: HttpHeaders;
  readonly body?: Payload;
  /** Milliseconds for the whole exchange: 30,000 by default. */
  readonly timeout?: number;
  /** The largest body of a response, in bytes: 16 MiB by default. */
  readonly maxBody?: number;
}

function statusIn(head: string): number {
  if (!STATUS_LINE.test(head)) throw new HostError('http', 'the answer is not HTTP');
  return Number(head.slice(STATUS_AT, STATUS_AT + 3));
}

/** One server, as a client sees it, with the connections that are kept for its next requests. */
export class HttpOrigin {
  /** As in the Host header. */
  private readonly authority: string;
  private readonly idle: Channel[] = [];
  private readonly plainHeaders = remembering((length: number | undefined) =>
    this.headerLines(undefined, length),
  );

  constructor(
    private readonly host: Host,
    private readonly name: string,
    private readonly port: number,
    private readonly defaults: RequestOptions,
    /** It is told the server's address at each request. */
    private readonly client: { remoteAddress: string | undefined },
  ) {
    this.authority = port === 80 ? name : `${name}:${port}`;
  }

  /** `target` is the path and the query, such as `/get?key=a`. */
  async request(target: string, given: RequestOptions = this.defaults): Promise<HttpResponse> {
    const { defaults, host } = this;
    const { body = defaults.body, headers: extra = defaults.headers } = given;
    const { method = defaults.method ?? (body === undefined ? 'GET' : 'POST') } = given;
    const { timeout = defaults.timeout ?? 30_000, maxBody = defaults.maxBody ?? MAX_BODY_BYTES } = given;
    const request = this.headOf(method, target, extra, body);
    const start = host.clock.monotonic();
    const channel =
      this.reuse(start) ??
      new Channel(host, this.authority, await host.tcp.connect(bareHost(this.name), this.port, timeout));
    const { connection } = channel;
    this.client.remoteAddress = connection.remoteAddress;
    channel.begin(start, timeout);
    try {
      writeMessage(connection, request, body ?? '');
      for (;;) {
        const head = await connection.readHead(MAX_HEAD_BYTES);
        if (head === undefined)
          throw new HostError('closed', 'the server closed the connection without an answer');
        const status = statusIn(head);
        const headers = parseHeaders(head);
        if (status < 200) continue;
        const bodiless = method === 'HEAD' || isBodiless(status);
        const framed = bodiless || isFramed(headers);
        const bytes = framed
          ? readBody(connection, bodiless ? {} : headers, maxBody)
          : readToEnd(connection, maxBody);
        const response = new HttpResponse(status, headers, bytes instanceof Promise ? await bytes : bytes);
        if (framed && persists(head[MINOR_VERSION_AT], headers)) this.keep(channel);
        else channel.close();
        return response;
      }
    } catch (error) {
      channel.abort();
      // The server's other connections have most likely gone the same way.
      for (const other of this.idle.splice(0)) other.abort();
      // A status in it would be passed on by a server, as if its own client were at fault.
      throw error instanceof HttpError ? new HostError('http', `a bad answer: ${error.message}`) : error;
    }
  }

  /** Closes the connections that are idle. */
  close(): void {
    for (const channel of this.idle.splice(0)) channel.close();
  }

  private headOf(
    method: string,
    target: string,
    headers: HttpHeaders | undefined,
    body: Payload | undefined,
  ): string {
    if (method !== 'GET' && method !== 'POST' && !TOKEN.test(method))
      throw new HostError('bad-method', `\`${method}\` is not an HTTP method`);
    const length = body === undefined ? undefined : byteLength(body);
    const lines = headers ? this.headerLines(headers, length) : this.plainHeaders(length);
    return `${method} ${escapeTarget(target)} HTTP/1.1\r\n${lines}`;
  }

  private headerLines(headers: HttpHeaders | undefined, length: number | undefined): string {
    return formatHeaders(headers, { host: this.authority, 'content-length': length?.toString() });
  }

  private reuse(now: number): Channel | undefined {
    for (let next = this.idle.pop(); next; next = this.idle.pop()) {
      if (next.connection.isQuiet && now - next.idleSince < MAX_IDLE_TIME) return next;
      next.close();
    }
    return undefined;
  }

  private keep(channel: Channel): void {
    if (this.idle.length === MAX_IDLE_CHANNELS) this.idle.shift()!.close();
    channel.rest();
    this.idle.push(channel);
  }
}

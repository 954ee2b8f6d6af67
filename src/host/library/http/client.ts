import { HostError } from '../../guest/errors.ts';
import type { Host } from '../../guest/host.ts';
import type { Payload } from '../../guest/system.ts';
import type { Connection } from '../../guest/tcp.ts';
import { byteLength } from '../../guest/text.ts';
import {
  formatHeaders,
  type HttpHeaders,
  HttpMessage,
  isFramed,
  MAX_BODY_BYTES,
  MAX_HEAD_BYTES,
  persists,
  readBody,
  readHeaders,
  readToEnd,
  TOKEN,
  writeMessage,
} from './message.ts';
import { parseUrl } from './url.ts';

const MAX_IDLE_PER_SERVER = 256;
/** A server may close a connection that was idle for longer, just as a request is on its way. */
const MAX_IDLE_TIME = 30_000;
const STATUS_LINE = /^HTTP\/1\.([01]) (\d{3})(?: |$)/;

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

interface Idle {
  readonly connection: Connection;
  readonly since: number;
}

async function readResponse(
  connection: Connection,
  method: string,
  maxBody: number,
): Promise<{ response: HttpResponse; reusable: boolean }> {
  for (;;) {
    const line = await connection.readLine(MAX_HEAD_BYTES);
    if (line === undefined)
      throw new HostError('closed', 'the server closed the connection without an answer');
    const [, minor, digits] = STATUS_LINE.exec(line) ?? [];
    if (digits === undefined) throw new HostError('http', 'the answer is not HTTP');
    const status = Number(digits);
    const headers = await readHeaders(connection);
    if (status < 200) continue;
    const bodiless = method === 'HEAD' || status === 204 || status === 304;
    const framed = bodiless || isFramed(headers);
    const body = framed
      ? readBody(connection, bodiless ? {} : headers, maxBody)
      : readToEnd(connection, maxBody);
    const response = new HttpResponse(status, headers, await body);
    return { response, reusable: framed && persists(minor, headers) };
  }
}

/**
 * An HTTP/1.1 client that keeps its connections for the next request. It never sends a request twice, since
 * only the caller knows whether that is safe. Any status is an answer; without one, it throws a HostError.
 */
export class HttpClient {
  private readonly idle = new Map<string, Idle[]>();

  constructor(
    private readonly host: Host,
    private readonly defaults: RequestOptions = {},
  ) {}

  async request(url: string, given?: RequestOptions): Promise<HttpResponse> {
    const options = given ? { ...this.defaults, ...given } : this.defaults;
    const { body, method = body === undefined ? 'GET' : 'POST', timeout = 30_000 } = options;
    if (!TOKEN.test(method)) throw new HostError('bad-method', `\`${method}\` is not an HTTP method`);
    const { host: name, port, target } = parseUrl(url);
    const server = port === 80 ? name : `${name}:${port}`;
    const length = body === undefined ? undefined : String(byteLength(body));
    const lines = formatHeaders(options.headers, { host: server, 'content-length': length });

    const { clock, tcp } = this.host;
    const start = clock.monotonic();
    const connection = this.reuse(server, start) ?? (await tcp.connect(name, port, timeout));
    const timer = this.host.after(timeout - (clock.monotonic() - start), () =>
      connection.abort(new HostError('timeout', `${server} did not answer within ${timeout}ms`)),
    );
    try {
      writeMessage(connection, `${method} ${target} HTTP/1.1\r\n${lines}`, body ?? '');
      const { response, reusable } = await readResponse(
        connection,
        method,
        options.maxBody ?? MAX_BODY_BYTES,
      );
      if (reusable) this.keep(server, connection);
      else connection.close();
      return response;
    } catch (error) {
      connection.abort();
      // The server's other connections have most likely gone the same way.
      for (const other of this.idle.get(server)?.splice(0) ?? []) other.connection.abort();
      throw error;
    } finally {
      timer.stop();
    }
  }

  /** Closes the connections that are idle. */
  close(): void {
    for (const { connection } of [...this.idle.values()].flat()) connection.close();
    this.idle.clear();
  }

  private reuse(server: string, now: number): Connection | undefined {
    const pool = this.idle.get(server);
    for (let next = pool?.pop(); next; next = pool!.pop()) {
      if (!next.connection.ended && now - next.since < MAX_IDLE_TIME) return next.connection;
      next.connection.close();
    }
    return undefined;
  }

  private keep(server: string, connection: Connection): void {
    const pool = this.idle.get(server) ?? [];
    this.idle.set(server, pool);
    if (pool.length === MAX_IDLE_PER_SERVER) pool.shift()!.connection.close();
    pool.push({ connection, since: this.host.clock.monotonic() });
  }
}

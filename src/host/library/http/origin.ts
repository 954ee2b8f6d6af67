import { HostError } from '../../guest/errors.ts';
import type { Host } from '../../guest/host.ts';
import type { Payload } from '../../guest/system.ts';
import { byteLength } from '../../guest/text.ts';
import { Channel, type Exchange, type HttpResponse, type Pool } from './channel.ts';
import { formatHeaders, type HttpHeaders, MAX_BODY_BYTES, TOKEN } from './message.ts';
import { remembering } from './remembering.ts';
import { bareHost, escapeTarget } from './url.ts';

const MAX_IDLE_CHANNELS = 256;
/** A server may close a connection that was idle for longer, just as a request is on its way. */
const MAX_IDLE_TIME = 30_000;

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

/** One server, as a client sees it, with the connections that are kept for its next requests. */
export class HttpOrigin implements Pool {
  readonly authority: string;
  private readonly defaults: RequestOptions & { readonly timeout: number; readonly maxBody: number };
  private readonly idle: Channel[] = [];
  private readonly plainHeaders = remembering((length: number | undefined) =>
    this.headerLines(undefined, length),
  );

  constructor(
    private readonly host: Host,
    private readonly name: string,
    private readonly port: number,
    { method, headers, body, timeout = 30_000, maxBody = MAX_BODY_BYTES }: RequestOptions,
    /** It is told the server's address at each request. */
    private readonly client: { remoteAddress: string | undefined },
  ) {
    this.defaults = { method, headers, body, timeout, maxBody };
    this.authority = port === 80 ? name : `${name}:${port}`;
  }

  /** `target` is the path and the query, such as `/get?key=a`. */
  request(target: string, given: RequestOptions = this.defaults): Promise<HttpResponse> {
    return new Promise((resolve, reject) => {
      const { defaults } = this;
      const { body = defaults.body, headers = defaults.headers } = given;
      const { method = defaults.method ?? (body === undefined ? 'GET' : 'POST') } = given;
      const { timeout = defaults.timeout, maxBody = defaults.maxBody } = given;
      const head = this.headOf(method, target, headers, body);
      const start = this.host.clock.monotonic();
      const exchange = { method, head, body: body ?? '', maxBody, start, timeout, resolve, reject };
      const channel = this.reuse(start);
      if (channel) this.send(channel, exchange);
      else this.connectAndSend(exchange).catch(reject);
    });
  }

  keep(channel: Channel): void {
    if (this.idle.length === MAX_IDLE_CHANNELS) this.idle.shift()!.close();
    this.idle.push(channel);
  }

  abortIdle(): void {
    for (const channel of this.idle.splice(0)) channel.abort();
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

  private async connectAndSend(exchange: Exchange): Promise<void> {
    const connection = await this.host.tcp.connect(bareHost(this.name), this.port, exchange.timeout);
    this.send(new Channel(this.host, this, connection), exchange);
  }

  private send(channel: Channel, exchange: Exchange): void {
    this.client.remoteAddress = channel.connection.remoteAddress;
    channel.carry(exchange);
  }
}

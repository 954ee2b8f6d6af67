import { HostError } from '../../guest/errors.ts';
import type { Host } from '../../guest/host.ts';
import type { Payload } from '../../guest/system.ts';
import type { Connection } from '../../guest/tcp.ts';
import type { Timer } from '../../guest/time.ts';
import {
  headRead,
  HttpError,
  type HttpHeaders,
  HttpMessage,
  isBodiless,
  isFramed,
  parseHeaders,
  persists,
  readBody,
  readToEnd,
  writeMessage,
} from './message.ts';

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

/** A request, and whom to tell how it ends. Times are by the monotonic clock. */
export interface Exchange {
  readonly method: string;
  readonly head: string;
  readonly body: Payload;
  readonly maxBody: number;
  readonly start: number;
  readonly timeout: number;
  resolve(response: HttpResponse): void;
  reject(error: unknown): void;
}

/** Where a channel is between requests. */
export interface Pool {
  /** The server, as in the Host header. */
  readonly authority: string;
  keep(channel: Channel): void;
  abortIdle(): void;
}

function statusIn(head: string | undefined): number {
  if (head === undefined) throw new HostError('closed', 'the server closed the connection without an answer');
  if (!STATUS_LINE.test(head)) throw new HostError('http', 'the answer is not HTTP');
  return Number(head.slice(STATUS_AT, STATUS_AT + 3));
}

/** A connection to a server, which carries one request at a time. */
export class Channel {
  idleSince = 0;
  private exchange: Exchange | undefined = undefined;
  private alarmAt = Infinity;
  private readonly alarm: Timer;
  private readonly nextHead = headRead(
    (head) => this.receiveHead(head),
    (error) => this.fail(error),
  );

  constructor(
    private readonly host: Host,
    private readonly pool: Pool,
    readonly connection: Connection,
  ) {
    this.alarm = host.timer(() => this.ring());
  }

  carry(exchange: Exchange): void {
    this.exchange = exchange;
    // The alarm is left running between requests: to set it anew for each would cost more than to let it ring.
    if (this.deadline < this.alarmAt) this.setAlarm();
    writeMessage(this.connection, exchange.head, exchange.body);
    this.connection.readThen(this.nextHead);
  }

  close(): void {
    this.alarm.stop();
    this.connection.close();
  }

  abort(error?: HostError): void {
    this.alarm.stop();
    this.connection.abort(error);
  }

  private receiveHead(head: string | undefined): void {
    const { connection } = this;
    const { method, maxBody } = this.exchange!;
    try {
      const status = statusIn(head);
      const headers = parseHeaders(head!);
      if (status < 200) return connection.readThen(this.nextHead);
      const bodiless = method === 'HEAD' || isBodiless(status);
      const framed = bodiless || isFramed(headers);
      const reusable = framed && persists(head![MINOR_VERSION_AT], headers);
      const body = framed
        ? readBody(connection, bodiless ? {} : headers, maxBody)
        : readToEnd(connection, maxBody);
      if (body instanceof Uint8Array) return this.succeed(new HttpResponse(status, headers, body), reusable);
      body.then(
        (bytes) => this.succeed(new HttpResponse(status, headers, bytes), reusable),
        (error: unknown) => this.fail(error),
      );
    } catch (error) {
      this.fail(error);
    }
  }

  private succeed(response: HttpResponse, reusable: boolean): void {
    this.exchange!.resolve(response);
    this.exchange = undefined;
    this.idleSince = this.host.clock.monotonic();
    if (reusable) this.pool.keep(this);
    else this.close();
  }

  private fail(error: unknown): void {
    this.abort();
    // The server's other connections have most likely gone the same way.
    this.pool.abortIdle();
    // A status in it would be passed on by a server, as if its own client were at fault.
    this.exchange!.reject(
      error instanceof HttpError ? new HostError('http', `a bad answer: ${error.message}`) : error,
    );
  }

  private get deadline(): number {
    return this.exchange ? this.exchange.start + this.exchange.timeout : Infinity;
  }

  private setAlarm(): void {
    this.alarmAt = this.deadline;
    if (this.alarmAt < Infinity) this.alarm.restart(this.alarmAt - this.host.clock.monotonic());
  }

  private ring(): void {
    if (this.deadline > this.alarmAt) return this.setAlarm();
    this.abort(
      new HostError('timeout', `${this.pool.authority} did not answer within ${this.exchange!.timeout}ms`),
    );
  }
}

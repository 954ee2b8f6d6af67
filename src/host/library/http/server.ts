import { HostError } from '../../guest/errors.ts';
import type { Host } from '../../guest/host.ts';
import type { Connection, Listener } from '../../guest/tcp.ts';
import type { Timer } from '../../guest/time.ts';
import { type HttpAnswer, refusal, respond } from './answer.ts';
import { headRead, MAX_BODY_BYTES, readBody } from './message.ts';
import { HttpRequest, parseRequestHead, type RequestHead } from './request.ts';

/** A connection that brings nothing for one to two such spans is closed. */
const IDLE_TIMEOUT = 60_000;

/** Text alone is a 200. An HttpError that it throws gives its status, and any other HostError a 503. */
export type HttpHandler = (request: HttpRequest) => HttpAnswer | string | Promise<HttpAnswer | string>;

export interface HttpServerOptions {
  /** 80 by default. */
  readonly port?: number;
  /** The largest body of a request, in bytes: 16 MiB by default. */
  readonly maxBody?: number;
}

/** One connection's requests, in turn. A step that need not wait goes straight on, since promises are slow. */
class Conversation {
  /** Of the request that is being answered. */
  private head: RequestHead | undefined = undefined;
  private maySkipBlankLine = true;
  /** One slow timer costs less than a new one for each request. */
  private readonly idle: Timer;
  private answeredLately = false;
  private receivedBefore = 0;
  private readonly nextHead = headRead(
    (text) => this.receiveHead(text),
    (error) => this.breakOff(error),
  );

  constructor(
    host: Host,
    private readonly connection: Connection,
    private readonly maxBody: number,
    private readonly handler: HttpHandler,
  ) {
    this.idle = host.every(IDLE_TIMEOUT, () => this.closeIfIdle());
  }

  awaitRequest(): void {
    this.connection.readThen(this.nextHead);
  }

  private receiveHead(text: string | undefined): void {
    if (text === undefined) return this.end();
    // RFC 9112 §2.2.
    const skipped = this.maySkipBlankLine && (text === '\r\n' || text === '\n');
    this.maySkipBlankLine = !skipped;
    if (skipped) return this.awaitRequest();
    try {
      const head = parseRequestHead(text);
      const body = readBody(this.connection, head.headers, this.maxBody);
      if (head.hesitates) this.connection.write('HTTP/1.1 100 Continue\r\n\r\n');
      if (body instanceof Uint8Array) this.handle(head, body);
      else body.then((bytes) => this.handle(head, bytes)).catch((error: unknown) => this.breakOff(error));
    } catch (error) {
      this.breakOff(error);
    }
  }

  private handle(head: RequestHead, body: Uint8Array): void {
    const request = new HttpRequest(
      head.method,
      head.target,
      this.connection.remoteAddress,
      head.headers,
      body,
    );
    this.head = head;
    try {
      const answer = this.handler(request);
      if (typeof answer === 'string') this.answer(answer);
      else void Promise.resolve(answer).then(this.answer, this.refuse);
    } catch (error) {
      this.refuse(error);
    }
  }

  private readonly answer = (answer: HttpAnswer | string): void => {
    const { connection } = this;
    try {
      respond(connection, answer, this.head!.method, this.head!.last);
    } catch (error) {
      return this.refuse(error);
    }
    if (connection.isWritable) return this.goOn();
    connection.drained().then(
      () => this.goOn(),
      () => this.end(),
    );
  };

  private readonly refuse = (error: unknown): void => {
    // Any other error ends the program. The client is to see a close, and not the reset that this would bring.
    if (!(error instanceof HostError)) this.end();
    this.answer(refusal(error, 503));
  };

  private goOn(): void {
    const { last } = this.head!;
    this.head = undefined;
    this.answeredLately = true;
    if (last) this.end();
    else this.awaitRequest();
  }

  /** After a request that cannot be read, nothing tells where the next one starts. */
  private breakOff(error: unknown): void {
    const tooLong = error instanceof HostError && error.code === 'too-long';
    respond(this.connection, refusal(error, tooLong ? 431 : 400), '', true);
    this.end();
  }

  private end(): void {
    this.idle.stop();
    this.connection.close();
  }

  private closeIfIdle(): void {
    const { connection } = this;
    if (!this.head && !this.answeredLately && connection.received === this.receivedBefore) connection.close();
    this.receivedBefore = connection.received;
    this.answeredLately = false;
  }
}

/** An HTTP/1.1 server. It handles each connection's requests in turn, and many connections at once. */
export function serveHttp(host: Host, options: HttpServerOptions, handler: HttpHandler): Listener {
  const { port = 80, maxBody = MAX_BODY_BYTES } = options;
  return host.tcp.listen(port, (connection) =>
    new Conversation(host, connection, maxBody, handler).awaitRequest(),
  );
}

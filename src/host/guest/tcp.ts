import { HostError, ignoreHostError } from './errors.ts';
import { Inbox } from './inbox.ts';
import { linesOf, type Read, type Take, takeAll, takeBytes, takeHead, takeLine } from './reads.ts';
import type { Runtime } from './runtime.ts';
import type { ConnectionEvent, Endpoints, Handle, Payload } from './system.ts';
import { Timer } from './time.ts';

/** With this much unread, the connection stops taking more, and the sender has to wait. */
const READ_AHEAD = 64 * 1024;
const LONGEST_LINE = 16 * 2 ** 20;

/** A TCP connection. Reads throw a HostError once it has broken; writes are then dropped. */
export class Connection implements Endpoints {
  readonly localAddress: string;
  readonly localPort: number;
  readonly remoteAddress: string;
  readonly remotePort: number;
  /** Whether nothing more will arrive, because the peer has closed its side or the connection has broken. */
  ended = false;
  /** How many bytes have arrived, read or not. */
  received = 0;
  private readonly inbox = new Inbox();
  private error: HostError | undefined = undefined;
  private held = false;
  private discarding = false;
  private congested = false;
  private reader: Read | undefined = undefined;
  private writers: (() => void)[] = [];

  constructor(
    private readonly runtime: Runtime,
    private readonly handle: Handle,
    ends: Endpoints,
  ) {
    this.localAddress = ends.localAddress;
    this.localPort = ends.localPort;
    this.remoteAddress = ends.remoteAddress;
    this.remotePort = ends.remotePort;
    runtime.on(handle, (...event: ConnectionEvent) => this.receive(event));
  }

  /** Whether it is open, with nothing unread. */
  get isQuiet(): boolean {
    return !this.ended && this.inbox.length === 0;
  }

  /** Whether `drained` would neither wait nor throw. */
  get isWritable(): boolean {
    return !this.congested && !this.error;
  }

  /** Whatever has arrived, or undefined at the end. */
  read(): Promise<Uint8Array | undefined> {
    return this.begin(takeAll, 0);
  }

  /** Exactly this many bytes. */
  async readBytes(count: number): Promise<Uint8Array> {
    const bytes = await this.begin(takeBytes, count);
    if (!bytes) throw new HostError('closed', 'the peer closed the connection too early');
    return bytes;
  }

  /** The same without waiting or copying: a view of the bytes, or undefined if they have not all arrived. */
  takeArrived(count: number): Uint8Array | undefined {
    return this.inbox.length >= count ? this.inbox.take(count) : undefined;
  }

  /**
   * A line of text without its LF or CRLF, or undefined at the end. What no line feed ends is left unread.
   * `onPart` is called whenever only a part of the line has come.
   */
  readLine(limit = LONGEST_LINE, onPart?: () => void): Promise<string | undefined> {
    return this.begin(takeLine, limit, onPart);
  }

  /** Like a loop on `readLine`, but with no promise for each line. It ends early if `receive` gives false. */
  eachLine(receive: (line: string) => boolean, limit = LONGEST_LINE, onPart?: () => void): Promise<void> {
    return new Promise((done, reject) => {
      const resolve = (line: string | undefined): void =>
        line !== undefined && receive(line) ? this.readThen(read) : done();
      const read: Read<string> = { take: takeLine, size: limit, onPart, resolve, reject };
      this.readThen(read);
    });
  }

  /** The lines before the next blank one, as in the head of an HTTP message, or undefined at the end. */
  async readParagraph(limit = LONGEST_LINE): Promise<string[] | undefined> {
    const head = await this.begin(takeHead, limit);
    return head === undefined ? undefined : linesOf(head);
  }

  /** A read with no promise, for the library's busiest loops. They use one `read` again and again. */
  readThen(read: Read): void {
    // As in a loop of awaits, what the last result has resolved may run first, and the stack does not grow.
    if (this.inbox.length > 0) void Promise.resolve().then(() => this.attempt(read));
    else this.attempt(read);
  }

  /** Queues all of it. One who sends a lot awaits `drained` now and then. */
  write(data: Payload): void {
    this.congested = !this.runtime.system.tcpWrite(this.handle, data);
  }

  /** Resolves when there is room to write more. Throws if the connection has broken. */
  async drained(): Promise<void> {
    if (this.congested) await new Promise<void>((resolve) => this.writers.push(resolve));
    if (this.error) throw this.error;
  }

  /** Closes this side, once all that was written has gone. Reading goes on. */
  end(): void {
    this.runtime.system.tcpEnd(this.handle);
  }

  /** Like `end`, and throws away whatever still arrives. */
  close(): void {
    this.end();
    this.discarding = true;
    this.inbox.take(this.inbox.length);
    this.hold(false);
    this.receive(['end']);
  }

  /** Resets it at once. A read that is waiting throws `error`. */
  abort(error = new HostError('closed', 'the connection was aborted')): void {
    this.error ??= error;
    this.runtime.close(this.handle);
    this.receive(['closed']);
  }

  private receive(event: ConnectionEvent): void {
    if (event[0] === 'data') this.receiveData(event[1]);
    else this.receiveNews(event);
    const { reader } = this;
    this.reader = undefined;
    if (reader) this.attempt(reader);
  }

  private receiveData(bytes: Uint8Array): void {
    if (this.discarding) return;
    this.inbox.add(bytes);
    this.received += bytes.length;
    if (!this.reader && this.inbox.length >= READ_AHEAD) this.hold(true);
  }

  private receiveNews(event: ConnectionEvent): void {
    const [kind] = event;
    if (kind === 'closed') {
      this.runtime.forget(this.handle);
      if (event[1] !== undefined) this.error = new HostError(event[1], event[2]);
    }
    if (kind === 'drain' || kind === 'closed') {
      this.congested = false;
      for (const writer of this.writers.splice(0)) writer();
    }
    this.ended ||= kind === 'end' || kind === 'closed';
  }

  /** A read costs one promise, however many segments it takes. */
  private begin<Result>(take: Take<Result>, size: number, onPart?: () => void): Promise<Result | undefined> {
    return new Promise((resolve, reject) => this.attempt({ take, size, onPart, resolve, reject }));
  }

  /** Ends the read if it can, and else leaves it waiting for news. */
  private attempt(read: Read): void {
    let result: unknown;
    try {
      result = read.take(this.inbox, read.size);
      if (result === undefined && this.awaitMore(read)) return;
    } catch (error) {
      return read.reject(error);
    }
    read.resolve(result);
  }

  /** False at the end. */
  private awaitMore(read: Read): boolean {
    if (this.inbox.length > 0) read.onPart?.();
    if (this.error) throw this.error;
    if (this.ended) return false;
    if (this.reader)
      throw new Error('two reads wait on one connection. Await the first before you begin another');
    this.hold(false);
    this.reader = read;
    return true;
  }

  private hold(held: boolean): void {
    if (held !== this.held) this.runtime.system.tcpHold(this.handle, held);
    this.held = held;
  }
}

export interface Listener {
  /** Accepts no more connections. Those that are open go on. */
  close(): void;
}

export class Tcp {
  constructor(private readonly runtime: Runtime) {}

  /** A HostError that escapes from `accept`, as when the peer resets, ends only that connection. */
  listen(port: number, accept: (connection: Connection) => unknown): Listener {
    const { runtime } = this;
    const handle = runtime.system.tcpListen(port);
    let open = true;
    runtime.on(handle, async (accepted: Handle, ends: Endpoints) => {
      const connection = new Connection(runtime, accepted, ends);
      if (!open) return connection.abort();
      try {
        await accept(connection);
      } catch (error) {
        ignoreHostError(error);
        connection.abort();
      }
    });
    return {
      close: () => {
        // It goes on listening for events, since a connection may have been accepted already.
        open = false;
        runtime.system.close(handle);
      },
    };
  }

  connect(peer: string, port: number, timeout = Infinity): Promise<Connection> {
    const { runtime } = this;
    return new Promise((resolve, reject) => {
      const handle = runtime.system.tcpConnect(peer, port);
      const timer = new Timer(runtime, () => {
        runtime.close(handle);
        reject(new HostError('timeout', `cannot connect to ${peer} port ${port}: timed out`));
      });
      timer.restart(timeout);
      runtime.once(handle, (...event: ConnectionEvent) => {
        timer.stop();
        if (event[0] === 'open') return resolve(new Connection(runtime, handle, event[1]));
        const [, code = 'closed', message = code] = event as [string, string?, string?];
        reject(new HostError(code, `cannot connect to ${peer} port ${port}: ${message}`));
      });
    });
  }
}

import { Fifo } from '../../sim/fifo.ts';
import { ignoreHostError } from '../guest/errors.ts';
import type { Host } from '../guest/host.ts';
import type { Connection } from '../guest/tcp.ts';
import type { Timer } from '../guest/time.ts';
import { type Envelope, unseal } from './envelope.ts';

/** With more than this waiting for a peer that is down, the oldest are dropped. */
export const MAX_WAITING_MESSAGES = 100_000;
const FIRST_RETRY = 50;
const LONGEST_RETRY = 1000;
/** How long a connection may show no progress. TCP's own back-off would sleep far past a partition's end. */
const PATIENCE = 3000;

interface Outgoing {
  readonly sequence: number;
  readonly line: string;
  /** If set, it is written at most once, and only before this time. */
  readonly expires: number | undefined;
}

/** The messages for one peer over TCP: kept until acknowledged, and sent again over a new connection. */
export class Link {
  private readonly waiting = new Fifo<Outgoing>();
  private connection: Connection | undefined = undefined;
  private active = false;
  private closed = false;
  private patience = PATIENCE;
  private lastReply = -Infinity;
  private readonly stall: Timer;

  constructor(
    private readonly host: Host,
    private readonly peer: string,
    private readonly port: number,
    private readonly receiveReply: (envelope: Envelope, line: string) => void,
  ) {
    this.stall = host.timer(() => {
      // The acknowledgement may be stuck behind a long run of replies.
      const quiet = host.clock.monotonic() - this.lastReply;
      if (quiet < this.patience - 1) return this.stall.restart(this.patience - quiet);
      // A large message on a slow path must get through in the end.
      this.patience *= 2;
      this.connection?.abort();
    });
  }

  send(sequence: number, line: string, within: number | undefined): void {
    const expires = within === undefined ? undefined : this.host.clock.monotonic() + within;
    if (this.waiting.length === MAX_WAITING_MESSAGES) this.waiting.shift();
    this.waiting.push({ sequence, line, expires });
    if (this.connection) this.write(line);
    else if (!this.active) void this.keepConnected();
  }

  close(): void {
    this.closed = true;
    this.connection?.close();
  }

  private write(line: string): void {
    this.connection!.write(line);
    this.stall.start(this.patience);
  }

  private async keepConnected(): Promise<void> {
    this.active = true;
    let failures = 0;
    while (this.waiting.length > 0 && !this.closed) {
      const connection = await this.host.tcp.connect(this.peer, this.port, PATIENCE).catch(ignoreHostError);
      this.dropPerishable(this.host.clock.monotonic());
      failures = connection && (await this.use(connection)) ? 0 : failures + 1;
      if (failures > 0) await this.host.sleep(Math.min(FIRST_RETRY * 2 ** (failures - 1), LONGEST_RETRY));
    }
    this.active = false;
  }

  /** Uses a connection for as long as it lasts. True if anything was acknowledged on it. */
  private async use(connection: Connection): Promise<boolean> {
    let useful = false;
    this.connection = connection;
    if (this.waiting.length > 0) this.write([...this.waiting].map(({ line }) => line).join(''));
    while (!this.closed) {
      const line = await connection.readLine().catch(ignoreHostError);
      const parts = line === undefined ? undefined : unseal(line);
      if (!parts) break;
      if (parts.length === 1) this.acknowledge(parts[0]);
      else {
        this.lastReply = this.host.clock.monotonic();
        this.receiveReply(parts, line!);
      }
      useful = true;
    }
    connection.close();
    this.connection = undefined;
    this.stall.stop();
    this.dropPerishable(Infinity);
    return useful;
  }

  private acknowledge(sequence: number): void {
    while ((this.waiting.at(0)?.sequence ?? Infinity) <= sequence) this.waiting.shift();
    this.patience = PATIENCE;
    if (this.waiting.length > 0) this.stall.restart(PATIENCE);
    else this.stall.stop();
  }

  private dropPerishable(now: number): void {
    for (let left = this.waiting.length; left > 0; left--) {
      const message = this.waiting.shift()!;
      if (message.expires === undefined || message.expires > now) this.waiting.push(message);
    }
  }
}

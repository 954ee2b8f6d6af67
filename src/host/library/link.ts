import { Fifo } from '../../sim/fifo.ts';
import { power } from '../../sim/math.ts';
import { ignoreHostError } from '../guest/errors.ts';
import type { Host } from '../guest/host.ts';
import type { Connection } from '../guest/tcp.ts';
import type { Timer } from '../guest/time.ts';
import { type Envelope, MAX_MESSAGE_BYTES, unseal } from './envelope.ts';

/** With more than this waiting for a peer that is down, the oldest are dropped. */
const MAX_WAITING_MESSAGES = 100_000;
const FIRST_RETRY = 50;
const LONGEST_RETRY = 1000;
/** How long a connection may show no progress. TCP's own back-off would sleep far past a partition's end. */
const PATIENCE = 3000;
const LONGEST_LULL = 300_000;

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
  /** The lines that the connection has yet to be given. */
  private unwritten = '';
  private active = false;
  private closed = false;
  private patience = PATIENCE;
  /** When the oldest message began to wait for its acknowledgement. */
  private waitingSince = 0;
  private heardAt = -Infinity;
  private brokenAt = -Infinity;
  /** Which way a message is going, if the last sign of life was that part of it had got through. */
  private partway: 'in' | 'out' | undefined = undefined;
  /** How long this path may be silent in the middle of a message, as when TCP resends behind a long queue. */
  private lull = 0;
  private readonly stall: Timer;

  constructor(
    private readonly host: Host,
    private readonly dial: (timeout: number) => Promise<Connection | undefined>,
    private readonly receiveReply: (envelope: Envelope, line: string) => void,
  ) {
    this.stall = host.timer(() => {
      // The acknowledgement may be stuck behind a long run of replies.
      const grace = this.grace(this.waitingSince, this.patience);
      if (grace > 0) return this.stall.restart(grace);
      // A large message on a slow path must get through in the end.
      this.patience *= 2;
      if (this.partway) this.learnLull();
      this.connection?.abort();
    });
  }

  /** It leaves at the next `flush`, or when there is a connection. */
  add(sequence: number, line: string, within: number | undefined): void {
    const expires = within === undefined ? undefined : this.host.clock.monotonic() + within;
    if (this.waiting.length === MAX_WAITING_MESSAGES) this.waiting.shift();
    this.waiting.push({ sequence, line, expires });
    if (this.connection) this.unwritten += line;
    else if (!this.active) void this.keepConnected();
  }

  flush(): void {
    if (this.unwritten === '') return;
    this.connection?.write(this.unwritten);
    this.unwritten = '';
    if (!this.stall.running) this.awaitAcknowledgement();
  }

  /**
   * How much longer to wait for what was sent at `since`, if the peer may be silent for `silence`. A transfer
   * may also be silent for as long as it has run, since it fills the queues of a slow path. Zero once it is lost.
   */
  grace(since: number, silence: number): number {
    if (this.brokenAt > since) return 0;
    const until = this.heardAt + Math.max(silence, this.heardAt - since, this.partway ? this.lull : 0);
    return Math.max(0, Math.floor(until - this.host.clock.monotonic()));
  }

  /** Whether part of a reply has come, and the rest has not. */
  get isReceiving(): boolean {
    return this.partway === 'in';
  }

  close(): void {
    this.flush();
    this.closed = true;
    this.connection?.close();
  }

  private hear(partway?: 'in' | 'out'): void {
    if (this.partway) this.learnLull();
    this.heardAt = this.host.clock.monotonic();
    this.partway = partway;
  }

  private learnLull(): void {
    const silence = this.host.clock.monotonic() - this.heardAt;
    this.lull = Math.min(Math.max(this.lull, 2 * silence), LONGEST_LULL);
  }

  private awaitAcknowledgement(): void {
    this.waitingSince = this.host.clock.monotonic();
    this.stall.restart(this.patience);
  }

  private async keepConnected(): Promise<void> {
    this.active = true;
    let failures = 0;
    while (this.waiting.length > 0 && !this.closed) {
      const connection = await this.dial(PATIENCE);
      this.dropPerishable(this.host.clock.monotonic());
      failures = connection && (await this.use(connection)) ? 0 : failures + 1;
      if (failures > 0) await this.host.sleep(Math.min(FIRST_RETRY * power(2, failures - 1), LONGEST_RETRY));
    }
    this.active = false;
  }

  /** Uses a connection for as long as it lasts. True if anything was acknowledged on it. */
  private async use(connection: Connection): Promise<boolean> {
    let useful = false;
    this.connection = connection;
    for (const { line } of this.waiting) this.unwritten += line;
    this.flush();
    const receive = (line: string): boolean => {
      const parts = unseal(line);
      if (!parts) return false;
      this.hear();
      if (parts.length === 1) this.acknowledge(parts[0]);
      else this.receiveReply(parts, line);
      useful = true;
      return !this.closed;
    };
    if (!this.closed)
      await connection.eachLine(receive, MAX_MESSAGE_BYTES, () => this.hear('in')).catch(ignoreHostError);
    connection.close();
    this.connection = undefined;
    this.unwritten = '';
    this.partway = undefined;
    this.brokenAt = this.host.clock.monotonic();
    this.stall.stop();
    this.dropPerishable(Infinity);
    return useful;
  }

  private acknowledge(sequence: number): void {
    const before = this.waiting.length;
    while ((this.waiting.at(0)?.sequence ?? Infinity) <= sequence) this.waiting.shift();
    if (this.waiting.length === before) {
      // The peer repeats its acknowledgement while a long message comes in.
      if (before > 0) this.partway = 'out';
      return;
    }
    this.patience = PATIENCE;
    if (this.waiting.length > 0) this.awaitAcknowledgement();
    else this.stall.stop();
  }

  private dropPerishable(now: number): void {
    for (let left = this.waiting.length; left > 0; left--) {
      const message = this.waiting.shift()!;
      if (message.expires === undefined || message.expires > now) this.waiting.push(message);
    }
  }
}

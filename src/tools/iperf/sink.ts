import type { Scope } from '../../sim/scope.ts';
import { type Nanos, SECOND } from '../../sim/time.ts';
import type { Kernel } from '../../stack/kernel.ts';
import type { TcpConnection } from '../../stack/tcp/connection.ts';
import { read32 } from '../../wire/bytes.ts';
import { hearLines, ID_LENGTH, IPERF_PORT, say } from './control.ts';

/** Datagrams may still be on their way when the client says that it is done. */
const STRAGGLER_WAIT: Nanos = SECOND;

interface Tally {
  bytes: number;
  firstAt: Nanos;
  lastAt: Nanos;
}

/** Counts what each test delivers, and tells its client. */
export class Sink {
  private readonly tests = new Map<number, Tally>();
  private lastId = 0;

  constructor(
    kernel: Kernel,
    private readonly scope: Scope,
  ) {
    kernel.tcp.listen(scope, { port: IPERF_PORT, accept: (connection) => this.accept(connection) });
    kernel.udp.bind(scope, {
      port: IPERF_PORT,
      receive: ({ payload }) => payload.length >= ID_LENGTH && this.count(read32(payload, 0), payload),
    });
  }

  private count(id: number, payload: Uint8Array): void {
    const tally = this.tests.get(id);
    if (!tally) return;
    tally.lastAt = this.scope.sim.now;
    if (tally.bytes === 0) tally.firstAt = tally.lastAt;
    tally.bytes += payload.length;
  }

  private accept(connection: TcpConnection): void {
    connection.handlers.end = () => connection.end();
    hearLines(connection, (word, [id]) => {
      if (word === 'test') this.begin(connection);
      else if (word === 'data') connection.handlers.data = (bytes) => this.count(id, bytes);
      else connection.abort();
    });
  }

  private begin(control: TcpConnection): void {
    const id = ++this.lastId;
    const tally: Tally = { bytes: 0, firstAt: 0, lastAt: 0 };
    this.tests.set(id, tally);
    control.handlers.closed = () => this.tests.delete(id);
    hearLines(control, (_, [sent]) => this.report(control, tally, sent));
    say(control, 'ready', id);
  }

  private report(control: TcpConnection, tally: Tally, sent: number, before?: number): void {
    const { bytes, firstAt, lastAt } = tally;
    if (bytes >= sent || bytes === before) say(control, 'received', bytes, lastAt - firstAt);
    else this.scope.after('iperf stragglers', STRAGGLER_WAIT, () => this.report(control, tally, sent, bytes));
  }
}

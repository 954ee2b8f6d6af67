import type { Scope } from '../../sim/scope.ts';
import { type Nanos, SECOND } from '../../sim/time.ts';
import type { Kernel } from '../../stack/kernel.ts';
import type { SocketFault } from '../../stack/socket-faults.ts';
import type { TcpConnection } from '../../stack/tcp/connection.ts';
import type { TcpOptions } from '../../stack/tcp/control-block.ts';
import type { Address } from '../../wire/address.ts';
import { write32 } from '../../wire/bytes.ts';
import { DATAGRAM_FIELD, hearLines, ID_LENGTH, KEEPALIVE, say } from './control.ts';
import { planToNumbers, tcpOptionsOf, type TestPlan } from './plan.ts';
import type { Stream } from './stream.ts';
import { Test } from './test.ts';

/** How often, and how many times, a client asks a server to send it datagrams. */
const CALL_INTERVAL: Nanos = SECOND;
const CALLS = 30;

export interface IperfResult {
  sentBytes: number;
  receivedBytes: number;
  seconds: number;
  bitsPerSecond: number;
  /** Of TCP segments. */
  retransmissions?: number;
}

export function resultOf({ streams: [{ sent, received }], plan }: Test): IperfResult {
  const seconds = received!.time / SECOND;
  return {
    sentBytes: sent!.bytes,
    receivedBytes: received!.bytes,
    seconds,
    bitsPerSecond: Math.round((received!.bytes * 8) / seconds),
    retransmissions: plan.udp ? undefined : sent!.losses,
  };
}

export interface Route {
  readonly address: Address;
  readonly port: number;
  readonly source?: Address;
}

interface ClientHandlers {
  /** The server has answered. */
  ready?(): void;
  began?(test: Test): void;
  ended?(test: Test): void;
  /** The test with its figures, or why it failed. */
  finish(outcome: Test | string, fault?: SocketFault): void;
}

/** The end that asks for a test. */
export class Client {
  private readonly control: TcpConnection;
  private readonly test: Test;

  constructor(
    private readonly kernel: Kernel,
    private readonly scope: Scope,
    private readonly route: Route,
    private readonly plan: TestPlan,
    private readonly handlers: ClientHandlers,
  ) {
    const control = (this.control = this.connect());
    this.test = new Test(scope, plan, control, !plan.reverse, {
      began: (test) => handlers.began?.(test),
      ended(test) {
        handlers.ended?.(test);
        control.handlers = { closed: () => handlers.finish(test) };
        control.end();
      },
    });
    say(control, 'test', ...(plan.detailed ? planToNumbers(plan) : []));
    hearLines(control, (word, numbers) => {
      if (word === 'ready') this.open(numbers[0]);
      else if (!this.test.hear(word, numbers)) handlers.finish('it is not an iperf service', 'ECONNRESET');
    });
    control.handlers.end = () => handlers.finish('it closed the connection', 'ECONNRESET');
  }

  private connect(chosen?: TcpOptions): TcpConnection {
    const connection = this.kernel.tcp.connect(this.scope, {
      ...this.route,
      keepalive: KEEPALIVE,
      ...chosen,
    });
    connection.handlers.closed = (error) =>
      error && this.handlers.finish(error, connection.block.fault ?? 'ECONNRESET');
    return connection;
  }

  private open(firstId: number): void {
    this.handlers.ready?.();
    for (const [index, stream] of this.test.streams.entries()) {
      if (this.plan.udp) this.openDatagrams(stream, firstId + index);
      else this.openConnection(stream, firstId + index);
    }
  }

  private openConnection(stream: Stream, id: number): void {
    const connection = this.connect(tcpOptionsOf(this.plan));
    say(connection, 'data', id);
    connection.handlers.open = () => stream.useConnection(connection);
  }

  private openDatagrams(stream: Stream, id: number): void {
    const { address, port, source } = this.route;
    const socket = this.kernel.udp.bind(this.scope, {
      receive: ({ payload }) => stream.takeDatagram(payload),
    });
    const options = { source, typeOfService: this.plan.typeOfService };
    const send = (payload: Uint8Array): void => void socket.send(address, port, payload, options);
    stream.useDatagrams(id, { ...this.control.block.flow, sourcePort: socket.port }, send);
    if (stream.sends) return;
    const call = new Uint8Array(ID_LENGTH);
    write32(call, DATAGRAM_FIELD.id, id);
    const keepCalling = (left: number): void => {
      if (stream.tally.bytes > 0 || stream.sent) return;
      if (left === 0) return this.handlers.finish('no datagram came from it', 'EAGAIN');
      send(call);
      this.scope.after('iperf call', CALL_INTERVAL, () => keepCalling(left - 1));
    };
    keepCalling(CALLS);
  }
}

import type { Frame } from '../../net/frame.ts';
import type { Random } from '../../sim/random.ts';
import type { Scope, Timer } from '../../sim/scope.ts';
import type { Nanos } from '../../sim/time.ts';
import { type Address, formatEndpoint } from '../../wire/address.ts';
import { NO_BYTES, read16, read32 } from '../../wire/bytes.ts';
import { isMarked } from '../../wire/diffserv.ts';
import { ETHERNET_HEADER } from '../../wire/ethernet.ts';
import { PROTOCOL_TCP } from '../../wire/ipv4.ts';
import {
  ACK,
  decodeTcp,
  RST,
  sequenceLength,
  SYN,
  TCP_FIELD,
  tcpLength,
  type TcpSegment,
  writeTcp,
} from '../../wire/tcp.ts';
import { type Device, zoneOf } from '../devices/device.ts';
import { MALFORMED, PORT_CLOSED } from '../events.ts';
import { type Flow, FlowTable, hashFlow } from '../flow-table.ts';
import type { IcmpError } from '../icmp.ts';
import type { IpPacket } from '../ip-receiver.ts';
import type { SendFailure, SendOptions } from '../network-layer.ts';
import type { Kernel } from '../kernel.ts';
import { ephemeralPort, SocketError } from '../ports.ts';
import { TcpConnection } from './connection.ts';
import type { TcpOptions } from './control-block.ts';
import { BAD_SIGNATURE, NO_CONNECTION } from './events.ts';
import { signatureFault } from './signing.ts';

/** How often the clock behind initial sequence numbers ticks, as in Linux. */
const SEQUENCE_TICK: Nanos = 64;

interface ListenOptions extends TcpOptions {
  /** By default, a random free one. */
  readonly port?: number;
  /** Is given each connection once it is established, and sets its handlers. */
  accept(connection: TcpConnection): void;
  /** The options for one caller, where callers differ. */
  optionsFor?(address: Address): TcpOptions;
}

export interface ConnectOptions extends TcpOptions {
  readonly address: Address;
  readonly port: number;
  /** By default, the address of the interface that it leaves by. */
  readonly source?: Address;
  readonly localPort?: number;
}

interface TcpListener {
  readonly port: number;
  /** Takes no more connections. Those that it has accepted go on. */
  close(): void;
}

interface Listening {
  readonly owner: Scope;
  readonly options: ListenOptions;
  readonly accept: (connection: TcpConnection) => void;
}

/** A node's TCP (RFC 9293): its listeners and connections, and which of them a segment is for. */
export class Tcp {
  private readonly listeners = new Map<number, Listening>();
  /** By the flow that leaves this node. */
  private readonly table = new FlowTable<TcpConnection>();
  private unsettled: TcpConnection[] = [];
  private readonly settler: Timer;
  private stream: Random | undefined;
  private secret: number | undefined;

  constructor(private readonly kernel: Kernel) {
    this.settler = kernel.scope.timer('tcp output', () => this.settleAll());
    kernel.listen(kernel.scope, PROTOCOL_TCP, (packet) => this.receive(packet));
    kernel.icmp.errors.on(kernel.scope, (error) => this.receiveError(error));
  }

  /** Closing `owner` aborts the accepted connections too. Throws a SocketError if the port is taken. */
  listen(owner: Scope, options: ListenOptions): TcpListener {
    const port = options.port || ephemeralPort(this.random, (each) => !this.listeners.has(each));
    if (this.listeners.has(port)) throw new SocketError(`TCP port ${port} is already in use`);
    const scope = owner.child();
    const accept = (connection: TcpConnection): void =>
      scope.open ? options.accept(connection) : connection.abort();
    this.listeners.set(port, { owner, options, accept });
    scope.onClose(() => this.listeners.delete(port));
    return { port, close: () => scope.close() };
  }

  /** Failure comes through `handlers.closed`; but it throws a SocketError if it can have no local port. */
  connect(owner: Scope, options: ConnectOptions): TcpConnection {
    const { address: destination, port: destinationPort } = options;
    const source =
      options.source ?? this.kernel.layerFor(destination).sourceFor(destination, { iface: options.zone });
    const flowFrom = (sourcePort: number): Flow => ({ source, sourcePort, destination, destinationPort });
    const isFree = (port: number): boolean =>
      (this.table.get(flowFrom(port))?.state ?? 'TIME-WAIT') === 'TIME-WAIT';
    const port =
      options.localPort || ephemeralPort(this.random, (each) => isFree(each) && !this.listeners.has(each));
    if (!isFree(port)) {
      throw new SocketError(
        `TCP port ${port} is already connected to ${formatEndpoint(destination, destinationPort)}`,
      );
    }
    const connection = this.open(owner, flowFrom(port), options);
    connection.block.connect();
    if (!owner.open) connection.abort();
    return connection;
  }

  isListening(port: number): boolean {
    return this.listeners.has(port);
  }

  listeningPorts(): number[] {
    return [...this.listeners.keys()];
  }

  connections(): TcpConnection[] {
    return [...this.table.values()];
  }

  // What follows is for connections, not for applications.

  send(flow: Flow, segment: TcpSegment, options?: SendOptions): SendFailure | undefined {
    const output = this.kernel.layerFor(flow.destination);
    const frame = output.newPacket(tcpLength(segment));
    writeTcp(frame.bytes, ETHERNET_HEADER + output.headerLength, flow.source, flow.destination, segment);
    return output.sendPacket(frame, flow.source, flow.destination, PROTOCOL_TCP, options);
  }

  /** Answers a segment with a reset that its sender will believe (RFC 9293 §3.10.7.1). */
  refuse(flow: Flow, segment: TcpSegment, zone?: Device): void {
    if (segment.flags & RST) return;
    const hasAck = (segment.flags & ACK) !== 0;
    const reset: TcpSegment = {
      sourcePort: flow.sourcePort,
      destinationPort: flow.destinationPort,
      sequence: hasAck ? segment.acknowledgment : 0,
      acknowledgment: hasAck ? 0 : (segment.sequence + sequenceLength(segment)) >>> 0,
      flags: hasAck ? RST : RST | ACK,
      window: 0,
      mss: undefined,
      windowScale: undefined,
      payload: NO_BYTES,
    };
    // RFC 7323 §5.2.
    if (segment.timestamp !== undefined && this.kernel.tuning.tcp.timestamps !== 'refuse') {
      reset.timestamp = 0;
      reset.echo = segment.timestamp;
    }
    this.send(flow, reset, { iface: zone });
  }

  /** Settles the connection in an event of its own, at this same instant. */
  settleSoon(connection: TcpConnection): void {
    this.unsettled.push(connection);
    this.settler.start(0);
  }

  /** Timestamps rise from one connection to the next between the same two addresses (RFC 7323 §5.4). */
  clockOffset(flow: Flow): number {
    return hashFlow({ ...flow, sourcePort: 0, destinationPort: 0 }, this.secret!);
  }

  forget(flow: Flow): void {
    this.table.delete(flow);
  }

  private get random(): Random {
    return (this.stream ??= this.kernel.random('tcp'));
  }

  private settleAll(): void {
    const connections = this.unsettled;
    this.unsettled = [];
    for (const connection of connections) connection.settle();
  }

  /** It may take the place of one in TIME-WAIT, and then numbers its bytes beyond that one's (RFC 9293 §3.6.1). */
  private open(owner: Scope, flow: Flow, options: TcpOptions, accept?: Listening['accept']): TcpConnection {
    const old = this.table.get(flow)?.block;
    old?.abort();
    const initial = old ? old.sender.initial + old.sender.sent + 0x10000 : this.initialSequence(flow);
    const connection = new TcpConnection(this.kernel, owner, flow, initial >>> 0, options, accept);
    this.table.add(flow, connection);
    return connection;
  }

  /** RFC 9293 §3.4.1. */
  private initialSequence(flow: Flow): number {
    this.secret ??= this.random.uint32();
    return 4 * hashFlow(flow, this.secret) + Math.floor(this.kernel.sim.now / SEQUENCE_TICK);
  }

  private receive({ frame, iface, source, destination, payload }: IpPacket<Address>): void {
    const result = decodeTcp(payload, source, destination);
    if (!result.ok) return this.kernel.drop(frame, MALFORMED, { format: 'TCP', fault: result.reason });
    const segment = result.value;
    const flow: Flow = {
      source: destination,
      sourcePort: segment.destinationPort,
      destination: source,
      destinationPort: segment.sourcePort,
    };
    const connection = this.table.get(flow);
    const { password } = connection?.block ?? this.optionsOf(flow) ?? {};
    const fault = signatureFault(flow, payload, segment, password);
    if (fault) return this.kernel.drop(frame, BAD_SIGNATURE, fault);
    if (connection && !reopens(connection, segment))
      connection.receive(segment, connection.block.sender.ecn && isMarked(frame.bytes));
    // RFC 9293 §3.9.2.3: nothing answers a broadcast.
    else if (this.kernel.owns(destination)) this.receiveUnknown(frame, flow, segment, zoneOf(source, iface));
  }

  private optionsOf(flow: Flow): TcpOptions | undefined {
    const options = this.listeners.get(flow.sourcePort)?.options;
    return options?.optionsFor?.(flow.destination) ?? options;
  }

  /** RFC 9293 §3.10.7.1 and §3.10.7.2. */
  private receiveUnknown(frame: Frame, flow: Flow, segment: TcpSegment, zone: Device | undefined): void {
    const port = flow.sourcePort;
    const listener = this.listeners.get(port);
    if (listener && isOpening(segment)) {
      // A leading spread would make a new hidden class for each connection.
      const options = Object.assign({}, this.optionsOf(flow), { zone });
      return this.open(listener.owner, flow, options, listener.accept).block.answer(segment);
    }
    if (isOpening(segment)) this.kernel.drop(frame, PORT_CLOSED, { protocol: 'TCP', port });
    else this.kernel.drop(frame, NO_CONNECTION, port);
    if (!listener || segment.flags & ACK) this.refuse(flow, segment, zone);
  }

  private receiveError({ kind, quoted }: IcmpError): void {
    const { protocol, source, destination, payload } = quoted;
    if (protocol !== PROTOCOL_TCP) return;
    const sourcePort = read16(payload, TCP_FIELD.sourcePort);
    const destinationPort = read16(payload, TCP_FIELD.destinationPort);
    const connection = this.table.get({ source, sourcePort, destination, destinationPort });
    connection?.block.receiveIcmp(kind, read32(payload, TCP_FIELD.sequence));
  }
}

function isOpening({ flags }: TcpSegment): boolean {
  return (flags & (SYN | ACK | RST)) === SYN;
}

/** Whether it is a new SYN for a connection in TIME-WAIT, rather than an old one that was delayed. */
function reopens({ block: { state, receiver } }: TcpConnection, segment: TcpSegment): boolean {
  return (
    state === 'TIME-WAIT' && isOpening(segment) && receiver.positionOf(segment.sequence) >= receiver.next
  );
}

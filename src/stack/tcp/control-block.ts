import type { Timer } from '../../sim/scope.ts';
import { MILLISECOND, type Nanos, SECOND } from '../../sim/time.ts';
import { NO_BYTES } from '../../wire/bytes.ts';
import type { Icmpv6ErrorKind } from '../../wire/icmpv6.ts';
import { ECT_0 } from '../../wire/diffserv.ts';
import {
  ACK,
  FIN,
  RST,
  sequenceLength,
  SIGNATURE_ROOM,
  SYN,
  type TcpSegment,
  TIMESTAMPS_ROOM,
} from '../../wire/tcp.ts';
import { BLANK_SIGNATURE } from '../../wire/tcp-signature.ts';
import type { Device } from '../devices/device.ts';
import type { Flow } from '../flow-table.ts';
import type { SendFailure, SendOptions } from '../network-layer.ts';
import type { Kernel } from '../kernel.ts';
import { faultOf, type SocketFault } from '../socket-faults.ts';
import { TCP_FAILED, TCP_RESET_SENT, TCP_STALE, TCP_STATE } from './events.ts';
import { Extensions } from './extensions.ts';
import { MAX_WINDOW_SCALE, Receiver } from './receiver.ts';
import { NO_FEEDBACK } from './recovery.ts';
import { sign } from './signing.ts';
import { type Outlet, pathMss, Sender } from './sender.ts';
import { Timestamps } from './timestamps.ts';
import { type Algorithm, type TcpTuning, withAlgorithm } from './tuning.ts';

/** RFC 9293 §3.3.2. LISTEN is a `TcpListener`. */
// prettier-ignore
export type TcpState =
  | 'SYN-SENT' | 'SYN-RECEIVED' | 'ESTABLISHED' | 'FIN-WAIT-1' | 'FIN-WAIT-2' | 'CLOSE-WAIT' | 'CLOSING'
  | 'LAST-ACK' | 'TIME-WAIT' | 'CLOSED';

type Transitions = Partial<Record<TcpState, TcpState>>;

// The closing half of RFC 9293's figure 5.
const ON_CLOSE: Transitions = { ESTABLISHED: 'FIN-WAIT-1', 'CLOSE-WAIT': 'LAST-ACK' };
const ON_FIN: Transitions = { ESTABLISHED: 'CLOSE-WAIT', 'FIN-WAIT-1': 'CLOSING', 'FIN-WAIT-2': 'TIME-WAIT' };
const ON_ACK_OF_FIN: Transitions = { 'FIN-WAIT-1': 'FIN-WAIT-2', CLOSING: 'TIME-WAIT', 'LAST-ACK': 'CLOSED' };

// Linux's values.
const ACK_DELAY: Nanos = 40 * MILLISECOND;
const TIME_WAIT: Nanos = 60 * SECOND;
const MIN_MSS = 48;
/** RFC 9293 §3.7.1. */
const DEFAULT_MSS = 536;

interface Keepalive {
  /** How long the peer may be silent before the first probe. */
  readonly idle: Nanos;
  readonly interval: Nanos;
  readonly probes: number;
}

export interface TcpOptions {
  readonly ttl?: number;
  /** The interface that a link-local peer is on. */
  readonly zone?: Device;
  /** Signs each segment, and takes only those that are signed with it (RFC 2385). */
  readonly password?: string;
  /** Holds small writes back while data is in flight. Off by default. */
  readonly nagle?: boolean;
  readonly keepalive?: Keepalive;
  /** The most that may be in flight, in bytes, whatever the peer and the network allow. */
  readonly maxFlight?: number;
  /** In place of the node's. `cubic` also asks for SACK and timestamps, unless the node refuses them. */
  readonly congestion?: Algorithm;
  /** Asks for ECN, whatever the node does. */
  readonly ecn?: boolean;
  /** The DSCP, in the upper six bits. */
  readonly typeOfService?: number;
  /** The most that a segment may hold in either direction, with its options, if the path allows more. */
  readonly mss?: number;
}

function tuningFor(node: TcpTuning, { congestion, ecn }: TcpOptions): TcpTuning {
  const tuning = congestion ? withAlgorithm(node, congestion) : node;
  return ecn ? { ...tuning, ecn: 'ask' } : tuning;
}

/** One connection's state machine (RFC 9293 §3.10). It calls no application: `TcpConnection` does. */
export class ControlBlock implements Outlet {
  state: TcpState = 'CLOSED';
  /** Why it closed, unless that was in good order. */
  error: string | undefined = undefined;
  /** The same as Linux tells it, unless its own user aborted it. */
  fault: SocketFault | undefined = undefined;
  readonly sender: Sender;
  readonly receiver: Receiver;
  /** Undefined if neither SYN asked for any. */
  extensions: Extensions | undefined = undefined;
  /** Undefined unless both SYNs had a window scale. */
  peerScale: number | undefined = undefined;
  segmentsIn = 0;
  segmentsOut = 0;
  readonly password: string | undefined;
  readonly sendOptions: SendOptions;
  private readonly keepalive: Keepalive | undefined;
  readonly tuning: TcpTuning;
  private readonly maxMss: number;
  /** Those for new data, which alone may be marked in place of a drop (RFC 3168 §6.1.4 to §6.1.6). */
  private markable: SendOptions | undefined = undefined;
  private ackNow = false;
  private readonly delayedAck: Timer;
  /** Ends TIME-WAIT; before that, it sends keepalives. */
  private silence: Timer | undefined = undefined;
  private keepalivesSent = 0;
  /** The last ICMP error, which explains a timeout. */
  private softError: string | undefined = undefined;

  constructor(
    private readonly kernel: Kernel,
    readonly flow: Flow,
    initialSequence: number,
    options: TcpOptions,
    private readonly onClosed: () => void,
  ) {
    const tuning = (this.tuning = tuningFor(kernel.tuning.tcp, options));
    this.receiver = new Receiver(tuning.receiveBuffer);
    this.sender = new Sender(kernel, this, initialSequence, tuning);
    this.sender.nagle = options.nagle ?? false;
    this.sender.maxFlight = options.maxFlight ?? tuning.sendBuffer;
    this.maxMss = options.mss ?? Infinity;
    this.keepalive = options.keepalive;
    this.password = options.password;
    this.sendOptions = {
      iface: options.zone,
      ttl: options.ttl,
      typeOfService: options.typeOfService,
      dontFragment: true,
    };
    this.delayedAck = kernel.scope.timer('tcp delayed ack', () => this.sendAck());
  }

  /** Whether the handshake was completed, now or earlier. */
  get opened(): boolean {
    return this.sender.oldest > 0;
  }

  get optionsRoom(): number {
    if (this.password !== undefined) return SIGNATURE_ROOM;
    return this.extensions?.timestamps ? TIMESTAMPS_ROOM : 0;
  }

  connect(): void {
    this.offerExtensions();
    this.enter('SYN-SENT');
    const failure = this.sender.sendSyn();
    if (failure)
      this.fail(
        faultOf(failure),
        failure === 'no route' ? 'network unreachable' : 'administratively prohibited',
      );
  }

  /** Answers a SYN. */
  answer(syn: TcpSegment): void {
    if (this.state === 'CLOSED') {
      this.segmentsIn++;
      this.offerExtensions(syn);
    }
    this.takeSyn(syn);
    this.enter('SYN-RECEIVED');
    this.sender.sendSyn();
  }

  close(): void {
    this.sender.ending = true;
    this.follow(ON_CLOSE);
  }

  /** RFC 9293 §3.10.5. */
  abort(): void {
    if (this.state === 'CLOSED') return;
    if (this.state !== 'SYN-SENT' && this.state !== 'TIME-WAIT' && this.kernel.scope.open) {
      this.flush();
      this.transmit(this.sender.sent, RST | ACK, NO_BYTES);
      this.kernel.emit(TCP_RESET_SENT, this.flow);
    }
    if (this.state !== 'TIME-WAIT') this.error = 'aborted';
    this.enter('CLOSED');
  }

  /** Sends the data that may go, and an ACK if one is due and no data carried it. */
  flush(): void {
    if (this.state === 'CLOSED') return;
    if (this.opened) this.sender.flush();
    if (this.ackNow) this.sendAck();
  }

  /** The application has read what had piled up. */
  windowOpened(): void {
    if (this.opened && this.receiver.owesUpdate(this.sender.congestion.mss)) this.ackNow = true;
  }

  /** RFC 9293 §3.10.7.4, with the challenge ACKs of RFC 5961. Call `flush` afterwards. */
  receive(segment: TcpSegment, marked: boolean): void {
    this.segmentsIn++;
    if (this.state === 'SYN-SENT') return this.receiveInSynSent(segment);
    const { receiver, extensions } = this;
    const { flags } = segment;
    const start = receiver.positionOf(segment.sequence);
    if (flags & RST) return this.receiveReset(start);
    if (flags & SYN && start === 0 && this.state === 'SYN-RECEIVED') {
      // The same SYN again: our answer was lost, or with an ACK, both ends opened at once.
      if (flags & ACK) this.receiveAck(segment, start);
      else this.answerAgain(segment);
    } else if (flags & SYN || !receiver.accepts(start, sequenceLength(segment))) {
      this.ackNow = true;
      if (!(flags & SYN) && start < receiver.next)
        receiver.noteDuplicate(start, start + sequenceLength(segment));
      if (flags & FIN && this.state === 'TIME-WAIT') this.restartSilence(TIME_WAIT);
    } else if (extensions?.isStale(segment)) {
      this.ackNow = true;
      this.kernel.emit(TCP_STALE, this.flow);
    } else if (flags & ACK && this.receiveAck(segment, start)) {
      if (extensions?.take(segment, start, marked)) this.ackNow = true;
      this.receiveText(segment, start);
    }
  }

  /** RFC 9293 §3.9.2.2. As in Linux, an error ends only a handshake: a route may come back (RFC 5461). */
  receiveIcmp(kind: Icmpv6ErrorKind, sequence: number): void {
    const { sender } = this;
    const position = sender.positionOf(sequence);
    // RFC 5927 §4.1.
    if (position < sender.oldest || position >= sender.sent) return;
    if (kind === 'fragmentation needed') sender.pathShrank();
    else if (this.opened) this.softError = kind;
    else this.fail(faultOf(kind), kind === 'port unreachable' ? 'connection refused' : kind);
  }

  giveUp(): void {
    this.fail(
      'ETIMEDOUT',
      this.softError ? `connection timed out (${this.softError})` : 'connection timed out',
    );
  }

  transmit(position: number, flags: number, payload: Uint8Array): SendFailure | undefined {
    const { kernel, flow, receiver, sender } = this;
    const isFirst = this.state === 'SYN-SENT';
    const isSyn = (flags & SYN) !== 0;
    const segment: TcpSegment = {
      sourcePort: flow.sourcePort,
      destinationPort: flow.destinationPort,
      sequence: (sender.initial + position) >>> 0,
      acknowledgment: isFirst ? 0 : (receiver.initial + receiver.next) >>> 0,
      flags: isFirst ? flags : flags | ACK,
      window: isSyn ? receiver.firstWindow : receiver.advertise(sender.congestion.mss),
      mss: isSyn ? Math.min(pathMss(kernel, flow), this.maxMss) : undefined,
      windowScale:
        isSyn && (isFirst ? this.tuning.windowScaling : this.peerScale !== undefined)
          ? receiver.wantedScale
          : undefined,
      payload,
    };
    if (this.password !== undefined) segment.signature = BLANK_SIGNATURE;
    const saysAll = this.extensions?.addTo(segment, sender.congestion.mss - payload.length) ?? true;
    // SACK blocks that a full segment has no room for follow in an ACK of their own.
    if (saysAll) this.ackNow = false;
    this.delayedAck.stop();
    if (this.password !== undefined) sign(flow, segment, this.password);
    this.segmentsOut++;
    const isNewData = payload.length > 0 && position >= sender.sent;
    const failure = kernel.tcp.send(flow, segment, (isNewData && this.markable) || this.sendOptions);
    if (failure === 'no route') this.softError = 'network unreachable';
    return failure;
  }

  /** RFC 9293 §3.10.7.3. */
  private receiveInSynSent(segment: TcpSegment): void {
    const { flags } = segment;
    if (flags & ACK && this.sender.positionOf(segment.acknowledgment) !== 1) {
      this.kernel.tcp.refuse(this.flow, segment);
    } else if (flags & RST) {
      if (flags & ACK) this.fail('ECONNREFUSED', 'connection refused');
    } else if (flags & SYN && flags & ACK) {
      this.takeSyn(segment);
      this.receiveAck(segment, 0);
      this.ackNow = true;
    } else if (flags & SYN) {
      this.answer(segment);
    }
  }

  private answerAgain(syn: TcpSegment): void {
    this.extensions?.agreeAgain(syn);
    this.followEcn();
    this.sender.sendSyn();
  }

  private followEcn(): void {
    const { extensions, sendOptions } = this;
    this.sender.ecn = extensions?.ecn === true;
    this.markable = extensions?.isMarkable
      ? { ...sendOptions, typeOfService: (sendOptions.typeOfService ?? 0) | ECT_0 }
      : undefined;
  }

  private offerExtensions(syn?: TcpSegment): void {
    const { kernel, tuning } = this;
    if (!Extensions.areWanted(tuning, syn)) return;
    const clock = new Timestamps(kernel.sim, kernel.tcp.clockOffset(this.flow));
    this.extensions = new Extensions(tuning, this.receiver, this.password === undefined ? clock : undefined);
  }

  private takeSyn(syn: TcpSegment): void {
    const { sender, receiver, extensions } = this;
    const { sequence, mss = DEFAULT_MSS, windowScale } = syn;
    receiver.initial = sequence;
    extensions?.agree(syn);
    if (extensions?.sack) {
      sender.useSack();
      receiver.reportsDuplicates = this.tuning.dsack;
    }
    this.followEcn();
    sender.limitSegments(Math.max(Math.min(mss, this.maxMss), MIN_MSS));
    if (windowScale === undefined || !this.tuning.windowScaling) return;
    this.peerScale = Math.min(windowScale, MAX_WINDOW_SCALE);
    receiver.scale = receiver.wantedScale;
  }

  private receiveReset(start: number): void {
    // A reset does not cut TIME-WAIT short (RFC 1337).
    if (this.state === 'TIME-WAIT') return;
    if (start === this.receiver.next && this.opened) this.fail('ECONNRESET', 'connection reset');
    else if (start === this.receiver.next) this.fail('ECONNREFUSED', 'connection refused');
    else if (this.receiver.accepts(start, 0)) this.ackNow = true;
  }

  /** Returns whether the rest of the segment counts. */
  private receiveAck(segment: TcpSegment, start: number): boolean {
    const { sender, opened } = this;
    const ack = sender.positionOf(segment.acknowledgment);
    if (!opened && ack !== 1) {
      this.kernel.tcp.refuse(this.flow, segment);
      return false;
    }
    if (ack > sender.sent) {
      this.ackNow = true;
      return false;
    }
    // The window in a SYN is never scaled (RFC 7323 §2.2).
    const window = segment.flags & SYN ? segment.window : segment.window << (this.peerScale ?? 0);
    const feedback = this.extensions?.feedbackIn(segment, ack) ?? NO_FEEDBACK;
    sender.acknowledge(ack, window, start, sequenceLength(segment) === 0, feedback);
    this.softError = undefined;
    this.keepalivesSent = 0;
    if (this.keepalive && this.state !== 'TIME-WAIT') this.restartSilence(this.keepalive.idle);
    if (!opened) this.enter('ESTABLISHED');
    if (!opened && sender.ending) this.follow(ON_CLOSE);
    if (sender.finAcknowledged) this.follow(ON_ACK_OF_FIN);
    return true;
  }

  private receiveText({ flags, payload }: TcpSegment, start: number): void {
    const { receiver } = this;
    const fin = (flags & FIN) !== 0;
    if ((payload.length === 0 && !fin) || receiver.finished) return;
    // Every second segment is acknowledged at once, as is any that is out of order (RFC 5681 §4.2).
    if (receiver.add(start, payload, fin) && !this.delayedAck.running) this.delayedAck.restart(ACK_DELAY);
    else this.ackNow = true;
    if (receiver.finished) this.follow(ON_FIN);
  }

  private sendAck(): void {
    this.transmit(this.sender.sent, ACK, NO_BYTES);
  }

  private restartSilence(delay: Nanos): void {
    (this.silence ??= this.kernel.scope.timer('tcp silence', () => this.endSilence())).restart(delay);
  }

  /** RFC 9293 §3.8.4. While data is in flight, its retransmissions are probes enough. */
  private endSilence(): void {
    const { keepalive, sender } = this;
    if (!keepalive || this.state === 'TIME-WAIT') return this.enter('CLOSED');
    if (sender.oldest === sender.sent && sender.unsent === 0) {
      if (this.keepalivesSent++ === keepalive.probes) return this.giveUp();
      sender.probe();
    }
    this.restartSilence(keepalive.interval);
  }

  private fail(fault: SocketFault, error: string): void {
    this.fault = fault;
    this.error = error;
    this.kernel.emit(TCP_FAILED, { flow: this.flow, error });
    this.enter('CLOSED');
  }

  private follow(transitions: Transitions): void {
    const state = transitions[this.state];
    if (state) this.enter(state);
  }

  private enter(state: TcpState): void {
    this.state = state;
    this.kernel.emit(TCP_STATE, { flow: this.flow, state });
    if (state === 'TIME-WAIT') this.restartSilence(TIME_WAIT);
    if (state !== 'CLOSED') return;
    this.sender.stop();
    this.delayedAck.stop();
    this.silence?.stop();
    this.onClosed();
  }
}

// One TCP connection to a neighbour, and the state machine of RFC 4271 §8 from Connect to Established.
import type { Timer } from '../../../sim/scope.ts';
import { MINUTE, type Nanos, SECOND } from '../../../sim/time.ts';
import type { TcpConnection } from '../../../stack/tcp/connection.ts';
import { type Address, UNSPECIFIED } from '../../../wire/address.ts';
import type { AsnSize } from '../../../wire/bgp/as-path.ts';
import {
  BGP_HEADER,
  decodeHeader,
  decodeNotification,
  decodeRouteRefresh,
  encodeKeepalive,
  encodeNotification,
  familyNumbered,
  KEEPALIVE,
  messageLength,
  messageType,
  NOTIFICATION,
  OPEN,
  ROUTE_REFRESH,
  UPDATE,
} from '../../../wire/bgp/message.ts';
import type { Faulty } from '../../../wire/bgp/notification.ts';
import { decodeOpen, encodeOpen, FOUR_OCTET_CAPABILITY, type Open } from '../../../wire/bgp/open.ts';
import { decodeUpdate } from '../../../wire/bgp/update.ts';
import { concatenate, NO_BYTES } from '../../../wire/bytes.ts';
import type { State } from '../events.ts';
import { type Failure, notificationFor } from './failure.ts';
import type { Session } from './session.ts';

/** The "large value" of §8.2.2. */
const OPEN_SENT_HOLD: Nanos = 4 * MINUTE;

export class Connection {
  /** Idle once it has closed. */
  state: State = 'Connect';
  /** The neighbour's. */
  open: Open | undefined = undefined;
  asnSize: AsnSize = 2;
  hold: Nanos = OPEN_SENT_HOLD;
  readonly startedAt: Nanos;
  readonly localAddress: Address;
  heardAt: Nanos = 0;
  /** The start of a message whose end has not arrived. */
  private partial = NO_BYTES;
  /** How many bytes have been written since the last UPDATE. */
  private writtenAfterUpdates = Infinity;
  /** In Connect, it is the ConnectRetryTimer. */
  private readonly holdTimer: Timer;
  private readonly keepaliveTimer: Timer;

  constructor(
    private readonly session: Session,
    readonly tcp: TcpConnection,
    readonly outgoing: boolean,
  ) {
    const { scope } = session.speaker;
    this.startedAt = scope.sim.now;
    this.localAddress = tcp.localAddress;
    this.holdTimer = scope.timer('bgp hold', () => this.giveUp());
    this.keepaliveTimer = scope.timer('bgp keepalive', () => this.send(encodeKeepalive()));
    tcp.handlers = {
      open: () => this.sendOpen(),
      data: (bytes) => this.receive(bytes),
      end: () => this.close({ cause: 'tcp', error: 'connection closed by the peer' }),
      closed: (error) => this.close({ cause: 'tcp', error: error ?? 'connection closed' }),
    };
    this.holdTimer.restart(session.config.connectRetry);
  }

  get updatesInFlight(): boolean {
    return this.tcp.unacknowledged > this.writtenAfterUpdates;
  }

  sendOpen(): void {
    const { config, speaker, offer } = this.session;
    this.send(encodeOpen(config.ownAsn, config.hold / SECOND, speaker.config.routerId, offer));
    this.holdTimer.restart(OPEN_SENT_HOLD);
    this.enter('OpenSent');
  }

  sendUpdates(messages: Uint8Array): void {
    this.write(messages);
    this.writtenAfterUpdates = 0;
  }

  send(message: Uint8Array): void {
    this.session.othersSent++;
    this.write(message);
  }

  private write(bytes: Uint8Array): void {
    this.tcp.write(bytes);
    this.writtenAfterUpdates += bytes.length;
    this.scheduleKeepalive();
  }

  scheduleKeepalive(): void {
    if (!this.open || this.hold === 0) return;
    const { config, speaker } = this.session;
    const interval = Math.min(config.keepalive || Infinity, this.hold / 3);
    // §4.4: at most one a second.
    this.keepaliveTimer.restart(Math.max(SECOND, speaker.jitter(interval)));
  }

  /** Sends the NOTIFICATION that the failure calls for, if any. */
  close(failure: Failure): void {
    const { state, tcp } = this;
    if (state === 'Idle') return;
    const notification = state === 'Connect' ? undefined : notificationFor(failure);
    this.state = 'Idle';
    this.holdTimer.stop();
    this.keepaliveTimer.stop();
    tcp.handlers = {};
    if (notification) tcp.write(encodeNotification(notification));
    // A peer that has gone silent would never complete an orderly close.
    const peerListens = notification ? failure.cause !== 'silence' : failure.cause === 'received';
    if (peerListens) tcp.end();
    else tcp.abort();
    this.session.closed(this, failure, state === 'Established');
  }

  private giveUp(): void {
    if (this.state === 'Connect') this.close({ cause: 'tcp', error: 'connection timed out' });
    else this.close({ cause: 'silence', hold: this.hold });
  }

  private enter(state: State): void {
    this.state = state;
    this.session.noteState();
  }

  private refuse({ reason, data }: Faulty): void {
    this.close({ cause: 'sent', fault: reason, data });
  }

  private receive(bytes: Uint8Array): void {
    const { session } = this;
    const before = session.messagesReceived;
    let offset = 0;
    // Only the message that was cut is put together, so that the others are read where they lie.
    while (this.partial.length > 0 && offset < bytes.length) {
      const { partial } = this;
      const lacking = (partial.length < BGP_HEADER ? BGP_HEADER : messageLength(partial)) - partial.length;
      this.readMessages(concatenate([partial, bytes.subarray(offset, (offset += lacking))]), 0);
    }
    if (offset < bytes.length) this.readMessages(bytes, offset);
    if (this.state === 'Idle' || session.messagesReceived === before) return;
    this.heardAt = session.speaker.scope.sim.now;
    if (this.hold > 0) this.holdTimer.restart(this.hold);
    else this.holdTimer.stop();
  }

  private readMessages(stream: Uint8Array, start: number): void {
    let offset = start;
    this.partial = NO_BYTES;
    while (this.state !== 'Idle' && offset + BGP_HEADER <= stream.length) {
      const length = decodeHeader(stream, offset);
      if (!length.ok) return this.refuse(length);
      if (offset + length.value > stream.length) break;
      this.handle(stream.subarray(offset, (offset += length.value)));
    }
    if (this.state !== 'Idle' && offset < stream.length) this.partial = stream.slice(offset);
  }

  private handle(message: Uint8Array): void {
    const type = messageType(message);
    this.session.messagesReceived++;
    if (type === NOTIFICATION) {
      const { ownAsn } = this.session.config;
      return this.close({ cause: 'received', notification: decodeNotification(message), ownAsn });
    }
    if (this.state === 'OpenSent') {
      if (type === OPEN) return this.receiveOpen(message);
      return this.close({ cause: 'sent', fault: 'unexpected-message-in-opensent' });
    }
    if (this.state === 'OpenConfirm') {
      if (type !== KEEPALIVE)
        return this.close({ cause: 'sent', fault: 'unexpected-message-in-openconfirm' });
      this.enter('Established');
      return this.session.establish(this);
    }
    if (type === UPDATE) {
      const { config, speaker } = this.session;
      const inConfederation = !config.external && speaker.config.confederationId !== undefined;
      const update = decodeUpdate(message, this.asnSize, inConfederation);
      if (update.ok) this.session.receiveUpdate(update.value);
      else this.refuse(update);
    } else if (type === ROUTE_REFRESH) {
      const { afi, safi } = decodeRouteRefresh(message);
      const exchange = this.session.agreed(familyNumbered(afi, safi));
      exchange?.family.advertiser.resend(exchange);
    } else if (type === OPEN) {
      this.close({ cause: 'sent', fault: 'unexpected-message-in-established' });
    }
  }

  private receiveOpen(message: Uint8Array): void {
    const result = decodeOpen(message);
    if (!result.ok) return this.refuse(result);
    const open = result.value;
    const failure = this.objectionTo(open);
    if (failure) return this.close(failure);
    this.session.resolveCollision(this, open);
    if (this.state === 'Idle') return;
    this.open = open;
    this.asnSize = open.capabilities.includes(FOUR_OCTET_CAPABILITY) ? 4 : 2;
    this.hold = Math.min(this.session.config.hold, open.holdSeconds * SECOND);
    this.send(encodeKeepalive());
    this.enter('OpenConfirm');
  }

  /** §6.2. By RFC 6286, only routers of one AS must differ in their IDs. */
  private objectionTo({ asn, routerId, holdSeconds, families }: Open): Failure | undefined {
    const { anyAs, remoteAsn, ownAsn, external } = this.session.config;
    const ours = this.session.speaker.config.routerId;
    if (anyAs ? asn === ownAsn : asn !== remoteAsn) {
      return { cause: 'wrong-as', expected: anyAs ? 'external' : remoteAsn, offered: asn };
    }
    if (routerId === UNSPECIFIED || (routerId === ours && !external)) {
      return { cause: 'bad-id', ours, theirs: routerId };
    }
    if (!families.some((family) => this.session.exchange(family))) {
      return { cause: 'no-common-family', ours: this.session.offer.families, theirs: families };
    }
    return holdSeconds === 1 || holdSeconds === 2
      ? { cause: 'bad-hold-time', seconds: holdSeconds }
      : undefined;
  }
}

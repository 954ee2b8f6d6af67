import type { Frame } from '../net/frame.ts';
import type { Scope } from '../sim/scope.ts';
import { Signal } from '../sim/signal.ts';
import { type Address, isIpv4 } from '../wire/address.ts';
import { read16 } from '../wire/bytes.ts';
import { ICMP_ECHO_REQUEST, type IcmpErrorKind } from '../wire/icmp.ts';
import { ICMPV6, type Icmpv6ErrorKind } from '../wire/icmpv6.ts';
import { PROTOCOL_ICMP } from '../wire/ipv4.ts';
import { holdsIpv6, PROTOCOL_ICMPV6 } from '../wire/ipv6.ts';
import { Icmpv4 } from './ipv4/icmp.ts';
import type { Kernel } from './kernel.ts';
import type { SendFailure, SendOptions } from './network-layer.ts';

/** An ICMP error about a packet that this node sent. */
export interface IcmpError {
  readonly kind: Icmpv6ErrorKind;
  readonly from: Address;
  /** With `fragmentation needed`, which IPv6 calls "packet too big". */
  readonly mtu: number;
  /** The packet that it is about. Its payload has at least the first eight bytes. */
  readonly quoted: { source: Address; destination: Address; protocol: number; payload: Uint8Array };
}

/** What came back for an echo request: a reply, or an error. */
export interface EchoAnswer {
  readonly sequence: number;
  readonly from: Address;
  /** What is left of a reply's. */
  readonly ttl?: number;
  readonly error?: IcmpError;
}

export interface EchoSocket {
  send(
    destination: Address,
    sequence: number,
    data: Uint8Array,
    options?: SendOptions,
  ): SendFailure | undefined;
}

/** ICMP and ICMPv6 as one, for the transports and tools above them. */
export class Icmp {
  readonly errors = new Signal<[IcmpError]>();
  private readonly ipv4: Icmpv4;
  private readonly echoSockets = new Map<number, (answer: EchoAnswer) => void>();
  private lastIdentifier = 0;

  constructor(private readonly kernel: Kernel) {
    this.ipv4 = new Icmpv4(kernel);
  }

  /** Sends echo requests under an identifier of its own, until the scope closes. */
  openEcho(scope: Scope, onAnswer: (answer: EchoAnswer) => void): EchoSocket {
    const identifier = (this.lastIdentifier = (this.lastIdentifier + 1) & 0xffff);
    this.echoSockets.set(identifier, onAnswer);
    scope.onClose(() => this.echoSockets.delete(identifier));
    return {
      send: (destination, sequence, body, options) => {
        const echo = { code: 0, rest: identifier * 0x10000 + (sequence & 0xffff), body };
        return isIpv4(destination)
          ? this.ipv4.send(destination, { type: ICMP_ECHO_REQUEST, ...echo }, options)
          : this.kernel.ipv6.icmp.send(destination, { type: ICMPV6.echoRequest, ...echo }, options);
      },
    };
  }

  /** Tells a packet's sender what became of it, in the packet's own family. */
  sendError(about: Frame, kind: IcmpErrorKind, mtu = 0): void {
    if (holdsIpv6(about.bytes)) this.kernel.ipv6.icmp.sendError(about, kind, mtu);
    else this.ipv4.sendError(about, kind, mtu);
  }

  /** `rest` has the echo's identifier and sequence number. */
  receiveReply(from: Address, rest: number, ttl: number): void {
    this.echoSockets.get(rest >>> 16)?.({ sequence: rest & 0xffff, from, ttl });
  }

  receiveError(error: IcmpError): void {
    const { protocol, payload } = error.quoted;
    if (protocol === (isIpv4(error.from) ? PROTOCOL_ICMP : PROTOCOL_ICMPV6))
      this.echoSockets.get(read16(payload, 4))?.({ sequence: read16(payload, 6), from: error.from, error });
    this.errors.emit(error);
  }
}

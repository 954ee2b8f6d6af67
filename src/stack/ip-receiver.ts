import type { Frame } from '../net/frame.ts';
import type { Scope } from '../sim/scope.ts';
import type { Address, Ipv4 } from '../wire/address.ts';
import type { Device } from './devices/device.ts';
import type { Kernel } from './kernel.ts';
import { SocketError } from './ports.ts';

/** A whole IP packet that is for this node. Its payload is a view of the frame: copy what you keep. */
export interface IpPacket<Kind extends Address = Ipv4> {
  readonly frame: Frame;
  readonly iface: Device;
  readonly source: Kind;
  readonly destination: Kind;
  readonly payload: Uint8Array;
}

/**
 * Sees whole packets at the points where Linux's netfilter does, and may rewrite unicast ones in place.
 * Others skip `prerouting`. A hook returns false when it has dropped the packet.
 */
export interface PacketFilter {
  /** On arrival, before the node decides whether the packet is its own. */
  prerouting?(frame: Frame, from: Device): boolean;
  input?(frame: Frame, from: Device): boolean;
  forward?(frame: Frame, from: Device, to: Device): boolean;
  /** For the node's own packet, which is routed again afterwards. */
  output?(frame: Frame, to: Device): boolean;
  /** Just before it leaves. There is no `from` for the node's own packets. */
  postrouting?(frame: Frame, to: Device, from: Device | undefined): boolean;
  /** Undoes its rewriting of a dropped packet, so that an ICMP error quotes what the sender sent. */
  restore?(frame: Frame): void;
}

/** What a route without next hops tells the sender. */
export const REFUSALS = { unreachable: 'host unreachable', prohibit: 'administratively prohibited' } as const;
const NO_FILTERS: readonly PacketFilter[] = [];

/** What the input of IPv4 and of IPv6 have in common: the protocols above them, and the filters. */
export abstract class IpReceiver<Kind extends Address> {
  filters: readonly PacketFilter[] = NO_FILTERS;
  protected readonly handlers = new Map<number, (packet: IpPacket<Kind>) => void>();

  constructor(protected readonly kernel: Kernel) {}

  /** Receives the packets of an IP protocol until the scope closes. */
  listen(scope: Scope, protocol: number, handler: (packet: IpPacket<Kind>) => void): void {
    if (this.handlers.has(protocol)) throw new SocketError(`IP protocol ${protocol} is already in use`);
    this.handlers.set(protocol, handler);
    scope.onClose(() => this.handlers.delete(protocol));
  }

  addFilter(scope: Scope, filter: PacketFilter): void {
    this.filters = [...this.filters, filter];
    scope.onClose(() => {
      this.filters = this.filters.filter((other) => other !== filter);
    });
  }

  /** Delivers a packet for this node, if the filters let it in. */
  admit(fragment: Frame, iface: Device): void {
    const frame = this.whole(fragment);
    if (!frame) return;
    for (const filter of this.filters) if (filter.input?.(frame, iface) === false) return;
    this.deliver(frame, iface);
  }

  /** Whether the filters let a packet through from one device to another. */
  mayForward(frame: Frame, from: Device, to: Device): boolean {
    for (const filter of this.filters) if (filter.forward?.(frame, from, to) === false) return false;
    return true;
  }

  /** Whether they let it out. There is no `from` for the node's own packets. */
  mayLeave(frame: Frame, to: Device, from: Device | undefined): boolean {
    for (const filter of this.filters) if (filter.postrouting?.(frame, to, from) === false) return false;
    return true;
  }

  /** Hands a packet for this node to its protocol. */
  abstract deliver(frame: Frame, iface: Device): void;

  /** The packet itself, or the one that this fragment completes. */
  protected abstract whole(frame: Frame): Frame | undefined;
}

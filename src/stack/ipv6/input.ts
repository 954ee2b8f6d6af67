import type { Frame } from '../../net/frame.ts';
import { type Nanos, SECOND } from '../../sim/time.ts';
import { isMulticast, UNSPECIFIED } from '../../wire/address.ts';
import { ETHERNET_HEADER, isGroupFrame } from '../../wire/ethernet.ts';
import { IPV6_ANY, IPV6_LOCALHOST, type Ipv6, isLinkLocal } from '../../wire/ipv6-address.ts';
import {
  headerChain,
  IPV6_FIELD,
  IPV6_HEADER,
  ipv6Destination,
  ipv6Fault,
  ipv6HopLimit,
  ipv6NextHeader,
  ipv6Source,
  ipv6TotalLength,
  isExtensionHeader,
  NO_NEXT_HEADER,
} from '../../wire/ipv6.ts';
import type { Device } from '../devices/device.ts';
import {
  IPV6_OFF,
  MALFORMED,
  NO_ROUTE,
  NOT_FORWARDABLE,
  TOO_BIG,
  TTL_EXPIRED,
  UNKNOWN_PROTOCOL,
} from '../events.ts';
import { IpReceiver, REFUSALS } from '../ip-receiver.ts';
import { Reassembler } from '../reassembler.ts';
import { sendRedirect } from './discovery.ts';
import { BAD_EXTENSION, BEYOND_SCOPE, NOT_AN_IPV6_ROUTER } from './events.ts';
import { fragmentFault, type HeaderFault, headerFault } from './extensions.ts';
import { fragmentHeaderOf, fragmentIn, join, REASSEMBLY_TIMEOUT } from './fragments.ts';

/** RFC 4861 §8.2 asks for a limit. */
const REDIRECT_INTERVAL: Nanos = SECOND / 10;

/** What IPv6 does with a packet that arrives: deliver it, forward it or drop it (RFC 8200, RFC 4007 §9). */
export class Ipv6Input extends IpReceiver<Ipv6> {
  private reassembler: Reassembler | undefined = undefined;
  private redirectedAt: Nanos = -Infinity;

  receive(frame: Frame, iface: Device): void {
    const { bytes } = frame;
    if (!iface.ipv6) return isGroupFrame(bytes) ? undefined : this.kernel.drop(frame, IPV6_OFF, iface.name);
    const fault = ipv6Fault(bytes);
    if (fault) return this.kernel.drop(frame, MALFORMED, { format: 'IPv6', fault });
    const destination = ipv6Destination(bytes);
    if (isMulticast(destination)) {
      if (iface.isMemberOf(destination)) this.admit(frame, iface);
    } else if (this.filters.length > 0) {
      this.receiveFiltered(frame, iface);
    } else if (this.isOwn(destination, iface)) {
      this.deliver(frame, iface);
    } else {
      this.forward(frame, iface, destination);
    }
  }

  deliver(fragment: Frame, iface: Device): void {
    const frame = this.whole(fragment);
    if (!frame) return;
    const { bytes } = frame;
    if (!isExtensionHeader(ipv6NextHeader(bytes)))
      return this.hand(frame, iface, ETHERNET_HEADER + IPV6_FIELD.nextHeader, ETHERNET_HEADER + IPV6_HEADER);
    const chain = headerChain(bytes);
    for (const header of chain) {
      const fault = headerFault(bytes, header);
      if (fault) return this.refuse(frame, fault, iface);
    }
    const { namedAt, start } = chain.at(-1)!;
    this.hand(frame, iface, namedAt, start);
  }

  protected whole(frame: Frame): Frame | undefined {
    const header = isExtensionHeader(ipv6NextHeader(frame.bytes)) && fragmentHeaderOf(frame.bytes);
    if (!header) return frame;
    const piece = fragmentIn(frame, header);
    const fault = fragmentFault(piece, header);
    if (fault) {
      this.refuse(frame, fault);
      return undefined;
    }
    // RFC 6946: a fragment that is the whole packet meets no others.
    if (piece.start === 0 && !piece.more) return join([frame]);
    const pieces = (this.reassembler ??= new Reassembler(this.kernel, REASSEMBLY_TIMEOUT)).add(piece);
    return pieces && join(pieces);
  }

  /** `namedAt` is the byte that gives the upper layer's protocol. */
  private hand(frame: Frame, iface: Device, namedAt: number, start: number): void {
    const { kernel } = this;
    const { bytes } = frame;
    const source = ipv6Source(bytes);
    const destination = ipv6Destination(bytes);
    if (isMulticast(source) || (source === IPV6_LOCALHOST && iface.index > 0))
      return kernel.drop(frame, MALFORMED, { format: 'IPv6', fault: 'bad-source' });
    const protocol = bytes[namedAt];
    const handler = this.handlers.get(protocol);
    if (handler) {
      if (kernel.network.delivered.heard) kernel.network.delivered.emit(frame, kernel.name);
      const payload = bytes.subarray(start, ETHERNET_HEADER + ipv6TotalLength(bytes));
      handler({ frame, iface, source, destination, payload });
    } else if (protocol !== NO_NEXT_HEADER && !isMulticast(destination)) {
      kernel.drop(frame, UNKNOWN_PROTOCOL, protocol);
      kernel.ipv6.icmp.sendError(frame, 'protocol unreachable', namedAt - ETHERNET_HEADER, iface);
    }
  }

  private refuse(frame: Frame, { text, error }: HeaderFault, iface?: Device): void {
    this.kernel.drop(frame, BAD_EXTENSION, text);
    if (error) this.kernel.ipv6.icmp.sendError(frame, error.kind, error.at - ETHERNET_HEADER, iface);
  }

  private isOwn(destination: Ipv6, iface: Device): boolean {
    if (isLinkLocal(destination)) return iface.ipv6!.owns(destination);
    return this.kernel.owns(destination) && destination !== IPV6_LOCALHOST;
  }

  /** Only the first fragment has ports, so filters are shown reassembled packets. They leave no larger than they came. */
  private receiveFiltered(fragment: Frame, iface: Device): void {
    const own = isGroupFrame(fragment.bytes) ? fragment.copy() : fragment;
    const frame = this.whole(own);
    if (!frame || !this.filters.every((filter) => filter.prerouting?.(frame, iface) ?? true)) return;
    const destination = ipv6Destination(frame.bytes);
    if (this.isOwn(destination, iface)) this.admit(frame, iface);
    else this.forward(frame, iface, destination, frame !== own);
  }

  private forward(frame: Frame, from: Device, destination: Ipv6, wasInPieces = false): void {
    const { kernel } = this;
    const { bytes } = frame;
    if (!kernel.tuning.forwardsIpv6) return kernel.drop(frame, NOT_AN_IPV6_ROUTER, destination);
    if (mayBeBound(bytes) && this.staysOnLink(frame, from)) return;
    const { icmp, output } = kernel.ipv6;
    const route = kernel.routes.active.lookupIpv6(destination);
    if (!route) {
      kernel.drop(frame, NO_ROUTE, destination);
      return icmp.sendError(frame, 'network unreachable');
    }
    const hop = output.chooseHop(frame, route);
    if (!hop) return route.refusal && icmp.sendError(frame, REFUSALS[route.refusal]);
    const { iface } = hop;
    const link = iface.ipv6;
    if (!link) return kernel.drop(frame, IPV6_OFF, iface.name);
    if (ipv6HopLimit(bytes) <= 1) {
      kernel.drop(frame, TTL_EXPIRED, undefined);
      return icmp.sendError(frame, 'ttl exceeded');
    }
    if (this.filters.length > 0 && !this.mayForward(frame, from, iface)) return;
    if (ipv6TotalLength(bytes) > link.mtu && !wasInPieces) {
      kernel.drop(frame, TOO_BIG, { size: ipv6TotalLength(bytes), mtu: link.mtu, dev: iface.name });
      return icmp.sendError(frame, 'fragmentation needed', link.mtu);
    }
    const to = hop.via === UNSPECIFIED ? destination : (hop.via as Ipv6);
    if (iface === from && kernel.sim.now - this.redirectedAt >= REDIRECT_INTERVAL) {
      this.redirectedAt = kernel.sim.now;
      sendRedirect(link, frame, to);
    }
    bytes[ETHERNET_HEADER + IPV6_FIELD.hopLimit]--;
    if (this.filters.length > 0 && !this.mayLeave(frame, iface, from)) return;
    if (wasInPieces) output.emit(frame, link, to, Math.min(link.mtu, from.mtu));
    else link.neighbors.send(frame, to);
  }

  /** Drops a packet that no router may pass on, and says whether it did. */
  private staysOnLink(frame: Frame, from: Device): boolean {
    const { kernel } = this;
    const { bytes } = frame;
    const addresses = [ipv6Destination(bytes), ipv6Source(bytes)];
    const martian = addresses.find(
      (each) => each === IPV6_ANY || each === IPV6_LOCALHOST || isMulticast(each),
    );
    const linkLocal = addresses.find(isLinkLocal);
    if (martian !== undefined || isGroupFrame(bytes)) {
      kernel.drop(frame, NOT_FORWARDABLE, martian ?? addresses[0]);
    } else if (linkLocal !== undefined) {
      kernel.drop(frame, BEYOND_SCOPE, linkLocal);
      kernel.ipv6.icmp.sendError(
        frame,
        linkLocal === addresses[0] ? 'host unreachable' : 'beyond scope',
        0,
        from,
      );
    } else {
      return false;
    }
    return true;
  }
}

/** A quick look: every address that is bound to its link starts with 00, fe or ff. */
function mayBeBound(bytes: Uint8Array): boolean {
  const source = bytes[ETHERNET_HEADER + IPV6_FIELD.source];
  const destination = bytes[ETHERNET_HEADER + IPV6_FIELD.destination];
  return source === 0 || source >= 0xfe || destination === 0 || destination >= 0xfe || isGroupFrame(bytes);
}

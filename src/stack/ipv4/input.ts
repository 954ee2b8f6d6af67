import type { Frame } from '../../net/frame.ts';
import { type Ipv4, BROADCAST, isLocalhost, isMulticast, UNSPECIFIED } from '../../wire/address.ts';
import { isGroupFrame } from '../../wire/ethernet.ts';
import {
  decrementTtl,
  ipDestination,
  ipDontFragment,
  ipIsFragment,
  ipPayload,
  ipProtocol,
  ipSource,
  ipTotalLength,
  ipTtl,
  ipv4Fault,
  PROTOCOL_IGMP,
  PROTOCOL_UDP,
} from '../../wire/ipv4.ts';
import {
  MALFORMED,
  NO_ROUTE,
  NOT_A_ROUTER,
  NOT_FORWARDABLE,
  REVERSE_PATH,
  TOO_BIG,
  TTL_EXPIRED,
  UNKNOWN_PROTOCOL,
} from '../events.ts';
import { fragmentIn, join, REASSEMBLY_TIMEOUT } from './fragments.ts';
import type { Device } from '../devices/device.ts';
import { IpReceiver, REFUSALS } from '../ip-receiver.ts';
import { Reassembler } from '../reassembler.ts';
import type { RecentHops } from '../recent-hops.ts';
import type { NextHop } from '../routes.ts';

export type { IpPacket, PacketFilter } from '../ip-receiver.ts';

/** What IPv4 does with a packet that arrives: deliver it, forward it or drop it (RFC 1122 §3, RFC 1812 §5). */
export class IpInput extends IpReceiver<Ipv4> {
  /** Is shown each multicast packet that comes or is sent. The frame is shared: it forwards copies. */
  multicastRouter: ((frame: Frame, from: Device) => void) | undefined = undefined;
  private reassembler: Reassembler | undefined = undefined;

  receive(frame: Frame, iface: Device): void {
    const fault = ipv4Fault(frame.bytes);
    if (fault) return this.kernel.drop(frame, MALFORMED, { format: 'IPv4', fault });
    if (iface.tuning.reversePath !== undefined && !this.hasWayBack(frame, iface)) return;
    const destination = ipDestination(frame.bytes);
    if (isMulticast(destination)) {
      this.multicastRouter?.(frame, iface);
      if (this.isWanted(frame, iface)) this.admit(frame, iface);
    } else if (destination === BROADCAST || iface.isSubnetBroadcast(destination)) {
      this.admit(frame, iface);
    } else if (this.filters.length > 0) {
      this.receiveFiltered(frame, iface);
    } else if (this.isOwn(frame, iface, destination)) {
      this.deliver(frame, iface);
    } else {
      this.forward(frame, iface, destination);
    }
  }

  deliver(fragment: Frame, iface: Device): void {
    const frame = this.whole(fragment);
    if (!frame) return;
    const { kernel } = this;
    const { bytes } = frame;
    const destination = ipDestination(bytes);
    const handler = this.handlers.get(ipProtocol(bytes));
    if (handler) {
      if (kernel.network.delivered.heard) kernel.network.delivered.emit(frame, kernel.name);
      handler({ frame, iface, source: ipSource(bytes), destination, payload: ipPayload(bytes) });
    } else if (kernel.owns(destination)) {
      kernel.drop(frame, UNKNOWN_PROTOCOL, ipProtocol(bytes));
      kernel.icmp.sendError(frame, 'protocol unreachable');
    }
  }

  /** Whether a member wants a multicast packet. A query must reach it whatever sources it has named. */
  isWanted({ bytes }: Frame, iface: Device): boolean {
    const group = ipDestination(bytes);
    return (
      iface.accepts(group, ipSource(bytes)) ||
      (ipProtocol(bytes) === PROTOCOL_IGMP && iface.isMemberOf(group))
    );
  }

  /** RFC 3704 §2.2 and §2.4. It drops a packet that has none. */
  private hasWayBack(frame: Frame, iface: Device): boolean {
    const source = ipSource(frame.bytes);
    const hops = this.kernel.routes.active.lookupIpv4(source)?.nextHops ?? [];
    const isLoose = iface.tuning.reversePath === 'loose';
    if (source === UNSPECIFIED || hops.some((hop) => isLoose || hop.iface === iface)) return true;
    this.kernel.drop(frame, REVERSE_PATH, { source, dev: iface.name, back: hops.at(0)?.iface.name });
    return false;
  }

  private isOwn({ bytes }: Frame, iface: Device, destination: Ipv4): boolean {
    if (this.kernel.owns(destination)) return !isLocalhost(destination);
    // A DHCP server may answer to the address that it is only now offering (RFC 2131 §4.1).
    return iface.leasing && iface.address === UNSPECIFIED && ipProtocol(bytes) === PROTOCOL_UDP;
  }

  /** Only the first fragment has ports, so filters are shown reassembled packets. */
  private receiveFiltered(fragment: Frame, iface: Device): void {
    const frame = this.whole(isGroupFrame(fragment.bytes) ? fragment.copy() : fragment);
    if (!frame || !this.filters.every((filter) => filter.prerouting?.(frame, iface) ?? true)) return;
    const destination = ipDestination(frame.bytes);
    if (this.isOwn(frame, iface, destination)) this.admit(frame, iface);
    else this.forward(frame, iface, destination);
  }

  protected whole(frame: Frame): Frame | undefined {
    if (!ipIsFragment(frame.bytes)) return frame;
    const pieces = (this.reassembler ??= new Reassembler(this.kernel, REASSEMBLY_TIMEOUT)).add(
      fragmentIn(frame),
    );
    return pieces && join(pieces);
  }

  private forward(frame: Frame, from: Device, destination: Ipv4): void {
    const { kernel } = this;
    const { bytes } = frame;
    if (!(from.tuning.forwarding ?? kernel.forwarding)) return kernel.drop(frame, NOT_A_ROUTER, destination);
    // RFC 1812 §5.3.4 and §5.3.7.
    if (isGroupFrame(bytes) || isMartian(destination))
      return kernel.drop(frame, NOT_FORWARDABLE, destination);
    const source = ipSource(bytes);
    if (isMartian(source)) return kernel.drop(frame, NOT_FORWARDABLE, source);
    const recent = kernel.routes.recentHops;
    const hop = recent ? this.recall(frame, destination, recent) : this.route(frame, destination);
    if (!hop) return;
    const { iface } = hop;
    if (ipTtl(bytes) <= 1) {
      kernel.drop(frame, TTL_EXPIRED, undefined);
      return kernel.icmp.sendError(frame, 'ttl exceeded');
    }
    // RFC 2644.
    if (iface.isSubnetBroadcast(destination)) return kernel.drop(frame, NOT_FORWARDABLE, destination);
    if (this.filters.length > 0 && !this.mayForward(frame, from, iface)) return;
    const size = ipTotalLength(bytes);
    const { mtu } = iface;
    if (size > mtu && ipDontFragment(bytes)) {
      kernel.drop(frame, TOO_BIG, { size, mtu, dev: iface.name });
      return kernel.icmp.sendError(frame, 'fragmentation needed', mtu);
    }
    decrementTtl(bytes);
    if (this.filters.length > 0 && !this.mayLeave(frame, iface, from)) return;
    kernel.output.emit(frame, iface, hop.via === UNSPECIFIED ? destination : hop.via, mtu);
  }

  /** The packet's next hop. One that has none is dropped, and its sender is told. */
  private route(frame: Frame, destination: Ipv4): NextHop | undefined {
    const { kernel } = this;
    const route = kernel.routes.active.lookupIpv4(destination);
    if (!route) {
      kernel.drop(frame, NO_ROUTE, destination);
      kernel.icmp.sendError(frame, 'network unreachable');
      return undefined;
    }
    const hop = kernel.output.chooseHop(frame, route);
    if (!hop && route.refusal) kernel.icmp.sendError(frame, REFUSALS[route.refusal]);
    return hop;
  }

  /** As `route`, but it takes the hop of the flow's last packet, unless someone wants to hear of each choice. */
  private recall(frame: Frame, destination: Ipv4, recent: RecentHops): NextHop | undefined {
    const { network, output } = this.kernel;
    const flowHash = output.flowHash(frame.bytes);
    const known = recent.get(destination, flowHash);
    if (known && !network.routed.heard) return known;
    const hop = this.route(frame, destination);
    if (hop && !known) recent.set(destination, flowHash, hop);
    return hop;
  }
}

/** An address that no packet from another link can have. */
function isMartian(address: Ipv4): boolean {
  return address === UNSPECIFIED || isLocalhost(address) || isMulticast(address) || address === BROADCAST;
}

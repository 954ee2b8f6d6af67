import type { Frame } from '../../net/frame.ts';
import { mix } from '../../sim/hash.ts';
import { type Address, BROADCAST, type Ipv4, isIpv4, isMulticast, UNSPECIFIED } from '../../wire/address.ts';
import { read32 } from '../../wire/bytes.ts';
import {
  BROADCAST_MAC,
  ETHERNET_HEADER,
  ETHERTYPE_IPV4,
  type Mac,
  multicastMac,
} from '../../wire/ethernet.ts';
import {
  ipDestination,
  ipHeaderLength,
  ipIsFragment,
  ipProtocol,
  ipSource,
  ipTotalLength,
  IPV4_HEADER,
  MAX_IPV4_PACKET,
  MIN_MTU,
  PROTOCOL_TCP,
  PROTOCOL_UDP,
  writeIpv4,
} from '../../wire/ipv4.ts';
import { IPV6_OFF, NO_ROUTE, TOO_BIG } from '../events.ts';
import { fragment } from './fragments.ts';
import type { Device } from '../devices/device.ts';
import { IpSender, NO_OPTIONS } from '../ip-sender.ts';
import type { SendFailure, SendOptions } from '../network-layer.ts';
import type { Kernel } from '../kernel.ts';
import type { NextHop } from '../routes.ts';

/** Where the payload starts in a frame from `newPacket`. */
export const PAYLOAD_OFFSET = ETHERNET_HEADER + IPV4_HEADER;

/** How IPv4 sends: the choice of source and next hop, the path's MTU, and fragmentation. */
export class IpOutput extends IpSender<Ipv4> {
  private identification = 0;

  constructor(kernel: Kernel) {
    super(kernel, kernel.ip, IPV4_HEADER, MIN_MTU);
  }

  interfaceFor(destination: Ipv4): Device | undefined {
    const { kernel } = this;
    if (kernel.owns(destination)) return kernel.loopback;
    if (isMulticast(destination) || destination === BROADCAST)
      return kernel.interfaces.find((iface) => iface.up);
    return kernel.routes.active.lookup(destination)?.nextHops[0]?.iface;
  }

  /** UNSPECIFIED when there is no route. */
  sourceFor(destination: Ipv4, options = NO_OPTIONS): Ipv4 {
    if (options.source !== undefined) return options.source as Ipv4;
    const { kernel } = this;
    const iface = options.iface ?? this.interfaceFor(destination);
    if (iface === kernel.loopback) return destination;
    const preferred = options.iface ? undefined : kernel.routes.active.lookupIpv4(destination)?.source;
    if (preferred !== undefined) return preferred as Ipv4;
    if (!iface || iface.addresses.length === 1) return iface?.address ?? UNSPECIFIED;
    if (options.iface) return iface.addressTowards(destination);
    const via = kernel.routes.active.lookup(destination)?.nextHops[0]?.via ?? UNSPECIFIED;
    const own = iface.addressTowards(via === UNSPECIFIED ? destination : via);
    return own !== UNSPECIFIED || iface.leasing ? own : kernel.anyAddress;
  }

  sendPacket(
    frame: Frame,
    source: Ipv4,
    destination: Ipv4,
    protocol: number,
    options = NO_OPTIONS,
  ): SendFailure | undefined {
    const { kernel } = this;
    if (frame.bytes.length > ETHERNET_HEADER + MAX_IPV4_PACKET) return 'too big';
    writeIpv4(frame.bytes, {
      source,
      destination,
      protocol,
      ttl: options.ttl ?? (isMulticast(destination) ? 1 : kernel.tuning.ttl),
      identification: this.nextIdentification(),
      typeOfService: options.typeOfService ?? 0,
      dontFragment: options.dontFragment ?? false,
      options: options.options,
    });
    if (kernel.ip.filters.length > 0 && !this.passesOutput(frame, options)) return 'filtered';
    return this.route(frame, options);
  }

  private route(frame: Frame, options: SendOptions): SendFailure | undefined {
    const { kernel } = this;
    const destination = ipDestination(frame.bytes);
    if (!options.iface && kernel.owns(destination)) {
      if (!this.passesPostrouting(frame, kernel.loopback)) return 'filtered';
      this.loopBack(frame, kernel.loopback);
      return undefined;
    }
    const hop = this.firstHop(frame, destination, options);
    return hop ? this.leave(frame, hop, options) : 'no route';
  }

  nextIdentification(): number {
    return (this.identification = (this.identification + 1) & 0xffff);
  }

  /** Puts a finished packet on a link, in fragments if it must. `to` is a neighbour, a group or a broadcast. */
  emit(frame: Frame, iface: Device, to: Address, mtu: number, mac?: Mac): void {
    if (ipTotalLength(frame.bytes) > mtu) {
      this.emitFragments(frame, iface, to, mtu, mac);
    } else if (mac !== undefined) {
      iface.transmit(frame, mac);
    } else if (!isIpv4(to)) {
      // RFC 8950.
      if (iface.ipv6) iface.ipv6.neighbors.send(frame, to);
      else this.kernel.drop(frame, IPV6_OFF, iface.name);
    } else if (isMulticast(to)) {
      iface.transmit(frame, multicastMac(to));
    } else if (to === BROADCAST || iface.isSubnetBroadcast(to)) {
      iface.transmit(frame, BROADCAST_MAC);
    } else {
      iface.arp.send(frame, to);
    }
  }

  private emitFragments(frame: Frame, iface: Device, to: Address, mtu: number, mac?: Mac): void {
    for (const piece of fragment(frame, mtu)) this.emit(piece, iface, to, mtu, mac);
  }

  private firstHop(frame: Frame, destination: Ipv4, options: SendOptions): NextHop | undefined {
    const toGroup = isMulticast(destination) || destination === BROADCAST;
    const iface = options.iface ?? (toGroup ? this.interfaceFor(destination) : undefined);
    if (iface && iface !== this.kernel.loopback) return { via: UNSPECIFIED, iface };
    const route = toGroup ? undefined : this.kernel.routes.active.lookup(destination);
    if (route) return this.chooseHop(frame, route);
    this.kernel.drop(frame, NO_ROUTE, destination);
    return undefined;
  }

  private leave(frame: Frame, { via, iface }: NextHop, options: SendOptions): SendFailure | undefined {
    const { kernel } = this;
    const destination = ipDestination(frame.bytes);
    const size = ipTotalLength(frame.bytes);
    const mtu = this.pathMtu(destination, iface);
    if (size > mtu && options.dontFragment) {
      kernel.drop(frame, TOO_BIG, { size, mtu, dev: iface.name });
      return 'too big';
    }
    if (isMulticast(destination)) {
      if (options.loop && kernel.ip.isWanted(frame, iface)) this.loopBack(frame.copy(), iface);
    } else if (destination !== BROADCAST && !this.passesPostrouting(frame, iface)) {
      return 'filtered';
    }
    if (options.sourceMac !== undefined && isMulticast(destination))
      iface.transmitFrom(options.sourceMac, frame, multicastMac(destination), ETHERTYPE_IPV4);
    else this.emit(frame, iface, via === UNSPECIFIED ? destination : via, mtu, options.mac);
    // A multicast router also routes its own packets, and hears its own reports.
    if (isMulticast(destination)) kernel.ip.multicastRouter?.(frame, iface);
    return undefined;
  }

  protected destinationOf(bytes: Uint8Array): Ipv4 {
    return ipDestination(bytes);
  }

  flowHash(bytes: Uint8Array): number {
    const protocol = this.kernel.tuning.hashesPorts ? ipProtocol(bytes) : 0;
    // Only the first fragment has ports, and all must go one way.
    const hasPorts = (protocol === PROTOCOL_TCP || protocol === PROTOCOL_UDP) && !ipIsFragment(bytes);
    const ports = hasPorts ? read32(bytes, ETHERNET_HEADER + ipHeaderLength(bytes)) : 0;
    return mix(mix(mix(this.flowSalt ^ ipSource(bytes)) ^ ipDestination(bytes)) ^ ports ^ protocol) >>> 2;
  }
}

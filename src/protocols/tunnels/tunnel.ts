// What all tunnels do: wrap a frame in an outer packet, and unwrap it at the far end. It keeps its ID throughout.
import { LINK_DOWN } from '../../net/drops.ts';
import type { Frame } from '../../net/frame.ts';
import type { Scope } from '../../sim/scope.ts';
import type { LinkSettings } from '../../stack/devices/link.ts';
import { VirtualLink } from '../../stack/devices/virtual-link.ts';
import { MALFORMED, TOO_BIG } from '../../stack/events.ts';
import { PAYLOAD_OFFSET } from '../../stack/ipv4/output.ts';
import type { Kernel } from '../../stack/kernel.ts';
import { type Ipv4, isMulticast, UNSPECIFIED } from '../../wire/address.ts';
import { allocate } from '../../wire/bytes.ts';
import { ECN_BITS, ecnOf, isEcnCapable, isMarked, markCongestion } from '../../wire/diffserv.ts';
import {
  destinationMac,
  ETHERNET_HEADER,
  etherType,
  ETHERTYPE_IPV4,
  ETHERTYPE_IPV6,
  isGroupFrame,
  writeEthernet,
} from '../../wire/ethernet.ts';
import { ipDontFragment, ipTtl, IPV4_FIELD, MAX_IPV4_PACKET } from '../../wire/ipv4.ts';
import { type Ipv6, ipv6Of } from '../../wire/ipv6-address.ts';
import { holdsIpv6, IPV6_MIN_MTU, ipv6HopLimit, ipv6TotalLength, ipv6TrafficClass } from '../../wire/ipv6.ts';
import { payloadSize } from '../../wire/vlan.ts';
import { NESTED_TOO_DEEP, NO_FAR_END, OVER_TUNNEL_MTU, RECURSIVE } from './events.ts';
import { carriesFrames, headerLength, overheadOf, type TunnelRow, type TunnelSettings } from './links.ts';
import { isNestedTooDeep, MAX_NESTING } from './nesting.ts';

/** The fields that an outer header may take from the inner one. */
interface Inherited {
  readonly ttl?: number;
  readonly tos?: number;
  readonly dontFragment?: boolean;
}

/** This is all that a tunnel knows of the family that it carries. */
function inheritedFrom(frame: Uint8Array): Inherited {
  // RFC 4213 §3.2.2: IPv6 may count on 1,280 bytes, so up to that size the outer packet is cut.
  if (etherType(frame) === ETHERTYPE_IPV6)
    return {
      ttl: ipv6HopLimit(frame),
      tos: ipv6TrafficClass(frame),
      dontFragment: ipv6TotalLength(frame) > IPV6_MIN_MTU,
    };
  if (etherType(frame) !== ETHERTYPE_IPV4) return {};
  return {
    ttl: ipTtl(frame),
    tos: frame[ETHERNET_HEADER + IPV4_FIELD.typeOfService],
    dontFragment: ipDontFragment(frame),
  };
}

export abstract class Tunnel extends VirtualLink {
  readonly name: string;
  readonly resolvesNeighbors: boolean;
  readonly pointToPoint: boolean;
  settings: TunnelSettings;
  protected abstract readonly protocol: number;
  /** Set while its outer packet is being routed, which must not come back here. */
  private wrapping = false;
  private listening: Scope | undefined;

  constructor(
    { name, link, mac, mtu }: Pick<TunnelRow, 'name' | 'link' | 'mac' | 'mtu'>,
    protected readonly kernel: Kernel,
    private readonly scope: Scope,
  ) {
    super(mac, mtu);
    this.name = name;
    this.settings = link;
    this.resolvesNeighbors = carriesFrames(link.kind);
    this.pointToPoint = !this.resolvesNeighbors;
  }

  /** Nothing tells a tunnel of its far end, so it is up whatever becomes of that. */
  protected get usable(): boolean {
    return true;
  }

  /** One without a MAC address makes it from its own end's address (RFC 4213 §3.7). */
  get linkLocal(): Ipv6 | undefined {
    const { local } = this.settings;
    return this.mac === 0 && local !== UNSPECIFIED
      ? ipv6Of([0xfe80, 0, 0, 0, 0, 0, local >>> 16, local & 0xffff])
      : undefined;
  }

  reconfigure(settings: LinkSettings): void {
    this.settings = settings as TunnelSettings;
    this.listening?.close();
    this.listen((this.listening = this.scope.child()));
  }

  /** Takes what an outer packet carried, which is a frame or a packet of this EtherType. */
  unwrap(outer: Frame, type: number, payload: Uint8Array): void {
    const { kernel, name, resolvesNeighbors: isFrame } = this;
    const start = isFrame ? 0 : ETHERNET_HEADER;
    if (start + payload.length < ETHERNET_HEADER)
      return kernel.drop(outer, MALFORMED, { format: 'Ethernet', fault: 'truncated' });
    const frame = outer.withBytes(allocate(start + payload.length));
    frame.bytes.set(payload, start);
    if (!isFrame) writeEthernet(frame.bytes, this.mac, this.mac, type);
    const { tunnelled } = kernel.network;
    if (tunnelled.heard) tunnelled.emit(frame, { node: kernel.name, dev: name, entering: false });
    if (isNestedTooDeep(frame.bytes, this.settings.port))
      return kernel.drop(frame, NESTED_TOO_DEEP, MAX_NESTING);
    // RFC 6040 §4.2: a mark passes to the inner packet. If that can bear none, only a loss can tell of it.
    if (isMarked(outer.bytes)) {
      if (!isEcnCapable(frame.bytes))
        return kernel.drop(frame, MALFORMED, {
          format: 'ECN',
          fault: 'only the outer packet can bear its mark',
        });
      markCongestion(frame.bytes);
    }
    if (this.takes(frame.bytes)) this.deliver(frame);
  }

  /** Has the outer packets that fit its settings brought to it, until the scope closes. */
  protected abstract listen(scope: Scope): void;

  /** Writes its own header at `PAYLOAD_OFFSET`, after which the payload already stands. */
  protected abstract writeHeader(outer: Uint8Array, inner: Uint8Array, source: Ipv4, remote: Ipv4): void;

  protected wrap(frame: Frame, remote: Ipv4): void {
    const { kernel, name: dev, settings } = this;
    const { output, network } = kernel;
    const iface = isMulticast(remote) ? kernel.interface(settings.parent!) : output.interfaceFor(remote);
    if (!this.admits(frame, remote, iface?.link === this)) return;

    // RFC 2003 §5.1: what does not fit the path beyond is refused here, so that its sender can be told.
    const inner = inheritedFrom(frame.bytes);
    const size = frame.bytes.length - ETHERNET_HEADER;
    const room = output.pathMtu(remote, iface) - overheadOf(settings);
    const findsPathMtu = !this.resolvesNeighbors;
    if (
      size > room &&
      ((findsPathMtu && inner.dontFragment) || size + overheadOf(settings) > MAX_IPV4_PACKET)
    ) {
      kernel.drop(frame, TOO_BIG, { size, mtu: room, dev });
      const told = holdsIpv6(frame.bytes) ? Math.max(room, IPV6_MIN_MTU) : room;
      return findsPathMtu ? kernel.icmp.sendError(frame, 'fragmentation needed', told) : undefined;
    }

    if (network.tunnelled.heard) network.tunnelled.emit(frame, { node: kernel.name, dev, entering: true });
    const payload = this.resolvesNeighbors ? frame.bytes : frame.bytes.subarray(ETHERNET_HEADER);
    const start = PAYLOAD_OFFSET + headerLength(settings);
    const outer = frame.withBytes(allocate(start + payload.length));
    outer.bytes.set(payload, start);
    const tos = (settings.tos === 'inherit' ? inner.tos : settings.tos) ?? 0;
    const options = {
      iface: isMulticast(remote) ? iface : undefined,
      ttl: settings.ttl === 'inherit' ? inner.ttl : settings.ttl,
      // ECN's bits are always the inner packet's (RFC 6040 §4.1).
      typeOfService: (tos & ~ECN_BITS) | ecnOf(frame.bytes),
      dontFragment: findsPathMtu && size <= room && (inner.dontFragment === true || !settings.noPathMtu),
    };
    const source = settings.local || output.sourceFor(remote, options);
    this.writeHeader(outer.bytes, frame.bytes, source, remote);
    this.wrapping = true;
    const failure = output.sendPacket(outer, source, remote, this.protocol, options);
    this.wrapping = false;
    if (failure === 'no route' && findsPathMtu) kernel.icmp.sendError(frame, 'host unreachable');
  }

  /** It drops a frame that it does not admit. */
  private admits(frame: Frame, remote: Ipv4, leadsHere: boolean): boolean {
    const { kernel, name: dev, mtu } = this;
    const size = payloadSize(frame.bytes);
    if (!this.carrier) kernel.drop(frame, LINK_DOWN, dev);
    else if (remote === UNSPECIFIED) kernel.drop(frame, NO_FAR_END, dev);
    else if (leadsHere || this.wrapping) kernel.drop(frame, RECURSIVE, { dev, remote });
    else if (size > mtu) kernel.drop(frame, OVER_TUNNEL_MTU, { dev, size, mtu });
    else if (isNestedTooDeep(frame.bytes, this.settings.port))
      kernel.drop(frame, NESTED_TOO_DEEP, MAX_NESTING);
    else return true;
    return false;
  }

  /** As a network card does, unless a bridge wants every frame. */
  private takes(frame: Uint8Array): boolean {
    const to = destinationMac(frame);
    if (to === this.mac || isGroupFrame(frame)) return true;
    const device = this.kernel.interface(this.name)!;
    return device.master !== undefined || device.claims(to);
  }
}

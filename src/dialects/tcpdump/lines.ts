// A frame as tcpdump prints it, with numbers for all names.
import { printableLine } from '../../text/printable.ts';
import { formatAddress } from '../../wire/address.ts';
import { ARP_REQUEST, decodeArp } from '../../wire/arp.ts';
import { read16, read32 } from '../../wire/bytes.ts';
import type { Dissect } from '../../wire/dissect/dissect.ts';
import {
  destinationMac,
  ETHERNET_HEADER,
  etherType,
  ETHERTYPE_ARP,
  ETHERTYPE_IPV4,
  ETHERTYPE_IPV6,
  formatMac,
  sourceMac,
} from '../../wire/ethernet.ts';
import {
  ICMP_ECHO_REPLY,
  ICMP_ECHO_REQUEST,
  ICMP_HEADER,
  type IcmpErrorKind,
  icmpErrorKind,
} from '../../wire/icmp.ts';
import {
  isLaterFragment,
  packetDestination,
  packetLength,
  packetPayload,
  packetProtocol,
  packetSource,
} from '../../wire/ip.ts';
import {
  ipDestination,
  ipDontFragment,
  ipFragmentOffset,
  ipIdentification,
  ipMoreFragments,
  ipPayload,
  ipProtocol,
  ipTotalLength,
  ipTtl,
  ipv4Fault,
  PROTOCOL_ICMP,
  PROTOCOL_TCP,
  PROTOCOL_UDP,
  PROTOCOL_VRRP,
  protocolName,
} from '../../wire/ipv4.ts';
import { IPV6_HEADER, ipv6Fault, ipv6HopLimit, ipv6NextHeader, PROTOCOL_ICMPV6 } from '../../wire/ipv6.ts';
import { ACK, FIN, readTcp, RST, SYN } from '../../wire/tcp.ts';
import { UDP_FIELD, UDP_HEADER } from '../../wire/udp.ts';
import { isLength } from '../../wire/dissect/layer.ts';
import { isTagged, vlanOf, withoutTag } from '../../wire/vlan.ts';
import { icmpv6Text } from './icmpv6.ts';
import { typeText } from './primitives.ts';
import { bpduText, isBpdu, LLC_TEXT } from './stp.ts';
import { tcpOptions } from './tcp-options.ts';
import { unwrapped, vrrpText } from './tunnels.ts';

/** Where tcpdump's name for an IP protocol is not hoplab's in capitals. */
const TITLES: Readonly<Record<number, string>> = {
  41: 'IPv6',
  50: 'ESP',
  51: 'AH',
  58: 'ICMPv6',
  132: 'SCTP',
};

function titleOf(protocol: number): string {
  const name = protocolName(protocol);
  return TITLES[protocol] ?? (name === String(protocol) ? 'unknown' : name.toUpperCase());
}

interface Style {
  readonly link: boolean;
  readonly verbose: boolean;
  readonly quiet: boolean;
  readonly absolute: boolean;
}

/** From the lowest bit. */
const TCP_FLAGS = ['F', 'S', 'R', 'P', '.', 'U', 'E', 'W'];

function arpText(frame: Uint8Array): string {
  const packet = decodeArp(frame, ETHERNET_HEADER);
  if (!packet.ok) return '[|arp]';
  const { operation, sender, senderMac, target } = packet.value;
  const text =
    operation === ARP_REQUEST
      ? `Request who-has ${formatAddress(target)} tell ${formatAddress(sender)}`
      : `Reply ${formatAddress(sender)} is-at ${formatMac(senderMac)}`;
  return `${text}, length ${frame.length - ETHERNET_HEADER}`;
}

function errorText(kind: IcmpErrorKind, message: Uint8Array): string {
  const quoted = message.subarray(ICMP_HEADER);
  const host = formatAddress(ipDestination(quoted, 0));
  const protocol = ipProtocol(quoted, 0);
  return {
    'network unreachable': `net ${host} unreachable`,
    'host unreachable': `host ${host} unreachable`,
    'protocol unreachable': `${host} protocol ${protocol} unreachable`,
    'port unreachable': `${host} ${protocolName(protocol).toLowerCase()} port ${read16(ipPayload(quoted, 0), UDP_FIELD.destinationPort)} unreachable`,
    'fragmentation needed': `${host} unreachable - need to frag (mtu ${read16(message, 6)})`,
    'administratively prohibited': `host ${host} unreachable - admin prohibited filter`,
    'network prohibited': `net ${host} unreachable - admin prohibited`,
    'host prohibited': `host ${host} unreachable - admin prohibited`,
    'ttl exceeded': 'time exceeded in-transit',
    'reassembly time exceeded': 'ip reassembly time exceeded',
  }[kind];
}

function icmpText(message: Uint8Array): string {
  const [type, code] = message;
  const kind = icmpErrorKind({ type, code, rest: read32(message, 4), body: message });
  if (type !== ICMP_ECHO_REQUEST && type !== ICMP_ECHO_REPLY)
    return kind ? errorText(kind, message) : `type-#${type}`;
  return `echo ${type === ICMP_ECHO_REQUEST ? 'request' : 'reply'}, id ${read16(message, 4)}, seq ${read16(message, 6)}`;
}

export class Printer {
  /** The first sequence number of each direction of each connection, from which later ones are counted. */
  private readonly firsts = new Map<string, number>();

  constructor(
    private readonly style: Style,
    private readonly dissect: Dissect,
  ) {}

  line(whole: Uint8Array, isBare = false): string {
    const frame = isTagged(whole) ? withoutTag(whole) : whole;
    const { link, verbose } = this.style;
    const type = etherType(frame);
    const macs = `${formatMac(sourceMac(frame))} > ${formatMac(destinationMac(frame))}`;
    const kind = `ethertype ${typeText(type)}`;
    const fullHeader = isTagged(whole)
      ? `${macs}, ethertype 802.1Q (0x8100), length ${whole.length}: vlan ${vlanOf(whole)}, p 0, ${kind}, `
      : `${macs}, ${kind}, length ${frame.length}: `;
    const header = isBare ? '' : fullHeader;
    if (isBpdu(frame))
      return (link ? `${macs}, 802.3, length ${type}: ${LLC_TEXT}` : '') + bpduText(frame, verbose);
    if (isLength(type)) return (link ? `${macs}, 802.3, length ${type}: ` : '') + this.summary(frame);
    if (type === ETHERTYPE_ARP)
      return `${link ? header : 'ARP, '}${verbose ? 'Ethernet (len 6), IPv4 (len 4), ' : ''}${arpText(frame)}`;
    if (type === ETHERTYPE_IPV6)
      return `${link ? header : 'IP6 '}${ipv6Fault(frame) ? '[|ip6]' : (verbose ? this.ipv6Header(frame) : '') + this.ipText(frame)}`;
    if (type !== ETHERTYPE_IPV4) return header + this.summary(frame);
    if (ipv4Fault(frame)) return `${link ? header : 'IP '}[|ip]`;
    return `${link ? header : 'IP '}${verbose ? this.ipHeader(frame) : ''}${this.ipText(frame)}`;
  }

  /** In hoplab's own words, for what lies above the transports. */
  private summary(frame: Uint8Array): string {
    const { protocol, summary } = this.dissect(frame).at(-1)!;
    return printableLine(`${protocol} ${summary}`);
  }

  private ipHeader(frame: Uint8Array): string {
    const flags = ipMoreFragments(frame) ? '+' : ipDontFragment(frame) ? 'DF' : 'none';
    const protocol = `${titleOf(ipProtocol(frame))} (${ipProtocol(frame)})`;
    const start = `tos 0x${frame[ETHERNET_HEADER + 1].toString(16)}, ttl ${ipTtl(frame)}, id ${ipIdentification(frame)}`;
    return `(${start}, offset ${ipFragmentOffset(frame)}, flags [${flags}], proto ${protocol}, length ${ipTotalLength(frame)})\n    `;
  }

  private ipv6Header(frame: Uint8Array): string {
    const next = ipv6NextHeader(frame);
    const name = titleOf(next);
    return `(hlim ${ipv6HopLimit(frame)}, next-header ${name} (${next}) payload length: ${packetLength(frame) - IPV6_HEADER}) `;
  }

  private ipText(frame: Uint8Array): string {
    const [from, to] = [packetSource(frame), packetDestination(frame)].map(formatAddress);
    const [protocol, payload] = [packetProtocol(frame), packetPayload(frame)];
    if (isLaterFragment(frame)) return `${from} > ${to}: ip-proto-${protocol}`;
    if (protocol === PROTOCOL_ICMP)
      return `${from} > ${to}: ICMP ${icmpText(payload)}, length ${payload.length}`;
    if (protocol === PROTOCOL_ICMPV6)
      return `${from} > ${to}: ICMP6, ${icmpv6Text(payload)}, length ${payload.length}`;
    if (protocol === PROTOCOL_VRRP) return `${from} > ${to}: ${vrrpText(frame)}`;
    const tunnel = unwrapped(frame, this.style.link);
    const carried = tunnel && tunnel.text + this.line(tunnel.inner, tunnel.isBare);
    if (protocol !== PROTOCOL_TCP && protocol !== PROTOCOL_UDP)
      return `${from} > ${to}: ${carried ?? this.summary(frame)}`;
    const [source, destination] = [`${from}.${read16(payload, 0)}`, `${to}.${read16(payload, 2)}`];
    if (protocol === PROTOCOL_TCP)
      return `${source} > ${destination}: ${this.tcpText(payload, source, destination)}`;
    if (carried !== undefined) return `${source} > ${destination}: ${carried}`;
    const isPlain = this.style.quiet || ['UDP', 'Data'].includes(this.dissect(frame).at(-1)!.protocol);
    return `${source} > ${destination}: ${isPlain ? `UDP, length ${read16(payload, UDP_FIELD.length) - UDP_HEADER}` : this.summary(frame)}`;
  }

  private tcpText(bytes: Uint8Array, source: string, destination: string): string {
    const segment = readTcp(bytes);
    if (!segment.ok) return '[|tcp]';
    const { flags, window, payload } = segment.value;
    if (this.style.quiet) return `tcp ${payload.length}`;
    let { sequence, acknowledgment } = segment.value;
    const [forth, back] = [`${source} ${destination}`, `${destination} ${source}`];
    let base = 0;
    if (flags & ACK && !this.style.absolute) {
      if (flags & SYN || !this.firsts.has(forth)) {
        this.firsts.set(forth, sequence).set(back, acknowledgment - 1);
      } else {
        sequence = (sequence - this.firsts.get(forth)!) >>> 0;
        base = this.firsts.get(back)!;
        acknowledgment = (acknowledgment - base) >>> 0;
      }
    }
    const options = tcpOptions(bytes, base);
    return [
      `Flags [${TCP_FLAGS.filter((_, bit) => flags & (1 << bit)).join('') || 'none'}]`,
      payload.length > 0
        ? `seq ${sequence}:${(sequence + payload.length) >>> 0}`
        : flags & (SYN | FIN | RST) && `seq ${sequence}`,
      flags & ACK && `ack ${acknowledgment}`,
      `win ${window}`,
      options.length > 0 && `options [${options.join(',')}]`,
      `length ${payload.length}`,
    ]
      .filter(Boolean)
      .join(', ');
  }
}

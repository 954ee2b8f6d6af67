// The IPv4 header (RFC 791). Forwarding reads and writes it in place, so each field has its own accessor.
// `at` is where the header starts: after the Ethernet header, unless it is quoted in an ICMP error.
import type { Ipv4 } from './address.ts';
import { read16, read32, write16, write32 } from './bytes.ts';
import { adjustChecksum, checksum, checksumOfTwenty } from './checksum.ts';
import { ETHERNET_HEADER, IPV4_FIELD, IPV4_HEADER } from './layout.ts';

export { IPV4_FIELD, IPV4_HEADER };
export const MAX_IPV4_PACKET = 65_535;
export const MIN_MTU = 68;

export const PROTOCOL_ICMP = 1;
export const PROTOCOL_IGMP = 2;
export const PROTOCOL_IPIP = 4;
/** IPv6 in IPv4 (RFC 4213). */
export const PROTOCOL_SIT = 41;
export const PROTOCOL_ICMPV6 = 58;
export const PROTOCOL_TCP = 6;
export const PROTOCOL_UDP = 17;
export const PROTOCOL_GRE = 47;
export const PROTOCOL_OSPF = 89;
export const PROTOCOL_PIM = 103;
export const PROTOCOL_VRRP = 112;

export const PROTOCOLS = {
  icmp: PROTOCOL_ICMP,
  igmp: PROTOCOL_IGMP,
  tcp: PROTOCOL_TCP,
  udp: PROTOCOL_UDP,
  ospf: PROTOCOL_OSPF,
  pim: PROTOCOL_PIM,
  ipip: PROTOCOL_IPIP,
  sit: PROTOCOL_SIT,
  gre: PROTOCOL_GRE,
  vrrp: PROTOCOL_VRRP,
} as const;

/** In lower case; the number, for one that hoplab does not speak. */
export function protocolName(protocol: number): string {
  return (
    Object.entries(PROTOCOLS).find(([, number]) => number === protocol)?.[0] ??
    (protocol === PROTOCOL_ICMPV6 ? 'icmpv6' : String(protocol))
  );
}

/** The Router Alert option (RFC 2113). */
export const ROUTER_ALERT: Uint8Array = Uint8Array.of(148, 4, 0, 0);

const DONT_FRAGMENT = 0x4000;
const MORE_FRAGMENTS = 0x2000;
const OFFSET_BITS = 0x1fff;

export interface Ipv4Header {
  source: Ipv4;
  destination: Ipv4;
  protocol: number;
  ttl: number;
  identification: number;
  typeOfService: number;
  dontFragment: boolean;
  /** A whole number of 32-bit words. */
  options: Uint8Array | undefined;
}

type Ipv4Fault = 'truncated' | 'bad-version' | 'bad-length' | 'bad-checksum';

/** What is wrong with the packet, if anything. The accessors are safe only on one that has no fault. */
export function ipv4Fault(bytes: Uint8Array, at = ETHERNET_HEADER): Ipv4Fault | undefined {
  if (bytes.length < at + IPV4_HEADER) return 'truncated';
  if (bytes[at] >>> 4 !== 4) return 'bad-version';
  const header = ipHeaderLength(bytes, at);
  const total = ipTotalLength(bytes, at);
  if (header < IPV4_HEADER || total < header) return 'bad-length';
  if (bytes.length < at + total) return 'truncated';
  return headerChecksum(bytes, at, header) === 0 ? undefined : 'bad-checksum';
}

function headerChecksum(bytes: Uint8Array, at: number, length: number): number {
  return length === IPV4_HEADER ? checksumOfTwenty(bytes, at) : checksum(bytes, at, at + length);
}

export function ipHeaderLength(bytes: Uint8Array, at = ETHERNET_HEADER): number {
  return (bytes[at + IPV4_FIELD.versionAndLength] & 0xf) * 4;
}

export function ipTotalLength(bytes: Uint8Array, at = ETHERNET_HEADER): number {
  return read16(bytes, at + IPV4_FIELD.totalLength);
}

export function ipIdentification(bytes: Uint8Array, at = ETHERNET_HEADER): number {
  return read16(bytes, at + IPV4_FIELD.identification);
}

export function ipDontFragment(bytes: Uint8Array, at = ETHERNET_HEADER): boolean {
  return (read16(bytes, at + IPV4_FIELD.fragment) & DONT_FRAGMENT) !== 0;
}

export function ipMoreFragments(bytes: Uint8Array, at = ETHERNET_HEADER): boolean {
  return (read16(bytes, at + IPV4_FIELD.fragment) & MORE_FRAGMENTS) !== 0;
}

/** In bytes. */
export function ipFragmentOffset(bytes: Uint8Array, at = ETHERNET_HEADER): number {
  return (read16(bytes, at + IPV4_FIELD.fragment) & OFFSET_BITS) * 8;
}

export function ipIsFragment(bytes: Uint8Array, at = ETHERNET_HEADER): boolean {
  return (read16(bytes, at + IPV4_FIELD.fragment) & (MORE_FRAGMENTS | OFFSET_BITS)) !== 0;
}

export function ipTtl(bytes: Uint8Array, at = ETHERNET_HEADER): number {
  return bytes[at + IPV4_FIELD.ttl];
}

export function ipProtocol(bytes: Uint8Array, at = ETHERNET_HEADER): number {
  return bytes[at + IPV4_FIELD.protocol];
}

export function ipSource(bytes: Uint8Array, at = ETHERNET_HEADER): Ipv4 {
  return read32(bytes, at + IPV4_FIELD.source);
}

export function ipDestination(bytes: Uint8Array, at = ETHERNET_HEADER): Ipv4 {
  return read32(bytes, at + IPV4_FIELD.destination);
}

/** A view of the payload, without any Ethernet padding. */
export function ipPayload(bytes: Uint8Array, at = ETHERNET_HEADER): Uint8Array {
  return bytes.subarray(at + ipHeaderLength(bytes, at), at + ipTotalLength(bytes, at));
}

export function decrementTtl(frame: Uint8Array): void {
  const word = read16(frame, ETHERNET_HEADER + IPV4_FIELD.ttl);
  frame[ETHERNET_HEADER + IPV4_FIELD.ttl]--;
  adjustChecksum(frame, ETHERNET_HEADER + IPV4_FIELD.checksum, word, word - 0x100);
}

/** Writes the header of a whole packet that fills the frame. */
export function writeIpv4(frame: Uint8Array, header: Ipv4Header): void {
  const at = ETHERNET_HEADER;
  frame[at + IPV4_FIELD.versionAndLength] = 0x40 | ((IPV4_HEADER + (header.options?.length ?? 0)) / 4);
  frame[at + IPV4_FIELD.typeOfService] = header.typeOfService;
  write16(frame, at + IPV4_FIELD.identification, header.identification);
  write16(frame, at + IPV4_FIELD.fragment, header.dontFragment ? DONT_FRAGMENT : 0);
  frame[at + IPV4_FIELD.ttl] = header.ttl;
  frame[at + IPV4_FIELD.protocol] = header.protocol;
  write32(frame, at + IPV4_FIELD.source, header.source);
  write32(frame, at + IPV4_FIELD.destination, header.destination);
  if (header.options) frame.set(header.options, at + IPV4_HEADER);
  seal(frame);
}

/** Makes a copied header fit the fragment, or the reassembled packet, that fills the frame. */
export function writeFragment(frame: Uint8Array, offset: number, more: boolean): void {
  write16(frame, ETHERNET_HEADER + IPV4_FIELD.fragment, (more ? MORE_FRAGMENTS : 0) | (offset / 8));
  seal(frame);
}

function seal(frame: Uint8Array): void {
  const at = ETHERNET_HEADER;
  write16(frame, at + IPV4_FIELD.totalLength, frame.length - at);
  write16(frame, at + IPV4_FIELD.checksum, 0);
  write16(frame, at + IPV4_FIELD.checksum, headerChecksum(frame, at, ipHeaderLength(frame)));
}

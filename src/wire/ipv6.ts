// The IPv6 header and its extension headers (RFC 8200). As for IPv4, each field has its own accessor, and `at` is
// where the header starts.
import { read16, read32, write16, write32 } from './bytes.ts';
import type { Ipv6 } from './ipv6-address.ts';
import { readIpv6, writeIpv6Address } from './ipv6-bytes.ts';
import { ETHERNET_HEADER, IPV6_FIELD, IPV6_HEADER } from './layout.ts';

export { IPV6_FIELD, IPV6_HEADER };
export const MAX_IPV6_PAYLOAD = 65_535;
export const IPV6_MIN_MTU = 1280;

export const HOP_BY_HOP = 0;
export const ROUTING_HEADER = 43;
export const FRAGMENT_HEADER = 44;
export { PROTOCOL_ICMPV6 } from './ipv4.ts';
export const NO_NEXT_HEADER = 59;
export const DESTINATION_OPTIONS = 60;

export const FRAGMENT_HEADER_LENGTH = 8;
const OPTION_PAD1 = 0;
const OPTION_PADN = 1;
export const OPTION_ROUTER_ALERT = 5;

/** A hop-by-hop header that says "MLD" to routers (RFC 2711). Its first byte is filled in when it is sent. */
export const IPV6_ROUTER_ALERT: Uint8Array = Uint8Array.of(
  0,
  0,
  OPTION_ROUTER_ALERT,
  2,
  0,
  0,
  OPTION_PADN,
  0,
);

interface Ipv6Header {
  source: Ipv6;
  destination: Ipv6;
  protocol: number;
  hopLimit: number;
  trafficClass: number;
  /** A whole hop-by-hop header. */
  options: Uint8Array | undefined;
}

/** Whether the packet in a frame is IPv6's, whatever the Ethernet header says so far. */
export function holdsIpv6(bytes: Uint8Array, at = ETHERNET_HEADER): boolean {
  return bytes[at] >>> 4 === 6;
}

/** What is wrong with the packet, if anything. The accessors are safe only on one that has no fault. */
export function ipv6Fault(bytes: Uint8Array, at = ETHERNET_HEADER): 'truncated' | 'bad-version' | undefined {
  if (bytes.length < at + IPV6_HEADER) return 'truncated';
  if (!holdsIpv6(bytes, at)) return 'bad-version';
  return bytes.length < at + ipv6TotalLength(bytes, at) ? 'truncated' : undefined;
}

/** With the header. */
export function ipv6TotalLength(bytes: Uint8Array, at = ETHERNET_HEADER): number {
  return IPV6_HEADER + read16(bytes, at + IPV6_FIELD.payloadLength);
}

export function ipv6TrafficClass(bytes: Uint8Array, at = ETHERNET_HEADER): number {
  return (read16(bytes, at) >>> 4) & 0xff;
}

export function ipv6FlowLabel(bytes: Uint8Array, at = ETHERNET_HEADER): number {
  return read32(bytes, at) & 0xf_ffff;
}

export function ipv6NextHeader(bytes: Uint8Array, at = ETHERNET_HEADER): number {
  return bytes[at + IPV6_FIELD.nextHeader];
}

export function ipv6HopLimit(bytes: Uint8Array, at = ETHERNET_HEADER): number {
  return bytes[at + IPV6_FIELD.hopLimit];
}

export function ipv6Source(bytes: Uint8Array, at = ETHERNET_HEADER): Ipv6 {
  return readIpv6(bytes, at + IPV6_FIELD.source);
}

export function ipv6Destination(bytes: Uint8Array, at = ETHERNET_HEADER): Ipv6 {
  return readIpv6(bytes, at + IPV6_FIELD.destination);
}

/** Writes the header of a whole packet that fills the frame. */
export function writeIpv6(frame: Uint8Array, header: Ipv6Header): void {
  const at = ETHERNET_HEADER;
  write32(frame, at, (6 << 28) | (header.trafficClass << 20));
  writePayloadLength(frame);
  frame[at + IPV6_FIELD.nextHeader] = header.options ? HOP_BY_HOP : header.protocol;
  frame[at + IPV6_FIELD.hopLimit] = header.hopLimit;
  writeIpv6Address(frame, at + IPV6_FIELD.source, header.source);
  writeIpv6Address(frame, at + IPV6_FIELD.destination, header.destination);
  if (!header.options) return;
  frame.set(header.options, at + IPV6_HEADER);
  frame[at + IPV6_HEADER] = header.protocol;
}

/** Makes the header fit the packet that fills the frame. */
export function writePayloadLength(frame: Uint8Array): void {
  write16(frame, ETHERNET_HEADER + IPV6_FIELD.payloadLength, frame.length - ETHERNET_HEADER - IPV6_HEADER);
}

export function isExtensionHeader(type: number): boolean {
  return (
    type === HOP_BY_HOP || type === ROUTING_HEADER || type === FRAGMENT_HEADER || type === DESTINATION_OPTIONS
  );
}

/** One header after the fixed one. Its offsets are into the bytes that hold the packet. */
export interface ChainedHeader {
  readonly type: number;
  readonly start: number;
  /** Beyond the packet, if the header is cut short. An upper layer's ends with the packet. */
  readonly end: number;
  /** Where the byte is that gives its type. */
  readonly namedAt: number;
}

/** The extension headers and then the upper layer. It ends early at one that is cut short, or at a later fragment's. */
export function headerChain(bytes: Uint8Array, at = ETHERNET_HEADER): ChainedHeader[] {
  const packetEnd = Math.min(bytes.length, at + ipv6TotalLength(bytes, at));
  const chain: ChainedHeader[] = [];
  for (let namedAt = at + IPV6_FIELD.nextHeader, start = at + IPV6_HEADER; ;) {
    const type = bytes[namedAt];
    if (!isExtensionHeader(type)) return [...chain, { type, start, end: packetEnd, namedAt }];
    const hasLength = type !== FRAGMENT_HEADER && start + 2 <= packetEnd;
    const end = start + 8 + (hasLength ? 8 * bytes[start + 1] : 0);
    chain.push({ type, start, end, namedAt });
    if (end > packetEnd || (type === FRAGMENT_HEADER && readFragment(bytes, start).offset > 0)) return chain;
    [namedAt, start] = [start, end];
  }
}

/** The protocol after the extension headers, and its bytes. Undefined if the packet does not show it. */
export function upperLayer(
  bytes: Uint8Array,
  at = ETHERNET_HEADER,
): { protocol: number; payload: Uint8Array } | undefined {
  const { type, start, end } = headerChain(bytes, at).at(-1)!;
  return isExtensionHeader(type) ? undefined : { protocol: type, payload: bytes.subarray(start, end) };
}

/** The options of a hop-by-hop or destination header. The last may end beyond it. */
export function optionsIn(
  bytes: Uint8Array,
  header: ChainedHeader,
): { type: number; start: number; end: number }[] {
  const options = [];
  for (let start = header.start + 2; start < header.end;) {
    const type = bytes[start];
    const end =
      type === OPTION_PAD1 ? start + 1 : start + 2 + (start + 1 < header.end ? bytes[start + 1] : 0);
    options.push({ type, start, end });
    start = end;
  }
  return options;
}

interface FragmentHeader {
  readonly protocol: number;
  /** In bytes. */
  readonly offset: number;
  readonly more: boolean;
  readonly identification: number;
}

export function readFragment(bytes: Uint8Array, at: number): FragmentHeader {
  const word = read16(bytes, at + 2);
  return {
    protocol: bytes[at],
    offset: word & ~7,
    more: (word & 1) === 1,
    identification: read32(bytes, at + 4),
  };
}

export function encodeFragment({ protocol, offset, more, identification }: FragmentHeader): Uint8Array {
  const bytes = new Uint8Array(FRAGMENT_HEADER_LENGTH);
  bytes[0] = protocol;
  write16(bytes, 2, offset | Number(more));
  write32(bytes, 4, identification);
  return bytes;
}

// Reads and rewrites the addresses and ports of a packet in place. `at` is where its IP header starts.
// Checksums are adjusted, never computed anew, so that a damaged packet stays damaged (RFC 3022 §4.2).
import type { Address, Ipv4 } from '../../wire/address.ts';
import { read16, write16 } from '../../wire/bytes.ts';
import { adjustChecksum, checksum } from '../../wire/checksum.ts';
import { ETHERNET_HEADER } from '../../wire/ethernet.ts';
import { ICMP_ECHO_REPLY, ICMP_ECHO_REQUEST, ICMP_FIELD, ICMP_HEADER, isIcmpError } from '../../wire/icmp.ts';
import { ICMPV6, isIcmpv6Error } from '../../wire/icmpv6.ts';
import {
  isLaterFragment,
  packetDestination,
  packetLength,
  packetProtocol,
  packetSource,
  transportAt,
} from '../../wire/ip.ts';
import {
  ipHeaderLength,
  IPV4_FIELD,
  IPV4_HEADER,
  PROTOCOL_ICMP,
  PROTOCOL_TCP,
  PROTOCOL_UDP,
} from '../../wire/ipv4.ts';
import { holdsIpv6, IPV6_HEADER, PROTOCOL_ICMPV6 } from '../../wire/ipv6.ts';
import { mssOffset, SYN, TCP_FIELD } from '../../wire/tcp.ts';
import { UDP_FIELD } from '../../wire/udp.ts';
import type { Flow } from '../flow-table.ts';

/** An echo's identifier serves as the port of the one who asks. The other end has this, as have other protocols. */
export const NO_PORT = -1;

/** All that an ICMP error is sure to quote of a transport header. */
const PORTS_LENGTH = 8;

/** By the protocol: the types of a request and of its reply. */
export const ECHO_TYPES: Readonly<Record<number, readonly [number, number]>> = {
  [PROTOCOL_ICMP]: [ICMP_ECHO_REQUEST, ICMP_ECHO_REPLY],
  [PROTOCOL_ICMPV6]: [ICMPV6.echoRequest, ICMPV6.echoReply],
};

export type End = 'source' | 'destination';

export function isIcmp(protocol: number): boolean {
  return protocol === PROTOCOL_ICMP || protocol === PROTOCOL_ICMPV6;
}

function hasPorts(protocol: number): boolean {
  return protocol === PROTOCOL_TCP || protocol === PROTOCOL_UDP || isIcmp(protocol);
}

function packetEnd(bytes: Uint8Array): number {
  return ETHERNET_HEADER + packetLength(bytes);
}

/** Undefined for a packet that is cut short, and for ICMP other than an echo. */
export function flowOf<Kind extends Address = Ipv4>(
  bytes: Uint8Array,
  at = ETHERNET_HEADER,
): Flow<Kind> | undefined {
  const protocol = packetProtocol(bytes, at);
  const transport = transportAt(bytes, at);
  let sourcePort = NO_PORT;
  let destinationPort = NO_PORT;
  if (hasPorts(protocol) && transport + PORTS_LENGTH > packetEnd(bytes)) return undefined;
  if (isIcmp(protocol)) {
    const [request, reply] = ECHO_TYPES[protocol];
    const type = bytes[transport + ICMP_FIELD.type];
    if (type === request) sourcePort = read16(bytes, transport + ICMP_FIELD.rest);
    else if (type === reply) destinationPort = read16(bytes, transport + ICMP_FIELD.rest);
    else return undefined;
  } else if (hasPorts(protocol)) {
    sourcePort = read16(bytes, transport + UDP_FIELD.sourcePort);
    destinationPort = read16(bytes, transport + UDP_FIELD.destinationPort);
  }
  return {
    source: packetSource(bytes, at) as Kind,
    sourcePort,
    destination: packetDestination(bytes, at) as Kind,
    destinationPort,
  };
}

/** NO_PORT unless it has the start of a TCP or UDP header. */
export function portOf(bytes: Uint8Array, end: End): number {
  const protocol = packetProtocol(bytes);
  const transport = transportAt(bytes, ETHERNET_HEADER);
  if (protocol !== PROTOCOL_TCP && protocol !== PROTOCOL_UDP) return NO_PORT;
  if (transport + PORTS_LENGTH > packetEnd(bytes) || isLaterFragment(bytes)) return NO_PORT;
  return read16(bytes, transport + (end === 'source' ? UDP_FIELD.sourcePort : UDP_FIELD.destinationPort));
}

/** 0 for any other protocol. */
export function tcpFlagsOf(bytes: Uint8Array): number {
  return packetProtocol(bytes) === PROTOCOL_TCP
    ? bytes[transportAt(bytes, ETHERNET_HEADER) + TCP_FIELD.flags]
    : 0;
}

/** If it is an ICMP error that goes to the sender of the packet that it quotes: where that packet starts. */
export function quoteIn(bytes: Uint8Array): number | undefined {
  const transport = transportAt(bytes, ETHERNET_HEADER);
  const quote = transport + ICMP_HEADER;
  const type = bytes[transport + ICMP_FIELD.type];
  const protocol = packetProtocol(bytes);
  const isError = holdsIpv6(bytes)
    ? protocol === PROTOCOL_ICMPV6 && quote + IPV6_HEADER <= packetEnd(bytes) && isIcmpv6Error(type)
    : protocol === PROTOCOL_ICMP &&
      quote + IPV4_HEADER <= packetEnd(bytes) &&
      isIcmpError(type) &&
      ipHeaderLength(bytes, quote) >= IPV4_HEADER;
  return isError && packetSource(bytes, quote) === packetDestination(bytes) ? quote : undefined;
}

/** Undefined when the quote stops short of it, or a UDP sender left it out. */
function transportChecksumAt(bytes: Uint8Array, at: number): number | undefined {
  const protocol = packetProtocol(bytes, at);
  const field = protocol === PROTOCOL_TCP ? TCP_FIELD : protocol === PROTOCOL_UDP ? UDP_FIELD : ICMP_FIELD;
  const offset = transportAt(bytes, at) + field.checksum;
  const absent = offset + 2 > packetEnd(bytes) || (protocol === PROTOCOL_UDP && read16(bytes, offset) === 0);
  return absent ? undefined : offset;
}

function replaceWord(
  bytes: Uint8Array,
  offset: number,
  value: number,
  checksumAt?: number,
  otherAt?: number,
): void {
  const before = read16(bytes, offset);
  write16(bytes, offset, value);
  if (checksumAt !== undefined) adjustChecksum(bytes, checksumAt, before, value);
  if (otherAt !== undefined) adjustChecksum(bytes, otherAt, before, value);
}

function replaceAddress(
  bytes: Uint8Array,
  at: number,
  end: End,
  address: Ipv4,
  pseudoHeaderSumAt?: number,
): void {
  const offset = at + IPV4_FIELD[end];
  replaceWord(bytes, offset, address >>> 16, at + IPV4_FIELD.checksum, pseudoHeaderSumAt);
  replaceWord(bytes, offset + 2, address & 0xffff, at + IPV4_FIELD.checksum, pseudoHeaderSumAt);
}

/** For a packet that has a flow. */
export function rewrite(
  bytes: Uint8Array,
  end: End,
  address: Ipv4,
  port: number,
  at = ETHERNET_HEADER,
): void {
  const protocol = packetProtocol(bytes, at);
  const transport = transportAt(bytes, at);
  const sumAt = transportChecksumAt(bytes, at);
  if (protocol !== PROTOCOL_TCP && protocol !== PROTOCOL_UDP) {
    replaceAddress(bytes, at, end, address);
    if (port !== NO_PORT) replaceWord(bytes, transport + ICMP_FIELD.rest, port, sumAt);
    return;
  }
  replaceAddress(bytes, at, end, address, sumAt);
  replaceWord(
    bytes,
    transport + (end === 'source' ? UDP_FIELD.sourcePort : UDP_FIELD.destinationPort),
    port,
    sumAt,
  );
  // In UDP, zero would mean that there is no checksum.
  if (protocol === PROTOCOL_UDP && sumAt !== undefined && read16(bytes, sumAt) === 0)
    write16(bytes, sumAt, 0xffff);
}

/** Rewrites one end of an ICMP error, and the opposite end of the packet that it quotes (RFC 5508 §4.2). */
export function rewriteError(bytes: Uint8Array, quote: number, end: End, address: Ipv4, port: number): void {
  const sumOfQuote = (): number => ~checksum(bytes, quote, packetEnd(bytes)) & 0xffff;
  const before = sumOfQuote();
  rewrite(bytes, end === 'source' ? 'destination' : 'source', address, port, quote);
  adjustChecksum(bytes, quote - ICMP_HEADER + ICMP_FIELD.checksum, before, sumOfQuote());
  replaceAddress(bytes, ETHERNET_HEADER, end, address);
}

export function rewriteIdentification(bytes: Uint8Array, identification: number): void {
  replaceWord(
    bytes,
    ETHERNET_HEADER + IPV4_FIELD.identification,
    identification,
    ETHERNET_HEADER + IPV4_FIELD.checksum,
  );
}

/** Lowers the MSS that a SYN announces. It never raises one. */
export function lowerMss(bytes: Uint8Array, mss: number): void {
  const transport = transportAt(bytes, ETHERNET_HEADER);
  const segment = bytes.subarray(transport, packetEnd(bytes));
  const offset = tcpFlagsOf(bytes) & SYN ? mssOffset(segment) : undefined;
  if (offset === undefined || read16(segment, offset) <= mss) return;
  // The option need not start on a word.
  const sum = (): number => ~checksum(segment) & 0xffff;
  const before = sum();
  write16(segment, offset, mss);
  adjustChecksum(segment, TCP_FIELD.checksum, before, sum());
}

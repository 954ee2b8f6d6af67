// UDP (RFC 768).
import { type Address, isIpv4 } from './address.ts';
import { type Decoded, decoded, malformed, read16, write16 } from './bytes.ts';
import { checksum, pseudoHeaderSum } from './checksum.ts';
import { IPV4_HEADER, MAX_IPV4_PACKET, PROTOCOL_UDP } from './ipv4.ts';

export const UDP_HEADER = 8;
export const MAX_UDP_PAYLOAD = MAX_IPV4_PACKET - IPV4_HEADER - UDP_HEADER;

export const UDP_FIELD = { sourcePort: 0, destinationPort: 2, length: 4, checksum: 6 } as const;

interface UdpDatagram {
  sourcePort: number;
  destinationPort: number;
  payload: Uint8Array;
}

/** Writes the datagram into zeroed `bytes`, from `at` to their end. */
export function writeUdp(
  bytes: Uint8Array,
  at: number,
  source: Address,
  destination: Address,
  datagram: UdpDatagram,
): void {
  const length = UDP_HEADER + datagram.payload.length;
  write16(bytes, at + UDP_FIELD.sourcePort, datagram.sourcePort);
  write16(bytes, at + UDP_FIELD.destinationPort, datagram.destinationPort);
  write16(bytes, at + UDP_FIELD.length, length);
  bytes.set(datagram.payload, at + UDP_HEADER);
  const sum = checksum(bytes, at, at + length, pseudoHeaderSum(source, destination, PROTOCOL_UDP, length));
  // Zero means that there is no checksum, so a computed zero is sent as all ones.
  write16(bytes, at + UDP_FIELD.checksum, sum === 0 ? 0xffff : sum);
}

export function decodeUdp(
  bytes: Uint8Array,
  source: Address,
  destination: Address,
): Decoded<UdpDatagram, 'truncated' | 'bad-length' | 'bad-checksum'> {
  if (bytes.length < UDP_HEADER) return malformed('truncated');
  const length = read16(bytes, UDP_FIELD.length);
  if (length < UDP_HEADER || length > bytes.length) return malformed('bad-length');
  const pseudoHeader = pseudoHeaderSum(source, destination, PROTOCOL_UDP, length);
  // IPv6 has no checksum of its own, so there it may not be left out (RFC 8200 §8.1).
  const isLeftOut = read16(bytes, UDP_FIELD.checksum) === 0;
  if (isLeftOut ? !isIpv4(destination) : checksum(bytes, 0, length, pseudoHeader) !== 0) {
    return malformed('bad-checksum');
  }
  return decoded({
    sourcePort: read16(bytes, UDP_FIELD.sourcePort),
    destinationPort: read16(bytes, UDP_FIELD.destinationPort),
    payload: bytes.subarray(UDP_HEADER, length),
  });
}

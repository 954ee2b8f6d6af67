import type { Address } from './address.ts';
import { read16, write16 } from './bytes.ts';

/** From this length on, making a DataView pays for itself. */
const WORTH_A_VIEW = 128;

/**
 * The Internet checksum (RFC 1071) of `bytes[start..end)`. Over bytes that hold their right checksum it is 0.
 * `initial` is a sum to start from, such as a pseudo-header's.
 */
export function checksum(bytes: Uint8Array, start = 0, end = bytes.length, initial = 0): number {
  let sum = initial;
  let offset = start;
  if (end - start >= WORTH_A_VIEW) {
    const view = new DataView(bytes.buffer, bytes.byteOffset, end);
    for (; offset + 8 <= end; offset += 8) sum += view.getUint32(offset) + view.getUint32(offset + 4);
  }
  for (; offset + 2 <= end; offset += 2) sum += read16(bytes, offset);
  if (offset < end) sum += bytes[offset] << 8;
  while (sum > 0xffff) sum = (sum & 0xffff) + Math.floor(sum / 0x10000);
  return ~sum & 0xffff;
}

/** RFC 768, RFC 9293 §3.1. */
export function pseudoHeaderSum(
  source: Address,
  destination: Address,
  protocol: number,
  length: number,
): number {
  return source + destination + protocol + length;
}

/** Mends the checksum at `offset` after a 16-bit word has changed (RFC 1624, equation 3). */
export function adjustChecksum(bytes: Uint8Array, offset: number, before: number, after: number): void {
  let sum = (~read16(bytes, offset) & 0xffff) + (~before & 0xffff) + after;
  sum = (sum & 0xffff) + (sum >>> 16);
  write16(bytes, offset, ~(sum + (sum >>> 16)));
}

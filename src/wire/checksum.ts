import { type Address, isIpv4 } from './address.ts';
import { read16, write16 } from './bytes.ts';

/** From this length on, summing whole words pays for itself. */
const WORTH_WORDS = 128;
/** Copying a frame to where there is a view of words costs less than making one of the frame. */
const scratch = new Uint8Array(65 * 1024);
const scratchWords = new Uint32Array(scratch.buffer);

/**
 * The Internet checksum (RFC 1071) of `bytes[start..end)`. Over bytes that hold their right checksum it is 0.
 * `initial` is a sum to start from, such as a pseudo-header's. The range is at most an IP packet's 64 KiB.
 */
export function checksum(bytes: Uint8Array, start = 0, end = bytes.length, initial = 0): number {
  const wide = end - start >= WORTH_WORDS && bytes.length + 4 <= scratch.length;
  const wideEnd = wide ? end - ((end - start) & 15) : start;
  let sum = wideEnd > start ? sumWide(bytes, start, wideEnd) : 0;
  let offset = wideEnd;
  for (; offset + 2 <= end; offset += 2) sum += read16(bytes, offset);
  if (offset < end) sum += bytes[offset] << 8;
  return ~fold(sum + initial) & 0xffff;
}

/** The same for an IPv4 header without options, which every hop checks. A loop would cost more than its sums. */
export function checksumOfTwenty(bytes: Uint8Array, at: number): number {
  let high = bytes[at] + bytes[at + 2] + bytes[at + 4] + bytes[at + 6] + bytes[at + 8];
  high += bytes[at + 10] + bytes[at + 12] + bytes[at + 14] + bytes[at + 16] + bytes[at + 18];
  let low = bytes[at + 1] + bytes[at + 3] + bytes[at + 5] + bytes[at + 7] + bytes[at + 9];
  low += bytes[at + 11] + bytes[at + 13] + bytes[at + 15] + bytes[at + 17] + bytes[at + 19];
  return ~fold((high << 8) + low) & 0xffff;
}

/** Adds the carries of a 32-bit sum back in. */
function fold(sum: number): number {
  const once = (sum & 0xffff) + (sum >>> 16);
  return (once & 0xffff) + (once >>> 16);
}

/** Sixteen bytes at a time, in the processor's order of bytes, which comes out right in memory (RFC 1071 §2). */
function sumWide(bytes: Uint8Array, start: number, end: number): number {
  const words = scratchWords;
  const padding = -start & 3;
  scratch.set(bytes, padding);
  let sum = 0;
  for (let index = (start + padding) >> 2, last = (end + padding) >> 2; index < last; index += 4)
    sum += words[index] + words[index + 1] + (words[index + 2] + words[index + 3]);
  words[0] = fold(sum >>> 0) + ((sum / 2 ** 32) | 0);
  return read16(scratch, 0) + read16(scratch, 2);
}

function sumOfAddress(address: Address): number {
  if (isIpv4(address)) return fold(address);
  let sum = 0;
  for (let index = 0; index < 8; index++) sum += address.charCodeAt(index);
  return fold(sum);
}

/** RFC 768, RFC 9293 §3.1, RFC 8200 §8.1. */
export function pseudoHeaderSum(
  source: Address,
  destination: Address,
  protocol: number,
  length: number,
): number {
  return sumOfAddress(source) + sumOfAddress(destination) + protocol + length;
}

/** Mends the checksum at `offset` after a 16-bit word has changed (RFC 1624, equation 3). */
export function adjustChecksum(bytes: Uint8Array, offset: number, before: number, after: number): void {
  write16(bytes, offset, ~fold((~read16(bytes, offset) & 0xffff) + (~before & 0xffff) + after));
}

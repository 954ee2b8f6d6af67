// Prefixes as an UPDATE lists them: a length, and as many bytes as that takes (RFC 4271 §4.3, RFC 4760 §5).
import { type Family, isIpv4, lengthOf, networkOf, type Prefix, prefixOf } from '../address.ts';
import { ipv6Of } from '../ipv6-address.ts';
import { NONE } from './attributes.ts';

/** In bytes. */
export const LONGEST_PREFIX = { 4: 5, 6: 17 };

function readIpv4Prefix(bytes: Uint8Array, start: number, length: number): Prefix {
  let network = 0;
  for (let bit = 0; bit < length; bit += 8) network |= bytes[start + (bit >> 3)] << (24 - bit);
  return prefixOf(network, length);
}

function readIpv6Prefix(bytes: Uint8Array, start: number, length: number): Prefix {
  const groups = [0, 0, 0, 0, 0, 0, 0, 0];
  for (let bit = 0; bit < length; bit += 8) groups[bit >> 4] |= bytes[start + (bit >> 3)] << (8 - (bit & 8));
  return prefixOf(ipv6Of(groups), length);
}

export function decodePrefixes(
  bytes: Uint8Array,
  start: number,
  end: number,
  family: Family,
): readonly Prefix[] | undefined {
  if (start === end) return NONE;
  let prefixes: Prefix[] | undefined;
  for (let at = start; at < end;) {
    const length = bytes[at++];
    const next = at + ((length + 7) >> 3);
    if (length > (family === 4 ? 32 : 128) || next > end) return undefined;
    const prefix = family === 4 ? readIpv4Prefix(bytes, at, length) : readIpv6Prefix(bytes, at, length);
    // Most lists have one, and a push would make room for seventeen.
    if (prefixes) prefixes.push(prefix);
    else prefixes = [prefix];
    at = next;
  }
  return prefixes;
}

function byteOf(prefix: Prefix, bit: number): number {
  return (
    255 & (isIpv4(prefix) ? networkOf(prefix) >>> (24 - bit) : prefix.charCodeAt(bit >> 4) >> (8 - (bit & 8)))
  );
}

/** The prefixes as bytes, in runs that each fit in `room`. */
export function packPrefixes(prefixes: readonly Prefix[], room: number): number[][] {
  const runs: number[][] = [];
  let run: number[] | undefined;
  for (const prefix of prefixes) {
    if (!run || run.length + (isIpv4(prefix) ? LONGEST_PREFIX[4] : LONGEST_PREFIX[6]) > room)
      runs.push((run = []));
    const length = lengthOf(prefix);
    run.push(length);
    for (let bit = 0; bit < length; bit += 8) run.push(byteOf(prefix, bit));
  }
  return runs;
}

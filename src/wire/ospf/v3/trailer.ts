// The authentication trailer of OSPFv3 (RFC 7166).
import { createHash, createHmac } from 'node:crypto';
import type { Address } from '../../address.ts';
import { concatenate, read16, read32, write16 } from '../../bytes.ts';
import { writeIpv6Address } from '../../ipv6-bytes.ts';
import { encodeWords } from '../lsa-body.ts';
import { OSPF_FIELD } from '../packet.ts';

/** The AT bit, which a Hello or a description with a trailer has in its options. */
export const OPTION_TRAILER = 0x400;

const HEADER = 16;
const HMAC_AUTHENTICATION = 1;
/** OSPFv3's cryptographic protocol ID, which is added to the key. */
const PROTOCOL_ID = Uint8Array.of(0, 1);
const APAD = Uint8Array.of(0x87, 0x8f, 0xe1, 0xf3);
const ALGORITHMS = { md5: { hash: 'md5', length: 16 }, 'hmac-sha-256': { hash: 'sha256', length: 32 } };

type Algorithm = keyof typeof ALGORITHMS;

interface Trailer {
  readonly keyId: number;
  readonly sequence: number;
  readonly digest: Uint8Array;
}

export function trailerLength(algorithm: Algorithm): number {
  return HEADER + ALGORITHMS[algorithm].length;
}

/** By the length of its digest. */
export function algorithmOf({ digest }: Trailer): Algorithm | undefined {
  return (Object.keys(ALGORITHMS) as Algorithm[]).find((name) => ALGORITHMS[name].length === digest.length);
}

/** §4.5. The source's address and a fixed pattern stand in the digest's own place. */
function digestOf(covered: Uint8Array, source: Address, algorithm: Algorithm, key: string): Buffer {
  const { hash, length } = ALGORITHMS[algorithm];
  const pad = Buffer.alloc(length, APAD);
  writeIpv6Address(pad, 0, source);
  const secret = concatenate([Buffer.from(key), PROTOCOL_ID]);
  const prepared = secret.length > length ? createHash(hash).update(secret).digest() : secret;
  return createHmac(hash, prepared).update(covered).update(pad).digest();
}

export function withTrailer(
  packet: Uint8Array,
  source: Address,
  algorithm: Algorithm,
  { id, key }: { id: number; key: string },
  sequence: number,
): Uint8Array {
  const header = [
    (HMAC_AUTHENTICATION << 16) | trailerLength(algorithm),
    id,
    Math.floor(sequence / 2 ** 32),
    sequence % 2 ** 32,
  ];
  const covered = concatenate([packet, encodeWords(header)]);
  write16(covered, OSPF_FIELD.checksum, 0);
  return concatenate([covered, digestOf(covered, source, algorithm, key)]);
}

/** That of a packet which has been decoded. */
export function readTrailer(bytes: Uint8Array): Trailer | undefined {
  const at = read16(bytes, OSPF_FIELD.length);
  if (bytes.length < at + HEADER || read16(bytes, at) !== HMAC_AUTHENTICATION) return undefined;
  const sequence = read32(bytes, at + 8) * 2 ** 32 + read32(bytes, at + 12);
  return { keyId: read16(bytes, at + 6), sequence, digest: bytes.subarray(at + HEADER) };
}

export function trailerHolds(bytes: Uint8Array, source: Address, algorithm: Algorithm, key: string): boolean {
  const end = read16(bytes, OSPF_FIELD.length) + HEADER;
  return digestOf(bytes.subarray(0, end), source, algorithm, key).equals(bytes.subarray(end));
}

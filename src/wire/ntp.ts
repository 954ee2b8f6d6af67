// NTP version 4 (RFC 5905 §7.3).
import { type Decoded, decoded, malformed, read32, write32 } from './bytes.ts';

export const NTP_PORT = 123;
const NTP_HEADER = 48;
export const NTP_VERSION = 4;
/** The leap indicator of a clock that is not synchronized. */
export const LEAP_UNKNOWN = 3;

/** In the order of their numbers, from 1. */
export const NTP_MODES = ['active', 'passive', 'client', 'server', 'broadcast'] as const;
export type NtpMode = (typeof NTP_MODES)[number];

/** Seconds since 1900 in the high 32 bits, and their fraction in the low. Zero means unknown. */
export type NtpTimestamp = bigint;

export interface NtpPacket {
  readonly leap: number;
  readonly version: number;
  readonly mode: NtpMode;
  /** 0 for a clock that is not synchronized. */
  readonly stratum: number;
  /** These two are powers of two, in seconds. */
  readonly poll: number;
  readonly precision: number;
  /** These two are in milliseconds. */
  readonly rootDelay: number;
  readonly rootDispersion: number;
  /** At stratum 1, four letters; further down, the address of the sender's source. */
  readonly referenceId: number;
  readonly reference: NtpTimestamp;
  readonly origin: NtpTimestamp;
  readonly receive: NtpTimestamp;
  readonly transmit: NtpTimestamp;
  /** Key 0 with no digest is a crypto-NAK. */
  readonly mac?: { readonly keyId: number; readonly digest: Uint8Array };
}

const FIELD = {
  stratum: 1,
  poll: 2,
  precision: 3,
  rootDelay: 4,
  rootDispersion: 8,
  referenceId: 12,
  reference: 16,
  origin: 24,
  receive: 32,
  transmit: 40,
} as const;
const TIMESTAMPS = ['reference', 'origin', 'receive', 'transmit'] as const;

/** A crypto-NAK, or a key ID with a digest of 128 or 160 bits. */
const MAC_LENGTHS = new Set([4, 20, 24]);
const LONGEST_MAC = 24;
const SHORTEST_EXTENSION = 16;

/** The units of the short format, and of a timestamp, in a millisecond. */
export const SHORT_UNITS = 2 ** 16 / 1000;
const TIMESTAMP_UNITS = 2 ** 32 / 1000;
const UNIX_EPOCH: NtpTimestamp = 2_208_988_800n << 32n;

/** From milliseconds since 1970, which is when a capture says that the run began. */
export function toTimestamp(milliseconds: number): NtpTimestamp {
  return BigInt.asUintN(64, UNIX_EPOCH + BigInt(Math.round(milliseconds * TIMESTAMP_UNITS)));
}

/** Right from 1902 to 2038, across the end of era 0. */
export function fromTimestamp(timestamp: NtpTimestamp): number {
  return Number(BigInt.asIntN(64, timestamp - UNIX_EPOCH)) / TIMESTAMP_UNITS;
}

export function encodeNtp(packet: NtpPacket): Uint8Array {
  const { mac } = packet;
  const bytes = new Uint8Array(NTP_HEADER + (mac ? 4 + mac.digest.length : 0));
  bytes[0] = (packet.leap << 6) | (packet.version << 3) | (NTP_MODES.indexOf(packet.mode) + 1);
  bytes[FIELD.stratum] = packet.stratum;
  bytes[FIELD.poll] = packet.poll;
  bytes[FIELD.precision] = packet.precision;
  for (const name of ['rootDelay', 'rootDispersion'] as const)
    write32(bytes, FIELD[name], Math.min(Math.round(packet[name] * SHORT_UNITS), 0xffff_ffff));
  write32(bytes, FIELD.referenceId, packet.referenceId);
  for (const name of TIMESTAMPS) {
    write32(bytes, FIELD[name], Number(packet[name] >> 32n));
    write32(bytes, FIELD[name] + 4, Number(BigInt.asUintN(32, packet[name])));
  }
  if (mac) {
    write32(bytes, NTP_HEADER, mac.keyId);
    bytes.set(mac.digest, NTP_HEADER + 4);
  }
  return bytes;
}

/** Where the MAC starts, after any extension fields (RFC 7822). Undefined if the lengths do not add up. */
function macOffset(bytes: Uint8Array): number | undefined {
  let at = NTP_HEADER;
  while (bytes.length - at > LONGEST_MAC) {
    const length = read32(bytes, at) & 0xffff;
    if (length < SHORTEST_EXTENSION || length % 4 !== 0) return undefined;
    at += length;
  }
  return at === bytes.length || MAC_LENGTHS.has(bytes.length - at) ? at : undefined;
}

/** Control and private messages, modes 6 and 7, have other layouts and are refused. */
export function decodeNtp(
  bytes: Uint8Array,
): Decoded<NtpPacket, 'truncated' | 'bad-version' | 'unsupported-mode' | 'bad-length'> {
  if (bytes.length === 0) return malformed('truncated');
  const version = (bytes[0] >> 3) & 7;
  const mode = NTP_MODES[(bytes[0] & 7) - 1] as NtpMode | undefined;
  if (version < 1 || version > NTP_VERSION) return malformed('bad-version');
  if (!mode) return malformed('unsupported-mode');
  if (bytes.length < NTP_HEADER) return malformed('truncated');
  const macAt = macOffset(bytes);
  if (macAt === undefined) return malformed('bad-length');
  const signed = (at: number): number => (bytes[at] << 24) >> 24;
  const timestamp = (at: number): NtpTimestamp =>
    (BigInt(read32(bytes, at)) << 32n) | BigInt(read32(bytes, at + 4));
  return decoded({
    leap: bytes[0] >> 6,
    version,
    mode,
    stratum: bytes[FIELD.stratum],
    poll: signed(FIELD.poll),
    precision: signed(FIELD.precision),
    rootDelay: read32(bytes, FIELD.rootDelay) / SHORT_UNITS,
    rootDispersion: read32(bytes, FIELD.rootDispersion) / SHORT_UNITS,
    referenceId: read32(bytes, FIELD.referenceId),
    reference: timestamp(FIELD.reference),
    origin: timestamp(FIELD.origin),
    receive: timestamp(FIELD.receive),
    transmit: timestamp(FIELD.transmit),
    ...(macAt < bytes.length && { mac: { keyId: read32(bytes, macAt), digest: bytes.slice(macAt + 4) } }),
  });
}

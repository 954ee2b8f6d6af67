// RIP version 2 (RFC 2453 §4), with keyed MD5 (RFC 2082).
import { createHash } from 'node:crypto';
import {
  type Address,
  type Ipv4,
  type Ipv4Prefix,
  isLocalhost,
  lengthOf,
  lengthOfMask,
  maskOf,
  networkOf,
  type Prefix,
  prefixOf,
} from './address.ts';
import { allocate, type Decoded, decoded, malformed, read16, read32, write16, write32 } from './bytes.ts';

export const RIP_PORT = 520;
/** 224.0.0.9. */
export const RIP_ROUTERS: Ipv4 = 0xe0000009;
export const INFINITY = 16;

export const RIP_HEADER = 4;
export const RIP_ENTRY = 20;
export const RIP_COMMAND = { request: 1, response: 2 } as const;
export const RIP_FAMILY = { none: 0, ip: 2, authentication: 0xffff } as const;
export const AUTHENTICATION_TYPE = { trailer: 1, text: 2, md5: 3 } as const;
export const ENTRY_FIELD = { family: 0, tag: 2, address: 4, mask: 8, nextHop: 12, metric: 16 } as const;
const AUTHENTICATION_FIELD = { type: 2, data: 4, trailerAt: 4, key: 6, size: 7, sequence: 8 } as const;
/** Of a password, a key and a digest. */
export const SECRET_SIZE = 16;

const VERSION = 2;
const MOST_ENTRIES = 25;

export interface RipEntry {
  readonly prefix: Prefix;
  /** UNSPECIFIED for the sender itself. */
  readonly nextHop: Address;
  readonly metric: number;
  readonly tag: number;
}

export interface RipMessage {
  readonly command: keyof typeof RIP_COMMAND;
  readonly entries: readonly RipEntry[];
  /** A request for every route. It has no entries. */
  readonly wholeTable?: boolean;
}

export interface ReceivedRip extends RipMessage {
  /** How many entries were left out as invalid (§3.9.2). */
  readonly invalid: number;
}

interface RipKey {
  /** A plain password has none: it is sent as key 1, and tried for any key, as in FRR. */
  readonly id?: number;
  readonly secret: string;
}

export interface RipAuthentication {
  readonly mode: 'text' | 'md5';
  /** The first signs, and any is accepted. */
  readonly keys: readonly RipKey[];
}

type AuthenticationFault = 'unexpected' | 'missing' | 'other-mode' | 'unknown-key' | 'wrong-secret';
export type RipFault = 'truncated' | 'bad-length' | 'bad-version' | 'bad-command' | AuthenticationFault;

/** Authentication takes the room of one entry, and MD5's digest that of another. */
function entriesPerMessage(authentication: RipAuthentication | undefined): number {
  if (!authentication) return MOST_ENTRIES;
  return MOST_ENTRIES - (authentication.mode === 'md5' ? 2 : 1);
}

/** The entries of each message. */
export function splitRip(
  entries: readonly RipEntry[],
  authentication: RipAuthentication | undefined,
): RipEntry[][] {
  const most = entriesPerMessage(authentication);
  return Array.from({ length: Math.ceil(entries.length / most) }, (_, index) =>
    entries.slice(index * most, (index + 1) * most),
  );
}

/** Unicast, and in neither net 0 nor net 127, unless it is the default route (§3.9.2). */
export function isRipDestination(prefix: Ipv4Prefix): boolean {
  const network = networkOf(prefix);
  const first = network >>> 24;
  return first === 0 ? network === 0 : first < 224 && !isLocalhost(network);
}

function padded(secret = ''): Buffer {
  const bytes = Buffer.alloc(SECRET_SIZE);
  bytes.write(secret);
  return bytes;
}

/** It covers the message, the start of the trailer and the key (RFC 2082 §3.2.1). */
function digestOf(bytes: Uint8Array, trailerAt: number, secret: string | undefined): Buffer {
  const covered = bytes.subarray(0, trailerAt + AUTHENTICATION_FIELD.data);
  return createHash('md5').update(covered).update(padded(secret)).digest();
}

function sign(bytes: Uint8Array, { mode, keys }: RipAuthentication, sequence: number): void {
  const key = keys.at(0);
  const field = AUTHENTICATION_FIELD;
  write16(bytes, RIP_HEADER, RIP_FAMILY.authentication);
  write16(bytes, RIP_HEADER + field.type, AUTHENTICATION_TYPE[mode]);
  if (mode === 'text') return bytes.set(padded(key?.secret), RIP_HEADER + field.data);
  const trailerAt = bytes.length - RIP_ENTRY;
  write16(bytes, RIP_HEADER + field.trailerAt, trailerAt);
  bytes[RIP_HEADER + field.key] = key?.id ?? 1;
  bytes[RIP_HEADER + field.size] = SECRET_SIZE;
  write32(bytes, RIP_HEADER + field.sequence, sequence);
  write16(bytes, trailerAt, RIP_FAMILY.authentication);
  write16(bytes, trailerAt + field.type, AUTHENTICATION_TYPE.trailer);
  bytes.set(digestOf(bytes, trailerAt, key?.secret), trailerAt + field.data);
}

export function encodeRip(
  { command, entries, wholeTable }: RipMessage,
  authentication?: RipAuthentication,
  sequence = 0,
): Uint8Array {
  const slots = (wholeTable ? 1 : entries.length) + MOST_ENTRIES - entriesPerMessage(authentication);
  const bytes = allocate(RIP_HEADER + slots * RIP_ENTRY);
  bytes[0] = RIP_COMMAND[command];
  bytes[1] = VERSION;
  let at = RIP_HEADER + (authentication ? RIP_ENTRY : 0);
  if (wholeTable) write32(bytes, at + ENTRY_FIELD.metric, INFINITY);
  for (const { prefix, nextHop, metric, tag } of entries) {
    write16(bytes, at + ENTRY_FIELD.family, RIP_FAMILY.ip);
    write16(bytes, at + ENTRY_FIELD.tag, tag);
    write32(bytes, at + ENTRY_FIELD.address, networkOf(prefix as Ipv4Prefix));
    write32(bytes, at + ENTRY_FIELD.mask, maskOf(lengthOf(prefix)));
    write32(bytes, at + ENTRY_FIELD.nextHop, nextHop as Ipv4);
    write32(bytes, at + ENTRY_FIELD.metric, metric);
    at += RIP_ENTRY;
  }
  if (authentication) sign(bytes, authentication, sequence);
  return bytes;
}

/** Where the routes end, if the message passes (§5.2). */
function verify(bytes: Uint8Array, expected: RipAuthentication | undefined): number | RipFault {
  const isSigned = bytes.length > RIP_HEADER && read16(bytes, RIP_HEADER) === RIP_FAMILY.authentication;
  if (!expected) return isSigned ? 'unexpected' : bytes.length;
  if (!isSigned) return 'missing';
  const field = AUTHENTICATION_FIELD;
  const secretAt = (at: number): Uint8Array => bytes.subarray(at + field.data, at + RIP_ENTRY);
  if (read16(bytes, RIP_HEADER + field.type) !== AUTHENTICATION_TYPE[expected.mode]) return 'other-mode';
  if (expected.mode === 'text') {
    const isKnown = expected.keys.some(({ secret }) => padded(secret).equals(secretAt(RIP_HEADER)));
    return isKnown ? bytes.length : 'wrong-secret';
  }
  const trailerAt = read16(bytes, RIP_HEADER + field.trailerAt);
  if (trailerAt !== bytes.length - RIP_ENTRY) return 'bad-length';
  const keyId = bytes[RIP_HEADER + field.key];
  const key = expected.keys.find(({ id }) => id === undefined || (id & 0xff) === keyId);
  if (!key) return 'unknown-key';
  return digestOf(bytes, trailerAt, key.secret).equals(secretAt(trailerAt)) ? trailerAt : 'wrong-secret';
}

function readEntry(bytes: Uint8Array, at: number, isRequest: boolean): RipEntry | undefined {
  const address = read32(bytes, at + ENTRY_FIELD.address);
  const mask = read32(bytes, at + ENTRY_FIELD.mask);
  const metric = read32(bytes, at + ENTRY_FIELD.metric);
  const length = lengthOfMask(mask);
  const prefix = prefixOf(address, length);
  if (read16(bytes, at) !== RIP_FAMILY.ip || maskOf(length) !== mask || networkOf(prefix) !== address)
    return undefined;
  if (!isRequest && (metric < 1 || metric > INFINITY || !isRipDestination(prefix))) return undefined;
  const nextHop = read32(bytes, at + ENTRY_FIELD.nextHop);
  return { prefix, nextHop, metric, tag: read16(bytes, at + ENTRY_FIELD.tag) };
}

export function decodeRip(bytes: Uint8Array, expected?: RipAuthentication): Decoded<ReceivedRip, RipFault> {
  if (bytes.length < RIP_HEADER) return malformed('truncated');
  if ((bytes.length - RIP_HEADER) % RIP_ENTRY !== 0) return malformed('bad-length');
  if (bytes[1] < VERSION) return malformed('bad-version');
  const isRequest = bytes[0] === RIP_COMMAND.request;
  if (!isRequest && bytes[0] !== RIP_COMMAND.response) return malformed('bad-command');
  const end = verify(bytes, expected);
  if (typeof end === 'string') return malformed(end);

  const start = RIP_HEADER + (expected ? RIP_ENTRY : 0);
  const wholeTable =
    isRequest &&
    end === start + RIP_ENTRY &&
    read16(bytes, start) === RIP_FAMILY.none &&
    read32(bytes, start + ENTRY_FIELD.metric) === INFINITY;
  const entries: RipEntry[] = [];
  let invalid = 0;
  for (let at = wholeTable ? end : start; at < end; at += RIP_ENTRY) {
    const entry = readEntry(bytes, at, isRequest);
    if (entry) entries.push(entry);
    else invalid++;
  }
  return decoded({ command: isRequest ? 'request' : 'response', entries, wholeTable, invalid });
}

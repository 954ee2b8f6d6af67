// DHCP (RFC 2131) over Ethernet, with the options of RFC 2132 and RFC 3046 that hoplab uses.
import type { Ipv4 } from './address.ts';
import {
  allocate,
  concatenate,
  type Decoded,
  decoded,
  malformed,
  read16,
  read32,
  write16,
  write32,
} from './bytes.ts';
import { type Mac, readMac, writeMac } from './ethernet.ts';

export const DHCP_SERVER_PORT = 67;
export const DHCP_CLIENT_PORT = 68;
export const BOOTREQUEST = 1;
export const BOOTREPLY = 2;

/** In the order of their numbers, from 1. */
export const DHCP_TYPES = [
  'DISCOVER',
  'OFFER',
  'REQUEST',
  'DECLINE',
  'ACK',
  'NAK',
  'RELEASE',
  'INFORM',
  // RFC 3203, RFC 4388, RFC 6926 and RFC 7724. hoplab shows these, and sends none.
  'FORCERENEW',
  'LEASEQUERY',
  'LEASEUNASSIGNED',
  'LEASEUNKNOWN',
  'LEASEACTIVE',
  'BULKLEASEQUERY',
  'LEASEQUERYDONE',
  'ACTIVELEASEQUERY',
  'LEASEQUERYSTATUS',
  'TLS',
] as const;
type DhcpType = (typeof DHCP_TYPES)[number];

const FIELD = {
  op: 0,
  hardware: 1,
  hops: 3,
  xid: 4,
  secs: 8,
  flags: 10,
  ciaddr: 12,
  yiaddr: 16,
  siaddr: 20,
  giaddr: 24,
  chaddr: 28,
  sname: 44,
  file: 108,
  cookie: 236,
  options: 240,
} as const;
/** Hardware type 1, with addresses of six bytes. */
const ETHERNET = 0x0106;
const BROADCAST_FLAG = 0x8000;
const MAGIC_COOKIE = 0x6382_5363;
/** Some relays drop a shorter message (RFC 1542 §2.1). */
const MIN_LENGTH = 300;
const PAD = 0;
const OVERLOAD = 52;
const END = 255;
const MAX_OPTION = 255;

export interface DhcpOptions {
  type?: DhcpType;
  serverId?: Ipv4;
  clientId?: Uint8Array;
  requestedAddress?: Ipv4;
  /** In seconds, as are T1 and T2. */
  leaseTime?: number;
  renewalTime?: number;
  rebindingTime?: number;
  subnetMask?: Ipv4;
  routers?: readonly Ipv4[];
  nameServers?: readonly Ipv4[];
  hostName?: string;
  domainName?: string;
  /** The codes of the options that a client wants. */
  parameters?: Uint8Array;
  message?: string;
  /** Option 82. */
  relayInfo?: Uint8Array;
}

/** The fields have the RFC's names. */
export interface DhcpMessage {
  readonly op: number;
  readonly hops: number;
  readonly xid: number;
  readonly secs: number;
  readonly broadcast: boolean;
  readonly ciaddr: Ipv4;
  readonly yiaddr: Ipv4;
  readonly siaddr: Ipv4;
  readonly giaddr: Ipv4;
  readonly chaddr: Mac;
  readonly options: Readonly<DhcpOptions>;
  /** By code, those that are not understood. A relay passes them on. */
  readonly otherOptions?: ReadonlyMap<number, Uint8Array>;
  /** `sname` and `file`, if they name a boot server or a file. */
  readonly bootFields?: Uint8Array;
}

interface Format<Value> {
  write(value: Value): Uint8Array;
  /** Undefined for bytes that are no such value. */
  read(bytes: Uint8Array): Value | undefined;
}

const WORDS: Format<readonly number[]> = {
  write(values) {
    const bytes = allocate(4 * values.length);
    for (const [index, value] of values.entries()) write32(bytes, 4 * index, value);
    return bytes;
  },
  read: (bytes) =>
    bytes.length % 4 === 0
      ? Array.from({ length: bytes.length / 4 }, (_, index) => read32(bytes, 4 * index))
      : undefined,
};
const WORD: Format<number> = {
  write: (value) => WORDS.write([value]),
  read: (bytes) => (bytes.length === 4 ? read32(bytes, 0) : undefined),
};
const BYTES: Format<Uint8Array> = { write: (bytes) => bytes, read: (bytes) => bytes };
const TEXT: Format<string> = {
  write: (text) => Buffer.from(text),
  // Some senders end it with NULs (RFC 2132 §2).
  read: (bytes) => Buffer.from(bytes).toString().split('\0')[0],
};
const TYPE: Format<DhcpType> = {
  write: (type) => Uint8Array.of(DHCP_TYPES.indexOf(type) + 1),
  read: (bytes) => (bytes.length === 1 ? DHCP_TYPES[bytes[0] - 1] : undefined),
};

/** In the order in which they are sent. */
export const DHCP_OPTIONS: {
  [Key in keyof DhcpOptions]-?: { code: number; format: Format<NonNullable<DhcpOptions[Key]>> };
} = {
  type: { code: 53, format: TYPE },
  serverId: { code: 54, format: WORD },
  clientId: { code: 61, format: BYTES },
  requestedAddress: { code: 50, format: WORD },
  leaseTime: { code: 51, format: WORD },
  renewalTime: { code: 58, format: WORD },
  rebindingTime: { code: 59, format: WORD },
  subnetMask: { code: 1, format: WORD },
  routers: { code: 3, format: WORDS },
  nameServers: { code: 6, format: WORDS },
  hostName: { code: 12, format: TEXT },
  domainName: { code: 15, format: TEXT },
  parameters: { code: 55, format: BYTES },
  message: { code: 56, format: TEXT },
  relayInfo: { code: 82, format: BYTES },
};
const KNOWN = Object.entries(DHCP_OPTIONS) as [
  keyof DhcpOptions,
  { code: number; format: Format<unknown> },
][];

/** A long value goes in several pieces (RFC 3396). */
function optionBytes(message: DhcpMessage): Uint8Array {
  const known = KNOWN.flatMap(([key, { code, format }]) =>
    message.options[key] === undefined ? [] : [[code, format.write(message.options[key])] as const],
  );
  // A relay's option comes last (RFC 3046 §2.1).
  const last = message.options.relayInfo ? known.splice(-1) : [];
  const parts: Uint8Array[] = [];
  for (const [code, value] of [...known, ...(message.otherOptions ?? []), ...last]) {
    for (let start = 0; start === 0 || start < value.length; start += MAX_OPTION) {
      const piece = value.subarray(start, start + MAX_OPTION);
      parts.push(Uint8Array.of(code, piece.length), piece);
    }
  }
  return concatenate([...parts, Uint8Array.of(END)]);
}

export function encodeDhcp(message: DhcpMessage): Uint8Array {
  const options = optionBytes(message);
  const bytes = allocate(Math.max(FIELD.options + options.length, MIN_LENGTH));
  bytes[FIELD.op] = message.op;
  write16(bytes, FIELD.hardware, ETHERNET);
  bytes[FIELD.hops] = message.hops;
  write16(bytes, FIELD.secs, message.secs);
  write16(bytes, FIELD.flags, message.broadcast ? BROADCAST_FLAG : 0);
  for (const key of ['xid', 'ciaddr', 'yiaddr', 'siaddr', 'giaddr'] as const)
    write32(bytes, FIELD[key], message[key]);
  writeMac(bytes, FIELD.chaddr, message.chaddr);
  if (message.bootFields) bytes.set(message.bootFields, FIELD.sname);
  write32(bytes, FIELD.cookie, MAGIC_COOKIE);
  bytes.set(options, FIELD.options);
  return bytes;
}

/** Adds the options in these bytes to `found`. False if one runs past their end. */
function collectOptions(bytes: Uint8Array, found: Map<number, Uint8Array>): boolean {
  for (let at = 0; at < bytes.length && bytes[at] !== END;) {
    const code = bytes[at++];
    if (code === PAD) continue;
    if (at === bytes.length || at + 1 + bytes[at] > bytes.length) return false;
    const value = bytes.subarray(at + 1, at + 1 + bytes[at]);
    found.set(code, found.has(code) ? concatenate([found.get(code)!, value]) : value);
    at += 1 + value.length;
  }
  return true;
}

export function isOverEthernet(bytes: Uint8Array): boolean {
  return read16(bytes, FIELD.hardware) === ETHERNET;
}

/** Its byte fields are views of `bytes`. A plain BOOTP message has no `options.type`. */
export function decodeDhcp(
  bytes: Uint8Array,
): Decoded<DhcpMessage, 'truncated' | 'unsupported' | 'bad-option'> {
  if (bytes.length < FIELD.options) return malformed('truncated');
  if (!isOverEthernet(bytes) || read32(bytes, FIELD.cookie) !== MAGIC_COOKIE) return malformed('unsupported');
  return readDhcp(bytes);
}

/** Decodes a message whatever its hardware, for showing it. Without the cookie, it has no options (RFC 951). */
export function readDhcp(bytes: Uint8Array): Decoded<DhcpMessage, 'truncated' | 'bad-option'> {
  if (bytes.length < FIELD.options) return malformed('truncated');
  const found = new Map<number, Uint8Array>();
  let whole =
    read32(bytes, FIELD.cookie) !== MAGIC_COOKIE || collectOptions(bytes.subarray(FIELD.options), found);
  // Options may spill into `file` and `sname` (RFC 2132 §9.3).
  const overload = found.get(OVERLOAD)?.at(0) ?? 0;
  if (overload & 1) whole &&= collectOptions(bytes.subarray(FIELD.file, FIELD.cookie), found);
  if (overload & 2) whole &&= collectOptions(bytes.subarray(FIELD.sname, FIELD.file), found);
  if (!whole) return malformed('bad-option');
  found.delete(OVERLOAD);
  const options: Record<string, unknown> = {};
  for (const [key, { code, format }] of KNOWN) {
    const value = found.get(code);
    // A type that has no name here is kept among the other options.
    if (!value || (key === 'type' && value.length === 1 && value[0] > DHCP_TYPES.length)) continue;
    options[key] = format.read(value);
    if (options[key] === undefined) return malformed('bad-option');
    found.delete(code);
  }
  const namesBoot = overload === 0 && (bytes[FIELD.sname] !== 0 || bytes[FIELD.file] !== 0);
  return decoded({
    op: bytes[FIELD.op],
    hops: bytes[FIELD.hops],
    xid: read32(bytes, FIELD.xid),
    secs: read16(bytes, FIELD.secs),
    broadcast: (read16(bytes, FIELD.flags) & BROADCAST_FLAG) !== 0,
    ciaddr: read32(bytes, FIELD.ciaddr),
    yiaddr: read32(bytes, FIELD.yiaddr),
    siaddr: read32(bytes, FIELD.siaddr),
    giaddr: read32(bytes, FIELD.giaddr),
    chaddr: readMac(bytes, FIELD.chaddr),
    options,
    otherOptions: found.size > 0 ? found : undefined,
    bootFields: namesBoot ? bytes.subarray(FIELD.sname, FIELD.cookie) : undefined,
  });
}

const CIRCUIT_ID = 1;

/** Option 82 with one sub-option, the circuit ID (RFC 3046 §3.1). */
export function relayInfoOf(circuit: string): Uint8Array {
  const name = TEXT.write(circuit).subarray(0, MAX_OPTION - 2);
  return concatenate([Uint8Array.of(CIRCUIT_ID, name.length), name]);
}

export function circuitIdIn(relayInfo: Uint8Array): Uint8Array | undefined {
  const found = new Map<number, Uint8Array>();
  collectOptions(relayInfo, found);
  return found.get(CIRCUIT_ID);
}

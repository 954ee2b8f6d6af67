// The header that every BGP message has (RFC 4271 §4.1), and the messages that are little more than it.
import type { Family } from '../address.ts';
import { allocate, decoded, read16, write16 } from '../bytes.ts';
import { faulty, type Notification, type Parsed } from './notification.ts';

export const BGP_PORT = 179;
export const BGP_HEADER = 19;
export const MAX_MESSAGE = 4096;

export const OPEN = 1;
export const UPDATE = 2;
export const NOTIFICATION = 3;
export const KEEPALIVE = 4;
/** RFC 2918. */
export const ROUTE_REFRESH = 5;

/** RFC 4760 names a family by an AFI and a SAFI. Only unicast is spoken here. */
export const AFI = { 4: 1, 6: 2 } as const;
export const UNICAST = 1;

const MARKER_LENGTH = 16;
const LENGTH_AT = 16;
const TYPE_AT = 18;
/** By message type. */
const MIN_LENGTHS = [undefined, 29, 23, 21, 19, 23];

export function familyNumbered(afi: number, safi: number): Family | undefined {
  if (safi !== UNICAST) return undefined;
  return afi === AFI[4] ? 4 : afi === AFI[6] ? 6 : undefined;
}

/** The AFI, a reserved byte and the SAFI. */
export function unicastOf(family: Family): number[] {
  return [0, AFI[family], 0, UNICAST];
}

export function messageType(message: Uint8Array): number {
  return message[TYPE_AT];
}

export function messageLength(message: Uint8Array): number {
  return read16(message, LENGTH_AT);
}

/** The length of the message that starts at `offset`, where a whole header must be. */
export function decodeHeader(stream: Uint8Array, offset: number): Parsed<number> {
  for (let at = offset; at < offset + MARKER_LENGTH; at++) {
    if (stream[at] !== 0xff) return faulty('connection-not-synchronized');
  }
  const length = read16(stream, offset + LENGTH_AT);
  const type = stream[offset + TYPE_AT];
  const least = MIN_LENGTHS[type];
  if (least === undefined) return faulty('bad-message-type', Uint8Array.of(type));
  if (length < least || length > (type === KEEPALIVE ? least : MAX_MESSAGE)) {
    return faulty('bad-message-length', stream.slice(offset + LENGTH_AT, offset + TYPE_AT));
  }
  return decoded(length);
}

/** The fields of a message are gathered in a plain array, which these two append to. */
export function push16(bytes: number[], value: number): void {
  bytes.push((value >>> 8) & 255, value & 255);
}

export function push32(bytes: number[], value: number): void {
  bytes.push(value >>> 24, (value >>> 16) & 255, (value >>> 8) & 255, value & 255);
}

export function encodeMessage(type: number, body: readonly number[]): Uint8Array {
  const message = allocate(BGP_HEADER + body.length);
  for (let at = 0; at < MARKER_LENGTH; at++) message[at] = 0xff;
  write16(message, LENGTH_AT, message.length);
  message[TYPE_AT] = type;
  for (let at = 0; at < body.length; at++) message[BGP_HEADER + at] = body[at];
  return message;
}

export function encodeKeepalive(): Uint8Array {
  return encodeMessage(KEEPALIVE, []);
}

export function encodeRouteRefresh(family: Family): Uint8Array {
  return encodeMessage(ROUTE_REFRESH, unicastOf(family));
}

export function decodeRouteRefresh(message: Uint8Array): { afi: number; safi: number } {
  return { afi: read16(message, BGP_HEADER), safi: message[BGP_HEADER + 3] };
}

export function encodeNotification({ code, subcode, data }: Notification): Uint8Array {
  return encodeMessage(NOTIFICATION, [code, subcode, ...data.subarray(0, MAX_MESSAGE - BGP_HEADER - 2)]);
}

export function decodeNotification(message: Uint8Array): Notification {
  return { code: message[BGP_HEADER], subcode: message[BGP_HEADER + 1], data: message.slice(BGP_HEADER + 2) };
}

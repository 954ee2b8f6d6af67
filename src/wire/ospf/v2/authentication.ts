// The authentication of OSPFv2 packets (RFC 2328 appendix D).
import { createHash } from 'node:crypto';
import { read16, read32, write16, write32 } from '../../bytes.ts';
import { OSPF_FIELD } from '../packet.ts';
import { AUTH_FIELD, AUTHENTICATION, checksumOf, OSPF_HEADER } from './packets.ts';

export const PASSWORD_LENGTH = 8;
/** Also that of a key. */
export const DIGEST_LENGTH = 16;

const KEY_ID = AUTH_FIELD.data + 2;
const DATA_LENGTH = AUTH_FIELD.data + 3;
const SEQUENCE = AUTH_FIELD.data + 4;

interface DigestHeader {
  readonly keyId: number;
  readonly sequence: number;
}

/** Cut to the length, or filled up with zeros. */
function padded(secret: string, length: number): Buffer {
  const bytes = Buffer.alloc(length);
  bytes.write(secret);
  return bytes;
}

function retype(packet: Uint8Array, type: number): void {
  write16(packet, AUTH_FIELD.type, type);
  write16(packet, OSPF_FIELD.checksum, 0);
}

function digestOf(packet: Uint8Array, key: string): Buffer {
  return createHash('md5').update(packet).update(padded(key, DIGEST_LENGTH)).digest();
}

/** §D.4.2. */
export function withPassword(packet: Uint8Array, password: string): Uint8Array {
  retype(packet, AUTHENTICATION.password);
  write16(packet, OSPF_FIELD.checksum, checksumOf(packet, packet.length));
  packet.set(padded(password, PASSWORD_LENGTH), AUTH_FIELD.data);
  return packet;
}

export function hasPassword(packet: Uint8Array, password: string): boolean {
  return padded(password, PASSWORD_LENGTH).equals(packet.subarray(AUTH_FIELD.data, OSPF_HEADER));
}

/** §D.4.3. The digest follows the packet, and does not count in its length. */
export function withDigest(packet: Uint8Array, { keyId, sequence }: DigestHeader, key: string): Uint8Array {
  retype(packet, AUTHENTICATION.cryptographic);
  packet[KEY_ID] = keyId;
  packet[DATA_LENGTH] = DIGEST_LENGTH;
  write32(packet, SEQUENCE, sequence);
  return Buffer.concat([packet, digestOf(packet, key)]);
}

export function readDigestHeader(packet: Uint8Array): DigestHeader {
  return { keyId: packet[KEY_ID], sequence: read32(packet, SEQUENCE) };
}

export function digestHolds(bytes: Uint8Array, key: string): boolean {
  const length = read16(bytes, OSPF_FIELD.length);
  return digestOf(bytes.subarray(0, length), key).equals(bytes.subarray(length, length + DIGEST_LENGTH));
}

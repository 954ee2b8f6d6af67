// What OSPFv3's packets have of their own (RFC 5340 §A.3).
import type { Address, Ipv4 } from '../../address.ts';
import { type Decoded, read16, read32, write16 } from '../../bytes.ts';
import { checksum, pseudoHeaderSum } from '../../checksum.ts';
import { PROTOCOL_OSPF } from '../../ipv4.ts';
import { ipv6Of } from '../../ipv6-address.ts';
import { writeAddresses } from '../lsa-body.ts';
import {
  decodePacket,
  encodePacket,
  OSPF_FIELD,
  type OspfFault,
  type OspfMessage,
  type OspfPacket,
  type PacketFormat,
} from '../packet.ts';
import { LSAS_V3 } from './lsas.ts';
import { readTrailer } from './trailer.ts';

export const ALL_SPF_ROUTERS_V3 = ipv6Of([0xff02, 0, 0, 0, 0, 0, 0, 5]);
export const ALL_D_ROUTERS_V3 = ipv6Of([0xff02, 0, 0, 0, 0, 0, 0, 6]);
/** Where the header has the number that keeps several OSPFs on one link apart. */
export const INSTANCE_FIELD = 14;
const OPTIONS = 0xffffff;

/** Those of the IPv6 packet, which the checksum covers. */
interface Ends {
  readonly source: Address;
  readonly destination: Address;
}

export const PACKETS_V3: PacketFormat = {
  version: 3,
  headerLength: 16,
  fixedPart: { hello: 20, description: 12, request: 0, update: 4, acknowledgment: 0 },
  lsas: LSAS_V3,
  readHello: (body, neighbors) => ({
    kind: 'hello',
    mask: 0,
    interfaceId: read32(body, 0),
    helloInterval: read16(body, 8),
    options: read32(body, 4) & OPTIONS,
    priority: body[4],
    deadInterval: read16(body, 10),
    dr: read32(body, 12),
    bdr: read32(body, 16),
    neighbors,
  }),
  writeHello(body, { interfaceId, priority, options, helloInterval, deadInterval, dr, bdr }) {
    writeAddresses(body, 0, [
      interfaceId,
      (priority << 24) | options,
      (helloInterval << 16) | deadInterval,
      dr,
      bdr,
    ]);
  },
  readDescription: (body, headers) => ({
    kind: 'description',
    mtu: read16(body, 4),
    options: read32(body, 0) & OPTIONS,
    flags: body[7],
    sequence: read32(body, 8),
    headers,
  }),
  writeDescription(body, { mtu, options, flags, sequence }) {
    writeAddresses(body, 0, [options, (mtu << 16) | flags, sequence]);
  },
};

function checksumOf(packet: Uint8Array, length: number, { source, destination }: Ends): number {
  return checksum(packet, 0, length, pseudoHeaderSum(source, destination, PROTOCOL_OSPF, length));
}

/** An authentication trailer takes the checksum's place (RFC 7166 §4.2). */
export function decodeOspf6(bytes: Uint8Array, ends: Ends): Decoded<OspfPacket, OspfFault> {
  return decodePacket(
    PACKETS_V3,
    bytes,
    (_, length) => readTrailer(bytes) !== undefined || checksumOf(bytes, length, ends) === 0,
  );
}

export function encodeOspf6(
  router: Ipv4,
  area: number,
  message: OspfMessage,
  ends: Ends,
  instance = 0,
): Uint8Array {
  const bytes = encodePacket(PACKETS_V3, router, area, message);
  bytes[INSTANCE_FIELD] = instance;
  write16(bytes, OSPF_FIELD.checksum, checksumOf(bytes, bytes.length, ends));
  return bytes;
}

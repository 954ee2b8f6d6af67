import { read16, read32 } from '../bytes.ts';
import { ETHERTYPE_IPV4 } from '../ethernet.ts';
import {
  decodeIcmp,
  ICMP_ECHO_REPLY,
  ICMP_ECHO_REQUEST,
  ICMP_ERRORS,
  ICMP_FIELD,
  ICMP_HEADER,
  ICMP_TIME_EXCEEDED,
  ICMP_UNREACHABLE,
  isIcmpError,
} from '../icmp.ts';
import { type Carrier, type Dissection, field, hexField, namedField, refused } from './layer.ts';

const TYPES: Readonly<Record<number, string>> = {
  [ICMP_ECHO_REPLY]: 'echo reply',
  [ICMP_UNREACHABLE]: 'destination unreachable',
  5: 'redirect',
  [ICMP_ECHO_REQUEST]: 'echo request',
  [ICMP_TIME_EXCEEDED]: 'time exceeded',
  12: 'parameter problem',
};

export function dissectIcmp(bytes: Uint8Array, carrier: Carrier): Dissection {
  if (bytes.length < ICMP_HEADER) return refused('ICMP', 'truncated');
  const type = bytes[ICMP_FIELD.type];
  const code = bytes[ICMP_FIELD.code];
  const rest = read32(bytes, ICMP_FIELD.rest);
  const [kind] =
    Object.entries(ICMP_ERRORS).find(([, each]) => each.type === type && each.code === code) ?? [];
  const fields = [
    namedField('icmp.type', 'Type', type, TYPES),
    field('icmp.code', 'Code', code, kind && `${kind} (${code})`),
    hexField('icmp.checksum', 'Checksum', read16(bytes, ICMP_FIELD.checksum), 4),
  ];
  let summary = kind ?? TYPES[type] ?? `type ${type}, code ${code}`;
  if (type === ICMP_ECHO_REQUEST || type === ICMP_ECHO_REPLY) {
    fields.push(field('icmp.ident', 'Identifier', rest >>> 16), field('icmp.seq', 'Sequence', rest & 0xffff));
    summary += `, id ${rest >>> 16}, seq ${rest & 0xffff}`;
  } else if (kind === 'fragmentation needed') {
    fields.push(field('icmp.mtu', 'MTU of the next hop', rest & 0xffff));
    summary += `, MTU ${rest & 0xffff}`;
  }
  // No error is sent about an error (RFC 1122 §3.2.2), so quotes do not nest.
  const quotes = isIcmpError(type) && !carrier.quoted;
  return {
    protocol: 'ICMP',
    summary,
    fields,
    fault: carrier.partial || decodeIcmp(bytes).ok ? undefined : 'bad checksum',
    length: ICMP_HEADER,
    inner: {
      bytes: bytes.subarray(ICMP_HEADER),
      carrier: { ...carrier, quoted: quotes || carrier.quoted },
      keys: quotes ? [`ethertype ${ETHERTYPE_IPV4}`] : [],
    },
  };
}

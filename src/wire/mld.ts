// Multicast Listener Discovery: version 2 (RFC 3810 §5) and version 1 (RFC 2710 §3).
import { concatenate, type Decoded, decoded, malformed, read16 } from './bytes.ts';
import type { IcmpMessage } from './icmp.ts';
import { ICMPV6 } from './icmpv6.ts';
import { type Ipv6, ipv6Of } from './ipv6-address.ts';
import { ipv6Bytes, readIpv6 } from './ipv6-bytes.ts';

export const ALL_MLD_ROUTERS = ipv6Of([0xff02, 0, 0, 0, 0, 0, 0, 0x16]);

/** To exclude no source is to listen to all, and to include none is to leave. */
export const RECORD = { isInclude: 1, isExclude: 2, toInclude: 3, toExclude: 4, allow: 5, block: 6 } as const;
const RECORD_LENGTH = 20;

export interface ListenerRecord {
  readonly type: number;
  readonly group: Ipv6;
  readonly sources: readonly Ipv6[];
}

export type MldReport =
  | { readonly kind: 'listenerReport' | 'listenerDone'; readonly group: Ipv6 }
  | { readonly kind: 'listenerReportV2'; readonly records: readonly ListenerRecord[] };

export type MldMessage =
  | MldReport
  /** The group is `::` in a query for all. The delay is in milliseconds. */
  | {
      readonly kind: 'listenerQuery';
      readonly version: 1 | 2;
      readonly group: Ipv6;
      readonly maxDelay: number;
    };

export function isMld(type: number): boolean {
  return (type >= ICMPV6.listenerQuery && type <= ICMPV6.listenerDone) || type === ICMPV6.listenerReportV2;
}

export function encodeMld(report: MldReport): IcmpMessage {
  const type = ICMPV6[report.kind];
  if (report.kind !== 'listenerReportV2') return { type, code: 0, rest: 0, body: ipv6Bytes(report.group) };
  const parts = report.records.flatMap((record) => [
    Uint8Array.of(record.type, 0, record.sources.length >>> 8, record.sources.length),
    ...[record.group, ...record.sources].map(ipv6Bytes),
  ]);
  return { type, code: 0, rest: report.records.length, body: concatenate(parts) };
}

function decodeRecords(count: number, body: Uint8Array): Decoded<MldMessage, 'truncated'> {
  const records: ListenerRecord[] = [];
  for (let at = 0; records.length < count;) {
    const length = read16(body, at + 2);
    const end = at + RECORD_LENGTH + 16 * length + 4 * (body[at + 1] ?? 0);
    if (end > body.length) return malformed('truncated');
    const sources = Array.from({ length }, (_, index) => readIpv6(body, at + RECORD_LENGTH + 16 * index));
    records.push({ type: body[at], group: readIpv6(body, at + 4), sources });
    at = end;
  }
  return decoded({ kind: 'listenerReportV2', records });
}

/** For a message whose type `isMld`. */
export function decodeMld({ type, rest, body }: IcmpMessage): Decoded<MldMessage, 'truncated'> {
  if (type === ICMPV6.listenerReportV2) return decodeRecords(rest & 0xffff, body);
  if (body.length < 16) return malformed('truncated');
  const group = readIpv6(body, 0);
  if (type !== ICMPV6.listenerQuery)
    return decoded({ kind: type === ICMPV6.listenerDone ? 'listenerDone' : 'listenerReport', group });
  const code = rest >>> 16;
  // §8.1: the length tells the version.
  if (body.length === 16) return decoded({ kind: 'listenerQuery', version: 1, group, maxDelay: code });
  if (body.length < 20) return malformed('truncated');
  const maxDelay = code < 0x8000 ? code : ((code & 0xfff) | 0x1000) << (((code >>> 12) & 7) + 3);
  return decoded({ kind: 'listenerQuery', version: 2, group, maxDelay });
}

// The byte that IPv4 calls the type of service and IPv6 the traffic class: six bits of DSCP (RFC 2474), and two of
// ECN (RFC 3168). Queues read it in any frame, which may be tagged, damaged or not IP at all.
import { read16 } from './bytes.ts';
import { adjustChecksum } from './checksum.ts';
import { ETHERNET_HEADER, ETHERTYPE_IPV4, ETHERTYPE_IPV6 } from './ethernet.ts';
import { IPV4_FIELD, IPV4_HEADER } from './ipv4.ts';
import { holdsIpv6, ipv6TrafficClass } from './ipv6.ts';
import { isTagged, VLAN_TAG } from './vlan.ts';

export const DSCP_COUNT = 64;
/** The type of service that routing protocols send with: class selector 6 (RFC 2474 §4.2.2). */
export const INTERNETWORK_CONTROL = 0xc0;
export const ECN_BITS = 0b11;
/** Says that the transport will heed a mark. */
export const ECT_0 = 0b10;

/** By RFC 2474 §4.2.2, RFC 2597 §6 and RFC 3246. */
export function parseDscp(text: string): number | undefined {
  const name = text.toLowerCase();
  if (/^cs[0-7]$/.test(name)) return 8 * Number(name[2]);
  if (/^af[1-4][1-3]$/.test(name)) return 8 * Number(name[2]) + 2 * Number(name[3]);
  if (name === 'ef') return 46;
  return /^(\d+|0x[\da-f]+)$/.test(name) && Number(name) < DSCP_COUNT ? Number(name) : undefined;
}

/** Where the frame's IP header starts, if it has one. */
export function ipHeaderAt(frame: Uint8Array): number | undefined {
  const at = ETHERNET_HEADER + (isTagged(frame) ? VLAN_TAG : 0);
  const type = read16(frame, at - 2);
  const isIp = type === ETHERTYPE_IPV4 || type === ETHERTYPE_IPV6;
  return isIp && frame.length >= at + IPV4_HEADER ? at : undefined;
}

/** 0 for a frame that is not IP. */
export function trafficClassOf(frame: Uint8Array): number {
  const at = ipHeaderAt(frame);
  if (at === undefined) return 0;
  return holdsIpv6(frame, at) ? ipv6TrafficClass(frame, at) : frame[at + IPV4_FIELD.typeOfService];
}

export function dscpOf(frame: Uint8Array): number {
  return trafficClassOf(frame) >>> 2;
}

export function ecnOf(frame: Uint8Array): number {
  return trafficClassOf(frame) & ECN_BITS;
}

export function isEcnCapable(frame: Uint8Array): boolean {
  return ecnOf(frame) !== 0;
}

export function isMarked(frame: Uint8Array): boolean {
  return ecnOf(frame) === ECN_BITS;
}

/** Sets Congestion Experienced in an IP packet. */
export function markCongestion(frame: Uint8Array): void {
  const at = ipHeaderAt(frame)!;
  if (holdsIpv6(frame, at)) {
    frame[at + 1] |= ECN_BITS << 4;
    return;
  }
  const before = read16(frame, at);
  frame[at + IPV4_FIELD.typeOfService] |= ECN_BITS;
  adjustChecksum(frame, at + IPV4_FIELD.checksum, before, before | ECN_BITS);
}

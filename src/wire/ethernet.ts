import { type Address, isIpv4 } from './address.ts';
import { read16, read32, write16, write32 } from './bytes.ts';
import { ETHERNET_FIELD } from './layout.ts';

export { ETHERNET_HEADER } from './layout.ts';

/** A MAC address, as a 48-bit integer. */
export type Mac = number;

export const ETHERNET_MTU = 1500;
export const BROADCAST_MAC: Mac = 0xffff_ffff_ffff;
export const ETHERTYPE_IPV4 = 0x0800;
export const ETHERTYPE_ARP = 0x0806;
export const ETHERTYPE_IPV6 = 0x86dd;
/** An IEEE 802.1Q tag, and a provider's outer one (802.1ad). */
export const ETHERTYPE_VLAN = 0x8100;
export const ETHERTYPE_OUTER_VLAN = 0x88a8;
/** A whole Ethernet frame, as tunnels carry it (RFC 1701). */
export const ETHERTYPE_BRIDGING = 0x6558;

export function readMac(bytes: Uint8Array, offset: number): Mac {
  return read16(bytes, offset) * 2 ** 32 + read32(bytes, offset + 2);
}

export function writeMac(bytes: Uint8Array, offset: number, mac: Mac): void {
  write16(bytes, offset, (mac / 2 ** 32) | 0);
  write32(bytes, offset + 2, mac | 0);
}

export function destinationMac(frame: Uint8Array): Mac {
  return readMac(frame, ETHERNET_FIELD.destination);
}

export function sourceMac(frame: Uint8Array): Mac {
  return readMac(frame, ETHERNET_FIELD.source);
}

export function etherType(frame: Uint8Array): number {
  return read16(frame, ETHERNET_FIELD.type);
}

/** Whether the frame is for a group: broadcast or multicast. */
export function isGroupFrame(frame: Uint8Array): boolean {
  return (frame[ETHERNET_FIELD.destination] & 1) === 1;
}

export function writeEthernet(frame: Uint8Array, destination: Mac, source: Mac, type: number): void {
  writeMac(frame, ETHERNET_FIELD.destination, destination);
  writeMac(frame, ETHERNET_FIELD.source, source);
  write16(frame, ETHERNET_FIELD.type, type);
}

/** RFC 1112 §6.4, RFC 2464 §7. */
export function multicastMac(group: Address): Mac {
  if (isIpv4(group)) return 0x0100_5e00_0000 + (group & 0x7fffff);
  return 0x3333_0000_0000 + group.charCodeAt(6) * 0x1_0000 + group.charCodeAt(7);
}

export function formatMac(mac: Mac): string {
  return mac
    .toString(16)
    .padStart(12, '0')
    .replace(/..(?!$)/g, '$&:');
}

/** Takes `02:00:00:00:00:01`, `02-00-00-00-00-01` and `0200.0000.0001`. */
export function parseMac(text: string): Mac | undefined {
  const wellFormed = /^(?:(?:[\da-f]{2}[:-]){5}[\da-f]{2}|(?:[\da-f]{4}\.){2}[\da-f]{4})$/i.test(text);
  return wellFormed ? Number.parseInt(text.replace(/[:.-]/g, ''), 16) : undefined;
}

/** As `parseMac`, but a byte may lack its leading zero. */
export function parseLooseMac(text: string): Mac | undefined {
  return parseMac(text.replace(/\b[\da-f]\b/gi, '0$&'));
}

import { IPv4 } from 'ip-num/dist/src/IPNumber.js';
import { Validator } from 'ip-num/dist/src/Validator.js';
import {
  formatIpv6,
  IPV6_LOCALHOST,
  type Ipv6,
  type Ipv6Prefix,
  ipv6LastAddress,
  ipv6Length,
  ipv6Network,
  ipv6PrefixOf,
  ipv6Contains,
  IPV6_DEFAULT_PREFIX,
  isLinkLocal,
  parseIpv6,
  parseIpv6Cidr,
} from './ipv6-address.ts';

/** An unsigned 32-bit integer. */
export type Ipv4 = number;

/** A network and its length in one number, so that prefixes compare with `===` and sort as people expect. */
export type Ipv4Prefix = number;

/** Either kind works with `===` and as a `Map` key. */
export type Address = Ipv4 | Ipv6;
export type Prefix = Ipv4Prefix | Ipv6Prefix;
export type PrefixOf<Kind extends Address> = Kind extends Ipv4 ? Ipv4Prefix : Ipv6Prefix;

/** No address, in either family. On IPv4's wire it is 0.0.0.0. */
export const UNSPECIFIED: Ipv4 = 0;
export const BROADCAST: Ipv4 = 0xffffffff;
export const LOCALHOST: Ipv4 = 0x7f000001;
export const ALL_HOSTS: Ipv4 = 0xe0000001;
export const DEFAULT_PREFIX: Ipv4Prefix = 0;

/** For an address or a prefix. */
export function isIpv4(value: Address | Prefix): value is number {
  return typeof value === 'number';
}

export function isIpv6(value: Address): value is Ipv6;
export function isIpv6(value: Prefix): value is Ipv6Prefix;
export function isIpv6(value: Address | Prefix): boolean;
export function isIpv6(value: Address | Prefix): boolean {
  return typeof value === 'string';
}

export type Family = 4 | 6;

export const FAMILIES: readonly Family[] = [4, 6];

export function familyOf(value: Address | Prefix): Family {
  return isIpv4(value) ? 4 : 6;
}

/** The length of a prefix that holds one address. */
export function bitsOf(value: Address | Prefix): number {
  return isIpv4(value) ? 32 : 128;
}

export function defaultPrefixOf(family: Family): Prefix {
  return family === 4 ? DEFAULT_PREFIX : IPV6_DEFAULT_PREFIX;
}

/** Orders addresses, or prefixes, by their value, with IPv4 first. */
export function compareAddresses(a: Address | Prefix, b: Address | Prefix): number {
  if (isIpv4(a)) return isIpv4(b) ? a - b : -1;
  return isIpv4(b) ? 1 : Number(a > b) - Number(a < b);
}

export function maskOf(length: number): Ipv4 {
  return length === 0 ? 0 : (-1 << (32 - length)) >>> 0;
}

export function lengthOfMask(mask: Ipv4): number {
  return Math.clz32(~mask);
}

/** The prefix of this length that holds the address. */
export function prefixOf(address: Ipv4, length: number): Ipv4Prefix;
export function prefixOf(address: Ipv6, length: number): Ipv6Prefix;
export function prefixOf(address: Address, length: number): Prefix;
export function prefixOf(address: Address, length: number): Prefix {
  return isIpv4(address) ? ((address & maskOf(length)) >>> 0) * 64 + length : ipv6PrefixOf(address, length);
}

/** Whether an address means something only together with a device. */
export function isLinkScoped(address: Address): boolean {
  return isIpv6(address) && isLinkLocal(address);
}

/** The prefix that holds this address alone. */
export function hostPrefixOf(address: Address): Prefix {
  return prefixOf(address, isIpv4(address) ? 32 : 128);
}

export function networkOf(prefix: Ipv4Prefix): Ipv4;
export function networkOf(prefix: Ipv6Prefix): Ipv6;
export function networkOf(prefix: Prefix): Address;
export function networkOf(prefix: Prefix): Address {
  return isIpv4(prefix) ? (prefix / 64) >>> 0 : ipv6Network(prefix);
}

export function lengthOf(prefix: Prefix): number {
  return isIpv4(prefix) ? prefix & 63 : ipv6Length(prefix);
}

export function lastAddressOf(prefix: Ipv4Prefix): Ipv4;
export function lastAddressOf(prefix: Prefix): Address;
export function lastAddressOf(prefix: Prefix): Address {
  return isIpv4(prefix) ? (networkOf(prefix) | ~maskOf(lengthOf(prefix))) >>> 0 : ipv6LastAddress(prefix);
}

export function contains(prefix: Prefix, address: Address): boolean {
  if (isIpv4(prefix)) return isIpv4(address) && prefixOf(address, lengthOf(prefix)) === prefix;
  return !isIpv4(address) && ipv6Contains(prefix, address);
}

/** Whether `inner` is `outer`, or lies within it. */
export function covers(outer: Prefix, inner: Prefix): boolean {
  return lengthOf(inner) >= lengthOf(outer) && contains(outer, networkOf(inner));
}

export function isMulticast(address: Address): boolean {
  return isIpv4(address) ? address >>> 28 === 0xe : address.charCodeAt(0) >= 0xff00;
}

/** In 127.0.0.0/8, or ::1. */
export function isLocalhost(address: Address): boolean {
  return isIpv4(address) ? address >>> 24 === 127 : address === IPV6_LOCALHOST;
}

export function formatAddress(address: Address): string {
  if (!isIpv4(address)) return formatIpv6(address);
  return `${address >>> 24}.${(address >>> 16) & 255}.${(address >>> 8) & 255}.${address & 255}`;
}

export function formatPrefix(prefix: Prefix): string {
  return `${formatAddress(networkOf(prefix))}/${lengthOf(prefix)}`;
}

/** `10.0.1.10/24`, with its host bits. */
export function formatCidr({ address, length }: { address: Address; length: number }): string {
  return `${formatAddress(address)}/${length}`;
}

export function formatEndpoint(address: Address, port: number): string {
  return isIpv4(address) ? `${formatAddress(address)}:${port}` : `[${formatAddress(address)}]:${port}`;
}

/** ip-num is thorough but slow, and programs name the same few peers again and again. */
const parsed = new Map<string, Ipv4>();
const MAX_REMEMBERED = 100_000;

export function parseAddress(text: string): Ipv4 | undefined {
  const known = parsed.get(text);
  if (known !== undefined || !Validator.IPV4_PATTERN.test(text)) return known;
  const address = Number(IPv4.fromDecimalDottedString(text).getValue());
  if (parsed.size === MAX_REMEMBERED) parsed.clear();
  parsed.set(text, address);
  return address;
}

const ADDRESS_AND_MASK = /^([\d.]+)(?:\s*\/\s*(\d\d?)|(?:\s*\/\s*|\s+(?:(?:net)?mask\s+)?)(\d+\.[\d.]+))$/i;

/** The length of a dotted mask. Undefined unless all its ones come before its zeros. */
export function parseMask(text: string): number | undefined {
  const mask = parseAddress(text);
  return mask !== undefined && mask === maskOf(lengthOfMask(mask)) ? lengthOfMask(mask) : undefined;
}

/** `10.0.1.10/24`, with its host bits kept. The mask may be dotted, after a slash, a space or `netmask`. */
export function parseCidr(text: string): { address: Ipv4; length: number } | undefined {
  const [, host = '', digits, mask = ''] = ADDRESS_AND_MASK.exec(text) ?? [];
  const address = parseAddress(host);
  const length = digits ? Number(digits) : parseMask(mask);
  return address === undefined || length === undefined || length > 32 ? undefined : { address, length };
}

/** An address of either family. */
export function parseIp(text: string): Address | undefined {
  return parseIpv6(text) ?? parseAddress(text);
}

/** The same with its prefix length. */
export function parseIpCidr(text: string): { address: Address; length: number } | undefined {
  return parseIpv6Cidr(text) ?? parseCidr(text);
}

/** An address by itself has the greatest length. */
export function parseAddressOrCidr(text: string): { address: Address; length: number } | undefined {
  return parseIpCidr(text.includes('/') ? text : `${text}/${text.includes(':') ? 128 : 32}`);
}

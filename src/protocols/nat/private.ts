import { type Address, contains, type Prefix, prefixOf } from '../../wire/address.ts';

const PRIVATE = [prefixOf(0x0a00_0000, 8), prefixOf(0xac10_0000, 12), prefixOf(0xc0a8_0000, 16)];

/** Of the three that the Internet has no routes to (RFC 1918). */
export function privateBlockOf(address: Address): Prefix | undefined {
  return PRIVATE.find((prefix) => contains(prefix, address));
}

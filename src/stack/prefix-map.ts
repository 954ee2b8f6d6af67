import {
  type Address,
  compareAddresses,
  DEFAULT_PREFIX,
  type Ipv4,
  type Ipv4Prefix,
  isIpv4,
  lengthOf,
  maskOf,
  networkOf,
  type Prefix,
  prefixOf,
} from '../wire/address.ts';
import type { Ipv6 } from '../wire/ipv6-address.ts';
import { Ipv6PrefixMap } from './ipv6-prefix-map.ts';

const EMPTY = -1;
const NO_ADDRESS = -1;
const FIRST_CAPACITY = 8;
/** From this capacity on, a table fills further before it grows, since its memory matters more than a probe does. */
const LARGE_CAPACITY = 2048;

/**
 * A map from prefixes to values, with longest-prefix matching. For IPv4 it is a hash table with linear probing, at
 * 16 bytes a slot, and a match tries each prefix length that is in use, longest first.
 * It iterates in no useful order, and must not be changed meanwhile.
 */
export class PrefixMap<Value, Key extends Prefix = Prefix> {
  private used = 0;
  private ipv6: Ipv6PrefixMap<Value> | undefined = undefined;
  private prefixes = new Float64Array(FIRST_CAPACITY).fill(EMPTY);
  private values: (Value | undefined)[] = Array<undefined>(FIRST_CAPACITY).fill(undefined);
  private readonly countByLength: number[] = Array<number>(33).fill(0);
  /** The lengths in use, but for 0: /1 is the lowest bit, and /32 the highest. */
  private lengthBits = 0;
  private defaultValue: Value | undefined = undefined;
  /** The latest two look-ups, until the map changes: packets come in trains, and their answers come back. */
  private latestAddress: Ipv4 = NO_ADDRESS;
  private latestValue: Value | undefined = undefined;
  private earlierAddress: Ipv4 = NO_ADDRESS;
  private earlierValue: Value | undefined = undefined;

  get size(): number {
    return this.used + (this.ipv6?.entries.size ?? 0);
  }

  get(prefix: Prefix): Value | undefined {
    return isIpv4(prefix) ? this.values[this.slotOf(prefix)] : this.ipv6?.entries.get(prefix);
  }

  set(key: Key, value: Value): void {
    const prefix: Prefix = key;
    if (!isIpv4(prefix)) return (this.ipv6 ??= new Ipv6PrefixMap()).set(prefix, value);
    const slot = this.slotOf(prefix);
    this.values[slot] = value;
    if (prefix === DEFAULT_PREFIX) this.defaultValue = value;
    this.latestAddress = this.earlierAddress = NO_ADDRESS;
    if (this.prefixes[slot] === prefix) return;
    this.prefixes[slot] = prefix;
    this.count(lengthOf(prefix), 1);
    const capacity = this.prefixes.length;
    if (this.used > capacity * (capacity < LARGE_CAPACITY ? 0.75 : 0.85)) this.grow();
  }

  delete(prefix: Prefix): void {
    if (!isIpv4(prefix)) return this.ipv6?.delete(prefix);
    const { prefixes, values } = this;
    const mask = prefixes.length - 1;
    let hole = this.slotOf(prefix);
    if (prefixes[hole] === EMPTY) return;
    if (prefix === DEFAULT_PREFIX) this.defaultValue = undefined;
    this.latestAddress = this.earlierAddress = NO_ADDRESS;
    // Entries that probed past the hole move back into it, so that no probe stops short of them.
    for (let slot = (hole + 1) & mask; prefixes[slot] !== EMPTY; slot = (slot + 1) & mask) {
      const home = this.homeOf(networkOf(prefixes[slot]), lengthOf(prefixes[slot]));
      if (((slot - home) & mask) < ((slot - hole) & mask)) continue;
      prefixes[hole] = prefixes[slot];
      values[hole] = values[slot];
      hole = slot;
    }
    prefixes[hole] = EMPTY;
    values[hole] = undefined;
    this.count(lengthOf(prefix), -1);
  }

  /** The value of the longest prefix that holds the address. */
  lookup(address: Address): Value | undefined {
    return isIpv4(address) ? this.lookupIpv4(address) : this.ipv6?.lookup(address);
  }

  lookupIpv6(address: Ipv6): Value | undefined {
    return this.ipv6?.lookup(address);
  }

  lookupIpv4(address: Ipv4): Value | undefined {
    if (address === this.latestAddress) return this.latestValue;
    return address === this.earlierAddress ? this.earlierValue : this.lookupAfresh(address);
  }

  /** Every prefix that holds the address, longest first. */
  matches(address: Ipv4): Ipv4Prefix[];
  matches(address: Address): Prefix[];
  matches(address: Address): Prefix[] {
    if (!isIpv4(address)) return this.ipv6?.matches(address) ?? [];
    const found: Prefix[] = [];
    for (let length = 32; length >= 0; length--) {
      if (this.countByLength[length] === 0) continue;
      const prefix = prefixOf(address, length);
      if (this.get(prefix) !== undefined) found.push(prefix);
    }
    return found;
  }

  forEach(visit: (value: Value, prefix: Key) => void): void {
    const { prefixes, values } = this;
    for (let slot = 0; slot < prefixes.length; slot++) {
      if (prefixes[slot] !== EMPTY) visit(values[slot] as Value, prefixes[slot] as Key);
    }
    this.ipv6?.entries.forEach((value, prefix) => visit(value, prefix as Key));
  }

  /** A copy of the entries, by address and then by length. */
  sorted(): [Key, Value][] {
    const entries: [Key, Value][] = [];
    this.forEach((value, prefix) => entries.push([prefix, value]));
    return entries.sort(([a], [b]) => compareAddresses(a, b));
  }

  private lookupAfresh(address: Ipv4): Value | undefined {
    this.earlierAddress = this.latestAddress;
    this.earlierValue = this.latestValue;
    this.latestAddress = address;
    return (this.latestValue = this.longestMatch(address));
  }

  private longestMatch(address: Ipv4): Value | undefined {
    for (let untried = this.lengthBits; untried !== 0;) {
      const length = 32 - Math.clz32(untried);
      const slot = this.slotAt(address & maskOf(length), length);
      if (this.prefixes[slot] !== EMPTY) return this.values[slot];
      untried ^= 1 << (length - 1);
    }
    return this.defaultValue;
  }

  /** Fibonacci hashing. The capacity is mixed in, or copying one map to another would fill it in clumps. */
  private homeOf(network: number, length: number): number {
    const capacity = this.prefixes.length;
    const hash = Math.imul((network + length + capacity) | 0, 0x9e3779b1);
    return Math.imul(hash ^ (hash >>> 15), 0x85ebca6b) >>> (Math.clz32(capacity) + 1);
  }

  /** The slot that holds the prefix, or the empty one where it belongs. */
  private slotOf(prefix: Ipv4Prefix): number {
    return this.slotAt(networkOf(prefix), lengthOf(prefix));
  }

  /** The same for a prefix in its two parts, which saves a match from taking one apart. */
  private slotAt(network: number, length: number): number {
    const { prefixes } = this;
    const prefix = prefixOf(network, length);
    let slot = this.homeOf(network, length);
    while (prefixes[slot] !== prefix && prefixes[slot] !== EMPTY) slot = (slot + 1) & (prefixes.length - 1);
    return slot;
  }

  private count(length: number, change: 1 | -1): void {
    this.used += change;
    const count = (this.countByLength[length] += change);
    const isFirstOrLast = count === (change === 1 ? 1 : 0);
    if (isFirstOrLast && length > 0) this.lengthBits ^= 1 << (length - 1);
  }

  private grow(): void {
    const { prefixes, values } = this;
    this.prefixes = new Float64Array(2 * prefixes.length).fill(EMPTY);
    this.values = Array<undefined>(2 * prefixes.length).fill(undefined);
    for (let old = 0; old < prefixes.length; old++) {
      if (prefixes[old] === EMPTY) continue;
      const slot = this.slotOf(prefixes[old]);
      this.prefixes[slot] = prefixes[old];
      this.values[slot] = values[old];
    }
  }
}

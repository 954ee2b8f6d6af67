import { type Ipv4, lastAddressOf, lengthOf, networkOf, type Ipv4Prefix } from '../../../wire/address.ts';

/**
 * Gives each prefix a link state ID of its own (RFC 2328 appendix E): its network address or, where several
 * share that, one with host bits set. A /32 has no choice, so it picks first; then the shortest.
 */
export function withLinkStateIds<Value>(prefixes: ReadonlyMap<Ipv4Prefix, Value>): [Ipv4, Value][] {
  if (prefixes.size === 0) return [];
  const turn = (prefix: Ipv4Prefix): number => lengthOf(prefix) % 32;
  const taken = new Set<Ipv4>();
  const named: [Ipv4, Value][] = [];
  for (const prefix of [...prefixes.keys()].sort((a, b) => turn(a) - turn(b) || a - b)) {
    const network = networkOf(prefix);
    let id = taken.has(network) ? lastAddressOf(prefix) : network;
    while (id > network && taken.has(id)) id--;
    // With every address in it taken, the prefix is all but covered by others.
    if (taken.has(id)) continue;
    taken.add(id);
    named.push([id, prefixes.get(prefix)!]);
  }
  return named;
}

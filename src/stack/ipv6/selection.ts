// Which address to speak from, and which of a peer's to try first (RFC 6724).
import { type Address, isIpv4, isLocalhost, isMulticast, UNSPECIFIED } from '../../wire/address.ts';
import {
  commonLength,
  IPV6_LOCALHOST,
  type Ipv6,
  ipv6Contains,
  ipv6Of,
  ipv6PrefixOf,
  isLinkLocal,
  SCOPE,
  scopeOf,
} from '../../wire/ipv6-address.ts';
import type { Device } from '../devices/device.ts';
import type { Kernel } from '../kernel.ts';
import type { OwnAddress } from './own-address.ts';

interface Policy {
  readonly precedence: number;
  readonly label: number;
}

const IPV4_POLICY: Policy = { precedence: 35, label: 4 };

/** §2.1, longest prefix first. */
const POLICIES = (
  [
    [[0, 0, 0, 0, 0, 0, 0, 1], 128, 50, 0],
    [[0, 0, 0, 0, 0, 0xffff], 96, 35, 4],
    [[0], 96, 1, 3],
    [[0x2001], 32, 5, 5],
    [[0x2002], 16, 30, 2],
    [[0x3ffe], 16, 1, 12],
    [[0xfec0], 10, 1, 11],
    [[0xfc00], 7, 3, 13],
    [[0], 0, 40, 1],
  ] as const
).map(([groups, length, precedence, label]) => {
  const network = ipv6Of([...groups, 0, 0, 0, 0, 0, 0, 0].slice(0, 8));
  return { prefix: ipv6PrefixOf(network, length), precedence, label };
});

function policyOf(address: Address): Policy {
  return isIpv4(address) ? IPV4_POLICY : POLICIES.find(({ prefix }) => ipv6Contains(prefix, address))!;
}

/** §3.2. */
function anyScopeOf(address: Address): number {
  if (!isIpv4(address)) return scopeOf(address);
  return isLocalhost(address) || address >>> 16 === 0xa9fe ? SCOPE.link : SCOPE.global;
}

/** Sorts by the first rule whose scores differ, highest first. Equals keep their order. */
function ranked<Item>(items: readonly Item[], scoresOf: (item: Item) => (number | boolean)[]): Item[] {
  const scored = items.map((item) => ({ item, scores: scoresOf(item).map(Number) }));
  scored.sort((a, b) => b.scores.map((score, rule) => score - a.scores[rule]).find(Boolean) ?? 0);
  return scored.map(({ item }) => item);
}

/** §4 and §5, without the rules for mobile and temporary addresses. */
export function chooseSource(kernel: Kernel, destination: Ipv6, outgoing: Device): Ipv6 | undefined {
  const wanted = scopeOf(destination);
  const staysOnLink = wanted <= SCOPE.link || isMulticast(destination);
  const links = staysOnLink ? [outgoing.ipv6 ?? []].flat() : kernel.ipv6.interfaces;
  const candidates = links.flatMap(({ device, addresses }) =>
    addresses
      .filter(
        ({ usable, address }) =>
          usable && (device === outgoing || (!isLinkLocal(address) && address !== IPV6_LOCALHOST)),
      )
      .map((own): [OwnAddress, Device] => [own, device]),
  );
  const best = ranked(candidates, ([{ address, length, state, origin }, device]) => [
    address === destination, // Rule 1.
    scopeOf(address) >= wanted ? 32 - scopeOf(address) : scopeOf(address), // Rule 2: the least scope that is enough.
    state !== 'deprecated', // Rule 3.
    device === outgoing, // Rule 5.
    policyOf(address).label === policyOf(destination).label, // Rule 6.
    Math.min(length, commonLength(address, destination)), // Rule 8.
    origin !== 'automatic', // As on Linux, a link-local address that was given beats the older one from the MAC address.
  ]);
  return best.at(0)?.[0].address;
}

/** §6: a peer's addresses of both families, in the order in which to try them. */
export function sortDestinations<Kind extends Address>(
  kernel: Kernel,
  destinations: readonly Kind[],
): Kind[] {
  if (destinations.length < 2) return [...destinations];
  return ranked(destinations, (destination: Address) => {
    const source = kernel.layerFor(destination).sourceFor(destination);
    const own = isIpv4(source)
      ? undefined
      : kernel.ipv6.interfaces.map((link) => link.find(source)).find(Boolean);
    return [
      source !== UNSPECIFIED, // Rule 1.
      anyScopeOf(source) === anyScopeOf(destination), // Rule 2.
      own?.state !== 'deprecated', // Rule 3.
      policyOf(source).label === policyOf(destination).label, // Rule 5.
      policyOf(destination).precedence, // Rule 6.
      -anyScopeOf(destination), // Rule 8.
      own && !isIpv4(destination) ? Math.min(own.length, commonLength(own.address, destination)) : 0, // Rule 9.
    ];
  });
}

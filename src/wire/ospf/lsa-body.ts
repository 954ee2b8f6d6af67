// What LSAs say, in either version (RFC 2328 §A.4, RFC 3101 appendix C, RFC 5340 §A.4).
import type { Address, Ipv4, Ipv4Prefix, Prefix } from '../address.ts';
import { allocate, read32, write32 } from '../bytes.ts';
import type { Ipv6, Ipv6Prefix } from '../ipv6-address.ts';

export const LS_TYPE = { router: 1, network: 2, summary: 3, asbrSummary: 4, external: 5, nssa: 7 } as const;
/** The upper bits say how far each is flooded. */
export const LS_TYPE_V3 = {
  router: 0x2001,
  network: 0x2002,
  summary: 0x2003,
  asbrSummary: 0x2004,
  external: 0x4005,
  nssa: 0x2007,
  link: 0x0008,
  prefixes: 0x2009,
} as const;
export const LINK_TYPE = { pointToPoint: 1, transit: 2, stub: 3, virtual: 4 } as const;
/** The B, E, V and Nt bits of a router-LSA. */
export const ROUTER_FLAG = { border: 0x01, external: 0x02, virtual: 0x04, translator: 0x10 } as const;
/** The metric of what cannot be reached. */
export const LS_INFINITY = 0xffffff;

/** OSPFv3's NU and LA bits: not for unicast routing, and one of the router's own addresses. */
export const PREFIX_OPTION = { noUnicast: 0x01, localAddress: 0x02 } as const;

export interface RouterLink {
  readonly type: number;
  /** A neighbour's router ID. In OSPFv2 it may also be a DR's address, or a stub network. */
  readonly id: Ipv4;
  /** The router's own address on the link, or a stub network's mask. In OSPFv3, its interface ID. */
  readonly data: number;
  readonly metric: number;
  /** In OSPFv3, the interface ID of the neighbour or the DR. */
  readonly farInterface?: number;
}

export interface RouterBody {
  readonly kind: 'router';
  readonly flags: number;
  readonly links: readonly RouterLink[];
}

interface NetworkBody {
  readonly kind: 'network';
  /** OSPFv3 has it in an intra-area-prefix-LSA instead. */
  readonly prefix?: Ipv4Prefix;
  readonly routers: readonly Ipv4[];
}

/** A network in another area. */
interface SummaryBody {
  readonly kind: 'summary';
  readonly prefix: Prefix;
  readonly metric: number;
}

/** An AS boundary router in another area. */
interface AsbrBody {
  readonly kind: 'asbr';
  readonly asbr: Ipv4;
  readonly metric: number;
}

/** Of types 5 and 7. */
export interface ExternalBody {
  readonly kind: 'external';
  readonly prefix: Prefix;
  readonly metricType: 1 | 2;
  readonly metric: number;
  /** Where to send the traffic, or UNSPECIFIED for the advertising router. */
  readonly forward: Address;
  readonly tag: number;
}

export interface ListedPrefix {
  readonly prefix: Ipv6Prefix;
  readonly options: number;
  readonly metric: number;
}

/** What a router tells the others on one link. */
export interface LinkBody {
  readonly kind: 'link';
  readonly priority: number;
  readonly address: Ipv6;
  readonly prefixes: readonly ListedPrefix[];
}

/** An intra-area-prefix-LSA: the prefixes of the router or the transit network that another LSA describes. */
interface PrefixesBody {
  readonly kind: 'prefixes';
  readonly referenced: { readonly type: number; readonly id: number; readonly router: Ipv4 };
  readonly prefixes: readonly ListedPrefix[];
}

export type KnownBody =
  | RouterBody
  | NetworkBody
  | SummaryBody
  | AsbrBody
  | ExternalBody
  | LinkBody
  | PrefixesBody;
export type LsaBody = KnownBody | { readonly kind: 'unknown' };

export function readAddresses(bytes: Uint8Array, start: number): Ipv4[] {
  const addresses: Ipv4[] = [];
  for (let at = start; at + 4 <= bytes.length; at += 4) addresses.push(read32(bytes, at));
  return addresses;
}

export function writeAddresses(bytes: Uint8Array, start: number, addresses: readonly Ipv4[]): void {
  addresses.forEach((address, index) => write32(bytes, start + 4 * index, address));
}

export function encodeWords(words: readonly number[]): Uint8Array {
  const bytes = allocate(4 * words.length);
  writeAddresses(bytes, 0, words);
  return bytes;
}

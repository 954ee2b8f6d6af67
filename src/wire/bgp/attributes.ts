// A path's attributes (RFC 4271 §5), and how they are written.
import type { Ipv4 } from '../address.ts';
import { type AsnSize, type AsPath, encodeAsPath, encodeConfedPath, pushAsn } from './as-path.ts';
import type { Community } from './community.ts';
import { push16, push32 } from './message.ts';
import type { NextHopField } from './next-hop.ts';

export const ORIGIN = 1;
export const AS_PATH = 2;
export const NEXT_HOP = 3;
export const MULTI_EXIT_DISC = 4;
export const LOCAL_PREF = 5;
export const ATOMIC_AGGREGATE = 6;
export const AGGREGATOR = 7;
export const COMMUNITIES = 8;
export const ORIGINATOR_ID = 9;
export const CLUSTER_LIST = 10;
export const MP_REACH_NLRI = 14;
export const MP_UNREACH_NLRI = 15;
export const AS4_PATH = 17;
export const AS4_AGGREGATOR = 18;
export const ONLY_TO_CUSTOMER = 35;

export const OPTIONAL = 0x80;
export const TRANSITIVE = 0x40;
const PARTIAL = 0x20;
export const EXTENDED_LENGTH = 0x10;

/** The Optional and Transitive flags of each attribute that is understood here. */
export function categoryOf(type: number): number | undefined {
  switch (type) {
    case ORIGIN:
    case AS_PATH:
    case NEXT_HOP:
    case LOCAL_PREF:
    case ATOMIC_AGGREGATE:
      return TRANSITIVE;
    case MULTI_EXIT_DISC:
    case ORIGINATOR_ID:
    case CLUSTER_LIST:
    case MP_REACH_NLRI:
    case MP_UNREACH_NLRI:
      return OPTIONAL;
    case AGGREGATOR:
    case COMMUNITIES:
    case AS4_PATH:
    case AS4_AGGREGATOR:
    case ONLY_TO_CUSTOMER:
      return OPTIONAL | TRANSITIVE;
    default:
      return undefined;
  }
}

/** By their codes. The lower is preferred. */
export const ORIGINS = ['igp', 'egp', 'incomplete'] as const;
const ORIGIN_IGP = 0;
export const ORIGIN_INCOMPLETE = 2;

export interface Aggregator {
  readonly asn: number;
  readonly routerId: Ipv4;
}

/** An optional transitive attribute that is not understood here, and is passed on as Partial (§5). */
export interface UnknownAttribute {
  readonly type: number;
  readonly value: readonly number[];
}

/** What a router notes of a path for itself, and never sends. */
interface Marks {
  readonly weight?: number;
  readonly tag?: number;
  /** One that a policy chose, in place of `receivedNextHop`. */
  readonly nextHop?: NextHopField;
  readonly receivedNextHop?: NextHopField;
  /** Of the route that was redistributed. */
  readonly source?: string;
  readonly distance?: number;
  /** Why it is listed but never used: a network without its route, or a route to its own next hop. */
  readonly invalid?: 'no-route' | 'own-next-hop';
}

/** All but NEXT_HOP, which changes from link to link while these are shared. */
export interface Attributes {
  readonly origin: number;
  readonly asPath: AsPath;
  /** RFC 5065: the member ASes that it has passed inside this confederation. */
  readonly confedPath: readonly number[];
  readonly med: number | undefined;
  readonly localPref: number | undefined;
  readonly atomicAggregate: boolean;
  readonly aggregator: Aggregator | undefined;
  readonly communities: readonly Community[];
  /** RFC 4456 §8. */
  readonly originatorId: Ipv4 | undefined;
  readonly clusterList: readonly Ipv4[];
  /** RFC 9234 §5: the AS of the peer or provider that the path came from. */
  readonly onlyToCustomer: number | undefined;
  readonly unknown: readonly UnknownAttribute[];
  readonly marks: Marks | undefined;
}

export type DraftAttributes = { -readonly [Key in keyof Attributes]: Attributes[Key] };

export const NONE: readonly never[] = [];

/** A copy to change. Most are dropped at once and a few are kept, so it is no literal: see `Success` in bytes.ts. */
class Draft implements DraftAttributes {
  origin;
  asPath;
  confedPath;
  med;
  localPref;
  atomicAggregate;
  aggregator;
  communities;
  originatorId;
  clusterList;
  onlyToCustomer;
  unknown;
  marks;

  constructor(from: Attributes) {
    this.origin = from.origin;
    this.asPath = from.asPath;
    this.confedPath = from.confedPath;
    this.med = from.med;
    this.localPref = from.localPref;
    this.atomicAggregate = from.atomicAggregate;
    this.aggregator = from.aggregator;
    this.communities = from.communities;
    this.originatorId = from.originatorId;
    this.clusterList = from.clusterList;
    this.onlyToCustomer = from.onlyToCustomer;
    this.unknown = from.unknown;
    this.marks = from.marks;
  }
}

export function draftOf(from: Attributes): DraftAttributes {
  return new Draft(from);
}

export const BARE_ATTRIBUTES: Attributes = draftOf({
  origin: ORIGIN_IGP,
  asPath: NONE,
  confedPath: NONE,
  med: undefined,
  localPref: undefined,
  atomicAggregate: false,
  aggregator: undefined,
  communities: NONE,
  originatorId: undefined,
  clusterList: NONE,
  onlyToCustomer: undefined,
  unknown: NONE,
  marks: undefined,
});

function put(bytes: number[], type: number, value: readonly number[]): void {
  const flags = categoryOf(type) ?? OPTIONAL | TRANSITIVE | PARTIAL;
  if (value.length > 255) {
    bytes.push(flags | EXTENDED_LENGTH, type);
    push16(bytes, value.length);
  } else {
    bytes.push(flags, type, value.length);
  }
  for (const byte of value) bytes.push(byte);
}

/** An attribute of 32-bit words, unless there are none. */
function putWords(bytes: number[], type: number, words: number | readonly number[] | undefined): void {
  if (words === undefined || words === NONE) return;
  const value: number[] = [];
  for (const word of typeof words === 'number' ? [words] : words) push32(value, word);
  if (value.length > 0) put(bytes, type, value);
}

function encodeAggregator({ asn, routerId }: Aggregator, size: AsnSize): number[] {
  const value: number[] = [];
  pushAsn(value, asn, size);
  push32(value, routerId);
  return value;
}

/** The NEXT_HOP is left as zeros, at `nextHopAt`, for the sender to fill in for each neighbour. Beside MP_REACH_NLRI there is none. */
export function encodeAttributes(
  attributes: Attributes,
  size: AsnSize,
  multiprotocol = false,
): { bytes: number[]; nextHopAt: number } {
  const { asPath, confedPath, aggregator } = attributes;
  const bytes: number[] = [];
  put(bytes, ORIGIN, [attributes.origin]);
  const path = encodeAsPath(asPath, size);
  put(bytes, AS_PATH, confedPath.length > 0 ? [...encodeConfedPath(confedPath, size), ...path] : path);
  if (!multiprotocol) putWords(bytes, NEXT_HOP, 0);
  const nextHopAt = bytes.length - 4;
  putWords(bytes, MULTI_EXIT_DISC, attributes.med);
  putWords(bytes, LOCAL_PREF, attributes.localPref);
  if (attributes.atomicAggregate) put(bytes, ATOMIC_AGGREGATE, NONE);
  if (aggregator) put(bytes, AGGREGATOR, encodeAggregator(aggregator, size));
  putWords(bytes, COMMUNITIES, attributes.communities);
  putWords(bytes, ORIGINATOR_ID, attributes.originatorId);
  putWords(bytes, CLUSTER_LIST, attributes.clusterList);
  if (size === 2) {
    // RFC 6793 §4.2.2.
    if (asPath.flat().some((asn) => asn > 0xffff)) put(bytes, AS4_PATH, encodeAsPath(asPath, 4));
    if (aggregator && aggregator.asn > 0xffff) put(bytes, AS4_AGGREGATOR, encodeAggregator(aggregator, 4));
  }
  putWords(bytes, ONLY_TO_CUSTOMER, attributes.onlyToCustomer);
  for (const { type, value } of attributes.unknown) put(bytes, type, value);
  return { bytes, nextHopAt };
}

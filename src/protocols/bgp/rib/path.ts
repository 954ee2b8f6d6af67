// What a speaker knows of one prefix.
import { formatAddress, type Ipv4, type Prefix } from '../../../wire/address.ts';
import {
  type Attributes,
  BARE_ATTRIBUTES,
  type DraftAttributes,
  draftOf,
} from '../../../wire/bgp/attributes.ts';
import type { NextHopField } from '../../../wire/bgp/next-hop.ts';
import { type BgpConfig, DEFAULT_LOCAL_PREF, type NeighborConfig } from '../config/config.ts';
import type { Gateway } from './gateways.ts';

/** Of the router's own paths, as on Cisco's routers and in FRR. */
const OWN_WEIGHT = 32_768;

/** Whom a path was learned from. */
export interface Peer {
  readonly config: NeighborConfig;
  readonly routerId: Ipv4;
  /** Among the neighbours, by address. */
  readonly place: number;
  /** How many of its paths the RIB has, and how many of those the import policy let in. */
  received: number;
  accepted: number;
  gatewayFor(nextHop: NextHopField): Gateway;
}

/** One way to a prefix: an entry of an Adj-RIB-In, or the router's own. */
export class Path {
  /** The destination's next path. */
  next: Path | undefined = undefined;

  constructor(
    /** Undefined for the router's own. */
    readonly from: Peer | undefined,
    /** As they arrived, so that a new import policy needs no new session. */
    public received: Attributes,
    /** After the import policy; undefined if that rejected it. */
    public attributes: Attributes | undefined,
    /** Its NEXT_HOP, or the one that the import policy set. */
    public gateway: Gateway,
  ) {}
}

export interface AcceptedPath extends Path {
  attributes: Attributes;
}

export class Destination {
  first: Path | undefined = undefined;
  best: AcceptedPath | undefined = undefined;
  /** How often the best path has changed. */
  changes = 0;

  constructor(readonly prefix: Prefix) {}

  pathFrom(peer: Peer | undefined): Path | undefined {
    let path = this.first;
    while (path && path.from !== peer) path = path.next;
    return path;
  }

  add(path: Path): void {
    let last = this.first;
    while (last?.next) last = last.next;
    if (last) last.next = path;
    else this.first = path;
  }

  remove(path: Path): void {
    if (this.first === path) this.first = path.next;
    for (let before = this.first; before; before = before.next) {
      if (before.next === path) before.next = path.next;
    }
  }

  paths(): Path[] {
    const paths: Path[] = [];
    for (let path = this.first; path; path = path.next) paths.push(path);
    return paths;
  }

  /** The paths that could be best. */
  candidates(): AcceptedPath[] {
    const paths: AcceptedPath[] = [];
    for (let path = this.first; path; path = path.next) if (isCandidate(path, this.prefix)) paths.push(path);
    return paths;
  }
}

export function isAccepted(path: Path): path is AcceptedPath {
  return path.attributes !== undefined;
}

/** RFC 4271 §9.1.2.1. */
export function isUsable(path: Path): path is AcceptedPath {
  const { from, gateway, attributes } = path;
  if (!attributes || attributes.marks?.invalid) return false;
  if (!from) return true;
  return from.config.connectedCheck ? gateway.connected : gateway.reachable;
}

/** A path may not displace the route that its own next hop is reached by. */
export function isCandidate(path: Path, prefix: Prefix): path is AcceptedPath {
  const { from, gateway } = path;
  return isUsable(path) && !(from && gateway.basis.length > 0 && gateway.basis.includes(prefix));
}

/** In FRR, eBGP over one hop takes a next hop that a static route leads to, but the routing table does not. */
export function isInstallable({ from, gateway }: Path): boolean {
  return !from?.config.connectedCheck || gateway.onLink;
}

/** Why a path that was accepted is not usable. */
export function flawOf({ attributes, gateway }: Path, prefix: Prefix): string {
  const invalid = attributes?.marks?.invalid;
  if (invalid === 'no-route') return 'the routing table has no route to exactly this prefix';
  const nextHop = `next hop ${formatAddress(gateway.address)}`;
  if (invalid) return `${nextHop} is the prefix itself`;
  if (gateway.basis.includes(prefix)) return `${nextHop} is reached only through this very prefix`;
  return `${nextHop} is ${gateway.reachable ? "in none of the router's subnets" : 'unreachable'}`;
}

export function receivedNextHopOf({ attributes, gateway }: Path): NextHopField {
  return attributes?.marks?.receivedNextHop ?? gateway.field;
}

/** What each of the router's own paths starts from. */
export function ownDraft({ sendsZeroMed, defaultLocalPref }: BgpConfig): DraftAttributes {
  const draft = draftOf(BARE_ATTRIBUTES);
  draft.med = sendsZeroMed ? 0 : undefined;
  draft.localPref = defaultLocalPref;
  return draft;
}

export function weightOf({ attributes, from }: AcceptedPath): number {
  return attributes.marks?.weight ?? from?.config.weight ?? OWN_WEIGHT;
}

export function isOwnAggregate({ from, received }: Path): boolean {
  return !from && received.aggregator !== undefined;
}

export function localPrefOf({ attributes, from }: AcceptedPath): number {
  return attributes.localPref ?? from?.config.localPref ?? DEFAULT_LOCAL_PREF;
}

/** The AS of the peer or provider that the path entered this AS from, if it did. */
export function upstreamOf({ attributes, from }: AcceptedPath): number | undefined {
  const relation = from?.config.relation;
  return relation === 'peer' || relation === 'provider' ? from!.config.remoteAsn : attributes.onlyToCustomer;
}

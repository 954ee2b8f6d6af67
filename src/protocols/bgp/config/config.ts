// What a speaker is told, with peer groups and defaults filled in.
import type { Policy } from '../../../routing/policy/policy.ts';
import type { ImportRule } from '../../../routing/redistribute.ts';
import type { Nanos } from '../../../sim/time.ts';
import type { Address, Family, Ipv4, Prefix } from '../../../wire/address.ts';
import type {
  AggregateRow,
  Distances,
  NeighborFamilyRow,
  NeighborRow,
  PrefixLimit,
  ProcessRow,
  Relation,
} from './tables.ts';

export const DISTANCES: Distances = { external: 20, internal: 200, local: 200 };
export const DEFAULT_LOCAL_PREF = 100;
export const LOCAL_PREF_BY_RELATION = { customer: 200, peer: 100, provider: 50 };

/** A route map, with all that it needs. */
export interface NamedMap {
  readonly name: string;
  readonly policy: Policy;
}

/** A neighbour's lists and route map in one direction. */
export interface Filters {
  readonly distributeList: string | undefined;
  readonly prefixList: string | undefined;
  readonly filterList: string | undefined;
  /** The lists. */
  readonly policy: Policy;
  readonly routeMap: NamedMap | undefined;
}

/** What is done to the routes that a neighbour is sent, beside its filters. */
export interface ExportOptions {
  readonly asOverride?: boolean;
  readonly removePrivateAs?: NeighborFamilyRow['removePrivateAs'];
  readonly senderLoopDetection?: boolean;
  readonly unchanged?: NeighborFamilyRow['unchanged'];
  readonly withoutCommunities?: boolean;
  readonly limit?: number;
  readonly defaultOriginate?: { readonly routeMap: NamedMap | undefined };
  readonly unsuppressMap?: NamedMap;
  readonly mrai?: Nanos;
}

/** One session, with what it does in one family. */
export interface NeighborConfig {
  /** Of its row. */
  readonly key: string;
  readonly name: string;
  /** UNSPECIFIED when there is no way to address the neighbour, or until an unnumbered one is found. */
  readonly address: Address;
  readonly unnumbered: NeighborRow['unnumbered'];
  /** Whether BGP must send the router advertisements by which it is found, as nothing else does on its link. */
  readonly advertises: boolean;
  readonly extendedNextHop: boolean;
  /** The address to call from, or the name of the device that has it. */
  readonly source: Address | undefined;
  readonly sourceDev: string | undefined;
  readonly dev: string | undefined;
  /** Whether any AS but the router's own will do. */
  readonly anyAs: boolean;
  /** 0 when it is not known. With `anyAs`, the session fills it in. */
  readonly remoteAsn: number;
  /** The AS in the router's OPEN. */
  readonly ownAsn: number;
  readonly localAs: NeighborRow['localAs'];
  /** In another AS, and outside the confederation. */
  readonly external: boolean;
  /** In another member AS of the confederation. */
  readonly confederate: boolean;
  readonly ttl: number | undefined;
  /** Whether it, and the next hops that it gives, must be connected. */
  readonly connectedCheck: boolean;
  readonly password: string | undefined;
  readonly disabled: 'shutdown' | 'not-activated' | undefined;
  readonly activated: boolean;
  readonly passive: boolean;
  readonly keepalive: Nanos;
  readonly hold: Nanos;
  readonly connectRetry: Nanos;
  readonly relation: Relation | undefined;
  /** Of its paths that have none of their own. */
  readonly localPref: number;
  readonly weight: number;
  readonly allowasIn: number | 'origin';
  readonly maximumPrefix: PrefixLimit | undefined;
  readonly nextHopSelf: boolean | 'force';
  readonly reflectorClient: boolean;
  /** RFC 8212. */
  readonly needsPolicy: boolean;
  readonly inbound: Filters | undefined;
  readonly outbound: Filters | undefined;
  readonly options: ExportOptions;
}

export interface Peering {
  /** That of its first family. */
  readonly config: NeighborConfig;
  /** For each family that it is activated for. */
  readonly families: Partial<Record<Family, NeighborConfig>>;
  /** A session cannot outlive a change to it. */
  readonly identity: string;
}

export interface Network {
  readonly prefix: Prefix;
  readonly routeMap: NamedMap | undefined;
}

export interface Aggregate extends Omit<AggregateRow, 'prefix' | 'routeMap' | 'suppressMap'>, Network {
  readonly suppressMap: NamedMap | undefined;
}

export interface FamilySettings {
  readonly maximumPaths: number;
  readonly maximumPathsIbgp: number;
  readonly distances: Distances;
  /** Whether any path can have a weight. */
  readonly weighted: boolean;
  readonly networks: readonly Network[];
  readonly aggregates: readonly Aggregate[];
  readonly imports: readonly ImportRule[];
}

export interface BgpConfig extends ProcessRow {
  /** UNSPECIFIED until the speaker has chosen one. */
  readonly routerId: Ipv4;
  readonly neighbors: readonly Peering[];
  readonly families: Record<Family, FamilySettings>;
}

export type FamilyConfig = BgpConfig & FamilySettings;

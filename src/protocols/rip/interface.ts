// RIP on one device: whether it runs there, whom it has heard, and what its filters make of a route.
import { checkAccessList, checkPrefixList } from '../../routing/policy/lists.ts';
import { entriesOf, type Policy, type Verdict } from '../../routing/policy/policy.ts';
import { applyRouteMap, chosenNextHop, type Subject } from '../../routing/policy/route-map.ts';
import type { Scope } from '../../sim/scope.ts';
import type { Nanos } from '../../sim/time.ts';
import { type Device, subnetOf } from '../../stack/devices/device.ts';
import { CONNECTED, type Route } from '../../stack/routes.ts';
import { type Address, contains, isIpv4, type Prefix, prefixOf, UNSPECIFIED } from '../../wire/address.ts';
import { INFINITY, type RipEntry } from '../../wire/rip.ts';
import { aggregatesOver, type InterfaceConfig, type RipConfig } from './config/read.ts';
import type { Direction, FilterRow, OffsetRow } from './config/tables.ts';
import type { Refusal } from './events.ts';
import type { RipRoute } from './table.ts';
import type { RipVersion } from './version.ts';

/** A router that has been heard. RIP has no sessions, so this is only bookkeeping. */
export interface Peer {
  readonly address: Address;
  readonly iface: RipInterface;
  heardAt: Nanos;
  badPackets: number;
  badRoutes: number;
  /** Why its latest message was refused, if it was. */
  refusal: Refusal | undefined;
  /** The kernel's routes through it, by metric, which many prefixes share. */
  readonly routes: (Route | undefined)[];
}

const MAX_TAG = 0xffff;

/** The entry as a route map has left it. */
export function entryOf(subject: Subject, nextHop: Address): RipEntry {
  const { prefix, metric = 1, tag = 0, newLinkLocal } = subject;
  return {
    prefix,
    nextHop: (isIpv4(prefix) ? chosenNextHop(subject) : newLinkLocal) ?? nextHop,
    metric: Math.min(metric, INFINITY),
    tag: tag > MAX_TAG ? 0 : tag,
  };
}

/** Each family has lists of its own, and both share the route maps. */
export function isDefined({ kind, name }: FilterRow, policy: Policy, { family }: RipVersion): boolean {
  const entries = entriesOf(policy, kind, name) ?? [];
  return entries.some(({ ipv6 = false }) => kind === 'route-map' || ipv6 === (family === 6));
}

export class RipInterface {
  /** Whether a `network` covers it. */
  enabled = false;
  /** While it is up: the address that it speaks from, in each subnet that may hold neighbours. */
  sources: ReadonlyMap<Prefix, Address> = new Map();
  /** While it is up: those of its subnets that a `network` covers. */
  advertised: readonly Prefix[] = [];
  /** Open while it listens to the group. */
  membership: Scope | undefined = undefined;
  settings!: InterfaceConfig;
  readonly peers = new Map<Address, Peer>();
  private subnets: ReadonlySet<Prefix> = new Set();
  private config!: RipConfig;
  private filters!: Record<Direction, readonly FilterRow[]>;
  private offsets!: Record<Direction, OffsetRow | undefined>;

  constructor(
    readonly device: Device,
    private readonly version: RipVersion,
  ) {}

  get name(): string {
    return this.device.name;
  }

  get running(): boolean {
    return this.enabled && this.sources.size > 0;
  }

  /** Whether it sends updates to the group. The loopback has nobody to tell. */
  get speaking(): boolean {
    return this.running && !this.settings.passive && this.device.index > 0;
  }

  /** Takes in the configuration, and the device's carrier and addresses. */
  follow(config: RipConfig, exists: boolean): void {
    const { device, name, version } = this;
    const addresses = config.missesLoopback && device.index === 0 ? [] : version.addressesOf(device);
    const covered = addresses.filter(
      ({ address }) => config.devices.has(name) || config.networks.some((each) => contains(each, address)),
    );
    const isUp = exists && device.up;
    this.config = config;
    this.settings = config.interfaces.get(name) ?? config.otherInterfaces;
    this.enabled = config.devices.has(name) || covered.length > 0;
    this.advertised = isUp ? covered.map(({ address, length }) => prefixOf(address, length)) : [];
    this.subnets = new Set(isUp ? addresses.map((own) => subnetOf(own)) : []);
    this.sources = new Map(
      (isUp ? version.sourcesOf(device).toReversed() : []).map(({ address, length }) => [
        prefixOf(address, length),
        address,
      ]),
    );
    // As in FRR, a list or a map that is not defined filters nothing.
    const filters = config.filters.filter(
      (row) => (row.dev ?? name) === name && isDefined(row, config.policy, version),
    );
    const filtersOf = (way: Direction): FilterRow[] => filters.filter(({ direction }) => direction === way);
    const offsetOf = (way: Direction, dev: string | undefined): OffsetRow | undefined =>
      config.offsets.find((row) => row.direction === way && row.dev === dev);
    this.filters = { in: filtersOf('in'), out: filtersOf('out') };
    this.offsets = {
      in: offsetOf('in', name) ?? offsetOf('in', undefined),
      out: offsetOf('out', name) ?? offsetOf('out', undefined),
    };
  }

  onLink(address: Address): boolean {
    for (const subnet of this.sources.keys()) if (contains(subnet, address)) return true;
    return false;
  }

  /** Whether it takes in what this router sends. A configured neighbour needs no `network`. */
  hears(address: Address): boolean {
    return this.onLink(address) && (this.enabled || this.config.neighbors.includes(address));
  }

  /** A route as it is advertised here (§3.10.2), or why it is not. */
  offer(route: RipRoute): RipEntry | Verdict | 'split horizon' | 'an aggregate' {
    const { prefix, tag, own } = route;
    const { splitHorizon } = this.settings;
    if (own?.denial) return own.denial;
    if (this.config.aggregates.size > 0 && aggregatesOver(prefix, this.config).length > 0)
      return 'an aggregate';
    const isReverse = this.leadsTo(route);
    if (isReverse && splitHorizon === 'simple') return 'split horizon';
    const entry = this.filtered('out', { prefix, nextHop: this.nextHopOf(route), metric: route.metric, tag });
    if ('permitted' in entry) return entry;
    const isPoisoned = route.metric === INFINITY || (isReverse && splitHorizon === 'poisoned-reverse');
    if (isPoisoned) return { ...entry, nextHop: UNSPECIFIED, metric: INFINITY };
    const offset = this.offsetFor('out', prefix);
    return offset ? { ...entry, metric: Math.min(entry.metric + offset, INFINITY) } : entry;
  }

  /** An entry with the cost of this hop added (§3.9.2), or why it is ignored. An offset is that cost, as in FRR. */
  admit(heard: RipEntry): RipEntry | Verdict {
    const entry = this.filtered('in', heard);
    if ('permitted' in entry) return entry;
    const { prefix, nextHop, tag } = entry;
    const metric = heard.metric === INFINITY ? INFINITY : entry.metric + (this.offsetFor('in', prefix) ?? 1);
    return { prefix, nextHop, metric: Math.min(metric, INFINITY), tag };
  }

  /** For split horizon (§3.4.3): the route was learned here, or is this link's own subnet. */
  private leadsTo({ prefix, own, paths }: RipRoute): boolean {
    if (own) return own.source === CONNECTED.name && this.subnets.has(prefix);
    for (const { peer } of paths) if (peer.iface === this) return true;
    return false;
  }

  /** §4.4: a router on this link that the listeners can go to directly. A lone neighbour is not told of itself. */
  private nextHopOf({ own, paths }: RipRoute): Address {
    if (own) return own.via !== UNSPECIFIED && this.onLink(own.via) ? own.via : UNSPECIFIED;
    const { peer, via } = paths[0];
    return peer.iface === this && (via !== peer.address || this.peers.size > 1) ? via : UNSPECIFIED;
  }

  private filtered(direction: Direction, entry: RipEntry): RipEntry | Verdict {
    const filters = this.filters[direction];
    if (filters.length === 0) return entry;
    const { policy } = this.config;
    const subject: Subject = { ...entry, dev: this.name };
    for (const { kind, name } of filters) {
      const check = kind === 'access-list' ? checkAccessList : checkPrefixList;
      const verdict =
        kind === 'route-map' ? applyRouteMap(policy, name, subject) : check(policy, name, entry.prefix);
      if (!verdict.permitted) return verdict;
    }
    return entryOf(subject, entry.nextHop);
  }

  private offsetFor(direction: Direction, prefix: Prefix): number | undefined {
    const offset = this.offsets[direction];
    if (!offset) return undefined;
    return checkAccessList(this.config.policy, offset.accessList, prefix).permitted
      ? offset.metric
      : undefined;
  }
}

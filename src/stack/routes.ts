import { Signal } from '../sim/signal.ts';
import {
  type Address,
  compareAddresses,
  type Family,
  familyOf,
  lengthOf,
  type Prefix,
  UNSPECIFIED,
} from '../wire/address.ts';
import type { Device } from './devices/device.ts';
import { PrefixMap } from './prefix-map.ts';
import { RecentHops } from './recent-hops.ts';

/** Something that makes routes. Features declare their own. */
export interface RouteSource {
  /** The `protocol` of its routes. */
  readonly name: string;
  /** The administrative distance that they have by default: of two routes to one prefix, the lower wins. */
  readonly distance: number;
}

export const CONNECTED: RouteSource = { name: 'connected', distance: 0 };
export const STATIC: RouteSource = { name: 'static', distance: 1 };

/** With fewer routes than this, a look-up costs less than a flow's hash. */
const MANY_ROUTES = 64;

export interface NextHop {
  /** An address on the interface's link, or UNSPECIFIED when the destination itself is. */
  readonly via: Address;
  readonly iface: Device;
}

/** How to reach a prefix. It does not name the prefix, so that many can share one object. */
export interface Route {
  readonly protocol: string;
  readonly distance: number;
  readonly metric: number;
  /** Such as `intra` or `ebgp`. */
  readonly kind?: string;
  /** None for a blackhole. */
  readonly nextHops: readonly NextHop[];
  /** The blackhole under a range or an aggregate, which `show route` does not list. */
  readonly discard?: boolean;
  /** What a route without next hops tells the sender. A blackhole tells nothing. */
  readonly refusal?: 'unreachable' | 'prohibit';
  /** The address that the node's own packets have, unless their program chose one. */
  readonly source?: Address;
  /** One for each next hop, where they do not share the flows equally. */
  readonly weights?: readonly number[];
}

export interface Resolution {
  readonly prefix: Prefix;
  readonly route: Route;
  readonly nextHops: readonly NextHop[];
}

export function sameNextHop(a: NextHop, b: NextHop): boolean {
  return a.via === b.via && a.iface === b.iface;
}

export function sameNextHops(a: readonly NextHop[], b: readonly NextHop[]): boolean {
  return a === b || (a.length === b.length && a.every((hop, index) => sameNextHop(hop, b[index])));
}

/** Each next hop once, by address: the order that makes two equal sets compare equal. */
export function distinctNextHops(hops: readonly NextHop[]): NextHop[] {
  return hops
    .filter((hop, index) => hops.findIndex((other) => sameNextHop(hop, other)) === index)
    .sort((a, b) => compareAddresses(a.via, b.via) || a.iface.index - b.iface.index);
}

function sameRoute(a: Route, b: Route): boolean {
  const sameRank = a.distance === b.distance && a.metric === b.metric && a.kind === b.kind;
  const sameUse = a.discard === b.discard && a.refusal === b.refusal && a.source === b.source;
  return sameRank && sameUse && a.weights === b.weights && sameNextHops(a.nextHops, b.nextHops);
}

/** Names break a tie, so that the order in which routes came never matters. */
function byPreference(a: Route, b: Route): number {
  return a.distance - b.distance || (a.protocol < b.protocol ? -1 : 1);
}

/** A node's routes: at most one for each prefix and protocol, of which the nearest is in use. */
export class RoutingTable {
  /** The route in use for a prefix has changed. A listener only takes note, and acts from a timer. */
  readonly changed = new Signal<[prefix: Prefix, now: Route | undefined, before: Route | undefined]>();
  /** The routes in use. Only the table writes to it. */
  readonly active = new PrefixMap<Route>();
  /** The routes that lost to another, nearest first. Few prefixes have any. */
  private readonly standby = new PrefixMap<Route[]>();
  private isLarge = false;
  private recent: RecentHops | undefined = undefined;

  /** For a table that is large. Any change of a route empties it. */
  get recentHops(): RecentHops | undefined {
    return this.isLarge ? (this.recent ??= new RecentHops()) : undefined;
  }

  /** Adds a route, or replaces that of the same protocol. */
  set(prefix: Prefix, route: Route): void {
    const current = this.active.get(prefix);
    const standby = this.standby.get(prefix);
    if (!standby && (!current || current.protocol === route.protocol))
      return this.use(prefix, route, current);
    this.choose(prefix, [...this.rivals(prefix, route.protocol), route]);
  }

  remove(prefix: Prefix, protocol: string): void {
    this.choose(prefix, this.rivals(prefix, protocol));
  }

  /** Of one family, or of both. */
  removeAll(protocol: string, family?: Family): void {
    const prefixes: Prefix[] = [];
    this.active.forEach((route, prefix) => route.protocol === protocol && prefixes.push(prefix));
    this.standby.forEach((_, prefix) => prefixes.push(prefix));
    for (const prefix of prefixes) if (!family || familyOf(prefix) === family) this.remove(prefix, protocol);
  }

  /** A protocol's route to a prefix, whether in use or not. */
  of(prefix: Prefix, protocol: string): Route | undefined {
    const current = this.active.get(prefix);
    if (current?.protocol === protocol) return current;
    return this.standby.get(prefix)?.find((route) => route.protocol === protocol);
  }

  /**
   * The on-link next hops that lead to an address, for a route whose own next hop may be far away. The
   * default route never serves, nor one that `usable` turns down.
   */
  resolve(address: Address, usable?: (prefix: Prefix, route: Route) => boolean): Resolution | undefined {
    for (const prefix of this.active.matches(address)) {
      const route = this.active.get(prefix)!;
      if (lengthOf(prefix) === 0 || usable?.(prefix, route) === false) continue;
      const nextHops = route.nextHops.map((hop) =>
        hop.via === UNSPECIFIED ? { ...hop, via: address } : hop,
      );
      return nextHops.length > 0 ? { prefix, route, nextHops } : undefined;
    }
    return undefined;
  }

  /** A prefix's routes of the other protocols, whether in use or not. */
  rivals(prefix: Prefix, protocol: string): Route[] {
    const current = this.active.get(prefix);
    const routes = current ? [current, ...(this.standby.get(prefix) ?? [])] : [];
    return routes.filter((route) => route.protocol !== protocol);
  }

  private choose(prefix: Prefix, routes: Route[]): void {
    const [best, ...others] = routes.sort(byPreference);
    if (others.length > 0) this.standby.set(prefix, others);
    else this.standby.delete(prefix);
    this.use(prefix, best, this.active.get(prefix));
  }

  private use(prefix: Prefix, route: Route | undefined, before: Route | undefined): void {
    if (route === before || (route && before?.protocol === route.protocol && sameRoute(route, before)))
      return;
    if (route) this.active.set(prefix, route);
    else this.active.delete(prefix);
    this.isLarge = this.active.size >= MANY_ROUTES;
    this.recent = undefined;
    if (this.changed.heard) this.changed.emit(prefix, route, before);
  }
}

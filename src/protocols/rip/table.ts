// RIP's own table: the distance-vector rule (RFC 2453 §3.9.2), and each route's two timers (§3.8).
import type { Verdict } from '../../routing/policy/policy.ts';
import type { Scope, Timer } from '../../sim/scope.ts';
import { type Nanos, SECOND } from '../../sim/time.ts';
import type { Kernel } from '../../stack/kernel.ts';
import { distinctNextHops, type Route } from '../../stack/routes.ts';
import type { Address, Prefix } from '../../wire/address.ts';
import { INFINITY, type RipEntry } from '../../wire/rip.ts';
import type { RipConfig } from './config/read.ts';
import { METRIC_CHANGED, type MetricChange } from './events.ts';
import type { Peer } from './interface.ts';

/** A route with this distance is advertised, but never used. */
const UNUSABLE = 255;
/** One timer serves all routes, and looks at them no more often than this. */
const SWEEP_GAP: Nanos = SECOND;

/** One way to a learned route. */
export interface Path {
  readonly peer: Peer;
  readonly via: Address;
  heardAt: Nanos;
}

/** Why a router advertises a prefix itself. */
export interface OwnRoute {
  readonly kind: 'interface' | 'static' | 'default' | 'aggregate' | 'redistribute';
  /** The name of a `RouteSource`. */
  readonly source: string;
  readonly metric: number;
  readonly tag: number;
  /** A learned route takes its place only with a lower distance. */
  readonly distance: number;
  readonly via: Address;
  /** Its route map keeps it from being advertised. As in FRR, it holds its place all the same. */
  readonly denial?: Verdict;
}

export interface RipRoute {
  readonly prefix: Prefix;
  readonly metric: number;
  readonly tag: number;
  readonly distance: number;
  readonly own: OwnRoute | undefined;
  /** Empty for an own route. An unreachable route keeps its last. */
  readonly paths: readonly Path[];
  /** When it became unreachable. */
  readonly lostAt: Nanos;
}

export class RipTable {
  readonly routes = new Map<Prefix, RipRoute>();
  /** Those that the next triggered update is to carry. */
  readonly changed = new Set<RipRoute>();
  changedAt: Nanos;
  /** When a route last got worse, so that what a neighbour offered in vain before may now be taken. */
  worsenedAt: Nanos = -Infinity;
  private readonly sweeper: Timer;

  constructor(
    private readonly kernel: Kernel,
    scope: Scope,
    private readonly protocol: string,
    private config: RipConfig,
    private readonly onChange: (route: RipRoute) => void,
  ) {
    this.changedAt = kernel.sim.now;
    this.sweeper = scope.timer('rip timeout', () => this.sweep());
  }

  configure(config: RipConfig): void {
    this.config = config;
    if (!config.ecmp) this.dropPaths((path, { paths }) => path !== paths[0], 'withdrawn');
    this.sweep();
  }

  /** When its timeout or, if it is unreachable, its garbage-collection timer runs out. */
  deadlineOf(route: RipRoute, path = route.paths.at(0)): Nanos {
    if (route.metric === INFINITY) return route.lostAt + this.config.garbage;
    return path ? path.heardAt + this.config.timeout : Infinity;
  }

  /** Takes a neighbour's entry, whose metric already includes the hop to it. */
  learn({ prefix, metric, tag }: RipEntry, peer: Peer, via: Address, distance: number): void {
    const { now } = this.kernel.sim;
    const route = this.routes.get(prefix);
    const known = route?.paths.find((path) => path.peer === peer);
    if (!route || route.metric === INFINITY) {
      if (metric === INFINITY) return;
    } else if (known) {
      known.heardAt = now;
      const isSameRank = metric === route.metric && distance === route.distance;
      if (isSameRank && tag === route.tag && via === known.via) return;
      const others = route.paths.filter((path) => path !== known);
      if (others.length > 0 && isSameRank)
        return this.reroute(route, [...others, { peer, via, heardAt: now }]);
      if (others.length > 0 && metric >= route.metric) return this.reroute(route, others);
      if (metric === INFINITY) return this.lose(route, peer);
    } else if (route.own) {
      if (metric === INFINITY || distance >= route.own.distance) return;
    } else if (metric === route.metric && distance === route.distance) {
      return this.weighEqual(route, { peer, via, heardAt: now });
    } else if (metric > route.metric || (metric === route.metric && distance > route.distance)) {
      return;
    }
    const paths = [{ peer, via, heardAt: now }];
    this.replace({ prefix, metric, tag, distance, own: undefined, paths, lostAt: now }, peer);
  }

  /** Says what the router itself now has for a prefix, if anything. */
  originate(prefix: Prefix, own: OwnRoute | undefined): void {
    const route = this.routes.get(prefix);
    if (own) {
      const { metric, tag, distance } = own;
      const lostAt = this.kernel.sim.now;
      this.replace({ prefix, metric, tag, distance, own, paths: [], lostAt }, 'own route');
    } else if (route?.own && route.metric < INFINITY) {
      this.lose(route, 'withdrawn');
    }
  }

  dropPaths(isGone: (path: Path, route: RipRoute) => boolean, cause: MetricChange['cause']): void {
    for (const route of this.routes.values()) {
      if (route.metric === INFINITY || !route.paths.some((path) => isGone(path, route))) continue;
      const left = route.paths.filter((path) => !isGone(path, route));
      if (left.length > 0) this.reroute(route, left);
      else this.lose(route, cause);
    }
  }

  /** A second way that is just as good. Without ECMP it is taken once the first is halfway to its timeout. */
  private weighEqual(route: RipRoute, path: Path): void {
    if (this.config.ecmp) this.reroute(route, [...route.paths, path]);
    else if (path.heardAt - route.paths[0].heardAt >= this.config.timeout / 2) this.reroute(route, [path]);
  }

  private reroute(route: RipRoute, paths: readonly Path[]): void {
    this.replace({ ...route, paths }, paths[0].peer);
  }

  private lose(route: RipRoute, cause: MetricChange['cause']): void {
    this.replace({ ...route, metric: INFINITY, lostAt: this.kernel.sim.now }, cause);
  }

  private replace(fresh: RipRoute, cause: MetricChange['cause']): void {
    const { kernel } = this;
    const { prefix, metric } = fresh;
    const old = this.routes.get(prefix);
    if (old && old.metric !== metric)
      kernel.emit(METRIC_CHANGED, { prefix, before: old.metric, metric, cause });
    if (old && (old.metric < metric || old.own)) this.worsenedAt = kernel.sim.now;
    if (old) this.changed.delete(old);
    this.routes.set(prefix, fresh);
    this.changed.add(fresh);
    this.changedAt = kernel.sim.now;

    const usable = !fresh.own && metric < INFINITY && fresh.distance < UNUSABLE;
    if (usable) kernel.routes.set(prefix, this.kernelRoute(fresh));
    else if (old) kernel.routes.remove(prefix, this.protocol);
    const left = this.deadlineOf(fresh) - kernel.sim.now;
    if (left < this.sweeper.remaining) this.sweeper.restart(Math.max(left, 0));
    this.onChange(fresh);
  }

  private kernelRoute({ metric, distance, paths }: RipRoute): Route {
    const { peer, via } = paths[0];
    const isPlain = paths.length === 1 && via === peer.address;
    const shared = peer.routes[metric];
    if (isPlain && shared?.distance === distance) return shared;
    const nextHops = distinctNextHops(
      paths.map((path) => ({ via: path.via, iface: path.peer.iface.device })),
    );
    const route = { protocol: this.protocol, distance, metric, nextHops };
    if (isPlain) peer.routes[metric] = route;
    return route;
  }

  private sweep(): void {
    const { now } = this.kernel.sim;
    this.dropPaths((path, route) => this.deadlineOf(route, path) <= now, 'timed out');
    let next = Infinity;
    for (const route of this.routes.values()) {
      const deadline = this.deadlineOf(route);
      if (deadline <= now) this.routes.delete(route.prefix);
      else next = Math.min(next, deadline);
      for (const path of route.paths.slice(1)) next = Math.min(next, this.deadlineOf(route, path));
    }
    if (next < Infinity) this.sweeper.restart(Math.max(next - now, SWEEP_GAP));
  }
}

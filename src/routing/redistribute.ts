// Redistribution: which of the kernel's routes a protocol advertises as its own.
import type { Config, Table } from '../feature/config.ts';
import type { Scope } from '../sim/scope.ts';
import type { Kernel } from '../stack/kernel.ts';
import { type Route, type RouteSource, STATIC } from '../stack/routes.ts';
import { isIpv6, isLocalhost, networkOf, type Prefix } from '../wire/address.ts';
import { partOf, type Policy, readPolicy } from './policy/policy.ts';
import { applyRouteMap, type Subject } from './policy/route-map.ts';

/** The static routes that `ip route add` made, which FRR tells from its own. */
export const KERNEL: RouteSource = { name: 'kernel', distance: 0 };

export interface Redistribution {
  /** The protocol that advertises the routes. */
  readonly target: string;
  /** The name of a `RouteSource`. */
  readonly source: string;
  /** It takes IPv6's routes, and not IPv4's. */
  readonly ipv6?: boolean;
  readonly metric?: number;
  /** OSPF's type of external metric. */
  readonly metricType?: 1 | 2;
  readonly routeMap?: string;
}

/** By `redistributionKey`. */
export const REDISTRIBUTIONS: Table<Redistribution> = { name: 'redistributions' };

export function redistributionKey(target: string, source: string, ipv6 = false): string {
  return `${target} ${source}${ipv6 ? ' ipv6' : ''}`;
}

export function redistributionsInto(config: Config, target: string): Redistribution[] {
  return [...config.rows(REDISTRIBUTIONS).values()].filter((row) => row.target === target);
}

/** A row as a daemon is given it. */
export interface ImportRule extends Redistribution {
  /** What its route map needs. */
  readonly policy: Policy;
}

/** For a protocol's `read`. */
export function readImportRules(config: Config, target: string): ImportRule[] {
  const rows = redistributionsInto(config, target);
  if (rows.length === 0) return [];
  const policy = readPolicy(config);
  return rows.map((row) => ({ ...row, policy: partOf(policy, [['route-map', row.routeMap]]) }));
}

export function sourceOf({ protocol, kind }: Route): string {
  return protocol === STATIC.name && kind === KERNEL.name ? KERNEL.name : protocol;
}

/** A route that is to be advertised. What is left undefined is for the protocol to choose. */
interface Imported {
  readonly route: Route;
  readonly metric: number | undefined;
  readonly metricType: 1 | 2 | undefined;
  readonly tag?: number;
}

/** A kernel's route, as a route map sees it. */
export function subjectOf(prefix: Prefix, route: Route): Subject {
  const hop = route.nextHops.at(0);
  return { prefix, nextHop: hop?.via, dev: hop?.iface.name, source: sourceOf(route) };
}

/** Follows the routes in use for one daemon. Whether a default route may pass is the daemon's affair. */
export class Redistributor {
  private rules: readonly ImportRule[] = [];

  /** `doubt` hears of each prefix for which `of` may have a new answer. It only takes note, and acts from a timer. */
  constructor(
    private readonly kernel: Kernel,
    scope: Scope,
    private readonly doubt: (prefix: Prefix) => void = () => {},
  ) {
    kernel.routes.changed.on(scope, (prefix, now, before) => {
      if (this.rules.length > 0 && (this.ruleFor(prefix, now) || this.ruleFor(prefix, before))) doubt(prefix);
    });
  }

  configure(rules: readonly ImportRule[]): void {
    const sources = new Set([...this.rules, ...rules].map(({ source }) => source));
    this.rules = rules;
    if (sources.size === 0) return;
    this.kernel.routes.active.forEach((route, prefix) => sources.has(sourceOf(route)) && this.doubt(prefix));
  }

  ruleFor(prefix: Prefix, route: Route | undefined): ImportRule | undefined {
    if (!route || route.discard) return undefined;
    const name = sourceOf(route);
    return this.rules.find(({ source, ipv6 = false }) => source === name && ipv6 === isIpv6(prefix));
  }

  /** The route and its rule, before the route map. */
  candidate(prefix: Prefix): { route: Route; rule: ImportRule } | undefined {
    const route = this.kernel.routes.active.get(prefix);
    const rule = this.ruleFor(prefix, route);
    return route && rule && !isLocalhost(networkOf(prefix)) ? { route, rule } : undefined;
  }

  of(prefix: Prefix): Imported | undefined {
    const { route, rule } = this.candidate(prefix) ?? {};
    if (!route || !rule) return undefined;
    const { metric, metricType, routeMap, policy } = rule;
    if (routeMap === undefined) return { route, metric, metricType };
    const subject = { ...subjectOf(prefix, route), metric, metricType };
    if (!applyRouteMap(policy, routeMap, subject).permitted) return undefined;
    return { route, metric: subject.metric, metricType: subject.metricType, tag: subject.tag };
  }

  all(): Map<Prefix, Imported> {
    const all = new Map<Prefix, Imported>();
    if (this.rules.length === 0) return all;
    this.kernel.routes.active.forEach((_, prefix) => {
      const imported = this.of(prefix);
      if (imported) all.set(prefix, imported);
    });
    return all;
  }
}

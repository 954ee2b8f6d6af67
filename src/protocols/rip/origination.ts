// The routes that a router advertises as its own: subnets, configured prefixes, and what it redistributes.
import { isDeepStrictEqual } from 'node:util';
import { applyRouteMap, type Subject } from '../../routing/policy/route-map.ts';
import { Redistributor, subjectOf } from '../../routing/redistribute.ts';
import type { Scope, Timer } from '../../sim/scope.ts';
import type { Kernel } from '../../stack/kernel.ts';
import { CONNECTED } from '../../stack/routes.ts';
import { isIpv4, type Prefix, UNSPECIFIED } from '../../wire/address.ts';
import { INFINITY } from '../../wire/rip.ts';
import { aggregatesOver, type RipConfig } from './config/read.ts';
import { entryOf } from './interface.ts';
import type { OwnRoute, RipRoute, RipTable } from './table.ts';
import type { RipVersion } from './version.ts';

export class Origination {
  private config!: RipConfig;
  private subnets: ReadonlySet<Prefix> = new Set();
  /** The reachable routes within each aggregate. */
  private parts = new Map<Prefix, Set<Prefix>>();
  private readonly doubted = new Set<Prefix>();
  private readonly redistributor: Redistributor;
  private readonly timer: Timer;

  constructor(
    kernel: Kernel,
    scope: Scope,
    private readonly version: RipVersion,
    private readonly table: RipTable,
  ) {
    this.redistributor = new Redistributor(kernel, scope, (prefix) => this.doubt(prefix));
    this.timer = scope.timer('rip origination', () => this.review());
  }

  configure(config: RipConfig): void {
    this.config = config;
    this.redistributor.configure(config.imports);
    for (const { prefix, own } of this.table.routes.values()) if (own) this.doubt(prefix);
    for (const prefix of [...config.routes, ...config.aggregates, this.version.defaultPrefix])
      this.doubt(prefix);
    this.parts = new Map(Array.from(config.aggregates, (aggregate) => [aggregate, new Set()]));
    for (const route of this.table.routes.values()) this.routeChanged(route);
  }

  /** Those of the interfaces that RIP runs on. */
  setSubnets(subnets: ReadonlySet<Prefix>): void {
    for (const prefix of [...this.subnets, ...subnets]) this.doubt(prefix);
    this.subnets = subnets;
  }

  /** An aggregate may have gained its first part, or lost its last. */
  routeChanged({ prefix, metric }: RipRoute): void {
    if (this.parts.size === 0) return;
    for (const aggregate of aggregatesOver(prefix, this.config)) {
      const parts = this.parts.get(aggregate)!;
      if (metric < INFINITY) parts.add(prefix);
      else parts.delete(prefix);
      this.doubt(aggregate);
    }
    if (this.parts.has(prefix)) this.doubt(prefix);
  }

  private doubt(prefix: Prefix): void {
    this.doubted.add(prefix);
    this.timer.start(0);
  }

  private review(): void {
    for (const prefix of this.doubted) {
      this.doubted.delete(prefix);
      const own = this.version.carries(prefix) ? this.ownRoute(prefix) : undefined;
      const route = this.table.routes.get(prefix);
      const standing = route && route.metric < INFINITY ? route.own : undefined;
      if (!isDeepStrictEqual(own, standing)) this.table.originate(prefix, own);
    }
  }

  private ownRoute(prefix: Prefix): OwnRoute | undefined {
    const { config, version } = this;
    const plain = { source: version.source.name, metric: 1, tag: 0, distance: 0, via: UNSPECIFIED };
    if (this.subnets.has(prefix)) {
      // FRR gives the metric of `redistribute connected` to the subnets of `network` too.
      const metric = config.imports.find(({ source }) => source === CONNECTED.name)?.metric ?? 1;
      return { ...plain, kind: 'interface', source: CONNECTED.name, metric };
    }
    if (config.defaultRoute && prefix === version.defaultPrefix) return { ...plain, kind: 'default' };
    if (this.parts.get(prefix)?.size) return { ...plain, kind: 'aggregate' };
    return config.routes.has(prefix) ? { ...plain, kind: 'static' } : this.redistributed(prefix);
  }

  private redistributed(prefix: Prefix): OwnRoute | undefined {
    const { route, rule } = this.redistributor.candidate(prefix) ?? {};
    if (!route || !rule) return undefined;
    const { source, routeMap, policy } = rule;
    const subject: Subject = {
      ...subjectOf(prefix, route),
      metric: rule.metric ?? (source === CONNECTED.name ? 1 : this.config.defaultMetric),
    };
    const verdict = routeMap === undefined ? undefined : applyRouteMap(policy, routeMap, subject);
    // RIPng's next hops are link-local, and so mean nothing on another link.
    const nextHop = isIpv4(prefix) ? subject.nextHop : undefined;
    const { metric, tag, nextHop: via } = entryOf(subject, nextHop ?? UNSPECIFIED);
    const denial = verdict?.permitted === false ? verdict : undefined;
    return { kind: 'redistribute', source, metric, tag, distance: route.distance, via, denial };
  }
}

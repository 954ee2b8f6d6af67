import type { Timer } from '../sim/scope.ts';
import { type Address, contains, type Prefix } from '../wire/address.ts';
import type { Kernel } from './kernel.ts';
import { DISTANCE, distinctNextHops, type NextHop, type Route } from './routes.ts';

/** Each prefix with its next hops; none makes a blackhole. */
export type StaticConfig = ReadonlyMap<Prefix, readonly Address[]>;

/** How many static routes a next hop may resolve through. */
const MAX_RECURSION = 8;

/** Keeps the configured routes in the table for as long as their next hops can be reached. */
export class StaticRoutes {
  config: StaticConfig = new Map();
  /** The next hops that are on none of the node's subnets. */
  private distant: Address[] = [];
  private readonly refresh: Timer;

  constructor(private readonly kernel: Kernel) {
    this.refresh = kernel.scope.timer('static routes', () => this.install());
    kernel.interfaceChanged.on(kernel.scope, () => this.install());
    kernel.routes.changed.on(kernel.scope, (prefix) => {
      if (this.distant.some((address) => contains(prefix, address))) this.refresh.start(0);
    });
  }

  get pending(): boolean {
    return this.refresh.running;
  }

  configure(config: StaticConfig): void {
    for (const prefix of this.config.keys())
      if (!config.has(prefix)) this.kernel.routes.remove(prefix, 'static');
    this.config = config;
    this.install();
  }

  private install(): void {
    const { kernel } = this;
    const addresses = new Set([...this.config.values()].flat());
    this.distant = [...addresses].filter(
      (address) => !kernel.interfaces.some((iface) => iface.onLink(address)),
    );
    for (const [prefix, configured] of this.config) {
      const nextHops = distinctNextHops(this.nextHopsOf([prefix]));
      if (configured.length > 0 && nextHops.length === 0) kernel.routes.remove(prefix, 'static');
      else kernel.routes.set(prefix, { protocol: 'static', distance: DISTANCE.static, metric: 0, nextHops });
    }
  }

  /** `trail` holds the route that is being resolved, after those that led to it. */
  private nextHopsOf(trail: readonly Prefix[]): NextHop[] {
    if (trail.length > MAX_RECURSION) return [];
    return (this.config.get(trail.at(-1)!) ?? []).flatMap((via) => this.resolve(via, trail));
  }

  private resolve(via: Address, trail: readonly Prefix[]): readonly NextHop[] {
    const { kernel } = this;
    if (kernel.owns(via)) return [];
    const attached = kernel.interfaces.filter((iface) => iface.onLink(via));
    if (attached.length > 0) return attached.filter((iface) => iface.up).map((iface) => ({ via, iface }));
    const usable = (prefix: Prefix, route: Route): boolean =>
      route.protocol !== 'static' || !trail.includes(prefix);
    const found = kernel.routes.resolve(via, usable);
    if (found?.route.protocol !== 'static') return found?.nextHops ?? [];
    // Going by the configuration, not by what is installed, stops two routes from holding each other up.
    return this.nextHopsOf([...trail, found.prefix]);
  }
}

import { Groups } from '../sim/group-by.ts';
import type { Timer } from '../sim/scope.ts';
import { type Address, contains, isIpv4, type Prefix, UNSPECIFIED } from '../wire/address.ts';
import type { Device } from './devices/device.ts';
import type { Kernel } from './kernel.ts';
import { distinctNextHops, type NextHop, type Route, STATIC } from './routes.ts';

export interface StaticHop {
  /** UNSPECIFIED for a route to a device alone. */
  readonly via: Address;
  /** With a device, the next hop is taken to be on its link. Without one, it may be far away. */
  readonly dev?: string;
  /** Its share of the flows, against the other next hops' weights. 1 by default. */
  readonly weight?: number;
}

export interface StaticRoute extends Pick<Route, 'source' | 'refusal'> {
  readonly prefix: Prefix;
  /** None makes a blackhole. */
  readonly nextHops: readonly StaticHop[];
  /** Of a prefix's routes that can be used, those of the lowest distance and then metric share its traffic. */
  readonly distance: number;
  readonly metric?: number;
  readonly kind?: string;
  /** Routes that have one share nothing: the lowest is used, as with Linux's own. */
  readonly order?: number;
}

interface StaticChange {
  readonly key: string;
  readonly before: StaticRoute | undefined;
  readonly after: StaticRoute | undefined;
}

/** How many static routes a next hop may resolve through. */
const MAX_RECURSION = 8;

function byRank(a: StaticRoute, b: StaticRoute): number {
  return a.distance - b.distance || (a.metric ?? 0) - (b.metric ?? 0) || (a.order ?? 0) - (b.order ?? 0);
}

function weightsOf(nextHops: readonly NextHop[], { nextHops: written }: StaticRoute): number[] | undefined {
  if (written.every(({ weight = 1 }) => weight === 1)) return undefined;
  return nextHops.map(
    ({ via, iface }) => written.find((hop) => hop.via === via && hop.dev === iface.name)?.weight ?? 1,
  );
}

function gatewaysOf(nextHops: readonly StaticHop[]): Address[] {
  return nextHops.filter(({ dev }) => dev === undefined).map(({ via }) => via);
}

/** Keeps the configured routes in the table for as long as their next hops can be reached. */
export class StaticRoutes {
  private readonly configured = new Map<Prefix, Map<string, StaticRoute>>();
  /** By the devices that their next hops name. */
  readonly byDevice = new Groups(({ nextHops }: StaticRoute) => nextHops.flatMap(({ dev }) => dev ?? []));
  /** By the address that they give packets. */
  readonly bySource = new Groups(({ source }: StaticRoute) => (source === undefined ? [] : [source]));
  /** By the addresses of their next hops that name no device. */
  private readonly byGateway = new Groups(({ nextHops }: StaticRoute) => gatewaysOf(nextHops));
  private readonly indexes = [this.byDevice, this.bySource, this.byGateway];
  /** The next hops that are on none of the node's subnets. */
  private readonly distant = new Set<Address>();
  /** Those of them for which a route has changed since they were last resolved. */
  private unsure = new Set<Address>();
  /** The devices on whose subnets each next hop was last found, unless it was the node's own address. */
  private readonly near = new Map<Address, readonly Device[]>();
  private readonly refresh: Timer;

  constructor(private readonly kernel: Kernel) {
    this.refresh = kernel.scope.timer('static routes', () => this.installAll());
    kernel.interfaceChanged.on(kernel.scope, (iface) => this.follow(iface));
    kernel.routes.changed.on(kernel.scope, (prefix) => {
      for (const address of this.distant) if (contains(prefix, address)) this.unsure.add(address);
      if (this.unsure.size > 0) this.refresh.start(0);
    });
  }

  get pending(): boolean {
    return this.refresh.running;
  }

  /** A prefix's routes as they are configured, the preferred first. */
  of(prefix: Prefix): StaticRoute[] {
    return [...(this.configured.get(prefix)?.values() ?? [])].sort(byRank);
  }

  /** The same with their keys. */
  entriesOf(prefix: Prefix): [string, StaticRoute][] {
    return [...(this.configured.get(prefix) ?? [])].sort(([, a], [, b]) => byRank(a, b));
  }

  change(changes: readonly StaticChange[]): void {
    const prefixes = new Set<Prefix>();
    for (const { key, before, after } of changes) {
      if (before) {
        const routes = this.configured.get(before.prefix)!;
        for (const groups of this.indexes) groups.remove(routes.get(key)!);
        routes.delete(key);
        prefixes.add(before.prefix);
      }
      if (after) {
        this.configured.set(after.prefix, (this.configured.get(after.prefix) ?? new Map()).set(key, after));
        for (const groups of this.indexes) groups.add(after);
        prefixes.add(after.prefix);
      }
    }
    for (const prefix of prefixes)
      if (this.configured.get(prefix)!.size === 0) this.configured.delete(prefix);
    this.install([...prefixes]);
  }

  private follow(iface: Device): void {
    const { kernel, near, byDevice, byGateway } = this;
    const mayMove = (via: Address): boolean =>
      (near.get(via)?.includes(iface) ?? true) || iface.onLink(via) || kernel.owns(via);
    const routesVia = (gateways: readonly Address[]): StaticRoute[] =>
      gateways.flatMap((via) => byGateway.of(via));
    this.installRoutes([...byDevice.of(iface.name), ...routesVia(byGateway.keys.filter(mayMove))]);
    // The next command of a script must see the outcome, so this does not wait for the timer.
    for (let depth = 0; depth < MAX_RECURSION && this.unsure.size > 0; depth++) {
      const { unsure } = this;
      this.unsure = new Set();
      this.installRoutes(routesVia([...unsure]));
    }
  }

  private installRoutes(routes: readonly StaticRoute[]): void {
    if (routes.length > 0) this.install([...new Set(routes.map(({ prefix }) => prefix))]);
  }

  private installAll(): void {
    this.distant.clear();
    this.unsure.clear();
    this.near.clear();
    if (this.configured.size > 0) this.install([...this.configured.keys()]);
  }

  private install(prefixes: readonly Prefix[]): void {
    const { interfaces, routes } = this.kernel;
    const hops = prefixes.flatMap((prefix) => this.of(prefix)).flatMap(({ nextHops }) => nextHops);
    for (const via of new Set(gatewaysOf(hops))) {
      const attached = interfaces.filter((iface) => iface.onLink(via));
      if (attached.length === 0) this.distant.add(via);
      else this.distant.delete(via);
      if (this.kernel.owns(via)) this.near.delete(via);
      else this.near.set(via, attached);
    }
    for (const prefix of prefixes) {
      const route = this.best([prefix]);
      if (route) routes.set(prefix, route);
      else routes.remove(prefix, STATIC.name);
    }
  }

  /** `trail` holds the prefix that is being resolved, after those that led to it. */
  private best(trail: readonly Prefix[]): Route | undefined {
    if (trail.length > MAX_RECURSION) return undefined;
    let first: StaticRoute | undefined;
    const found: NextHop[] = [];
    for (const route of this.of(trail.at(-1)!)) {
      if (first && byRank(first, route) < 0) break;
      const nextHops = route.nextHops.flatMap((hop) => this.resolve(hop, trail));
      if (nextHops.length > 0 || route.nextHops.length === 0) first ??= route;
      found.push(...nextHops);
    }
    if (!first) return undefined;
    const { distance, metric = 0, kind, source, refusal } = first;
    const nextHops = distinctNextHops(found);
    const weights = weightsOf(nextHops, first);
    return { protocol: STATIC.name, distance, metric, kind, nextHops, source, refusal, weights };
  }

  /** The next hops that lead to one of a route's own, or none if it cannot be reached. */
  resolve({ via, dev }: StaticHop, trail: readonly Prefix[]): readonly NextHop[] {
    const { kernel } = this;
    if (dev !== undefined) {
      const iface = kernel.interface(dev);
      // Linux takes a gateway that is the device's own address to mean that there is none.
      const lacksIpv6 = !iface?.ipv6 && !trail.every(isIpv4);
      return iface?.up && !lacksIpv6 ? [{ via: iface.has(via) ? UNSPECIFIED : via, iface }] : [];
    }
    if (kernel.owns(via)) return [];
    const attached = kernel.interfaces.filter((iface) => iface.onLink(via));
    if (attached.length > 0) return attached.filter((iface) => iface.up).map((iface) => ({ via, iface }));
    const usable = (prefix: Prefix, route: Route): boolean =>
      route.protocol !== STATIC.name || !trail.includes(prefix);
    const found = kernel.routes.resolve(via, usable);
    if (found?.route.protocol !== STATIC.name) return found?.nextHops ?? [];
    // Going by the configuration, not by what is installed, stops two routes from holding each other up.
    const nextHops = this.best([...trail, found.prefix])?.nextHops ?? [];
    return nextHops.map((hop) => (hop.via === UNSPECIFIED ? { ...hop, via } : hop));
  }
}

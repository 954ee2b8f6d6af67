// Next-hop tracking: how the addresses that BGP depends on are reached.
import { isDeepStrictEqual } from 'node:util';
import { sourceOf } from '../../../routing/redistribute.ts';
import type { Scope, Timer } from '../../../sim/scope.ts';
import { type Nanos, SECOND } from '../../../sim/time.ts';
import type { Device } from '../../../stack/devices/device.ts';
import type { Kernel } from '../../../stack/kernel.ts';
import {
  CONNECTED,
  type RouteSource,
  distinctNextHops,
  type Resolution,
  type Route,
  sameNextHops,
  STATIC,
} from '../../../stack/routes.ts';
import {
  type Address,
  compareAddresses,
  contains,
  isLinkScoped,
  networkOf,
  type Prefix,
} from '../../../wire/address.ts';
import { NONE } from '../../../wire/bgp/attributes.ts';
import { addressIn, linkLocalIn, type NextHopField, sameNextHopField } from '../../../wire/bgp/next-hop.ts';
import { LINK_LOCAL_PREFIX } from '../../../wire/ipv6-address.ts';
import { DISTANCES } from '../config/config.ts';

export const BGP_ROUTES: RouteSource = { name: 'bgp', distance: DISTANCES.external };

/** How many BGP routes a next hop may resolve through. */
const MAX_RECURSION = 8;
/** Routes whose next hops keep unsettling each other flap, as on a real router, but must let time pass. */
const MAX_REVIEWS = 50;
const PAUSE: Nanos = SECOND;

/** A link-local address needs no route. */
const ON_LINK: Route = { protocol: CONNECTED.name, distance: 0, metric: 0, nextHops: [] };

/** A next hop or a neighbour's address, with the route to it. */
export class Gateway {
  resolution: Resolution | undefined = undefined;
  /** The prefixes of the BGP routes that it resolves through. It cannot serve a path to any of those. */
  basis: readonly Prefix[] = NONE;
  /** The latest route made through it, which the next prefix most likely needs too. */
  route: Route | undefined = undefined;

  readonly address: Address;

  constructor(
    /** As the neighbour wrote it. */
    readonly field: NextHopField,
    /** The link of a link-local address. */
    readonly zone: Device | undefined,
    /** Tells it from the speaker's others. */
    readonly id: number,
  ) {
    this.address = addressIn(field);
  }

  get reachable(): boolean {
    return this.resolution !== undefined;
  }

  /** For eBGP over one hop. As in FRR, a static route will do. */
  get connected(): boolean {
    const source = this.resolution && sourceOf(this.resolution.route);
    return source === CONNECTED.name || source === STATIC.name;
  }

  get onLink(): boolean {
    return this.resolution?.route.protocol === CONNECTED.name;
  }

  /** The interior cost of RFC 4271 §9.1.2.2 (e). */
  get cost(): number {
    return this.resolution?.route.metric ?? Infinity;
  }
}

export interface GatewayUser {
  /** The gateway of the best path to a prefix. */
  gatewayOf(prefix: Prefix): Gateway | undefined;
  gatewaysChanged(changed: ReadonlySet<Gateway>): void;
}

function sameResolution(a: Resolution | undefined, b: Resolution | undefined): boolean {
  if (!a || !b) return a === b;
  return (
    a.prefix === b.prefix &&
    a.route.protocol === b.route.protocol &&
    a.route.metric === b.route.metric &&
    sameNextHops(a.nextHops, b.nextHops)
  );
}

function bgpRoute(external: boolean, distance: number, metric: number, gateways: readonly Gateway[]): Route {
  const kind = external ? 'ebgp' : 'ibgp';
  const nextHops = distinctNextHops(gateways.flatMap((gateway) => gateway.resolution!.nextHops));
  return { protocol: 'bgp', distance, metric, kind, nextHops };
}

export class Gateways {
  /** By address, so that a changed route quickly finds those under it. */
  private readonly sorted: Gateway[] = [];
  private readonly byZone = new Map<Device, Gateway[]>();
  private readonly doubtful = new Set<Gateway>();
  private readonly multipathRoutes = new Map<string, Route>();
  private readonly timer: Timer;
  private reviewedAt: Nanos = -1;
  /** At that instant. */
  private reviews = 0;

  constructor(
    private readonly kernel: Kernel,
    scope: Scope,
    private readonly user: GatewayUser,
  ) {
    this.timer = scope.timer('bgp next hops', () => this.review());
    kernel.routes.changed.on(scope, (prefix) => this.doubt(prefix));
  }

  get pending(): boolean {
    return this.timer.running;
  }

  /** `link` is where the neighbour that named it is. */
  of(field: NextHopField, link?: Device): Gateway {
    const { sorted } = this;
    const address = addressIn(field);
    const zone = isLinkScoped(address) ? link : undefined;
    let index = this.indexOf(address);
    for (; index < sorted.length && sorted[index].address === address; index++) {
      if (sorted[index].zone === zone && sameNextHopField(sorted[index].field, field)) return sorted[index];
    }
    const gateway = new Gateway(field, zone, sorted.length);
    gateway.resolution = this.resolve(gateway);
    gateway.basis = this.basisOf(gateway.resolution);
    this.sorted.splice(index, 0, gateway);
    if (zone) this.byZone.set(zone, [...(this.byZone.get(zone) ?? []), gateway]);
    return gateway;
  }

  /** A route for the kernel. Prefixes that go the same way get the same object. */
  routeVia(gateway: Gateway, external: boolean, distance: number, metric: number): Route {
    const { route } = gateway;
    if (route?.metric === metric && route.distance === distance && (route.kind === 'ebgp') === external)
      return route;
    return (gateway.route = bgpRoute(external, distance, metric, [gateway]));
  }

  routeViaAll(gateways: readonly Gateway[], external: boolean, distance: number, metric: number): Route {
    const key = [external, distance, metric, ...gateways.map(({ id }) => id)].join();
    const route = this.multipathRoutes.get(key) ?? bgpRoute(external, distance, metric, gateways);
    this.multipathRoutes.set(key, route);
    return route;
  }

  interfaceChanged(iface: Device): void {
    for (const gateway of this.byZone.get(iface) ?? []) this.note(gateway);
  }

  /** Where the address is, or belongs. */
  private indexOf(address: Address): number {
    let low = 0;
    let high = this.sorted.length;
    while (low < high) {
      const middle = (low + high) >> 1;
      if (compareAddresses(this.sorted[middle].address, address) < 0) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  private doubt(prefix: Prefix): void {
    const { sorted } = this;
    for (
      let at = this.indexOf(networkOf(prefix));
      at < sorted.length && contains(prefix, sorted[at].address);
      at++
    )
      this.note(sorted[at]);
  }

  private note(gateway: Gateway): void {
    this.doubtful.add(gateway);
    this.timer.start(this.reviews > MAX_REVIEWS && this.reviewedAt === this.kernel.sim.now ? PAUSE : 0);
  }

  private review(): void {
    const { now } = this.kernel.sim;
    this.reviews = now === this.reviewedAt ? this.reviews + 1 : 1;
    this.reviewedAt = now;
    const changed = new Set<Gateway>();
    for (const gateway of this.doubtful) {
      const resolution = this.resolve(gateway);
      const basis = this.basisOf(resolution);
      if (sameResolution(resolution, gateway.resolution) && isDeepStrictEqual(basis, gateway.basis)) continue;
      gateway.basis = basis;
      gateway.resolution = resolution;
      gateway.route = undefined;
      changed.add(gateway);
    }
    this.doubtful.clear();
    if (changed.size === 0) return;
    this.multipathRoutes.clear();
    this.user.gatewaysChanged(changed);
  }

  /** A global address that is on a link is reached by its link-local one, if that came with it (RFC 2545 §3). */
  private resolve(gateway: Gateway): Resolution | undefined {
    const { address, zone, field } = gateway;
    const via = linkLocalIn(field);
    if (isLinkScoped(address)) {
      if (!zone?.up || !zone.ipv6) return undefined;
      return { prefix: LINK_LOCAL_PREFIX, route: ON_LINK, nextHops: [{ via: via ?? address, iface: zone }] };
    }
    if (this.kernel.owns(address)) return undefined;
    const found = this.kernel.routes.resolve(
      address,
      (prefix, route) => !this.restsOn(gateway, prefix, route),
    );
    if (!via || found?.route.protocol !== CONNECTED.name) return found;
    return { ...found, nextHops: found.nextHops.map(({ iface }) => ({ via, iface })) };
  }

  private basisOf(resolution: Resolution | undefined): readonly Prefix[] {
    let basis: readonly Prefix[] = NONE;
    let step = resolution;
    while (step?.route.protocol === 'bgp' && basis.length < MAX_RECURSION) {
      basis = [...basis, step.prefix];
      step = this.user.gatewayOf(step.prefix)?.resolution;
    }
    return basis;
  }

  /** RFC 4271 §9.1.2.1: routes may not hold each other up. */
  private restsOn(gateway: Gateway, prefix: Prefix, route: Route): boolean {
    let step: { prefix: Prefix; route: Route } | undefined = { prefix, route };
    for (let depth = 0; step?.route.protocol === 'bgp'; depth++) {
      const next: Gateway | undefined = this.user.gatewayOf(step.prefix);
      if (next === gateway || depth === MAX_RECURSION) return true;
      step = next?.resolution;
    }
    return false;
  }
}

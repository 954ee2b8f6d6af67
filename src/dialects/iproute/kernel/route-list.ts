// A node's routes as Linux's main table would hold them.
import { hasLinuxDefaults } from '../../../feature/defaults.ts';
import { ROUTES } from '../../../feature/tables/routes.ts';
import type { Call } from '../../../feature/utility.ts';
import { KERNEL } from '../../../routing/redistribute.ts';
import { addTo } from '../../../sim/group-by.ts';
import { type Assigned, type Device, subnetOf } from '../../../stack/devices/device.ts';
import { ADVERTISED } from '../../../stack/ipv6/learned-routes.ts';
import { CONNECTED, type Route, STATIC } from '../../../stack/routes.ts';
import type { StaticHop, StaticRoute } from '../../../stack/static-routes.ts';
import {
  type Address,
  compareAddresses,
  type Family,
  familyOf,
  isIpv4,
  isIpv6,
  isLinkScoped,
  lengthOf,
  networkOf,
  type Prefix,
  UNSPECIFIED,
} from '../../../wire/address.ts';
import { IPV6_DEFAULT_PREFIX } from '../../../wire/ipv6-address.ts';

/** FRR gives every route that it installs this metric. */
const DAEMON_METRIC = 20;
const IPV6_CONNECTED_METRIC = 256;

/** That of a route for which none is given. */
export function usualMetric(prefix: Prefix): number {
  return isIpv4(prefix) ? 0 : 1024;
}

export type RouteType = 'unicast' | 'blackhole' | 'unreachable' | 'prohibit';

export interface Hop extends StaticHop {
  readonly dev: string;
  /** Its gateway was taken to be on the link, unchecked. */
  readonly onlink?: boolean;
}

/** A row of ROUTES that a Linux command made. */
export interface KernelRoute extends StaticRoute {
  readonly nextHops: readonly Hop[];
  readonly proto: string;
  readonly scope: string;
}

export interface ListedRoute {
  readonly prefix: Prefix;
  readonly type: RouteType;
  readonly hops: readonly Hop[];
  readonly metric: number;
  readonly proto: string;
  readonly scope: string;
  readonly source?: Address;
  readonly distance: number;
  readonly order?: number;
  /** What holds it: rows of ROUTES, an address, or a daemon. */
  readonly holder: { keys: string[] } | { device: Device; own: Assigned<Address> } | { daemon: string };
}

export function isKernelRoute(route: StaticRoute): route is KernelRoute {
  return route.kind === KERNEL.name;
}

function typeOf({ nextHops, refusal }: Route | StaticRoute): RouteType {
  return nextHops.length > 0 ? 'unicast' : (refusal ?? 'blackhole');
}

function bringsRoute(device: Device, own: Assigned<Address>): boolean {
  return device.enabled && (own.length < 32 || !isIpv4(own.address)) && !own.unrouted;
}

function ownAddresses(device: Device): Assigned<Address>[] {
  return [...device.addresses, ...(device.ipv6?.addresses ?? [])];
}

function connectedRoutes(devices: readonly Device[], prefix: Prefix): ListedRoute[] {
  return devices.flatMap((device) => {
    const own = ownAddresses(device).find((each) => subnetOf(each) === prefix && bringsRoute(device, each));
    const isAdvertised = isIpv6(prefix) && device.ipv6?.subnets.includes(prefix);
    if (!own && !isAdvertised) return [];
    const hops = [{ via: UNSPECIFIED, dev: device.name }];
    const ranks = { metric: isIpv4(prefix) ? 0 : IPV6_CONNECTED_METRIC, distance: CONNECTED.distance };
    return {
      prefix,
      type: 'unicast',
      hops,
      proto: 'kernel',
      scope: 'link',
      source: isIpv4(prefix) ? own?.address : undefined,
      ...ranks,
      holder: own ? { device, own } : { daemon: CONNECTED.name },
    };
  });
}

/** Of the routes that YAML or a daemon gave, only the one in use is in the kernel. */
function installedRoute({ kernel, world }: Call, prefix: Prefix): ListedRoute[] {
  const active = kernel.routes.active.get(prefix);
  const isTyped = active?.protocol === STATIC.name && active.kind === KERNEL.name;
  const route = isTyped ? kernel.routes.of(prefix, 'dhcp') : active;
  if (!route || route.protocol === CONNECTED.name) return [];
  const { protocol, distance } = route;
  const isStatic = protocol === STATIC.name;
  // With Linux's defaults, the static routes that no Linux command gave are FRR's.
  const isOwn =
    protocol === 'dhcp' || protocol === ADVERTISED.name || (isStatic && !hasLinuxDefaults(world.plan));
  const rows = kernel.staticRoutes
    .entriesOf(prefix)
    .filter(([, row]) => !isKernelRoute(row) && row.distance === distance);
  return [
    {
      prefix,
      type: typeOf(route),
      hops: route.nextHops.map(({ via, iface }) => ({ via, dev: iface.name })),
      metric: isOwn ? usualMetric(prefix) : DAEMON_METRIC,
      proto: protocol,
      scope: 'global',
      distance,
      holder: isStatic ? { keys: rows.map(([key]) => key) } : { daemon: protocol },
    },
  ];
}

/** Those that may have a connected route to the address. */
export function devicesNear({ kernel }: Call, address: Address): Device[] {
  return kernel.interfaces.filter((device) => isLinkScoped(address) || device.onLink(address));
}

/** The routes to one prefix, the preferred first. `devices` has all that may be on it. */
export function routesTo(
  call: Call,
  prefix: Prefix,
  devices = devicesNear(call, networkOf(prefix)),
): ListedRoute[] {
  const typed = call.kernel.staticRoutes.entriesOf(prefix).flatMap(([key, row]): ListedRoute[] => {
    if (!isKernelRoute(row)) return [];
    return [
      { ...row, type: typeOf(row), hops: row.nextHops, metric: row.metric ?? 0, holder: { keys: [key] } },
    ];
  });
  const routes = [...connectedRoutes(devices, prefix), ...typed, ...installedRoute(call, prefix)];
  return routes.sort((a, b) => a.metric - b.metric);
}

/** In Linux's order: by address, and then the longest prefix first. IPv6's default comes last. */
export function allRoutes(call: Call, family: Family): ListedRoute[] {
  const { kernel, node } = call;
  const devicesOn = new Map<Prefix, Device[]>();
  for (const device of kernel.interfaces) {
    const subnets = new Set([...ownAddresses(device).map(subnetOf), ...(device.ipv6?.subnets ?? [])]);
    for (const subnet of subnets) addTo(devicesOn, subnet, device);
  }
  const prefixes = new Set<Prefix>(kernel.interfaces.flatMap((device) => ownAddresses(device).map(subnetOf)));
  for (const { prefix } of node.config.rows(ROUTES).values()) prefixes.add(prefix);
  kernel.routes.active.forEach((_, prefix) => prefixes.add(prefix));
  return [...prefixes]
    .filter((prefix) => familyOf(prefix) === family)
    .sort(
      (a, b) =>
        Number(a === IPV6_DEFAULT_PREFIX) - Number(b === IPV6_DEFAULT_PREFIX) ||
        compareAddresses(networkOf(a), networkOf(b)) ||
        lengthOf(b) - lengthOf(a),
    )
    .flatMap((prefix) => routesTo(call, prefix, devicesOn.get(prefix) ?? []));
}

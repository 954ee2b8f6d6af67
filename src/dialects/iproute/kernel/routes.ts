// What Linux does when a route is added or deleted (net/ipv4/fib_semantics.c and fib_trie.c).
import { deleteRow, type Edit, setRow } from '../../../feature/config.ts';
import { ADDRESSES, addressKey } from '../../../feature/tables/addresses.ts';
import { ROUTES } from '../../../feature/tables/routes.ts';
import type { Call } from '../../../feature/utility.ts';
import { KERNEL } from '../../../routing/redistribute.ts';
import type { Assigned, Device } from '../../../stack/devices/device.ts';
import type { StaticHop, StaticRoute } from '../../../stack/static-routes.ts';
import {
  type Address,
  bitsOf,
  type Family,
  familyOf,
  formatPrefix,
  isIpv4,
  isIpv6,
  isLocalhost,
  isMulticast,
  type Prefix,
  prefixOf,
  UNSPECIFIED,
} from '../../../wire/address.ts';
import { type Ipv6, isLinkLocal } from '../../../wire/ipv6-address.ts';
import { KernelError } from './errors.ts';
import {
  devicesNear,
  type Hop,
  isKernelRoute,
  type KernelRoute,
  type ListedRoute,
  routesTo,
  type RouteType,
  usualMetric,
} from './route-list.ts';

/** A route as it was typed. What is left out has a default when adding, and matches anything when deleting. */
export interface RouteRequest {
  prefix: Prefix;
  type?: RouteType;
  hops: Partial<Hop>[];
  metric?: number;
  proto?: string;
  scope?: string;
  source?: Address;
}

/** What to do about a route of the same prefix and metric: `add` refuses, and `change` needs one. */
export type Placement = 'add' | 'prepend' | 'append' | 'replace' | 'change';

/** The device on whose link a gateway is: by an address, or by a route that needs no gateway itself. */
function deviceTowards(call: Call, via: Address, dev: string | undefined): string | undefined {
  const { kernel } = call;
  const fits = (name: string): boolean => dev === undefined || name === dev;
  const owner = kernel.interfaces.find((device) => device.has(via) && fits(device.name));
  if (owner) return owner.name;
  if (kernel.owns(via) && fits(kernel.loopback.name))
    return isLocalhost(via) || kernel.loopback.onLink(via) ? 'lo' : undefined;
  const near = devicesNear(call, via);
  if (near.some((device) => isIpv4(via) && fits(device.name) && device.isSubnetBroadcast(via)))
    return undefined;
  for (let length = bitsOf(via); length >= 0; length--) {
    const routes = routesTo(call, prefixOf(via, length), near).filter(({ scope }) => scope !== 'global');
    const hop = routes.flatMap(({ hops }) => hops).find((each) => fits(each.dev));
    if (hop) return hop.dev;
  }
  return undefined;
}

/** net/ipv6/route.c has rules of its own for a gateway. */
function deviceTowardsIpv6(call: Call, via: Ipv6, dev: string | undefined): string {
  const { kernel } = call;
  const isOwn = isLinkLocal(via) ? kernel.interface(dev ?? '')?.has(via) : kernel.owns(via);
  if (isOwn) throw new KernelError('EINVAL', 'Gateway can not be a local address');
  if (isMulticast(via)) throw new KernelError('EINVAL', 'Invalid gateway address');
  if (isLinkLocal(via) && dev === undefined) throw new KernelError('EINVAL', 'Egress device not specified');
  const found = isLinkLocal(via) ? dev : deviceTowards(call, via, dev);
  if (found === undefined) throw new KernelError('EHOSTUNREACH');
  return found;
}

function checkedHop(call: Call, hop: Partial<Hop>, scope: string): Hop {
  const { via = UNSPECIFIED, onlink } = hop;
  const isUp = (name: string): boolean => call.kernel.interface(name)!.enabled;
  if (via === UNSPECIFIED) {
    if (onlink)
      throw new KernelError('EINVAL', 'Invalid flags for nexthop - PERVASIVE and ONLINK can not be set');
    if (hop.dev === undefined) throw new KernelError('ENODEV');
    if (!isUp(hop.dev)) throw new KernelError('ENETDOWN', 'Device for nexthop is not up');
    return { ...hop, via, dev: hop.dev };
  }
  if (onlink && hop.dev === undefined) throw new KernelError('ENODEV', 'Nexthop device required for onlink');
  if (onlink && !isUp(hop.dev!)) throw new KernelError('ENETDOWN', 'Nexthop device is not up');
  const dev = onlink
    ? hop.dev
    : isIpv6(via)
      ? deviceTowardsIpv6(call, via, hop.dev)
      : deviceTowards(call, via, hop.dev);
  if (dev === undefined || (scope !== 'global' && !call.kernel.owns(via)))
    throw new KernelError('ENETUNREACH', 'Nexthop has invalid gateway');
  if (!isUp(dev)) throw new KernelError('ENETDOWN');
  return { ...hop, via, dev };
}

function checkedRoute(call: Call, request: RouteRequest): KernelRoute {
  const { prefix, type = 'unicast', hops, proto = 'boot', source } = request;
  const metric = request.metric || usualMetric(prefix);
  const isDirect = type === 'unicast' && hops.length < 2 && !hops[0]?.via;
  const scope = (isIpv4(prefix) ? request.scope : undefined) ?? (isDirect ? 'link' : 'global');
  if (type !== 'unicast' && hops.length > 0)
    throw new KernelError('EINVAL', 'Gateway, device and multipath can not be specified for this route type');
  if (type === 'unicast' && hops.length === 0) throw new KernelError('ENODEV');
  const nextHops = hops.map((hop) => checkedHop(call, hop, scope));
  if (isIpv6(prefix) && nextHops.some(({ dev }) => call.kernel.interface(dev)!.tuning.ipv6.enabled === false))
    throw new KernelError('EACCES', 'IPv6 is disabled on nexthop device');
  if (source !== undefined && !call.kernel.owns(source))
    throw new KernelError('EINVAL', 'Invalid prefsrc address');
  const refusal = type === 'unreachable' || type === 'prohibit' ? type : undefined;
  return {
    prefix,
    nextHops,
    distance: KERNEL.distance,
    kind: KERNEL.name,
    metric,
    proto,
    scope,
    source,
    refusal,
  };
}

export function addRoute(call: Call, request: RouteRequest, placement: Placement): void {
  const route = checkedRoute(call, request);
  const others = routesTo(call, route.prefix);
  const rivals = others.filter(({ metric }) => metric === route.metric);
  const { nextHops: hops, proto, scope, source } = route;
  const twin = rivals.find(
    (other) =>
      isNamedBy(other, { type: 'unicast', ...request, hops: [...hops], proto, scope }) &&
      other.source === source,
  );
  const replaces = placement === 'replace' || placement === 'change';
  if (replaces && twin && twin === rivals[0]) return;
  if (twin || (placement === 'add' && rivals.length > 0)) throw new KernelError('EEXIST');
  if (placement === 'change' && rivals.length === 0) throw new KernelError('ENOENT');
  // IPv6 keeps no line of routes with one metric: those with gateways share the traffic.
  const sibling = rivals.find((other) => other.order !== undefined && other.hops.at(0)?.via);
  if (isIpv6(route.prefix) && !replaces && sibling && hops.at(0)?.via) {
    const isKnown = ({ via, dev }: Hop): boolean =>
      sibling.hops.some((hop) => hop.via === via && hop.dev === dev);
    if (hops.some(isKnown)) throw new KernelError('EEXIST');
    return setHops(call, sibling, [...sibling.hops, ...hops]);
  }
  const orders = rivals.map(({ order = 0 }) => order);
  const order = placement === 'append' ? Math.max(0, ...orders) + 1 : Math.min(0, ...orders) - 1;
  // A higher metric must also lose to a route from YAML or DHCP, which has a distance.
  const ahead = others.filter(({ metric }) => metric < route.metric! && metric === usualMetric(route.prefix));
  const distance = Math.max(
    KERNEL.distance,
    ...[...ahead, ...others.filter((other) => other.order !== undefined && other.metric < route.metric!)].map(
      (other) => other.distance,
    ),
  );
  if (replaces) deleteRoutes(call, rivals.slice(0, 1));
  const key = `${formatPrefix(route.prefix)} metric ${route.metric} order ${order}`;
  call.apply([setRow(ROUTES, key, { ...route, distance, order }, call.origin)]);
}

function setHops(call: Call, { holder }: ListedRoute, nextHops: readonly Hop[]): void {
  if ('keys' in holder) call.apply(holder.keys.map((key) => setRow(ROUTES, key, { nextHops }, call.origin)));
}

function isNamedBy(route: ListedRoute, request: RouteRequest): boolean {
  const agrees = <Value>(wanted: Value | undefined, actual: Value): boolean =>
    wanted === undefined || wanted === actual;
  const sameHop = ({ via, dev }: Partial<Hop>, index: number): boolean =>
    index < route.hops.length && agrees(via, route.hops[index].via) && agrees(dev, route.hops[index].dev);
  return (
    (['type', 'proto', 'scope', 'source'] as const).every((field) => agrees(request[field], route[field])) &&
    (!request.metric || request.metric === route.metric) &&
    request.hops.every(sameHop)
  );
}

export function deleteRoute(call: Call, request: RouteRequest): void {
  const routes = routesTo(call, request.prefix);
  // Each of an IPv6 route's next hops is a route of its own.
  for (const each of routes.filter(
    ({ prefix, hops, order }) => isIpv6(prefix) && hops.length > 1 && order !== undefined,
  )) {
    const gone = each.hops.find(
      (hop) => request.hops.length === 1 && isNamedBy({ ...each, hops: [hop] }, request),
    );
    if (gone)
      return setHops(
        call,
        each,
        each.hops.filter((hop) => hop !== gone),
      );
  }
  const route = routes.find((each) => isNamedBy(each, request));
  if (!route) throw new KernelError('ESRCH');
  deleteRoutes(call, [route]);
}

export function deleteRoutes(call: Call, routes: readonly ListedRoute[]): void {
  const edits: Edit[] = [];
  for (const { prefix, holder } of routes) {
    if ('keys' in holder) {
      edits.push(...holder.keys.map((key) => deleteRow(ROUTES, key, call.origin)));
    } else if ('daemon' in holder) {
      call.kernel.routes.remove(prefix, holder.daemon);
    } else {
      const key = addressKey({ ...holder.own, dev: holder.device.name });
      const { device, own } = holder;
      if (call.node.config.row(ADDRESSES, key))
        edits.push(setRow(ADDRESSES, key, { unrouted: true }, call.origin));
      else if (isIpv4(own.address))
        call.kernel.changeAddresses(device, [own as Assigned], [{ ...(own as Assigned), unrouted: true }]);
    }
  }
  call.apply(edits);
}

function deleteTyped({ kernel, origin }: Call, routes: readonly StaticRoute[]): Edit[] {
  const gone = new Set<StaticRoute>(routes.filter(isKernelRoute));
  return [...new Set(routes.map(({ prefix }) => prefix))]
    .flatMap((prefix) => kernel.staticRoutes.entriesOf(prefix))
    .filter(([, route]) => gone.has(route))
    .map(([key]) => deleteRow(ROUTES, key, origin));
}

/** Deletes the routes that have no other device left. They do not come back with it. */
export function routesLostWith(call: Call, device: Device, family?: Family): Edit[] {
  const isDead = ({ dev = '' }: StaticHop): boolean =>
    dev === device.name || !call.kernel.interface(dev)?.enabled;
  const isLost = ({ prefix, nextHops }: StaticRoute): boolean =>
    familyOf(prefix) === (family ?? familyOf(prefix)) && nextHops.every(isDead);
  return deleteTyped(call, call.kernel.staticRoutes.byDevice.of(device.name).filter(isLost));
}

/** Deletes the routes that give packets one of these addresses. */
export function routesFrom(call: Call, addresses: ReadonlySet<Address>): Edit[] {
  const { bySource } = call.kernel.staticRoutes;
  return deleteTyped(
    call,
    [...addresses].flatMap((address) => bySource.of(address)),
  );
}

// The static route that a node lacks or has wrong, and what it would be.
import { isBare, isSlip } from '../../feature/near-miss.ts';
import { type InterfacePlan, memberNamed } from '../../feature/plan.ts';
import { type Cause, cause, guess, type QuestionOf } from '../../feature/question.ts';
import { ROUTES } from '../../feature/tables/routes.ts';
import { distancesFrom, hasLearnedBy, homeOf, mayForward, subnetAround } from '../../feature/wiring.ts';
import type { LiveNode, World } from '../../feature/world.ts';
import type { RouteChoice } from '../../net/network.ts';
import { CONNECTED, STATIC } from '../../stack/routes.ts';
import {
  type Address,
  contains,
  covers,
  DEFAULT_PREFIX,
  formatAddress,
  formatCidr,
  formatPrefix,
  isIpv4,
  lengthOf,
  networkOf,
  prefixOf,
  type Prefix,
} from '../../wire/address.ts';
import { privateBlockOf } from '../../protocols/nat/private.ts';
import { tunnelTowards } from './overlay.ts';
import { originOfAddress, originOfRoute, tunnelsTo } from './loss.ts';

/** A node's neighbour, by their two ends of a segment. */
interface Way {
  readonly near: InterfacePlan;
  readonly far: InterfacePlan;
}

/** To the neighbour that is nearest to the address, without coming back. */
function wayOn(node: LiveNode, address: Address, world: World): Way | undefined {
  const distances = distancesFrom(homeOf(address, world), world, [node.name]);
  const distance = ({ far }: Way): number => distances.get(far.node.name) ?? Infinity;
  const tunnels = tunnelsTo(address, node);
  return node.plan.interfaces
    .filter(({ name }) => !tunnels.includes(name))
    .flatMap((near) => near.segment.members.map((far) => ({ near, far })))
    .filter(
      (way) => distance(way) === 0 || (distance(way) < Infinity && mayForward(world.node(way.far.node.name))),
    )
    .sort((a, b) => distance(a) - distance(b))
    .at(0);
}

/** Of the same family as `like`. */
function assignedTo(
  { node, name }: InterfacePlan,
  like: Address,
  world: World,
): { address: Address; length: number } | undefined {
  const device = world.node(node.name).kernel?.interface(name);
  return isIpv4(like) ? device?.addresses.at(0) : device?.ipv6?.globals.at(0);
}

function describeWay({ far }: Way, like: Address, world: World): string {
  const own = assignedTo(far, like, world);
  return own ? `${formatAddress(own.address)} (${far.node.name})` : far.node.name;
}

export function wrongWay(
  { node, prefix, via }: RouteChoice,
  next: string,
  destination: Address,
  world: World,
): Cause {
  const way = wayOn(world.node(node), destination, world);
  const remedy =
    way && way.far.node.name !== next ? `; the way there is by ${describeWay(way, destination, world)}` : '';
  return guess(
    cause(
      `${node}'s static route to ${formatPrefix(prefix)} has a wrong next hop: ${formatAddress(via)} is ${next}, which leads away from it${remedy}`,
      originOfRoute(world.node(node), destination, via),
    ),
  );
}

/** A route to a prefix that is like the wanted one, and that no network has. */
function mistypedRoute({ name, config }: LiveNode, wanted: Prefix, world: World): Cause | undefined {
  const isAlike = (prefix: Prefix): boolean =>
    networkOf(prefix) === networkOf(wanted) || isSlip(formatPrefix(prefix), formatPrefix(wanted));
  const networks = [...world.nodes.values()].flatMap(({ kernel }) => kernel?.interfaces ?? []);
  const isIdle = (prefix: Prefix): boolean =>
    contains(wanted, networkOf(prefix)) || !networks.some((iface) => iface.onLink(networkOf(prefix)));
  const found = [...config.rows(ROUTES)].find(
    ([, { prefix }]) => !covers(prefix, wanted) && isAlike(prefix) && isIdle(prefix),
  );
  if (!found) return undefined;
  const [key, { prefix }] = found;
  return cause(
    `${name} has a static route to ${formatPrefix(prefix)}, where ${formatPrefix(wanted)} is probably meant`,
    config.originOf(ROUTES, key),
  );
}

/** The node is on the destination's own segment, so it needs an address there and not a route. */
function unconnected(node: LiveNode, { near }: Way, subnet: Prefix, world: World): Cause {
  const own = assignedTo(near, networkOf(subnet), world);
  const state = own ? `its address there is ${formatCidr(own)}` : 'it has no address there';
  return cause(
    `${node.name} is joined to ${formatPrefix(subnet)} by ${near.name}, but ${state}`,
    own && originOfAddress(node, own.address),
  );
}

/** The Internet has no routes to private addresses (RFC 1918), and nor has a provider to those of a home. */
function orTranslation({ far }: Way, address: Address, world: World): string {
  const outer = assignedTo(far, address, world)?.address;
  const block = privateBlockOf(address);
  if (outer === undefined || block === undefined || privateBlockOf(outer) === block) return '';
  const exits = world.node(far.node.name).kernel?.routes.active.get(DEFAULT_PREFIX)?.nextHops ?? [];
  const isBorder = privateBlockOf(outer) === undefined || exits.some(({ iface }) => iface.name === far.name);
  return isBorder ? `, or else NAT on ${far.node.name}` : '';
}

/** A router with only the routes of its own subnets may be meant to learn them as its neighbour does. */
function orProtocol(node: LiveNode, { far }: Way, address: Address, world: World): string {
  const { kernel, config } = node;
  const knowsOnlyItsOwn =
    kernel!.forwarding && kernel!.interfaces.length > 1 && config.rows(ROUTES).size === 0;
  const known = world.node(far.node.name).kernel?.routes.active;
  const protocol = known?.lookup(address)?.protocol ?? '';
  const isLearned = ['ospf', 'rip', 'bgp'].includes(protocol);
  return knowsOnlyItsOwn && isLearned && !hasLearnedBy(node, protocol)
    ? `, or to run ${protocol.toUpperCase()} with ${far.node.name}`
    : '';
}

/** No protocol can bring a route by a port that has no IPv4 address, where the neighbour has one. */
export function unaddressedPort({ node: name, address }: QuestionOf<'route'>, world: World): Cause[] {
  const node = world.node(name);
  const way = isIpv4(address) && !node.kernel?.routes.active.lookup(address) && wayOn(node, address, world);
  const beyond = way && isBare(way.near, address, world) && assignedTo(way.far, address, world);
  if (!beyond) return [];
  const subnet = formatPrefix(prefixOf(beyond.address, beyond.length));
  return [
    cause(`${name} has no address on ${way.near.name}, which joins it to ${way.far.node.name} in ${subnet}`),
  ];
}

/** What is learned through a tunnel cannot lead to its far end. So if the router outside learns nothing, a static route must. */
export function needsStaticRoute({ node: name, address }: QuestionOf<'route'>, world: World): boolean {
  const node = world.node(name);
  const way = tunnelsTo(address, node).length > 0 && wayOn(node, address, world);
  const known = way ? world.node(way.far.node.name).kernel?.routes.active.lookup(address) : undefined;
  return known?.protocol === STATIC.name || known?.protocol === CONNECTED.name;
}

export function missingRoute({ node: name, address }: QuestionOf<'route'>, world: World): Cause[] {
  const node = world.node(name);
  const subnet = subnetAround(address, world);
  const way = wayOn(node, address, world);
  if (!node.kernel || subnet === undefined || !way || node.kernel.interface(way.near.name)?.leasing)
    return [];
  const { active } = node.kernel.routes;
  const used = active.matches(address).at(0);
  const route = used === undefined ? undefined : active.get(used)!;
  const origin = route?.protocol === STATIC.name ? originOfRoute(node, address) : undefined;
  const isDiscarded = route?.nextHops.length === 0;
  if (used !== undefined && lengthOf(used) >= lengthOf(subnet) && route?.protocol !== CONNECTED.name) {
    const text = `${name}'s ${route!.protocol} route to ${formatPrefix(used)} is a blackhole`;
    return isDiscarded ? [cause(text, origin)] : [];
  }
  if (world.node(way.far.node.name).kernel?.interface(way.far.name)?.has(address))
    return [unconnected(node, way, subnet, world)];
  const onward = assignedTo(way.far, address, world)?.address;
  // The topology's own tunnels are among the ways.
  const towards = tunnelTowards(address, node, world);
  const tunnel = towards && !memberNamed(node.plan, towards.dev) ? towards : undefined;
  if (route?.nextHops.some(({ via, iface }) => (tunnel ? iface.name === tunnel.dev : via === onward)))
    return [];
  const slip = mistypedRoute(node, subnet, world);
  if (slip) return [slip];
  if (tunnel) {
    const remedy = `it needs a static route through its tunnel ${tunnel.dev}, which leads to ${tunnel.far}`;
    return [cause(`${name} has no route to ${formatPrefix(subnet)}; ${remedy}`, origin)];
  }
  const taken = used !== undefined && lengthOf(used) > 0 ? `route to ${formatPrefix(used)}` : 'default route';
  const fate = route
    ? `, so its ${taken} ${isDiscarded ? 'discards the packet' : 'takes the packet the wrong way'}`
    : '';
  const kind = route ? 'a static route' : 'a default or static route';
  return [
    cause(
      `${name} has no route to ${formatPrefix(subnet)}${fate}; it needs ${kind} via ${describeWay(way, address, world)}${orTranslation(way, address, world)}${orProtocol(node, way, address, world)}`,
      origin,
    ),
  ];
}

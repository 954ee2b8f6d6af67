// Causes in a node's gateway and next hops, and addresses that two nodes have.
import type { Loss } from '../../feature/feature.ts';
import {
  globalAddressOf,
  inSubnet,
  isRouter,
  memberNamed,
  nextHopsOf,
  type NodePlan,
  type Plan,
  type SegmentPlan,
} from '../../feature/plan.ts';
import { isBare } from '../../feature/near-miss.ts';
import { type Cause, cause, guess } from '../../feature/question.ts';
import { cite } from '../../feature/reasoning.ts';
import type { World } from '../../feature/world.ts';
import { isVirtual } from '../../protocols/vrrp/virtual.ts';
import { NO_ARP_ANSWER, NO_ROUTE, NOT_A_ROUTER } from '../../stack/events.ts';
import { STATIC } from '../../stack/routes.ts';
import { CORE } from '../../topology/yaml/settings.ts';
import {
  type Address,
  contains,
  DEFAULT_PREFIX,
  type Family,
  familyOf,
  formatAddress,
  isIpv4,
  networkOf,
  prefixOf,
  UNSPECIFIED,
} from '../../wire/address.ts';
import { formatMac } from '../../wire/ethernet.ts';
import { IPV6_DEFAULT_PREFIX, isLinkLocal } from '../../wire/ipv6-address.ts';
import { dataOf, isBridged, originOfAddress, originOfRoute } from './loss.ts';

const MOST_NAMED = 4;

/** On all of its segments, or on one. */
export function routersBeside(node: NodePlan, family: Family, only?: SegmentPlan): string {
  const members = (only ? [only] : node.interfaces.map(({ segment }) => segment))
    .flatMap((segment) => segment.members)
    .filter((member) => isRouter(member.node) && member.node !== node);
  // Where commands set the nodes up, every one is a router by its kind.
  const leading = members.filter((member) => member.node.interfaces.length > 1);
  const routers = (leading.length > 0 ? leading : members).slice(0, MOST_NAMED).map((member) => {
    const address = family === 4 ? member.address : globalAddressOf(member);
    return `${member.node.name} (${address === undefined ? `which has no fixed address on ${member.name}` : formatAddress(address)})`;
  });
  // Those of VRRP are the ones with a /32.
  const shared = members.flatMap(({ node: { otherAddresses = [] }, segment }) =>
    otherAddresses.flatMap(({ address, length }) =>
      length === 32 && familyOf(address) === family && inSubnet(segment, address)
        ? formatAddress(address)
        : [],
    ),
  );
  const virtual = shared.length > 0 ? `, with the virtual address ${[...new Set(shared)].join(' or ')}` : '';
  return routers.length > 0
    ? `the router beside it is ${routers.join(' or ')}${virtual}`
    : 'no router shares a segment with it';
}

/** A route that points at the wrong neighbour. */
export function misdirected(
  node: NodePlan,
  { via, destination, segment }: { via: Address; destination: Address; segment?: SegmentPlan },
  fault: string,
  world: World,
): Cause {
  const defaults = isRouter(node) ? [] : (node.ipv6Routes.get(IPV6_DEFAULT_PREFIX) ?? []);
  const isGateway =
    node.gateway === via || defaults.some(({ nextHops }) => nextHops.some((hop) => hop.via === via));
  const what = isGateway ? 'gateway' : 'next hop';
  return cause(
    `${node.name} has a wrong ${what}: ${formatAddress(via)} ${fault}; ${routersBeside(node, familyOf(via), segment)}`,
    originOfRoute(world.node(node.name), destination, via),
  );
}

function unusableNextHops(node: NodePlan, destination: Address, world: World): Cause[] {
  const { gateway, interfaces, kind, name, routes } = node;
  const usesDhcp = interfaces.some(({ dhcp }) => dhcp);
  if (kind === 'host' && gateway === undefined && !routes.has(DEFAULT_PREFIX) && !usesDhcp) {
    const devices = world.node(name).kernel?.interfaces ?? [];
    if (devices.length > 0 && devices.every(({ addresses }) => addresses.length === 0))
      return [cause(`${name} has no IPv4 address on ${devices.map((device) => device.name).join(' or ')}`)];
    // The destination needs no gateway, and its route went with the interface.
    if (devices.some((device) => !device.up && device.onLink(destination))) return [];
    const written = CORE.gateway.writtenIn(node);
    const origin = cite(written && world.plan.originOf(written));
    const text = `${name} has no gateway${origin}; ${routersBeside(node, 4)}`;
    // A VLAN may be what keeps the routers away, or the destination may be mistyped.
    const isAlone = interfaces.every(
      ({ segment }) => !segment.members.some((member) => isRouter(member.node)),
    );
    const isDoubtful =
      !world.ownerOf(destination) || interfaces.every(({ segment }) => isBridged(segment, world));
    return [isAlone && isDoubtful ? guess(text) : cause(text)];
  }
  return [...routes]
    .flatMap(([prefix, ranked]) => (contains(prefix, destination) ? nextHopsOf(ranked) : []))
    .flatMap((via) => {
      if (interfaces.some(({ address }) => address === via))
        return misdirected(node, { via, destination }, 'is its own address', world);
      if (interfaces.some(({ segment }) => inSubnet(segment, via))) return [];
      if (node.otherAddresses?.some((own) => contains(prefixOf(own.address, own.length), via))) return [];
      return misdirected(node, { via, destination }, 'is on none of its segments', world);
    });
}

/** A VLAN without a router, on a switch that routes between others. */
function unroutedVlan(host: NodePlan, dev: string, gateway: Address, world: World): Cause[] {
  const { segment, wire } = memberNamed(host, dev)!;
  const port = wire?.members.find(({ node }) => node.kind === 'switch');
  if (!port?.switchPort || !isRouter(port.node) || segment.members.some(({ node }) => isRouter(node)))
    return [];
  const wanted = `${host.name} looks for its gateway ${formatAddress(gateway)}`;
  return [
    cause(
      `${port.node.name} routes, but its \`vlans\` give it no address in VLAN ${port.switchPort.pvid}, where ${wanted}`,
      world.plan.originOf([...port.node.path, 'vlans']),
    ),
  ];
}

/** A router that has its subnet's first or last address is likelier to be wrong than the route that looks for it. */
function unusableNeighbors({ name: segment, members }: SegmentPlan, sender: NodePlan, world: World): Cause[] {
  return members.flatMap(({ node, name, address, length }) => {
    if (node === sender || !isRouter(node) || address === undefined || length > 30) return [];
    const live = world.node(node.name);
    const isBroadcast = live.kernel?.interface(name)?.isSubnetBroadcast(address);
    if (!isBroadcast && address !== networkOf(prefixOf(address, length))) return [];
    return cause(
      `${node.name} has a wrong address: ${formatAddress(address)} is the ${isBroadcast ? 'broadcast' : 'network'} address of ${segment}`,
      originOfAddress(live, address),
    );
  });
}

export function wrongNextHops(loss: Loss, world: World, { nodes }: Plan): Cause[] {
  const { drop, hops, destination } = loss;
  const last = hops.at(-1);
  if (drop.reason === NO_ROUTE) return unusableNextHops(nodes.get(drop.place)!, destination, world);
  // A route through the node's own address puts the destination on the link.
  if (last?.protocol === STATIC.name && last.via === UNSPECIFIED && dataOf(drop, NO_ARP_ANSWER))
    return unusableNextHops(nodes.get(last.node)!, destination, world);
  if (!last || last.via === UNSPECIFIED || isVirtual(last.via, world)) return [];
  const sender = nodes.get(last.node)!;
  const segment = memberNamed(sender, last.dev)?.segment;
  // DHCP explains the routers that it hands out.
  if (!segment || last.protocol === 'dhcp') return [];
  const blame = (fault: string): Cause[] => [
    misdirected(sender, { via: last.via, destination, segment }, fault, world),
  ];
  if (isIpv4(last.via) && world.node(last.node).kernel?.interface(last.dev)?.isSubnetBroadcast(last.via))
    return blame(`is the broadcast address of ${segment.name}`);
  if (drop.reason === NOT_A_ROUTER) {
    // If a router has the address too, the fault is the duplicate's.
    const { members } = segment;
    if (members.some(({ node, address }) => isRouter(node) && address === last.via)) return [];
    // If nothing else could route there, its `ip_forward` is at fault.
    const isOnlyWayOut =
      nodes.get(drop.place)!.interfaces.length > 1 &&
      !members.some(({ node }) => node !== sender && isRouter(node));
    return isOnlyWayOut ? [] : blame(`is the host ${drop.place}, not a router`);
  }
  const unanswered = dataOf(drop, NO_ARP_ANSWER);
  const owner = world.ownerOf(last.via);
  if (owner && isBridged(segment, world)) return [];
  if (!unanswered || owner?.plan.interfaces.some((member) => member.segment.name === segment.name)) return [];
  const unusable = unusableNeighbors(segment, sender, world);
  if (unusable.length > 0) return unusable;
  const bare = segment.members.filter((member) => isRouter(member.node) && isBare(member, last.via, world));
  if (bare.length !== 1)
    return [
      ...unroutedVlan(sender, last.dev, last.via, world),
      ...blame(`belongs to no node on ${segment.name}`),
    ];
  const wanted = `${sender.name} looks for its next hop ${formatAddress(last.via)}`;
  return [cause(`${bare[0].node.name} has no address on ${bare[0].name}, where ${wanted}`)];
}

export function duplicateAddresses(loss: Loss, world: World, plan: Plan): Cause[] {
  const wanted = new Set([loss.source, loss.destination, ...loss.hops.map(({ via }) => via)]);
  return [...plan.networks.values()].flatMap(({ name, members }) =>
    [...wanted].flatMap((address) => {
      const owners = members
        .filter(
          (member) =>
            member.address === address ||
            member.ipv6.some((own) => own.address === address && !isLinkLocal(own.address)),
        )
        .map(({ node }) => node.name);
      if (owners.length < 2) return [];
      return cause(
        `duplicate address: ${owners.join(' and ')} each have ${formatAddress(address)} on ${name}`,
        ...owners.map((owner) => originOfAddress(world.node(owner), address)),
      );
    }),
  );
}

/** A switch sends the frames for a MAC address to whichever of its owners spoke last. */
export function duplicateMacs({ hops, destination }: Loss, _: World, { nodes }: Plan): string[] {
  const last = hops.at(-1);
  if (!last) return [];
  const members = memberNamed(nodes.get(last.node)!, last.dev)?.segment.members ?? [];
  const next = last.via === UNSPECIFIED ? destination : last.via;
  const ends = members.filter(({ node, address }) => node.name === last.node || address === next);
  return ends.flatMap(({ mac, segment }) => {
    const owners = members.filter((member) => member.mac === mac).map(({ node }) => node.name);
    return owners.length > 1
      ? `duplicate MAC address: ${owners.join(' and ')} each have ${formatMac(mac)} on ${segment.name}`
      : [];
  });
}

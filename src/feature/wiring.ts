// For `why`: where the cables would let a packet go, whatever the routes say.
import { subnetOf } from '../stack/devices/device.ts';
import { type Address, contains, formatAddress, lengthOf, type Prefix } from '../wire/address.ts';
import type { Config, Origin } from './config.ts';
import { inSubnet, isRouter, type SegmentPlan, subnetsOf } from './plan.ts';
import { type Cause, cause, type QuestionOf, symptom } from './question.ts';
import { ADDRESSES } from './tables/addresses.ts';
import { ROUTES } from './tables/routes.ts';
import type { LiveNode, World } from './world.ts';

export function mayForward({ plan, kernel }: LiveNode): boolean {
  return isRouter(plan) || kernel?.forwarding === true;
}

/** How many hops each node is from the nearest of `starts`, by ways that pass none of `avoided`. */
export function distancesFrom(
  starts: readonly string[],
  world: World,
  avoided: readonly string[] = [],
): Map<string, number> {
  const distances = new Map(starts.filter((name) => !avoided.includes(name)).map((name) => [name, 0]));
  const crossed = new Set<SegmentPlan>();
  for (const [name, distance] of distances) {
    const node = world.node(name);
    if (distance > 0 && !mayForward(node)) continue;
    for (const { segment } of node.plan.interfaces) {
      if (crossed.has(segment)) continue;
      crossed.add(segment);
      for (const { node: next } of segment.members)
        if (!distances.has(next.name) && !avoided.includes(next.name)) distances.set(next.name, distance + 1);
    }
  }
  return distances;
}

/** The node that has an address, or else the routers of its subnet. */
export function homeOf(address: Address, world: World): string[] {
  const owner = world.ownerOf(address);
  if (owner) return [owner.name];
  return [...world.nodes.values()]
    .filter((node) => mayForward(node) && node.kernel?.interfaces.some((iface) => iface.onLink(address)))
    .map(({ name }) => name);
}

/** The subnet that an address is in, by the topology or else by its owner's mask. */
export function subnetAround(address: Address, world: World): Prefix | undefined {
  const network = [...world.plan.networks.values()].find((each) => inSubnet(each, address));
  if (network) return subnetsOf(network).find((subnet) => contains(subnet, address));
  const { config, kernel } = world.ownerOf(address) ?? {};
  const learned = kernel?.interfaces.flatMap(({ ipv6 }) => ipv6?.globals ?? []) ?? [];
  const own = [...(config?.rows(ADDRESSES).values() ?? []), ...learned].find(
    (each) => each.address === address,
  );
  return own && subnetOf<Address>(own);
}

/** Of these nodes, those that the cables put nearest to an address. */
export function nearestTo(address: Address, names: Iterable<string>, world: World): string[] {
  const distances = distancesFrom(homeOf(address, world), world);
  const joined = [...names].filter((name) => distances.has(name));
  const least = Math.min(...joined.map((name) => distances.get(name)!));
  return joined.filter((name) => distances.get(name) === least);
}

export function hasLearnedBy({ kernel }: LiveNode, protocol: string): boolean {
  return kernel?.routes.active.sorted().some(([, route]) => route.protocol === protocol) ?? false;
}

/** A router with a static route through its neighbour was meant to do without that neighbour's protocol. */
export function routesStaticallyBy({ config }: LiveNode, neighbor: string, world: World): boolean {
  return [...config.rows(ROUTES).values()].some(({ nextHops }) =>
    nextHops.some(({ via }) => via !== undefined && world.ownerOf(via)?.name === neighbor),
  );
}

/** For an address beyond the routers that speak a protocol with each other: why their border brings in no route. */
export function beyondDomain(
  { node, address, shortest }: QuestionOf<'route'>,
  domain: Iterable<string>,
  protocol: { readonly title: string; readonly remedy: string; originIn(config: Config): Origin | undefined },
  world: World,
): Cause[] {
  const members = new Set(domain);
  const borders = nearestTo(address, members, world);
  if (borders.includes(node)) return [];
  const routesOf = (name: string): Prefix[] => world.node(name).kernel?.routes.active.matches(address) ?? [];
  if (borders.some((name) => routesOf(name).some((prefix) => lengthOf(prefix) > 0))) return [];
  // A default route that leads back to the others, as in a stub area, is no way out.
  const leadsOut = (name: string): boolean => {
    const route = world.node(name).kernel?.routes.active.lookup(address);
    return (
      route !== undefined && !route.nextHops.some(({ via }) => members.has(world.ownerOf(via)?.name ?? ''))
    );
  };
  const exit = borders.find(leadsOut);
  if (exit !== undefined && shortest === 0)
    return [
      cause(
        `${exit} has a default route, but does not advertise it by ${protocol.title}; ${protocol.remedy}`,
        protocol.originIn(world.node(exit).config),
      ),
    ];
  return borders.slice(0, 1).map((border) =>
    symptom(
      `${border}, where ${protocol.title} ends, has no route to ${formatAddress(address)} to advertise`,
      {
        kind: 'route',
        node: border,
        address,
        shortest: routesOf(border).length > 0 ? Math.max(shortest, 1) : shortest,
      },
    ),
  );
}

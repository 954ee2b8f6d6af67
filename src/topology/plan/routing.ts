// Static routes and default gateways, with neighbours' names turned into addresses.
import type { Path } from '../../feature/document.ts';
import { addressOfNode, facing, ipv6AddressOfNode, secondaryFor } from '../../feature/peers.ts';
import {
  hasIpv4,
  hasIpv6,
  type InterfacePlan,
  isRouter,
  type NodePlan,
  type Report,
  type RoutePlan,
} from '../../feature/plan.ts';
import { virtualGatewayOf } from '../../feature/virtual-routers.ts';
import { STATIC } from '../../stack/routes.ts';
import {
  DEFAULT_PREFIX,
  formatAddress,
  formatPrefix,
  type Ipv4,
  type Ipv4Prefix,
  isIpv4,
  type Prefix,
} from '../../wire/address.ts';
import type { Via, WrittenHop } from '../yaml/address-fields.ts';
import { CORE } from '../yaml/settings.ts';
import { planIpv6Routes } from './ipv6-routing.ts';

type Nodes = ReadonlyMap<string, NodePlan>;

export function routePath(node: NodePlan, prefix: Prefix): Path {
  return CORE.routes.pathIn(node, formatPrefix(prefix));
}

function resolve(via: Via, node: NodePlan, nodes: Nodes, path: Path, report: Report): Ipv4 | undefined {
  if ('zone' in via) {
    report.error(path, `an IPv4 route needs an IPv4 next hop, not ${formatAddress(via.address)}`);
    return undefined;
  }
  if (via.node === undefined) return via.address as Ipv4;
  const neighbour = nodes.get(via.node)!;
  const address = node === neighbour ? undefined : addressOfNode(neighbour, node, ['shared']);
  if (address !== undefined) return address;
  const isNeighbour = node !== neighbour && facing(neighbour, node).length > 0;
  const fault = isNeighbour ? 'has no fixed address' : `is not a neighbour of \`${node.name}\``;
  report.error(path, `\`${neighbour.name}\` ${fault}, so it cannot be a next hop`);
  return undefined;
}

export function routesTo(
  node: NodePlan,
  prefix: Ipv4Prefix,
  hops: readonly WrittenHop[],
  nodes: Nodes,
  report: Report,
): RoutePlan[] {
  const path = routePath(node, prefix);
  const distances = [...new Set(hops.map(({ distance }) => distance))].sort((a, b) => a - b);
  return distances.map((distance) => ({
    distance,
    via: hops.flatMap((hop) =>
      hop.distance !== distance || hop.via === null
        ? []
        : (resolve(hop.via, node, nodes, path, report) ?? []),
    ),
  }));
}

const firstRouters = new WeakMap<readonly InterfacePlan[], InterfacePlan | undefined>();

/** The virtual router, or else the first router, of a host's first segment. */
function chosenGateway(host: NodePlan): Ipv4 | undefined {
  if (isRouter(host)) return undefined;
  const onlyCarries = ({ name, switchPort, address }: InterfacePlan): boolean =>
    switchPort !== undefined ||
    (address === undefined && host.interfaces.some(({ vlan }) => vlan?.parent === name));
  const first = host.interfaces.find((member) => !onlyCarries(member));
  if (first?.address === undefined) return undefined;
  const { members } = first.segment;
  if (!firstRouters.has(members)) {
    const router = members.find(({ node, address }) => isRouter(node) && address !== undefined);
    firstRouters.set(members, router);
  }
  const router = firstRouters.get(members);
  return router && (secondaryFor(router, host) ?? virtualGatewayOf(first.segment) ?? router.address);
}

export function planRoutes(
  node: NodePlan,
  nodes: Nodes,
  report: Report,
): Pick<NodePlan, 'routes' | 'gateway' | 'ipv6Routes'> {
  const routes = new Map<Ipv4Prefix, RoutePlan[]>();
  if (node.withdrawn) return { routes, gateway: undefined, ipv6Routes: planIpv6Routes(node, nodes, report) };
  const isIpv6Only = !hasIpv4(node) && hasIpv6(node);
  for (const [prefix, hops] of CORE.routes.of(node) ?? []) {
    if (isIpv4(prefix) && !(isIpv6Only && prefix === DEFAULT_PREFIX))
      routes.set(prefix, routesTo(node, prefix, hops, nodes, report));
  }
  const written = CORE.gateway.of(node);
  const named = written?.length === 0 ? null : written?.find((via) => !('zone' in via));
  let gateway: Ipv4 | undefined;
  if (named === undefined) {
    gateway = routes.has(DEFAULT_PREFIX) ? undefined : chosenGateway(node);
  } else if (named !== null) {
    const path = CORE.gateway.pathIn(node);
    if (routes.has(DEFAULT_PREFIX))
      report.error(path, 'there is a default route in `routes` too. Keep one of them.');
    const leadsToIpv6 =
      isIpv6Only && named.node !== undefined && ipv6AddressOfNode(nodes.get(named.node)!, node, ['shared']);
    if (!leadsToIpv6) gateway = resolve(named, node, nodes, path, report);
  }
  if (gateway !== undefined) routes.set(DEFAULT_PREFIX, [{ via: [gateway], distance: STATIC.distance }]);
  return { routes, gateway, ipv6Routes: planIpv6Routes(node, nodes, report) };
}

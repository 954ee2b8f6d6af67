// A node's static IPv6 routes: those that are written, and those that follow from its IPv4 ones.
import type { Path } from '../../feature/document.ts';
import { facing } from '../../feature/peers.ts';
import {
  globalAddressOf,
  type InterfacePlan,
  type Ipv6RoutePlan,
  isRouter,
  type NodePlan,
  type Report,
} from '../../feature/plan.ts';
import { twinsWithin } from '../../routing/counterparts.ts';
import { STATIC } from '../../stack/routes.ts';
import type { StaticHop } from '../../stack/static-routes.ts';
import { noSuch } from '../../text/words.ts';
import {
  DEFAULT_PREFIX,
  formatAddress,
  formatPrefix,
  type Ipv4Prefix,
  isIpv4,
  isIpv6,
  lengthOf,
} from '../../wire/address.ts';
import { IPV6_DEFAULT_PREFIX, type Ipv6Prefix, isLinkLocal } from '../../wire/ipv6-address.ts';
import type { Via, WrittenHop } from '../yaml/address-fields.ts';
import { CORE } from '../yaml/settings.ts';

type Nodes = ReadonlyMap<string, NodePlan>;

/** One route to many subnets becomes a route to each. Like the one, they yield to what a protocol finds. */
const AGGREGATE_DISTANCE = 240;

function hopTo(members: readonly InterfacePlan[]): StaticHop[] {
  const via = members.map(globalAddressOf).find(Boolean);
  return via ? [{ via }] : [];
}

class Ipv6Router {
  readonly routes = new Map<Ipv6Prefix, Ipv6RoutePlan[]>();

  constructor(
    private readonly node: NodePlan,
    private readonly nodes: Nodes,
    private readonly report: Report,
  ) {}

  /** Where a route is only mirrored, a neighbour without IPv6 is no mistake. */
  add(prefix: Ipv6Prefix, hops: readonly WrittenHop[], path: Path, isMirrored: boolean, least = 0): void {
    const distances = [...new Set(hops.map(({ distance }) => distance))].sort((a, b) => a - b);
    const routes = distances.flatMap((distance, rank) => {
      const own = hops.filter((hop) => hop.distance === distance);
      const nextHops = own.flatMap(({ via }) => (via === null ? [] : this.resolve(via, path, isMirrored)));
      if (nextHops.length === 0 && own[0].via !== null) return [];
      return { distance: Math.min(255, Math.max(distance, least + rank)), nextHops, path };
    });
    if (routes.length > 0) this.routes.set(prefix, routes);
  }

  mirror(prefix: Ipv4Prefix, hops: readonly WrittenHop[]): void {
    const path = CORE.routes.pathIn(this.node, formatPrefix(prefix));
    if (prefix === DEFAULT_PREFIX) return this.add(IPV6_DEFAULT_PREFIX, hops, path, true);
    for (const [ipv4, ipv6] of twinsWithin(this.nodes, prefix))
      this.add(ipv6, hops, path, true, ipv4 === prefix ? 0 : AGGREGATE_DISTANCE);
  }

  private resolve(via: Via, path: Path, isMirrored: boolean): StaticHop[] {
    const { node } = this;
    const refuse = (message: string): [] => {
      if (!isMirrored || node.withdrawn) this.report.error(path, message);
      return [];
    };
    if (via.node !== undefined) {
      const shared = via.node === node.name ? [] : facing(this.nodes.get(via.node)!, node);
      const fault =
        shared.length > 0 ? 'has no fixed IPv6 address' : `is not a neighbour of \`${node.name}\``;
      return hopTo(shared).length > 0
        ? hopTo(shared)
        : refuse(`\`${via.node}\` ${fault}, so it cannot be a next hop`);
    }
    if (!('zone' in via)) {
      if (!isMirrored)
        return refuse(`an IPv6 route needs an IPv6 next hop, not ${formatAddress(via.address)}`);
      const hasIt = ({ addresses, withdrawn = addresses }: InterfacePlan): boolean =>
        withdrawn.some(({ address }) => address === via.address);
      return hopTo(node.interfaces.flatMap(({ segment }) => segment.members.find(hasIt) ?? []));
    }
    const { address, zone } = via;
    const devices = node.interfaces.map(({ name }) => name);
    if (zone !== undefined)
      return devices.includes(zone)
        ? [{ via: address, dev: zone }]
        : refuse(noSuch('interface', zone, devices));
    if (!isLinkLocal(address)) return [{ via: address }];
    if (devices.length === 1) return [{ via: address, dev: devices[0] }];
    return refuse(
      `a link-local next hop needs its interface, as in \`${formatAddress(address)}%${devices.at(0) ?? 'eth0'}\``,
    );
  }
}

const firstRouters = new WeakMap<readonly InterfacePlan[], StaticHop[]>();

/** The first router of a host's first IPv6 segment, unless the host waits for routers to advertise themselves. */
function chosenGateway(host: NodePlan): StaticHop[] {
  const first = host.interfaces.find((member) => member.slaac || globalAddressOf(member));
  if (isRouter(host) || !first || first.slaac) return [];
  const { members } = first.segment;
  if (!firstRouters.has(members))
    firstRouters.set(members, hopTo(members.filter(({ node }) => isRouter(node))));
  return firstRouters.get(members)!;
}

export function planIpv6Routes(node: NodePlan, nodes: Nodes, report: Report): NodePlan['ipv6Routes'] {
  const router = new Ipv6Router(node, nodes, report);
  const written = [...(CORE.routes.of(node) ?? [])];
  const hasAddress = node.interfaces.some((member) => member.ipv6.length > 0 || member.slaac);
  // The longest prefix comes last, and so wins.
  for (const [prefix, hops] of hasAddress ? written.toSorted(([a], [b]) => lengthOf(a) - lengthOf(b)) : [])
    if (isIpv4(prefix)) router.mirror(prefix, hops);
  for (const [prefix, hops] of written)
    if (isIpv6(prefix)) router.add(prefix, hops, CORE.routes.pathIn(node, formatPrefix(prefix)), false);
  const named = CORE.gateway.of(node);
  const path = CORE.gateway.pathIn(node);
  const { distance } = STATIC;
  const own = named?.find((via) => 'zone' in via);
  if (own && written.some(([prefix]) => prefix === IPV6_DEFAULT_PREFIX))
    report.error(path, 'there is a default route in `routes` too. Keep one of them.');
  if (own) router.add(IPV6_DEFAULT_PREFIX, [{ via: own, distance }], path, false);
  if (router.routes.has(IPV6_DEFAULT_PREFIX) || named?.length === 0) return router.routes;
  if (named && node.interfaces.some(globalAddressOf))
    router.add(IPV6_DEFAULT_PREFIX, [{ via: named[0], distance }], path, true);
  const nextHops = chosenGateway(node);
  if (!router.routes.has(IPV6_DEFAULT_PREFIX) && nextHops.length > 0)
    router.routes.set(IPV6_DEFAULT_PREFIX, [{ distance, nextHops, path: undefined }]);
  return router.routes;
}

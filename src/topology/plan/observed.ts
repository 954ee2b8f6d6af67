// A plan with the addresses and routes that the nodes really have. What only looks at a lab, such as `validate`
// and the map, can then treat one that Linux's commands have set up like one that YAML has.
import type { Config, Origin } from '../../feature/config.ts';
import type { Path } from '../../feature/document.ts';
import {
  type InterfacePlan,
  type Ipv6RoutePlan,
  isRouter,
  memberNamed,
  type NodePlan,
  type Plan,
  type RoutePlan,
  type SegmentPlan,
} from '../../feature/plan.ts';
import {
  ADDRESSES,
  addressesByDevice,
  addressKey,
  ipv6AddressesByDevice,
} from '../../feature/tables/addresses.ts';
import { DEVICES, LOOPBACK } from '../../feature/tables/devices.ts';
import { ROUTES } from '../../feature/tables/routes.ts';
import { IP_FORWARD, SYSCTLS } from '../../feature/tables/sysctls.ts';
import type { LiveNode, World } from '../../feature/world.ts';
import { VIRTUAL_ROUTERS } from '../../protocols/vrrp/tables.ts';
import { addTo } from '../../sim/group-by.ts';
import { type Assigned, subnetOf } from '../../stack/devices/device.ts';
import {
  type Address,
  DEFAULT_PREFIX,
  type Ipv4Prefix,
  isIpv4,
  type PrefixOf,
  UNSPECIFIED,
} from '../../wire/address.ts';
import { type Ipv6Prefix, isLinkLocal } from '../../wire/ipv6-address.ts';
import { routePath } from './routing.ts';

type Mutable<Type> = { -readonly [Key in keyof Type]: Type[Key] };

function routesOf(
  config: Config,
  note: (prefix: Ipv4Prefix, origin?: Origin) => void,
): Map<Ipv4Prefix, RoutePlan[]> {
  const routes = new Map<Ipv4Prefix, RoutePlan[]>();
  for (const [key, { prefix, nextHops, distance }] of config.rows(ROUTES)) {
    const via = nextHops.map((hop) => hop.via).filter(isIpv4);
    if (!isIpv4(prefix) || via.includes(UNSPECIFIED)) continue;
    addTo(routes, prefix, { via, distance });
    note(prefix, config.originOf(ROUTES, key));
  }
  return routes;
}

function ipv6RoutesOf(
  plan: NodePlan,
  config: Config,
  note: (path: Path, origin?: Origin) => void,
): NodePlan['ipv6Routes'] {
  const routes = new Map<Ipv6Prefix, Ipv6RoutePlan[]>();
  for (const [key, { prefix, nextHops, distance }] of config.rows(ROUTES)) {
    if (isIpv4(prefix)) continue;
    const path = plan.ipv6Routes.get(prefix)?.[0].path ?? routePath(plan, prefix);
    addTo(routes, prefix, { nextHops, distance, path });
    if (!plan.ipv6Routes.has(prefix)) note(path, config.originOf(ROUTES, key));
  }
  return routes;
}

/** The one that most members are in, and among equals the first's. */
function commonSubnet<Kind extends Address>(
  addresses: readonly Assigned<Kind>[],
): PrefixOf<Kind> | undefined {
  const votes = new Map<PrefixOf<Kind>, number>();
  for (const subnet of addresses.map(subnetOf)) votes.set(subnet, (votes.get(subnet) ?? 0) + 1);
  return [...votes].sort((a, b) => b[1] - a[1]).at(0)?.[0];
}

class Observation {
  readonly nodes = new Map<string, NodePlan>();
  readonly members = new Map<InterfacePlan, Mutable<InterfacePlan>>();
  readonly origins = new Map<string, Origin | undefined>();

  addNode({ name, plan, config, kernel }: LiveNode): void {
    const addresses = addressesByDevice(config);
    const loopbacks = addresses.get(LOOPBACK) ?? [];
    const ipv6 = ipv6AddressesByDevice(config);
    const routes = routesOf(config, (prefix, origin) => this.note(routePath(plan, prefix), origin));
    const forwards = config.row(SYSCTLS, IP_FORWARD)?.value === '1';
    const node: Mutable<NodePlan> = {
      ...plan,
      kind: forwards && plan.kind === 'host' && plan.interfaces.length > 1 ? 'router' : plan.kind,
      loopbacks,
      loopback: loopbacks.at(0)?.address,
      otherAddresses: [
        ...[...addresses].flatMap(([dev, own]) => (dev === LOOPBACK || memberNamed(plan, dev) ? [] : own)),
        ...[...config.rows(VIRTUAL_ROUTERS).values()].flatMap((row) =>
          row.addresses.map(({ address }) => ({ address, length: 32 })),
        ),
      ],
      routes,
      ipv6Loopbacks: ipv6.get(LOOPBACK) ?? [],
      ipv6Routes: ipv6RoutesOf(plan, config, (path, origin) => this.note(path, origin)),
      gateway:
        !isRouter(plan) && (plan.gateway !== undefined || !plan.routes.has(DEFAULT_PREFIX))
          ? routes.get(DEFAULT_PREFIX)?.[0].via.at(0)
          : undefined,
    };
    this.note([...plan.path, 'gateway'], this.origins.get(JSON.stringify(routePath(plan, DEFAULT_PREFIX))));
    node.interfaces = plan.interfaces.map((planned) => {
      const { mac, mtu } = config.row(DEVICES, planned.name) ?? planned;
      const own = addresses.get(planned.name) ?? [];
      const { address, length = planned.length } = own.at(0) ?? {};
      const dhcp = kernel?.interface(planned.name)?.leasing ?? planned.dhcp;
      const member = {
        ...planned,
        node,
        addresses: own,
        ipv6: ipv6.get(planned.name) ?? [],
        address,
        length,
        dhcp,
        mac,
        mtu,
      };
      const first = own.at(0) ?? member.ipv6.at(0);
      if (first) this.note([...planned.path, 'ip'], config.originOf(ADDRESSES, addressKey(first)));
      this.members.set(planned, member);
      return member;
    });
    this.nodes.set(name, node);
  }

  segment(planned: SegmentPlan): SegmentPlan {
    const members = planned.members.map((member) => this.members.get(member)!);
    const own = members.filter((member) => member.segment === planned);
    const globals = own.flatMap(({ ipv6 }) => ipv6).filter(({ address }) => !isLinkLocal(address));
    const segment = {
      ...planned,
      members,
      subnet: planned.subnet ?? commonSubnet(own.flatMap(({ addresses }) => addresses)),
      ipv6Subnet: planned.ipv6Subnet ?? commonSubnet(globals),
    };
    for (const member of members) {
      if (member.segment === planned) member.segment = segment;
      if (member.wire === planned) member.wire = segment;
    }
    return segment;
  }

  private note(path: Path, origin: Origin | undefined): void {
    this.origins.set(JSON.stringify(path), origin);
  }
}

/** It takes time in proportion to the whole lab, so it is for one look, not for each packet. */
export function observedPlan({ plan, nodes }: Pick<World, 'plan' | 'nodes'>): Plan {
  const observation = new Observation();
  for (const node of nodes.values()) observation.addNode(node);
  const segments = new Map(
    Array.from(plan.segments, ([name, segment]) => [name, observation.segment(segment)]),
  );
  // A segment that commands have put on a bridge is only part of a network.
  const isWhole = ({ members }: SegmentPlan): boolean =>
    members.every(({ node, name }) => nodes.get(node.name)!.config.row(DEVICES, name)?.master === undefined);
  const networks = [...plan.networks.values()]
    .filter(isWhole)
    .map((network) => [network.name, segments.get(network.name) ?? observation.segment(network)] as const);
  return {
    ...plan,
    nodes: observation.nodes,
    segments,
    networks: new Map(networks),
    warnings: [],
    originOf: (path) => observation.origins.get(JSON.stringify(path)) ?? plan.originOf(path),
  };
}

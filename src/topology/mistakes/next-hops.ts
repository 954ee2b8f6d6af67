// Gateways and static routes that point at nothing, or at a node that will not forward, in either family.
import { hasLinuxDefaults } from '../../feature/defaults.ts';
import type { Path } from '../../feature/document.ts';
import {
  addressesIn,
  type InterfacePlan,
  isRouter,
  nextHopsOf,
  type NodePlan,
  type Plan,
  type SegmentPlan,
  subnetIn,
  type Warner,
} from '../../feature/plan.ts';
import { virtualRoutersOf } from '../../feature/virtual-routers.ts';
import { groupBy } from '../../sim/group-by.ts';
import { subnetOf } from '../../stack/devices/device.ts';
import {
  type Address,
  bitsOf,
  contains,
  DEFAULT_PREFIX,
  type Family,
  familyOf,
  formatAddress,
  formatPrefix,
  isIpv4,
  isIpv6,
  lengthOf,
  type Prefix,
  prefixOf,
} from '../../wire/address.ts';
import { routePath } from '../plan/routing.ts';
import { CORE } from '../yaml/settings.ts';

const ROUTING_PROTOCOLS = ['ospf', 'bgp', 'rip'];

interface Hop {
  readonly prefix: Prefix;
  readonly via: Address;
  /** Where it is written. A gateway has none of its own. */
  readonly path?: Path;
}

/** Those that name their device, and IPv6's automatic gateways, cannot be wrong in these ways. */
function* hopsOf(node: NodePlan): Generator<Hop> {
  for (const [prefix, routes] of node.routes) {
    const isGateway = prefix === DEFAULT_PREFIX && node.gateway !== undefined;
    for (const via of nextHopsOf(routes))
      yield { prefix, via, path: isGateway ? undefined : routePath(node, prefix) };
  }
  for (const [prefix, routes] of node.ipv6Routes) {
    for (const { nextHops, path } of routes) {
      for (const { via, dev } of nextHops)
        if (path && isIpv6(via) && dev === undefined) yield { prefix, via, path };
    }
  }
}

/** Of the segments whose subnet, as the node has it, holds the address: the one with the longest prefix. */
function segmentHolding(address: Address, { interfaces }: NodePlan): SegmentPlan | undefined {
  const family = familyOf(address);
  let best: { segment: SegmentPlan; length: number } | undefined;
  for (const member of interfaces) {
    const { segment } = member;
    const own = addressesIn(member, family);
    for (const subnet of own.length > 0 ? own.map(subnetOf) : [subnetIn(segment, family)]) {
      if (subnet !== undefined && contains(subnet, address) && lengthOf(subnet) >= (best?.length ?? 0))
        best = { segment, length: lengthOf(subnet) };
    }
  }
  return best?.segment;
}

/** Whether another route, written or learned, may lead to the next hop. */
function mayBeRecursive(node: NodePlan, { prefix, via }: Hop): boolean {
  if (ROUTING_PROTOCOLS.some((key) => node.settings[key])) return true;
  if (isIpv6(via) && node.interfaces.some(({ slaac }) => slaac)) return true;
  const routes: ReadonlyMap<Prefix, unknown> = isIpv4(via) ? node.routes : node.ipv6Routes;
  for (let length = bitsOf(via); length > 0; length--) {
    const holding = prefixOf(via, length);
    if (holding !== prefix && routes.has(holding)) return true;
  }
  return false;
}

function loopbacksOf({ loopbacks, ipv6Loopbacks }: NodePlan): Address[] {
  return [...loopbacks, ...ipv6Loopbacks].map(({ address }) => address);
}

/** Whether it may come to have an address that the plan does not show. */
function mayGainAddress(member: InterfacePlan, family: Family): boolean {
  const { settings, otherAddresses } = member.node;
  // Of what commands add on other devices, an observed plan knows only IPv4's.
  const isKnown = family === 4 && otherAddresses !== undefined;
  return addressesIn(member, family).length === 0 || ('startup' in settings && !isKnown);
}

/** Who has each address. */
export class Owners {
  private readonly members: Map<Address, { member: InterfacePlan }[]>;
  /** Those on devices that are no members. */
  private readonly others: ReadonlySet<Address>;

  constructor(private readonly plan: Plan) {
    const nodes = [...plan.nodes.values()];
    const held = nodes
      .flatMap(({ interfaces }) => interfaces)
      .flatMap((member) => [...member.addresses, ...member.ipv6].map(({ address }) => ({ address, member })));
    this.members = groupBy(held, ({ address }): Address => address);
    this.others = new Set(
      nodes.flatMap(({ otherAddresses = [] }) => otherAddresses).map(({ address }) => address),
    );
  }

  of(address: Address): InterfacePlan[] {
    return this.members.get(address)?.map(({ member }) => member) ?? [];
  }

  checkNextHops(node: NodePlan, report: Warner): void {
    for (const hop of hopsOf(node)) {
      const fault = this.faultOf(node, hop);
      if (!fault) continue;
      const what = hop.path ? `the next hop to ${formatPrefix(hop.prefix)}` : 'the gateway';
      const message = `${what} of \`${node.name}\`, ${formatAddress(hop.via)}, ${fault}`;
      report.warn(hop.path ?? CORE.gateway.pathIn(node), message);
    }
  }

  private faultOf(node: NodePlan, hop: Hop): string | undefined {
    const { prefix, via } = hop;
    const members = this.of(via);
    if (loopbacksOf(node).includes(via) || members.some((member) => member.node === node))
      return 'is its own address';
    if (node.otherAddresses?.some((own) => contains(subnetOf(own), via))) return undefined;
    const segment = segmentHolding(via, node);
    if (!segment) return mayBeRecursive(node, hop) ? undefined : 'is on none of its subnets';
    const owner = members.find((member) => member.segment === segment)?.node;
    if (!owner)
      return this.mayAppear(via, segment) ? undefined : `is no one's address on \`${segment.name}\``;
    const isMeant =
      isRouter(owner) ||
      hasLinuxDefaults(this.plan) ||
      loopbacksOf(owner).some((address) => contains(prefix, address));
    return isMeant ? undefined : `is the host \`${owner.name}\`, which does not forward`;
  }

  private mayAppear(address: Address, segment: SegmentPlan): boolean {
    return (
      this.others.has(address) ||
      virtualRoutersOf(segment).some((each) => each.address === address) ||
      segment.members.some((member) => mayGainAddress(member, familyOf(address)))
    );
  }
}

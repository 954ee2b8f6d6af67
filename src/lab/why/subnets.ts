// Addresses and masks that do not fit their segment, in either family.
import type { Loss } from '../../feature/feature.ts';
import {
  addressesIn,
  inSubnet,
  type InterfacePlan,
  memberNamed,
  type Plan,
  type SegmentPlan,
  subnetIn,
} from '../../feature/plan.ts';
import { type Cause, cause } from '../../feature/question.ts';
import { cite } from '../../feature/reasoning.ts';
import { ROUTES } from '../../feature/tables/routes.ts';
import { subnetAround } from '../../feature/wiring.ts';
import type { LiveNode, World } from '../../feature/world.ts';
import { accessPortOf } from '../../protocols/switching/show/explain.ts';
import { groupBy } from '../../sim/group-by.ts';
import { type Assigned, subnetOf } from '../../stack/devices/device.ts';
import { NO_ROUTE } from '../../stack/events.ts';
import {
  type Address,
  contains,
  familyOf,
  formatAddress,
  formatCidr,
  formatPrefix,
  hostPrefixOf,
  isIpv4,
  lengthOf,
  type Prefix,
  UNSPECIFIED,
} from '../../wire/address.ts';
import { memberHolding, nodesOnTheWay, originOfAddress } from './loss.ts';

interface Holder {
  readonly name: string;
  readonly own: Assigned<Address>;
}

/** Its address of the same family as `like`, if it has just one. */
function holderOf(member: InterfacePlan, like: Address): Holder | undefined {
  const all = addressesIn(member, familyOf(like));
  return all.length === 1 ? { name: member.node.name, own: all[0] } : undefined;
}

/** How often the question and the static routes count on a subnet. */
function mentionsOf(subnet: Prefix, destination: Address, world: World): number {
  const routes = [...world.nodes.values()].flatMap(({ config }) => [...config.rows(ROUTES).values()]);
  const relying = routes.filter(
    ({ prefix, nextHops }) => prefix === subnet || nextHops.some(({ via }) => contains(subnet, via)),
  );
  return relying.length + Number(contains(subnet, destination));
}

function isUsedElsewhere(subnet: Prefix, { name }: SegmentPlan, world: World): boolean {
  const others = [...world.plan.networks.values()].filter((segment) => segment.name !== name);
  return others
    .flatMap(({ members }) => members)
    .flatMap((member) => world.node(member.node.name).kernel?.interface(member.name) ?? [])
    .flatMap(({ addresses, ipv6 }) => [...addresses, ...(ipv6?.globals ?? [])])
    .some(({ address }) => contains(subnet, address));
}

/** Where no subnet is written, the members' addresses vote. Each of these has a subnet that is as likely as any. */
function witnessesOn(segment: SegmentPlan, destination: Address, world: World): Holder[] {
  const all = segment.members.flatMap((member) => holderOf(member, destination) ?? []);
  // `ip address add` makes a subnet of one address if the mask is left out.
  const holders = all.filter(({ own }) => subnetOf(own) !== hostPrefixOf(own.address));
  const camps = [...groupBy(holders, ({ own }) => subnetOf(own)).values()];
  const most = Math.max(...camps.map((camp) => camp.length));
  const tied = camps.filter((camp) => camp.length === most).map(([first]) => first);
  if (tied.length < 2) return tied;
  const scores = tied.map(({ own }) =>
    isUsedElsewhere(subnetOf(own), segment, world) ? -1 : mentionsOf(subnetOf(own), destination, world),
  );
  return tied.filter((_, index) => scores[index] === Math.max(...scores));
}

function describe({ name, own }: Holder, world: World): string {
  return `${name} has ${formatCidr(own)}${cite(originOfAddress(world.node(name), own.address))}`;
}

/** An address that suits another VLAN is likelier to be right than the port is. */
function wrongVlan(
  { node, name: dev, segment }: InterfacePlan,
  { name, own }: Holder,
  world: World,
): string | undefined {
  const port = accessPortOf({ node: world.node(node.name), dev }, world);
  const home = [...world.plan.networks.values()].find(
    (each) => !world.segments.has(each.name) && inSubnet(each, own.address),
  );
  if (!port || !home) return undefined;
  return `${name} is in ${segment.name}, but its address ${formatCidr(own)} belongs in ${home.name}${port}`;
}

/** Whether another node on the member's segment has a subnet that holds the address. */
function suits({ segment, node }: InterfacePlan, address: Address): boolean {
  return isInSubnetOfAny({ members: segment.members.filter((other) => other.node !== node) }, address);
}

/** A node on the segment whose address there belongs on another of its ports, and the other way round. */
function swappedPorts({ members }: SegmentPlan, like: Address, world: World): Cause[] {
  return members.flatMap((member) => {
    const here = holderOf(member, like)?.own;
    if (!here || member.node.interfaces.length < 2 || suits(member, here.address)) return [];
    const { name, interfaces } = member.node;
    return interfaces.flatMap((other) => {
      const there = holderOf(other, like)?.own;
      if (!there || !suits(member, there.address) || !suits(other, here.address)) return [];
      const [one, two] = [
        `${formatCidr(here)} belongs on ${other.name}`,
        `${formatCidr(there)} belongs on ${member.name}`,
      ].sort();
      const origins = [here, there].map(({ address }) => originOfAddress(world.node(name), address));
      return cause(`${name} has swapped the addresses of two ports: ${one}, and ${two}`, ...origins);
    });
  });
}

/** `judged` are the addresses that it must put on the right side of its mask. */
function misfit(
  member: InterfacePlan,
  destination: Address,
  judged: readonly Address[],
  world: World,
): Cause[] {
  const { segment } = member;
  const holder = holderOf(member, destination);
  const planned = world.plan.networks.get(segment.name);
  const written = planned && subnetIn(planned, familyOf(destination));
  if (!holder || subnetOf(holder.own) === written) return [];
  const { name, own } = holder;
  const witnesses = written === undefined ? witnessesOn(segment, destination, world) : [];
  const witness = witnesses.find((each) => subnetOf(each.own) !== subnetOf(own));
  const subnet = written ?? (witness && subnetOf(witness.own));
  if (subnet === undefined) return [];
  const isOutside = !contains(subnet, own.address);
  const misjudged = judged.find((address) => contains(subnetOf(own), address) !== contains(subnet, address));
  if (!isOutside && misjudged === undefined) return [];
  const misplaced = isOutside && wrongVlan(member, holder, world);
  if (misplaced) return [cause(misplaced)];
  const swapped = swappedPorts(segment, destination, world);
  if (swapped.length > 0) return swapped;
  if (witnesses.length > 1) {
    const sides = witnesses.map((each) => describe(each, world)).join(', but ');
    return [cause(`the addresses and masks on ${segment.name} make different subnets: ${sides}`)];
  }
  const origin = originOfAddress(world.node(name), own.address);
  const wanted = formatPrefix(subnet) + (witness ? ` by ${witness.name}'s address` : '');
  if (isOutside)
    return [
      cause(
        `${name} has a wrong address: ${formatCidr(own)} is outside ${segment.name}, which is ${wanted}`,
        origin,
      ),
    ];
  const setting = isIpv4(destination) ? 'mask' : 'prefix length';
  const belief = own.length < lengthOf(subnet) ? 'is on its own link' : 'is not on its own link';
  return [
    cause(
      `${name} has a wrong ${setting}: it is ${formatCidr(own)}, but ${segment.name} is ${wanted}, so it thinks that ${formatAddress(misjudged!)} ${belief}`,
      origin,
    ),
  ];
}

/** The node's subnet takes in another segment's, so it asks for that segment's addresses on its own link. */
export function shortMask(
  node: LiveNode,
  { address, dev }: { address: Address; dev: string },
  world: World,
): Cause | undefined {
  const device = node.kernel?.interface(dev);
  const assigned: Assigned<Address>[] = [...(device?.addresses ?? []), ...(device?.ipv6?.globals ?? [])];
  const own = assigned.find((each) => contains(subnetOf(each), address));
  const owner = world.ownerOf(address);
  const home = owner && memberHolding(owner, address);
  const theirs = home && holderOf(home, address)?.own;
  const subnet = theirs ? subnetOf(theirs) : subnetAround(address, world);
  if (!own || subnet === undefined || contains(subnet, own.address)) return undefined;
  const setting = isIpv4(address) ? 'mask' : 'prefix length';
  return cause(
    `${node.name}'s ${setting} on ${dev} is too short: ${formatCidr(own)} takes in ${formatPrefix(subnet)}, where ${owner!.name} is, so it thinks that ${formatAddress(address)} is on its own link`,
    originOfAddress(node, own.address),
  );
}

function isInSubnetOfAny({ members }: Pick<SegmentPlan, 'members'>, address: Address): boolean {
  const holders = members.flatMap((member) => holderOf(member, address) ?? []);
  return holders.some(({ own }) => contains(subnetOf(own), address));
}

function routersOn({ members }: SegmentPlan, like: Address): Address[] {
  return members
    .filter(({ node }) => node.interfaces.length > 1)
    .flatMap((member) => holderOf(member, like)?.own.address ?? []);
}

/** A mask matters when it puts the destination, or the gateway, on the wrong side. */
export function wrongMasks(loss: Loss, world: World, { nodes, networks }: Plan): Cause[] {
  const { destination } = loss;
  const owner = world.ownerOf(destination);
  // If no node has the address, one on its segment may have been meant to.
  const homes = owner
    ? []
    : [...networks.values()].filter(
        (each) => inSubnet(each, destination) || isInSubnetOfAny(each, destination),
      );
  const suspects = owner ? nodes.get(owner.name)!.interfaces : homes.flatMap(({ members }) => members);
  const ofSenders = nodesOnTheWay(loss, world).flatMap(({ name }) => {
    const { interfaces, gateway } = nodes.get(name)!;
    const judged = gateway !== undefined && isIpv4(destination) ? [destination, gateway] : [destination];
    // Linux refuses a gateway that the mask leaves out.
    const isStranded = loss.drop.reason === NO_ROUTE && loss.drop.place === name && interfaces.length === 1;
    const routers = isStranded && gateway === undefined ? routersOn(interfaces[0].segment, destination) : [];
    return interfaces.flatMap((member) => misfit(member, destination, [...judged, ...routers], world));
  });
  // So may a neighbour have been meant to have the next hop.
  const last = loss.hops.at(-1);
  const isVacant = last && last.via !== UNSPECIFIED && !world.ownerOf(last.via);
  const beside = (isVacant && memberNamed(nodes.get(last.node)!, last.dev)?.segment.members) || [];
  const routers = beside.filter(({ node }) => node.interfaces.length > 1);
  return [
    ...ofSenders,
    ...[...suspects, ...routers].flatMap((member) => misfit(member, destination, [], world)),
  ];
}

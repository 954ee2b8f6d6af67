// How a node's name becomes an address, and the servers that a configuration gives by either.
import { addTo } from '../sim/group-by.ts';
import { subnetOf } from '../stack/devices/device.ts';
import { type Address, contains, type Ipv4, isIpv4, parseAddress, parseIp } from '../wire/address.ts';
import type { Ipv6 } from '../wire/ipv6-address.ts';
import type { Path } from './document.ts';
import { type Field, listOf, nodeName, Refusal, scalar } from './fields.ts';
import {
  globalAddressOf,
  hasIpv4,
  hasIpv6,
  type InterfacePlan,
  type NodePlan,
  type Plan,
  type Report,
} from './plan.ts';

/** Tagged, since an IPv6 address is a string too. */
export type Peer =
  | { readonly node: string; readonly address?: never }
  | { readonly address: Address; readonly node?: never };

export function peers(): Field<Peer[]> {
  return peersBy(parseAddress, 'an IPv4 address');
}

export function anyPeers(): Field<Peer[]> {
  return peersBy(parseIp, 'an address');
}

function peersBy(read: (text: string) => Address | undefined, what: string): Field<Peer[]> {
  const node = nodeName();
  const parse = (written: string): Peer | Refusal | undefined => {
    const named = node.safeParse(written);
    const address = read(written.trim());
    if (address !== undefined) return { address };
    if (named.success) return { node: named.data };
    return /^[\d.]+$|:/.test(written) ? undefined : new Refusal(named.error.issues[0].message);
  };
  return listOf(scalar(`a node's name or ${what}`, parse));
}

/** Between two nodes that both have more interfaces than this, as large ASes do, an index beats a search. */
const FEW_INTERFACES = 8;
const indexes = new WeakMap<NodePlan, Map<string, InterfacePlan[]>>();

function interfacesByNeighbour(node: NodePlan): Map<string, InterfacePlan[]> {
  const known = indexes.get(node);
  if (known) return known;
  const index = new Map<string, InterfacePlan[]>();
  for (const own of node.interfaces) {
    for (const { node: other } of own.segment.members.filter((member) => member !== own))
      addTo(index, other.name, own);
  }
  indexes.set(node, index);
  return index;
}

/** A node's interfaces on the segments that it shares with another. Starting from the one with fewer keeps a star linear. */
export function facing(node: NodePlan, other: NodePlan): readonly InterfacePlan[] {
  if (Math.min(node.interfaces.length, other.interfaces.length) > FEW_INTERFACES && node !== other)
    return interfacesByNeighbour(node).get(other.name) ?? [];
  if (node.interfaces.length > other.interfaces.length) {
    return other.interfaces.flatMap(({ segment }) =>
      segment.members.filter((member) => member.node === node),
    );
  }
  return node.interfaces.filter(({ segment }) => other.interfaces.some((own) => own.segment === segment));
}

/** One of a node's addresses: its loopback, one on a segment that it shares with the asker, or its first. */
type Preference = 'loopback' | 'shared' | 'first';

/** A further address of a port, for a neighbour that is on that address's subnet and not on the primary one's. */
export function secondaryFor({ addresses, segment }: InterfacePlan, asker: NodePlan): Ipv4 | undefined {
  if (addresses.length < 2) return undefined;
  const subnets = asker.interfaces
    .flatMap((own) => (own.segment === segment ? own.addresses : []))
    .map(subnetOf);
  const index = addresses.findIndex(({ address }) => subnets.some((subnet) => contains(subnet, address)));
  return index > 0 ? addresses[index].address : undefined;
}

function membersFor(
  preference: Preference,
  node: NodePlan,
  asker: NodePlan | undefined,
): readonly InterfacePlan[] {
  return preference === 'first' ? node.interfaces : asker ? facing(node, asker) : [];
}

/** The address that a node's name stands for: that of the first preference that it can meet. */
export function addressOfNode(
  node: NodePlan,
  asker: NodePlan | undefined,
  preferences: readonly Preference[],
  addressOn = (member: InterfacePlan): Ipv4 | undefined => member.address,
): Ipv4 | undefined {
  for (const preference of preferences) {
    if (preference === 'loopback') {
      if (node.loopback !== undefined) return node.loopback;
      continue;
    }
    const member = membersFor(preference, node, asker).find((each) => addressOn(each) !== undefined);
    if (member) return (asker && secondaryFor(member, asker)) ?? addressOn(member);
  }
  return undefined;
}

/** The same for IPv6. */
export function ipv6AddressOfNode(
  node: NodePlan,
  asker: NodePlan | undefined,
  preferences: readonly Preference[] = ['loopback', 'shared', 'first'],
  addressOn: (member: InterfacePlan) => Ipv6 | undefined = globalAddressOf,
): Ipv6 | undefined {
  for (const preference of preferences) {
    const address =
      preference === 'loopback'
        ? node.ipv6Loopbacks.at(0)?.address
        : membersFor(preference, node, asker).map(addressOn).find(Boolean);
    if (address) return address;
  }
  return undefined;
}

/** The address by which a server is known. */
export function fixedAddressOf(node: NodePlan, asker?: NodePlan): Ipv4 | undefined {
  return addressOfNode(node, asker, ['loopback', 'shared', 'first']);
}

/** Every address that the file gives a node. */
export function fixedAddressesOf({ interfaces, loopbacks }: NodePlan): Ipv4[] {
  return [...interfaces.flatMap(({ addresses }) => addresses), ...loopbacks].map(({ address }) => address);
}

export function byName(nodes: readonly string[] = []): Peer[] {
  return nodes.map((node) => ({ node }));
}

export function peerAddresses(list: readonly Peer[], plan: Plan, asker?: NodePlan): Ipv4[] {
  return list
    .flatMap((peer) => peer.address ?? fixedAddressOf(plan.nodes.get(peer.node)!, asker) ?? [])
    .filter(isIpv4);
}

/** The same in either family. A node is known by its IPv4 address, unless it or the asker has only IPv6. */
export function anyPeerAddresses(list: readonly Peer[], plan: Plan, asker?: NodePlan): Address[] {
  return list.flatMap((peer): Address | Address[] => {
    if (peer.address !== undefined) return peer.address;
    const node = plan.nodes.get(peer.node)!;
    const ipv4 = fixedAddressOf(node, asker);
    const lacksIpv4 = asker && !hasIpv4(asker) && hasIpv6(asker);
    return (lacksIpv4 ? undefined : ipv4) ?? ipv6AddressOfNode(node, asker) ?? ipv4 ?? [];
  });
}

/** Whether the peer is this node, by its name or by one of its addresses. */
export function isPeer(peer: Peer, node: NodePlan): boolean {
  const ipv6 = [...node.interfaces.flatMap((member) => member.ipv6), ...node.ipv6Loopbacks].map(
    ({ address }) => address,
  );
  return (
    peer.node === node.name ||
    [...fixedAddressesOf(node), ...ipv6].some((address) => address === peer.address)
  );
}

export function checkPeers(list: readonly Peer[] | undefined, path: Path, plan: Plan, report: Report): void {
  for (const [index, peer] of list?.entries() ?? []) {
    if (anyPeerAddresses([peer], plan).length === 0) {
      report.error([...path, index], `${peer.node} needs a fixed address, so that others can be told of it`);
    }
  }
}

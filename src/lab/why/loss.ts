import type { Origin } from '../../feature/config.ts';
import { ADDRESSES } from '../../feature/tables/addresses.ts';
import { ROUTES } from '../../feature/tables/routes.ts';
import type { Loss } from '../../feature/feature.ts';
import type { LiveNode, World } from '../../feature/world.ts';
import type { Drop, DropReason } from '../../net/network.ts';
import type { InterfacePlan, SegmentPlan } from '../../feature/plan.ts';
import { DEVICES } from '../../feature/tables/devices.ts';
import { remotesOf, tunnelsOf } from '../../protocols/tunnels/links.ts';
import { NO_ARP_ANSWER } from '../../stack/events.ts';
import { NO_NEIGHBOR_ANSWER } from '../../stack/ipv6/events.ts';
import { type Address, contains, lengthOf } from '../../wire/address.ts';

/** The details of a drop, if it was for this reason. */
export function dataOf<Data>(drop: Drop, reason: DropReason<Data>): Data | undefined {
  return drop.reason === reason ? (drop.data as Data) : undefined;
}

/** Whom ARP or neighbour discovery asked for in vain, if that is why it was dropped. */
export function silenceOf(drop: Drop): { address: Address; dev: string } | undefined {
  return dataOf(drop, NO_ARP_ANSWER) ?? dataOf(drop, NO_NEIGHBOR_ANSWER);
}

/** Where the hops first come back to a node; -1 if they never do. */
export function firstRepeat(hops: Loss['hops']): number {
  return hops.findIndex((hop, index) => hops.findIndex(({ node }) => node === hop.node) < index);
}

export function describeDrop({ place, reason, data }: Drop, world: World): string {
  return `dropped ${world.nodes.has(place) ? 'at' : 'on'} ${place}: ${reason.describe(data)}`;
}

/** The planned interface that has the address now. */
export function memberHolding({ plan, kernel }: LiveNode, address: Address): InterfacePlan | undefined {
  return plan.interfaces.find(({ name }) => kernel?.interface(name)?.has(address));
}

export function originOfAddress({ config }: LiveNode, address: Address): Origin | undefined {
  const found = [...config.rows(ADDRESSES)].find(([, row]) => row.address === address);
  return found && config.originOf(ADDRESSES, found[0]);
}

/** Of the most specific static route to the destination, or of the one by this next hop. */
export function originOfRoute({ config }: LiveNode, destination: Address, via?: Address): Origin | undefined {
  const found = [...config.rows(ROUTES)]
    .filter(([, { prefix }]) => contains(prefix, destination))
    .filter(([, { nextHops }]) => via === undefined || nextHops.some((hop) => hop.via === via))
    .sort(([, a], [, b]) => lengthOf(b.prefix) - lengthOf(a.prefix))
    .at(0);
  return found && config.originOf(ROUTES, found[0], 'nextHops');
}

/** The names of the node's tunnels that have this far end. */
export function tunnelsTo(address: Address, { config }: LiveNode): string[] {
  return tunnelsOf(config)
    .filter(({ link }) => remotesOf(link).some((remote) => remote === address))
    .map(({ name }) => name);
}

/** The nodes that handled the lost packet, each once. */
export function nodesOnTheWay({ hops, drop }: Loss, world: World): LiveNode[] {
  return [...new Set([...hops.map(({ node }) => node), drop.place])].flatMap(
    (name) => world.nodes.get(name) ?? [],
  );
}

/** Whether switches or VLANs decide who is on it. Their own feature then explains a neighbour's silence. */
export function isBridged({ name, members }: SegmentPlan, world: World): boolean {
  const isOnBridge = ({ node, name: dev }: InterfacePlan): boolean =>
    world.node(node.name).config.row(DEVICES, dev)?.master !== undefined;
  return !world.segments.has(name) || members.some(isOnBridge);
}

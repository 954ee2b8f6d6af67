// Causes in the network's state: dead links, crashed nodes and neighbours that cannot answer.
import { bidirectional } from 'graphology-shortest-path/unweighted.js';
import { crashOf, downStep, partitionSteps } from '../../feature/fault-steps.ts';
import type { Loss } from '../../feature/feature.ts';
import {
  inSubnet,
  type InterfacePlan,
  isTunnel,
  memberNamed,
  nextHopsOf,
  type SegmentPlan,
} from '../../feature/plan.ts';
import { isBare, unowned } from '../../feature/near-miss.ts';
import { cite } from '../../feature/reasoning.ts';
import { DEVICES } from '../../feature/tables/devices.ts';
import { type Cause, cause, guess, type QuestionOf, within } from '../../feature/question.ts';
import type { World } from '../../feature/world.ts';
import type { Medium } from '../../net/channel.ts';
import { BAD_FCS, BURST_LOSS, formatShare, LINK_DOWN, RANDOM_LOSS } from '../../net/drops.ts';
import { formatDuration } from '../../sim/time.ts';
import { isVirtual } from '../../protocols/vrrp/virtual.ts';
import { NEIGHBOR_PATIENCE } from '../../stack/neighbor-cache.ts';
import { BLACKHOLE, MALFORMED, NO_ROUTE, TTL_EXPIRED } from '../../stack/events.ts';
import { type Edge, graphOf, type NetworkGraph, nodeKey } from '../../topology/plan/graph.ts';
import { ownMediumOf } from '../../topology/plan/media.ts';
import {
  type Address,
  contains,
  formatAddress,
  formatPrefix,
  lengthOf,
  UNSPECIFIED,
} from '../../wire/address.ts';
import { dataOf, isBridged, nodesOnTheWay, silenceOf } from './loss.ts';
import { shortMask } from './subnets.ts';

function shutPort({ name, node }: InterfacePlan, world: World): string | undefined {
  const { kernel, config } = world.node(node.name);
  if (kernel?.interface(name)?.enabled !== false) return undefined;
  return `${node.name} has set its port ${name} down${cite(config.originOf(DEVICES, name, 'up'))}`;
}

/** Why nothing can cross the segment, if that is so. */
function outageOf(segment: SegmentPlan, world: World): Cause | string | undefined {
  if (!world.segments.has(segment.name)) return undefined;
  const kind = segment.kind === 'lan' ? 'LAN' : 'link';
  if (!world.segment(segment.name).up)
    return cause(`the ${kind} ${segment.name} is down`, downStep(world, segment.name));
  if (segment.medium.loss === 1)
    return `the ${kind} ${segment.name} loses every frame${cite(world.plan.originOf([...segment.path, 'loss']))}`;
  if (kind === 'LAN') return undefined;
  const crashed = segment.members.find(({ node }) => !world.node(node.name).kernel);
  if (crashed)
    return within(
      crashOf(world, crashed.node.name),
      (text) => `the link ${segment.name} is down, since ${text}`,
    );
  const shut = segment.members.map((member) => shutPort(member, world)).find(Boolean);
  return shut && `the link ${segment.name} is down, since ${shut}`;
}

/** Why an interface has no carrier: that of its port, or of the port under it. */
function outageUnder({ name, node, vlan, wire }: InterfacePlan, world: World): Cause | string {
  const under = vlan ? memberNamed(node, vlan.parent)?.wire : wire;
  return (under && outageOf(under, world)) ?? `${name} of ${node.name} has no carrier`;
}

/** The routes that the nodes on the way would have used, had their segments been up. */
function withdrawnRoutes(loss: Loss, world: World): Cause[] {
  return nodesOnTheWay(loss, world).flatMap(({ plan, kernel }) => {
    const used = loss.hops.find(({ node }) => node === plan.name);
    return plan.interfaces.flatMap((member) => {
      const { name, segment } = member;
      if (kernel?.interface(name)?.up !== false || segment.subnet === undefined) return [];
      const through = [...plan.routes].filter(([, ranked]) =>
        nextHopsOf(ranked).some((via) => inSubnet(segment, via)),
      );
      const missed = [segment.subnet, ...through.map(([prefix]) => prefix)].find(
        (prefix) => contains(prefix, loss.destination) && (!used || lengthOf(prefix) > lengthOf(used.prefix)),
      );
      if (missed === undefined) return [];
      const backup =
        missed !== segment.subnet && !used ? missingBackup(plan.name, loss.destination, world) : '';
      return within(
        shutPort(member, world) ?? outageUnder(member, world),
        (text) => `${text}, and ${plan.name}'s route to ${formatPrefix(missed)} went with it${backup}`,
      );
    });
  });
}

/** Of an edge of the graph, which joins two nodes, or a node and its LAN. */
function outageOfEdge({ segment, members }: Edge, world: World): Cause | string | undefined {
  return outageOf(segment, world) ?? members.map((port) => shutPort(port, world)).find(Boolean);
}

/** The shortest way by the cables and routers that work, as keys of the graph. A tunnel needs such a way itself. */
function workingWay(whole: NetworkGraph, from: string, to: string, world: World): string[] | null {
  const working = whole.copy();
  whole.forEachEdge((key, edge) => {
    if (isTunnel(edge.segment) || outageOfEdge(edge, world)) working.dropEdge(key);
  });
  for (const { name, plan, kernel } of world.nodes.values()) {
    if (name !== from && name !== to && (plan.kind === 'host' || !kernel)) working.dropNode(nodeKey(name));
  }
  return bidirectional(working, nodeKey(from), nodeKey(to));
}

/** Completes a sentence about a lost route with the router by which a second one could go. */
function missingBackup(from: string, destination: Address, world: World): string {
  const owner = world.ownerOf(destination);
  const graph = graphOf(world.plan);
  const way = owner && workingWay(graph, from, owner.name, world);
  const vertices = way?.slice(1).map((key) => graph.getNodeAttributes(key)) ?? [];
  const next = vertices.find((vertex) => vertex.kind !== 'lan');
  return next
    ? `; the way by ${next.node.name} works, but ${from} has no static route there as a backup`
    : '';
}

/** If no working way is left between the two nodes: what is broken on the shortest one. */
function severedPath(from: string, to: string, world: World): (Cause | string)[] {
  const whole = graphOf(world.plan);
  if (workingWay(whole, from, to, world)) return [];
  const shortest = bidirectional(whole, nodeKey(from), nodeKey(to));
  if (!shortest) return [`no chain of links and LANs joins ${from} to ${to}`];
  const outages = shortest.slice(1).map((key, index) => {
    const vertex = whole.getNodeAttributes(key);
    if (vertex.kind !== 'lan' && !world.node(vertex.node.name).kernel)
      return crashOf(world, vertex.node.name);
    return outageOfEdge(whole.getEdgeAttributes(whole.edges(shortest[index], key)[0]), world);
  });
  const outage = outages.find(Boolean);
  return outage ? [within(outage, (text) => `${text}, and there is no other way from ${from} to ${to}`)] : [];
}

export function deadLinks(loss: Loss, world: World): (Cause | string)[] {
  const { drop, destination } = loss;
  const down = dataOf(drop, LINK_DOWN);
  if (down !== undefined) {
    const own = world.plan.nodes.get(drop.place);
    const segment = (own && memberNamed(own, down)?.wire) ?? world.plan.segments.get(down);
    return [(segment && outageOf(segment, world)) ?? `${down} went down under it`];
  }
  if (![NO_ROUTE, BLACKHOLE, TTL_EXPIRED].some((reason) => reason === drop.reason)) return [];
  const withdrawn = withdrawnRoutes(loss, world);
  const owner = world.ownerOf(destination);
  if (withdrawn.length > 0 || !owner) return withdrawn;
  if (!owner.kernel) return [crashOf(world, owner.name)];
  const home = owner.plan.interfaces.find(({ address }) => address === destination)?.wire;
  const outage = home && outageOf(home, world);
  return outage
    ? [within(outage, (text) => `${formatAddress(destination)} is on ${home.name}, and ${text}`)]
    : severedPath(drop.place, owner.name, world);
}

function harmsOf({ loss, burstLoss, corrupt, delay }: Medium, frames: string): string[] {
  return [
    loss > 0 && `loses ${formatShare(loss)} of ${frames}`,
    burstLoss !== undefined && `loses ${frames} in bursts`,
    corrupt > 0 && `corrupts ${formatShare(corrupt)} of ${frames}`,
    2 * delay >= NEIGHBOR_PATIENCE && `has a delay of ${formatDuration(delay)}, too long for ARP`,
  ].filter((harm) => harm !== false);
}

/** What about a segment can keep an ARP answer from coming in time. Of its members' own keys, only the senders' count. */
function impairments(segment: SegmentPlan, world: World, senders: readonly string[]): (Cause | string)[] {
  const outage = outageOf(segment, world);
  if (outage) return [outage];
  const ofMembers = segment.members.flatMap((member) => {
    const own = senders.includes(member.node.name) && ownMediumOf(member, segment);
    const shared = harmsOf(segment.medium, `the frames from ${member.node.name}`);
    return own
      ? harmsOf(own, `the frames from ${member.node.name}`).filter((harm) => !shared.includes(harm))
      : [];
  });
  return [...harmsOf(segment.medium, 'its frames'), ...ofMembers].map((harm) => `${segment.name} ${harm}`);
}

export function lossyLink({ drop, hops }: Loss, world: World): (Cause | string)[] {
  if (![RANDOM_LOSS, BURST_LOSS, BAD_FCS, MALFORMED].some((reason) => reason === drop.reason)) return [];
  const crossed = drop.reason === MALFORMED ? hops : hops.slice(-1);
  const segments = crossed.flatMap(({ node, dev }) => memberNamed(world.node(node).plan, dev)?.wire ?? []);
  const place = world.plan.segments.get(drop.place);
  const senders = crossed.map(({ node }) => node);
  return (place ? [place] : segments).flatMap((segment) => impairments(segment, world, senders));
}

export function silentNeighbor({ drop, hops }: Loss, world: World): (Cause | string)[] {
  const unanswered = silenceOf(drop);
  if (!unanswered || isVirtual(unanswered.address, world)) return [];
  const address = formatAddress(unanswered.address);
  const segment = memberNamed(world.node(drop.place).plan, unanswered.dev)?.segment;
  if (!segment || isTunnel(segment)) return [];
  const owner = world.ownerOf(unanswered.address);
  if (owner && isBridged(segment, world)) return [];
  const port = world.segments.get(segment.name)?.ports.find(({ node }) => node === owner?.name);
  if (!owner || !port) {
    if (hops.at(-1)?.via !== UNSPECIFIED) return [];
    if (!owner) return [unowned(unanswered.address, world)];
    const wide = shortMask(world.node(drop.place), unanswered, world);
    if (wide) return [guess(wide)];
    const bare = segment.members
      .filter((member) => isBare(member, unanswered.address, world))
      .map(({ node, name }) => `; ${node.name} has no address on ${name}`);
    const belief = `${drop.place} looks for it on ${unanswered.dev}`;
    return [`${address} is ${owner.name}, which is not on ${segment.name}, but ${belief}${bare.at(0) ?? ''}`];
  }
  if (!owner.kernel) return [crashOf(world, owner.name, `${owner.name}, which has ${address}, has crashed`)];
  const asker = port.segment.ports.find(({ node }) => node === drop.place);
  if (port.blocked?.has(drop.place) || asker?.blocked?.has(owner.name)) {
    const steps = partitionSteps(world, drop.place, owner.name);
    return [`a partition separates ${drop.place} from ${owner.name}${cite(...steps)}`];
  }
  const device = owner.kernel.interface(port.name)!;
  if (!device.enabled)
    return [
      `${owner.name}, which has ${address}, has set its port ${port.name} down${cite(owner.config.originOf(DEVICES, port.name, 'up'))}`,
    ];
  const isThere = device.has(unanswered.address);
  return isThere
    ? impairments(segment, world, [drop.place, owner.name])
    : [`${address} belongs to ${owner.name}, but not on ${segment.name}`];
}

export function unplugged({ node }: QuestionOf<'address'>, world: World): Cause[] {
  const { interfaces, path, loopback } = world.node(node).plan;
  if (interfaces.length > 0 || loopback !== undefined) return [];
  return [
    cause(`${node} has no port, since it is among the members of no link or LAN`, world.plan.originOf(path)),
  ];
}

// From the plan to the pools of each server, and the LANs of each relay.
import { type Edit, setRow } from '../../feature/config.ts';
import { byName, isPeer, type Peer, peerAddresses } from '../../feature/peers.ts';
import {
  findNetwork,
  hasIpv4,
  hasIpv6,
  type InterfacePlan,
  isRouter,
  type NodePlan,
  oncePerPlan,
  type Plan,
  type SegmentPlan,
} from '../../feature/plan.ts';
import { addTo } from '../../sim/group-by.ts';
import { HOUR, SECOND } from '../../sim/time.ts';
import { type Ipv4, lastAddressOf, lengthOf, networkOf } from '../../wire/address.ts';
import { type Mac, parseMac } from '../../wire/ethernet.ts';
import { nameServersOf } from '../dns/configure.ts';
import { DNS_SYSTEM } from '../dns/settings.ts';
import type { PoolConfig } from './pool.ts';
import { DHCP_SERVICE, RELAY_SERVICE } from './settings.ts';
import { DHCP_DEVICES, DHCP_POOLS, DHCP_RELAYS, DHCP_SERVERS, ONLY } from './tables.ts';
import { virtualGatewayOf, virtualRoutersOf } from '../../feature/virtual-routers.ts';

export const DEFAULT_LEASE = 12 * HOUR;

/** Those on which it has a fixed address: its LANs, and the links whose other end asks for one. */
function ownSegments(node: NodePlan): SegmentPlan[] {
  const isServed = ({ address, segment }: InterfacePlan): boolean =>
    address !== undefined && (segment.kind === 'lan' || segment.members.some((member) => member.dhcp));
  return node.interfaces.filter(isServed).map(({ segment }) => segment);
}

/** By default, all but those on which a server hears the clients itself. */
export function relayedSegments(node: NodePlan, plan: Plan): SegmentPlan[] {
  const { servers, lans } = RELAY_SERVICE.of(node)!;
  if (lans) return lans.flatMap((name) => findNetwork(plan, name) ?? []);
  return ownSegments(node).filter(
    ({ members }) => !servers.every((server) => members.some((member) => isPeer(server, member.node))),
  );
}

/** Each server with the segments that it has pools for, and each such segment with its servers. */
export const coverageOf = oncePerPlan((plan) => {
  const nodes = [...plan.nodes.values()];
  const relays = nodes.filter((node) => RELAY_SERVICE.of(node));
  const segmentsOf = new Map<NodePlan, SegmentPlan[]>();
  const serversOf = new Map<SegmentPlan, NodePlan[]>();
  for (const server of nodes.filter((node) => DHCP_SERVICE.of(node))) {
    const written = [...(DHCP_SERVICE.of(server)!.pools?.keys() ?? [])].flatMap(
      (name) => findNetwork(plan, name) ?? [],
    );
    const relayed = relays
      .filter((relay) => RELAY_SERVICE.of(relay)!.servers.some((peer) => isPeer(peer, server)))
      .flatMap((relay) => relayedSegments(relay, plan));
    const wanted = written.length > 0 ? written : [...new Set([...ownSegments(server), ...relayed])];
    const segments = wanted.filter(({ subnet }) => subnet !== undefined);
    segmentsOf.set(server, segments);
    for (const segment of segments) addTo(serversOf, segment, server);
  }
  return { relays, segmentsOf, serversOf };
});

/** The whole subnet; but servers that share a LAN split it, so that they never offer the same address. */
function defaultRange(server: NodePlan, segment: SegmentPlan, plan: Plan): { first: Ipv4; last: Ipv4 } {
  const margin = lengthOf(segment.subnet!) < 31 ? 1 : 0;
  const start = networkOf(segment.subnet!) + margin;
  const size = lastAddressOf(segment.subnet!) - margin - start + 1;
  const sharers = coverageOf(plan).serversOf.get(segment)!;
  const boundary = (index: number): Ipv4 => start + Math.floor((size * index) / sharers.length);
  return { first: boundary(sharers.indexOf(server)), last: boundary(sharers.indexOf(server) + 1) - 1 };
}

/** A reservation is for a member of the LAN, or for a MAC address. */
export function reservedMac(key: string, segment: SegmentPlan): Mac | undefined {
  return segment.members.find(({ node }) => node.name === key)?.mac ?? parseMac(key);
}

/** A node that is on the LAN is named by its address there. */
export function addressesFor(list: readonly Peer[], segment: SegmentPlan, plan: Plan): Ipv4[] {
  return list.flatMap(
    (peer) =>
      segment.members.find(({ node }) => node.name === peer.node)?.address ?? peerAddresses([peer], plan),
  );
}

export function poolConfig(server: NodePlan, segment: SegmentPlan, plan: Plan): PoolConfig {
  const service = DHCP_SERVICE.of(server)!;
  const written = service.pools?.get(segment.name);
  const reservations = new Map(
    [...(written?.reservations ?? [])].map(([key, address]) => [reservedMac(key, segment)!, address]),
  );
  const fixed = segment.members.filter(({ address }) => address !== undefined);
  const routers = fixed.filter(({ node }) => isRouter(node)).map(({ node }) => node.name);
  const virtual = written?.router ? undefined : virtualGatewayOf(segment);
  const router = virtual ?? addressesFor(written?.router ?? byName(routers), segment, plan).at(0);
  const own = nameServersOf(server, plan);
  const inherited = own.length > 0 ? own : byName(DNS_SYSTEM.of(plan)?.resolvers);
  const nameServers = addressesFor(written?.nameServers ?? service.nameServers ?? inherited, segment, plan);
  const reservedByAny = coverageOf(plan)
    .serversOf.get(segment)!
    .flatMap((other) => [
      ...(DHCP_SERVICE.of(other)!.pools?.get(segment.name)?.reservations?.values() ?? []),
    ]);
  return {
    name: segment.name,
    subnet: segment.subnet!,
    ...(written?.range ?? defaultRange(server, segment, plan)),
    excluded: new Set([
      ...fixed.flatMap(({ addresses }) => addresses.map(({ address }) => address)),
      ...virtualRoutersOf(segment).map(({ address }) => address),
      ...reservedByAny,
      ...nameServers,
      router ?? 0,
    ]),
    reservations,
    router,
    nameServers,
    domain: (written?.domain ?? service.domain)?.slice(0, -1) || undefined,
    leaseSeconds: Math.floor((written?.lease ?? service.lease ?? DEFAULT_LEASE) / SECOND),
  };
}

function serverEdits(node: NodePlan, plan: Plan): Edit[] {
  const service = DHCP_SERVICE.of(node);
  if (!service) return [];
  const pools = coverageOf(plan)
    .segmentsOf.get(node)!
    .map((segment, order) => {
      const inside = service.pools?.has(segment.name) ? ['pools', segment.name] : [];
      const origin = plan.originOf(DHCP_SERVICE.pathIn(node, ...inside));
      return setRow(DHCP_POOLS, segment.name, { ...poolConfig(node, segment, plan), order }, origin);
    });
  return [setRow(DHCP_SERVERS, ONLY, {}, plan.originOf(DHCP_SERVICE.pathIn(node))), ...pools];
}

function relayEdits(node: NodePlan, plan: Plan): Edit[] {
  const service = RELAY_SERVICE.of(node);
  if (!service) return [];
  const servers = peerAddresses(service.servers, plan, node);
  const lans = relayedSegments(node, plan).flatMap((lan) =>
    node.interfaces.flatMap(({ segment, name }) => (segment === lan ? name : [])),
  );
  const origin = plan.originOf(RELAY_SERVICE.pathIn(node));
  return [setRow(DHCP_RELAYS, ONLY, { servers, lans, namesCircuit: true }, origin)];
}

export function compileDhcp(node: NodePlan, plan: Plan): Edit[] {
  if (hasIpv6(node) && !hasIpv4(node)) return [];
  const clients = node.interfaces
    .filter(({ dhcp }) => dhcp)
    .map(({ name, path }) => setRow(DHCP_DEVICES, name, { dev: name }, plan.originOf(path)));
  return [...serverEdits(node, plan), ...relayEdits(node, plan), ...clients];
}

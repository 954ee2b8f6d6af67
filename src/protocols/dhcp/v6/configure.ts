// From the plan to DHCPv6's rows. The keys are DHCP's: one `dhcp` or `dhcpRelay` serves both families.
import { type Edit, setRow } from '../../../feature/config.ts';
import { byName, ipv6AddressOfNode, isPeer, type Peer } from '../../../feature/peers.ts';
import {
  findNetwork,
  globalAddressOf,
  type NodePlan,
  oncePerPlan,
  type Plan,
  type Report,
  type SegmentPlan,
} from '../../../feature/plan.ts';
import { addTo } from '../../../sim/group-by.ts';
import { SECOND } from '../../../sim/time.ts';
import { isIpv6, lengthOf, networkOf } from '../../../wire/address.ts';
import type { Ipv6 } from '../../../wire/ipv6-address.ts';
import { nameServersOf } from '../../dns/configure.ts';
import { DNS_SYSTEM } from '../../dns/settings.ts';
import { DEFAULT_LEASE } from '../configure.ts';
import { DHCP_SERVICE, RELAY_SERVICE } from '../settings.ts';
import { ONLY } from '../tables.ts';
import { type Pool6Config, splitAddress } from './server.ts';
import { DHCPV6_DEVICES, DHCPV6_RELAYS, DHCPV6_SERVERS } from './tables.ts';

/** The last group of the addresses that are leased. */
const RANGE = { first: 0x1000, size: 0xf000 };

function ownSegments({ interfaces }: NodePlan): SegmentPlan[] {
  const served = interfaces.filter((member) => globalAddressOf(member)).map(({ segment }) => segment);
  return served.filter(({ kind, members }) => kind === 'lan' || members.some(({ slaac }) => slaac));
}

function relayedSegments(node: NodePlan): SegmentPlan[] {
  const { servers, lans } = RELAY_SERVICE.of(node)!;
  return ownSegments(node).filter(
    ({ name, members }) =>
      lans?.includes(name) ??
      !servers.every((server) => members.some((member) => isPeer(server, member.node))),
  );
}

/** The servers that have a pool for each segment. */
const serversOf = oncePerPlan((plan) => {
  const nodes = [...plan.nodes.values()];
  const relays = nodes.filter((node) => RELAY_SERVICE.of(node));
  const servers = new Map<SegmentPlan, NodePlan[]>();
  for (const server of nodes.filter((node) => DHCP_SERVICE.of(node))) {
    const written = [...(DHCP_SERVICE.of(server)!.pools?.keys() ?? [])].flatMap(
      (name) => findNetwork(plan, name) ?? [],
    );
    const relayed = relays
      .filter((relay) => RELAY_SERVICE.of(relay)!.servers.some((peer) => isPeer(peer, server)))
      .flatMap(relayedSegments);
    for (const segment of new Set(written.length > 0 ? written : [...ownSegments(server), ...relayed]))
      if (segment.ipv6Subnet && lengthOf(segment.ipv6Subnet) <= 112) addTo(servers, segment, server);
  }
  return servers;
});

/** An IPv4 address stands for the node that has it. */
function addressesOf(peers: readonly Peer[], asker: NodePlan, plan: Plan): Ipv6[] {
  return peers.flatMap((peer) => {
    if (peer.address !== undefined && isIpv6(peer.address)) return peer.address;
    const node =
      peer.node === undefined
        ? [...plan.nodes.values()].find((each) => isPeer(peer, each))
        : plan.nodes.get(peer.node);
    return (node && ipv6AddressOfNode(node, asker)) ?? [];
  });
}

function poolConfig(server: NodePlan, segment: SegmentPlan, plan: Plan): Pool6Config {
  const service = DHCP_SERVICE.of(server)!;
  const written = service.pools?.get(segment.name);
  const sharers = serversOf(plan).get(segment)!;
  const { base, offset } = splitAddress(networkOf(segment.ipv6Subnet!));
  const boundary = (index: number): number =>
    offset + RANGE.first + Math.floor((RANGE.size * index) / sharers.length);
  const fixed = segment.members.flatMap(({ ipv6 }) => ipv6.map(({ address }) => splitAddress(address)));
  const own = nameServersOf(server, plan);
  const inherited = own.length > 0 ? own : byName(DNS_SYSTEM.of(plan)?.resolvers);
  const domain = (written?.domain ?? service.domain)?.slice(0, -1);
  return {
    name: segment.name,
    subnet: segment.ipv6Subnet!,
    base,
    first: boundary(sharers.indexOf(server)),
    last: boundary(sharers.indexOf(server) + 1) - 1,
    excluded: new Set(fixed.flatMap((each) => (each.base === base ? each.offset : []))),
    reservations: new Map(),
    nameServers: addressesOf(written?.nameServers ?? service.nameServers ?? inherited, server, plan),
    domains: domain ? [domain] : [],
    leaseSeconds: Math.floor((written?.lease ?? service.lease ?? DEFAULT_LEASE) / SECOND),
  };
}

export function compileDhcpv6(node: NodePlan, plan: Plan): Edit[] {
  const edits = node.interfaces
    .filter(({ slaac }) => slaac)
    .map(({ name, path, dhcpv6 }) =>
      setRow(
        DHCPV6_DEVICES,
        name,
        { dev: name, asks: dhcpv6 ? 'address' : 'advertised' },
        plan.originOf(path),
      ),
    );
  if (DHCP_SERVICE.of(node)) {
    const pools = [...serversOf(plan)].flatMap(([segment, servers]) =>
      servers.includes(node) ? poolConfig(node, segment, plan) : [],
    );
    if (pools.length > 0)
      edits.push(setRow(DHCPV6_SERVERS, ONLY, { pools }, plan.originOf(DHCP_SERVICE.pathIn(node))));
  } else if (RELAY_SERVICE.of(node)) {
    const segments = relayedSegments(node);
    const lans = node.interfaces.flatMap(({ segment, name }) => (segments.includes(segment) ? name : []));
    const servers = addressesOf(RELAY_SERVICE.of(node)!.servers, node, plan).map((address) => ({ address }));
    if (lans.length > 0)
      edits.push(setRow(DHCPV6_RELAYS, ONLY, { servers, lans }, plan.originOf(RELAY_SERVICE.pathIn(node))));
  }
  return edits;
}

export function checkDhcpv6(plan: Plan, report: Report): void {
  for (const segment of plan.networks.values()) {
    const client = segment.members.find(({ dhcpv6 }) => dhcpv6);
    if (!client) continue;
    const servers = serversOf(plan).get(segment) ?? [];
    const isHeard = segment.members.some(
      ({ node }) =>
        servers.includes(node) || (RELAY_SERVICE.of(node) && relayedSegments(node).includes(segment)),
    );
    if (!isHeard || servers.length === 0)
      report.warn(
        client.path,
        `${client.node.name} will get no IPv6 address: no DHCP server with IPv6 serves ${segment.name}`,
      );
  }
}

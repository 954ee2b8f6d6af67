import type { Path } from '../../feature/document.ts';
import { checkPeers } from '../../feature/peers.ts';
import { findNetwork, type NodePlan, type Plan, type Report, type SegmentPlan } from '../../feature/plan.ts';
import {
  type Ipv4,
  contains,
  formatAddress,
  formatPrefix,
  lastAddressOf,
  lengthOf,
  networkOf,
} from '../../wire/address.ts';
import { addressesFor, coverageOf, poolConfig, relayedSegments, reservedMac } from './configure.ts';
import { DHCP_SERVICE, RELAY_SERVICE } from './settings.ts';
import { checkDhcpv6 } from './v6/configure.ts';

function isHostAddress(address: Ipv4, { subnet }: SegmentPlan): boolean {
  if (subnet === undefined) return false;
  const isSpecial =
    lengthOf(subnet) < 31 && (address === networkOf(subnet) || address === lastAddressOf(subnet));
  return contains(subnet, address) && !isSpecial;
}

function outside(address: Ipv4, { name, subnet }: SegmentPlan): string {
  return `${formatAddress(address)} is no host address of ${name}, whose subnet is ${formatPrefix(subnet!)}`;
}

function checkReservations(
  reservations: ReadonlyMap<string, Ipv4>,
  segment: SegmentPlan,
  path: Path,
  report: Report,
): void {
  const owners = new Map(segment.members.map(({ address, node }) => [address, node.name]));
  for (const [key, address] of reservations) {
    const complain = (message: string): void => report.error([...path, key], message);
    if (reservedMac(key, segment) === undefined)
      complain(`\`${key}\` is neither a member of ${segment.name} nor a MAC address`);
    else if (!isHostAddress(address, segment)) complain(outside(address, segment));
    else if ((owners.get(address) ?? key) !== key)
      complain(`${formatAddress(address)} already belongs to ${owners.get(address)}`);
    owners.set(address, key);
  }
}

export function checkServer(node: NodePlan, plan: Plan, report: Report): void {
  const service = DHCP_SERVICE.of(node);
  if (!service) return;
  const { pools, nameServers } = service;
  const at = (...inside: Path): Path => DHCP_SERVICE.pathIn(node, ...inside);
  if (RELAY_SERVICE.of(node))
    report.error(at(), `${node.name} cannot be both a DHCP server and a relay: each needs UDP port 67`);
  checkPeers(nameServers, at('nameServers'), plan, report);
  for (const [name, pool] of pools ?? []) {
    const segment = findNetwork(plan, name);
    if (!segment) {
      report.error(at('pools', name), `\`${name}\` is only an alias. Write the link's own name`);
      continue;
    }
    if (segment.subnet === undefined) {
      if (segment.ipv6Subnet && (segment.withdrawn !== undefined || !(pool.range ?? pool.reservations)))
        continue;
      report.error(at('pools', name), `\`${name}\` has no subnet to lease addresses from`);
      continue;
    }
    const stray =
      pool.range && [pool.range.first, pool.range.last].find((address) => !isHostAddress(address, segment));
    if (stray !== undefined) report.error(at('pools', name, 'range'), outside(stray, segment));
    checkPeers(pool.nameServers, at('pools', name, 'nameServers'), plan, report);
    checkPeers(pool.router, at('pools', name, 'router'), plan, report);
    const [router, second] = addressesFor(pool.router ?? [], segment, plan);
    if (second !== undefined) report.error(at('pools', name, 'router'), 'a pool has only one router');
    if (router !== undefined && !isHostAddress(router, segment))
      report.warn(at('pools', name, 'router'), outside(router, segment));
    checkReservations(pool.reservations ?? new Map(), segment, at('pools', name, 'reservations'), report);
  }
}

function checkRelay(node: NodePlan, plan: Plan, report: Report): void {
  const { servers, lans = [] } = RELAY_SERVICE.of(node)!;
  if (servers.length === 0) report.error(RELAY_SERVICE.pathIn(node), 'a relay needs `servers`');
  checkPeers(servers, RELAY_SERVICE.pathIn(node, 'servers'), plan, report);
  for (const [index, name] of lans.entries()) {
    if (node.interfaces.some(({ segment }) => segment.name === name)) continue;
    report.error(RELAY_SERVICE.pathIn(node, 'lans', index), `${node.name} has no interface ${name}`);
  }
}

function checkSegment(segment: SegmentPlan, plan: Plan, report: Report): void {
  const servers = coverageOf(plan).serversOf.get(segment) ?? [];
  const pools = servers.map((server) => poolConfig(server, segment, plan));
  for (const [index, { first, last }] of pools.entries()) {
    const rival = pools.findIndex((other) => other.first <= last && first <= other.last);
    if (rival < 0 || rival >= index) continue;
    const message = `its range on ${segment.name} overlaps that of ${servers[rival].name}, so both may lease one address`;
    report.warn(DHCP_SERVICE.pathIn(servers[index], 'pools', segment.name, 'range'), message);
  }
  const client = segment.members.find(({ dhcp }) => dhcp);
  if (!client) return;
  const isHeard = segment.members.some(
    ({ node }) =>
      servers.includes(node) || (RELAY_SERVICE.of(node) && relayedSegments(node, plan).includes(segment)),
  );
  const lack = isHeard ? 'no DHCP server has a pool for' : 'no DHCP server or relay serves';
  if (!isHeard || servers.length === 0)
    report.warn(client.path, `${client.node.name} will get no address: ${lack} ${segment.name}`);
}

export function checkDhcp(plan: Plan, report: Report): void {
  for (const relay of coverageOf(plan).relays) checkRelay(relay, plan, report);
  for (const segment of plan.networks.values()) checkSegment(segment, plan, report);
  checkDhcpv6(plan, report);
}

// From the plan to the rows of each node's DNS tables.
import { type Edit, setRow } from '../../feature/config.ts';
import { hasLinuxDefaults } from '../../feature/defaults.ts';
import type { Path } from '../../feature/document.ts';
import {
  anyPeerAddresses,
  byName,
  fixedAddressOf,
  ipv6AddressOfNode,
  isPeer,
  type Peer,
} from '../../feature/peers.ts';
import { type NodePlan, oncePerPlan, type Plan } from '../../feature/plan.ts';
import type { Address } from '../../wire/address.ts';
import { type DomainName, ROOT } from '../../wire/dns/name.ts';
import { hierarchyOf } from './hierarchy.ts';
import type { ResolverConfig } from './resolver.ts';
import { DNS_SERVICE, DNS_SYSTEM, NAME_SERVERS, SEARCH_DOMAIN } from './settings.ts';
import { DEFAULT, DNS_SERVERS, DNS_STUB, DNS_VIEWS, DNS_ZONES } from './tables.ts';
import type { ZoneConfig } from './view.ts';
import { loadRootHints, loadZone } from './zone-files.ts';

/** The nodes that have the service written out. */
const writtenServers = oncePerPlan((plan) => [...plan.nodes.values()].filter((node) => DNS_SERVICE.of(node)));

/** A server with nothing else to do is a resolver. */
function isRecursive(node: NodePlan, plan: Plan): boolean {
  const service = DNS_SERVICE.of(node);
  if (service?.recursive !== undefined) return service.recursive;
  if (DNS_SYSTEM.of(plan)?.resolvers?.includes(node.name)) return true;
  if (!service) return false;
  return (
    Boolean(service.forwarders ?? service.roots ?? service.rootHints) || !(service.zones ?? service.secondary)
  );
}

/** As an administrator would fetch the hints file: by default, the lab's own root servers. */
function rootsOf(node: NodePlan, plan: Plan): Address[] {
  const { roots, rootHints } = DNS_SERVICE.of(node) ?? {};
  if (rootHints !== undefined) return loadRootHints(plan.files, rootHints).roots;
  const servesRoot = (other: NodePlan): boolean => {
    const { zones, secondary } = DNS_SERVICE.of(other)!;
    return Boolean(zones?.has(ROOT) || secondary?.has(ROOT));
  };
  const own =
    DNS_SYSTEM.of(plan)?.root ??
    writtenServers(plan).flatMap((other) => (servesRoot(other) ? other.name : []));
  return anyPeerAddresses(roots ?? byName(own), plan, node);
}

export function resolverConfig(node: NodePlan, plan: Plan): ResolverConfig | undefined {
  if (!isRecursive(node, plan)) return undefined;
  return {
    roots: rootsOf(node, plan),
    forwarders: anyPeerAddresses(DNS_SERVICE.of(node)?.forwarders ?? [], plan, node),
  };
}

function followersOf(primary: NodePlan, origin: DomainName, plan: Plan): Address[] {
  const follows = (node: NodePlan): boolean =>
    DNS_SERVICE.of(node)!
      .secondary?.get(origin)
      ?.some((peer) => isPeer(peer, primary)) ?? false;
  const [first, ...others] = hierarchyOf(plan)?.zones.get(origin)?.servers ?? [];
  const written = writtenServers(plan).flatMap((node) => (follows(node) ? node.name : []));
  return anyPeerAddresses(
    byName([...new Set([...written, ...(first === primary.name ? others : [])])]),
    plan,
    primary,
  );
}

/** Each with the path of what made it. */
function zonesOf(node: NodePlan, plan: Plan): [ZoneConfig, Path][] {
  const service = DNS_SERVICE.of(node);
  const zones = new Map<DomainName, [ZoneConfig, Path]>();
  const add = (origin: DomainName, fields: Partial<ZoneConfig>, path: Path): void => {
    zones.set(origin, [{ origin, followers: followersOf(node, origin, plan), ...fields }, path]);
  };
  for (const [origin, source] of service?.zones ?? [])
    add(origin, { zone: loadZone(plan.files, origin, source).zone }, DNS_SERVICE.pathIn(node, 'zones'));
  for (const [origin, { zone, servers }] of hierarchyOf(plan)?.zones ?? []) {
    if (!servers.includes(node.name) || zones.has(origin)) continue;
    const primaries = anyPeerAddresses([{ node: servers[0] }], plan, node);
    add(
      origin,
      servers[0] === node.name ? { zone, ownSerial: true } : { primaries },
      DNS_SYSTEM.pathIn(plan),
    );
  }
  for (const [origin, primaries] of service?.secondary ?? [])
    add(
      origin,
      { primaries: anyPeerAddresses(primaries, plan, node) },
      DNS_SERVICE.pathIn(node, 'secondary'),
    );
  return [...zones.values()];
}

function serverEdits(node: NodePlan, plan: Plan): Edit[] {
  const written = DNS_SERVICE.writtenIn(node);
  if (!written && !DNS_SYSTEM.of(plan)) return [];
  const zones = zonesOf(node, plan);
  const resolver = resolverConfig(node, plan);
  if (!written && !resolver && zones.length === 0) return [];
  const origin = plan.originOf(written ?? DNS_SYSTEM.pathIn(plan));
  return [
    setRow(DNS_SERVERS, DEFAULT, {}, origin),
    setRow(DNS_VIEWS, DEFAULT, { name: DEFAULT, order: 0, resolver }, origin),
    ...zones.map(([zone, path]) =>
      setRow(DNS_ZONES, `${DEFAULT} ${zone.origin}`, { ...zone, view: DEFAULT }, plan.originOf(path)),
    ),
  ];
}

/** As written; else itself, if it is a resolver; else the hierarchy's resolvers, unless DHCP is to tell it. */
export function nameServersOf(node: NodePlan, plan: Plan): readonly Peer[] {
  const written = NAME_SERVERS.of(node);
  if (written) return written;
  if (isRecursive(node, plan) && (fixedAddressOf(node) ?? ipv6AddressOfNode(node, node)) !== undefined)
    return [{ node: node.name }];
  const usesDhcp = node.interfaces.some(({ dhcp }) => dhcp);
  return usesDhcp ? [] : byName(DNS_SYSTEM.of(plan)?.resolvers);
}

function stubEdits(node: NodePlan, plan: Plan): Edit[] {
  const nameServers = anyPeerAddresses(nameServersOf(node, plan), plan, node);
  const searchDomain = SEARCH_DOMAIN.of(node)?.slice(0, -1);
  const edits = hasLinuxDefaults(plan) ? [setRow(DNS_STUB, DEFAULT, { linux: true }, undefined)] : [];
  const written = NAME_SERVERS.writtenIn(node);
  if (nameServers.length > 0)
    edits.push(setRow(DNS_STUB, DEFAULT, { nameServers }, written && plan.originOf(written)));
  if (searchDomain)
    edits.push(setRow(DNS_STUB, DEFAULT, { searchDomain }, plan.originOf(SEARCH_DOMAIN.pathIn(node))));
  return edits;
}

export function compileDns(node: NodePlan, plan: Plan): Edit[] {
  return [...stubEdits(node, plan), ...serverEdits(node, plan)];
}

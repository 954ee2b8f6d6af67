// For `why`: why a client has no lease, or what is wrong with the one that it has.
import type { Origin } from '../../feature/config.ts';
import type { Loss } from '../../feature/feature.ts';
import { isRouter, memberNamed } from '../../feature/plan.ts';
import { type Cause, cause, type Question, symptom, unlessHalted } from '../../feature/question.ts';
import { originOfRow } from '../../feature/reasoning.ts';
import { mayForward } from '../../feature/wiring.ts';
import type { LiveNode, World } from '../../feature/world.ts';
import { NO_ARP_ANSWER, NO_ROUTE, NOT_A_ROUTER } from '../../stack/events.ts';
import { contains, formatAddress, formatPrefix, isIpv4, lengthOf } from '../../wire/address.ts';
import { DHCP_SERVER_PORT } from '../../wire/dhcp.ts';
import { isVirtual } from '../vrrp/virtual.ts';
import type { DhcpClient } from './client.ts';
import { whyNoLease } from './diagnose.ts';
import type { Lease } from './lease.ts';
import type { PoolConfig } from './pool.ts';
import { DHCP_CLIENTS, DHCP_POOLS, DHCP_RELAY, DHCP_RELAYS, DHCP_SERVERS, ONLY } from './tables.ts';

interface LeaseSource {
  /** Such as "r1's DHCP pool home". */
  readonly giver: string;
  readonly origin?: Origin;
  readonly pool?: PoolConfig;
}

function clientsOf(node: LiveNode | undefined): readonly DhcpClient[] {
  return node?.daemon(DHCP_CLIENTS)?.clients ?? [];
}

function sourceOf({ server, address }: Lease, world: World): LeaseSource {
  const node = world.ownerOf(server);
  const found = [...(node?.config.rows(DHCP_POOLS) ?? [])].find(([, { subnet }]) =>
    contains(subnet, address),
  );
  if (!node || !found) return { giver: `the DHCP server ${node?.name ?? formatAddress(server)}` };
  const [key, pool] = found;
  return {
    giver: `${node.name}'s DHCP pool ${pool.name}`,
    origin: originOfRow(node.config, DHCP_POOLS, key),
    pool,
  };
}

/** Where the node's lease came from, if it has one. */
export function leaseSource(node: LiveNode, world: World): LeaseSource | undefined {
  const lease = clientsOf(node).find((client) => client.lease)?.lease;
  return lease && sourceOf(lease, world);
}

function neighborsOf(node: LiveNode, { iface }: DhcpClient, world: World): { node: LiveNode; dev: string }[] {
  const members = memberNamed(node.plan, iface.name)?.segment.members ?? [];
  return members.flatMap((member) =>
    member.node.name === node.name ? [] : { node: world.node(member.node.name), dev: member.name },
  );
}

/** The ways that a client's messages take: from a relay to its servers, and back. */
function waysOf(relay: LiveNode, dev: string, world: World): Question[] {
  const giaddr = relay.kernel?.interface(dev)?.address;
  const config = relay.daemon(DHCP_RELAY)?.config;
  if (!giaddr || !config || config.lans?.includes(dev) === false) return [];
  const ports = {
    protocol: 'udp',
    port: DHCP_SERVER_PORT,
    sourcePort: DHCP_SERVER_PORT,
    oneWay: true,
  } as const;
  return config.servers.flatMap((address): Question[] => {
    const server = world.ownerOf(address);
    if (!server?.kernel) return [];
    if (!server.config.row(DHCP_SERVERS, ONLY))
      return [{ kind: 'daemon', nodes: [server.name], role: 'dhcp' }];
    return [
      { kind: 'reach', node: relay.name, address, ...ports },
      { kind: 'reach', node: server.name, address: giaddr, ...ports },
    ];
  });
}

function unleased(node: LiveNode, client: DhcpClient, world: World): Cause {
  const obstacle = whyNoLease(client, world);
  const text = `${node.name} has no DHCP lease on ${client.iface.name}: ${obstacle.text}`;
  const beside = neighborsOf(node, client, world);
  const helpers = beside.filter(
    ({ node: { config } }) => config.row(DHCP_SERVERS, ONLY) ?? config.row(DHCP_RELAYS, ONLY),
  );
  if (!client.iface.up || client.state === 'RELEASED') return cause(text, ...obstacle.origins);
  if (helpers.length === 0) {
    const router = beside.find(({ node: { plan } }) => isRouter(plan) && plan.interfaces.length > 1)?.node;
    const server = [...world.nodes.values()].find(({ config }) => config.row(DHCP_SERVERS, ONLY));
    const remedy = server ? `a DHCP relay to ${server.name}` : 'a DHCP server';
    const neighbors = beside.map((each) => each.node.name);
    return unlessHalted(router ? `${text}; ${router.name} could run ${remedy}` : text, 'dhcp', neighbors);
  }
  const origins = helpers.flatMap(({ node: { config } }) => {
    const relay = config.row(DHCP_RELAYS, ONLY);
    const servers = relay?.servers.flatMap((address) => world.ownerOf(address) ?? []) ?? [];
    return [
      originOfRow(config, DHCP_RELAYS, ONLY),
      ...[config, ...servers.map((each) => each.config)].map((each) => each.originOf(DHCP_SERVERS, ONLY)),
    ];
  });
  return {
    ...cause(text, ...origins, ...obstacle.origins),
    because: helpers.flatMap((helper) => waysOf(helper.node, helper.dev, world)),
  };
}

export function answerDhcp(question: Question, world: World): Cause[] {
  if (question.kind !== 'address') return [];
  const node = world.node(question.node);
  return clientsOf(node).flatMap((client) => (client.lease ? [] : unleased(node, client, world)));
}

/** Completes "... hands out", if the lease's router or mask is why the packet was lost. */
function flawOf(
  node: LiveNode,
  client: DhcpClient,
  { drop, hops, destination }: Loss,
  world: World,
): string | undefined {
  const { iface } = client;
  const { router, length } = client.lease!;
  const beside = neighborsOf(node, client, world);
  const routers = beside.filter((each) => mayForward(each.node) && each.node.plan.interfaces.length > 1);
  const named = routers.map(
    (each) => `${each.node.name} (${formatAddress(each.node.kernel?.interface(each.dev)?.address ?? 0)})`,
  );
  const advice = named.length > 0 ? `; the router there is ${named.join(' or ')}` : '';
  if (drop.reason === NO_ROUTE && drop.place === node.name) {
    if (router === undefined) return `no router, so ${node.name} has no gateway${advice}`;
    return iface.onLink(router)
      ? undefined
      : `the router ${formatAddress(router)}, which is not on ${iface.name}, so ${node.name} has no gateway${advice}`;
  }
  const last = hops.at(-1);
  if (
    last?.node !== node.name ||
    last.dev !== iface.name ||
    (drop.reason !== NO_ARP_ANSWER && drop.reason !== NOT_A_ROUTER)
  )
    return undefined;
  if (last.protocol !== 'dhcp') {
    const subnet = sourceOf(client.lease!, world).pool?.subnet;
    const isMisjudged = subnet !== undefined && length < lengthOf(subnet) && !contains(subnet, destination);
    return isMisjudged ? `the mask /${length} in ${formatPrefix(subnet)}` : undefined;
  }
  const owner = world.ownerOf(last.via);
  const given = `the router ${formatAddress(last.via)} as ${node.name}'s gateway`;
  if (drop.reason === NOT_A_ROUTER && owner?.plan.interfaces.length === 1)
    return `${given}, but that is the host ${owner.name}${advice}`;
  return owner || isVirtual(last.via, world) ? undefined : `${given}, but no node has that address${advice}`;
}

export function explainLoss(loss: Loss, world: World): Cause[] {
  const { drop, hops, destination } = loss;
  if (!isIpv4(destination)) return [];
  const names = new Set([hops.at(0)?.node ?? drop.place, drop.place]);
  return [...names].flatMap((name) => {
    const node = world.nodes.get(name);
    return clientsOf(node).flatMap((client) => {
      if (!client.lease)
        return symptom(`${name} has no address on ${client.iface.name}`, { kind: 'address', node: name });
      const flaw = flawOf(node!, client, loss, world);
      if (flaw === undefined) return [];
      const { giver, origin, pool } = sourceOf(client.lease, world);
      const isOld = pool !== undefined && pool.router !== client.lease.router;
      return isOld
        ? cause(`${name}'s old lease from ${giver} names ${flaw}; \`dhcp renew\` gets a new one`)
        : cause(`${giver} hands out ${flaw}`, origin);
    });
  });
}

import { type Command, nodeCommand, type NodeContext, StepError } from '../../feature/command.ts';
import type { LiveNode, World } from '../../feature/world.ts';
import { type Nanos, SECOND } from '../../sim/time.ts';
import { formatValue } from '../../text/table.ts';
import { noSuch } from '../../text/words.ts';
import { formatAddress, formatPrefix } from '../../wire/address.ts';
import { formatMac } from '../../wire/ethernet.ts';
import { ipv6Plus } from '../../wire/ipv6-address.ts';
import type { DhcpClient } from './client.ts';
import { whyNoLease } from './diagnose.ts';
import type { Pool } from './pool.ts';
import { DHCP_CLIENTS, DHCP_RELAY, DHCP_SERVER } from './tables.ts';
import { Dhcpv6Client } from './v6/client.ts';
import type { Pool6Config } from './v6/server.ts';
import { DHCPV6_CLIENTS, DHCPV6_RELAY, DHCPV6_SERVER } from './v6/tables.ts';

/** How long `dhcp renew` waits. The client itself never stops asking. */
const RENEW_TIMEOUT: Nanos = 30 * SECOND;

function secondsUntil(time: Nanos, { sim }: World): number {
  return Math.max(Math.floor((time - sim.now) / SECOND), 0);
}

function clientRow(client: DhcpClient | Dhcpv6Client, world: World): object {
  if (client instanceof Dhcpv6Client) return ipv6ClientRow(client, world);
  const { iface, state, lease } = client;
  if (!lease) return { dev: iface.name, state, why: whyNoLease(client, world).text };
  return {
    dev: iface.name,
    state,
    address: `${formatAddress(lease.address)}/${lease.length}`,
    server: formatAddress(lease.server),
    router: lease.router === undefined ? undefined : formatAddress(lease.router),
    nameServers: lease.nameServers.map(formatAddress),
    domain: lease.domain,
    expiresIn: secondsUntil(lease.expiresAt, world),
  };
}

function ipv6ClientRow({ iface, state, lease, nameServers, domains }: Dhcpv6Client, world: World): object {
  return {
    dev: iface.name,
    state,
    address: lease && formatAddress(lease.address),
    nameServers: nameServers.map(formatAddress),
    domain: domains.at(0),
    expiresIn: lease && secondsUntil(lease.expiresAt, world),
  };
}

function ipv6PoolRow({ config, size, free }: Pool<Pool6Config>): object {
  const range = [config.first, config.last]
    .map((offset) => formatAddress(ipv6Plus(config.base, offset)))
    .join('-');
  const nameServers = config.nameServers.map(formatAddress);
  return {
    lan: config.name,
    subnet: formatPrefix(config.subnet),
    range: size > 0 ? range : undefined,
    size,
    free,
    nameServers,
    lease: config.leaseSeconds,
  };
}

function poolRow({ config, size, free }: Pool): object {
  return {
    lan: config.name,
    subnet: formatPrefix(config.subnet),
    range:
      config.first > config.last ? undefined : `${formatAddress(config.first)}-${formatAddress(config.last)}`,
    size,
    free,
    router: config.router === undefined ? undefined : formatAddress(config.router),
    nameServers: config.nameServers.map(formatAddress),
    lease: config.leaseSeconds,
  };
}

function leaseRows({ node, world }: NodeContext): object[] {
  const pools = [...(node.daemon(DHCP_SERVER)?.pools ?? []), ...(node.daemon(DHCPV6_SERVER)?.pools ?? [])];
  return pools.flatMap((pool) =>
    pool
      .bindings()
      .filter(({ state, until }) => state === 'leased' || state === 'released' || until > world.sim.now)
      .sort((a, b) => a.address - b.address)
      .map(({ address, mac, hostName, circuit, state, until }) => ({
        address: formatAddress('base' in pool.config ? ipv6Plus(pool.config.base, address) : address),
        mac: formatMac(mac),
        host: hostName,
        lan: pool.config.name,
        circuit,
        state: state === 'leased' && until <= world.sim.now ? 'expired' : state,
        expiresIn: secondsUntil(until, world),
      })),
  );
}

function clientsOf(node: LiveNode): (DhcpClient | Dhcpv6Client)[] {
  return [...(node.daemon(DHCP_CLIENTS)?.clients ?? []), ...(node.daemon(DHCPV6_CLIENTS)?.clients ?? [])];
}

function needsClient(node: LiveNode): string | undefined {
  return node.daemon(DHCP_CLIENTS) || clientsOf(node).length > 0
    ? undefined
    : 'has no interface that uses DHCP';
}

function chosenClients({ node, args }: NodeContext): readonly (DhcpClient | Dhcpv6Client)[] {
  const clients = clientsOf(node);
  const name = args.optional('INTERFACE');
  const chosen = clients.filter(({ iface }) => name === undefined || iface.name === name);
  if (chosen.length > 0) return chosen;
  throw new StepError(
    noSuch(
      'DHCP interface',
      name!,
      clients.map(({ iface }) => iface.name),
    ),
  );
}

function renew(client: DhcpClient | Dhcpv6Client, { scope }: NodeContext): Promise<void> {
  return scope.wait((done) => {
    scope.after('dhcp renew', RENEW_TIMEOUT, done);
    if (client instanceof Dhcpv6Client) client.answered.on(scope, () => done());
    else client.changed.on(scope, () => client.lease && done());
    client.renew();
  });
}

export const DHCP_COMMANDS: readonly Command[] = [
  nodeCommand({
    usage: 'show dhcp',
    summary: "a client's leases or why it has none, a server's pools, a relay's counts",
    unavailable: (node) =>
      !needsClient(node) ||
      node.daemon(DHCP_SERVER) ||
      node.daemon(DHCP_RELAY) ||
      node.daemon(DHCPV6_SERVER) ||
      node.daemon(DHCPV6_RELAY)
        ? undefined
        : 'does not use DHCP',
    run({ node, world }) {
      const [relay, ipv6Relay] = [node.daemon(DHCP_RELAY), node.daemon(DHCPV6_RELAY)];
      const ipv6Pools = node.daemon(DHCPV6_SERVER)?.pools.map(ipv6PoolRow);
      return {
        clients: needsClient(node) ? undefined : clientsOf(node).map((client) => clientRow(client, world)),
        pools: node.daemon(DHCP_SERVER)?.pools.map(poolRow),
        relay: relay && {
          servers: relay.config.servers.map(formatAddress),
          lans: relay.config.lans,
          requests: relay.requests,
          replies: relay.replies,
        },
        ...(ipv6Pools && { ipv6Pools }),
        ...(ipv6Relay && {
          ipv6Relay: {
            servers: ipv6Relay.config.servers.map(({ address }) => formatAddress(address)),
            lans: ipv6Relay.config.lans,
            requests: ipv6Relay.requests,
            replies: ipv6Relay.replies,
          },
        }),
      };
    },
    format: (result) =>
      formatValue({
        ...result,
        relay: result.relay && [result.relay],
        ipv6Relay: result.ipv6Relay && [result.ipv6Relay],
      }),
  }),
  nodeCommand({
    usage: 'show dhcp leases',
    summary: 'what a server has given out',
    unavailable: (node) =>
      (node.daemon(DHCP_SERVER) ?? node.daemon(DHCPV6_SERVER)) ? undefined : 'is no DHCP server',
    run: leaseRows,
  }),
  nodeCommand({
    usage: 'dhcp release [INTERFACE]',
    summary: 'give the lease back, and stay without an address',
    example: 'laptop: dhcp release',
    unavailable: needsClient,
    async run(context) {
      const { node, scope } = context;
      for (const client of chosenClients(context)) client.release();
      // Or else a restart straight afterwards would find the lease on the disk, and use it.
      await scope.wait<void>((done) => node.machine.systemDisk.sync(scope, done));
    },
  }),
  nodeCommand({
    usage: 'dhcp renew [INTERFACE]',
    summary: 'extend the lease now, or ask for one',
    example: 'laptop: dhcp renew',
    unavailable: needsClient,
    async run(context) {
      const clients = chosenClients(context);
      await Promise.all(clients.map((client) => renew(client, context)));
      return clients.map((client) => clientRow(client, context.world));
    },
  }),
];

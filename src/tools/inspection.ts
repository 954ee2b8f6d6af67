import { familyIn, nodeCommand, type NodeContext, StepError } from '../feature/command.ts';
import type { Feature } from '../feature/feature.ts';
import type { LiveNode } from '../feature/world.ts';
import { PROGRAM_ROUTES } from '../host/calls/routes.ts';
import { SECOND } from '../sim/time.ts';
import type { Device } from '../stack/devices/device.ts';
import { KERNEL, sourceOf } from '../routing/redistribute.ts';
import { DUMMY } from '../stack/devices/dummy.ts';
import { ADVERTISED } from '../stack/ipv6/learned-routes.ts';
import type { NeighborEntry, NeighborState } from '../stack/neighbor-cache.ts';
import { CONNECTED, type Route, STATIC } from '../stack/routes.ts';
import { formatTable } from '../text/table.ts';
import {
  familyOf,
  formatAddress,
  formatCidr,
  formatPrefix,
  parseIpCidr,
  type Prefix,
  prefixOf,
  UNSPECIFIED,
} from '../wire/address.ts';
import { formatMac } from '../wire/ethernet.ts';

interface RouteRow {
  prefix: string;
  protocol: string;
  metric: number;
  kind: string | undefined;
  nextHops: { via: string | undefined; dev: string }[];
}

export function routeRow(prefix: Prefix, { protocol, metric, kind, nextHops }: Route): RouteRow {
  return {
    prefix: formatPrefix(prefix),
    protocol,
    metric,
    kind,
    nextHops: nextHops.map(({ via, iface }) => ({
      via: via === UNSPECIFIED ? undefined : formatAddress(via),
      dev: iface.name,
    })),
  };
}

function showRoute({ kernel, node, args, world }: NodeContext): RouteRow[] {
  const { active } = kernel.routes;
  const family = familyIn(args);
  const rows = (routes: readonly (readonly [Prefix, Route])[]): RouteRow[] =>
    routes
      .filter(([prefix, route]) => !route.discard && familyOf(prefix) === (family ?? familyOf(prefix)))
      .map((entry) => routeRow(...entry));
  const rowOf = (prefix: Prefix | undefined): RouteRow[] => {
    const route = prefix === undefined ? undefined : active.get(prefix);
    return route ? rows([[prefix!, route]]) : [];
  };
  const target = args.optional('TARGET');
  if (target === undefined) return rows(active.sorted());
  const address = node.machine.names.known(target, family);
  if (address !== undefined) return rowOf(active.matches(address).at(0));
  const cidr = parseIpCidr(target);
  if (cidr) return rowOf(prefixOf(cidr.address, cidr.length));
  if (world.plan.routeSources.includes(target))
    return rows(
      active.sorted().filter(([, route]) => route.protocol === target || sourceOf(route) === target),
    );
  throw new StepError(`\`${target}\` is not a node, an address, a prefix or a protocol`);
}

function interfaceRow({ name, addresses, up, enabled, link, index, ipv6 }: Device): object {
  const [address = null, ...others] = addresses.map(formatCidr);
  const hardware = index === 0 ? undefined : link;
  const offState = enabled ? 'down' : 'disabled';
  return {
    name,
    state: up ? 'up' : offState,
    address,
    secondary: others.length > 0 ? others : undefined,
    ipv6: ipv6?.addresses.map(
      (own) => formatCidr(own) + (own.usable && own.state !== 'deprecated' ? '' : ` (${own.state})`),
    ),
    mac: hardware && formatMac(hardware.mac),
    mtu: hardware?.mtu,
    sent: hardware?.sentFrames,
    received: hardware?.receivedFrames,
    sentBytes: hardware?.sentBytes,
    receivedBytes: hardware?.receivedBytes,
  };
}

interface NeighborRow {
  address: string;
  mac: string | null;
  dev: string;
  state: NeighborState;
  age: number | null;
}

function neighborRow({ address, mac, state, age }: NeighborEntry, dev: string): NeighborRow {
  const isKnown = mac !== undefined;
  return {
    address: formatAddress(address),
    mac: isKnown ? formatMac(mac) : null,
    dev,
    state,
    age: isKnown ? age / SECOND : null,
  };
}

function lacksIpv6({ kernel }: LiveNode): string | undefined {
  return kernel?.ipv6.interfaces.length === 0 ? 'has no IPv6' : undefined;
}

/** The tables of a node's kernel. */
export const inspection: Feature = {
  name: 'kernel',
  routeSources: [CONNECTED, STATIC, KERNEL, PROGRAM_ROUTES, ADVERTISED],
  linkKinds: [DUMMY],
  commands: [
    nodeCommand({
      usage: 'show interfaces',
      summary: 'addresses, state and counters',
      run: ({ kernel: { loopback, interfaces } }) =>
        [
          ...(loopback.address === UNSPECIFIED && !loopback.ipv6?.addresses.length ? [] : [loopback]),
          ...interfaces,
        ].map(interfaceRow),
    }),
    nodeCommand({
      usage: 'show route [-4] [-6] [TARGET]',
      summary: 'the routes in use: all, or those for an address, a prefix or a protocol',
      example: 'r1: show route 10.0.2.7',
      run: showRoute,
      format: (rows) =>
        formatTable(rows.map((row) => (row.nextHops.length > 0 ? row : { ...row, nextHops: 'blackhole' }))),
    }),
    nodeCommand({
      usage: 'show arp',
      summary: 'the ARP cache',
      run: ({ kernel }) =>
        kernel.interfaces.flatMap(({ name, arp }) => arp.entries().map((entry) => neighborRow(entry, name))),
    }),
    nodeCommand({
      usage: 'show neighbors',
      summary: "IPv6's neighbour cache",
      unavailable: lacksIpv6,
      run: ({ kernel }) =>
        kernel.ipv6.interfaces.flatMap(({ device, neighbors }) =>
          neighbors
            .entries()
            .map((entry) => ({ ...neighborRow(entry, device.name), router: entry.isRouter })),
        ),
    }),
    nodeCommand({
      usage: 'clear neighbors',
      summary: "empty IPv6's neighbour cache",
      unavailable: lacksIpv6,
      run({ kernel }) {
        for (const { neighbors } of kernel.ipv6.interfaces) neighbors.flush();
      },
    }),
    nodeCommand({
      usage: 'clear arp',
      summary: 'empty the ARP cache',
      run({ kernel }) {
        for (const iface of kernel.interfaces) iface.arp.flush();
      },
    }),
  ],
};

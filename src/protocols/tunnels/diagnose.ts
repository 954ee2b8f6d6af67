// What is wrong with a tunnel, by the tables of its two ends. It looks from outside, for `why` and `validate`.
import { crashOf } from '../../feature/fault-steps.ts';
import { asCause, type Cause, cause, foremost, link as leadTo, remark } from '../../feature/question.ts';
import { indexBy, type Origin } from '../../feature/config.ts';
import type { Loss } from '../../feature/feature.ts';
import { DEVICES } from '../../feature/tables/devices.ts';
import type { LiveNode, World } from '../../feature/world.ts';
import { NO_ARP_ANSWER, NO_ROUTE, TTL_EXPIRED } from '../../stack/events.ts';
import {
  type Address,
  formatAddress,
  formatPrefix,
  type Ipv4,
  isMulticast,
  UNSPECIFIED,
} from '../../wire/address.ts';
import { PROTOCOL_GRE } from '../../wire/ipv4.ts';
import { RULES } from '../firewall/tables.ts';
import { OSPF } from '../ospf/daemon.ts';
import { OVER_TUNNEL_MTU } from './events.ts';
import {
  carriesFrames,
  describeKind,
  isTunnelRow,
  remotesOf,
  type TunnelRow,
  type TunnelSettings,
  tunnelsOf,
} from './links.ts';
import { underlayTo } from './underlay.ts';

function termsOf(settings: TunnelSettings): string {
  return describeKind(settings) + (settings.port === undefined ? '' : ` on port ${settings.port}`);
}

function farEndOf({ kind, remote }: TunnelSettings): Ipv4 {
  return kind === 'vxlan' ? UNSPECIFIED : remote;
}

const BY_FAR_END = indexBy(
  DEVICES,
  (row) => isTunnelRow(row) && `${farEndOf(row.link)} ${termsOf(row.link)}`,
);

/** A third node's address may be that of a NAT between two ends. Without rules, it is another tunnel's end. */
function mayBeNat(owner: LiveNode | undefined, ...ends: LiveNode[]): boolean {
  return owner !== undefined && !ends.includes(owner) && owner.config.rows(RULES).size > 0;
}

function sourceTowards(remote: Ipv4, { kernel }: LiveNode, { local }: TunnelSettings): Address {
  return local || (kernel?.output.sourceFor(remote) ?? UNSPECIFIED);
}

/** The far node's tunnel that takes in what this one sends it. A hub has one for each spoke. */
function twinAt(
  far: LiveNode,
  source: Address,
  link: TunnelSettings,
  near: LiveNode,
  world: World,
): TunnelRow | undefined {
  const leadingBack = [source, UNSPECIFIED]
    .flatMap((peer) => far.config.indexed(BY_FAR_END).of(`${peer} ${termsOf(link)}`))
    .filter(isTunnelRow);
  if (leadingBack.length > 0) return leadingBack.find(({ up }) => up) ?? leadingBack[0];
  return tunnelsOf(far.config).find(
    (row) => termsOf(row.link) === termsOf(link) && mayBeNat(world.ownerOf(farEndOf(row.link)), near, far),
  );
}

/** The tunnels at its far ends that take in what it sends. */
export function twinsOf(
  node: LiveNode,
  row: TunnelRow,
  world: World,
): { far: LiveNode; twin: TunnelRow; remote: Ipv4 }[] {
  return remotesOf(row.link).flatMap((remote) => {
    const far = world.ownerOf(remote);
    const twin = far && twinAt(far, sourceTowards(remote, node, row.link), row.link, node, world);
    return twin && far !== node ? { far, twin, remote } : [];
  });
}

/** Completes a sentence about a wrong far end with the node whose tunnel leads here. */
function meantRemote(source: Address, settings: TunnelSettings, world: World): string {
  for (const { name, config } of world.nodes.values()) {
    const facing = config.indexed(BY_FAR_END).of(`${source} ${termsOf(settings)}`);
    const local = facing.find(isTunnelRow)?.link.local;
    if (local) return `; ${name} has one, so its \`remote\` may be meant to be ${formatAddress(local)}`;
  }
  return '';
}

function farEndFault(
  node: LiveNode,
  { link }: TunnelRow,
  remote: Ipv4,
  world: World,
): Cause | string | undefined {
  const far = world.ownerOf(remote);
  if (!far) return `leads to ${formatAddress(remote)}, which no node has`;
  if (far === node)
    return link.kind === 'vxlan' ? undefined : `leads to ${formatAddress(remote)}, its own address`;
  if (!far.kernel) return crashOf(world, far.name, `leads to ${far.name}, which has crashed`);
  const source = sourceTowards(remote, node, link);
  const twin = twinAt(far, source, link, node, world);
  if (twin) return twin.up ? undefined : `leads to ${far.name}, which has its ${twin.name} down`;
  const facing = tunnelsOf(far.config).filter((row) => {
    const peer = farEndOf(row.link);
    return peer === UNSPECIFIED || peer === source || mayBeNat(world.ownerOf(peer), node, far);
  });
  if (facing.length === 0)
    return `leads to ${far.name}, which has no tunnel back to ${formatAddress(source)}${meantRemote(source, link, world)}`;
  const others = facing.slice(0, 3).map((row) => `${row.name} is ${termsOf(row.link)}`);
  return `is ${termsOf(link)}, but ${far.name}'s ${others.join(' and ')}`;
}

function routeFault(node: LiveNode, { name }: TunnelRow, remote: Ipv4, world: World): string | undefined {
  const { deadEnd } = underlayTo(remote, node, world);
  if (deadEnd?.kernel)
    return `cannot reach its far end: ${deadEnd.name} has no route to ${formatAddress(remote)}`;
  const { active } = node.kernel!.routes;
  const route = active.lookup(remote);
  if (!route?.nextHops.some(({ iface }) => iface.name === name)) return undefined;
  const prefix = formatPrefix(active.matches(remote)[0]);
  return `is routed through itself: the ${route.protocol} route ${prefix} covers its far end, ${formatAddress(remote)}`;
}

function hidesHellos(node: LiveNode, { link }: TunnelRow): boolean {
  const isNear = node.kernel!.interfaces.some((iface) => iface.onLink(link.remote));
  return link.ttl === 'inherit' && !isNear && node.daemon(OSPF) !== undefined;
}

/** Each completes "r1's tunnel gre1 ...". They hold whatever the routes are. */
function lastingFaults(node: LiveNode, row: TunnelRow, world: World): (Cause | string)[] {
  const { local } = row.link;
  if (!row.up) return [cause('is down', node.config.originOf(DEVICES, row.name, 'up'))];
  if (local !== UNSPECIFIED && !node.kernel!.owns(local))
    return [`starts at ${formatAddress(local)}, which is not its address`];
  const remotes = remotesOf(row.link).filter((remote) => !isMulticast(remote));
  return [
    ...remotes.flatMap((remote) => farEndFault(node, row, remote, world) ?? []),
    ...(hidesHellos(node, row)
      ? ["inherits the TTL, so OSPF's hellos die at the first router; give it `ttl 64`"]
      : []),
  ];
}

function originOf({ config }: LiveNode, { name }: TunnelRow): Origin | undefined {
  return config.originOf(DEVICES, name, 'link');
}

export function doubtTunnels(world: World): { origin: Origin | undefined; message: string }[] {
  return [...world.nodes.values()].flatMap((node) =>
    (node.kernel ? tunnelsOf(node.config) : []).flatMap((row) =>
      lastingFaults(node, row, world).map((fault) => ({
        origin: originOf(node, row),
        message: `the tunnel \`${row.name}\` of \`${node.name}\` ${asCause(fault).text}`,
      })),
    ),
  );
}

/** The tunnels that the packet took; that could have taught a missing route; or that are bridged to a silent LAN. */
function suspects({ hops, drop }: Loss, world: World): [LiveNode, TunnelRow][] {
  const last = hops.at(-1);
  const silent =
    drop.reason === NO_ARP_ANSWER && last
      ? world.node(last.node).kernel?.interface(last.dev)?.port
      : undefined;
  const beside = silent?.segment.ports ?? [];
  const names = new Set([...hops.map(({ node }) => node), drop.place, ...beside.map(({ node }) => node)]);
  return [...names].flatMap((name) => {
    const node = world.nodes.get(name);
    if (!node?.kernel) return [];
    const devices = [
      ...hops.filter((hop) => hop.node === name).map(({ dev }) => dev),
      ...beside.flatMap((port) => (port.node === name ? port.name : [])),
    ];
    const bridges = devices.map((dev) => node.config.row(DEVICES, dev)?.master ?? dev);
    const isBeside = silent !== undefined || name === drop.place;
    const isSuspect = (row: TunnelRow): boolean =>
      devices.includes(row.name) ||
      (row.master === undefined
        ? drop.reason === NO_ROUTE || (drop.reason === NO_ARP_ANSWER && isBeside && isLoose(node, row))
        : carriesFrames(row.link.kind) && bridges.includes(row.master));
    return tunnelsOf(node.config)
      .filter(isSuspect)
      .map((row): [LiveNode, TunnelRow] => [node, row]);
  });
}

/** A tunnel for frames that has nothing to hand them to. */
function isLoose({ kernel }: LiveNode, { name, master, link }: TunnelRow): boolean {
  const device = kernel?.interface(name);
  const hasAddress = Boolean(device?.addresses.length) || Boolean(device?.ipv6?.globals.length);
  return carriesFrames(link.kind) && master === undefined && !hasAddress;
}

/** ARP's own frames may have ended at either end of the tunnel, or under it in either direction. */
function lostFrames(node: LiveNode, row: TunnelRow, world: World): Cause[] {
  const { kind, port } = row.link;
  const probe =
    kind === 'vxlan' ? ({ protocol: 'udp', port, oneWay: true } as const) : { protocol: PROTOCOL_GRE };
  const twins = twinsOf(node, row, world);
  const loose = [{ far: node, twin: row }, ...twins]
    .filter(({ far, twin }) => isLoose(far, twin))
    .map(({ far, twin }) =>
      cause(
        `${far.name}'s tunnel ${twin.name} is in no bridge and has no address, so its frames go nowhere`,
        originOf(far, twin),
      ),
    );
  const ways = twins.map(({ far, remote }) =>
    leadTo(
      `${node.name}'s tunnel ${row.name} carries no frames between it and ${far.name}`,
      { kind: 'reach', node: node.name, address: remote, ...probe },
      {
        kind: 'reach',
        node: far.name,
        address: sourceTowards(remote, node, row.link),
        ...probe,
      },
    ),
  );
  return loose.length > 0 ? loose.map(foremost) : ways;
}

export function explainTunnels(loss: Loss, world: World): Cause[] {
  const { drop, destination } = loss;
  const causes = suspects(loss, world).flatMap(([node, row]) => {
    const remotes = remotesOf(row.link).filter((remote) => !isMulticast(remote));
    const origin = originOf(node, row);
    const blame = (fault: Cause | string): Cause => {
      const { text, origins } = asCause(fault);
      return cause(`${node.name}'s tunnel ${row.name} ${text}`, origin, ...origins);
    };
    const faults = lastingFaults(node, row, world).map(blame);
    for (const address of remotes) {
      const fault = routeFault(node, row, address, world);
      const isCutOff = address !== destination && underlayTo(address, node, world).deadEnd !== undefined;
      if (fault)
        faults.push({
          ...blame(fault),
          because: isCutOff ? [{ kind: 'reach', node: node.name, address }] : [],
        });
    }
    if (faults.length === 0 && drop.reason === NO_ARP_ANSWER && carriesFrames(row.link.kind))
      faults.push(...lostFrames(node, row, world));
    if (remotes.some((remote) => remote === destination)) {
      faults.push(remark(blame(`had wrapped it, so it was on its way to ${formatAddress(destination)}`)));
      if (drop.reason === TTL_EXPIRED && new Set(loss.hops.map((hop) => hop.node)).size === loss.hops.length)
        faults.push(blame(`gives the outer header \`ttl ${row.link.ttl ?? node.kernel!.tuning.ttl}\``));
    }
    return faults;
  });
  if (drop.reason === OVER_TUNNEL_MTU)
    causes.push(
      cause(
        `MTU black hole: ${drop.place} bridges into a tunnel, and a bridge sends no ICMP error; lower the hosts' MTU, or raise the tunnel's`,
      ),
    );
  return causes;
}

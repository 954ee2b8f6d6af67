// Causes that only IPv6 has: its switches, addresses that are not usable, and routers that do not advertise.
import type { Loss } from '../../feature/feature.ts';
import { isRouter, memberNamed, type Plan } from '../../feature/plan.ts';
import { type Cause, foremost, unlessHalted } from '../../feature/question.ts';
import { ROUTES } from '../../feature/tables/routes.ts';
import { IPV6_FORWARD } from '../../feature/tables/ipv6-sysctls.ts';
import type { LiveNode, World } from '../../feature/world.ts';
import { ADVERTISING } from '../../protocols/ra/daemon.ts';
import { IPV6_OFF, NO_ROUTE } from '../../stack/events.ts';
import { NO_NEIGHBOR_ANSWER, NO_SOURCE, NOT_AN_IPV6_ROUTER } from '../../stack/ipv6/events.ts';
import {
  type Address,
  contains,
  formatAddress,
  formatCidr,
  formatPrefix,
  isIpv4,
  lengthOf,
  UNSPECIFIED,
} from '../../wire/address.ts';
import { isLinkLocal } from '../../wire/ipv6-address.ts';
import { IPV6_MIN_MTU } from '../../wire/ipv6.ts';
import { misdirected, routersBeside } from './addressing.ts';
import { bySysctl } from './endpoints.ts';
import { dataOf, isBridged, memberHolding } from './loss.ts';

function whyOff({ name, kernel }: LiveNode, dev: string): string[] {
  const device = kernel?.interface(dev);
  if (!device || device.ipv6 || device.master) return [];
  if (device.mtu < IPV6_MIN_MTU)
    return [
      `${name} has no IPv6 on ${dev}: its MTU of ${device.mtu} is below the ${IPV6_MIN_MTU} that IPv6 needs`,
    ];
  const cause =
    device.tuning.ipv6.enabled === false
      ? `the sysctl disable_ipv6 is set for ${dev}`
      : 'it has no IPv6 address';
  return [`${name} has IPv6 off: ${cause}`];
}

function unusableAddresses({ name, kernel }: LiveNode, only?: Address): string[] {
  return (kernel?.ipv6.interfaces ?? []).flatMap(({ device, addresses }) =>
    addresses
      .filter((own) => !own.usable && device.up && own.address === (only ?? own.address))
      .map(({ address, state }) =>
        state === 'duplicate'
          ? `duplicate address: ${name} gave up ${formatAddress(address)}, since another node on ${device.name} has it`
          : `${name} may not use ${formatAddress(address)} yet: it is still asking whether another node has it`,
      ),
  );
}

/** Why a node has learned no address, or no default route, from the routers beside it. */
function unheardRouters(node: LiveNode, world: World): (string | Cause)[] {
  const { name, kernel, plan } = node;
  return plan.interfaces.flatMap(({ name: dev, segment, slaac }): string | (string | Cause)[] => {
    const link = kernel?.interface(dev)?.ipv6;
    if (!link?.device.up) return [];
    const { acceptsAdvertisements, isRouter: forwards, autoconfigures } = link.device.tuning.ipv6;
    const heard = segment.members.flatMap((member) => {
      const message = world.node(member.node.name).daemon(ADVERTISING)?.advertisers.get(member.name)?.message;
      return message && member.node.name !== name ? { router: member.node.name, message } : [];
    });
    if (heard.length === 0) {
      const isWaiting = slaac || (link.globals.length === 0 && link.device.tuning.ipv6.acceptsAdvertisements);
      const routers = segment.members.flatMap((member) =>
        isRouter(member.node) && member.node.name !== name ? member.node.name : [],
      );
      const silent = routers.length > 0 ? `; ${routers.join(' or ')} would have to` : '';
      const text = `no router sends advertisements on ${segment.name}, where ${name} waits for them${silent}`;
      return isWaiting ? [unlessHalted(text, 'advertising', routers)] : [];
    }
    const [{ router, message }] = heard;
    if (!acceptsAdvertisements) {
      const cause = forwards ? 'it forwards, and its accept_ra is not 2' : 'its accept_ra is 0';
      return slaac || link.globals.length === 0
        ? `${name} ignores the advertisements of ${router} on ${dev}: ${cause}`
        : [];
    }
    const causes: string[] = [];
    if (heard.every((each) => each.message.lifetime === 0)) {
      const why = world.node(router).kernel!.tuning.forwardsIpv6 ? '' : ', since it does not forward IPv6';
      causes.push(
        `${router} advertises a router lifetime of 0${why}, so ${name} does not take it for a default router`,
      );
    }
    if (link.globals.length > 0) return causes;
    const offered = heard.flatMap((each) => each.message.prefixes);
    if (!autoconfigures) causes.push(`${name} forms no address on ${dev}: its autoconf is 0`);
    else if (!offered.some(({ autonomous, prefix }) => autonomous && lengthOf(prefix) === 64)) {
      const only = message.prefixes.map(
        ({ prefix, autonomous }) => formatPrefix(prefix) + (autonomous ? '' : ', which is not autonomous'),
      );
      causes.push(
        `${name} forms addresses only in an autonomous /64, and ${router} advertises ${only.join('; ') || 'no prefix'}`,
      );
    } else if (!link.discovery?.latest)
      causes.push(`${name} has not heard an advertisement from ${router} yet`);
    return causes;
  });
}

/** Why a node has no address that reaches beyond its links. */
export function lacksIpv6Address(node: LiveNode, world: World): (string | Cause)[] {
  if (!node.kernel || node.kernel.ipv6.hasGlobalAddress) return [];
  const off =
    node.kernel.ipv6.interfaces.length > 1
      ? []
      : node.kernel.interfaces.flatMap(({ name }) => whyOff(node, name));
  const causes = [...off, ...unusableAddresses(node), ...unheardRouters(node, world)];
  return causes.length > 0 ? [...new Set(causes)] : [`${node.name} has no IPv6 address but link-local ones`];
}

function noRoute(node: LiveNode, destination: Address, world: World, { nodes }: Plan): (string | Cause)[] {
  const plan = nodes.get(node.name)!;
  const { name, config, kernel } = node;
  const hops = [...config.rows(ROUTES).values()].flatMap(({ prefix, nextHops }) =>
    contains(prefix, destination) ? nextHops : [],
  );
  const unusable = hops.flatMap(({ via, dev }): (string | Cause)[] => {
    if (dev !== undefined) return whyOff(node, dev);
    if (kernel?.owns(via)) return [misdirected(plan, { via, destination }, 'is its own address', world)];
    const isOnLink = kernel?.interfaces.some((iface) => iface.onLink(via));
    return isOnLink ? [] : [misdirected(plan, { via, destination }, 'is on none of its subnets', world)];
  });
  if (hops.length > 0 || isRouter(plan)) return unusable;
  // The destination needs no gateway, and its route went with the interface.
  if (kernel?.interfaces.some((iface) => !iface.up && iface.onLink(destination))) return [];
  const causes = [...lacksIpv6Address(node, world), ...unheardRouters(node, world)];
  return causes.length > 0 ? causes : [`${name} has no IPv6 gateway; ${routersBeside(plan, 6)}`];
}

function silence(
  sender: LiveNode,
  { address, dev }: { address: Address; dev: string },
  loss: Loss,
  world: World,
  plan: Plan,
): (string | Cause)[] {
  const segment = memberNamed(sender.plan, dev)?.segment;
  const owner = world.ownerOf(address);
  const member = segment?.members.find(({ node }) => node.name === owner?.name);
  if (owner && member) return [...whyOff(owner, member.name), ...unusableAddresses(owner, address)];
  if (!segment || (owner && isBridged(segment, world))) return [];
  const { destination } = loss;
  if (address === destination) return [];
  const own = plan.nodes.get(sender.name)!;
  const route = { via: address, destination, segment: memberNamed(own, dev)!.segment };
  return [misdirected(own, route, `belongs to no node on ${segment.name}`, world)];
}

/** A host has formed the address in a prefix that its router advertises, but does not route to it. */
function strayPrefix(address: Address, world: World): Cause[] {
  const host = world.ownerOf(address);
  const own = host && memberHolding(host, address);
  return (own?.segment.members ?? []).flatMap(({ node: { name }, name: dev }) => {
    const router = world.node(name);
    const offered = router.daemon(ADVERTISING)?.advertisers.get(dev)?.message?.prefixes;
    const stray = offered?.find(({ prefix, autonomous }) => autonomous && contains(prefix, address));
    const hops = router.kernel?.routes.active.lookup(address)?.nextHops ?? [];
    if (!stray || hops.some(({ iface }) => iface.name === dev)) return [];
    const subnets = router.kernel!.interface(dev)!.ipv6!.globals.map((each) => formatCidr(each));
    const state =
      subnets.length > 0 ? `its own address there is ${subnets.join(' and ')}` : 'it has no address there';
    return foremost(
      `${name} advertises the prefix ${formatPrefix(stray.prefix)} on ${dev}, in which ${host!.name} has formed its address, but ${state}`,
    );
  });
}

function causesOfDrop(loss: Loss, node: LiveNode, world: World, plan: Plan): (string | Cause)[] {
  const { drop, destination, hops, source } = loss;
  const off = dataOf(drop, IPV6_OFF);
  if (off !== undefined) return whyOff(node, off);
  const unanswered = dataOf(drop, NO_NEIGHBOR_ANSWER);
  if (unanswered) return silence(node, unanswered, loss, world, plan);
  if (drop.reason === NO_ROUTE) return noRoute(node, destination, world, plan);
  if (drop.reason === NOT_AN_IPV6_ROUTER) {
    const last = hops.at(-1);
    if (node.kernel?.forwarding || !last || last.via === UNSPECIFIED)
      return bySysctl(
        node,
        IPV6_FORWARD,
        `${node.name} does not forward IPv6: its sysctl ${IPV6_FORWARD} is 0`,
      );
    return [
      `${last.node} has a wrong next hop: ${formatAddress(last.via)} is the host ${node.name}, not a router`,
    ];
  }
  const hasNoSource = drop.reason === NO_SOURCE || (!isIpv4(source) && isLinkLocal(source));
  return hasNoSource ? lacksIpv6Address(world.node(hops.at(0)?.node ?? node.name), world) : [];
}

export function ipv6Causes(loss: Loss, world: World, plan: Plan): (string | Cause)[] {
  const { destination, drop } = loss;
  const node = world.nodes.get(drop.place);
  if (isIpv4(destination) || !node) return [];
  return [...strayPrefix(destination, world), ...causesOfDrop(loss, node, world, plan)];
}

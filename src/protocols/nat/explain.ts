import type { Loss } from '../../feature/feature.ts';
import { nearMiss } from '../../feature/near-miss.ts';
import { memberNamed } from '../../feature/plan.ts';
import { asCause, type Cause, cause, foremost } from '../../feature/question.ts';
import { distancesFrom, homeOf } from '../../feature/wiring.ts';
import type { LiveNode, World } from '../../feature/world.ts';
import { formatDuration } from '../../sim/time.ts';
import { BLACKHOLE, NO_ROUTE, PORT_CLOSED, TTL_EXPIRED } from '../../stack/events.ts';
import { BEHIND_NAT, NO_MAPPING, NO_OUTSIDE_ADDRESS, PORTS_EXHAUSTED } from '../../stack/netfilter/events.ts';
import { Ruleset } from '../../stack/netfilter/ruleset.ts';
import { Tracker } from '../../stack/netfilter/tracker.ts';
import type { NatConfig } from '../../stack/netfilter/translator.ts';
import {
  type Address,
  contains,
  DEFAULT_PREFIX,
  formatAddress,
  formatPrefix,
  isIpv4,
  UNSPECIFIED,
} from '../../wire/address.ts';
import { protocolName } from '../../wire/ipv4.ts';
import { originOfRule, RULES } from '../firewall/tables.ts';
import { isVirtual } from '../vrrp/virtual.ts';
import { NAT_PROTOCOL } from './compile.ts';
import { formatPortRange } from './fields.ts';
import { privateBlockOf } from './private.ts';
import { rulesTranslatingTo } from './rules.ts';

const MOST_FORWARDS = 4;
const WAY_IN = 'from outside, only its outside address can be reached, on a port that `nat.forward` names';

function ofDropAt({ name }: LiveNode, config: NatConfig, { drop }: Loss): string[] {
  if (drop.reason === BEHIND_NAT) return [`${name} translates what leaves by ${config.outside}: ${WAY_IN}`];
  if (drop.reason === NO_OUTSIDE_ADDRESS)
    return [`${name} has not been given an address on ${config.outside}`];
  if (drop.reason !== PORTS_EXHAUSTED) return [];
  const timeout = formatDuration(config.timeouts.icmp);
  return [
    `all of ${name}'s \`nat.ports\` (${formatPortRange(config.ports)}) are mapped; a ping holds one for ${timeout}`,
  ];
}

function unforwarded({ name }: LiveNode, { forwards, outside }: NatConfig, { drop }: Loss): string[] {
  const closed = drop.reason === PORT_CLOSED && (drop.data as { protocol: string; port: number });
  const meant =
    closed &&
    forwards.find(
      ({ protocol, outsidePort }) =>
        outsidePort === closed.port && protocolName(protocol) === closed.protocol.toLowerCase(),
    );
  if (meant)
    return [
      `${name} forwards port ${meant.outsidePort} only at its address on ${outside}, which \`nat.outside\` names`,
    ];
  if (drop.reason !== NO_MAPPING) return [];
  const { protocol, port } = drop.data as { protocol: number; port: number };
  const listed = forwards
    .slice(0, MOST_FORWARDS)
    .map((each) => `${protocolName(each.protocol)} port ${each.outsidePort}`);
  const others = listed.length > 0 ? `, only for ${listed.join(', ')}` : '';
  return [`${name} has no \`nat.forward\` for ${protocolName(protocol)} port ${port}${others}`];
}

/** The nodes that cables join to the outside interface, other than through the NAT. */
function outsideOf({ name, plan }: LiveNode, { outside }: NatConfig, world: World): Map<string, number> {
  const beside = memberNamed(plan, outside)?.segment.members.map(({ node }) => node.name) ?? [];
  return distancesFrom(beside, world, [name]);
}

/** A request from outside had no route to an address behind the NAT. */
function ofHiddenAddress(
  node: LiveNode,
  config: NatConfig,
  { destination, drop }: Loss,
  world: World,
): string[] {
  const outside = outsideOf(node, config, world);
  const home = homeOf(destination, world);
  const isBehind =
    home.length > 0 && !node.kernel!.owns(destination) && home.every((name) => !outside.has(name));
  if (!isBehind || !outside.has(drop.place) || !config.inside.some((prefix) => contains(prefix, destination)))
    return [];
  return [`${formatAddress(destination)} is behind the NAT on ${node.name}: ${WAY_IN}`];
}

/** The request left through the NAT as it was, so its answer was for an address that the outside does not know. */
function ofUntranslated(
  { name, kernel }: LiveNode,
  config: NatConfig,
  { source, destination, request }: Loss,
): string[] {
  const leftBy = request?.find(({ node }) => node === name)?.dev;
  if (leftBy === undefined || kernel!.owns(destination)) return [];
  const address = formatAddress(destination);
  if (!isIpv4(destination))
    return leftBy === config.outside
      ? [`the NAT on ${name} leaves IPv6 alone, so the outside needs a route to ${address}`]
      : [];
  if (leftBy === config.outside) {
    if (config.inside.some((prefix) => contains(prefix, destination))) return [];
    const inside = config.inside.map(formatPrefix).join(', ');
    return [`${name} does not translate ${address}: \`nat.inside\` has only ${inside}`];
  }
  if (kernel!.interface(config.outside)?.onLink(destination))
    return [`${name} did not translate ${address}: it is on ${config.outside}, which \`nat.outside\` names`];
  if (config.forwards.some((forward) => forward.address === source)) return [];
  // What goes from one inside network to another needs no translation.
  if (kernel!.routes.active.get(DEFAULT_PREFIX)?.nextHops.some(({ iface }) => iface.name === config.outside))
    return [];
  return [
    `the request from ${address} was not translated: ${name} translates only what leaves by ${config.outside}`,
  ];
}

/** An answer had no route to an address that this node's rules could have hidden, and did not. */
function ofUnmatchedRules(
  { name, kernel }: LiveNode,
  { leg, source, destination }: Loss,
): (string | Cause)[] {
  const tracker = kernel && Tracker.running(kernel);
  if (!tracker || leg !== 'reply' || Ruleset.of(kernel).nat.chain('POSTROUTING').rules.length === 0)
    return [];
  // A request that was forwarded to another address is meant to keep its source.
  const passedAsItWas = [...tracker.table.all].some(
    ({ reply, changesSource, changesTarget }) =>
      !changesSource && !changesTarget && reply.source === source && reply.destination === destination,
  );
  if (!passedAsItWas) return [];
  const text = `${name} did not translate ${formatAddress(destination)}: no rule of its nat table's chain POSTROUTING did so`;
  const hasLeaked = privateBlockOf(destination) !== undefined && privateBlockOf(source) === undefined;
  return [hasLeaked ? foremost(text) : text];
}

function sentencesAt(node: LiveNode, loss: Loss, world: World): (string | Cause)[] {
  const config = node.daemon(NAT_PROTOCOL)?.config;
  const { drop, hops, leg } = loss;
  if (config && drop.place === node.name)
    return [...ofDropAt(node, config, loss), ...unforwarded(node, config, loss)];
  const isUnrouted = [NO_ROUTE, BLACKHOLE, TTL_EXPIRED].some((reason) => reason === drop.reason);
  if (!isUnrouted || drop.place === node.name || hops.some((hop) => hop.node === node.name)) return [];
  if (!config) return ofUnmatchedRules(node, loss);
  return leg === 'request' ? ofHiddenAddress(node, config, loss, world) : ofUntranslated(node, config, loss);
}

/** A forward on the way has sent the request to an address that no node has, or to a closed port. */
function ofForwards(node: LiveNode, { leg, hops, drop, destination }: Loss, world: World): Cause[] {
  const { name } = node;
  if (leg === 'reply' || (drop.place !== name && hops.every((hop) => hop.node !== name))) return [];
  const closed = drop.reason === PORT_CLOSED ? (drop.data as { port: number }).port : undefined;
  const owner = world.ownerOf(destination);
  return rulesTranslatingTo(destination, 'DNAT', node).flatMap(({ ports, origin }) => {
    if (owner && (closed === undefined || (ports?.first ?? closed) !== closed)) return [];
    const fault = owner
      ? ` port ${closed}, on which ${owner.name} does not listen`
      : `, which no node has${nearMiss(destination, world.nodes.values())}`;
    return cause(`${name}'s NAT forwards to ${formatAddress(destination)}${fault}`, origin);
  });
}

/** Whether another node routes the address to this one, as a provider does with a pool of addresses. */
function isRoutedTo({ kernel }: LiveNode, address: Address, world: World): boolean {
  return [...world.nodes.values()].some((other) => {
    const routes = other.kernel?.routes.active;
    const prefix = routes?.matches(address).at(0);
    if (prefix === undefined || prefix === DEFAULT_PREFIX) return false;
    return routes!.get(prefix)!.nextHops.some(({ via }) => via !== UNSPECIFIED && kernel?.owns(via));
  });
}

/** The answer went to the address that a rule gave the request, and no node has that. */
function ofSources(node: LiveNode, { request, destination }: Loss, world: World): Cause[] {
  const { name } = node;
  if (!request?.some((hop) => hop.node === name) || world.ownerOf(destination)) return [];
  const rules = rulesTranslatingTo(destination, 'SNAT', node);
  if (rules.length === 0 || isVirtual(destination, world) || isRoutedTo(node, destination, world)) return [];
  const text = `${name}'s NAT gives requests the source ${formatAddress(destination)}, which is not its address, so their answers do not come back to it`;
  return rules.map(({ origin }) => foremost(cause(text, origin)));
}

export function explainNat(loss: Loss, world: World): Cause[] {
  return [...world.nodes.values()].flatMap((node) => {
    const last = [...node.config.rows(RULES)].findLast(([, { table }]) => table === 'nat');
    const origin = last && originOfRule(node.config, last[0]);
    return [
      ...ofForwards(node, loss, world),
      ...ofSources(node, loss, world),
      ...sentencesAt(node, loss, world).map((answer) => ({
        ...asCause(answer),
        origins: origin ? [origin] : [],
      })),
    ];
  });
}

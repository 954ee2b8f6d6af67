import { nodeCommand, type NodeContext, StepError } from '../../feature/command.ts';
import type { Feature, Loss } from '../../feature/feature.ts';
import { port } from '../../feature/fields.ts';
import { hasIpv4, hasIpv6, memberNamed } from '../../feature/plan.ts';
import { asCause, type Cause, cause, type Question } from '../../feature/question.ts';
import { isLimitedToSymptom, WHY } from '../../feature/why-setting.ts';
import type { World } from '../../feature/world.ts';
import { parseUrl } from '../../host/index.ts';
import { ResolveError } from '../../host/machine.ts';
import { BAD_FCS, BURST_LOSS, OVER_MTU, QUEUE_FULL, RANDOM_LOSS } from '../../net/drops.ts';
import type { DropReason } from '../../net/network.ts';
import { OVER_BURST, QDISC_TOPIC } from '../../net/qdisc/drops.ts';
import { MALFORMED, PORT_CLOSED, TOO_BIG } from '../../stack/events.ts';
import { DENIED } from '../../stack/netfilter/events.ts';
import { counted } from '../../text/words.ts';
import { echoSize, familyWanted, wayTo } from '../../tools/ping.ts';
import { type Address, formatAddress, isMulticast } from '../../wire/address.ts';
import { ETHERNET_MTU } from '../../wire/ethernet.ts';
import { ICMP_HEADER } from '../../wire/icmp.ts';
import { turnsOf, untranslatedReply } from './balancing.ts';
import { answer, askAbout } from './causes.ts';
import { conclude } from './conclude.ts';
import type { Trip } from './follow.ts';
import { REFUSED_LINES } from './halted.ts';
import { lacksIpv6Address } from './ipv6.ts';
import { dataOf, describeDrop, originOfAddress } from './loss.ts';
import { lossOf, type Packet, sendProbe } from './probe.ts';
import { formatWhy, hopsOf, type WhyHop, type WhyResult } from './report.ts';

/** Losses that say nothing of a packet's size, and how often a full-size probe is sent again after one. */
const BY_CHANCE: readonly DropReason[] = [RANDOM_LOSS, BURST_LOSS, QUEUE_FULL, BAD_FCS, MALFORMED];
const MTU_PROBES = 8;
/** Only a SYN is sent, so a URL may have a scheme that hoplab does not speak. */
const SCHEME_PORTS = { http: 80, https: 443, ftp: 21, ssh: 22 };
const REFUSALS: readonly DropReason[] = [PORT_CLOSED, DENIED];
const BY_SIZE: readonly DropReason[] = [OVER_MTU, TOO_BIG, OVER_BURST];

function isByChance(reason: DropReason): boolean {
  return BY_CHANCE.includes(reason) || (reason.topic === QDISC_TOPIC && !BY_SIZE.includes(reason));
}

/** What was seen, and what there is to ask about it. */
interface Symptom extends Omit<WhyResult, 'causes'> {
  readonly leads: readonly (Cause | Question)[];
}

interface Target {
  readonly name: string;
  readonly address: Address;
  readonly packet: Packet;
}

/** A packet that is too big, and whose sender is never told so. */
function blackHole(trip: Trip, { drop }: Loss, { node: { name }, world }: NodeContext): Cause[] {
  const unheard = dataOf(drop, OVER_MTU);
  if (unheard) {
    const { members } = world.plan.segments.get(unheard.segment)!;
    const larger = members.flatMap(({ node, name: dev }) => {
      const mtu = world.node(node.name).kernel?.interface(dev)?.mtu ?? 0;
      return mtu > unheard.mtu ? `${node.name} has ${mtu}` : [];
    });
    const beside = larger.length > 0 ? larger.slice(0, 3).join(', ') : 'a switch cannot fragment';
    const mismatch = `on ${unheard.segment}, ${drop.place} has an MTU of ${unheard.mtu} but ${beside}`;
    return [
      cause(`MTU black hole: ${mismatch}, so large packets vanish and no ICMP error tells their sender`),
    ];
  }
  if (drop.reason !== TOO_BIG || drop.place === name || trip.error?.deliveredTo === name) return [];
  const fate = trip.error?.drop ? `was ${describeDrop(trip.error.drop, world)}` : 'never came';
  return [cause(`MTU black hole: the ICMP error that would tell ${name} to send smaller packets ${fate}`)];
}

function symptomOf(trip: Trip, context: NodeContext, target: Target): Symptom {
  const { node, world } = context;
  const request = hopsOf(trip.request);
  const legs = { request, reply: hopsOf(trip.reply), path: request.map((hop) => hop.node).join(' ') };
  const bypass = trip.reply && untranslatedReply(trip.request, trip.reply, target.address, world);
  if (bypass) {
    const verdict = `the reply came from ${formatAddress(trip.reply!.source)}, but ${node.name} had called ${formatAddress(target.address)}`;
    return { reached: false, ...legs, verdict, leads: [bypass] };
  }
  const loss = lossOf(trip);
  if (loss) {
    return {
      reached: false,
      ...legs,
      lost: { leg: loss.leg, at: loss.drop.place, reason: loss.drop.reason.name },
      verdict: `the ${loss.leg} was ${describeDrop(loss.drop, world)}`,
      leads: [
        {
          kind: 'name',
          node: node.name,
          name: target.name,
          address: target.address,
          wasRefused: REFUSALS.includes(loss.drop.reason),
        },
        ...blackHole(trip, loss, context),
        askAbout(loss, world),
      ],
    };
  }
  // A NAT that forwards the port hands the probe to another node by design.
  const meant = trip.request.destination === target.address ? world.nodes.get(target.name) : undefined;
  const impostor = meant && meant.name !== trip.request.deliveredTo && meant.plan.loopback === undefined;
  const stray = impostor ? trip.request : trip.reply;
  if (stray && (impostor || stray.deliveredTo !== node.name)) {
    const [leg, owner] = impostor ? ['request', meant.name] : ['reply', node.name];
    const text = `duplicate address: ${stray.deliveredTo} also has ${formatAddress(stray.destination)}`;
    return {
      reached: false,
      ...legs,
      verdict: `the ${leg} went to ${stray.deliveredTo}, not to ${owner}`,
      leads: [cause(text, originOfAddress(world.node(stray.deliveredTo!), stray.destination))],
    };
  }
  const verdict = `${node.name} reaches ${trip.request.deliveredTo} (${formatAddress(target.address)}), and the reply comes back`;
  return { reached: true, ...legs, verdict, leads: [] };
}

function leavesForSmallerMtu({ node, dev }: WhyHop, world: World): boolean {
  const own = dev === undefined ? undefined : memberNamed(world.node(node).plan, dev);
  if (!own) return false;
  const mtuOf = (member: typeof own): number =>
    world.node(member.node.name).kernel?.interface(member.name)?.mtu ?? Infinity;
  return own.segment.members.some((member) => mtuOf(member) < mtuOf(own));
}

/** A request that has shrunk to fit does not try the way back at full size. One sent in fragments does. */
async function largeReplyLost(
  small: Symptom,
  pathMtu: number,
  context: NodeContext,
  target: Target,
): Promise<Symptom | undefined> {
  if (!small.reply.some((hop) => leavesForSmallerMtu(hop, context.world))) return undefined;
  const { address, packet } = target;
  const bytes = Math.max(ETHERNET_MTU, pathMtu + 1);
  const size = bytes - context.kernel.layerFor(address).headerLength - ICMP_HEADER;
  const trip = await sendProbe(context, address, { ...packet, size, mayFragment: true });
  if (lossOf(trip)?.drop.reason !== OVER_MTU) return undefined;
  const large = symptomOf(trip, context, target);
  return { ...large, verdict: `small packets get through, but at ${bytes} bytes ${large.verdict}` };
}

/** Small packets get through; this finds whether full-size ones do, as path MTU discovery would. */
async function withPathMtu(small: Symptom, context: NodeContext, target: Target): Promise<Symptom> {
  const { address, packet } = target;
  const output = context.kernel.layerFor(address);
  for (let probe = 0; probe < MTU_PROBES; probe++) {
    const pathMtu = output.pathMtu(address);
    const trip = await sendProbe(context, address, {
      ...packet,
      size: pathMtu - output.headerLength - ICMP_HEADER,
    });
    const loss = lossOf(trip);
    if (!loss) return (await largeReplyLost(small, pathMtu, context, target)) ?? { ...small, pathMtu };
    if (output.pathMtu(address) < pathMtu || isByChance(loss.drop.reason)) continue;
    const large = symptomOf(trip, context, target);
    const bySize = BY_SIZE.includes(loss.drop.reason);
    const opening = bySize
      ? `small packets get through, but at ${pathMtu} bytes`
      : 'one probe came back, but then';
    return { ...large, verdict: `${opening} ${large.verdict}` };
  }
  return small;
}

/** With no address to send from or to, there is no probe to follow. */
function notSent({ message }: ResolveError, context: NodeContext, name: string): Symptom {
  const { world, node } = context;
  const family = familyWanted(context);
  const suspects = [node.name, name].flatMap((each) => world.nodes.get(each) ?? []);
  const waiting = suspects.filter(({ plan }) => family === 6 || (hasIpv6(plan) && !hasIpv4(plan)));
  const leads: (Cause | Question)[] = [
    ...suspects.map((each) => ({ kind: 'address', node: each.name }) as const),
    ...waiting.flatMap((each) => lacksIpv6Address(each, world)).map(asCause),
    { kind: 'name', node: node.name, name, family },
  ];
  // The message may hold the remedy.
  const verdict = `nothing was sent: ${isLimitedToSymptom(context) ? `${node.name} could not look up ${name}` : message}`;
  return { reached: false, request: [], reply: [], path: '', verdict, leads };
}

/** The name to look up, and the packet that the options or a URL ask for. */
function requestOf({ args }: NodeContext): { name: string; packet: Packet } {
  const target = args.text('TARGET');
  const url = target.includes('://') ? parseUrl(target, SCHEME_PORTS) : undefined;
  const [tcp = url?.port, udp] = ['--tcp', '--udp'].map((option) => args.read(option, port()));
  const name = url?.host ?? target;
  if (tcp) return { name, packet: { protocol: 'tcp', port: tcp } };
  return { name, packet: udp ? { protocol: 'udp', port: udp } : { size: args.read('-s', echoSize()) } };
}

/** A load balancer may hand only some connections to a server that fails. */
async function throughEveryServer(context: NodeContext, target: Target): Promise<Symptom> {
  const { address, packet } = target;
  const trip = await sendProbe(context, address, packet);
  const first = symptomOf(trip, context, target);
  const turns = first.reached ? turnsOf(trip.request, address, context.world) : 1;
  let answered = 1;
  for (let turn = 1; turn < turns; turn++) {
    const again = await sendProbe(context, address, packet);
    const loss = lossOf(again);
    if (loss && isByChance(loss.drop.reason)) continue;
    const next = symptomOf(again, context, target);
    if (!next.reached)
      return { ...next, verdict: `${counted(answered, 'probe')} came back, but then ${next.verdict}` };
    answered++;
  }
  return first;
}

async function observe(context: NodeContext): Promise<Symptom> {
  const { args, kernel, node, world } = context;
  const { name, packet } = requestOf(context);
  const family = familyWanted(context);
  let address: Address;
  try {
    const named = world.nodes.get(name);
    address = (named && world.addressOf(named, node, family)) ?? (await context.resolve(name, family));
  } catch (error) {
    if (!(error instanceof ResolveError)) throw error;
    return notSent(error, context, name);
  }
  if (isMulticast(address))
    throw new StepError(`${name} is a group. On a member, ask \`multicast why ${name}\`.`);
  const { source, iface } = wayTo(context, name, address, args.optional('-I'));
  const target = { name, address, packet: { ...packet, source, iface } };
  const first = await throughEveryServer(context, target);
  const isPlain = packet.protocol === undefined && packet.size === undefined && !kernel.owns(address);
  return first.reached && isPlain ? withPathMtu(first, context, target) : first;
}

async function explain(context: NodeContext): Promise<WhyResult> {
  const { node, world, scope } = context;
  const { leads, ...seen } = await observe(context);
  if (isLimitedToSymptom(context))
    return { ...seen, causes: [], cause: seen.reached ? undefined : 'withheld' };
  if (seen.reached)
    return { ...seen, causes: world.features.flatMap((feature) => feature.hazards?.(node, world) ?? []) };
  const onTheWay = [
    node.name,
    seen.lost?.at ?? [],
    ...[...seen.request, ...seen.reply].map((hop) => hop.node),
  ].flat();
  return { ...seen, ...(await conclude(leads, onTheWay, world, scope)) };
}

export const why: Feature = {
  name: 'why',
  settings: [WHY],
  observers: [REFUSED_LINES],
  answer,
  commands: [
    nodeCommand({
      usage: 'why [-4] [-6] [-s BYTES] [-I SOURCE] [--tcp PORT] [--udp PORT] [--symptom] TARGET',
      summary: 'follow a real probe there and back, and say where and why it was lost',
      example: 'alice: why --tcp 80 bob',
      run: explain,
      format: formatWhy,
    }),
  ],
};

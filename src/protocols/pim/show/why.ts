// `multicast why`: sends one real probe from a source, and says where and why it failed to reach a member.
import { nodeCommand, type NodeContext, StepError } from '../../../feature/command.ts';
import { carrierStep, crashStep, downStep, stepsBehindDrop } from '../../../feature/fault-steps.ts';
import { cite, reason as explain, sentenceOf } from '../../../feature/reasoning.ts';
import { isLimitedToSymptom } from '../../../feature/why-setting.ts';
import type { LiveNode, World } from '../../../feature/world.ts';
import type { Drop } from '../../../net/network.ts';
import { type Nanos, SECOND } from '../../../sim/time.ts';
import { TTL_EXPIRED } from '../../../stack/events.ts';
import type { Kernel } from '../../../stack/kernel.ts';
import { DEFAULT_TTL } from '../../../stack/tuning.ts';
import { type Ipv4, formatAddress, isIpv4 } from '../../../wire/address.ts';
import { NO_BYTES } from '../../../wire/bytes.ts';
import { isLinkLocalGroup } from '../../../wire/igmp.ts';
import { ipDestination } from '../../../wire/ipv4.ts';
import { groupAddress } from '../../igmp/settings.ts';
import { snoopingTableOf } from '../../igmp/snooping.ts';
import { Search, type Station } from '../../switching/show/obstacles.ts';
import { NO_RECEIVERS, OFF_THE_TREE, WRONG_INTERFACE } from '../events.ts';
import { DenseWalker } from './dense-walk.ts';
import { deviceOn, segmentName, segmentOf } from './segments.ts';
import { SparseWalker } from './sparse-walk.ts';
import { sourcesNamed } from './tree.ts';
import { hopsOn } from './walk.ts';

const PROBE_TIMEOUT: Nanos = 2 * SECOND;
/** Discard (RFC 863), so that no program takes the probe for its own. */
const PROBE_PORT = 9;
const MOST_GROUPS = 3;

export interface Verdict {
  source: string;
  delivered: boolean;
  /** The segments and routers on the way to the member, as far back as they could be followed. */
  path: string[];
  reason?: string;
}

/** The TTL that the source's own packets were last seen with. */
function ttlInUse(world: World, segment: string, source: Ipv4, group: Ipv4): number {
  const seen = hopsOn(world, segment).flatMap(
    ({ router }) => router.mode.forwardingOf(source, group)?.firstHopTtl ?? [],
  );
  return seen.at(0) ?? DEFAULT_TTL;
}

async function probe(
  { world, node, scope }: NodeContext,
  source: Ipv4,
  segment: string,
  group: Ipv4,
): Promise<{ delivered: boolean; drops: Drop[]; ttl: number }> {
  const { network } = world;
  const kernel = world.ownerOf(source)!.kernel!;
  const outcome = { delivered: false, drops: [] as Drop[], ttl: ttlInUse(world, segment, source, group) };
  const watching = scope.child();
  // Frames are numbered in turn, so the probe is the one after this.
  const id = kernel.newFrame(0).id + 1;
  network.delivered.on(watching, (frame, at) => {
    // A register that carries the probe has its number too.
    outcome.delivered ||= frame.id === id && at === node.name && ipDestination(frame.bytes) === group;
  });
  network.dropped.on(watching, (frame, drop) => frame.id === id && outcome.drops.push(drop));
  const socket = kernel.udp.bind(watching, {});
  socket.send(group, PROBE_PORT, NO_BYTES, {
    iface: deviceOn(world.ownerOf(source), segment),
    ttl: outcome.ttl,
    loop: true,
  });
  socket.close();
  await watching.sleep(PROBE_TIMEOUT);
  watching.close();
  return outcome;
}

function describeDrop({ place, reason, data }: Drop, ttl: number): string {
  const advice = reason === TTL_EXPIRED ? `; the source sends with a TTL of ${ttl}` : '';
  return `dropped at ${place}: ${reason.describe(data)}${advice}`;
}

function filteredBySwitch(
  { world, node }: NodeContext,
  segment: string,
  source: Ipv4,
  group: Ipv4,
): string | undefined {
  const lan = world.segments.get(segment);
  const table = lan && snoopingTableOf(lan);
  if (!table?.filtering || table.memberPorts(group, source).some((port) => port.node === node.name))
    return undefined;
  return `the switch of ${segment} has seen no IGMP report from ${node.name}`;
}

/** What switches or VLANs put between a host and all the routers on its segment, or a source that is on it too. */
function cutOff(world: World, host: LiveNode, segment: string, sender: LiveNode): string | undefined {
  const stationOf = (node: LiveNode): Station[] => {
    const device = deviceOn(node, segment);
    return device ? [{ node, dev: device.name }] : [];
  };
  const [own] = stationOf(host);
  const routers = hopsOn(world, segment).map(({ router }) => world.node(router.kernel.name));
  const others = (host !== sender && deviceOn(sender, segment) ? [sender] : routers).flatMap(stationOf);
  const faults = others.map((other) => {
    const { isSwitched, obstacles } =
      host === sender ? new Search(world, own, other) : new Search(world, other, own);
    return isSwitched ? obstacles?.at(0)?.text : undefined;
  });
  return faults.includes(undefined) ? undefined : faults.at(0);
}

function otherGroups({ interfaces }: Kernel): string {
  const groups = interfaces
    .flatMap((iface) => [...iface.groups.keys()])
    .filter((each) => isIpv4(each) && !isLinkLocalGroup(each));
  return groups.length > 0 ? `, but only ${groups.slice(0, MOST_GROUPS).map(formatAddress).join(', ')}` : '';
}

async function judge(context: NodeContext, source: Ipv4, group: Ipv4): Promise<Verdict> {
  const { world, kernel } = context;
  const failure = (reason: string, path: string[] = []): Verdict => ({
    source: formatAddress(source),
    delivered: false,
    path,
    reason,
  });
  const sender = world.ownerOf(source);
  const first = sender && segmentOf(sender, source);
  const iface = kernel.interfaces.find((each) => each.isMemberOf(group));
  if (!iface) return failure(`${kernel.name} has not joined ${formatAddress(group)}${otherGroups(kernel)}`);
  if (!iface.accepts(group, source))
    return failure(
      `${kernel.name} has joined ${formatAddress(group)}, but not for the source ${formatAddress(source)}`,
    );
  if (!iface.up) return failure(`${iface.name} is down${cite(carrierStep(world, kernel.name, iface.name))}`);
  if (!sender || first === undefined) return failure(`no interface has the address ${formatAddress(source)}`);
  if (!sender.kernel) return failure(`${sender.name} has crashed${cite(crashStep(world, sender.name))}`);
  if (world.segments.get(first)?.up === false)
    return failure(`${first} is down${cite(downStep(world, first))}`);
  const last = segmentName(context.node, iface);
  if (isLinkLocalGroup(group) && first !== last) return failure('no router forwards a group in 224.0.0.0/24');

  const { delivered, drops, ttl } = await probe(context, source, first, group);
  const isSparse = hopsOn(world, last).some(({ router }) => router.config.mode === 'sparse');
  const { places, obstacle, because } = new (isSparse ? SparseWalker : DenseWalker)(
    world,
    source,
    group,
  ).walk(last);
  const path = places.toReversed();
  if (delivered) return { source: formatAddress(source), delivered, path };
  const switched =
    cutOff(world, context.node, last, sender) ??
    (first === last ? undefined : cutOff(world, sender, first, sender));
  if (switched) return failure(switched, path);
  // Other copies are dropped as a matter of course, on other branches and where they meet.
  const drop = drops.find(
    ({ place, reason }) =>
      reason !== WRONG_INTERFACE &&
      reason !== OFF_THE_TREE &&
      reason !== NO_RECEIVERS &&
      [sender.name, kernel.name, ...places].includes(place),
  );
  const dropped = drop && describeDrop(drop, ttl) + cite(...stepsBehindDrop(drop, world));
  const unexplained = 'the tree is in place now, but the probe did not arrive in time; try again';
  const root = (await explain(because, world, context.scope)).roots.at(0);
  if (root) return failure(`${obstacle}: ${sentenceOf(root)}`, path);
  return failure(obstacle ?? dropped ?? filteredBySwitch(context, last, source, group) ?? unexplained, path);
}

function withoutCause({ source, path }: Verdict): Verdict {
  const reach = path.length > 0 ? `the tree can be followed back only as far as ${path[0]}; ` : '';
  return { source, delivered: false, path, reason: `${reach}the cause is left for you to find` };
}

async function why(context: NodeContext): Promise<Verdict> {
  const { world, args } = context;
  const group = args.read('GROUP', groupAddress())!;
  const sources = sourcesNamed(world, group, args.optional('SOURCE'));
  if (sources.length === 1) {
    const verdict = await judge(context, sources[0], group);
    return isLimitedToSymptom(context) && !verdict.delivered ? withoutCause(verdict) : verdict;
  }
  const known =
    sources.length === 0
      ? 'no router knows a source'
      : `the sources are ${sources.map(formatAddress).join(', ')}`;
  throw new StepError(`${known}. Name one, as in \`multicast why ${formatAddress(group)} SOURCE\``);
}

export const WHY_COMMAND = nodeCommand({
  usage: 'multicast why [--symptom] GROUP [SOURCE]',
  summary: "whether a source's packets to a group reach this node, and if not, why",
  example: 'bob: multicast why 239.1.1.1 alice',
  run: why,
  format({ source, delivered, path, reason }) {
    if (delivered) return `packets from ${source} arrive by ${path.join(' > ')}`;
    return `packets from ${source} do not arrive: ${reason}`;
  },
});

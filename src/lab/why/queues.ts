// Causes in a queue: its discipline's choice, or what `tc` was told to do.
import type { Origin } from '../../feature/config.ts';
import type { Loss } from '../../feature/feature.ts';
import { type Cause, cause } from '../../feature/question.ts';
import { QDISCS } from '../../feature/tables/qdiscs.ts';
import { formatBandwidth } from '../../feature/units.ts';
import type { LiveNode, World } from '../../feature/world.ts';
import { formatShare } from '../../net/drops.ts';
import {
  FLUSHED,
  type InQueue,
  NETEM_BURST,
  NETEM_DAMAGE,
  NETEM_LOSS,
  OVER_BURST,
  QDISC_TOPIC,
  REPLACED,
} from '../../net/qdisc/drops.ts';
import type { NetemSettings } from '../../net/qdisc/settings.ts';
import { queuesIn } from '../../net/qdisc/tree.ts';
import { formatDuration } from '../../sim/time.ts';
import { MALFORMED } from '../../stack/events.ts';
import { NEIGHBOR_PATIENCE } from '../../stack/neighbor-cache.ts';
import { dataOf, silenceOf } from './loss.ts';

function harmOf({ loss, bursts, corrupt, delay }: NetemSettings): string[] {
  return [
    loss.amount > 0 && `loses ${formatShare(loss.amount)} of its frames`,
    bursts !== undefined && 'loses frames in bursts',
    corrupt.amount > 0 && `corrupts ${formatShare(corrupt.amount)} of its frames`,
    delay >= NEIGHBOR_PATIENCE / 2 && `adds a delay of ${formatDuration(delay)}, too long for ARP`,
  ].filter((harm) => harm !== false);
}

/** The lines that made, or last changed, the device's queues of a kind. */
function originsOf({ config }: LiveNode, dev: string, kind: string): (Origin | undefined)[] {
  return queuesIn(config.row(QDISCS, dev)?.root)
    .filter(({ settings }) => settings.kind === kind)
    .map(({ settings }) => config.originOf(QDISCS, dev, settings.handle));
}

function netemCauses({ name, config }: LiveNode, dev: string): Cause[] {
  return queuesIn(config.row(QDISCS, dev)?.root).flatMap(({ settings }) => {
    const origin = config.originOf(QDISCS, dev, settings.handle);
    const harms = settings.kind === 'netem' ? harmOf(settings) : [];
    return harms.map((harm) => cause(`netem on ${name}'s ${dev} ${harm}`, origin));
  });
}

/** A question to a neighbour, or its answer, can be lost in the queue of either. */
function lostQuestion({ drop }: Loss, world: World): Cause[] {
  const unanswered = silenceOf(drop);
  if (!unanswered) return [];
  const neighbor = world.ownerOf(unanswered.address);
  const far = neighbor?.kernel?.interfaces.find((device) => device.has(unanswered.address));
  return [
    ...netemCauses(world.node(drop.place), unanswered.dev),
    ...(far ? netemCauses(neighbor!, far.name) : []),
  ];
}

function overloadOf(node: LiveNode, dev: string): string {
  const { root } = node.config.row(QDISCS, dev) ?? {};
  const rates = queuesIn(root).flatMap(({ settings }) => ('rate' in settings && settings.rate) || []);
  if (root?.kind === 'htb')
    return `${node.name} sends more by ${dev} than this packet's class of htb may pass`;
  if (rates.length === 0) return `${node.name} sends more by ${dev} than its queue there can pass`;
  return `${node.name} sends more by ${dev} than the ${formatBandwidth(Math.min(...rates))} that tc allows`;
}

export function queueCauses(loss: Loss, world: World): Cause[] {
  const { drop, hops } = loss;
  const { reason, place } = drop;
  if (reason === MALFORMED) return hops.flatMap(({ node, dev }) => netemCauses(world.node(node), dev));
  if (reason.topic !== QDISC_TOPIC) return lostQuestion(loss, world);
  if (reason === FLUSHED || reason === REPLACED) return [];
  const { kind, dev } = drop.data as InQueue;
  const small = dataOf(drop, OVER_BURST);
  const tooSmall = small && `has a \`burst\` of ${small.burst} bytes, so no larger frame can ever pass`;
  if (dev === undefined) {
    const text = tooSmall ?? 'is offered more than it can send';
    return [
      cause(
        `the ${kind} queue of ${place} ${text}`,
        world.plan.originOf(world.plan.segments.get(place)!.path),
      ),
    ];
  }
  const node = world.node(place);
  if ([NETEM_LOSS, NETEM_BURST, NETEM_DAMAGE].some((each) => each === reason)) return netemCauses(node, dev);
  const text = tooSmall ? `tbf on ${place}'s ${dev} ${tooSmall}` : overloadOf(node, dev);
  return [cause(text, ...originsOf(node, dev, kind))];
}

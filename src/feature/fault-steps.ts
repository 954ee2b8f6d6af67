// For `why`: the steps that crashed a node, took a segment down or made a partition. No configuration holds these.
import { PARTITIONED } from '../net/drops.ts';
import type { Drop } from '../net/network.ts';
import type { Origin } from './config.ts';
import { memberNamed } from './plan.ts';
import { type Cause, cause } from './question.ts';
import type { Observer, World } from './world.ts';

/** The latest step of each kind, by the name of the node or the segment. */
export const FAULT_STEPS: Observer<
  Record<'nodes' | 'segments' | 'partitions', Map<string, Origin>>
> = () => ({
  nodes: new Map(),
  segments: new Map(),
  partitions: new Map(),
});

/** The steps that cut these nodes off from others. */
export function partitionSteps(world: World, ...nodes: string[]): Origin[] {
  return nodes.flatMap((name) => world.observed(FAULT_STEPS).partitions.get(name) ?? []);
}

/** The step that made the partition in which a frame was lost, if it was. */
export function stepsBehindDrop({ place, reason }: Drop, world: World): Origin[] {
  return reason === PARTITIONED ? partitionSteps(world, place) : [];
}

/** The step that crashed a node, if it is still off. */
export function crashStep(world: World, node: string): Origin | undefined {
  return world.nodes.get(node)?.kernel ? undefined : world.observed(FAULT_STEPS).nodes.get(node);
}

export function crashOf(world: World, node: string, text = `${node} has crashed`): Cause {
  return cause(text, crashStep(world, node));
}

/** The step that took a segment down, if it is still down. */
export function downStep(world: World, segment: string): Origin | undefined {
  return world.segments.get(segment)?.up ? undefined : world.observed(FAULT_STEPS).segments.get(segment);
}

/** The step that took the carrier from a node's device: its segment is down, or the link's other end has crashed. */
export function carrierStep(world: World, node: string, dev: string): Origin | undefined {
  const member = memberNamed(world.node(node).plan, dev);
  if (member?.vlan) return carrierStep(world, node, member.vlan.parent);
  if (!member?.wire) return undefined;
  const { name, kind, members } = member.wire;
  const ends = kind === 'link' ? members : [];
  return downStep(world, name) ?? ends.map((end) => crashStep(world, end.node.name)).find(Boolean);
}

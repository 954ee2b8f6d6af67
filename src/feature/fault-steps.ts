// For `why`: the steps that crashed a node, took a segment down or made a partition. No configuration holds these.
import { PARTITIONED } from '../net/drops.ts';
import type { Drop } from '../net/network.ts';
import type { Origin } from './config.ts';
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

/** The steps behind those of the nodes and segments that a sentence names, and that are still out of order. */
export function faultStepsIn(text: string, world: World): Origin[] {
  const { nodes, segments } = world.observed(FAULT_STEPS);
  return text
    .split(/[\s,:;()`]+|'s\b/)
    .flatMap((name) => [
      world.nodes.get(name)?.kernel ? undefined : nodes.get(name),
      world.segments.get(name)?.up ? undefined : segments.get(name),
    ])
    .filter((origin) => origin !== undefined);
}

// Queues nest. A place in the tree is the list of the classes that lead to it from the root.
import { childrenOf, type QdiscSettings } from './settings.ts';

export type Place = readonly number[];

export interface Placed {
  readonly settings: QdiscSettings;
  readonly place: Place;
}

/** Each queue before those inside it. */
export function queuesIn(settings: QdiscSettings | undefined, place: Place = []): Placed[] {
  if (!settings) return [];
  const queues = [{ settings, place }];
  childrenOf(settings).forEach((child, index) => child && queues.push(...queuesIn(child, [...place, index])));
  return queues;
}

/** The number by which `tc` knows the class at an index. */
export function minorAt(settings: QdiscSettings, index: number): number | undefined {
  return settings.kind === 'htb' ? settings.classes[index]?.minor : index + 1;
}

export function withHandle(root: QdiscSettings | undefined, handle: number): Placed | undefined {
  if (root?.handle === handle) return { settings: root, place: [] };
  return queuesIn(root).find(({ settings }) => settings.handle === handle);
}

export function queueAt(root: QdiscSettings | undefined, place: Place): QdiscSettings | undefined {
  return place.reduce((outer, index) => outer && childrenOf(outer)[index], root);
}

/** The tree with another queue at a place, or with none. */
export function grafted(
  root: QdiscSettings | undefined,
  [index, ...rest]: Place,
  queue: QdiscSettings | undefined,
): QdiscSettings | undefined {
  if (index === undefined || !root || !('children' in root)) return queue;
  return { ...root, children: root.children.with(index, grafted(root.children[index], rest, queue)) };
}

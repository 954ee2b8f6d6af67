import type { Placement } from './placement.ts';

export interface Balance {
  /** How many keys each store gets. */
  readonly keys: Record<string, number>;
  /** How far the store furthest from the mean is from it, as a share of the mean. */
  readonly imbalance: number;
}

export function balanceOf(keys: readonly string[], stores: readonly string[], place: Placement): Balance {
  const counts = new Map(stores.map((store) => [store, 0]));
  for (const store of keys.map(place)) counts.set(store, counts.get(store)! + 1);
  const mean = keys.length / stores.length;
  const imbalance = Math.max(...[...counts.values()].map((count) => Math.abs(count - mean))) / mean;
  return { keys: Object.fromEntries(counts), imbalance };
}

export function countMoved(keys: readonly string[], before: Placement, after: Placement): number {
  return keys.filter((key) => before(key) !== after(key)).length;
}

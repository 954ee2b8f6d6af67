import type { Stores } from './coordinator.ts';
import { makeRing } from './ring.ts';

/** Copies, commits, and only then removes: if a store fails at any point, every key can still be read. */
export async function rebalance(
  stores: Stores,
  members: string[],
  storeOf: (key: string) => string,
  commit: () => void,
): Promise<void> {
  const oldStoreOf = makeRing(members);
  const leftBehind: [store: string, key: string][] = [];
  for (const store of members) {
    for (const key of await stores.keys(store)) {
      if (storeOf(key) === store) continue;
      // Any other copy is left from a change that failed, and may be out of date.
      if (oldStoreOf(key) === store) await stores.put(storeOf(key), key, await stores.get(store, key));
      leftBehind.push([store, key]);
    }
  }
  commit();
  for (const [store, key] of leftBehind) await stores.remove(store, key);
}

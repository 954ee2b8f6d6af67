// Ways to choose a key's one store.
import { firstAbove, hashText } from '../../../../host/index.ts';
import { machineByVirtualNode } from './mapping.ts';

/** A key's store. */
type Placement = (key: string) => string;

export interface PlacementSettings {
  readonly placement: PlacementName;
  readonly datastores: readonly string[];
  /** On the ring, for each store; in Doris's mapping, in all. */
  readonly virtualNodes: number;
  /** A key, or a prefix that ends in `*`, and its store. */
  readonly table: ReadonlyMap<string, string>;
}

/** Enough that a ring is even within 5%: a store's share varies by about 1/√(virtual nodes). */
export const DEFAULT_VIRTUAL_NODES = 8192;
export const MAX_VIRTUAL_NODES = 65_536;
/** The first salt with which `a`, `b` and `c` fall on three stores in order, as the classic assignment has it. */
const KEY_SALT = 22;

export function hashKey(key: string): number {
  return hashText(key, KEY_SALT);
}

/** Even, but a change of stores moves most keys. */
function modulo({ datastores }: PlacementSettings): Placement {
  return (key) => datastores[hashKey(key) % datastores.length];
}

/** Consistent hashing: a key belongs to the next point clockwise, so a store takes or leaves only its own arcs. */
function ring({ datastores, virtualNodes }: PlacementSettings): Placement {
  const owners = new Map<number, string>();
  // Sorted, so that two stores with a point in common settle it alike in any order.
  for (const store of [...datastores].sort()) {
    for (let point = 0; point < virtualNodes; point++) owners.set(hashText(store, point), store);
  }
  const points = Uint32Array.from(owners.keys()).sort();
  return (key) => owners.get(points[firstAbove(points, hashKey(key)) % points.length])!;
}

/** The key's own entry, or else its longest prefix's. Other keys go by modulo. */
function table(settings: PlacementSettings): Placement {
  const entries = new Map([...settings.table].filter(([, store]) => settings.datastores.includes(store)));
  const prefixes = [...entries.keys()]
    .filter((entry) => entry.endsWith('*'))
    .map((entry) => entry.slice(0, -1));
  prefixes.sort((a, b) => b.length - a.length);
  const otherwise = modulo(settings);
  return (key) => {
    const prefix = prefixes.find((each) => key.startsWith(each));
    return entries.get(key) ?? (prefix === undefined ? otherwise(key) : entries.get(`${prefix}*`)!);
  };
}

function doris({ datastores, virtualNodes }: PlacementSettings): Placement {
  const owners = machineByVirtualNode(virtualNodes, datastores.length);
  return (key) => datastores[owners[hashKey(key) % virtualNodes]];
}

const PLACEMENTS = { modulo, ring, table, doris };
export const PLACEMENT_NAMES = ['modulo', 'ring', 'table', 'doris'] as const;
export type PlacementName = (typeof PLACEMENT_NAMES)[number];

export function placementOf(settings: PlacementSettings): Placement {
  return PLACEMENTS[settings.placement](settings);
}

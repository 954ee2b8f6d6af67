import { expect, test } from 'vitest';
import { balanceOf, countMoved } from '../../src/apps/kv/placement/balance.ts';
import { growMapping } from '../../src/apps/kv/placement/mapping.ts';
import {
  DEFAULT_VIRTUAL_NODES,
  type PlacementName,
  placementOf,
} from '../../src/apps/kv/placement/placement.ts';

const KEYS = Array.from({ length: 100_000 }, (_, index) => `user${index}`);
const storesOf = (count: number) => Array.from({ length: count }, (_, index) => `d${index + 1}`);
const on = (placement: PlacementName, datastores: string[]) =>
  placementOf({ placement, datastores, virtualNodes: DEFAULT_VIRTUAL_NODES, table: new Map() });

test('a, b and c land on stores 1, 2 and 3', () => {
  expect(['a', 'b', 'c'].map(on('modulo', storesOf(3)))).toEqual(['d1', 'd2', 'd3']);
});

test.each(['modulo', 'ring', 'doris'] as const)('%s is even within 5 percent', (name) => {
  for (const stores of [storesOf(3), storesOf(8)])
    expect(balanceOf(KEYS, stores, on(name, stores)).imbalance).toBeLessThan(0.05);
});

test.each(['ring', 'doris'] as const)('%s moves keys only to a new store', (name) => {
  const [before, after] = [on(name, storesOf(4)), on(name, storesOf(5))];
  const keys = KEYS.slice(0, 10_000);
  expect(countMoved(keys, before, after)).toBe(keys.filter((key) => after(key) === 'd5').length);
});

test("Doris's mapping", () => {
  expect(growMapping(10, 3)).toEqual([
    [0, 1, 2],
    [5, 6, 7],
    [3, 4, 8, 9],
  ]);
  for (let count = 1; count <= 30; count++) {
    for (let machines = 1; machines <= 12; machines++) {
      const sizes = growMapping(count, machines).map((own) => own.length);
      expect(new Set(growMapping(count, machines).flat()).size).toBe(count);
      expect(Math.max(...sizes) - Math.min(...sizes)).toBeLessThanOrEqual(1);
    }
  }
});

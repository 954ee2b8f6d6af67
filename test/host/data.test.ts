import fc from 'fast-check';
import { expect, test } from 'vitest';
import { pack, unpack } from '../../src/host/guest/data.ts';
import { seeded } from '../support/seeds.ts';

const LEAVES = [undefined, null, true, 0, 1.5, NaN, -Infinity, 7n, '', 'map', '{"$":', Uint8Array.of(0, 255)];

const plainData = fc.anything({
  key: fc.constantFrom('a', '$', 'value', '__proto__'),
  values: [fc.constantFrom(...LEAVES)],
  withMap: true,
  withSet: true,
  maxDepth: 3,
});

test('plain data comes back as it was packed, and is left unchanged', () => {
  const property = fc.property(plainData, (value) => {
    const before = fc.stringify(value);
    expect(unpack(pack(value))).toEqual(value);
    expect(fc.stringify(value)).toBe(before);
  });
  fc.assert(property, seeded());
});

test('what JSON lacks is tagged', () => {
  expect(pack({ a: [undefined], b: undefined, c: new Set([Buffer.of(1)]) })).toBe(
    '{"a":[{"$":"undefined"}],"c":{"$":"set","value":[{"$":"bytes","value":"01"}]}}',
  );
});

test('data that holds itself is refused', () => {
  const ring = new Map();
  ring.set('left', ring).set('right', ring);
  expect(() => pack(ring)).toThrow('circular');
});

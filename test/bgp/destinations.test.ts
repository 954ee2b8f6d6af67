// The packed table of paths, against a plain map of lists.
import { expect, test } from 'vitest';
import { Destinations } from '../../src/protocols/bgp/rib/destinations.ts';
import { Destination, Path } from '../../src/protocols/bgp/rib/path.ts';
import { Random } from '../../src/sim/random.ts';
import { prefixOf } from '../../src/wire/address.ts';

function contentOf(destination: Destination | undefined) {
  const paths = destination?.paths().map((path) => {
    const { from, received, attributes, gateway } = path;
    return [from, received, attributes, gateway, path === destination.best];
  });
  return JSON.stringify([destination?.changes, paths]);
}

test('gives back what was last saved, while lists grow and shrink over many pages', () => {
  const random = new Random('destinations');
  const some = (count: number): any[] => Array.from({ length: count }, (_, id) => ({ id }));
  const [peers, attributes, gateways] = [[undefined, ...some(5)], some(4), some(2)];
  const table = new Destinations();
  const model = new Map<number, Destination>();
  for (let step = 0; step < 3000; step++) {
    const prefix = prefixOf(random.integer(0, 300) << 8, 24);
    expect(contentOf(table.get(prefix))).toBe(contentOf(model.get(prefix)));
    const destination = new Destination(prefix);
    for (const from of random.shuffled(peers).slice(random.integer(0, peers.length))) {
      const received = random.pick(attributes);
      const admitted = random.pick([received, undefined, random.pick(attributes)]);
      destination.add(new Path(from, received, admitted, random.pick(gateways)));
    }
    destination.best = random.pick<any>([undefined, ...destination.paths()]);
    destination.changes = step;
    table.save(destination);
    model.set(prefix, destination);
  }
  expect(table.size).toBe(model.size);
  table.forEach((destination, prefix) => {
    expect(contentOf(destination)).toBe(contentOf(model.get(prefix as number)));
  });
});

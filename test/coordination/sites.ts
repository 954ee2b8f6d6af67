import { join } from 'node:path';
import { Random } from '../../src/sim/random.ts';
import { folderWith, labOf } from '../support/lab.ts';
import { plainHosts } from '../support/networks.ts';

export function names(count: number) {
  return Array.from({ length: count }, (_, index) => `m${index + 1}`);
}

interface Options {
  readonly seed?: number;
  /** More keys for some hosts, or more hosts. */
  readonly hosts?: Record<string, object>;
  /** Keys for the link between the two sites. */
  readonly link?: object;
  /** The text of `own.ts`. */
  readonly program?: string;
}

/** Members spread over two routed sites, which the link `wan` joins. */
export function sites(members: string[], systems: object, { seed = 1, hosts, link, program }: Options = {}) {
  const all = { ...plainHosts(members), ...hosts };
  const half = (side: number) => Object.keys(all).filter((_, index) => index % 2 === side);
  const topology = {
    routers: { west: { routes: { '0.0.0.0/0': '10.9.0.2' } }, east: { routes: { '0.0.0.0/0': '10.9.0.1' } } },
    hosts: all,
    lans: { left: { members: ['west', ...half(0)] }, right: { members: ['east', ...half(1)] } },
    links: [
      {
        name: 'wan',
        subnet: '10.9.0.0/30',
        members: { west: '10.9.0.1', east: '10.9.0.2' },
        delay: '5ms',
        ...link,
      },
    ],
    systems,
  };
  const file = program === undefined ? undefined : join(folderWith({ 'own.ts': program }), 'lab.yaml');
  return labOf(topology, { seed, file });
}

/** From 3 to 7 members in a shuffled order, and a link that delays, reorders and repeats. */
export function drawn(seed: number) {
  const random = new Random(`sites ${seed}`);
  const members = random.shuffled(names(random.integer(3, 7)));
  const delay = random.integer(2, 30);
  const link = { delay: `${delay}ms`, jitter: `${random.integer(0, delay >> 1)}ms`, duplicate: '2%' };
  return { random, members, options: { seed, link } };
}

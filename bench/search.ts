// A search engine over 2,000 pages and over 20,000. The cost of a page should not grow; a query's grows with its matches.
import { timeRun } from './measure.ts';

const SITES = ['w1', 'w2', 'w3', 'w4'];
const SHARDS = [1, 2, 3, 4].map((shard) => [`i${shard}a`, `i${shard}b`]);
const QUERIES = 1000;

function topology(pages: number): object {
  const generate = { pages: pages / SITES.length, sites: SITES };
  const engine = ['spider', 'front', ...SHARDS.flat()];
  return {
    routers: { core: {} },
    hosts: {
      ...Object.fromEntries(SITES.map((name) => [name, { services: { http: { generate } } }])),
      ...Object.fromEntries(engine.map((name) => [name, {}])),
    },
    lans: { web: { members: ['core', ...SITES] }, engine: { members: ['core', ...engine] } },
    systems: { search: { start: SITES, spider: 'spider', shards: SHARDS, frontends: 'front' } },
  };
}

function measure(pages: number): object {
  const indexing = timeRun(topology(pages), ['wait indexed']);
  const both = timeRun(topology(pages), ['wait indexed', `workload search --ops ${QUERIES} --think 0`]);
  const [indexed, load] = both.lines.map(({ result }) => result as { pages?: number; ok?: number });
  if (indexed.pages !== pages || load.ok !== QUERIES)
    throw new Error(`${indexed.pages} pages, ${load.ok} answers`);
  return {
    pages,
    frames: indexing.frames,
    cpuSeconds: indexing.cpuSeconds,
    microsecondsPerPage: Math.round((indexing.cpuSeconds * 1e6) / pages),
    microsecondsPerQuery: Math.round(((both.cpuSeconds - indexing.cpuSeconds) * 1e6) / QUERIES),
    peakMiB: both.peakMiB,
  };
}

export function bench(): object[] {
  return [2000, 20_000].map(measure);
}

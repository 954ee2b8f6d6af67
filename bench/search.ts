// A search engine over 2,000 pages and over 20,000. The cost of a page should not grow; a query's grows with its matches.
import { Lab } from '../src/lab/lab.ts';
import { plainHosts } from '../test/support/networks.ts';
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
      ...plainHosts(engine),
    },
    lans: { web: { members: ['core', ...SITES] }, engine: { members: ['core', ...engine] } },
    systems: { search: { start: SITES, spider: 'spider', shards: SHARDS, frontends: 'front' } },
  };
}

/** Timed in this process: the difference between two whole runs would be mostly the noise of their crawls. */
async function microsecondsPerQuery(pages: number): Promise<number> {
  const lab = Lab.parse(JSON.stringify(topology(pages)));
  const load = `workload search --ops ${QUERIES} --think 0`;
  await lab.run('wait indexed');
  await lab.run(load);
  const before = process.cpuUsage();
  const { ok } = await lab.result<{ ok: number }>(load);
  const { user, system } = process.cpuUsage(before);
  lab.close();
  if (ok !== QUERIES) throw new Error(`${ok} answers`);
  return Math.round((user + system) / QUERIES);
}

async function measure(pages: number): Promise<object> {
  const { lines, frames, cpuSeconds, peakMiB } = timeRun(topology(pages), ['wait indexed']);
  const indexed = lines[0].result as { pages: number };
  if (indexed.pages !== pages) throw new Error(`${indexed.pages} pages`);
  return {
    pages,
    frames,
    cpuSeconds,
    microsecondsPerPage: Math.round((cpuSeconds * 1e6) / pages),
    microsecondsPerQuery: await microsecondsPerQuery(pages),
    peakMiB,
  };
}

export async function bench(): Promise<object[]> {
  return [await measure(2000), await measure(20_000)];
}

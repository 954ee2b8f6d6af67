// The spider: crawls, has the pages ranked, and publishes them as an edition for the index servers to fetch.
import {
  DurableLog,
  DurableMap,
  type Host,
  ignoreHostError,
  Mutex,
  pack,
  RpcClient,
} from '../../../../host/index.ts';
import {
  type Edition,
  type Page,
  RANKER_PORT,
  type RankerApi,
  type Ranking,
  SPIDER_PORT,
} from '../interface.ts';
import { Shelf } from '../shelf.ts';
import { catalogue } from './catalogue.ts';
import { Crawl, type CrawlSettings } from './crawl.ts';
import type { Visit } from './site.ts';

interface SpiderSettings extends CrawlSettings {
  readonly ranker: string;
  readonly shards: number;
  /** The ranker's settings, in any form: a change to them needs a new edition too. */
  readonly ranking: unknown;
}

export interface SpiderStatus {
  readonly phase: 'crawling' | 'ranking' | 'idle';
  readonly edition: Edition | undefined;
  readonly pages: number;
  readonly visited: number;
  readonly waiting: number;
  readonly truncated: boolean;
}

export interface CrawlRow {
  readonly url: string;
  readonly outcome: string;
  readonly detail?: string;
}

interface Spider {
  crawl(): Promise<void>;
  status(): SpiderStatus;
  visits(): CrawlRow[];
  pages(): Page[];
}

/** They go to the ranker in one message, which has at most 16 MiB. */
const MAX_LINKS = 1_500_000;
const FIRST_RANK_DEADLINE = 5000;
const LONGEST_RANK_DEADLINE = 600_000;

/** The ranker may be a user's program. */
function requireRanking(answer: Partial<Ranking> | undefined, count: number): Ranking {
  const isPage = (page: number): boolean => Number.isInteger(page) && page >= 0 && page < count;
  const { ranks, backLinks } = answer ?? {};
  if (
    !Array.isArray(ranks) ||
    ranks.length !== count ||
    !Array.isArray(backLinks) ||
    backLinks.length !== count
  ) {
    throw new Error(`the ranker must answer { ranks, backLinks }, two arrays of ${count} items`);
  }
  const badRank = ranks.findIndex((rank) => !Number.isFinite(rank) || rank < 0);
  if (badRank >= 0) throw new Error(`the ranker gave page ${badRank} the rank ${ranks[badRank]}`);
  const badList = backLinks.findIndex((list) => !Array.isArray(list) || !list.every(isPage));
  if (badList >= 0)
    throw new Error(`the ranker's back links of page ${badList} are not an array of page numbers`);
  return { ranks, backLinks };
}

function rowsOf(visits: ReadonlyMap<string, Visit>): CrawlRow[] {
  const { pages, numberOf } = catalogue(visits);
  return [...visits.values()].map((visit): CrawlRow => {
    const { url, outcome } = visit;
    if (outcome === 'redirected') return { url, outcome, detail: `to ${visit.to}` };
    if (outcome !== 'fetched') return { url, outcome, detail: visit.reason };
    if (!visit.content) return { url, outcome: 'skipped', detail: 'it says noindex' };
    const original = pages[numberOf(url)!].url;
    return original === url ? { url, outcome } : { url, outcome: 'duplicate', detail: `of ${original}` };
  });
}

export async function spider(host: Host, settings: SpiderSettings): Promise<Spider> {
  const shelf = new Shelf(host, 'edition', SPIDER_PORT);
  const log = new DurableLog<Visit>(host, 'crawl');
  /** What the log's crawl is to become, and the settings that it began with. */
  const state = new DurableMap<{ edition: Edition; settings: string }>(host, 'spider');
  const ranker = new RpcClient<RankerApi>(host, { port: RANKER_PORT, semantics: 'maybe' });
  const oneAtATime = new Mutex();
  let phase: SpiderStatus['phase'] = 'crawling';

  /** One sync covers both the empty log and the new edition. */
  function begin(): Promise<void> {
    const edition = {
      id: host.random.uint32(),
      number: (shelf.edition?.number ?? 0) + 1,
      shards: settings.shards,
    };
    state.set('crawl', { edition, settings: pack(settings) });
    return log.compact([]);
  }

  async function rank(links: number[][]): Promise<Ranking> {
    if (links.flat().length > MAX_LINKS)
      throw new Error(`the crawl found more than ${MAX_LINKS} links. Lower \`maxUrls\``);
    for (let deadline = FIRST_RANK_DEADLINE; ; deadline = Math.min(2 * deadline, LONGEST_RANK_DEADLINE)) {
      const call = ranker.to(settings.ranker, { deadline, bulk: true }).rank(links);
      const reply = await call.then((answer) => ({ answer }), ignoreHostError);
      if (reply) return requireRanking(reply.answer, links.length);
      host.log(`the ranker on ${settings.ranker} gave no ranks`);
      await host.sleep(FIRST_RANK_DEADLINE);
    }
  }

  async function finish(): Promise<void> {
    const { edition } = state.get('crawl')!;
    await crawl.run();
    if (shelf.edition?.id !== edition.id) {
      phase = 'ranking';
      const { pages } = catalogue(crawl.visits);
      const { ranks, backLinks } = await rank(pages.map(({ links }) => links));
      const ranked = pages.map((page, number) => ({
        ...page,
        rank: ranks[number],
        backLinks: backLinks[number],
      }));
      await shelf.replace(edition, ranked);
      host.log(`publishes edition ${edition.number}, with ${pages.length} pages`);
    }
    phase = 'idle';
  }

  if (state.get('crawl')?.settings !== pack(settings)) await begin();
  let crawl = new Crawl(host, settings, log);
  void oneAtATime.run(finish);

  return {
    crawl: () =>
      oneAtATime.run(async () => {
        phase = 'crawling';
        await begin();
        crawl = new Crawl(host, settings, log);
        await finish();
      }),
    status: () => ({
      phase,
      edition: shelf.edition,
      pages: shelf.pages.length,
      visited: crawl.visits.size,
      waiting: crawl.waiting,
      truncated: crawl.truncated,
    }),
    visits: () => rowsOf(crawl.visits),
    pages: () => shelf.pages,
  };
}

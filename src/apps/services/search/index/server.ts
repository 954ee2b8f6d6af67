// One replica of one shard. It fetches each new edition for itself, so nobody need remember what it has missed.
import { type Host, HostError, ignoreHostError, RpcClient, serveRpc } from '../../../../host/index.ts';
import {
  type Edition,
  type EditionApi,
  INDEX_PORT,
  type IndexApi,
  type Page,
  REPLICA_PORT,
  SPIDER_PORT,
} from '../interface.ts';
import { Shelf } from '../shelf.ts';
import { InvertedIndex } from './inverted-index.ts';
import type { Posting } from './postings.ts';

interface IndexSettings {
  readonly spider: string;
  /** From 0. */
  readonly shard: number;
  readonly shards: number;
  /** The shard's other replicas. */
  readonly others: string[];
  readonly rankWeight: number;
}

export interface IndexStatus {
  readonly edition: Edition | undefined;
  readonly pages: number;
  readonly terms: number;
}

export interface IndexServer {
  status(): IndexStatus;
  postings(term: string): (Posting & { url: string })[];
}

const POLL_INTERVAL = 2000;
const PIECE_DEADLINE = 30_000;

export function indexServer(host: Host, settings: IndexSettings): IndexServer {
  const { shard, shards, others, rankWeight } = settings;
  const spider = `${settings.spider}:${SPIDER_PORT}`;
  const shelf = new Shelf(host, `shard-${shard}-of-${shards}`, REPLICA_PORT);
  const sources = new RpcClient<EditionApi>(host, { port: REPLICA_PORT, semantics: 'maybe' });
  let index = new InvertedIndex(shelf.pages, rankWeight);

  async function latestAt(source: string): Promise<Edition | undefined> {
    const edition = await sources.to(source).latest().catch(ignoreHostError);
    return edition?.shards === shards ? edition : undefined;
  }

  async function copy(source: string, edition: Edition): Promise<void> {
    const pages: Page[] = [];
    for (;;) {
      const piece = await sources
        .to(source, { deadline: PIECE_DEADLINE, bulk: true })
        .pages(edition.id, shard, pages.length);
      if (piece.length === 0) break;
      pages.push(...piece);
    }
    await shelf.replace(edition, pages);
    index = new InvertedIndex(pages, rankWeight);
    host.log(`serves edition ${edition.number}, with ${pages.length} pages from ${source.split(':')[0]}`);
  }

  /** The spider's word counts. Without it, any replica that is ahead will do. */
  async function catchUp(): Promise<void> {
    const published = await latestAt(spider);
    if (published) return published.id === shelf.edition?.id ? undefined : copy(spider, published);
    for (const other of others) {
      const edition = await latestAt(other);
      if (edition && edition.number > (shelf.edition?.number ?? 0)) await copy(other, edition);
    }
  }

  async function poll(): Promise<void> {
    await catchUp().catch(ignoreHostError);
    host.after(POLL_INTERVAL, poll);
  }

  function edition(): Edition {
    if (!shelf.edition) throw new HostError('no-index', `${host.name} has no index yet`);
    return shelf.edition;
  }

  serveRpc<IndexApi>(
    host,
    { port: INDEX_PORT },
    {
      statistics: (terms) => ({ edition: edition(), ...index.statistics(terms) }),
      search: (phrases, all, limit) => ({
        edition: edition(),
        ...index.search(phrases, all, limit),
      }),
    },
  );
  void poll();
  return {
    status: () => ({ edition: shelf.edition, pages: index.pages.length, terms: index.termCount }),
    postings(term) {
      const postings = index.postingsOf(term);
      return postings.pages.map((page, at) => ({
        url: index.pages[page].url,
        frequency: postings.frequencyAt(at),
        positions: postings.positionsAt(at),
      }));
    },
  };
}

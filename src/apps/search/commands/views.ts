// Looking at the engine: the `show` commands and the dashboard's overlays.
import { labCommand, nodeCommand, StepError } from '../../../feature/command.ts';
import type { Mark, Overlay } from '../../../feature/feature.ts';
import { integer, oneOf } from '../../../feature/fields.ts';
import { requireSystem } from '../../../feature/setting.ts';
import type { LiveNode, World } from '../../../feature/world.ts';
import { counted, noSuch } from '../../../text/words.ts';
import type { IndexServer, IndexStatus } from '../index/server.ts';
import type { Page } from '../interface.ts';
import type { CrawlRow, SpiderStatus } from '../spider/program.ts';
import { indexApp, SEARCH, spiderApp, typedUrl } from '../system.ts';
import { termOf, wordsOf } from '../terms.ts';

const OUTCOMES = ['fetched', 'duplicate', 'redirected', 'disallowed', 'skipped', 'failed'];
const RANKS_SHOWN = 20;

interface Role {
  readonly node: string;
  readonly role: string;
  readonly state: string;
  readonly edition?: number;
  readonly pages?: number;
  readonly terms?: number;
}

export function spiderStatus(world: World): SpiderStatus | undefined {
  return spiderApp.on(world.node(requireSystem(SEARCH, world.plan).spider))?.inspect('status');
}

export function indexStatus(node: LiveNode): IndexStatus | undefined {
  return indexApp.on(node)?.inspect('status');
}

/** Those of the spider's latest edition. */
export function publishedPages(world: World): Page[] {
  const { spider } = requireSystem(SEARCH, world.plan);
  const status = spiderStatus(world);
  if (!status) throw new StepError(`the spider is not running on ${spider}`);
  if (!status.edition) throw new StepError('nothing is published yet; `wait indexed` first');
  return spiderApp.on(world.node(spider))!.inspect<Page[]>('pages')!;
}

export function describeSpider(status: SpiderStatus | undefined): string {
  if (!status) return 'down';
  return status.phase === 'crawling' ? `crawling, ${counted(status.waiting, 'URL')} waiting` : status.phase;
}

function rolesOf(world: World): Role[] {
  const { spider, ranker, shards, frontends } = requireSystem(SEARCH, world.plan);
  const plain = (node: string, role: string): Role => ({
    node,
    role,
    state: world.node(node).kernel ? 'up' : 'down',
  });
  const published = spiderStatus(world);
  const replica = (node: string, shard: number): Role => {
    const status = indexStatus(world.node(node));
    const behind = published?.edition && published.edition.id !== status?.edition?.id;
    const state = !status ? 'down' : !status.edition ? 'empty' : behind ? 'behind' : 'up';
    return { node, role: `shard ${shard + 1}`, state, ...status, edition: status?.edition?.number };
  };
  return [
    {
      node: spider,
      role: 'spider',
      state: describeSpider(published),
      edition: published?.edition?.number,
      pages: published?.pages,
    },
    ...(ranker === undefined ? [] : [plain(ranker, 'ranker')]),
    ...shards.flatMap((replicas, shard) => replicas.map((node) => replica(node, shard))),
    ...frontends.map((node) => plain(node, 'front end')),
  ];
}

function postingsOn(node: LiveNode, word: string): ReturnType<IndexServer['postings']> {
  const words = wordsOf(word);
  if (words.length !== 1) throw new StepError(`expected one word, not \`${word}\``);
  if (termOf(words[0]) === '') throw new StepError(`\`${word}\` is a stop word, and is not indexed`);
  return indexApp.on(node)?.inspect('postings', termOf(words[0])) ?? [];
}

export const views = [
  labCommand({
    usage: 'show search',
    summary: "the search engine's nodes, and which edition each has",
    run: ({ world }) => rolesOf(world),
  }),
  nodeCommand({
    usage: 'show crawl [OUTCOME]',
    summary: 'what came of each URL in the latest crawl',
    unavailable: spiderApp.missingOn,
    run({ node, args }) {
      const wanted = args.read('OUTCOME', oneOf(OUTCOMES));
      const rows = spiderApp.on(node)!.inspect<CrawlRow[]>('visits') ?? [];
      return rows.filter(({ outcome }) => outcome === (wanted ?? outcome));
    },
  }),
  nodeCommand({
    usage: 'show pagerank [--limit N]',
    summary: 'the pages of the highest rank',
    unavailable: spiderApp.missingOn,
    run: ({ world, args }) =>
      publishedPages(world)
        .map(({ url, title, rank, backLinks }) => ({ url, rank, backLinks: backLinks.length, title }))
        .sort((a, b) => b.rank - a.rank)
        .slice(0, args.read('--limit', integer(1, 1_000_000)) ?? RANKS_SHOWN),
  }),
  nodeCommand({
    usage: 'show backlinks URL',
    summary: 'the pages that link to one',
    unavailable: spiderApp.missingOn,
    run({ world, args }) {
      const pages = publishedPages(world);
      const wanted = typedUrl(args.text('URL')) ?? args.text('URL');
      const page = pages.find(({ url }) => url === wanted);
      if (!page)
        throw new StepError(
          noSuch(
            'indexed page',
            wanted,
            pages.map(({ url }) => url),
          ),
        );
      return page.backLinks.map((from) => ({ url: pages[from].url, rank: pages[from].rank }));
    },
  }),
  nodeCommand({
    usage: 'show index WORD',
    summary: "a word's postings on an index server: pages, frequencies and positions",
    unavailable: indexApp.missingOn,
    run: ({ node, args }) => postingsOn(node, args.text('WORD')),
  }),
];

const applies = ({ plan }: World): boolean => SEARCH.of(plan) !== undefined;

export const overlays: Overlay[] = [
  {
    name: 'search roles',
    applies,
    marks(world) {
      const nodes = new Map<string, Mark>();
      for (const { node, role, state, pages = 0 } of rolesOf(world)) {
        const atWork = state === 'up' || state === 'idle';
        const own = !atWork ? `${role}: ${state}` : pages > 0 ? `${role}: ${counted(pages, 'page')}` : role;
        const label = nodes.has(node) ? `${nodes.get(node)!.label}, ${own}` : own;
        nodes.set(node, { label, group: role, inactive: state === 'down' });
      }
      return { nodes };
    },
  },
  {
    name: 'search postings',
    argument: 'word',
    applies,
    marks(world, _, word) {
      const marks = requireSystem(SEARCH, world.plan).shards.flatMap((replicas, shard) =>
        replicas.map((node): [string, Mark] => {
          const { length } = postingsOn(world.node(node), word);
          return [
            node,
            { label: counted(length, 'page'), group: `shard ${shard + 1}`, inactive: length === 0 },
          ];
        }),
      );
      return { nodes: new Map(marks) };
    },
  },
];

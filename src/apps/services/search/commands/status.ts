// What the engine's programs say of themselves.
import { StepError } from '../../../../feature/command.ts';
import { requireSystem } from '../../../../feature/setting.ts';
import type { LiveNode, World } from '../../../../feature/world.ts';
import { counted } from '../../../../text/words.ts';
import type { IndexServer, IndexStatus } from '../index/server.ts';
import type { Page } from '../interface.ts';
import type { SpiderStatus } from '../spider/program.ts';
import { indexApp, SEARCH, spiderApp } from '../system.ts';
import { termOf, wordsOf } from '../terms.ts';

export interface Role {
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
  if (!status.edition) throw new StepError('no index has been published yet. Run `wait indexed` first');
  return spiderApp.on(world.node(spider))!.inspect<Page[]>('pages')!;
}

export function describeSpider(status: SpiderStatus | undefined): string {
  if (!status) return 'down';
  return status.phase === 'crawling' ? `crawling, ${counted(status.waiting, 'URL')} waiting` : status.phase;
}

function replicaState(status: IndexStatus | undefined, spider: SpiderStatus | undefined): string {
  if (!status) return 'down';
  if (!status.edition) return 'empty';
  return spider?.edition && spider.edition.id !== status.edition.id ? 'behind' : 'up';
}

export function rolesOf(world: World): Role[] {
  const { spider, ranker, shards, frontends } = requireSystem(SEARCH, world.plan);
  const plain = (node: string, role: string): Role => ({
    node,
    role,
    state: world.node(node).kernel ? 'up' : 'down',
  });
  const published = spiderStatus(world);
  const replica = (node: string, shard: number): Role => {
    const status = indexStatus(world.node(node));

    const state = replicaState(status, published);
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

export function postingsOn(node: LiveNode, word: string): ReturnType<IndexServer['postings']> {
  const words = wordsOf(word);
  if (words.length !== 1) throw new StepError(`expected one word, not \`${word}\``);
  if (termOf(words[0]) === '') throw new StepError(`\`${word}\` is a stop word, and is not indexed`);
  return indexApp.on(node)?.inspect('postings', termOf(words[0])) ?? [];
}

// Asking the engine, from a client's node and across the network.
import type { Outcome } from '../../../../check/history.ts';
import { runClient } from '../../../../feature/app.ts';
import { labCommand, type LabContext, nodeCommand, StepError } from '../../../../feature/command.ts';
import { integer } from '../../../../feature/fields.ts';
import { requireSystem } from '../../../../feature/setting.ts';
import type { LiveNode, Observer } from '../../../../feature/world.ts';
import { formatQuery, HostError, HttpClient, type Random } from '../../../../host/index.ts';
import { formatTable } from '../../../../text/table.ts';
import { LOAD_OPTIONS, runLoad } from '../../../workload/load.ts';
import { formatLoad } from '../../../workload/report.ts';
import { DEFAULT_LIMIT, MAX_LIMIT } from '../frontend.ts';
import type { Answer, Page } from '../interface.ts';
import { resultsSummary } from '../results-page.ts';
import { SEARCH } from '../system.ts';
import { wordsOf } from '../terms.ts';
import { publishedPages, spiderStatus } from './status.ts';

const ANSWERS_KEPT = 200;
/** What a client allows for its own way to the front end. */
const CLIENT_MARGIN = 3000;

interface Asked {
  readonly query: string;
  readonly limit: number;
  readonly answer: Answer;
  /** The spider's edition and the setting at the time. */
  readonly editionId: number | undefined;
  readonly rankWeight: number;
}

/** The latest answers that clients got, for `check search`. */
export const answersSeen: Observer<Asked[]> = () => [];

/** Tries the front ends in turn. Throws a StepError if none gives an answer. */
export async function ask(
  { world, scope }: Pick<LabContext, 'world' | 'scope'>,
  node: LiveNode,
  query: string,
  limit = DEFAULT_LIMIT,
): Promise<Answer> {
  const { frontends, port, shards, timeout, rankWeight } = requireSystem(SEARCH, world.plan);
  // In each of its two rounds, a front end may have to try every replica.
  const patience = CLIENT_MARGIN + 2 * timeout * Math.max(...shards.map(({ length }) => length));
  const own = scope.child();
  const answer = await runClient({ node, scope: own }, 'search', async (host) => {
    const http = new HttpClient(host, { timeout: patience, headers: { connection: 'close' } });
    const reasons: string[] = [];
    for (const frontend of host.random.shuffled(frontends)) {
      try {
        const { status, body } = await http.request(
          `http://${frontend}:${port}/search?${formatQuery({ q: query, limit })}`,
        );
        if (status === 200) return JSON.parse(body) as Answer;
        reasons.push(`${frontend}: ${body.trim()}`);
      } catch (error) {
        if (!(error instanceof HostError)) throw error;
        reasons.push(`${frontend}: ${error.message}`);
      }
    }
    throw new HostError('no-answer', reasons.join('; '));
  }).finally(() => own.close());
  const seen = world.observed(answersSeen);
  const editionId = spiderStatus(world)?.edition?.id;
  if (seen.push({ query, limit, answer, editionId, rankWeight }) > ANSWERS_KEPT) seen.shift();
  return answer;
}

/** A word, two words or a phrase from some page, so that common words are asked for more often. */
export function randomQuery(pages: readonly Page[], random: Random): string {
  if (pages.length === 0)
    throw new StepError('the index has no pages. Run `show crawl` on the spider to see why');
  const { title, text } = random.pick(pages);
  const words = wordsOf(`${title} ${text}`);
  if (words.length === 0) return '';
  const start = random.integer(0, words.length - 1);
  const phrase = `"${words.slice(start, start + random.integer(2, 4)).join(' ')}"`;
  return random.pick([words[start], `${words[start]} ${random.pick(words)}`, phrase]);
}

function formatAnswer(answer: Answer): string {
  return [resultsSummary(answer), ...(answer.hits.length > 0 ? [formatTable(answer.hits)] : [])].join('\n');
}

function unanswered(error: unknown): undefined {
  if (error instanceof StepError) return undefined;
  throw error;
}

export const queries = [
  nodeCommand({
    usage: 'search [--limit N] WORD...',
    summary: 'ask the search engine for the pages that have all these words and "quoted phrases"',
    example: 'alice: search routing "link state"',
    run(context) {
      const { args, node } = context;
      // The step's own quotes have been taken off.
      const query = args.list('WORD').map((word) => (/^[^"]*\s[^"]*$/.test(word) ? `"${word}"` : word));
      return ask(context, node, query.join(' '), args.read('--limit', integer(1, MAX_LIMIT)));
    },
    format: formatAnswer,
  }),
  labCommand({
    usage: `workload search ${LOAD_OPTIONS}`,
    summary: 'ask for words and phrases from the indexed pages; an answer that lacks a shard has failed',
    example: 'workload search --duration 10s',
    run(context) {
      const { frontends } = requireSystem(SEARCH, context.world.plan);
      const pages = publishedPages(context.world);
      return runLoad(context, {
        nodes: frontends,
        async operate({ node, random }): Promise<Outcome> {
          const answer = await ask(context, node, randomQuery(pages, random)).catch(unanswered);
          return answer?.complete ? 'ok' : 'failed';
        },
      });
    },
    format: formatLoad,
  }),
];

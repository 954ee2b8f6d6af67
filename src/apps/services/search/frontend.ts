// Takes queries over HTTP, scatters them to one replica of each shard, and gathers the best hits.
import {
  type Host,
  HostError,
  type HttpAnswer,
  HttpError,
  type HttpRequest,
  ignoreHostError,
  RpcClient,
  serveHttp,
  type Stub,
} from '../../../host/index.ts';
import { type Answer, INDEX_PORT, type IndexApi, type Statistics } from './interface.ts';
import { resultsPage } from './results-page.ts';
import { best } from './scoring.ts';
import { parseQuery, termsIn } from './terms.ts';

interface FrontendSettings {
  readonly port: number;
  /** The replicas of each. */
  readonly shards: string[][];
  /** How long a replica has to answer. */
  readonly timeout: number;
}

export const DEFAULT_LIMIT = 10;
export const MAX_LIMIT = 1000;
/** For this long after it failed, a replica is asked last. */
const DISTRUST = 10_000;

function sum(values: readonly number[]): number {
  return values.reduce((total, value) => total + value, 0);
}

function combine(parts: readonly Statistics[]): Statistics {
  return {
    pages: sum(parts.map(({ pages }) => pages)),
    length: sum(parts.map(({ length }) => length)),
    pagesWith: parts[0].pagesWith.map((_, term) => sum(parts.map(({ pagesWith }) => pagesWith[term]))),
  };
}

export function frontend(host: Host, { port, shards, timeout }: FrontendSettings): void {
  // A replica that has restarted resets the old connection, and the first sending is lost with it.
  const calls = { semantics: 'at-least-once', retry: timeout / 2, deadline: timeout } as const;
  const rpc = new RpcClient<IndexApi>(host, { port: INDEX_PORT, ...calls });
  const failedAt = new Map<string, number>();
  const isDistrusted = (replica: string): boolean =>
    host.clock.monotonic() < (failedAt.get(replica) ?? -Infinity) + DISTRUST;

  /** Undefined if none of the replicas answers. */
  async function ask<Reply>(
    replicas: readonly string[],
    call: (index: Stub<IndexApi>) => Promise<Reply>,
  ): Promise<Reply | undefined> {
    const order = host.random
      .shuffled(replicas)
      .sort((a, b) => Number(isDistrusted(a)) - Number(isDistrusted(b)));
    for (const replica of order) {
      const reply = await call(rpc.to(replica)).catch(ignoreHostError);
      if (reply) {
        failedAt.delete(replica);
        return reply;
      }
      if (!isDistrusted(replica)) host.log(`${replica} gave no answer, and is asked last for now`);
      failedAt.set(replica, host.clock.monotonic());
    }
    return undefined;
  }

  /** Two rounds, since scores from different shards compare only if all agree on how rare each term is. */
  async function search(query: string, limit: number): Promise<Answer> {
    const { phrases, ignored } = parseQuery(query);
    const terms = termsIn(phrases);
    const counts = await Promise.all(shards.map((shard) => ask(shard, (index) => index.statistics(terms))));
    const counted = counts.filter((count) => count !== undefined);
    if (counted.length === 0) throw new HostError('no-index', 'no index server has an index to answer from');
    const all = combine(counted);
    const replies = await Promise.all(
      shards.map(async (shard, at) => counts[at] && ask(shard, (index) => index.search(phrases, all, limit))),
    );
    const found = replies.filter((reply) => reply !== undefined);
    const { edition } = counted[0];
    return {
      total: sum(found.map(({ total }) => total)),
      hits: best(
        found.flatMap(({ hits }) => hits),
        limit,
      ),
      complete: found.length === shards.length,
      missing: replies.flatMap((reply, at) => (reply ? [] : at + 1)),
      edition: [...counted, ...found].every((each) => each.edition.id === edition.id) ? edition.number : null,
      ignored,
    };
  }

  async function handle({
    path,
    query: { q = '', limit = `${DEFAULT_LIMIT}` },
  }: HttpRequest): Promise<HttpAnswer> {
    if (path !== '/' && path !== '/search') throw new HttpError(404, 'the paths are / and /search?q=WORDS');
    if (!/^[1-9]\d*$/.test(limit) || Number(limit) > MAX_LIMIT) {
      throw new HttpError(400, `the limit is a number from 1 to ${MAX_LIMIT}`);
    }
    if (path === '/search') {
      const body = JSON.stringify(await search(q, Number(limit)));
      return { headers: { 'content-type': 'application/json' }, body };
    }
    const body = resultsPage(q, q === '' ? undefined : await search(q, Number(limit)));
    return { headers: { 'content-type': 'text/html; charset=utf-8' }, body };
  }

  serveHttp(host, { port }, handle);
}

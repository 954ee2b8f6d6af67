// How well a page answers a query: Okapi BM25 for its relevance, times a power of its PageRank.
import { log, power } from '../../../sim/math.ts';
import type { Hit, Matches, Page, Statistics } from './interface.ts';

/** How soon more of the same word stops counting. */
const K1 = 1.2;
/** How much a long page is marked down. */
const B = 0.75;

/** `frequencies` has the page's weighted count of each of the query's terms, and `length` its number of terms. */
type Relevance = (frequencies: readonly number[], length: number) => number;

export function relevanceAmong(all: Statistics): Relevance {
  const rarities = all.pagesWith.map((pages) => log(1 + (all.pages - pages + 0.5) / (pages + 0.5)));
  return (frequencies, length) => {
    const saturation = K1 * (1 - B + (B * length * all.pages) / all.length);
    return frequencies.reduce(
      (sum, frequency, term) => sum + (rarities[term] * frequency * (K1 + 1)) / (frequency + saturation),
      0,
    );
  };
}

export function boostOf({ rank }: Page, rankWeight: number): number {
  return power(rank, rankWeight);
}

export function hitOf({ url, title, rank }: Page, relevance: number, boost: number): Hit {
  return { url, title, score: relevance * boost, relevance, rank };
}

/** Ties go by URL, so that the order does not depend on the sharding. */
export function best(hits: Hit[], limit: number): Hit[] {
  return hits.sort((a, b) => b.score - a.score || (a.url < b.url ? -1 : 1)).slice(0, limit);
}

/** Counts matches and keeps the best. Most score below those that it has, and cost only that comparison. */
export class Leaders {
  private total = 0;
  private hits: Hit[] = [];
  private floor = 0;

  constructor(private readonly limit: number) {}

  offer(page: Page, relevance: number, boost: number): void {
    this.total++;
    if (relevance * boost < this.floor) return;
    if (this.hits.push(hitOf(page, relevance, boost)) < 2 * this.limit) return;
    this.hits = best(this.hits, this.limit);
    this.floor = this.hits.at(-1)!.score;
  }

  matches(): Matches {
    return { total: this.total, hits: best(this.hits, this.limit) };
  }
}

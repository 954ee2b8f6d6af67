// How well a page answers a query: Okapi BM25 for its relevance, times a power of its PageRank.
import type { Hit, Page, Statistics } from './interface.ts';

/** How soon more of the same word stops counting. */
const K1 = 1.2;
/** How much a long page is marked down. */
const B = 0.75;

/** `frequencies` has the page's weighted count of each of the query's terms, and `length` its number of terms. */
export function relevanceOf(frequencies: readonly number[], length: number, all: Statistics): number {
  const saturation = K1 * (1 - B + (B * length * all.pages) / all.length);
  return frequencies.reduce((sum, frequency, term) => {
    const rarity = Math.log(1 + (all.pages - all.pagesWith[term] + 0.5) / (all.pagesWith[term] + 0.5));
    return sum + (rarity * frequency * (K1 + 1)) / (frequency + saturation);
  }, 0);
}

export function hitOf({ url, title, rank }: Page, relevance: number, rankWeight: number): Hit {
  return { url, title, score: relevance * rank ** rankWeight, relevance, rank };
}

/** Ties go by URL, so that the order does not depend on the sharding. */
export function best(hits: Hit[], limit: number): Hit[] {
  return hits.sort((a, b) => b.score - a.score || (a.url < b.url ? -1 : 1)).slice(0, limit);
}

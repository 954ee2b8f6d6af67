// What the parts of the search engine say to each other.

export const RANKER_PORT = 7600;
export const SPIDER_PORT = 7601;
/** Where an index server hands its shard to the other replicas. */
export const REPLICA_PORT = 7602;
export const INDEX_PORT = 7603;

/** What can be searched for on a page. */
export interface Content {
  readonly title: string;
  readonly keywords: string[];
  readonly text: string;
}

/** A page as it is published. Pages are numbered by their place in the edition. */
export interface Page extends Content {
  readonly url: string;
  /** As they stand on the page: with repeats, and perhaps the page itself. */
  readonly links: number[];
  readonly backLinks: number[];
  readonly rank: number;
}

/** The result of one crawl. */
export interface Edition {
  /** Random, since a spider that has lost its disk counts from 1 again. */
  readonly id: number;
  readonly number: number;
  readonly shards: number;
}

/** Both are by page. */
export interface Ranking {
  readonly ranks: number[];
  readonly backLinks: number[][];
}

export interface RankerApi {
  rank(links: number[][]): Ranking;
}

/** Served by the spider, and by each index server for its own shard. */
export interface EditionApi {
  latest(): Edition | undefined;
  /** Some of a shard's pages, and none once `from` is past the last. */
  pages(id: number, shard: number, from: number): Page[];
}

/** Terms, each with its distance in words from the start. A single word is a phrase too. */
export type Phrase = [term: string, offset: number][];

/** What relevance needs to know of a collection, be it a shard or all of them. */
export interface Statistics {
  readonly pages: number;
  /** The sum of the pages' lengths, in terms. */
  readonly length: number;
  /** For each of the query's terms, how many pages have it. */
  readonly pagesWith: number[];
}

export interface Hit {
  readonly url: string;
  readonly title: string;
  readonly score: number;
  readonly relevance: number;
  readonly rank: number;
}

export interface Matches {
  readonly total: number;
  /** The best of them. */
  readonly hits: Hit[];
}

export interface IndexApi {
  statistics(terms: string[]): Statistics & { edition: Edition };
  search(phrases: Phrase[], all: Statistics, limit: number): Matches & { edition: Edition };
}

/** What a front end answers. */
export interface Answer extends Matches {
  /** False if a shard is missing, and its pages with it. */
  readonly complete: boolean;
  /** The shards that did not answer, numbered from 1. */
  readonly missing: number[];
  /** Its number; null if the shards were not all on the same one. */
  readonly edition: number | null;
  /** The query's stop words. */
  readonly ignored: string[];
}

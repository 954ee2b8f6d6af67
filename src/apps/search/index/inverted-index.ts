import type { Matches, Page, Phrase, Statistics } from '../interface.ts';
import { boostOf, Leaders, relevanceAmong } from '../scoring.ts';
import { fieldsOf, MAX_QUERY_WORDS, termOf, termsIn } from '../terms.ts';
import { indexIn, Postings } from './postings.ts';

/** From each term to the pages that have it. */
export class InvertedIndex {
  private readonly terms = new Map<string, Postings>();
  private readonly lengths: number[];
  private readonly length: number;
  private readonly boosts: number[];

  constructor(
    readonly pages: readonly Page[],
    rankWeight: number,
  ) {
    this.boosts = pages.map((page) => boostOf(page, rankWeight));
    this.lengths = pages.map((page, number) => this.add(page, number));
    this.length = this.lengths.reduce((sum, length) => sum + length, 0);
  }

  get termCount(): number {
    return this.terms.size;
  }

  postingsOf(term: string): Postings {
    return this.terms.get(term) ?? new Postings();
  }

  statistics(terms: readonly string[]): Statistics {
    const pagesWith = terms.map((term) => this.postingsOf(term).pages.length);
    return { pages: this.pages.length, length: this.length, pagesWith };
  }

  /** The pages that have every phrase, scored by the statistics of `all` the shards. */
  search(phrases: readonly Phrase[], all: Statistics, limit: number): Matches {
    const lists = termsIn(phrases).map((term) => this.postingsOf(term));
    const [rarest = []] = lists.map(({ pages }) => pages).sort((a, b) => a.length - b.length);
    const longer = phrases.filter((phrase) => phrase.length > 1);
    const relevanceOf = relevanceAmong(all);
    const leaders = new Leaders(limit);
    const frequencies = lists.map(() => 0);
    for (const page of rarest) {
      const hasAll = lists.every((list, term) => (frequencies[term] = list.frequencyOn(page)) > 0);
      if (hasAll && longer.every((phrase) => this.hasPhrase(page, phrase)))
        leaders.offer(this.pages[page], relevanceOf(frequencies, this.lengths[page]), this.boosts[page]);
    }
    return leaders.matches();
  }

  private hasPhrase(page: number, phrase: Phrase): boolean {
    const positions = phrase.map(([term]) => this.postingsOf(term).positionsOn(page));
    return positions[0].some((first) => {
      const start = first - phrase[0][1];
      return phrase.every(([, offset], word) => indexIn(positions[word], start + offset) >= 0);
    });
  }

  /** Gives the page's length in terms. */
  private add(page: Page, number: number): number {
    let start = 0;
    let length = 0;
    for (const { words, weight } of fieldsOf(page)) {
      for (const [offset, word] of words.entries()) {
        const term = termOf(word);
        if (term === '') continue;
        let postings = this.terms.get(term);
        if (!postings) this.terms.set(term, (postings = new Postings()));
        postings.add(number, start + offset, weight);
        length++;
      }
      // No phrase is long enough to reach the next field.
      start += words.length + MAX_QUERY_WORDS;
    }
    return length;
  }
}

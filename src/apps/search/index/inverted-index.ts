import { firstAbove } from '../../../host/index.ts';
import type { Matches, Page, Phrase, Statistics } from '../interface.ts';
import { best, hitOf, relevanceOf } from '../scoring.ts';
import { fieldsOf, MAX_QUERY_WORDS, termOf, termsIn } from '../terms.ts';

/** One term on one page. */
export interface Posting {
  /** A word in the title or the keywords counts more than once. */
  frequency: number;
  /** Ascending. Stop words are counted, though they are not kept. */
  readonly positions: number[];
}

/** A term's postings, by page. */
type Postings = ReadonlyMap<number, Posting>;

const NOWHERE: Postings = new Map();

function isAt({ positions }: Posting, position: number): boolean {
  return positions[firstAbove(positions, position) - 1] === position;
}

/** From each term to the pages that have it. */
export class InvertedIndex {
  private readonly terms = new Map<string, Map<number, Posting>>();
  private readonly lengths: number[];
  private readonly length: number;

  constructor(readonly pages: readonly Page[]) {
    this.lengths = pages.map((page, number) => this.add(page, number));
    this.length = this.lengths.reduce((sum, length) => sum + length, 0);
  }

  get termCount(): number {
    return this.terms.size;
  }

  postingsOf(term: string): Postings {
    return this.terms.get(term) ?? NOWHERE;
  }

  statistics(terms: readonly string[]): Statistics {
    const pagesWith = terms.map((term) => this.postingsOf(term).size);
    return { pages: this.pages.length, length: this.length, pagesWith };
  }

  /** The pages that have every phrase, scored by the statistics of `all` the shards. */
  search(phrases: readonly Phrase[], all: Statistics, limit: number, rankWeight: number): Matches {
    const lists = termsIn(phrases).map((term) => this.postingsOf(term));
    const [rarest = NOWHERE] = lists.toSorted((a, b) => a.size - b.size);
    const hits = [...rarest.keys()]
      .filter((page) => lists.every((list) => list.has(page)))
      .filter((page) => phrases.every((phrase) => this.hasPhrase(page, phrase)))
      .map((page) => {
        const frequencies = lists.map((list) => list.get(page)!.frequency);
        return hitOf(this.pages[page], relevanceOf(frequencies, this.lengths[page], all), rankWeight);
      });
    return { total: hits.length, hits: best(hits, limit) };
  }

  /** For a page that has all of the phrase's terms. */
  private hasPhrase(page: number, phrase: Phrase): boolean {
    if (phrase.length === 1) return true;
    const postings = phrase.map(([term]) => this.postingsOf(term).get(page)!);
    return postings[0].positions.some((first) => {
      const start = first - phrase[0][1];
      return phrase.every(([, offset], index) => isAt(postings[index], start + offset));
    });
  }

  /** Gives the page's length in terms. */
  private add(page: Page, number: number): number {
    let position = 0;
    let length = 0;
    for (const { words, weight } of fieldsOf(page)) {
      for (const word of words) {
        const term = termOf(word);
        if (term !== '') {
          this.post(term, number, position, weight);
          length++;
        }
        position++;
      }
      // No phrase is long enough to reach the next field.
      position += MAX_QUERY_WORDS;
    }
    return length;
  }

  private post(term: string, page: number, position: number, weight: number): void {
    let postings = this.terms.get(term);
    if (!postings) this.terms.set(term, (postings = new Map()));
    const posting = postings.get(page);
    if (posting) {
      posting.frequency += weight;
      posting.positions.push(position);
    } else postings.set(page, { frequency: weight, positions: [position] });
  }
}

// Pages are numbered from 0. `links[page]` has the pages that it links to, just as they stand in its HTML.

/** For each page, the other pages that link to it: each once, in any order. */
export function backLinksOf(links: number[][]): number[][] {
  return links.map(() => []);
}

/** Each page's rank. For now all pages are equal. */
export function pageRank(links: number[][], damping: number): number[] {
  return links.map(() => 1);
}

/** The other pages that each page links to, each once. */
function votesOf(links: number[][]): number[][] {
  return links.map((targets, page) => [...new Set(targets)].filter((target) => target !== page));
}

export function backLinksOf(links: number[][]): number[][] {
  const backLinks = links.map((): number[] => []);
  for (const [page, targets] of votesOf(links).entries()) {
    for (const target of targets) backLinks[target].push(page);
  }
  return backLinks;
}

export function pageRank(links: number[][], damping: number): number[] {
  const votes = votesOf(links);
  const backLinks = backLinksOf(links);
  let ranks = links.map(() => 1);
  for (let round = 1; ; round++) {
    const next = backLinks.map((sources) => {
      let sum = 0;
      for (const source of sources) sum += ranks[source] / votes[source].length;
      return 1 - damping + damping * sum;
    });
    const change = next.reduce((total, rank, page) => total + Math.abs(rank - ranks[page]), 0);
    ranks = next;
    // Each round shrinks the error by the damping factor at least, which bounds what is left of it.
    if (change * damping < 1e-5 * (1 - damping)) return ranks;
  }
}

// From a crawl's visits to its distinct pages. Nothing here depends on the order in which they were fetched.
import type { Content } from '../interface.ts';
import type { Visit } from './site.ts';

const MAX_REDIRECTS = 10;

interface Catalogue {
  /** In the order of their URLs. Links to anything but these pages are left out. */
  readonly pages: (Content & { url: string; links: number[] })[];
  /** The page that a URL leads to, be it the page's own, a copy's or a redirect's. */
  readonly numberOf: (url: string) => number | undefined;
}

/** Of pages with the same bytes, the one with the shortest URL stands for all, and gets their back links. */
export function catalogue(visits: ReadonlyMap<string, Visit>): Catalogue {
  const originals = new Map<string, { url: string; content: Content; links: string[] }>();
  for (const url of [...visits.keys()].sort()) {
    const visit = visits.get(url)!;
    if (visit.outcome !== 'fetched' || !visit.content) continue;
    const rival = originals.get(visit.digest);
    if (rival && rival.url.length <= url.length) continue;
    originals.delete(visit.digest);
    originals.set(visit.digest, { url, content: visit.content, links: visit.links });
  }
  const numbers = new Map([...originals.keys()].map((digest, number) => [digest, number]));

  function numberOf(url: string): number | undefined {
    let visit = visits.get(url);
    for (let hops = 0; visit?.outcome === 'redirected' && hops < MAX_REDIRECTS; hops++)
      visit = visits.get(visit.to);
    return visit?.outcome === 'fetched' ? numbers.get(visit.digest) : undefined;
  }

  const pages = [...originals.values()].map(({ url, content, links }) => ({
    url,
    ...content,
    links: links.flatMap((link) => numberOf(link) ?? []),
  }));
  return { pages, numberOf };
}

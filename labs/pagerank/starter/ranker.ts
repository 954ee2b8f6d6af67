// Given. The spider calls it at the end of each crawl.
import { type Host, serveRpc } from 'hoplab/host';
import { backLinksOf, pageRank } from './pagerank.ts';

export default function (host: Host, { port, damping }: { port: number; damping: number }) {
  serveRpc(
    host,
    { port },
    { rank: (links: number[][]) => ({ backLinks: backLinksOf(links), ranks: pageRank(links, damping) }) },
  );
}

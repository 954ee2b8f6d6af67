// CAIDA's AS relationships: `provider|customer|-1` and `peer|peer|0`, perhaps with more fields.
import type { Mapping } from '../../feature/document.ts';
import { counted } from '../../text/words.ts';
import { AS_TRANS, parseAsn } from '../../wire/bgp/as-path.ts';
import { bgpDocument, type Relationship } from '../generate/documents.ts';
import type { Source } from './source.ts';

/** About as many as a topology's limits hold. Loading that takes 3 GiB, near the most that Node allows by default. */
const MAX_RELATIONSHIPS = 340_000;
const SEPARATOR = /\s*[|,;]\s*|\s+/;

export function caidaDocument(name: string, source: Source): Mapping {
  const pairs = new Map<string, { first: number; second: number; transit: boolean }>();
  const reserved: number[] = [];
  for (const { 0: written, index: offset } of source.text.matchAll(/.+/g)) {
    const line = written.replace(/#.*/, '').trim();
    if (line === '') continue;
    const fields = line.split(SEPARATOR, 3);
    const [first, second] = fields.map(parseAsn);
    // Older files have 1 and 2, and in those -1 may mean the opposite, so no guess is safe.
    if (first !== undefined && second !== undefined && ['1', '2'].includes(fields[2])) {
      source.fail(
        offset,
        `the relationship ${fields[2]} is not known. Write \`provider|customer|-1\` or \`peer|peer|0\`. hoplab has no siblings, so make them peers, or one the other's provider.`,
      );
    }
    if (first === undefined || second === undefined || !['-1', '0'].includes(fields[2])) {
      source.fail(
        offset,
        `expected \`provider|customer|-1\` or \`peer|peer|0\`, with AS numbers, not \`${line.slice(0, 60)}\``,
      );
    }
    if (pairs.size === MAX_RELATIONSHIPS)
      source.fail(
        offset,
        `the file has more than the limit of ${MAX_RELATIONSHIPS} relationships. Keep the lines of only some ASes.`,
      );
    const transit = fields[2] === '-1';
    const key = `${Math.min(first, second)} ${Math.max(first, second)}`;
    const earlier = pairs.get(key);
    if (first === AS_TRANS || second === AS_TRANS) reserved.push(offset);
    else if (first === second) source.warn(offset, `a link from AS ${first} to itself is left out`);
    else if (!earlier) pairs.set(key, { first, second, transit });
    else if (earlier.transit !== transit || (transit && earlier.first !== first)) {
      source.fail(offset, `an earlier line gives AS ${first} and AS ${second} another relationship`);
    }
  }
  const standIn = `AS ${AS_TRANS}, which only stands in for four-octet numbers`;
  if (pairs.size === 0)
    source.fail(0, `the file has no relationships${reserved.length > 0 ? ` but those of ${standIn}` : ''}`);
  if (reserved.length > 0)
    source.warn(reserved[0], `${standIn}, is left out with its ${counted(reserved.length, 'line')}`);
  const asns = [...new Set([...pairs.values()].flatMap(({ first, second }) => [first, second]))].sort(
    (a, b) => a - b,
  );
  const indexes = new Map(asns.map((asn, index) => [asn, index]));
  const relationships = Array.from(pairs.values(), ({ first, second, transit }): Relationship => ({
    ends: [indexes.get(first)!, indexes.get(second)!],
    transit,
  }));
  return bgpDocument(name, asns, relationships);
}

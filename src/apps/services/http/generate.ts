// A made-up site whose words and links follow Zipf's law, as real ones roughly do.
import { Random } from '../../../sim/random.ts';
import { zipf } from '../../workload/skew.ts';

interface SiteRecipe {
  readonly pages: number;
  /** On each page. */
  readonly words: number;
  /** The mean on each page, beside those that hold the site together. */
  readonly links: number;
  /** Other sites to link to. */
  readonly sites: readonly string[];
  readonly seed: number;
}

const COMMON_WORDS =
  `the of and a to in network packet is router link routing server for networks clock message
  packets replica routes host address links connected lock connection frame leader queue servers timeout cache
  messages election routed replicas connecting protocol quorum locking switch gateway clocks caching`.split(
    /\s+/,
  );
const SYLLABLES = 'ba do fi gu ka lo mi nu pa ro ta vo zu ki mo ru'.split(' ');
const VOCABULARY_SIZE = 4000;
/** The share of links that lead to other sites. */
const OUTWARD = 0.25;
/** Each page links to this many later ones, so that all can be reached from the first. */
const CHILDREN = 4;

/** A rare word spells its number, with a syllable for each hexadecimal digit. */
function wordAt(rank: number): string {
  return COMMON_WORDS[rank] ?? rank.toString(16).replace(/./g, (digit) => SYLLABLES[parseInt(digit, 16)]);
}

function pathOf(page: number): string {
  return page === 0 ? '/' : `/page${page}.html`;
}

/** The pages, by path. The same name and recipe give the same site. */
export function generateSite(name: string, recipe: SiteRecipe): Map<string, string> {
  const random = new Random(`site/${name}/${recipe.seed}`);
  const vocabulary = Array.from({ length: VOCABULARY_SIZE }, (_, rank) => wordAt(rank));
  const anyWord = zipf(VOCABULARY_SIZE, 1);
  const anyPage = zipf(recipe.pages, 1);
  const words = (count: number): string[] => Array.from({ length: count }, () => vocabulary[anyWord(random)]);

  function anyLink(): string {
    const outward = recipe.sites.length > 0 && random.chance(OUTWARD);
    return (outward ? `http://${random.pick(recipe.sites)}` : '') + pathOf(anyPage(random));
  }

  function html(page: number): string {
    const children = Array.from({ length: CHILDREN }, (_, index) => page * CHILDREN + index + 1);
    const links = [
      ...children.filter((child) => child < recipe.pages).map(pathOf),
      ...Array.from({ length: random.integer(0, 2 * recipe.links) }, anyLink),
    ];
    return [
      '<!doctype html>',
      `<title>${words(3).join(' ')}</title>`,
      `<meta name="keywords" content="${words(2).join(', ')}">`,
      `<p>${words(recipe.words).join(' ')}</p>`,
      ...links.map((link) => `<a href="${link}">${words(1)[0]}</a>`),
    ].join('\n');
  }

  return new Map(Array.from({ length: recipe.pages }, (_, page) => [pathOf(page), html(page)]));
}

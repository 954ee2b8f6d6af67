// A CAIDA file with the shape of the Internet of January 1998, whose own file is not open data.
import { Random } from '../src/sim/random.ts';

/** Of the real graph. A graph of another size has them in proportion. */
export const SHAPE_OF_1998 = {
  ases: 3233,
  links: 5773,
  peerings: 852,
  withoutProvider: 80,
  mostNeighbors: 646,
};

/** The backbones, which all peer with each other. */
const CORE = 9;
/** The share of the ASes that have customers. */
const CARRIER_SHARE = 0.2;
/** The share of those without a provider that peer with the backbones. The others reach only their own peers. */
const WELL_PEERED_SHARE = 0.5;

/** At least 50 ASes, ranked by size from 0. A provider always outranks its customer, so no AS is its own provider. */
export function asGraph(ases = SHAPE_OF_1998.ases, seed = 1): string {
  const random = new Random(`AS graph ${seed}`);
  const scaled = (count: number): number => Math.round((count * ases) / SHAPE_OF_1998.ases);
  const carriers = Math.max(Math.round(CARRIER_SHARE * ases), 2 * CORE);
  const mostNeighbors = Math.max(scaled(SHAPE_OF_1998.mostNeighbors), 3 * CORE);
  const asns = random.shuffled(Array.from({ length: 3 * ases }, (_, index) => index + 1));
  const neighbors = Array.from({ length: ases }, () => new Set<number>());
  const lines: string[] = [];

  function join(first: number, second: number, relation: -1 | 0): boolean {
    const isFull = Math.max(neighbors[first].size, neighbors[second].size) === mostNeighbors;
    if (first === second || neighbors[first].has(second) || isFull) return false;
    neighbors[first].add(second);
    neighbors[second].add(first);
    lines.push(`${asns[first]}|${asns[second]}|${relation}`);
    return true;
  }

  /** Zipf's law: the chance of a rank falls as one over it. */
  const rankBelow = (limit: number): number => Math.floor((limit + 1) ** random.fraction()) - 1;
  const buyTransit = (customer: number): boolean =>
    join(rankBelow(Math.min(customer, carriers)), customer, -1);

  for (let later = 0; later < CORE; later++)
    for (let earlier = 0; earlier < later; earlier++) join(earlier, later, 0);
  const others = random.shuffled(Array.from({ length: ases - CORE }, (_, index) => CORE + index));
  const customers = others.splice(Math.max(0, scaled(SHAPE_OF_1998.withoutProvider) - CORE));
  for (const rank of others) {
    if (random.chance(WELL_PEERED_SHARE)) for (let core = 0; core < CORE; core++) join(core, rank, 0);
    else while (!join(rankBelow(carriers), rank, 0));
  }
  while (lines.length < scaled(SHAPE_OF_1998.peerings))
    join(CORE + rankBelow(carriers - CORE), random.integer(CORE, carriers), 0);
  for (const customer of customers) while (!buyTransit(customer));
  while (neighbors[0].size < mostNeighbors) join(0, random.pick(customers), -1);
  while (lines.length < scaled(SHAPE_OF_1998.links)) buyTransit(random.pick(customers));
  return `# ${ases} ASes, generated with seed ${seed}\n${random.shuffled(lines).join('\n')}\n`;
}

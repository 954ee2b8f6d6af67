/** The seeds 1..quick under `npm test`, and 1..full under `npm run test:sweep`. `SEEDS=50` shortens a sweep. */
export function seeds(quick: number, full: number): number[] {
  const swept = Math.max(quick, Math.min(full, Number(process.env.SEEDS ?? full)));
  return Array.from({ length: process.env.HOPLAB_SWEEP ? swept : quick }, (_, index) => index + 1);
}

/** Options for fast-check that make a property repeatable. */
export function seeded(quick = 200, full = 20_000) {
  return { seed: 1, numRuns: seeds(quick, full).length };
}

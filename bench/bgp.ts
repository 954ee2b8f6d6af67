// BGP from cold on tiered AS graphs of growing size. The cost should follow the number of updates.
import { type Bench, type MeasuredRun, timeHoplab, timeRun } from './measure.ts';

const SIZES = [100, 300, 1000];

/** The sum of one key over all rows of a command's results. */
function total({ lines }: MeasuredRun, command: string, key: string): number {
  const rows = lines.flatMap((line) =>
    line.command === command ? (line.result as Record<string, number>[]) : [],
  );
  return rows.reduce((sum, row) => sum + row[key], 0);
}

export const bench: Bench = () =>
  SIZES.map((ases) => {
    const topology = timeHoplab(['generate', 'internet', String(ases)]).stdout;
    const timed = timeRun(topology, ['wait converged']);
    // A run repeats exactly, so a second one can do the counting without adding to the time.
    const counted = timeRun(topology, ['wait converged', '*: show bgp summary']);
    const updates = total(counted, 'show bgp summary', 'updatesIn');
    // Each AS has its own prefix as well as those that it chose from a neighbour.
    const bestRoutes = ases + total(counted, 'show bgp summary', 'best');
    if (bestRoutes !== ases ** 2) throw new Error(`${ases} ASes have only ${bestRoutes} best routes`);
    return {
      ases,
      bestRoutes,
      updates,
      wallSeconds: timed.wallSeconds,
      cpuSeconds: timed.cpuSeconds,
      updatesPerSecond: Math.round(updates / timed.wallSeconds),
      microsecondsPerUpdate: (1e6 * timed.runSeconds) / updates,
      'peak MiB': timed.peakMiB,
    };
  });

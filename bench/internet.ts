// BGP on an AS graph like that of January 1998, as a user runs it: `import`, and then `run`.
import { asGraph } from './as-graph.ts';
import { type Bench, scratchFile, timeHoplab, timeRun } from './measure.ts';

export const bench: Bench = () => {
  const graph = asGraph();
  const imported = timeHoplab(['import', scratchFile('as-rel.txt', graph)]);
  const { lines, frames, wallSeconds, cpuSeconds, peakMiB } = timeRun(imported.stdout);
  const { seconds } = lines[0].result as { seconds: number };
  return [
    {
      importSeconds: imported.wallSeconds,
      virtualSeconds: seconds,
      frames,
      wallSeconds,
      cpuSeconds,
      peakMiB,
    },
  ];
};

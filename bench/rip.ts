// Grids of RIP routers converge from cold. The job is the routes that they learn, since RIP sees only 15 hops.
import type { Mapping } from '../src/feature/document.ts';
import { generate } from '../src/topology/generate/generate.ts';
import { timeRun } from './measure.ts';

function converge(side: number, version: 'RIP' | 'RIPng'): object {
  const grid = generate('grid', `${side}x${side}`);
  const routers = Object.fromEntries(
    Object.keys(grid.routers as Mapping).map((name) => [name, { rip: true }]),
  );
  const topology = { ...grid, routers, ...(version === 'RIPng' && { ipv6: 'only' }) };
  const { frames, cpuSeconds, peakMiB } = timeRun(topology, ['wait converged']);
  return {
    version,
    routers: side * side,
    frames,
    cpuSeconds,
    microsPerFrame: Math.round((1e6 * cpuSeconds) / frames),
    peakMiB,
  };
}

export function bench(): Promise<object[]> {
  return Promise.resolve([16, 32].flatMap((side) => [converge(side, 'RIP'), converge(side, 'RIPng')]));
}

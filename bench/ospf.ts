// A grid of OSPF routers converges from cold.
import { generate } from '../src/topology/generate/generate.ts';
import { timeRun } from './measure.ts';

function converge(side: number): Record<string, string | number> {
  const run = timeRun(generate('grid', `${side}x${side}`), ['wait converged', 'r1: show route']);
  const routes = (run.lines[1].result as unknown[]).length;
  const expected = side * side + 2 * side * (side - 1);
  if (routes !== expected) throw new Error(`r1 has ${routes} routes, not ${expected}`);
  const { frames, cpuSeconds, peakMiB } = run;
  return { workload: `routes, ${side}x${side}`, program: 'hoplab', frames, cpuSeconds, peakMiB };
}

export function bench(): object[] {
  return [converge(16), converge(32)];
}

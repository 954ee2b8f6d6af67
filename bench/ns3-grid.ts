// ns-3 computes the routes of the grid that converges in ospf.ts. Only the time of that is counted.
import { timeProcess } from './measure.ts';
import { PEER, preparePeer } from './ns3.ts';

export function bench(): object[] {
  if (!preparePeer()) return [];
  const { stdout } = timeProcess(PEER, ['grid', '--size=32', '--flows=1', '--packets=1']);
  const { routeSeconds: cpuSeconds, peakRssMiB } = JSON.parse(stdout) as Record<string, number>;
  return [{ workload: 'routes, 32x32', program: 'ns-3', cpuSeconds, peakMiB: Math.round(peakRssMiB) }];
}

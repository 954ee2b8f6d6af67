// A grid of OSPF routers converges from cold, beside ns-3 computing the same routes; then it forwards.
import { existsSync } from 'node:fs';
import { generate } from '../src/topology/generate/generate.ts';
import type { IperfResult } from '../src/tools/iperf/client.ts';
import { type Mapping, withValue } from '../src/feature/document.ts';
import { Lab } from '../src/lab/lab.ts';
import { timeProcess, timeRun } from './measure.ts';
import { chain, PEER } from './ns3.ts';

const SIDE = 32;
const FLOWS = 200;
const PAYLOAD = 512;
const PACKETS_PER_FLOW = 1000;

function converge(side: number): Record<string, string | number> {
  const run = timeRun(generate('grid', `${side}x${side}`), ['wait converged', 'r1: show route']);
  const routes = (run.lines[1].result as unknown[]).length;
  const expected = side * side + 2 * side * (side - 1);
  if (routes !== expected) throw new Error(`r1 has ${routes} routes, not ${expected}`);
  const { frames, cpuSeconds, peakMiB } = run;
  return { workload: `routes, ${side}x${side}`, program: 'hoplab', frames, cpuSeconds, peakMiB };
}

/** Only the time that it takes to compute its routes. */
function peerRoutes(): object[] {
  if (!existsSync(PEER)) {
    console.error(`\n*** NOT RUN: the ns-3 side needs ${PEER} ***`);
    return [];
  }
  const { stdout } = timeProcess(PEER, ['grid', `--size=${SIDE}`, '--flows=1', '--packets=1']);
  const { routeSeconds, peakRssMiB } = JSON.parse(stdout) as Record<string, number>;
  return [
    {
      workload: `routes, ${SIDE}x${SIDE}`,
      program: 'ns-3',
      cpuSeconds: routeSeconds,
      peakMiB: Math.round(peakRssMiB),
    },
  ];
}

/** The routers between which ns3-peer sends its flows. */
function flowEnds(): [string, string][] {
  let state = 1;
  const draw = (): string => {
    state = (Math.imul(1664525, state) + 1013904223) >>> 0;
    return `r${1 + ((state >>> 8) % (SIDE * SIDE))}`;
  };
  return Array.from({ length: FLOWS }, () => {
    const from = draw();
    let to = draw();
    while (to === from) to = draw();
    return [from, to];
  });
}

/** Times the traffic alone, after a first round that fills the ARP caches and warms the compiler. */
async function forward(
  workload: string,
  document: object,
  flows: readonly string[],
): Promise<Record<string, string | number>> {
  const lab = Lab.parse(JSON.stringify(document));
  const steps = flows.map((flow) => `${flow} &`);
  await lab.runScript(['wait converged', ...steps]);
  const framesBefore = lab.stats.frames;
  const before = process.cpuUsage();
  const results = await lab.runScript(steps);
  const { user, system } = process.cpuUsage(before);
  const frames = lab.stats.frames - framesBefore;
  lab.close();
  const delivered = results
    .map(({ result }) => result as IperfResult)
    .filter((result) => result?.receivedBytes > 0 && result.receivedBytes === result.sentBytes);
  if (delivered.length !== flows.length)
    throw new Error(`${workload}: only ${delivered.length} flows arrived whole`);
  const cpuSeconds = (user + system) / 1e6;
  return {
    workload,
    program: 'hoplab',
    frames,
    cpuSeconds,
    nanosPerFrame: Math.round((1e9 * cpuSeconds) / frames),
  };
}

export async function bench(): Promise<object[]> {
  const convergence = [converge(SIDE / 2), converge(SIDE), ...peerRoutes()];
  const ends = flowEnds();
  const grid = ends.reduce<Mapping>(
    (document, [, to]) => withValue(document, ['routers', to, 'services'], { iperf: {} }),
    generate('grid', `${SIDE}x${SIDE}`),
  );
  const udp = (rate: string, packets: number): string =>
    `iperf -u -b ${rate} -l ${PAYLOAD} -n ${packets * PAYLOAD}`;
  return [
    ...convergence,
    await forward('forwarding, chain', chain({}), [
      `client: ${udp('100Mbps', FLOWS * PACKETS_PER_FLOW)} server`,
    ]),
    await forward(
      `forwarding, ${SIDE}x${SIDE}`,
      grid,
      ends.map(([from, to]) => `${from}: ${udp('4096kbps', PACKETS_PER_FLOW)} ${to}`),
    ),
  ];
}

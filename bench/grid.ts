// What a frame costs across a grid of OSPF routers, beside one on a chain.
import { type Mapping, withValue } from '../src/feature/document.ts';
import type { Lab } from '../src/lab/lab.ts';
import { packagePath } from '../src/text/package.ts';
import type { IperfResult } from '../src/tools/iperf/client.ts';
import { generate } from '../src/topology/generate/generate.ts';
import { chain } from './ns3.ts';

const SIDE = 32;
const FLOWS = 200;
const PAYLOAD = 512;
const CORNER = `r${SIDE}`;

interface Row {
  readonly workload: string;
  readonly frames: number;
  readonly cpuSeconds: number;
  readonly nanosPerFrame: number;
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
async function forward(workload: string, lab: Lab, flows: readonly string[]): Promise<Row> {
  const steps = flows.map((flow) => `${flow} &`);
  await lab.runScript(['wait converged', ...steps]);
  const framesBefore = lab.stats.frames;
  const before = process.cpuUsage();
  const results = await lab.runScript(steps);
  const { user, system } = process.cpuUsage(before);
  const frames = lab.stats.frames - framesBefore;
  const delivered = results
    .map(({ result }) => result as IperfResult)
    .filter((result) => result?.receivedBytes > 0 && result.receivedBytes === result.sentBytes);
  if (delivered.length !== flows.length)
    throw new Error(`${workload}: only ${delivered.length} flows arrived whole`);
  const cpuSeconds = (user + system) / 1e6;
  return {
    workload,
    frames,
    cpuSeconds,
    nanosPerFrame: Math.round((1e9 * cpuSeconds) / frames),
  };
}

function udp(from: string, to: string, rate: string, packets: number): string {
  return `${from}: iperf -u -b ${rate} -l ${PAYLOAD} -n ${packets * PAYLOAD} ${to}`;
}

/** One flow shows what large tables cost. Many keep more routers busy than the processor's caches hold. */
export async function bench(): Promise<object[]> {
  const ends = flowEnds();
  const document = [CORNER, ...ends.map(([, to]) => to)].reduce<Mapping>(
    (sofar, sink) => withValue(sofar, ['routers', sink, 'services'], { iperf: {} }),
    generate('grid', `${SIDE}x${SIDE}`),
  );
  const built = (await import(packagePath('dist/index.js'))) as { Lab: typeof Lab };
  const [line, grid] = [chain(8), document].map((each) => built.Lab.parse(JSON.stringify(each)));
  const rows = [
    await forward('chain, one flow', line, [udp('client', 'server', '100Mbps', 200_000)]),
    await forward('grid, one flow along a side', grid, [udp('r1', CORNER, '100Mbps', 60_000)]),
    await forward(
      `grid, ${FLOWS} flows`,
      grid,
      ends.map(([from, to]) => udp(from, to, '4096kbps', 100)),
    ),
  ];
  line.close();
  grid.close();
  return rows.map((row) => ({ ...row, timesTheChain: row.nanosPerFrame / rows[0].nanosPerFrame }));
}

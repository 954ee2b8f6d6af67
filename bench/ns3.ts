// The chains of ns3-peer, whose source says what it does: a host, some routers and a host, 1 ms a link.
import { existsSync } from 'node:fs';
import { packagePath } from '../src/text/package.ts';
import type { IperfResult } from '../src/tools/iperf/client.ts';
import { median, scratchFile, timeProcess, timeRun } from './measure.ts';

export const PEER = packagePath('../shared/bench/ns3-peer');
const UDP_PAYLOAD = 512;

interface Workload {
  readonly name: 'udp' | 'tcp' | 'udp6';
  readonly routers: number;
  /** How often the two programs take turns. */
  readonly rounds: number;
  readonly link: object;
  readonly options: string;
  readonly bytes: number;
}

interface Figures {
  readonly frames: number;
  readonly wallSeconds: number;
  readonly cpuSeconds: number;
  readonly peakMiB: number;
}

const UDP: Workload = {
  name: 'udp',
  routers: 11,
  rounds: 3,
  link: { bandwidth: '1Gbps', queue: 100 },
  options: `-u -b 100Mbps -l ${UDP_PAYLOAD}`,
  bytes: 200_000 * UDP_PAYLOAD,
};

const WORKLOADS: readonly Workload[] = [
  UDP,
  {
    name: 'tcp',
    routers: 7,
    rounds: 5,
    link: { bandwidth: '100Mbps', queue: 1000 },
    options: '-w 256KiB',
    bytes: 100_000_000,
  },
  // The length of this one is written into ns3-ipv6.cc.
  { ...UDP, name: 'udp6', routers: 8, rounds: 1 },
];

/** Each router has a default route to the right, and one route back to the first link. */
export function chain(length: number, link: object = {}, ipv6 = false): object {
  const routers = Array.from({ length }, (_, index) => `r${index + 1}`);
  const nodes = ['client', ...routers, 'server'];
  const address = (index: number, end: number): string =>
    ipv6 ? `2001:db8:${index + 1}::${end}` : `10.0.0.${4 * index + end}`;
  const subnet = (index: number): string => `${address(index, 0)}/${ipv6 ? 64 : 30}`;
  const routes = (index: number): object => ({
    [ipv6 ? '::/0' : '0.0.0.0/0']: address(index + 1, 2),
    ...(index > 0 && { [subnet(0)]: address(index, 1) }),
  });
  return {
    routers: Object.fromEntries(routers.map((name, index) => [name, { routes: routes(index) }])),
    hosts: { client: {}, server: { services: { iperf: {} } } },
    links: nodes.slice(1).map((right, index) => ({
      members: { [nodes[index]]: address(index, 1), [right]: address(index, 2) },
      subnet: subnet(index),
      delay: '1ms',
      ...link,
    })),
  };
}

function runHoplab({ name, routers, link, options, bytes }: Workload, times: number): Figures {
  const run = timeRun(chain(routers, link, name === 'udp6'), [
    `client: iperf ${options} -n ${times * bytes} server`,
  ]);
  const { receivedBytes } = run.lines[0].result as IperfResult;
  if (receivedBytes !== times * bytes) throw new Error(`${name}: only ${receivedBytes} bytes arrived`);
  const { frames, wallSeconds, cpuSeconds, peakMiB } = run;
  return { frames, wallSeconds, cpuSeconds, peakMiB };
}

/** Compiles one of this folder's programs for ns-3, and gives its path. */
export function compilePeer(name: string): string {
  const program = scratchFile(name);
  const modules = ['applications', 'traffic-control', 'internet', 'point-to-point', 'network', 'core'];
  const source = packagePath(`bench/${name}.cc`);
  const libraries = modules.map((module) => `-lns3-${module}`);
  timeProcess('g++', [
    '-std=c++17',
    '-O2',
    '-DNDEBUG',
    source,
    '-o',
    program,
    '-Wl,--as-needed',
    ...libraries,
  ]);
  return program;
}

function runPeer({ name, routers }: Workload): Figures {
  // ns3-peer has no IPv6, so that chain is a program of its own.
  const { stdout, wallSeconds } =
    name === 'udp6'
      ? timeProcess(compilePeer('ns3-ipv6'), [])
      : timeProcess(PEER, [name, `--routers=${routers}`]);
  const { frames, setupSeconds, runSeconds, peakRssMiB } = JSON.parse(stdout) as Record<string, number>;
  return { frames, wallSeconds, cpuSeconds: setupSeconds + runSeconds, peakMiB: Math.round(peakRssMiB) };
}

/** Whether ns-3 can be run. It says so if not, and else compiles ns3-peer if that is due. */
export function preparePeer(): boolean {
  if (existsSync(PEER)) timeProcess(PEER, ['udp', '--packets=1']);
  else console.error(`\n*** NOT RUN: the ns-3 side needs ${PEER} ***`);
  return existsSync(PEER);
}

export function bench(): object[] {
  const hasPeer = preparePeer();
  return WORKLOADS.flatMap((workload) => {
    const { name, routers, rounds } = workload;
    const peerRuns: Figures[] = [];
    const ownRuns: Figures[] = [];
    for (let round = 0; round < rounds; round++) {
      if (hasPeer) peerRuns.push(runPeer(workload));
      ownRuns.push(runHoplab(workload, 1));
    }
    const own = median(ownRuns, (run) => run.wallSeconds);
    const peer = hasPeer ? median(peerRuns, (run) => run.wallSeconds) : undefined;
    const speedUp = peer && {
      wallSpeedUp: peer.wallSeconds / own.wallSeconds,
      cpuSpeedUp: peer.cpuSeconds / own.cpuSeconds,
    };
    return [
      ...(peer ? [{ workload: name, routers, program: 'ns-3', ...peer }] : []),
      { workload: name, routers, program: 'hoplab', ...own, ...speedUp },
      { workload: `${name} x10`, routers, program: 'hoplab', ...runHoplab(workload, 10) },
    ];
  });
}

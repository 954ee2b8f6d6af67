import { familyIn, nodeCommand, type NodeContext, StepError } from '../../feature/command.ts';
import type { Feature } from '../../feature/feature.ts';
import { bandwidth, byteCount, dscp, oneOf, switchable } from '../../feature/fields.ts';
import { local, setting } from '../../feature/setting.ts';
import { formatBandwidth } from '../../feature/units.ts';
import { type Nanos, SECOND } from '../../sim/time.ts';
import { ALGORITHMS } from '../../stack/tcp/tuning.ts';
import { formatEndpoint } from '../../wire/address.ts';
import { MAX_UDP_PAYLOAD } from '../../wire/udp.ts';
import { seconds } from '../ping.ts';
import { Client, type IperfResult, resultOf } from './client.ts';
import { ID_LENGTH, IPERF_PORT } from './control.ts';
import { MAX_BYTES, MAX_WINDOW, MAX_WRITE, PLAIN_TEST, type TestPlan } from './plan.ts';
import { Server } from './server.ts';
import type { Test } from './test.ts';

// iperf3's defaults.
const DEFAULT_DURATION: Nanos = 10 * SECOND;
const DEFAULT_UDP_RATE = 1e6;

const SERVICE = local(setting('service', 'iperf', 'a sink for the iperf command', () => switchable({})));

async function runIperf({ args, kernel, scope, resolve }: NodeContext): Promise<IperfResult> {
  const udp = args.has('-u');
  const bytes = args.read('-n', byteCount(udp ? ID_LENGTH : 1, MAX_BYTES));
  if (udp && args.has('-w')) throw new StepError('-w is for TCP: UDP has no window');
  const forTcp = ['-C', '--ecn'].find((option) => udp && args.has(option));
  if (forTcp) throw new StepError(`${forTcp} is for TCP: UDP has no congestion control`);
  const plan: TestPlan = {
    ...PLAIN_TEST,
    udp,
    bytes: bytes ?? Infinity,
    duration: args.read('-t', seconds()) ?? (bytes === undefined ? DEFAULT_DURATION : Infinity),
    rate: args.read('-b', bandwidth()) ?? (udp ? DEFAULT_UDP_RATE : Infinity),
    length: args.read('-l', udp ? byteCount(2 * ID_LENGTH, MAX_UDP_PAYLOAD) : byteCount(1, MAX_WRITE)),
    window: args.read('-w', byteCount(1, MAX_WINDOW)),
    congestion: args.read('-C', oneOf(ALGORITHMS)),
    ecn: args.has('--ecn'),
    typeOfService: 4 * (args.read('--dscp', dscp()) ?? 0),
  };
  const address = await resolve(args.text('TARGET'), familyIn(args));
  const outcome = await scope.wait<Test | string>(
    (finish) => new Client(kernel, scope, { address, port: IPERF_PORT }, plan, { finish }),
  );
  if (typeof outcome !== 'string') return resultOf(outcome);
  const hint = outcome === 'connection refused' ? '. Give that node `services: { iperf: {} }`.' : '';
  throw new StepError(`${formatEndpoint(address, IPERF_PORT)}: ${outcome}${hint}`);
}

function formatIperf({
  sentBytes,
  receivedBytes,
  seconds,
  bitsPerSecond,
  retransmissions,
}: IperfResult): string {
  const lost = Number((100 * Math.max(0, 1 - receivedBytes / sentBytes)).toFixed(2));
  const cost = retransmissions === undefined ? `${lost}% lost` : `${retransmissions} segments sent again`;
  return `${receivedBytes} of ${sentBytes} bytes in ${seconds.toFixed(3)} s: ${formatBandwidth(bitsPerSecond)}, ${cost}`;
}

export const iperf: Feature = {
  name: 'iperf',
  settings: [SERVICE],
  protocols: [
    {
      configure: (node) => SERVICE.of(node) || undefined,
      start({ kernel, scope }) {
        new Server(kernel, scope, IPERF_PORT);
        return {};
      },
    },
  ],
  commands: [
    nodeCommand({
      usage:
        'iperf [-c] [-u] [-4] [-6] [-b RATE] [-C ALGORITHM] [-l BYTES] [-n BYTES] [-t SECONDS] [-w BYTES] [--ecn] [--dscp CLASS] TARGET',
      summary: 'measure throughput to a node that runs the iperf service',
      example: 'alice: iperf -t 5 bob',
      run: runIperf,
      format: formatIperf,
    }),
  ],
};

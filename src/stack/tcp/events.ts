import { formatDuration, MILLISECOND, type Nanos } from '../../sim/time.ts';
import { eventsOf, type EventType } from '../../sim/trace.ts';
import { type Flow, formatFlow } from '../flow-table.ts';
import type { SignatureFault } from './signing.ts';

// Events name a connection by the flow that leaves this node.
const tcp = eventsOf('tcp');

/** The sender's state, after each ACK and each timeout. Sizes are in bytes. */
interface TcpSample {
  readonly flow: Flow;
  readonly cwnd: number;
  /** Undefined until the first loss. */
  readonly ssthresh: number | undefined;
  /** Smoothed; undefined until it has been measured. */
  readonly rtt: Nanos | undefined;
  /** The smoothed value trails this by many round trips. */
  readonly latestRtt: Nanos | undefined;
  /** With SACK, this leaves out what is known to be delivered or lost. */
  readonly flight: number;
  /** How far the stream has been sent and acknowledged, as sequence numbers that count from the SYN. */
  readonly sent: number;
  readonly acknowledged: number;
  /** Of segments, so far. */
  readonly retransmissions: number;
}

export const TCP_SAMPLE: EventType<TcpSample> = {
  ...tcp<TcpSample>(
    'sample',
    ({ flow, cwnd, ssthresh, rtt, flight }) =>
      `${formatFlow(flow)}: cwnd ${cwnd}, ssthresh ${ssthresh ?? 'none'}, ` +
      `RTT ${rtt === undefined ? 'unknown' : formatDuration(rtt)}, ${flight} in flight`,
    'detail',
  ),
  samples({ flow, cwnd, ssthresh, rtt, latestRtt, flight }) {
    const roundTrip = `TCP round trip (ms), ${formatFlow(flow)}`;
    const chart = `TCP window (bytes), ${formatFlow(flow)}`;
    return [
      { chart, line: 'cwnd', value: cwnd },
      { chart, line: 'ssthresh', value: ssthresh },
      { chart, line: 'in flight', value: flight },
      { chart: roundTrip, line: 'measured', value: latestRtt && latestRtt / MILLISECOND },
      { chart: roundTrip, line: 'smoothed', value: rtt && rtt / MILLISECOND },
    ];
  },
};
export const TCP_STATE = tcp<{ flow: Flow; state: string }>(
  'state',
  ({ flow, state }) => `${formatFlow(flow)} is ${state}`,
  'detail',
);
export const TCP_FAST_RETRANSMIT = tcp<Flow>(
  'fast-retransmit',
  (flow) => `${formatFlow(flow)}: three duplicate ACKs; sending a segment again`,
  'detail',
);
export const TCP_SACK_RECOVERY = tcp<Flow>(
  'sack-recovery',
  (flow) => `${formatFlow(flow)}: SACKs show a loss; sending what is missing again`,
  'detail',
);
export const TCP_TAIL_PROBE = tcp<Flow>(
  'tail-probe',
  (flow) => `${formatFlow(flow)}: no ACK for two round trips; probing for a loss`,
  'detail',
);
export const TCP_FALSE_ALARM = tcp<Flow>(
  'false-alarm',
  (flow) => `${formatFlow(flow)}: nothing was lost after all; restoring the window`,
  'detail',
);
export const TCP_MARKED = tcp<Flow>(
  'ecn',
  (flow) => `${formatFlow(flow)}: the peer echoes a congestion mark; lowering the window`,
  'detail',
);
export const TCP_STALE = tcp<Flow>(
  'paws',
  (flow) => `${formatFlow(flow)}: ignoring a segment whose timestamp is too old`,
  'detail',
);
export const TCP_TIMEOUT = tcp<{ flow: Flow; after: Nanos }>(
  'timeout',
  ({ flow, after }) => `${formatFlow(flow)}: no ACK for ${formatDuration(after)}; sending again`,
);
export const TCP_FAILED = tcp<{ flow: Flow; error: string }>(
  'failed',
  ({ flow, error }) => `${formatFlow(flow)}: ${error}`,
);
export const TCP_RESET_SENT = tcp<Flow>('reset', (flow) => `${formatFlow(flow)}: aborted, with a reset`);

export const NO_CONNECTION = tcp<number>(
  'no-connection',
  (port) => `it belongs to no connection on TCP port ${port}`,
);

export const BAD_SIGNATURE = tcp<SignatureFault>(
  'bad-signature',
  (fault) => `its TCP MD5 signature is ${fault}: the two ends have different passwords`,
);

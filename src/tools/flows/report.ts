import { formatBandwidth } from '../../feature/units.ts';
import { MILLISECOND, type Nanos, SECOND } from '../../sim/time.ts';
import { formatTable } from '../../text/table.ts';
import type { FlowProtocol, MeteredFlow } from './flow.ts';
import { fairnessOf, quantiles } from './samples.ts';

export interface Figures {
  /** Of payload that arrived. */
  bitsPerSecond: number;
  /** The time that a packet spent in queues, in milliseconds. Null if none arrived. */
  medianDelay: number | null;
  p95Delay: number | null;
  lost: number;
  marked: number;
  resent: number;
}

interface FlowRow extends Figures {
  flow: string;
  from: string;
  to: string;
  protocol: FlowProtocol;
  bytes: number;
}

/** Its own figures are those of all the flows together, without the pings. */
export interface FlowReport extends Figures {
  seconds: number;
  fairness: number | null;
  flows: FlowRow[];
}

export function isTransfer({ protocol }: MeteredFlow): boolean {
  return protocol !== 'ping';
}

/** From the first packet of any transfer to the last. Pings count only if there is nothing else. */
export function spanOf(flows: readonly MeteredFlow[]): [from: Nanos, to: Nanos] {
  const counted = flows.some(isTransfer) ? flows.filter(isTransfer) : flows;
  if (counted.length === 0) return [0, 0];
  return [
    Math.min(...counted.map(({ firstAt }) => firstAt)),
    Math.max(...counted.map(({ lastAt }) => lastAt)),
  ];
}

function figuresOf(flows: readonly MeteredFlow[], seconds: number): Figures {
  const total = (key: 'bytes' | 'lost' | 'marked' | 'resent'): number =>
    flows.reduce((sum, flow) => sum + flow[key], 0);
  const [medianDelay, p95Delay] = quantiles(
    flows.map(({ waits }) => waits),
    [0.5, 0.95],
  ).map((time) => (time === undefined ? null : time / MILLISECOND));
  const bitsPerSecond = seconds > 0 ? Math.round((total('bytes') * 8) / seconds) : 0;
  return {
    bitsPerSecond,
    medianDelay,
    p95Delay,
    lost: total('lost'),
    marked: total('marked'),
    resent: total('resent'),
  };
}

export function reportOn(flows: readonly MeteredFlow[]): FlowReport {
  const [from, to] = spanOf(flows);
  const seconds = (to - from) / SECOND;
  const transfers = flows.filter(isTransfer);
  return {
    seconds,
    ...figuresOf(transfers, seconds),
    fairness: fairnessOf(transfers.map(({ bytes }) => bytes)) ?? null,
    flows: flows.map((flow) => ({
      flow: flow.name,
      from: flow.from,
      to: flow.to,
      protocol: flow.protocol,
      bytes: flow.bytes,
      ...figuresOf([flow], seconds),
    })),
  };
}

export function formatDelay(milliseconds: number | null): string | null {
  return milliseconds === null ? null : `${milliseconds.toFixed(1)} ms`;
}

export function columnsOf({ bitsPerSecond, medianDelay, p95Delay, lost, marked, resent }: Figures): object {
  const throughput = formatBandwidth(Number(bitsPerSecond.toPrecision(3)));
  return {
    throughput,
    medianDelay: formatDelay(medianDelay),
    '95% delay': formatDelay(p95Delay),
    lost,
    marked,
    resent,
  };
}

export function formatReport({ flows, seconds, fairness, bitsPerSecond }: FlowReport): string {
  if (flows.length === 0) return '(no flows since `record flows`)';
  const table = formatTable(flows.map((row) => ({ flow: row.flow, ...columnsOf(row) })));
  if (fairness === null) return table;
  const rate = formatBandwidth(Number(bitsPerSecond.toPrecision(3)));
  return `${table}\n${rate} in all over ${seconds.toFixed(1)} s; Jain's fairness index is ${fairness.toFixed(3)}`;
}

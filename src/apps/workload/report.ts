import type { Outcome } from '../../check/history.ts';
import { MILLISECOND, type Nanos, SECOND } from '../../sim/time.ts';
import { formatCell, formatColumns } from '../../text/table.ts';
import { counted } from '../../text/words.ts';

/** In milliseconds. */
export interface Latency {
  readonly mean: number;
  readonly p50: number;
  readonly p95: number;
  readonly p99: number;
  readonly max: number;
}

export interface LoadReport extends Readonly<Record<Outcome, number>> {
  readonly clients: number;
  /** Of virtual time. */
  readonly seconds: number;
  readonly operations: number;
  /** Operations that were ok, in a virtual second. */
  readonly throughput: number;
  /** The share of operations that were ok, from 0 to 1. */
  readonly availability: number;
  /** In milliseconds, of the operations that were ok. */
  readonly latency: Latency | undefined;
}

/** Percentiles are by nearest rank. */
export function summarizeLatency(samples: readonly Nanos[]): Latency | undefined {
  if (samples.length === 0) return undefined;
  const sorted = Float64Array.from(samples).sort();
  const at = (percent: number): number =>
    sorted[Math.ceil((percent * sorted.length) / 100) - 1] / MILLISECOND;
  const mean = sorted.reduce((sum, sample) => sum + sample) / sorted.length / MILLISECOND;
  return { mean, p50: at(50), p95: at(95), p99: at(99), max: at(100) };
}

export class Tally {
  private readonly outcomes = { ok: 0, failed: 0, unknown: 0 };
  private readonly latencies: Nanos[] = [];

  count(outcome: Outcome, latency: Nanos): void {
    this.outcomes[outcome]++;
    if (outcome === 'ok') this.latencies.push(latency);
  }

  report(clients: number, elapsed: Nanos): LoadReport {
    const { ok, failed, unknown } = this.outcomes;
    const operations = ok + failed + unknown;
    const seconds = elapsed / SECOND;
    return {
      clients,
      seconds,
      operations,
      ...this.outcomes,
      throughput: seconds > 0 ? ok / seconds : 0,
      availability: operations > 0 ? ok / operations : 0,
      latency: summarizeLatency(this.latencies),
    };
  }
}

/** Rounded down, so that 100% means all. The small addition keeps 0.57 from becoming 56.99%. */
export function formatShare(share: number): string {
  return `${Math.floor(share * 10_000 + 1e-9) / 100}%`;
}

export function latencyRow(latency: Latency | undefined): unknown[] {
  return ['latency', Object.entries(latency ?? {}).map(([name, time]) => `${name} ${formatCell(time)}ms`)];
}

/** For a workload that adds rows of its own. */
export function loadRows(report: LoadReport): unknown[][] {
  const { clients, seconds, operations, ok, failed, unknown, throughput, availability, latency } = report;

  return [
    ['operations', `${operations} by ${counted(clients, 'client')} in ${formatCell(seconds)}s`],
    ['outcomes', `${ok} ok, ${failed} failed, ${unknown} unknown`],
    ['availability', formatShare(availability)],
    ['throughput', `${throughput.toFixed(1)} a second`],
    latencyRow(latency),
  ];
}

export function formatLoad(report: LoadReport): string {
  return formatColumns(loadRows(report));
}

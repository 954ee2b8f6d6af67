// Flows over time, as points that a terminal or a page can draw.
import { MILLISECOND, type Nanos, SECOND } from '../../sim/time.ts';
import type { Point } from '../../text/grid.ts';
import { plot, type Series } from '../../text/plot.ts';
import type { MeteredFlow } from './flow.ts';
import { isTransfer } from './report.ts';
import { fairnessOf, type Samples } from './samples.ts';

export const CHART_NAMES = ['window', 'throughput', 'delay', 'fairness'] as const;
type ChartName = (typeof CHART_NAMES)[number];

export const TITLES: Record<ChartName, string> = {
  window: 'congestion window (bytes)',
  throughput: 'throughput (bit/s)',
  delay: 'queueing delay (ms)',
  fairness: "Jain's fairness index",
};

const MOST_POINTS = 1000;
const MOST_LINES = 12;
/** A rate needs many packets, so time is cut into only so many parts for it. */
const PARTS = 50;
/** The share of the time shown that counts as a pause between two packets. */
const PAUSE = 0.1;
const SIZE = { width: 78, height: 12 };

export type Span = readonly [from: Nanos, to: Nanos];

/** `x` is the run's time in seconds. */
export interface FlowChart {
  readonly title: string;
  readonly lines: readonly Series[];
}

/** Keeps the lowest and the highest point of each stretch, so that a sawtooth keeps its teeth. */
function thinned(points: readonly Point[]): readonly Point[] {
  if (points.length <= MOST_POINTS) return points;
  const size = Math.ceil((2 * points.length) / MOST_POINTS);
  return Array.from({ length: Math.ceil(points.length / size) }, (_, index) => {
    const stretch = points.slice(index * size, (index + 1) * size).sort((a, b) => a.y - b.y);
    return [stretch[0], stretch.at(-1)!].sort((a, b) => a.x - b.x);
  }).flat();
}

function lineOf(name: string, points: readonly Point[], unit = 1): Series {
  return { name, points: thinned(points).map(({ x, y }) => ({ x: x / SECOND, y: y / unit })) };
}

/** The flow's rate in each part of the span, or undefined where it had not begun or had ended. */
function ratesOf({ progress, firstAt, lastAt }: MeteredFlow, [from, to]: Span): (number | undefined)[] {
  const part = (to - from) / PARTS;
  let next = 0;
  const bytesBy = (time: Nanos): number => {
    while (next < progress.times.length && progress.times[next] <= time) next++;
    return progress.values[next - 1] ?? 0;
  };
  return Array.from({ length: PARTS }, (_, index) => {
    const start = from + index * part;
    const before = bytesBy(start);
    const rate = ((bytesBy(start + part) - before) * 8 * SECOND) / part;
    return part > 0 && firstAt < start + part && lastAt > start ? rate : undefined;
  });
}

function atMiddles(values: readonly (number | undefined)[], [from, to]: Span): Point[] {
  return values.flatMap((y, index) =>
    y === undefined ? [] : { x: from + ((index + 0.5) * (to - from)) / PARTS, y },
  );
}

/** A line across a pause would show waits that no packet had, so such a flow is drawn in dots. */
function waitsOf({ name, waits }: MeteredFlow, [from, to]: Span): Series {
  const points = waits.between(from, to);
  const pauses = points.some(({ x }, index) => index > 0 && x - points[index - 1].x > (to - from) * PAUSE);
  return { ...lineOf(name, points, MILLISECOND), ...(pauses && { dots: true }) };
}

function linesOf(name: ChartName, flows: readonly MeteredFlow[], span: Span): Series[] {
  const transfers = flows.filter(isTransfer);
  if (name === 'fairness') {
    const rates = transfers.map((flow) => ratesOf(flow, span));
    const indexes = Array.from({ length: PARTS }, (_, part) =>
      fairnessOf(rates.flatMap((own) => own[part] ?? [])),
    );
    return transfers.length > 1 ? [lineOf('of the flows that are sending', atMiddles(indexes, span))] : [];
  }
  const busiest = new Set(flows.toSorted((a, b) => b.bytes - a.bytes).slice(0, MOST_LINES));
  return (name === 'delay' ? flows : transfers)
    .filter((flow) => busiest.has(flow))
    .map((flow) => {
      if (name === 'delay') return waitsOf(flow, span);
      return lineOf(
        flow.name,
        name === 'window' ? flow.window.between(...span) : atMiddles(ratesOf(flow, span), span),
      );
    });
}

export function chartOf(name: ChartName, flows: readonly MeteredFlow[], span: Span): FlowChart {
  return { title: TITLES[name], lines: linesOf(name, flows, span).filter(({ points }) => points.length > 0) };
}

/** Bytes count from the lowest that is shown, so that a short span fills the chart. */
export function sequenceChart({ name, sends, resends, acks }: MeteredFlow, span: Span): FlowChart {
  const named: [string, Samples][] = [
    ['sent', sends],
    ['acknowledged', acks],
    ['sent again', resends],
  ];
  const lines = named.map(([label, samples]) => lineOf(label, samples.between(...span)));
  const places = lines.flatMap(({ points }) => points.map(({ y }) => y));
  const base = places.length > 0 ? Math.min(...places) : 0;
  return {
    title: `${name}: sequence number (bytes${base === 0 ? '' : ` after ${base}`})`,
    lines: lines.map((line) => ({
      ...line,
      points: line.points.map(({ x, y }) => ({ x, y: y - base })),
      ...(line.name === 'acknowledged' ? {} : { dots: true }),
      ...(line.name === 'sent again' ? { mark: 'x' } : {}),
    })),
  };
}

export function drawChart({ title, lines }: FlowChart, height = SIZE.height): string {
  const formatX = (seconds: number): string => `${Number(seconds.toFixed(3))}s`;
  return `${title}\n${String(plot(lines, { ...SIZE, height, formatX }))}`;
}

import type { Charts } from '../../../feature/charts.ts';
import type { StepResult } from '../../../feature/command.ts';
import { isMapping } from '../../../feature/document.ts';
import { SECOND } from '../../../sim/time.ts';
import { printableLine } from '../../../text/printable.ts';
import type { Plot } from '../draw/plot.ts';

const MOST_POINTS = 200_000;

function isPlot(value: unknown): value is Plot {
  if (!isMapping(value) || typeof value.title !== 'string' || !Array.isArray(value.lines)) return false;
  return value.lines.every(
    (line) => isMapping(line) && typeof line.name === 'string' && Array.isArray(line.points),
  );
}

/** The plots of a `plot` step that gives its points, as `plot flows` does. */
export function plotsIn({ node, command, result }: StepResult): Plot[] | undefined {
  const all = [result].flat();
  return node === null && command.startsWith('plot') && all.length > 0 && all.every(isPlot) ? all : undefined;
}

/** The dashboard's charts, with the fullest first. */
export function plotsOf(charts: Charts): { plots: Plot[]; leftOut: string[] } {
  charts.sampleClocks();
  const all = charts.titles().map((title) => ({
    title: printableLine(title),
    lines: [...charts.byTitle.get(title)!].map(([name, { points }]) => ({
      name: printableLine(name),
      points: points.flatMap(({ x, y }) => (Number.isFinite(y) ? { x: x / SECOND, y } : [])),
    })),
  }));
  let count = 0;
  const plots = all.filter(({ lines }) => {
    for (const { points } of lines) count += points.length;
    return count <= MOST_POINTS;
  });
  const leftOut =
    plots.length < all.length ? [`The page has ${plots.length} of the run's ${all.length} plots.`] : [];
  return { plots, leftOut };
}

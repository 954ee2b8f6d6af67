import { SECOND } from '../../sim/time.ts';
import { plot } from '../../text/plot.ts';
import type { Binding } from '../keys.ts';
import { rowsOf } from '../record/ring.ts';
import type { Desk, View } from '../view.ts';
import { Cursor } from '../widgets/list.ts';
import type { Pane, Rect } from '../widgets/pane.ts';

const MOST_LISTED = 4;

/** Values over time. A tall screen shows the selected chart and the one after it. */
export class PlotsView implements View {
  readonly name = 'Plots';
  private readonly cursor = new Cursor(0);

  constructor(private readonly desk: Desk) {}

  keys(): Binding[] {
    const [move, ...others] = this.cursor.keys();
    return [{ ...move, brief: 'choose', help: 'choose a chart' }, ...others];
  }

  draw(pane: Pane): void {
    const { charts } = this.desk.player.recorder;
    charts.sampleClocks();
    const titles = [...charts.byTitle.keys()];
    if (titles.length === 0) {
      const none =
        "Nothing to plot yet. A TCP connection's window and round trip, a queue that fills, a wrong clock and a program's own numbers appear here.";
      return pane.panel(pane.area, 'Plots', (inner) => inner.explain(none));
    }
    const listed = Math.min(titles.length, pane.roomy ? 2 * MOST_LISTED : MOST_LISTED) + 2;
    pane.panel({ ...pane.area, height: listed }, 'Plots', (inner) =>
      this.cursor.draw(inner, 0, rowsOf(titles), (title) => [[title]]),
    );
    const shown = titles.slice(this.cursor.index, this.cursor.index + (pane.roomy ? 2 : 1));
    const height = Math.floor((pane.height - listed) / shown.length);
    for (const [index, title] of shown.entries()) {
      this.drawChart(pane, { ...pane.area, y: listed + index * height, height }, title);
    }
  }

  private drawChart(parent: Pane, rect: Rect, title: string): void {
    const lines = this.desk.player.recorder.charts.byTitle.get(title)!;
    const series = [...lines].map(([name, { points }]) => ({ name, points }));
    const formatX = (time: number): string => `${Number((time / SECOND).toFixed(3))}s`;
    parent.panel(rect, title, (pane) =>
      pane.paste(0, 0, plot(series, { width: pane.width, height: pane.height, formatX })),
    );
  }
}

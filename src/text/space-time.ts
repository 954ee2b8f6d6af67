import { FAINT, Grid, nthColor, type Point } from './grid.ts';
import { printableLine } from './printable.ts';
import { abbreviate, truncate, widthOf } from './width.ts';

/** Something that happened on one node: a row of the diagram. */
export interface Moment {
  readonly node: string;
  readonly kind: 'send' | 'receive' | 'local';
  /** The same on a message's send and on each of its receipts, which a line then joins. */
  readonly message?: string | number;
  /** Shown to the left of the lanes. */
  readonly time: string;
  /** Shown to their right. */
  readonly label: string;
}

interface SpaceTimeOptions {
  /** In cells. By default, what the labels need. */
  readonly width?: number;
  /** The lanes, from the left. By default the nodes in order of appearance. Other nodes are left out. */
  readonly nodes?: readonly string[];
  /** The moments on either side of those that are drawn. Their messages' lines run in and out at the edges. */
  readonly before?: readonly Moment[];
  readonly after?: readonly Moment[];
}

const LANE_WIDTH = { least: 3, most: 14 };

function widest(texts: readonly string[]): number {
  return texts.reduce((most, text) => Math.max(most, widthOf(printableLine(text))), 0);
}

/**
 * Lamport's space-time diagram: a lane for each node, time running down, and a slanting line for each message.
 * Row 0 names the lanes, and each moment has a row after it. `String(spaceTime(...))` is its text.
 */
export function spaceTime(moments: readonly Moment[], options: SpaceTimeOptions = {}): Grid {
  const nodes = options.nodes ?? [...new Set(moments.map(({ node }) => node))];
  const lanes = new Map(nodes.map((node, index) => [node, index]));
  const [before, shown, after] = [options.before ?? [], moments, options.after ?? []].map((part) =>
    part.filter(({ node }) => lanes.has(node)),
  );
  const margin = widest(shown.map(({ time }) => time)) + 2;
  const share = Math.floor((((options.width ?? 100) - margin) * 0.6) / nodes.length);
  const laneWidth = Math.max(LANE_WIDTH.least, Math.min(LANE_WIDTH.most, share));
  const columnOf = (node: string): number => margin + lanes.get(node)! * laneWidth;
  const labels = margin + (nodes.length - 1) * laneWidth + 3;
  const needed = labels + Math.max(laneWidth, widest(shown.map(({ label }) => label)));
  const grid = new Grid(options.width ?? needed, shown.length + 1);

  const all = [...before, ...shown, ...after];
  const dotOf = (index: number): Point => ({
    x: columnOf(all[index].node) * 2,
    y: (index - before.length + 1) * 4 + 1.5,
  });
  const sentAt = new Map<Moment['message'], number>();
  const marks = all.map(({ kind, message }, index) => {
    if (kind === 'local') return '◆';
    if (kind === 'send') {
      if (message !== undefined) sentAt.set(message, index);
      return '●';
    }
    const sent = sentAt.get(message);
    if (sent === undefined) return '▼';
    // A line that only passes through would join nothing that can be seen.
    const isShown = (end: number): boolean => end >= before.length && end < before.length + shown.length;
    if (isShown(sent) || isShown(index))
      grid.line(dotOf(sent), dotOf(index), nthColor(lanes.get(all[sent].node)!));
    return ['◀', '▼', '▶'][Math.sign(dotOf(index).x - dotOf(sent).x) + 1];
  });

  grid.write(0, 0, ' '.repeat(grid.width));
  for (const [node, lane] of lanes) {
    const room = lane === nodes.length - 1 ? LANE_WIDTH.most : laneWidth - 1;
    grid.write(columnOf(node), 0, abbreviate(node, room), { ...nthColor(lane), bold: true });
  }
  for (const [row, { node, time, label }] of shown.entries()) {
    grid.write(margin - 2 - widthOf(time), row + 1, time, FAINT);
    for (const lane of nodes) grid.write(columnOf(lane), row + 1, '│', FAINT);
    grid.write(columnOf(node), row + 1, marks[before.length + row], nthColor(lanes.get(node)!));
    grid.write(labels, row + 1, truncate(printableLine(label), grid.width - labels));
  }
  return grid;
}

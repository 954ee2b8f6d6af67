import { PLAIN, type Style } from '../../text/grid.ts';
import { widthOf } from '../../text/width.ts';
import { type Binding, isShadowed, labelOf } from '../keys.ts';
import { movingKeys, Scroll } from './list.ts';
import { column, type Pane, type Span, widthOfSpans, wrap } from './pane.ts';
import { ACCENT, BOLD } from './theme.ts';

const WIDEST = 110;

/** A box over the view. A key that it does not bind closes it. */
export interface Popup {
  keys(): Binding[];
  draw(pane: Pane): void;
}

function popupOf(title: string, linesFor: (width: number) => Span[][]): Popup {
  const scroll = new Scroll();
  return {
    keys: () =>
      movingKeys(
        (rows) => scroll.by(rows),
        () => scroll.page,
      ),
    draw(pane) {
      const lines = linesFor(Math.min(WIDEST, pane.width - 4));
      const widest = lines.reduce((most, line) => Math.max(most, widthOfSpans(line)), title.length + 2);
      const [width, height] = [Math.min(pane.width, widest + 4), Math.min(pane.height, lines.length + 2)];
      const rect = { x: (pane.width - width) >> 1, y: (pane.height - height) >> 1, width, height };
      pane.panel(rect, title, (inner) => scroll.draw(inner, 0, lines, (line) => line, '↑↓ scroll'));
    },
  };
}

export function textPopup(title: string, text: string, style: Style = PLAIN): Popup {
  return popupOf(title, (width) =>
    text
      .split('\n')
      .flatMap((line) => wrap(line, width))
      .map((line) => [[line, style]]),
  );
}

/** The keys under their headings, in two columns where there is room. A key is listed where it is first bound. */
export function helpPopup(groups: Readonly<Record<string, readonly Binding[]>>): Popup {
  const all = Object.values(groups).flat();
  const listOf = (entries: [string, readonly Binding[]][]): Span[][] => {
    const width = Math.max(
      ...entries.flatMap(([, bindings]) => bindings.map((binding) => widthOf(labelOf(binding)))),
    );
    return entries.flatMap(([heading, bindings]): Span[][] => [
      [[heading, BOLD]],
      ...bindings
        .filter((binding) => !isShadowed(binding, all))
        .map((binding): Span[] => [[column(labelOf(binding), width), ACCENT], [binding.help]]),
    ]);
  };
  const [own, others] = [listOf(Object.entries(groups).slice(0, 1)), listOf(Object.entries(groups).slice(1))];
  const middle = Math.max(...own.map(widthOfSpans)) + 2;
  return popupOf('Keys', (width) => {
    if (middle + Math.max(...others.map(widthOfSpans)) > width) return [...own, [], ...others];
    return Array.from({ length: Math.max(own.length, others.length) }, (_, row) => {
      const left = own[row] ?? [];
      return [...left, [' '.repeat(middle - widthOfSpans(left))], ...(others[row] ?? [])];
    });
  });
}

// A step's output in a pane that is narrower than its tables.
import { widthOf } from '../../text/width.ts';
import { wrap } from './pane.ts';

/** A long last column goes to a further table if it would have less than `wanted`. No text is wrapped to less than `least`. */
const ROOM = { wanted: 24, least: 14 };
const GUTTER = '  ';

/** A line in a terminal's cells, where the second cell of a wide character is empty. */
type Cells = readonly string[];

/** Whether it names a table's columns. */
export function isHeading(line: string): boolean {
  return /^[A-Z\d% ]+$/.test(line) && /[A-Z] {2}/.test(line);
}

function cellsOf(line: string): Cells {
  return (line.match(/\P{Mark}\p{Mark}*/gu) ?? []).flatMap((sign) => (widthOf(sign) > 1 ? [sign, ''] : sign));
}

function beginsColumn(cells: Cells, x: number): boolean {
  return cells[x] !== ' ' && cells[x - 1] === ' ' && cells[x - 2] === ' ';
}

/** Where each column but the first begins. */
function startsIn(cells: Cells): number[] {
  const indent = cells.findIndex((cell) => cell !== ' ');
  return [...cells.keys()].filter((x) => x > indent && beginsColumn(cells, x));
}

/** What does not fit goes on under the start of its own column. */
function wrapColumn(line: string, width: number): string[] {
  if (widthOf(line) <= width) return [line];
  const cells = cellsOf(line);
  const start = startsIn(cells).findLast((x) => x + ROOM.least <= width);
  if (start === undefined) return wrap(line, width);
  return wrap(cells.slice(start).join(''), width - start).map((part, index) =>
    index === 0 ? cells.slice(0, start).join('') + part : ' '.repeat(start) + part.trimStart(),
  );
}

/** Whether the rows are told apart by their first two columns, but not by the first alone. */
function hasTwoKeys(rows: readonly Cells[], starts: readonly number[]): boolean {
  const areDistinct = (end: number): boolean =>
    new Set(rows.map((row) => row.slice(0, end).join(''))).size === rows.length;
  return starts.length > 2 && !areDistinct(starts[0]) && areDistinct(starts[1]);
}

/** The columns that do not fit follow as a further table, which again has those that name the rows. */
function split(rows: readonly Cells[], all: readonly number[], width: number): string[] {
  const starts = hasTwoKeys(rows, all) && all[1] <= width / 2 ? all.slice(1) : all;
  const end = rows.reduce((most, { length }) => Math.max(most, length), 0);
  const needOf = (column: number): number =>
    column < starts.length - 1
      ? starts[column + 1] - starts[column] - GUTTER.length
      : Math.min(ROOM.wanted, end - starts[column]);
  const cuts = [starts[0]];
  for (const [column, x] of starts.entries()) {
    if (column > 0 && starts[0] + x - cuts.at(-1)! + needOf(column) > width) cuts.push(x);
  }
  return cuts.flatMap((cut, index) =>
    rows.flatMap((row) => {
      const line = [...row.slice(0, starts[0]), ...row.slice(cut, cuts[index + 1])].join('');
      return wrapColumn(line.trimEnd(), width);
    }),
  );
}

/** The same text in lines of at most this width. Nothing is left out, and columns stay in line. */
export function fit(lines: readonly string[], width: number): string[] {
  if (lines.every((line) => widthOf(line) <= width)) return [...lines];
  const parts: string[][] = [];
  for (let first = 0; first < lines.length;) {
    const starts = isHeading(lines[first]) ? startsIn(cellsOf(lines[first])) : [];
    const isRow = (line: string): boolean => {
      const cells = cellsOf(line);
      return cells.length > starts[0] && starts.every((x) => x >= cells.length || cells[x - 1] === ' ');
    };
    let end = first + 1;
    while (starts.length > 0 && end < lines.length && isRow(lines[end])) end++;
    const part = lines.slice(first, end);
    if (part.every((line) => widthOf(line) <= width)) parts.push(part);
    else parts.push(part.length > 1 ? split(part.map(cellsOf), starts, width) : wrapColumn(part[0], width));
    first = end;
  }
  return parts.flat();
}

// What the `show` commands of several parts print alike.
import { type Nanos, SECOND } from '../../sim/time.ts';

export function twoDigits(value: number): string {
  return String(value).padStart(2, '0');
}

/** As FRR gives an age: `00:01:30`, `1d02h03m` or `01w2d03h`. */
export function formatUptime(time: Nanos): string {
  const seconds = Math.floor(time / SECOND);
  const [minutes, hours, days] = [60, 3600, 86_400].map((unit) => Math.floor(seconds / unit));
  if (days === 0) return [hours, minutes % 60, seconds % 60].map(twoDigits).join(':');
  if (days < 7) return `${days}d${twoDigits(hours % 24)}h${twoDigits(minutes % 60)}m`;
  return `${twoDigits(Math.floor(days / 7))}w${days % 7}d${twoDigits(hours % 24)}h`;
}

export type Row = readonly (string | number)[];

/** FRR's tables: each line begins with a space, and each cell ends with `gap` more than the widest needs. */
export function tableLines(rows: readonly Row[], gap: number): string[] {
  const cells = rows.map((row) => row.map(String));
  const widths = cells[0].map((_, column) =>
    cells.reduce((most, row) => Math.max(most, row[column].length), 0),
  );
  return cells.map((row) => ` ${row.map((cell, column) => cell.padEnd(widths[column] + gap)).join('')}`);
}

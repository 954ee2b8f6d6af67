import { atOnce, mapping, type Work } from '../sim/work.ts';
import { printableLine } from './printable.ts';
import { widthOf } from './width.ts';

function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** Any plain value, as one line of safe text. */
export function formatCell(value: unknown): string {
  if (value === undefined || value === null) return '-';
  if (typeof value === 'boolean') return value ? 'yes' : 'no';
  if (typeof value === 'number') return String(Number.isInteger(value) ? value : Number(value.toFixed(3)));
  if (typeof value === 'string') return printableLine(value);
  if (Array.isArray(value)) return value.length === 0 ? '-' : value.map(formatCell).join(', ');
  return Object.entries(value)
    .filter(([, inner]) => inner !== undefined)
    .map(([key, inner]) => `${printableLine(key)} ${formatCell(inner)}`)
    .join(' ');
}

function* writingColumns(rows: readonly (readonly unknown[])[]): Work<string> {
  const widths: number[] = [];
  const measured = (value: unknown, column: number): string => {
    const cell = formatCell(value);
    widths[column] = Math.max(widths[column] ?? 0, widthOf(cell));
    return cell;
  };
  const pad = (cell: string, column: number): string => cell + ' '.repeat(widths[column] - widthOf(cell));
  const cells = yield* mapping(rows, (row) => row.map(measured));
  const lines = yield* mapping(cells, (row) => row.map(pad).join('  ').trimEnd());
  return lines.join('\n');
}

/** Rows of cells, in columns. */
export function formatColumns(rows: readonly (readonly unknown[])[]): string {
  return atOnce(writingColumns(rows));
}

function heading(key: string): string {
  return key.replace(/(?<=[a-z])(?=[A-Z])/g, ' ').toUpperCase();
}

function* writingTable(rows: readonly object[]): Work<string> {
  if (rows.length === 0) return '(none)';
  const records = rows as readonly Record<string, unknown>[];
  const keys = [...new Set(records.flatMap((row) => Object.keys(row)))].filter((key) =>
    records.some((row) => row[key] !== undefined),
  );
  return yield* writingColumns([keys.map(heading), ...records.map((row) => keys.map((key) => row[key]))]);
}

/** Records as a table, with a column for each key that has a value in any of them. */
export function formatTable(rows: readonly object[]): string {
  return atOnce(writingTable(rows));
}

/** As `formatValue`, as work that can be done in slices. */
export function* writingValue(value: unknown): Work<string> {
  if (value === undefined || value === null) return '';
  if (Array.isArray(value))
    return value.every(isRecord) ? yield* writingTable(value) : value.map(formatCell).join('\n');
  if (!isRecord(value)) return formatCell(value);
  const entries = Object.entries(value).filter(([, inner]) => inner !== undefined);
  const isTable = (inner: unknown): boolean => Array.isArray(inner) && inner.some(isRecord);
  const parts = [formatColumns(entries.filter(([, inner]) => !isTable(inner)))];
  for (const [key, inner] of entries) {
    if (isTable(inner)) parts.push(`${printableLine(key)}:\n${indent(yield* writingValue(inner))}`);
  }
  return parts.filter(Boolean).join('\n');
}

/** How a command's result is shown when it has no format of its own. */
export function formatValue(value: unknown): string {
  return atOnce(writingValue(value));
}

/** The same, for a result whose times are bare numbers. */
export function formatWithTimes(value: unknown): string {
  return `${formatValue(value)}\nTimes are in milliseconds.`;
}

export function indent(text: string, margin = '  '): string {
  return text.replace(/^(?=.)/gm, margin);
}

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

/** Rows of cells, in columns. */
export function formatColumns(rows: readonly (readonly unknown[])[]): string {
  const cells = rows.map((row) => row.map(formatCell));
  const widths: number[] = [];
  for (const row of cells) {
    for (const [column, cell] of row.entries()) widths[column] = Math.max(widths[column] ?? 0, widthOf(cell));
  }
  const pad = (cell: string, column: number): string => cell + ' '.repeat(widths[column] - widthOf(cell));
  return cells.map((row) => row.map(pad).join('  ').trimEnd()).join('\n');
}

function heading(key: string): string {
  return key.replace(/(?<=[a-z])(?=[A-Z])/g, ' ').toUpperCase();
}

/** Records as a table, with a column for each key that has a value in any of them. */
export function formatTable(rows: readonly object[]): string {
  if (rows.length === 0) return '(none)';
  const records = rows as readonly Record<string, unknown>[];
  const keys = [...new Set(records.flatMap((row) => Object.keys(row)))].filter((key) =>
    records.some((row) => row[key] !== undefined),
  );
  return formatColumns([keys.map(heading), ...records.map((row) => keys.map((key) => row[key]))]);
}

/** How a command's result is shown when it has no format of its own. */
export function formatValue(value: unknown): string {
  if (value === undefined || value === null) return '';
  if (Array.isArray(value))
    return value.every(isRecord) ? formatTable(value) : value.map(formatCell).join('\n');
  if (!isRecord(value)) return formatCell(value);
  const entries = Object.entries(value).filter(([, inner]) => inner !== undefined);
  const isTable = (inner: unknown): boolean => Array.isArray(inner) && inner.some(isRecord);
  const fields = formatColumns(entries.filter(([, inner]) => !isTable(inner)));
  const tables = entries
    .filter(([, inner]) => isTable(inner))
    .map(([key, inner]) => `${printableLine(key)}:\n${indent(formatValue(inner))}`);
  return [fields, ...tables].filter(Boolean).join('\n');
}

export function indent(text: string, margin = '  '): string {
  return text.replace(/^(?=.)/gm, margin);
}

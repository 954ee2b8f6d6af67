// Writes a node's tables in FRR's words, for `show running-config`, `write` and the exports.
import { type Config, type Edit, NodeConfig, setRow, type Table } from '../../feature/config.ts';
import { block, isKnownTo, type Line, type Part, type Writing } from './part.ts';
import { PARTS } from './parts.ts';

function interfaceBlocks(parts: readonly Part[], writing: Writing): string[] {
  const byDevice = new Map<string, Line[]>();
  for (const part of parts) {
    for (const [device, lines] of part.writeInterfaces?.(writing) ?? []) {
      if (!byDevice.has(device)) byDevice.set(device, []);
      byDevice.get(device)!.push(...lines);
    }
  }
  return [...byDevice]
    .filter(([, lines]) => lines.some(Boolean))
    .flatMap(([device, lines]) => block(`interface ${writing.device(device)}`, lines));
}

function sectionOf(part: Part, writing: Writing): string[] {
  const lines = (part.write?.(writing) ?? []).flatMap((line) => line || []);
  return lines.length === 0 || lines.at(-1) === '!' ? lines : [...lines, '!'];
}

/** A view of a configuration as edits would leave it. */
export function withEdits(config: Config, edits: readonly Edit[]): Config {
  const tables = new Set(edits.map(({ table }) => table));
  const rows = [...tables].flatMap((table) =>
    Array.from(config.rows(table), ([key, row]) => setRow(table, key, row as object, undefined)),
  );
  const edited = NodeConfig.of([...rows, ...edits]);
  const holderOf = (table: Table): Config => (tables.has(table) ? edited : config);
  return {
    rows: (table) => holderOf(table).rows(table),
    row: (table, key) => holderOf(table).row(table, key),
    indexed: (index) => holderOf(index.table).indexed(index),
    originOf: (table, key, field) => config.originOf(table, key, field),
  };
}

/** With `interfacesLast`, they join their protocols in the order in which they are listed. */
export function configText(asIs: Writing, { interfacesLast = false } = {}): string {
  const writing = {
    ...asIs,
    config: withEdits(
      asIs.config,
      PARTS.flatMap((part) => part.restate?.(asIs) ?? []),
    ),
  };
  const { daemon } = writing;
  const parts = PARTS.filter((part) => daemon === undefined || isKnownTo(daemon, part.daemon));
  const [early, late] = [true, false].map((isFirst) =>
    parts
      .filter(({ writesFirst = false }) => writesFirst === isFirst)
      .flatMap((part) => sectionOf(part, writing)),
  );
  const interfaces = interfaceBlocks(parts, writing);
  const lines = interfacesLast ? [...early, ...late, ...interfaces] : [...early, ...interfaces, ...late];
  return `${lines.join('\n')}\n`;
}

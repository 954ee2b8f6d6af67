// A node's configuration: tables of plain rows, which only edits change.
import { isDeepStrictEqual } from 'node:util';
import { Groups } from '../sim/group-by.ts';
import type { Nanos } from '../sim/time.ts';
import type { LinkKind } from '../stack/devices/link.ts';
import type { Kernel } from '../stack/kernel.ts';
import { StepError } from './command.ts';

/** Where a value came from: a line of a file, or a step that was typed. A default has no origin. */
export type Origin =
  | { readonly file: string; readonly line: number }
  | { readonly step: string; readonly time: Nanos };

export function formatOrigin(origin: Origin): string {
  return 'file' in origin ? `${origin.file}:${origin.line}` : `the step \`${origin.step}\``;
}

/** A row as it was before a batch of edits, and as it is after. */
export interface RowChange<Row> {
  readonly key: string;
  readonly before: Row | undefined;
  readonly after: Row | undefined;
}

/** What a table of the kernel's acts on. */
export interface Realization {
  readonly kernel: Kernel;
  readonly config: Config;
  readonly linkKinds: readonly LinkKind[];
}

/**
 * A kind of row. Rows are plain data, with addresses and numbers, and never point at another node. They are
 * listed in the order in which they were made; where order has a meaning, a row holds a number for it.
 */
export interface Table<Row = unknown> {
  readonly name: string;
  /** Whether what a step writes here is still there after a restart, as a file is. */
  readonly outlastsCrash?: boolean;
  /** What is wrong with a row, given the configuration as its whole batch would leave it. */
  check?(row: Row, config: Pick<Config, 'row'>): string | undefined;
  /** For a table that the kernel follows row by row. A daemon's tables are read by its `Protocol`. */
  realize?(changes: readonly RowChange<Row>[], target: Realization): void;
}

export interface Edit<Row = unknown> {
  readonly table: Table<Row>;
  readonly key: string;
  /** Merged into the row, where `undefined` unsets a field. Without fields, the row is deleted. */
  readonly fields: Partial<Row> | undefined;
  /** The rest of the row, in case there is none yet. */
  readonly base?: Row;
  readonly origin: Origin | undefined;
}

export function setRow<Row>(
  table: Table<Row>,
  key: string,
  fields: Partial<NoInfer<Row>>,
  origin: Origin | undefined,
  base?: NoInfer<Row>,
): Edit {
  return { table, key, fields, base, origin };
}

export function deleteRow<Row>(table: Table<Row>, key: string, origin?: Origin): Edit {
  return { table, key, fields: undefined, origin };
}

/** Is told of each row that comes or goes. A row that changes goes, and comes again. */
interface RowListener<Row> {
  add(row: Row): void;
  remove(row: Row): void;
}

/** A way to find a table's rows without a search. It is filled when it is first used, and then follows the edits. */
export interface Index<Row, Found extends RowListener<Row> = RowListener<Row>> {
  readonly table: Table<Row>;
  create(): Found;
}

export function indexBy<Row, Key>(table: Table<Row>, keyOf: (row: Row) => Key): Index<Row, Groups<Row, Key>> {
  return { table, create: () => new Groups((row) => [keyOf(row)]) };
}

/** A configuration, to be read. */
export interface Config {
  rows<Row>(table: Table<Row>): ReadonlyMap<string, Row>;
  row<Row>(table: Table<Row>, key: string): Row | undefined;
  indexed<Row, Found extends RowListener<Row>>(index: Index<Row, Found>): Found;
  /** Of the edit that last set a field, or that made the row. */
  originOf<Row>(table: Table<Row>, key: string, field?: keyof Row): Origin | undefined;
}

/** A batch of edits was refused, and nothing has changed. */
export class ConfigError extends StepError {}

type Fields = Readonly<Record<string, unknown>>;

interface Origins {
  readonly row: Origin | undefined;
  /** Of the fields that later edits set. */
  readonly fields?: Readonly<Record<string, Origin | undefined>>;
}

interface Stored {
  readonly rows: Map<string, unknown>;
  readonly origins: Map<string, Origins>;
  indexes?: Map<Index<unknown>, RowListener<unknown>>;
  /** Another configuration has it too, so it is copied before it is changed. */
  shared: boolean;
}

type Changes = ReadonlyMap<Table, ReadonlyMap<string, RowChange<unknown>>>;

const NO_ROWS: ReadonlyMap<string, never> = new Map<string, never>();

function merged(row: unknown, { fields, base }: Edit): unknown {
  if (!fields) return undefined;
  const all: Fields = Object.assign({}, row ?? base, fields);
  const result: Record<string, unknown> = {};
  for (const field in all) if (all[field] !== undefined) result[field] = all[field];
  return result;
}

export class NodeConfig implements Config {
  private readonly tables = new Map<Table, Stored>();

  /** From edits that are known to be right, such as a compiled topology's. */
  static of(edits: readonly Edit[]): NodeConfig {
    const config = new NodeConfig();
    config.store(edits);
    return config;
  }

  rows<Row>(table: Table<Row>): ReadonlyMap<string, Row> {
    return (this.tables.get(table)?.rows as Map<string, Row> | undefined) ?? NO_ROWS;
  }

  row<Row>(table: Table<Row>, key: string): Row | undefined {
    return this.rows(table).get(key);
  }

  indexed<Row, Found extends RowListener<Row>>(index: Index<Row, Found>): Found {
    const stored = this.tables.get(index.table);
    const known = stored?.indexes?.get(index);
    if (known) return known as Found;
    const found = index.create();
    for (const row of this.rows(index.table).values()) found.add(row);
    if (stored) (stored.indexes ??= new Map()).set(index, found);
    return found;
  }

  originOf<Row>(table: Table<Row>, key: string, field?: keyof Row): Origin | undefined {
    const origins = this.tables.get(table)?.origins.get(key);
    if (field === undefined) return origins?.row;
    if (this.row(table, key)?.[field] === undefined) return undefined;
    return origins?.fields && field in origins.fields ? origins.fields[field as string] : origins?.row;
  }

  /** The tables that have had rows. */
  get used(): Iterable<Table> {
    return this.tables.keys();
  }

  copy(): NodeConfig {
    const copy = new NodeConfig();
    for (const [table, stored] of this.tables) {
      stored.shared = true;
      copy.tables.set(table, stored);
    }
    return copy;
  }

  /** What a batch would change. Throws a ConfigError if a table refuses any of it. */
  check(edits: readonly Edit[]): Changes {
    const changes = new Map<Table, Map<string, RowChange<unknown>>>();
    const row = <Row>(table: Table<Row>, key: string): Row | undefined => {
      const change = changes.get(table)?.get(key);
      return change ? (change.after as Row | undefined) : this.row(table, key);
    };
    for (const edit of edits) {
      const { table, key } = edit;
      const after = merged(row(table, key), edit);
      if (!changes.has(table)) changes.set(table, new Map());
      changes.get(table)!.set(key, { key, before: this.row(table, key), after });
    }
    for (const [table, ofTable] of changes) {
      for (const { key, before, after } of ofTable.values()) {
        const fault = after === undefined ? undefined : table.check?.(after, { row });
        if (fault !== undefined) throw new ConfigError(fault);
        if (isDeepStrictEqual(before, after)) ofTable.delete(key);
      }
    }
    return changes;
  }

  store(edits: readonly Edit[]): void {
    for (const edit of edits) {
      const { key, fields, origin } = edit;
      const { rows, origins, indexes } = this.writable(edit.table);
      const before = rows.get(key);
      const after = merged(before, edit);
      indexes?.forEach((found) => {
        if (before !== undefined) found.remove(before);
        if (after !== undefined) found.add(after);
      });
      const known = origins.get(key);
      if (!fields) {
        rows.delete(key);
        origins.delete(key);
        continue;
      }
      rows.set(key, after);
      const ofFields = known && Object.fromEntries(Object.keys(fields).map((field) => [field, origin]));
      origins.set(
        key,
        known ? { row: known.row, fields: { ...known.fields, ...ofFields } } : { row: origin },
      );
    }
  }

  private writable(table: Table): Stored {
    const stored = this.tables.get(table);
    if (stored && !stored.shared) return stored;
    const own = { rows: new Map(stored?.rows), origins: new Map(stored?.origins), shared: false };
    this.tables.set(table, own);
    return own;
  }
}

/** The edits that turn one configuration into another. They name only the fields that differ. */
export function difference(before: NodeConfig, after: NodeConfig, origin: Origin | undefined): Edit[] {
  const edits: Edit[] = [];
  for (const table of new Set([...before.used, ...after.used])) {
    for (const key of before.rows(table).keys()) {
      if (!after.rows(table).has(key)) edits.push(deleteRow(table, key, origin));
    }
    for (const [key, row] of after.rows(table) as ReadonlyMap<string, Fields>) {
      const old = before.row(table, key) as Fields | undefined;
      const differing = Object.keys({ ...old, ...row }).filter(
        (field) => !isDeepStrictEqual(old?.[field], row[field]),
      );
      if (old && differing.length === 0) continue;
      const fields = Object.fromEntries(differing.map((field) => [field, row[field]]));
      edits.push({ table, key, fields, base: row, origin });
    }
  }
  return edits;
}

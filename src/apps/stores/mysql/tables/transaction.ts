import { type Host, HostError } from '../../../../host/index.ts';
import {
  type AutoIncrement,
  describeColumns,
  type Expression,
  isValue,
  type Row,
  type RowChange,
  type Statement,
  type Value,
} from './statement.ts';
import type { Table } from './table.ts';
import type { Tables } from './tables.ts';

/** What a statement needs to run on a replica as it did on the primary. */
export interface Circumstances {
  readonly time: number;
  readonly ids: AutoIncrement;
}

/** What a transaction's statements gave. */
export interface Effect {
  /** Of the last `select`. */
  rows?: Row[];
  /** The rows that were inserted or deleted, also by a `replace`, or matched by an update. */
  affected: number;
  /** The last that was generated. */
  id?: number;
}

/** Changes to the tables that can be undone. Nothing else runs meanwhile, so it needs no locks. */
export class Transaction {
  readonly changes: RowChange[] = [];
  readonly effect: Effect = { affected: 0 };
  private readonly earlierIds = new Map<string, number>();

  constructor(
    private readonly host: Host,
    private readonly tables: Tables,
    private readonly circumstances: Circumstances,
  ) {}

  /** Runs all of the steps or none, and gives the changes that each made. */
  run(steps: readonly (Statement | RowChange)[]): RowChange[][] {
    try {
      return steps.map((step) => {
        const start = this.changes.length;
        if (step.op === 'row') this.applyRow(step);
        else this.execute(step);
        return this.changes.slice(start);
      });
    } catch (error) {
      this.undoRows();
      for (const [table, id] of this.earlierIds) this.tables.lastIds.set(table, id);
      throw error;
    }
  }

  /** The IDs that it drew stay drawn. */
  undoRows(): void {
    for (const { table, before, after } of this.changes.toReversed())
      this.tables.named(table).swap(after, before);
  }

  /** As in MySQL, the row is found by its primary key, and the rest of its old image is not compared. */
  private applyRow({ table: name, before, after }: RowChange): void {
    const table = this.tables.named(name);
    const current = before && table.current(before);
    if (before && !current) throw new HostError('no-row', `no row ${describeColumns(before)} in ${name}`);
    this.change(table, current, after);
  }

  private execute({ op, table: name, set = {}, where = {} }: Statement): void {
    const table = this.tables.named(name);
    for (const column of [...Object.keys(set), ...Object.keys(where)]) checkColumn(table, column);
    if (op === 'insert' || op === 'replace') return this.insert(table, set, op === 'replace');
    const rows = table.find(where);
    if (op === 'select') {
      this.effect.rows = rows;
      return;
    }
    for (const row of rows)
      this.change(table, row, op === 'update' ? this.assign(table, row, set) : undefined);
    this.effect.affected += rows.length;
  }

  private insert(table: Table, set: Record<string, Expression>, replacing: boolean): void {
    const { name, columns, primaryKey, autoIncrement } = table.schema;
    const row = this.assign(table, Object.fromEntries(columns.map((column) => [column, null])), set);
    if (autoIncrement && row[primaryKey] === null) row[primaryKey] = this.effect.id = this.nextId(name);
    const rivals = replacing ? [...table.rivalsOf(row)] : [];
    for (const rival of rivals) this.change(table, rival, undefined);
    this.change(table, undefined, row);
    this.effect.affected += rivals.length + 1;
  }

  private nextId(table: string): number {
    const [offset, increment] = this.circumstances.ids;
    const last = this.tables.lastIds.get(table) ?? 0;
    return offset + increment * Math.max(0, Math.floor((last - offset) / increment) + 1);
  }

  /** From left to right, as in MySQL: a later assignment sees an earlier one. */
  private assign(table: Table, row: Row, set: Record<string, Expression>): Record<string, Value> {
    const changed = { ...row };
    for (const column in set) changed[column] = this.evaluate(table, changed, set[column]);
    return changed;
  }

  private evaluate(table: Table, row: Row, expression: Expression): Value {
    if (isValue(expression)) return expression;
    if ('call' in expression) {
      if (expression.call === 'uuid') return `${this.host.name}-${this.host.random.uint32().toString(16)}`;
      return Math.round(expression.call === 'now' ? this.circumstances.time : this.host.clock.now());
    }
    const { column, plus } = expression;
    checkColumn(table, column);
    const value = row[column] ?? null;
    if (plus === undefined) return value;
    if (typeof value === 'string') throw new HostError('bad-statement', `\`${column}\` holds no number`);
    return value === null ? null : value + plus;
  }

  private change(table: Table, before: Row | undefined, after: Row | undefined): void {
    const { name, primaryKey } = table.schema;
    table.swap(before, after);
    this.changes.push({ op: 'row', table: name, before, after });
    const id = after?.[primaryKey];
    const last = this.tables.lastIds.get(name) ?? 0;
    if (typeof id !== 'number' || id <= last) return;
    if (!this.earlierIds.has(name)) this.earlierIds.set(name, last);
    this.tables.lastIds.set(name, id);
  }
}

function checkColumn({ schema }: Table, column: string): void {
  if (schema.columns.includes(column)) return;
  const message = `${schema.name} has no column \`${column}\`. Its columns are ${schema.columns.join(', ')}`;
  throw new HostError('bad-statement', message);
}

// Adds and removes the numbered entries of any kind of list.
import {
  type Config,
  deleteRow,
  type Edit,
  type Index,
  setRow,
  type Table,
} from '../../../feature/config.ts';
import { Refused } from '../../../feature/utility.ts';
import { MAX_UINT32 } from '../../../routing/policy/fields.ts';
import { type Action, type Entry, entryKey } from '../../../routing/policy/tables.ts';
import { groupBy } from '../../../sim/group-by.ts';
import type { Context } from '../part.ts';

const STEP = 5;

export interface EntryValues {
  readonly name: string | number;
  readonly seq?: number;
  readonly action: Action;
}

export interface ListKind<Row extends Entry> {
  readonly table: Table<Row>;
  /** Each family has access lists and prefix lists of its own. */
  readonly ipv6?: true;
  /** What an entry matches, as it is written after `permit`. */
  readonly condition: (entry: Row) => string;
}

type Holder<Row extends Entry> = Pick<ListKind<Row>, 'table' | 'ipv6'>;

function entriesIn<Row extends Entry>(config: Config, { table, ipv6 }: Holder<Row>): Row[] {
  return [...config.rows(table).values()].filter((entry) => entry.ipv6 === ipv6);
}

/** The entries of each list, in order. */
export function listsIn<Row extends Entry>(config: Config, kind: Holder<Row>): Map<string, Row[]> {
  const inOrder = entriesIn(config, kind).sort((a, b) => a.seq - b.seq);
  const lists = groupBy(inOrder, ({ name }) => name);
  return new Map([...lists].sort(([a], [b]) => (a < b ? -1 : 1)));
}

/** What a line must know of one list, so that a long list is not searched for each of its lines. */
class ListIndex<Row extends Entry> {
  readonly bySeq = new Map<number, Row>();
  private readonly byText = new Map<string, Row[]>();
  /** Undefined when it must be found again. */
  private lastSeq: number | undefined = 0;

  constructor(private readonly kind: ListKind<Row>) {}

  get nextSeq(): number {
    this.lastSeq ??= [...this.bySeq.keys()].reduce((last, seq) => Math.max(last, seq), 0);
    return this.lastSeq + STEP;
  }

  add(entry: Row): void {
    this.bySeq.set(entry.seq, entry);
    this.byText.set(this.textOf(entry), [...this.saying(entry), entry]);
    if (this.lastSeq !== undefined) this.lastSeq = Math.max(entry.seq, this.lastSeq);
  }

  remove(entry: Row): void {
    const others = this.saying(entry).filter((other) => other !== entry);
    this.bySeq.delete(entry.seq);
    this.byText.set(this.textOf(entry), others);
    if (entry.seq === this.lastSeq) this.lastSeq = undefined;
  }

  /** The entries that say the same as this one, whatever their numbers. */
  saying(entry: Row): readonly Row[] {
    return this.byText.get(this.textOf(entry)) ?? [];
  }

  private textOf(entry: Row): string {
    return `${entry.action} ${this.kind.condition(entry)}`;
  }
}

/** The lists of one kind, by their names. */
class Lists<Row extends Entry> {
  private readonly byName = new Map<string, ListIndex<Row>>();

  constructor(private readonly kind: ListKind<Row>) {}

  named(name: string): ListIndex<Row> {
    if (!this.byName.has(name)) this.byName.set(name, new ListIndex(this.kind));
    return this.byName.get(name)!;
  }

  add(entry: Row): void {
    if (entry.ipv6 === this.kind.ipv6) this.named(entry.name).add(entry);
  }

  remove(entry: Row): void {
    if (entry.ipv6 === this.kind.ipv6) this.named(entry.name).remove(entry);
  }
}

const indexes = new WeakMap<object, unknown>();

function indexOf<Row extends Entry>(kind: ListKind<Row>, name: string, { config }: Context): ListIndex<Row> {
  if (!indexes.has(kind)) indexes.set(kind, { table: kind.table, create: () => new Lists(kind) });
  return config.indexed(indexes.get(kind) as Index<Row, Lists<Row>>).named(name);
}

/** `condition` has the fields beyond the name, the number and the action. */
export function addEntry<Row extends Entry>(
  kind: ListKind<Row>,
  { name, seq, action }: EntryValues,
  condition: Partial<Row>,
  context: Context,
): Edit[] {
  const { table, ipv6 } = kind;
  const index = indexOf(kind, String(name), context);
  const entry = {
    name: String(name),
    seq: seq ?? index.nextSeq,
    action,
    ...(ipv6 && { ipv6 }),
    ...condition,
  } as Row;
  const fault = entry.seq > MAX_UINT32 ? 'no sequence number is left' : table.check?.(entry, context.config);
  if (fault !== undefined) throw new Refused(`% Configuration failed: ${fault}`);
  if (index.saying(entry).length > 0) return [];
  const key = entryKey(entry);
  return [deleteRow(table, key), setRow(table, key, entry, context.origin)];
}

/** Removes the entry that the line describes or numbers, or else the whole list. */
export function removeEntries<Row extends Entry>(
  kind: ListKind<Row>,
  { name, seq, action }: Partial<EntryValues>,
  condition: Partial<Row>,
  context: Context,
): Edit[] {
  const index = indexOf(kind, String(name), context);
  const described = action && index.saying({ name, action, ...condition } as Row);
  const numbered = seq === undefined ? undefined : [index.bySeq.get(seq) ?? []].flat();
  const candidates = (described ?? numbered ?? [...index.bySeq.values()]) as readonly Row[];
  const meant = candidates.filter((entry) => entry.seq === (seq ?? entry.seq));
  return meant.map((entry) => deleteRow(kind.table, entryKey(entry)));
}

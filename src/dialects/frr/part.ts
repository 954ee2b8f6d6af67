// What a protocol brings to FRR's language. Each has a folder, and a line in `parts.ts`.
import { type Config, deleteRow, type Edit, type Origin, setRow, type Table } from '../../feature/config.ts';
import type { Call } from '../../feature/utility.ts';
import type { LiveNode } from '../../feature/world.ts';
import { type Redistribution, REDISTRIBUTIONS } from '../../routing/redistribute.ts';
import type { Kernel } from '../../stack/kernel.ts';
import type { Defaults } from './state.ts';

export interface Mode {
  /** What the prompt has in brackets. */
  readonly prompt: string;
  /** Where `exit` leads, and where a line that this mode does not know is tried next. */
  readonly parent?: Mode;
  /** For a mode whose commands are not all declared: what the others are. */
  readonly otherLines?: 'lacking' | 'harmless';
}

/** One line, as it runs. */
export interface Context {
  readonly node: LiveNode;
  readonly kernel: Kernel;
  readonly config: Config;
  readonly origin: Origin;
  /** What the mode is about, such as an interface's name. */
  readonly subject: string;
  readonly defaults: Defaults;
  readonly call: Call;
  /** The one daemon that is spoken to, in that daemon's own file or over telnet. */
  readonly daemon: string | undefined;
  /** A value's word as it was typed, such as a prefix with its host bits. */
  readonly typed: (name: string) => string;
}

/** Edits to apply, or text to print, to which a line end is added. */
type Outcome = readonly Edit[] | string | void;

/**
 * It declares the type of the values that its usage names: `({ cost }: { cost: number }, context) => …`.
 * It throws `Refused` in FRR's words, or `NotEmulated`.
 */
type Action = (values: never, context: Context) => Outcome | Promise<Outcome>;

export interface Command {
  readonly mode: Mode | readonly Mode[];
  /**
   * In FRR's own notation:
   * - `A.B.C.D` gives an address, `A.B.C.D/M` a prefix, `(1-255)` a number, and `NAME` in capitals any word.
   *   `X:X::X:X` and `X:X::X:X/M` are IPv6's. Their values are strings, so give them other names than a word's.
   *   With `...` after it, the last takes all the remaining words, as an array.
   * - `<a|b>` is a choice, `[a]` is optional, and `{a|b}` is one or more in any order. `![a]` is optional after `no`.
   * - A keyword gives `true` under its own name in camel case. A value takes the name of the keyword before it,
   *   unless it has a `$name`. `<a|b>$name` gives the keyword or the value that was chosen.
   */
  readonly usage: string;
  readonly help: string;
  readonly run?: Action;
  /** What the same line does after `no`. */
  readonly undo?: Action;
  /** The mode that it enters once it has run. The subject stays, unless it gives another. */
  readonly enters?: Mode;
  readonly subject?: (values: never, context: Context) => string;
  /** It leaves the mode, as `exit-address-family` does. */
  readonly exits?: boolean;
  /** FRR knows it, and hoplab leaves it out. */
  readonly skipped?: 'lacking' | 'harmless';
  /** The daemon that it needs, if that is not its part's. */
  readonly daemon?: string;
}

/** A line of configuration, or nothing. */
export type Line = string | false | undefined;

/** What a configuration is written from. There may be no running node, as in an export. */
export interface Writing {
  readonly config: Config;
  /** Those of the FRR that will read it. A value that they give anyway is left out. */
  readonly defaults: Defaults;
  /** The name to write for a device. */
  readonly device: (name: string) => string;
  /** The one daemon whose share is written. */
  readonly daemon?: string;
}

export interface Part {
  /** Such as `ospfd`. Its commands are refused while that is off. Without one, every daemon knows them. */
  readonly daemon?: string;
  /** Emptied when the daemon stops. On a node from YAML, the daemon runs from the start. */
  readonly tables: readonly Table[];
  /** For a table that it shares with others: whether a row is its own, and goes when it stops. */
  readonly owns?: (table: Table, row: never) => boolean;
  /** Called on first use. */
  commands(): Command[];
  /** For `?`: the help of keywords that several commands share. */
  readonly keywords?: Readonly<Record<string, string>>;
  /** Before anything is written: edits that turn what only a topology can say into rows that FRR has words for. */
  restate?(writing: Writing): Edit[];
  /** Its lines of `show running-config`. */
  write?(writing: Writing): Line[];
  /** Whether those come before the interfaces. */
  readonly writesFirst?: boolean;
  /** Its lines under `interface`, by the device's own name. */
  writeInterfaces?(writing: Writing): Iterable<readonly [device: string, lines: readonly Line[]]>;
}

/** Whether a daemon knows what belongs to `owner`. Before there was staticd, zebra took the static routes. */
export function isKnownTo(daemon: string, owner: string | undefined): boolean {
  return owner === undefined || owner === daemon || (owner === 'staticd' && daemon === 'zebra');
}

export function block(heading: string, lines: readonly Line[], ending = 'exit'): string[] {
  return [
    heading,
    ...lines.flatMap((line) => (line ? ` ${line}` : [])),
    ending,
    ...(ending === 'exit' ? ['!'] : []),
  ];
}

function skipping(
  skipped: Command['skipped'],
  mode: Command['mode'],
  beginnings: string,
  enters?: Mode,
): Command[] {
  const help = skipped === 'lacking' ? 'Not emulated' : 'Accepted, and has no effect here';
  return beginnings.split(',').map((words) => ({ mode, usage: `${words} [LINE...]`, help, skipped, enters }));
}

/** Commands that FRR has and hoplab lacks, by their first words, with commas between them. Their `no` is harmless. */
export function lacking(mode: Command['mode'], beginnings: string, enters?: Mode): Command[] {
  return skipping('lacking', mode, beginnings, enters);
}

/** The same for commands that change nothing in the network, such as `log`. */
export function harmless(mode: Command['mode'], beginnings: string, enters?: Mode): Command[] {
  return skipping('harmless', mode, beginnings, enters);
}

/** The row that a line is about. `base` is that row as it starts out. */
type Locate<Row> = (values: never, context: Context) => { key: string; base: Row };

/**
 * Declares commands that set fields of a row. After `no`, the same fields return to what the base row has.
 *
 *     const ofInterface = fieldsOf(INTERFACE, COSTS, (_, { subject }) => ({ key: subject, base: {} }));
 *     ofInterface('ip ospf cost ![(1-65535)]', 'Interface cost', ({ cost }: { cost: number }) => ({ cost }));
 */
export function fieldsOf<Row>(
  mode: Command['mode'],
  table: Table<Row>,
  locate: Locate<NoInfer<Row>>,
): (usage: string, help: string, fields: (values: never, context: Context) => Partial<Row>) => Command {
  return (usage, help, fields) => ({
    mode,
    usage,
    help,
    run(values, context) {
      const { key, base } = locate(values, context);
      return [setRow(table, key, fields(values, context), context.origin, base)];
    },
    undo(values, context) {
      const { key, base } = locate(values, context);
      if (!context.config.row(table, key)) return [];
      const names = Object.keys(fields(values, context)) as (keyof Row)[];
      const restored = Object.fromEntries(names.map((name) => [name, base[name]])) as Partial<Row>;
      return [setRow(table, key, restored, context.origin)];
    },
  });
}

/** The edits that delete a table's rows, or those of them that are `chosen`. */
export function deleteRows<Row>(
  config: Config,
  table: Table<Row>,
  chosen: (row: Row, key: string) => boolean = () => true,
): Edit[] {
  const edits: Edit[] = [];
  config.rows(table).forEach((row, key) => chosen(row, key) && edits.push(deleteRow(table, key)));
  return edits;
}

export function isOwn({ daemon, owns }: Part, table: Table, row: unknown): boolean {
  if (table === REDISTRIBUTIONS) return daemon === `${(row as Redistribution).target}d`;
  return owns?.(table, row as never) ?? true;
}

/** The edits that remove all of a part's rows. */
export function forget(part: Part, config: Config): Edit[] {
  return part.tables.flatMap((table) => deleteRows(config, table, (row) => isOwn(part, table, row)));
}

// Lines that each hold a field or two of a row, declared once for reading and for writing.
import type { Context, Line } from './part.ts';

export interface Setting<Row> {
  readonly usage: string;
  readonly help: string;
  /** After `no` it is called too, perhaps with values missing, to learn which fields return to their defaults. */
  readonly fields: (values: never, context: Context) => Partial<Row>;
  readonly write: (row: Row, device: (name: string) => string) => Line;
}

interface Settings<Row> {
  /** The words alone set a field to true. */
  flag(words: string, help: string, field: keyof Row): Setting<Row>;
  /** The usage has one value, `$value`. The field takes it as it is. */
  plain(usage: string, help: string, field: keyof Row): Setting<Row>;
  field<Field extends keyof Row>(
    usage: string,
    help: string,
    field: Field,
    read: (values: never, context: Context) => Row[Field],
    write: (value: NonNullable<Row[Field]>, device: (name: string) => string) => Line,
  ): Setting<Row>;
}

export function settingsOf<Row>(): Settings<Row> {
  const field: Settings<Row>['field'] = (usage, help, name, read, write) => ({
    usage,
    help,
    fields(values, context) {
      const fields: Partial<Row> = {};
      fields[name] = read(values, context);
      return fields;
    },
    write: (row, device) => row[name] !== undefined && write(row[name]!, device),
  });
  return {
    field,
    flag: (words, help, name) =>
      field(
        words,
        help,
        name,
        () => true as never,
        (isSet) => Boolean(isSet) && words,
      ),
    plain: (usage, help, name) =>
      field(
        usage,
        help,
        name,
        ({ value }: { value: never }) => value,
        (value) => usage.replace(/\S+\$value\S*/, () => String(value)),
      ),
  };
}

/** The words that are there, with spaces between. */
export function phrase(...words: readonly (Line | number)[]): string {
  return words.filter((word) => word !== undefined && word !== false).join(' ');
}

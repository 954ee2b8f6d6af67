import { InvalidArgumentError } from 'commander';
import { type Field, integer } from '../feature/fields.ts';

export const FILE_HELP = 'a topology file, or the name of a bundled one';

/** Reads an option's value by the same field as the file format would. */
export function readBy<Value>(field: () => Field<Value>): (text: string) => Value {
  return (text) => {
    const result = field().safeParse(text);
    if (!result.success) throw new InvalidArgumentError(result.error.issues[0].message);
    return result.data;
  };
}

export const readSeed = readBy(() => integer(0, Number.MAX_SAFE_INTEGER));

/** For an option that may be repeated. */
export function collect(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

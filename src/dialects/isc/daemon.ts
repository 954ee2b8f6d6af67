// What starting and stopping have in common for the daemons of this folder.
import { parseArgs, type ParseArgsConfig } from 'node:util';
import { deleteRow, type Edit, type Origin, type Table } from '../../feature/config.ts';
import { type Call, Refused } from '../../feature/utility.ts';
import { messageOf } from '../../text/words.ts';
import { Fault, type Place } from './statements.ts';

export function originOf({ file, line }: Place): Origin {
  return file.originOf(line);
}

/** Puts new rows in the place of all that the tables have. */
export function replaceRows(call: Call, tables: readonly Table[], edits: readonly Edit[] = []): void {
  const old = tables.flatMap((table) =>
    [...call.node.config.rows(table).keys()].map((key) => deleteRow(table, key)),
  );
  call.apply([...old, ...edits]);
}

export function requirePort({ kernel }: Call, program: string, port: number): void {
  if (kernel.udp.isBound(port)) throw new Refused(`${program}: UDP port ${port}: Address already in use`);
}

/** Gives the exit status of reading a daemon's files, and tells of a fault by its line. */
export function unlessFaulty(call: Call, consequence: string, work: () => void, halts?: string): number {
  try {
    work();
    return 0;
  } catch (error) {
    if (!(error instanceof Fault)) throw error;
    call.skip({
      origin: originOf(error.place),
      kind: 'refused',
      message: `${error.message}, so ${consequence}`,
      halts,
    });
    return 1;
  }
}

export function startUnlessFaulty(call: Call, daemon: string, start: () => void): number {
  return unlessFaulty(call, `${daemon} does not start`, start, daemon);
}

export function tellLacking(call: Pick<Call, 'skip'>, place: Place, what: string): void {
  call.skip({ origin: originOf(place), kind: 'lacking', message: `${what} is not emulated` });
}

/** The words of a variable in a file of /etc/default. */
export function defaultsOf(call: Call, file: string, variable: string): string[] {
  const assignments = (call.readFile(`/etc/default/${file}`)?.text ?? '').matchAll(
    /^[ \t]*(\w+)=(?:"([^"\n]*)"|'([^'\n]*)'|(\S*))/gm,
  );
  const last = [...assignments].findLast(([, name]) => name === variable);
  return (last?.[2] ?? last?.[3] ?? last?.[4] ?? '').split(/\s+/).filter(Boolean);
}

export interface IscArguments {
  has(option: string): boolean;
  all(option: string): string[];
  readonly operands: readonly string[];
}

/** ISC's programs spell long options with one hyphen, as in `-cf FILE`. */
export function iscArguments(
  program: string,
  args: readonly string[],
  flags: string,
  valued: string,
): IscArguments {
  const options: NonNullable<ParseArgsConfig['options']> = {};
  for (const name of flags.split(' ')) options[name] = { type: 'boolean', multiple: true };
  for (const name of valued.split(' ')) options[name] = { type: 'string', multiple: true };
  try {
    const long = args.map((word) => word.replace(/^-(?=\w)/, '--'));
    const { values, positionals } = parseArgs({ args: long, options, allowPositionals: true });
    return {
      has: (option) => option in values,
      all: (option) => (values[option] ?? []) as string[],
      operands: positionals,
    };
  } catch (error) {
    throw new Refused(`${program}: ${messageOf(error).split(/\.\s/)[0].replace('--', '-')}`);
  }
}

// How `help` shows a value that has keys, be it a command's result or a part of a topology.
import { formatColumns, indent } from '../../text/table.ts';

export interface Outline {
  /** What kind of value it is, in words. */
  readonly holds: string;
  /** The keys of the map that it is, or of the maps that it holds. */
  readonly keys: readonly OutlinedKey[];
}

export interface OutlinedKey extends Outline {
  readonly name: string;
  readonly remark?: string;
}

/** A value that may have any of these forms. */
export function either(forms: readonly Outline[]): Outline {
  const keys = new Map(forms.flatMap((form) => form.keys).map((key) => [key.name, key]));
  return { holds: [...new Set(forms.map(({ holds }) => holds))].join(', or '), keys: [...keys.values()] };
}

export function plain(holds: string): Outline {
  return { holds, keys: [] };
}

const PLURALS: Readonly<Record<string, string | undefined>> = {
  'a map': 'maps',
  'a number': 'numbers',
  text: 'texts',
  "a node's name": "nodes' names",
};

export function listOf({ holds, keys }: Outline): Outline {
  return { holds: PLURALS[holds] ? `a list of ${PLURALS[holds]}` : `a list, each item ${holds}`, keys };
}

/** A map whose keys are data. `from` says what they are. */
export function mapOf(from: string, { holds, keys }: Outline): Outline {
  return { holds: `a map from ${from} to ${holds}`, keys };
}

/** Fewer keys than this are written out again, in place of a pointer to where they first were. */
const WORTH_A_POINTER = 4;

/** `shown` has the first key that held each set of keys. */
function rowsOf(keys: readonly OutlinedKey[], margin: string, shown: Map<string, string>): string[][] {
  return keys.flatMap(({ name, holds, remark, keys: inner }) => {
    const row = (kind: string): string[] => [margin + name, remark ? `${kind}. ${remark}` : kind];
    const signature = JSON.stringify(inner);
    if (shown.has(signature)) return [row(`${holds}, with the keys of \`${shown.get(signature)}\``)];
    if (inner.length >= WORTH_A_POINTER) shown.set(signature, name);
    return [row(holds), ...rowsOf(inner, `${margin}  `, shown)];
  });
}

/** `lead` starts a sentence that says what the value is. Its keys follow, one a line. */
export function formatOutline(lead: string, { holds, keys }: Outline): string {
  if (keys.length === 0) return `${lead} ${holds}.`;
  return `${lead} ${holds}:\n${indent(formatColumns(rowsOf(keys, '', new Map())))}`;
}

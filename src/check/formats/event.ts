import type { Nanos } from '../../sim/time.ts';
import type { Outcome, Request, Value } from '../history.ts';

/** One line of a history, in any format. */
export type HistoryEvent = { readonly client: string; readonly time?: Nanos } & (
  | { readonly type: 'invoke'; readonly request: Request }
  | {
      readonly type: Outcome;
      readonly result?: Value | readonly Value[];
      /** What the line says of the request, where the format repeats it. */
      readonly echo?: Partial<Request>;
    }
);

export interface LineReader<Event> {
  /** The events that end on this line. It is given every line but the blank ones, in order. */
  read(line: string, number: number): Event[];
  /** Where an event may take several lines: whether one has begun and not ended. */
  isMidEvent?(): boolean;
}

/** One way of writing a history. The lines are trimmed. */
export interface Format<Event> {
  fits(lines: readonly string[]): boolean;
  reader(lines: readonly string[]): LineReader<Event>;
}

/** Makes what it can of one operation, given as the fields of a map. */
export type Decoder<Event> = (fields: Record<string, unknown>) => Event[];

/** What is wrong with one line. The reader adds the file and the line's number. */
export class BadLine extends Error {}

function isValue(value: unknown): value is Value {
  return value === null || typeof value === 'string' || Number.isFinite(value);
}

export function valueOf(field: string, value: unknown): Value {
  if (value === undefined) throw new BadLine(`\`${field}\` is missing`);
  if (!isValue(value)) throw new BadLine(`\`${field}\` must be text, a number or null`);
  if (Number.isInteger(value) && !Number.isSafeInteger(value)) {
    throw new BadLine(`\`${field}\` is too large to compare exactly. Write it as text.`);
  }
  return value;
}

export function nameOf(field: string, value: unknown): string {
  if (valueOf(field, value) === null) throw new BadLine(`\`${field}\` must be text or a number`);
  return String(value);
}

export function oneOf<Word extends string>(field: string, value: unknown, words: readonly Word[]): Word {
  if (words.includes(value as Word)) return value as Word;
  const found = value === undefined ? 'missing' : JSON.stringify(value).slice(0, 50);
  throw new BadLine(`\`${field}\` must be one of ${words.join(', ')}, and is ${found}`);
}

// How values cross the sandbox's wall. Both sides use this file.
import { pack, unpack } from '../host/guest/data.ts';

/** A list of plain values. The first Uint8Array among them travels beside the text, since hex is slow. */
export type Parcel = readonly [text: string, bytes?: Uint8Array];

/** What a call across the wall gives. */
export type Reply =
  | [failed: false, value?: unknown]
  | [failed: true, name: string, message: string, code?: string];

export function wrap(values: readonly unknown[]): Parcel {
  let length = values.length;
  while (length > 0 && values[length - 1] === undefined) length--;
  const sent = values.slice(0, length);
  let bytes: Uint8Array | undefined;
  let place = -1;
  // Nearly every list is of text and numbers, for which `pack` would only take longer.
  let simple = true;
  for (let index = 0; index < length; index++) {
    const value = sent[index];
    if (typeof value === 'string' || typeof value === 'boolean' || Number.isFinite(value)) continue;
    if (!bytes && value instanceof Uint8Array) [bytes, place, sent[index]] = [value, index, null];
    else simple = false;
  }
  sent.push(place);
  return [simple ? JSON.stringify(sent) : pack(sent), bytes];
}

export function unwrap([text, bytes]: Parcel): unknown[] {
  const values = unpack(text) as unknown[];
  const place = values.pop() as number;
  if (place >= 0 && place < values.length) values[place] = bytes;
  return values;
}

// Name compression (RFC 1035 §4.1.4), which dns-packet reads but does not write.
import { allocate, read16, write16 } from '../bytes.ts';
import { POINTER } from './packet.ts';

export const DNS_HEADER = 12;
const MAX_POINTER_TARGET = 0x3fff;

/** By type number: where the names in its data start, and how many. Only RFC 1035's types (RFC 3597 §4). */
const NAMES_IN_DATA = new Map([
  [2, { after: 0, names: 1 }], // NS
  [5, { after: 0, names: 1 }], // CNAME
  [6, { after: 0, names: 2 }], // SOA
  [12, { after: 0, names: 1 }], // PTR
  [15, { after: 2, names: 1 }], // MX
]);

/** Takes a well-formed message without pointers. */
export function compress(plain: Buffer): Uint8Array {
  const output = allocate(plain.length);
  const text = plain.toString('latin1');
  const offsets = new Map<string, number>();
  let from = 0;
  let to = 0;

  function copy(length: number): void {
    for (const end = from + length; from < end;) output[to++] = plain[from++];
  }

  function copyName(): void {
    let end = from;
    while (plain[end] > 0) end += plain[end] + 1;
    while (from < end) {
      const suffix = text.slice(from, end);
      const earlier = offsets.get(suffix);
      if (earlier !== undefined) {
        write16(output, to, POINTER | earlier);
        to += 2;
        from = end + 1;
        return;
      }
      if (to <= MAX_POINTER_TARGET) offsets.set(suffix, to);
      copy(plain[from] + 1);
    }
    copy(1);
  }

  function copyRecord(): void {
    copyName();
    const { after, names } = NAMES_IN_DATA.get(read16(plain, from)) ?? { after: 0, names: 0 };
    copy(10); // Type, class, TTL and length.
    const start = to;
    const end = from + read16(plain, from - 2);
    copy(after);
    for (let count = 0; count < names; count++) copyName();
    copy(end - from);
    write16(output, start - 2, to - start);
  }

  copy(DNS_HEADER);
  for (let questions = read16(plain, 4); questions > 0; questions--) {
    copyName();
    copy(4);
  }
  while (from < plain.length) copyRecord();
  return output.subarray(0, to);
}

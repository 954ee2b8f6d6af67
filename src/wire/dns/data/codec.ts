// A record's data, between text and bytes. dns-packet's own codecs know few types, and change bytes that are not UTF-8.
import { DnsSyntaxError } from '../escapes.ts';
import type { DomainName } from '../name.ts';
import { DataReader, DataWriter, Mismatch, need, Words } from './cursors.ts';
import { type Field, formatHex, parseDecimal, parseHex } from './fields.ts';
import { LAYOUTS } from './layouts.ts';

/** A record must fit in a message, beside the header and a question. */
const MAX_DATA = 64_000;
const GENERIC_MARK = '\\#';
const PRINTED_WORD = /"(?:[^"\\]|\\.)*"|(?:[^\s"\\]|\\.)+/g;

/** The form of RFC 3597 §5, in which any type can be written. */
const GENERIC: Field = {
  expected: '`\\#`, a length, and that many bytes in hexadecimal',
  write(words, out) {
    need(words.take() === GENERIC_MARK);
    const length = parseDecimal(words.take());
    const bytes = parseHex(words.ahead === undefined ? '' : words.takeJoined());
    need(bytes.length === length);
    out.bytes(bytes);
  },
  read: (data) => `${GENERIC_MARK} ${data.left} ${formatHex(data.bytes())}`.trimEnd(),
};
const GENERIC_LAYOUT: [string, Field][] = [['data', GENERIC]];

let scratch: DataWriter | undefined;

/** What it returns is overwritten by the next call. Throws a DnsSyntaxError. */
function write(type: string, words: Words): DataWriter {
  const out = (scratch ??= new DataWriter());
  const layout = words.ahead === GENERIC_MARK ? GENERIC_LAYOUT : (LAYOUTS.get(type) ?? GENERIC_LAYOUT);
  out.length = 0;
  for (const [name, field] of layout) {
    try {
      field.write(words, out);
    } catch (error) {
      if (!(error instanceof Mismatch)) throw error;
      const found = words.last === undefined ? 'but the record ends' : `not \`${words.last.slice(0, 60)}\``;
      throw new DnsSyntaxError(
        `${layout.length > 1 ? `${type} ${name}` : type}: expected ${field.expected}, ${found}`,
      );
    }
  }
  if (words.ahead !== undefined) {
    throw new DnsSyntaxError(`${type}: \`${words.ahead}\` is one word too many. A comment starts with \`;\``);
  }
  return out;
}

/** As dig prints it, but with no blanks within a key or a digest. Throws if the bytes are not of that type. */
export function readData(type: string, data: DataReader): string {
  let text = '';
  for (const [, field] of LAYOUTS.get(type) ?? GENERIC_LAYOUT) {
    const printed = field.read(data);
    text = text && printed ? `${text} ${printed}` : text || printed;
  }
  need(data.left === 0);
  return text;
}

/** Takes what `readData` gives. */
export function encodeData(type: string, text: string): Buffer {
  const { buffer, length } = write(type, new Words(text.match(PRINTED_WORD) ?? []));
  return Buffer.from(buffer.subarray(0, length));
}

/** From the words of a master file, by way of its bytes, so that equal data is equal text. Throws a DnsSyntaxError. */
export function parseData(type: string, words: readonly string[], origin: DomainName): string {
  const { buffer, length } = write(type, new Words(words, origin));
  if (length > MAX_DATA)
    throw new DnsSyntaxError(`${type}: the data is longer than the limit of ${MAX_DATA} bytes`);
  try {
    return readData(type, new DataReader(buffer, 0, length));
  } catch (error) {
    if (!(error instanceof Mismatch || error instanceof RangeError)) throw error;
    throw new DnsSyntaxError(`these bytes are no ${type} record`);
  }
}

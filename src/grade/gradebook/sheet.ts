// A sheet that a course site exported. It goes back in the encoding and with the separator that it came in.
import { getBOMEncoding } from '@exodus/bytes/encoding-lite.js';
import { parse } from 'csv-parse/sync';
import { stringify } from 'csv-stringify/sync';
import { decodeText, MEBIBYTE, readBytes } from '../../text/files.ts';
import { refusal } from '../../text/problem.ts';
import { messageOf } from '../../text/words.ts';

const MAX_BYTES = 16 * MEBIBYTE;
/** How .xlsx and .ods files start, and real .xls files. Blackboard's .xls is text. */
const WORKBOOKS = ['504b0304', 'd0cf11e0'];
const DELIMITERS = [',', '\t', ';'];

export interface Sheet {
  readonly rows: string[][];
  /** The rows as they now are. */
  bytes(): Uint8Array;
}

export function readSheet(file: string): Sheet {
  const bytes = readBytes(file, MAX_BYTES);
  if (WORKBOOKS.includes(bytes.toString('hex', 0, 4)))
    throw refusal(file, "hoplab cannot read a spreadsheet program's own format. Export the sheet as CSV.");
  const encoding = getBOMEncoding(bytes);
  const text = decodeText(bytes, file);
  const heading = /^.*/.exec(text)![0].replace(/"[^"]*"/g, '');
  const [delimiter] = DELIMITERS.toSorted((a, b) => heading.split(b).length - heading.split(a).length);
  let rows: string[][];
  try {
    rows = parse(text, { delimiter, relax_column_count: true, relax_quotes: true, skip_empty_lines: true });
  } catch (error) {
    throw refusal(file, messageOf(error));
  }
  if (rows.length === 0) throw refusal(file, 'the file is empty');
  return {
    rows,
    bytes() {
      const quoted = text.startsWith('"');
      const lineEnd = /\r?\n/.exec(text)?.[0];
      const quoting = {
        quoted,
        quoted_empty: quoted || undefined,
        quoted_match: quoted ? undefined : /[\r\n]/,
      };
      const written =
        (encoding ? '\ufeff' : '') + stringify(rows, { delimiter, record_delimiter: lineEnd, ...quoting });
      if (!encoding?.startsWith('utf-16')) return Buffer.from(written);
      const wide = Buffer.from(written, 'utf16le');
      return encoding === 'utf-16be' ? wide.swap16() : wide;
    },
  };
}

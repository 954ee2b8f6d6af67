// The fields of DNSSEC's records (RFC 4034, RFC 5155), and of CERT (RFC 4398).
import { parseType, typeName, typeNumber } from '../types.ts';
import { need } from './cursors.ts';
import { counted, type Field, formatHex, numeric, parseDecimal, parseHex } from './fields.ts';

type Mnemonics = Readonly<Record<number, string>>;

const ALGORITHMS: Mnemonics = {
  1: 'RSAMD5',
  2: 'DH',
  3: 'DSA',
  5: 'RSASHA1',
  6: 'NSEC3DSA',
  7: 'NSEC3RSASHA1',
  8: 'RSASHA256',
  10: 'RSASHA512',
  12: 'ECCGOST',
  13: 'ECDSAP256SHA256',
  14: 'ECDSAP384SHA384',
  15: 'ED25519',
  16: 'ED448',
  252: 'INDIRECT',
  253: 'PRIVATEDNS',
  254: 'PRIVATEOID',
};
/** dig has its own spelling of the registry's. */
const REGISTERED_ALGORITHMS: Mnemonics = { 6: 'DSA-NSEC3-SHA1', 7: 'RSASHA1-NSEC3-SHA1', 12: 'ECC-GOST' };
const CERTIFICATES: Mnemonics = {
  1: 'PKIX',
  2: 'SPKI',
  3: 'PGP',
  4: 'IPKIX',
  5: 'ISPKI',
  6: 'IPGP',
  7: 'ACPKIX',
  8: 'IACPKIX',
  253: 'URI',
  254: 'OID',
};

function parserOf(...tables: Mnemonics[]): (text: string) => number | undefined {
  const numbers = new Map(tables.flatMap(Object.entries).map(([number, name]) => [name, Number(number)]));
  return (text) => parseDecimal(text) ?? numbers.get(text.toUpperCase());
}

function printerOf(table: Mnemonics): (value: number) => string {
  return (value) => table[value] ?? String(value);
}

const AN_ALGORITHM = 'an algorithm, such as 13 or ECDSAP256SHA256';
const parseAlgorithm = parserOf(ALGORITHMS, REGISTERED_ALGORITHMS);
export const ALGORITHM = numeric(1, AN_ALGORITHM, parseAlgorithm);
export const NAMED_ALGORITHM = numeric(1, AN_ALGORITHM, parseAlgorithm, printerOf(ALGORITHMS));
export const CERTIFICATE_TYPE = numeric(
  2,
  'a certificate type, such as PKIX',
  parserOf(CERTIFICATES),
  printerOf(CERTIFICATES),
);

/** Type 0 is no record's, but SIG(0) covers it. */
function parseTypeNumber(text: string): number | undefined {
  const type = text === 'TYPE0' ? text : parseType(text);
  return type === undefined ? undefined : typeNumber(type);
}

export const TYPE = numeric(2, 'a record type', parseTypeNumber, typeName);

/* eslint-disable no-restricted-globals -- only the calendar is used, and never the clock */
function formatMoment(seconds: number): string {
  return new Date(seconds * 1000).toISOString().replace(/\D/g, '').slice(0, 14);
}

/** RFC 4034 §3.2. */
function parseMoment(text: string): number | undefined {
  if (!/^\d{14}$/.test(text)) return parseDecimal(text);
  const seconds = Date.parse(text.replace(/(....)(..)(..)(..)(..)(..)/, '$1-$2-$3T$4:$5:$6Z')) / 1000;
  return seconds >= 0 && formatMoment(seconds) === text ? seconds % 0x1_0000_0000 : undefined;
}
/* eslint-enable no-restricted-globals */

export const MOMENT = numeric(4, 'a time as YYYYMMDDHHmmSS', parseMoment, formatMoment);

const WINDOW_BYTES = 32;

/** A set of types, as a bitmap for each window of 256 that has any (RFC 4034 §4.1.2). */
export const TYPES: Field = {
  expected: TYPE.expected,
  write(words, out) {
    const windows = new Map<number, Uint8Array>();
    while (words.ahead !== undefined) {
      const type = parseTypeNumber(words.take());
      need(type !== undefined);
      const bitmap = windows.get(type >> 8) ?? new Uint8Array(WINDOW_BYTES);
      bitmap[(type & 255) >> 3] |= 0x80 >> (type & 7);
      windows.set(type >> 8, bitmap);
    }
    for (const [window, bitmap] of [...windows].sort(([a], [b]) => a - b)) {
      out.uint(window, 1);
      out.counted(1, () => out.bytes(bitmap.subarray(0, bitmap.findLastIndex(Boolean) + 1)));
    }
  },
  read(data) {
    const types: string[] = [];
    let previous = -1;
    while (data.left > 0) {
      const window = data.uint(1);
      const bitmap = data.bytes(data.uint(1));
      need(window > previous && bitmap.length <= WINDOW_BYTES);
      previous = window;
      for (let bit = 0; bit < 8 * bitmap.length; bit++) {
        if (bitmap[bit >> 3] & (0x80 >> (bit & 7))) types.push(typeName((window << 8) | bit));
      }
    }
    return types.join(' ');
  },
};

/** RFC 5155 §3.3. */
export const SALT = counted({
  expected: 'pairs of hexadecimal digits, or `-` for none',
  write: (words, out) => out.bytes(parseHex(words.take().replace(/^-$/, ''))),
  read: (data) => formatHex(data.bytes()) || '-',
});

/** The same bits, cut into digits of another width. The last may be short. */
function regroup(digits: Iterable<number>, from: number, to: number): string[] {
  const bits = Array.from(digits, (digit) => digit.toString(2).padStart(from, '0')).join('');
  return bits.match(new RegExp(`.{1,${to}}`, 'g')) ?? [];
}

/** In base32hex without padding, whose digits are those of JavaScript's radix 32 (RFC 4648 §7). */
export const HASH = counted({
  expected: 'a hash in base32hex',
  write(words, out) {
    const text = words.take();
    need(/^[\da-v]{2,}$/i.test(text));
    const digits = Array.from(text, (digit) => parseInt(digit, 32));
    for (const bits of regroup(digits, 5, 8)) if (bits.length === 8) out.uint(parseInt(bits, 2), 1);
  },
  read(data) {
    need(data.left > 0);
    const digits = regroup(data.bytes(), 8, 5).map((bits) => parseInt(bits.padEnd(5, '0'), 2).toString(32));
    return digits.join('').toUpperCase();
  },
});

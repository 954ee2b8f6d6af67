const encoder = new TextEncoder();
const decoder = new TextDecoder('utf-8', { ignoreBOM: true });
const HEX_DIGITS = '0123456789abcdef';
const BEYOND_ASCII = /[\u0080-\uffff]/;

/** Text as UTF-8. */
export function toBytes(text: string): Uint8Array {
  return encoder.encode(text);
}

/** UTF-8 as text. */
export function toText(bytes: Uint8Array): string {
  return decoder.decode(bytes);
}

/** How many bytes it is on the wire. */
export function byteLength(data: Uint8Array | string): number {
  return typeof data === 'string' && BEYOND_ASCII.test(data) ? toBytes(data).length : data.length;
}

export function joinBytes(parts: readonly Uint8Array[]): Uint8Array {
  const whole = new Uint8Array(parts.reduce((length, part) => length + part.length, 0));
  let offset = 0;
  for (const part of parts) {
    whole.set(part, offset);
    offset += part.length;
  }
  return whole;
}

export function toHex(bytes: Uint8Array): string {
  const digits = new Uint8Array(2 * bytes.length);
  for (let index = 0; index < bytes.length; index++) {
    digits[2 * index] = HEX_DIGITS.charCodeAt(bytes[index] >> 4);
    digits[2 * index + 1] = HEX_DIGITS.charCodeAt(bytes[index] & 15);
  }
  return toText(digits);
}

/** In ASCII, the letters of either case have bit 6 set, and count from 1. */
function digitValue(code: number): number {
  return (code & 15) + 9 * (code >> 6);
}

export function fromHex(hex: string): Uint8Array {
  const bytes = new Uint8Array(hex.length >>> 1);
  for (let index = 0; index < bytes.length; index++) {
    bytes[index] = 16 * digitValue(hex.charCodeAt(2 * index)) + digitValue(hex.charCodeAt(2 * index + 1));
  }
  return bytes;
}

import { unpack } from '../guest/data.ts';

/** Over TCP. It is room for a snapshot of millions of keys. */
export const MAX_MESSAGE_BYTES = 256 * 2 ** 20;

/**
 * A message on the wire: one line of JSON, `["alice",7731,1,{"type":"ping"}]`. The stream is a random number
 * for one sender's messages to one peer, and the sequence counts them. Over TCP, `[1]` acknowledges up to 1.
 */
export type Envelope = [from: string, stream: number, sequence: number, message: unknown];

/** What all the envelopes of one stream start with. */
export function openingOf(from: string, stream: number): string {
  return `[${JSON.stringify(from)},${stream},`;
}

export function seal(opening: string, sequence: number, packed: string): string {
  return `${opening}${sequence},${packed}]\n`;
}

/** Undefined for what is neither, since anyone can send anything to a port. */
export function unseal(line: string): Envelope | [acknowledged: number] | undefined {
  try {
    const parts = unpack(line);
    if (!Array.isArray(parts)) return undefined;
    if (parts.length === 1 && typeof parts[0] === 'number') return parts as [number];
    const valid =
      typeof parts[0] === 'string' && typeof parts[1] === 'number' && typeof parts[2] === 'number';
    return valid && parts.length === 4 ? (parts as Envelope) : undefined;
  } catch {
    return undefined;
  }
}

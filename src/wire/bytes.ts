/** What every decoder returns: bad bytes give a reason, never an exception. */
export type Decoded<T, Reason extends string = string> =
  | { ok: true; value: T }
  | { ok: false; reason: Reason };

/**
 * No literal, since V8 may judge from a few objects of a literal that they last. It then makes all later ones in its
 * old generation, where each would keep a decoded packet alive until the next full collection.
 */
class Success<T> {
  readonly ok = true;

  constructor(readonly value: T) {}
}

export function decoded<T>(value: T): { ok: true; value: T } {
  return new Success(value);
}

export function malformed<Reason extends string>(reason: Reason): { ok: false; reason: Reason } {
  return { ok: false, reason };
}

export const NO_BYTES: Uint8Array = new Uint8Array(0);

// Network byte order. A DataView would cost an allocation for each packet.

export function read16(bytes: Uint8Array, offset: number): number {
  return (bytes[offset] << 8) | bytes[offset + 1];
}

export function read32(bytes: Uint8Array, offset: number): number {
  return (
    ((bytes[offset] << 24) | (bytes[offset + 1] << 16) | (bytes[offset + 2] << 8) | bytes[offset + 3]) >>> 0
  );
}

export function write16(bytes: Uint8Array, offset: number, value: number): void {
  bytes[offset] = value >>> 8;
  bytes[offset + 1] = value;
}

export function write32(bytes: Uint8Array, offset: number, value: number): void {
  bytes[offset] = value >>> 24;
  bytes[offset + 1] = value >>> 16;
  bytes[offset + 2] = value >>> 8;
  bytes[offset + 3] = value;
}

const SLAB_SIZE = 64 * 1024;
let slab = new ArrayBuffer(SLAB_SIZE);
let slabUsed = 0;

/**
 * Zeroed bytes for a short life, ten times as cheap as `new Uint8Array`. They keep a whole slab alive, so
 * whoever stores them for long takes a `slice()`.
 */
export function allocate(length: number): Uint8Array {
  if (length > SLAB_SIZE / 4) return new Uint8Array(length);
  if (slabUsed + length > SLAB_SIZE) {
    slab = new ArrayBuffer(SLAB_SIZE);
    slabUsed = 0;
  }
  const bytes = new Uint8Array(slab, slabUsed, length);
  slabUsed += length;
  return bytes;
}

export function concatenate(parts: readonly Uint8Array[]): Uint8Array {
  const whole = allocate(parts.reduce((length, part) => length + part.length, 0));
  let offset = 0;
  for (const part of parts) {
    whole.set(part, offset);
    offset += part.length;
  }
  return whole;
}

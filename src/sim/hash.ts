// Fixed here rather than taken from a library: seeds, flows and shards must land alike in every version.

/** Spreads every bit of a 32-bit value over the result (MurmurHash3's finaliser). */
export function mix(value: number): number {
  let hash = Math.imul(value ^ (value >>> 16), 0x85ebca6b);
  hash = Math.imul(hash ^ (hash >>> 13), 0xc2b2ae35);
  return (hash ^ (hash >>> 16)) >>> 0;
}

/** An even 32-bit hash of text (FNV-1a, then mixed). Not for secrets. */
export function hashText(text: string, salt = 0): number {
  let hash = 0x811c9dc5 ^ mix(salt);
  for (let index = 0; index < text.length; index++) {
    hash = Math.imul(hash ^ text.charCodeAt(index), 0x01000193);
  }
  return mix(hash);
}

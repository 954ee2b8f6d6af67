// The checksum of an LSA (RFC 2328 §12.1.7, RFC 905 annex B). It leaves out the age, which changes in flight.
const FIRST_BYTE = 2;

function sums(lsa: Uint8Array): [number, number] {
  let plain = 0;
  let weighted = 0;
  for (let offset = FIRST_BYTE; offset < lsa.length; offset++) {
    plain += lsa[offset];
    weighted += plain;
  }
  return [plain % 255, weighted % 255];
}

/** The checksum to store at `offset`, whose two bytes must be zero. */
export function fletcher(lsa: Uint8Array, offset: number): number {
  const [plain, weighted] = sums(lsa);
  const high = ((lsa.length - offset - 1) * plain - weighted + 255) % 255 || 255;
  const low = (510 - plain - high) % 255 || 255;
  return (high << 8) | low;
}

export function fletcherHolds(lsa: Uint8Array): boolean {
  return sums(lsa).every((sum) => sum === 0);
}

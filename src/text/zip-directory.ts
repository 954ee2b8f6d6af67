// fflate reports neither a file's CRC nor where it is, and to read one file it goes through the whole directory.
// So those two are read here. The offsets are those of APPNOTE.TXT, 4.3.
const END_OF_DIRECTORY = Buffer.from('PK\x05\x06', 'latin1');
const END_BYTES = 22;
const ZIP64_LOCATOR = 0x07064b50;
const LOCATOR_BYTES = 20;
const HEADER_BYTES = 46;
const LOCAL_HEADER_BYTES = 30;
const ZIP64_FIELD = 1;
const IN_ZIP64 = 0xffff_ffff;

function directoryStart(zip: Buffer): number {
  const end = zip.lastIndexOf(END_OF_DIRECTORY, zip.length - END_BYTES);
  const locator = end - LOCATOR_BYTES;
  if (locator < 0 || zip.readUInt32LE(locator) !== ZIP64_LOCATOR) return zip.readUInt32LE(end + 16);
  const end64 = Number(zip.readBigUInt64LE(locator + 8));
  return Number(zip.readBigUInt64LE(end64 + 48));
}

/** Where a file's own header is. ZIP64 keeps that in an extra field, after any sizes that are too large (4.5.3). */
function localHeaderOf(zip: Buffer, header: number): number {
  const offset = zip.readUInt32LE(header + 42);
  if (offset !== IN_ZIP64) return offset;
  let extra = header + HEADER_BYTES + zip.readUInt16LE(header + 28);
  while (zip.readUInt16LE(extra) !== ZIP64_FIELD) extra += 4 + zip.readUInt16LE(extra + 2);
  const sizes = [20, 24].filter((at) => zip.readUInt32LE(header + at) === IN_ZIP64).length;
  return Number(zip.readBigUInt64LE(extra + 4 + 8 * sizes));
}

interface Placement {
  /** Its CRC-32, as the zip states it. */
  readonly checksum: number;
  /** Where its packed bytes are. */
  readonly start: number;
}

/** One for each of a zip's `count` entries, in their order. Throws if it is cut short. */
export function placementsIn(bytes: Uint8Array, count: number): Placement[] {
  const zip = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  const placements: Placement[] = [];
  for (let header = directoryStart(zip); placements.length < count;) {
    const local = localHeaderOf(zip, header);
    const start = local + LOCAL_HEADER_BYTES + zip.readUInt16LE(local + 26) + zip.readUInt16LE(local + 28);
    placements.push({ checksum: zip.readUInt32LE(header + 16), start });
    const [name, extra, comment] = [28, 30, 32].map((offset) => zip.readUInt16LE(header + offset));
    header += HEADER_BYTES + name + extra + comment;
  }
  return placements;
}

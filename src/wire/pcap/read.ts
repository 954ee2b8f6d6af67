import { BLOCK, CaptureError, type CapturedFrame } from './format.ts';
import { readPcapng } from './read-pcapng.ts';
import { Stretch } from './stretch.ts';

/** The magic numbers of classic pcap, and how many nanoseconds each counts in. */
const TICKS = new Map([
  [0xa1b2c3d4, 1000n],
  [0xa1b23c4d, 1n],
]);
const FILE_HEADER = 24;
const LINK_TYPE = 20;
const RECORD_FIELD = { seconds: 0, fraction: 4, capturedLength: 8, originalLength: 12, data: 16 } as const;
const GZIP_MAGIC = 0x1f8b;

/**
 * The frames of a pcap or pcapng file, as views of its bytes. It throws a CaptureError when it comes to
 * something that it cannot read, having given all the frames before that.
 */
export function* readCapture(bytes: Uint8Array): Generator<CapturedFrame> {
  if (bytes.length === 0) throw new CaptureError('the file is empty');
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const orders =
    bytes.length < 4 ? [] : [false, true].map((little) => new Stretch(view, 0, bytes.length, little));
  for (const file of orders) {
    const magic = file.uint32(0);
    const tick = TICKS.get(magic);
    if (tick) return yield* readPcap(file, tick);
    if (magic === BLOCK.section) return yield* readPcapng(file);
    if (magic >>> 16 === GZIP_MAGIC) throw new CaptureError('the file is compressed. Unpack it with gunzip');
  }
  throw new CaptureError('not a pcap or pcapng file');
}

function* readPcap(file: Stretch, tick: bigint): Generator<CapturedFrame> {
  // The upper bits tell of frame check sequences.
  const linkType = file.uint32(LINK_TYPE) & 0xffff;
  for (let at = FILE_HEADER; at < file.length;) {
    const seconds = BigInt(file.uint32(at + RECORD_FIELD.seconds));
    const bytes = file.bytes(at + RECORD_FIELD.data, file.uint32(at + RECORD_FIELD.capturedLength));
    yield {
      time: seconds * 1_000_000_000n + BigInt(file.uint32(at + RECORD_FIELD.fraction)) * tick,
      interface: undefined,
      linkType,
      bytes,
      length: file.uint32(at + RECORD_FIELD.originalLength),
    };
    at += RECORD_FIELD.data + bytes.length;
  }
}

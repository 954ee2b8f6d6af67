import {
  closeSync,
  constants,
  fstatSync,
  ftruncateSync,
  openSync,
  readSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import type { World } from '../feature/world.ts';
import { captureFrames } from '../net/capture.ts';
import { describeFileError } from '../text/files.ts';
import { refusal } from '../text/problem.ts';
import { messageOf } from '../text/words.ts';
import { EXIT, printError } from './output.ts';

const BUFFER_BYTES = 256 * 1024;
/** How a pcapng file, and a pcap file of either byte order and precision, starts. */
const CAPTURE_MAGICS = ['0a0d0d0a', 'd4c3b2a1', 'a1b2c3d4', '4d3cb2a1', 'a1b23c4d'];

function orRefuse<Result>(file: string, action: () => Result): Result {
  try {
    return action();
  } catch (error) {
    throw refusal(file, describeFileError(error));
  }
}

/** An earlier capture is replaced, as tcpdump would; any other file is left alone. */
function openCapture(file: string): number {
  if (file === '-')
    throw refusal('--pcap', 'standard output carries the results; give a file or a named pipe');
  // If it were open for reading too, a pipe would never learn that its reader has gone.
  const isPipe = orRefuse(file, () => statSync(file, { throwIfNoEntry: false })?.isFIFO());
  if (isPipe) return orRefuse(file, () => openSync(file, 'w'));
  const descriptor = orRefuse(file, () => openSync(file, constants.O_RDWR | constants.O_CREAT));
  if (fstatSync(descriptor).size === 0) return descriptor;
  const magic = Buffer.alloc(4);
  readSync(descriptor, magic, 0, magic.length, 0);
  if (!CAPTURE_MAGICS.includes(magic.toString('hex')))
    throw refusal(file, 'the file exists, and is not a capture');
  ftruncateSync(descriptor);
  return descriptor;
}

/** Writes every frame to a pcapng file, which is whole however the process ends. */
export function captureTo(file: string, world: World): void {
  const descriptor = openCapture(file);
  let blocks: Uint8Array[] = [];
  let buffered = 0;
  const flush = (): void => {
    const bytes = Buffer.concat(blocks);
    blocks = [];
    buffered = 0;
    orRefuse(file, () => writeFileSync(descriptor, bytes));
  };
  captureFrames(world.network, world.segments.values(), world.scope, (bytes) => {
    blocks.push(bytes);
    buffered += bytes.length;
    if (buffered >= BUFFER_BYTES) flush();
  });
  flush();
  process.once('exit', () => {
    try {
      if (buffered > 0) flush();
    } catch (error) {
      printError(messageOf(error));
      process.exitCode = EXIT.badInput;
    }
    closeSync(descriptor);
  });
}

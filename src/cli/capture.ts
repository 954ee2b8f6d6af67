import { closeSync, constants, fstatSync, ftruncateSync, openSync, statSync, writeFileSync } from 'node:fs';
import type { World } from '../feature/world.ts';
import { captureFrames } from '../net/capture.ts';
import { startsWith, withFile } from '../text/files.ts';
import { refusal } from '../text/problem.ts';
import { messageOf } from '../text/words.ts';
import { sectionBlock } from '../wire/pcap/write.ts';
import { EXIT, printError } from './output.ts';

const BUFFER_BYTES = 256 * 1024;

/** An earlier capture of hoplab's, as its first block shows, is replaced. Any other file is replaced only by force. */
function openCapture(file: string, force: boolean): number {
  if (file === '-')
    throw refusal('--pcap', 'standard output carries the results. Give a file or a named pipe.');
  // If it were open for reading too, a pipe would never learn that its reader has gone.
  const isPipe = withFile(file, () => statSync(file, { throwIfNoEntry: false })?.isFIFO());
  if (isPipe) return withFile(file, () => openSync(file, 'w'));
  const descriptor = withFile(file, () => openSync(file, constants.O_RDWR | constants.O_CREAT));
  if (fstatSync(descriptor).size === 0) return descriptor;
  if (!force && !startsWith(file, sectionBlock()))
    throw refusal(
      file,
      'the file exists, and is not a capture of hoplab. Choose another name, or add --force.',
    );
  ftruncateSync(descriptor);
  return descriptor;
}

/** Writes every frame to a pcapng file, which is whole however the process ends. */
export function captureTo(file: string, world: World, force = false): void {
  const descriptor = openCapture(file, force);
  let blocks: Uint8Array[] = [];
  let buffered = 0;
  const flush = (): void => {
    const bytes = Buffer.concat(blocks);
    blocks = [];
    buffered = 0;
    withFile(file, () => writeFileSync(descriptor, bytes));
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

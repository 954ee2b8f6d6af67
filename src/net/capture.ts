import type { Scope } from '../sim/scope.ts';
import { concatenate } from '../wire/bytes.ts';
import { interfaceBlock, packetBlock, sectionBlock } from '../wire/pcap/write.ts';
import type { Network } from './network.ts';
import type { Segment } from './segment.ts';

/**
 * Streams pcapng until the scope closes: an interface for each segment, and each frame as its sender put it
 * there. `write` is called for every frame, so a file needs a buffer behind it; it may keep the bytes.
 */
export function captureFrames(
  network: Network,
  segments: Iterable<Segment>,
  scope: Scope,
  write: (bytes: Uint8Array) => void,
): void {
  const captured = [...segments];
  const indexes = new Map(captured.map((segment, index) => [segment, index]));
  write(concatenate([sectionBlock(), ...captured.map((segment) => interfaceBlock(segment.name))]));
  network.sent.on(scope, (frame, port) => {
    const index = indexes.get(port.segment);
    if (index !== undefined) write(packetBlock(index, network.sim.now, frame.bytes));
  });
}

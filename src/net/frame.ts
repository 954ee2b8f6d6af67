import type { Nanos } from '../sim/time.ts';
import { allocate } from '../wire/bytes.ts';

export const NOT_IN_FLIGHT: Nanos = -1;

/**
 * An Ethernet frame, and the labels by which its packet can be followed. Nodes act on `bytes` alone.
 *
 * A router rewrites a unicast frame in place and sends it on, so whoever keeps one copies its bytes. A
 * broadcast or multicast frame is shared by all who receive it, and must not be changed.
 */
export class Frame {
  /** Set once a bit has been flipped. */
  corrupted = false;
  /** While it is in a channel's list: when it arrives, and the next frame there. Only a channel uses these. */
  arrival = NOT_IN_FLIGHT;
  follower: Frame | undefined = undefined;

  constructor(
    readonly bytes: Uint8Array,
    /** The same at every hop, through NAT, and in each fragment. */
    readonly id: number,
    /** The packet whose arrival made a node send this one, or 0. */
    readonly parent: number,
    /** The node that first sent it. */
    readonly origin: string,
  ) {}

  /** The same packet in other bytes: a fragment, or the reassembled whole. */
  withBytes(bytes: Uint8Array): Frame {
    const frame = new Frame(bytes, this.id, this.parent, this.origin);
    frame.corrupted = this.corrupted;
    return frame;
  }

  copy(): Frame {
    const bytes = allocate(this.bytes.length);
    bytes.set(this.bytes);
    return this.withBytes(bytes);
  }
}

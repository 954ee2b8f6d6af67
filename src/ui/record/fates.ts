import type { Frame } from '../../net/frame.ts';
import type { Drop } from '../../net/network.ts';
import type { Port } from '../../net/port.ts';

/** So many packets may be under way at once. */
const SLOTS = 1 << 16;
/** A frame in a loop of switches would add to its lists for ever. */
const MOST_NOTED = 2000;
const SHORT = 16;
const NONE: never[] = [];

/** What has become of one packet so far. All its frames share this, so it lasts as long as any of them is kept. */
export interface Fate {
  readonly id: number;
  /** The node that first sent it. */
  readonly origin: string;
  /** The `sequence` of its latest frame. */
  latest: number;
  /** The ports that put it on a segment, and those that took it in. */
  senders: Port[];
  takers: Port[];
  /** The nodes that handed it up to a protocol. */
  reached: string[];
  drops: Drop[];
}

/** Gives the list with the item at its end. A short one is copied, since `push` sets aside room for sixteen more. */
export function noted<Item>(list: Item[], item: Item): Item[] {
  if (list.length < SHORT) return list.toSpliced(list.length, 0, item);
  if (list.length < MOST_NOTED) list.push(item);
  return list;
}

/** Finds the fates of the latest packets. */
export class Fates {
  private readonly slots = Array<Fate | undefined>(SLOTS);

  /** Undefined once the packet has been forgotten. */
  find(id: number): Fate | undefined {
    const fate = this.slots[id % SLOTS];
    return fate?.id === id ? fate : undefined;
  }

  begin({ id, origin }: Frame): Fate {
    const fate = { id, origin, latest: 0, senders: NONE, takers: NONE, reached: NONE, drops: NONE };
    return (this.slots[id % SLOTS] = fate);
  }

  forget({ id }: Fate): void {
    if (this.find(id)) this.slots[id % SLOTS] = undefined;
  }
}

// Lamport and vector clocks. A stamp or a vector is plain data, so it can ride in a message or lie on a disk.

/** A Lamport time with its node, which breaks ties: no two events have the same stamp. */
export type Stamp = readonly [time: number, node: string];

/** Negative if `a` is earlier, positive if later: one total order, the same on every node. */
export function compareStamps(a: Stamp, b: Stamp): number {
  if (a[0] !== b[0]) return a[0] - b[0];
  if (a[1] === b[1]) return 0;
  return a[1] < b[1] ? -1 : 1;
}

/** If one event happened before another, it has the lower time. The converse does not hold. */
export class LamportClock {
  constructor(
    readonly node: string,
    public time = 0,
  ) {}

  /** For a local event or a sending. */
  tick(): number {
    return ++this.time;
  }

  /** For the receipt of a message that was sent at `time`. */
  receive(time: number): number {
    this.time = Math.max(this.time, time);
    return this.tick();
  }

  /** Ticks, and names the node too. */
  stamp(): Stamp {
    return [this.tick(), this.node];
  }
}

/** How many of each node's events are known. A node that is left out counts 0. It is never changed in place. */
export type Vector = Readonly<Record<string, number>>;

export type VectorOrder = 'equal' | 'before' | 'after' | 'concurrent';

export function countOf(vector: Vector, node: string): number {
  return Object.hasOwn(vector, node) ? vector[node]! : 0;
}

/** Whether `a` knows of every event that `b` does. */
export function covers(a: Vector, b: Vector): boolean {
  for (const node in b) {
    if (countOf(a, node) < b[node]!) return false;
  }
  return true;
}

/** How `a` stands to `b`. */
export function compareVectors(a: Vector, b: Vector): VectorOrder {
  if (covers(a, b)) return covers(b, a) ? 'equal' : 'after';
  return covers(b, a) ? 'before' : 'concurrent';
}

/** The least vector that covers both. */
export function mergeVectors(a: Vector, b: Vector): Vector {
  const merged = { ...a };
  for (const node in b) merged[node] = Math.max(countOf(a, node), b[node]!);
  return merged;
}

/** The rule of causal delivery: a message must be one ahead of `delivered` at its sender, and ahead nowhere else. */
export function isCausallyNext(message: Vector, sender: string, delivered: Vector): boolean {
  if (countOf(message, sender) !== countOf(delivered, sender) + 1) return false;
  for (const node in message) {
    if (node !== sender && message[node]! > countOf(delivered, node)) return false;
  }
  return true;
}

/** One event happened before another exactly if its vector is `before` the other's. */
export class VectorClock {
  constructor(
    readonly node: string,
    public vector: Vector = {},
  ) {}

  /** For a local event or a sending. */
  tick(): Vector {
    this.vector = { ...this.vector, [this.node]: countOf(this.vector, this.node) + 1 };
    return this.vector;
  }

  /** Learns of other events without counting one, as causal delivery does. */
  merge(other: Vector): Vector {
    this.vector = mergeVectors(this.vector, other);
    return this.vector;
  }

  /** For the receipt of a message, as an event of its own. */
  receive(other: Vector): Vector {
    this.merge(other);
    return this.tick();
  }
}

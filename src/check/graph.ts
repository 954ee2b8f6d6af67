export const NONE = -1;

const ON_PATH = 1;
const FINISHED = 2;

/** A directed graph on 0..size-1 in flat arrays, whose newest edges can be taken back cheaply. */
export class Graph {
  /** Each node's newest edge; `older` links it to the rest. */
  private readonly newest: Int32Array;
  private readonly older: number[] = [];
  private readonly from: number[] = [];
  private readonly to: number[] = [];

  constructor(readonly size: number) {
    this.newest = new Int32Array(size).fill(NONE);
  }

  get edgeCount(): number {
    return this.to.length;
  }

  add(from: number, to: number): void {
    this.older.push(this.newest[from]);
    this.newest[from] = this.to.length;
    this.from.push(from);
    this.to.push(to);
  }

  /** Keeps only the first `count` edges. */
  truncate(count: number): void {
    while (this.to.length > count) {
      this.newest[this.from.pop()!] = this.older.pop()!;
      this.to.pop();
    }
  }

  pushTargets(node: number, list: number[]): void {
    for (let edge = this.newest[node]; edge !== NONE; edge = this.older[edge]) list.push(this.to[edge]);
  }

  /** A node that lies on a cycle, or NONE. */
  nodeOnCycle(): number {
    const status = new Uint8Array(this.size);
    const untried = this.newest.slice();
    const path: number[] = [];
    for (let root = 0; root < this.size; root++) {
      if (status[root] !== FINISHED) path.push(root);
      while (path.length > 0) {
        const node = path[path.length - 1];
        const edge = untried[node];
        status[node] = edge === NONE ? FINISHED : ON_PATH;
        if (edge === NONE) {
          path.pop();
          continue;
        }
        untried[node] = this.older[edge];
        const target = this.to[edge];
        if (status[target] === ON_PATH) return target;
        if (status[target] !== FINISHED) path.push(target);
      }
    }
    return NONE;
  }

  /** The edges, numbered as they were added, of a shortest cycle through one node that lies on any. */
  findCycle(): number[] | undefined {
    const start = this.nodeOnCycle();
    if (start === NONE) return undefined;
    const reachedBy = new Map<number, number>();
    const queue = [start];
    for (let head = 0; !reachedBy.has(start); head++) {
      for (let edge = this.newest[queue[head]]; edge !== NONE; edge = this.older[edge]) {
        if (reachedBy.has(this.to[edge])) continue;
        reachedBy.set(this.to[edge], edge);
        queue.push(this.to[edge]);
      }
    }
    const cycle: number[] = [];
    let node = start;
    do {
      const edge = reachedBy.get(node)!;
      cycle.push(edge);
      node = this.from[edge];
    } while (node !== start);
    return cycle.reverse();
  }
}

export const NONE = -1;

const UNSEEN = 0;
const ON_PATH = 1;
const FINISHED = 2;

/** Limits on the search for a cycle. */
interface Walk {
  readonly allows?: (edge: number, from: number, to: number) => boolean;
  /** Whether a node adds to a cycle's length. By default, all do. */
  readonly counts?: (node: number) => boolean;
  readonly most?: number;
}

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

  /** For each node on a cycle, a number that its strongly connected component shares; else NONE (Tarjan, 1972). */
  components(): Int32Array {
    const component = new Int32Array(this.size).fill(NONE);
    const status = new Uint8Array(this.size);
    const found = new Int32Array(this.size);
    const lowest = new Int32Array(this.size);
    const untried = this.newest.slice();
    const path: number[] = [];
    const open: number[] = [];
    for (let root = 0; root < this.size; root++) {
      if (status[root] !== FINISHED) path.push(root);
      while (path.length > 0) {
        const node = path[path.length - 1];
        if (status[node] !== ON_PATH) {
          status[node] = ON_PATH;
          found[node] = lowest[node] = open.push(node) - 1;
        }
        const edge = untried[node];
        if (edge !== NONE) {
          const target = this.to[edge];
          if (status[target] === UNSEEN) path.push(target);
          else untried[node] = this.older[edge];
          if (status[target] === ON_PATH) lowest[node] = Math.min(lowest[node], lowest[target]);
          continue;
        }
        path.pop();
        if (lowest[node] < found[node]) continue;
        const isCycle = open.length - found[node] > 1;
        while (open.length > found[node]) {
          const member = open.pop()!;
          status[member] = FINISHED;
          if (isCycle) component[member] = node;
        }
      }
    }
    return component;
  }

  /** The edges, numbered as they were added, of a shortest cycle through `start`. */
  cycleThrough(start: number, { allows, counts, most = Infinity }: Walk = {}): number[] | undefined {
    const reachedBy = new Map<number, number>();
    let level = [start];
    for (let length = 1; length <= most && level.length > 0; length++) {
      const next: number[] = [];
      for (const node of level) {
        for (let edge = this.newest[node]; edge !== NONE; edge = this.older[edge]) {
          const target = this.to[edge];
          if (allows?.(edge, node, target) === false || reachedBy.has(target)) continue;
          reachedBy.set(target, edge);
          if (target === start) return this.pathBack(start, reachedBy);
          (counts?.(target) === false ? level : next).push(target);
        }
      }
      level = next;
    }
    return undefined;
  }

  /** A shortest cycle through one node that lies on any. */
  findCycle(): number[] | undefined {
    const start = this.nodeOnCycle();
    return start === NONE ? undefined : this.cycleThrough(start);
  }

  private pathBack(start: number, reachedBy: ReadonlyMap<number, number>): number[] {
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

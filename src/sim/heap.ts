import { NOT_QUEUED, type Task } from './task.ts';
import type { Nanos } from './time.ts';

/** A wide heap is shallow, and the keys of a node's children share a cache line. */
const ARITY = 4;

/** A min-heap of tasks, ordered by time and then by sequence number. */
export class Heap {
  private readonly tasks: Task[] = [];
  /** The time and the sequence number of each task, side by side. */
  private keys = new Float64Array(256);
  /** `take` leaves the root empty: most tasks schedule another, which then settles from there in one pass. */
  private vacant = false;

  get nextTime(): Nanos {
    if (this.vacant) this.fillRoot();
    return this.tasks.length > 0 ? this.keys[0] : Infinity;
  }

  get nextSequence(): number {
    this.fillRoot();
    return this.keys[1];
  }

  /** Adds the task, or moves it if it is queued already. */
  schedule(task: Task, time: Nanos, sequence: number): void {
    if (task.queueIndex !== NOT_QUEUED) this.fillRoot();
    const index = task.queueIndex === NOT_QUEUED ? this.makeRoom(task) : task.queueIndex;
    this.settle(task, index, time, sequence);
  }

  cancel(task: Task): void {
    if (task.queueIndex === NOT_QUEUED) return;
    this.fillRoot();
    this.fill(task.queueIndex);
    task.queueIndex = NOT_QUEUED;
  }

  /** Removes the earliest task. The heap must not be empty. */
  take(): Task {
    this.fillRoot();
    const task = this.tasks[0];
    task.queueIndex = NOT_QUEUED;
    this.vacant = true;
    return task;
  }

  timeOf(task: Task): Nanos {
    return task.queueIndex === NOT_QUEUED ? Infinity : this.keys[2 * task.queueIndex];
  }

  /** The place from which a new task settles. */
  private makeRoom(task: Task): number {
    if (this.vacant) {
      this.vacant = false;
      return 0;
    }
    if (2 * this.tasks.length === this.keys.length) this.grow();
    return this.tasks.push(task) - 1;
  }

  private fillRoot(): void {
    if (!this.vacant) return;
    this.vacant = false;
    this.fill(0);
  }

  /** Puts the last task in a place that has become free. */
  private fill(index: number): void {
    const last = this.tasks.pop()!;
    const end = this.tasks.length;
    if (index < end) this.settle(last, index, this.keys[2 * end], this.keys[2 * end + 1]);
  }

  /** Moves a hole up or down from `start` until the task fits in it. */
  private settle(task: Task, start: number, time: Nanos, sequence: number): void {
    const { tasks, keys } = this;
    let hole = start;
    while (hole > 0) {
      const parent = ((hole - 1) / ARITY) | 0;
      if (this.precedes(parent, time, sequence)) break;
      this.move(parent, hole);
      hole = parent;
    }
    for (let first = hole * ARITY + 1; first < tasks.length; first = hole * ARITY + 1) {
      const end = Math.min(first + ARITY, tasks.length);
      let earliest = first;
      for (let child = first + 1; child < end; child++) {
        if (this.precedes(child, keys[2 * earliest], keys[2 * earliest + 1])) earliest = child;
      }
      if (!this.precedes(earliest, time, sequence)) break;
      this.move(earliest, hole);
      hole = earliest;
    }
    tasks[hole] = task;
    task.queueIndex = hole;
    keys[2 * hole] = time;
    keys[2 * hole + 1] = sequence;
  }

  private precedes(index: number, time: Nanos, sequence: number): boolean {
    const ownTime = this.keys[2 * index];
    return ownTime < time || (ownTime === time && this.keys[2 * index + 1] < sequence);
  }

  private move(from: number, to: number): void {
    const task = this.tasks[from];
    this.tasks[to] = task;
    task.queueIndex = to;
    this.keys[2 * to] = this.keys[2 * from];
    this.keys[2 * to + 1] = this.keys[2 * from + 1];
  }

  private grow(): void {
    const larger = new Float64Array(2 * this.keys.length);
    larger.set(this.keys);
    this.keys = larger;
  }
}

import { NOT_QUEUED, type Task } from './task.ts';
import type { Nanos } from './time.ts';

/** How many tasks a new one may pass. */
const REACH = 16;

/** A task's place in a line is kept as a negative `queueIndex`. This turns either into the other. */
function mirrored(index: number): number {
  return NOT_QUEUED - 1 - index;
}

export function isInLine(task: Task): boolean {
  return task.queueIndex < NOT_QUEUED;
}

/** A sorted ring of tasks, which takes only those that belong near its end. So each operation takes constant time. */
export class Line {
  /** A task that was cancelled leaves a gap, but never at the head. */
  private tasks: (Task | undefined)[] = Array<undefined>(2 * REACH).fill(undefined);
  /** The time and the sequence number of each task, side by side. */
  private keys = new Float64Array(4 * REACH);
  private mask = 2 * REACH - 1;
  private head = 0;
  private length = 0;

  get nextTime(): Nanos {
    return this.length > 0 ? this.keys[2 * this.head] : Infinity;
  }

  get nextSequence(): number {
    return this.keys[2 * this.head + 1];
  }

  /** Gives whether it took the task. The sequence number must be the highest so far. */
  add(task: Task, time: Nanos, sequence: number): boolean {
    if (this.length > this.mask) this.grow();
    const { keys, mask, head, length } = this;
    if (length > REACH && keys[2 * ((head + length - REACH) & mask)] > time) return false;
    let slot = (head + length) & mask;
    while (slot !== head) {
      const before = (slot - 1) & mask;
      if (keys[2 * before] <= time) break;
      this.put(slot, this.tasks[before], keys[2 * before], keys[2 * before + 1]);
      slot = before;
    }
    this.put(slot, task, time, sequence);
    this.length++;
    return true;
  }

  /** Removes the earliest task. The line must not be empty. */
  take(): Task {
    const task = this.tasks[this.head]!;
    this.remove(task, this.head);
    return task;
  }

  cancel(task: Task): void {
    this.remove(task, mirrored(task.queueIndex));
  }

  timeOf(task: Task): Nanos {
    return this.keys[2 * mirrored(task.queueIndex)];
  }

  private remove(task: Task, slot: number): void {
    const { tasks } = this;
    task.queueIndex = NOT_QUEUED;
    tasks[slot] = undefined;
    while (this.length > 0 && tasks[this.head] === undefined) {
      this.head = (this.head + 1) & this.mask;
      this.length--;
    }
  }

  private put(slot: number, task: Task | undefined, time: Nanos, sequence: number): void {
    this.tasks[slot] = task;
    this.keys[2 * slot] = time;
    this.keys[2 * slot + 1] = sequence;
    if (task !== undefined) task.queueIndex = mirrored(slot);
  }

  private grow(): void {
    const { tasks, keys, mask, head, length } = this;
    this.tasks = Array<undefined>(2 * length).fill(undefined);
    this.keys = new Float64Array(4 * length);
    this.mask = 2 * length - 1;
    this.head = 0;
    for (let slot = 0; slot < length; slot++) {
      const old = (head + slot) & mask;
      this.put(slot, tasks[old], keys[2 * old], keys[2 * old + 1]);
    }
  }
}

import { Heap } from './heap.ts';
import { isInLine, Line } from './line.ts';
import type { Task } from './task.ts';
import type { Nanos } from './time.ts';

export { NOT_QUEUED, type Task } from './task.ts';

/** Tasks, ordered by time and then by the order in which they were scheduled. */
export class EventQueue {
  private readonly heap = new Heap();
  private readonly line = new Line();
  private sequence = 0;

  get nextTime(): Nanos {
    const inLine = this.line.nextTime;
    const inHeap = this.heap.nextTime;
    return inLine < inHeap ? inLine : inHeap;
  }

  /** Adds the task, or moves it if it is queued already. */
  schedule(task: Task, time: Nanos): void {
    if (isInLine(task)) this.line.cancel(task);
    this.heap.schedule(task, time, this.sequence++);
  }

  /**
   * The same for the arrival of a frame, whose task must not be queued. Arrivals are mostly scheduled in the order in
   * which they happen, and those need no heap.
   */
  scheduleArrival(task: Task, time: Nanos): void {
    if (!this.line.add(task, time, this.sequence++)) this.schedule(task, time);
  }

  cancel(task: Task): void {
    if (isInLine(task)) this.line.cancel(task);
    else this.heap.cancel(task);
  }

  /** Removes the earliest task. The queue must not be empty. */
  take(): Task {
    const { heap, line } = this;
    const lead = heap.nextTime - line.nextTime;
    return lead > 0 || (lead === 0 && line.nextSequence < heap.nextSequence) ? line.take() : heap.take();
  }

  timeOf(task: Task): Nanos {
    return isInLine(task) ? this.line.timeOf(task) : this.heap.timeOf(task);
  }
}

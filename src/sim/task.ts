export const NOT_QUEUED = -1;

/** Something that happens at a moment. It is in the queue at most once. */
export interface Task {
  /** The task's place in the queue, or NOT_QUEUED. Only the queue writes it. */
  queueIndex: number;
  fire(): void;
}

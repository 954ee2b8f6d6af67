import { availableParallelism } from 'node:os';
import { pathToFileURL } from 'node:url';
import type { Piscina } from 'piscina';
import { packagePath } from '../text/package.ts';
import { messageOf } from '../text/words.ts';

/** How many tasks wait for each thread, so that a slow one does not leave the others idle. */
const AHEAD_PER_THREAD = 16;

/** Twice the default, so that a small lab is mostly gone before the collector would have to move it. */
const YOUNG_MEBIBYTES = 96;

/** For tasks that cannot be trusted to end: one that is stopped, or that throws, costs only its own outcome. */
interface Guard<Task, Outcome> {
  /** Of real time, for each task. */
  readonly seconds: number;
  /** Of heap, for each thread. */
  readonly mebibytes: number;
  readonly instead: (task: Task, reason: string) => Outcome;
}

/** A task is handed over only when a thread is free, so that its time does not run while it waits. */
function guarded<Task, Outcome>(
  pool: Piscina<Task, Outcome>,
  { seconds, mebibytes, instead }: Guard<Task, Outcome>,
): (task: Task) => Promise<Outcome> {
  const waiting: (() => void)[] = [];
  let free = pool.maxThreads;
  return async (task) => {
    if (free-- <= 0) await new Promise<void>((resolve) => waiting.push(resolve));
    const signal = AbortSignal.timeout(seconds * 1000);
    try {
      return await pool.run(task, { signal });
    } catch (error) {
      if (signal.aborted) return instead(task, `it took more than ${seconds} s of real time`);
      const isFull = (error as NodeJS.ErrnoException).code === 'ERR_WORKER_OUT_OF_MEMORY';
      return instead(task, isFull ? `it needed more than ${mebibytes} MiB of memory` : messageOf(error));
    } finally {
      free++;
      waiting.shift()?.();
    }
  };
}

/** Runs tasks on all cores, in the worker `dist/NAME.js`. Their outcomes come in the tasks' order. */
export async function* onAllCores<Task, Outcome>(
  worker: string,
  tasks: Iterable<Task>,
  guard?: Guard<Task, Outcome>,
): AsyncGenerator<Outcome> {
  const { Piscina } = await import('piscina');
  const threads = availableParallelism();
  const filename = pathToFileURL(packagePath('dist', `${worker}.js`)).href;
  const pool = new Piscina<Task, Outcome>({
    filename,
    minThreads: 1,
    maxThreads: threads,
    idleTimeout: 60_000,
    resourceLimits: {
      maxYoungGenerationSizeMb: YOUNG_MEBIBYTES,
      ...(guard && { maxOldGenerationSizeMb: guard.mebibytes }),
    },
  });
  const run = guard ? guarded(pool, guard) : (task: Task) => pool.run(task);
  const running: Promise<Outcome>[] = [];
  try {
    for (const task of tasks) {
      const outcome = run(task);
      // It is awaited in its turn; until then a failure must not count as unhandled.
      outcome.catch(() => {});
      if (running.push(outcome) >= threads * AHEAD_PER_THREAD) yield await running.shift()!;
    }
    for (const outcome of running) yield await outcome;
  } finally {
    await pool.destroy();
  }
}

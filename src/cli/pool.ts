import { availableParallelism } from 'node:os';
import { pathToFileURL } from 'node:url';
import { packagePath } from '../text/package.ts';

/** How many tasks wait for each thread, so that a slow one does not leave the others idle. */
const AHEAD_PER_THREAD = 16;

/** Runs tasks on all cores, in the worker `dist/NAME.js`. Their outcomes come in the tasks' order. */
export async function* onAllCores<Task, Outcome>(
  worker: string,
  tasks: Iterable<Task>,
): AsyncGenerator<Outcome> {
  const { Piscina } = await import('piscina');
  const threads = availableParallelism();
  const filename = pathToFileURL(packagePath('dist', `${worker}.js`)).href;
  const pool = new Piscina<Task, Outcome>({
    filename,
    minThreads: 1,
    maxThreads: threads,
    idleTimeout: 60_000,
  });
  const running: Promise<Outcome>[] = [];
  try {
    for (const task of tasks) {
      const outcome = pool.run(task);
      // It is awaited in its turn; until then a failure must not count as unhandled.
      outcome.catch(() => {});
      if (running.push(outcome) >= threads * AHEAD_PER_THREAD) yield await running.shift()!;
    }
    for (const outcome of running) yield await outcome;
  } finally {
    await pool.destroy();
  }
}

import type { Work } from '../sim/work.ts';

/** In real milliseconds. */
const SLICE = 3;

/** Node sees to its input and its timers between the slices. */
export async function inSlices<Result>(work: Work<Result>): Promise<Result> {
  for (;;) {
    await new Promise((resolve) => setImmediate(resolve));
    const deadline = performance.now() + SLICE;
    do {
      const step = work.next();
      if (step.done) return step.value;
    } while (performance.now() < deadline);
  }
}

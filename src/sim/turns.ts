/** `rest` goes on too, but only after Node has seen to its timers, signals and sockets. */
export type Turn = 'go on' | 'rest' | 'stop';

const MOST_AT_ONCE = 256;

/**
 * Calls `turn` until it says stop, and lets all promises settle before each call. A microtask is not enough for
 * that, as a chain of awaits needs any number of them; but Node drains them all between two immediates.
 * Immediates that are queued together share one pass of Node's loop, which is what costs.
 */
export function takeTurns(turn: () => Turn): Promise<void> {
  return new Promise((resolve, reject) => {
    let state: Turn = 'go on';
    let batch = 1;
    let queued = 0;

    function queue(): void {
      state = 'go on';
      for (; queued < batch; queued++) setImmediate(take);
    }

    function take(): void {
      queued--;
      try {
        if (state === 'go on') state = turn();
      } catch (error) {
        state = 'stop';
        reject(error as Error);
      }
      if (state === 'stop') return resolve();
      if (queued > 0) return;
      // A rest wastes what is left of its batch, and a busy run rests at every turn.
      batch = state === 'rest' ? 1 : Math.min(2 * batch, MOST_AT_ONCE);
      queue();
    }

    queue();
  });
}

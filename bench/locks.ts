// A message of the two symmetric locks at 100 members, against one at 5.
import { compared, type Cost, measure, MESSAGES, MUTEX } from './coordination.ts';

const LONGER = 4;

function beyond(short: Cost, long: Cost): Cost {
  return {
    messages: long.messages - short.messages,
    frames: long.frames - short.frames,
    cpuSeconds: long.cpuSeconds - short.cpuSeconds,
  };
}

/**
 * A whole run of 5 members is much start-up, and one of 100 opens 9,900 connections for only six messages on each.
 * So a second row has what each further message of a longer run costs.
 */
export function bench(): object[] {
  return ['ricart-agrawala', 'lamport'].flatMap((algorithm) => {
    const [few, many] = [5, 100].map((members) => {
      const whole = measure(MUTEX, algorithm, members);
      return { whole, further: beyond(whole, measure(MUTEX, algorithm, members, LONGER * MESSAGES)) };
    });
    return [
      { algorithm, 'a message of': 'the whole run', ...compared(few.whole, many.whole) },
      { algorithm, 'a message of': 'further rounds', ...compared(few.further, many.further) },
    ];
  });
}

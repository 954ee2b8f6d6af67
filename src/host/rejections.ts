// A native program's unhandled rejection reaches Node, not the program. Node reports it before the next
// turn, and only one program is woken in a turn, so the one that was woken last is to blame.
import type { Simulator } from '../sim/simulator.ts';

type Blame = (error: unknown) => void;

let awake: Blame | undefined;
let listening = false;

function onRejection(error: unknown): void {
  if (awake) awake(error);
  else if (process.listenerCount('unhandledRejection') === 1) throw error;
  else process.stderr.write(`Unhandled rejection: ${error instanceof Error ? error.stack : String(error)}\n`);
}

function asleep(): void {
  awake = undefined;
}

/** Until this event's promises have settled, unhandled rejections go to `blame`. */
export function blameRejectionsOn(blame: Blame, sim: Simulator): void {
  if (!listening) process.on('unhandledRejection', onRejection);
  listening = true;
  sim.onSettled = asleep;
  awake = blame;
}

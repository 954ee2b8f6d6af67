// A native program's unhandled rejection reaches Node, not the program. Node reports it before its loop turns
// again, and only one program is woken in a turn, so the one that was woken last is to blame.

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

/** Until Node's loop turns, unhandled rejections go to `blame`. */
export function blameRejectionsOn(blame: Blame): void {
  if (!listening) process.on('unhandledRejection', onRejection);
  listening = true;
  if (!awake) setImmediate(asleep);
  awake = blame;
}

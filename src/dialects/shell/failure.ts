// What becomes of a command that cannot run: a message, a status and, in a startup, a warning.
import { StepError } from '../../feature/command.ts';
import { NotEmulated, Refused } from '../../feature/utility.ts';
import { ResolveError } from '../../host/machine.ts';
import { messageOf } from '../../text/words.ts';
import { type Context, Jump } from './context.ts';
import { FatalExpansion } from './language/parameters.ts';
import { PastLimit } from './limits.ts';

/** The innermost command that an error has ended. */
const stoppedAt = new WeakMap<object, Context['origin']>();

/** Says why the real program would refuse, and gives the status. */
export function refuse(
  message: string,
  status: number,
  { outputs, run, origin }: Context,
  words?: readonly string[],
): number {
  outputs[2](`${message}\n`);
  if (!run.step) run.report({ origin, kind: 'refused', message, words });
  return status;
}

/** Gives a failed command's status. What must end more than that command is thrown on. */
export function failed(error: unknown, context: Context, words?: readonly string[]): number {
  const { run, origin } = context;
  if (error instanceof NotEmulated) {
    run.report({ origin, kind: 'lacking', message: `${error.message} is not emulated` });
    // A script goes on as it would have after the real program.
    return run.step ? 1 : 0;
  }
  if (error instanceof FatalExpansion) throw new Jump('exit', refuse(error.message, 1, context));
  if (error instanceof Refused) return refuse(error.message, error.status, context, words);
  if (error instanceof StepError || error instanceof ResolveError) return refuse(error.message, 1, context);
  if (error instanceof Error && !stoppedAt.has(error)) stoppedAt.set(error, origin);
  throw error;
}

function reasonOf(error: unknown): string {
  if (error instanceof PastLimit) return error.message;
  if (error instanceof RangeError && error.message.includes('call stack')) return 'it is nested too deeply';
  return `stopped by a fault in hoplab: ${messageOf(error)}`;
}

/** Gives the status of a script or a job that something has ended early, such as a limit. */
export function stopped(error: unknown, { run, origin }: Context): number {
  if (error instanceof Jump) return error.status;
  run.report({ origin: stoppedAt.get(error as object) ?? origin, kind: 'stopped', message: reasonOf(error) });
  return 1;
}

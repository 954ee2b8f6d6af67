// The processes of a node: the programs that are waiting for something, and the jobs that `&` has started.
import type { Scope } from '../../sim/scope.ts';
import { takeTurns } from '../../sim/turns.ts';
import type { Kernel } from '../../stack/kernel.ts';
import { type Context, Input, type Job } from './context.ts';
import { MAX_JOBS, PastLimit } from './limits.ts';

export interface Process {
  readonly id: number;
  readonly command: string;
  readonly scope: Scope;
  readonly typed: boolean;
  /** A job, rather than one program. */
  readonly isJob: boolean;
}

const FIRST_ID = 100;
const tables = new WeakMap<Kernel, { next: number; readonly running: Set<Process> }>();

export function processesOn(kernel: Kernel): Process[] {
  return [...(tables.get(kernel)?.running ?? [])];
}

/** Lists a process until its scope closes, and gives its ID. */
export function addProcess(kernel: Kernel, fields: Omit<Process, 'id'>): number {
  const table = tables.get(kernel) ?? { next: FIRST_ID, running: new Set() };
  tables.set(kernel, table);
  if (fields.isJob && table.running.size >= MAX_JOBS)
    throw new PastLimit(`a node runs at most ${MAX_JOBS} processes at once`);
  const process = { ...fields, id: table.next++ };
  table.running.add(process);
  process.scope.onClose(() => table.running.delete(process));
  return process.id;
}

/** Lets a new job go on until it ends or waits for something, while virtual time stands still. */
export async function giveWay({ scope }: Context): Promise<void> {
  const settled = takeTurns(() => 'stop');
  scope.sim.hold(settled);
  await settled;
}

/** A job outlives the script or the step that started it. */
export function startJob(command: string, context: Context, work: (own: Context) => Promise<number>): Job {
  const { kernel, node, step } = context.run;
  context.run.budget.spend(20 * context.state.variables.detach());
  const scope = kernel.scope.child();
  const id = addProcess(kernel, { command, scope, typed: step !== undefined, isJob: true });
  const ended = work({ ...context, scope, input: new Input() }).finally(() => {
    node.settle();
    scope.close();
  });
  return { id, command, scope, ended };
}

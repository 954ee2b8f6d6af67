// A line of shell as a step.
import { nodeCommand, type NodeContext, StepFailure } from '../../feature/command.ts';
import { formatOrigin } from '../../feature/config.ts';
import type { Skip } from '../../feature/utility.ts';
import { formatDuration } from '../../sim/time.ts';
import type { Kernel } from '../../stack/kernel.ts';
import { KILLED, Pipe, type ShellState, type Sink } from './context.ts';
import { addProcess } from './jobs.ts';
import { noteLine } from './journal.ts';
import { Source } from './language/source.ts';
import { LONGEST_STEP, TIMED_OUT } from './limits.ts';
import { loginState, runScript } from './run.ts';

interface ShellResult {
  output: string;
}

/** Variables and the current folder last until the node next boots. */
const states = new WeakMap<Kernel, ShellState>();

export function stateOn(kernel: Kernel | undefined): ShellState | undefined {
  return kernel && states.get(kernel);
}

/** It differs once a line has changed what later lines depend on. */
function fingerprint({ variables, functions, folder }: ShellState): string {
  return `${variables.changes} ${functions.size} ${folder}`;
}

/** What a step prints. What a job of its prints after it has ended goes nowhere. */
class Terminal {
  open = true;
  readonly all = new Pipe();
  readonly output = new Pipe();
  readonly errors = new Pipe();
  notDone: string | undefined;

  sinkOf(pipe: Pipe): Sink {
    return (text) => {
      if (this.open) for (const each of [this.all, pipe]) each.write(text);
    };
  }

  /** Even when the output is past its limit. */
  readonly report = ({ origin, message, kind, program }: Skip): void => {
    const line = `${'file' in origin ? `${formatOrigin(origin)}: ` : ''}${message}\n`;
    if (this.open) for (const each of [this.all, this.errors]) each.text += line;
    if (kind === 'lacking' || program !== undefined) this.notDone ??= line.trimEnd();
  };
}

async function runLine({
  world,
  node,
  kernel,
  args,
  origin,
  scope: outer,
}: NodeContext): Promise<ShellResult> {
  const line = args.list('LINE').join(' ').trim();
  const background = args.has('&');
  const lasting = states.get(kernel) ?? loginState(node);
  states.set(kernel, lasting);
  const state = background ? lasting.copy() : lasting;
  if (background) state.variables.detach();
  const before = fingerprint(lasting);
  const entry = noteLine(node, background ? `${line} &` : line);
  const terminal = new Terminal();
  const scope = outer.child();
  const limit = scope.after('shell', LONGEST_STEP, () => {
    terminal.report({
      origin,
      kind: 'stopped',
      message: `stopped, as it was still running after ${formatDuration(LONGEST_STEP)}`,
    });
    scope.close();
  });
  const ended = runScript(new Source(line, () => origin), {
    world,
    node,
    state,
    scope,
    step: origin,
    outputs: { 1: terminal.sinkOf(terminal.output), 2: terminal.sinkOf(terminal.errors) },
    report: terminal.report,
    changed: () => (entry.changed = 'configuration'),
  });
  if (background) {
    const id = addProcess(kernel, { command: line, scope, typed: true, isJob: true });
    lasting.jobs.push({ id, command: line, scope, ended });
  }
  const status = (state.status = await ended);
  limit.stop();
  terminal.open = false;
  if (!background && fingerprint(lasting) !== before) entry.changed ??= 'shell';
  // Being stopped is how a server in the background is meant to end.
  if (status === 0 || (background && (status === KILLED.value || status === TIMED_OUT)))
    return { output: terminal.all.text };
  if (status === TIMED_OUT)
    throw new StepFailure(`ended by \`timeout\`, with the status ${status}`, { output: terminal.all.text });
  throw new StepFailure(
    terminal.errors.text.trimEnd() || `exit status ${status}`,
    {
      output: terminal.output.text,
    },
    terminal.notDone,
  );
}

export const shellCommand = nodeCommand({
  usage: 'sh LINE...',
  summary: "run a line in the node's shell; `sh` may be left out before a Linux program",
  example: 'r1: sh ip route | grep default',
  run: runLine,
  format: ({ output }) => output.replace(/\n$/, ''),
});

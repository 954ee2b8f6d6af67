import type { Origin } from '../../feature/config.ts';
import type { Skip } from '../../feature/utility.ts';
import type { LiveNode, World } from '../../feature/world.ts';
import type { Random } from '../../sim/random.ts';
import type { Scope } from '../../sim/scope.ts';
import type { Kernel } from '../../stack/kernel.ts';
import { type Context, Input, type Run, ShellState, type Streams } from './context.ts';
import { stopped } from './failure.ts';
import { interpreter } from './language/interpreter.ts';
import type { Source } from './language/source.ts';
import { Budget } from './limits.ts';

export function loginState({ name }: LiveNode): ShellState {
  const state = new ShellState();
  const environment = {
    HOME: '/root',
    HOSTNAME: name,
    USER: 'root',
    PATH: '/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin',
  };
  for (const [variable, value] of Object.entries(environment)) state.variables.setExported(variable, value);
  return state;
}

const streams = new WeakMap<Kernel, Random>();

interface Launch extends Pick<Streams, 'outputs'> {
  readonly world: World;
  readonly node: LiveNode;
  readonly state: ShellState;
  readonly scope: Scope;
  /** The step, if it was typed. */
  readonly step?: Origin;
  readonly report: (skip: Skip) => void;
  /** Called when it has changed the node's configuration. */
  readonly changed?: () => void;
}

/** Runs a whole script, and gives its exit status. It never rejects. */
export async function runScript(source: Source, launch: Launch): Promise<number> {
  const { world, node, step, report, changed, ...surroundings } = launch;
  const kernel = node.kernel!;
  const run: Run = {
    world,
    node,
    kernel,
    interpreter,
    step,
    report,
    budget: new Budget(),
    random() {
      if (!streams.has(kernel)) streams.set(kernel, kernel.random('shell'));
      return streams.get(kernel)!;
    },
    stage(edits) {
      node.stage(edits);
      if (edits.length > 0) changed?.();
    },
  };
  const place = { source, origin: source.originAt(0), tested: false, depth: 0, loops: 0, mayReturn: false };
  const context: Context = { ...surroundings, ...place, run, input: new Input() };
  const status = await interpreter.script(source, context).catch((error) => stopped(error, context));
  node.settle();
  return status;
}

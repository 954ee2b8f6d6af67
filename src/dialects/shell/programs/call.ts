// Gives a utility what its contract promises.
import type { Feature } from '../../../feature/feature.ts';
import type { NodeFile } from '../../../feature/tables/files.ts';
import type { Call, Service, Utility } from '../../../feature/utility.ts';
import { type Context, inSubshell, statusOf } from '../context.ts';
import { Source } from '../language/source.ts';

const known = new WeakMap<readonly Feature[], Map<string, Utility>>();

/** By each of their names. */
export function utilitiesOf(features: readonly Feature[]): ReadonlyMap<string, Utility> {
  if (!known.has(features)) {
    const all = features.flatMap(({ utilities = [] }) => utilities);
    known.set(features, new Map(all.flatMap((utility) => utility.names.map((name) => [name, utility]))));
  }
  return known.get(features)!;
}

const services = new WeakMap<readonly Feature[], readonly Service[]>();

export function servicesOf(features: readonly Feature[]): readonly Service[] {
  if (!services.has(features))
    services.set(
      features,
      features.flatMap((feature) => feature.services ?? []),
    );
  return services.get(features)!;
}

export function serviceNamed(name: string, features: readonly Feature[]): Service | undefined {
  return servicesOf(features).find(({ names }) => names.includes(name));
}

interface Files {
  read(path: string): NodeFile | undefined;
  write(path: string, text: string): void;
}

interface ShellCall extends Call {
  readonly context: Context;
}

/** The shell's own utilities see more of it than a `Call` shows. */
export function contextOf(call: Call): Context {
  return (call as ShellCall).context;
}

export function callOf(
  [name, ...args]: readonly string[],
  context: Context,
  files: Files,
  staged = true,
): ShellCall {
  const { run, origin, scope, outputs } = context;
  const { node, kernel, world, budget } = run;
  const printTo = (descriptor: number) => (text: string) => {
    budget.spend(text.length);
    outputs[descriptor](text);
  };
  let input: string | undefined;
  return {
    name,
    args,
    get input() {
      return (input ??= context.input.readAll());
    },
    origin,
    node,
    kernel,
    world,
    scope,
    context,
    print: printTo(1),
    printError: printTo(2),
    printNote: printTo(2),
    apply(edits) {
      run.stage(edits);
      if (!staged) node.settle();
    },
    stage: (edits) => run.stage(edits),
    readFile: (path) => files.read(path),
    writeFile: (path, text) => files.write(path, text),
    resolve: (target, family) => node.machine.names.resolve(target, family),
    async run(line, at) {
      const status = await statusOf(run.interpreter.script(new Source(line, () => at), inSubshell(context)));
      node.settle();
      return status;
    },
    skip: (skip) => run.report(skip),
  };
}

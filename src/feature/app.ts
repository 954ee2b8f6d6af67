// What turns a program into a feature: where it runs, and how commands reach it.
import { HostError } from '../host/guest/errors.ts';
import type { Host } from '../host/guest/host.ts';
import type { Program } from '../host/guest/start.ts';
import { ignoreHostError } from '../host/index.ts';
import { native, Process } from '../host/process.ts';
import type { CompiledProgram } from '../sandbox/compile.ts';
import { sandboxed } from '../sandbox/launcher.ts';
import type { Scope } from '../sim/scope.ts';
import type { Nanos } from '../sim/time.ts';
import { type NodeContext, StepError } from './command.ts';
import type { Daemon, PlannedProtocol } from './feature.ts';
import { type Field, listOf, nodeName, text } from './fields.ts';
import type { NodePlan, Plan } from './plan.ts';
import { programIn } from './program-files.ts';
import type { LiveNode } from './world.ts';

/** A result as the built-in program gives it. `help` shows its keys, and `expect` allows those of a user's program too. */
export type OrOwn<BuiltIn> = BuiltIn | object;

/** What one node runs: plain data for the program, and perhaps a user's file to run in its place. */
export interface Deployment<Settings> {
  readonly settings: Settings;
  /** As it is written in the topology. */
  readonly file?: string;
}

interface AppSpec<Settings> {
  /** Names its processes, and their random streams. */
  readonly name: string;
  /** Absent where there is only ever a user's file. */
  readonly program?: Program<Settings>;
  /** Undefined for a node that does not run it. */
  deploy(node: NodePlan, plan: Plan): Deployment<Settings> | undefined;
}

interface AppConfig {
  readonly settings: unknown;
  readonly program: CompiledProgram | undefined;
  /** A submission, whose files are confined to a folder, also has budgets for the whole run. */
  readonly marked: boolean;
}

interface AppDaemon extends Daemon<AppConfig> {
  readonly process: Process;
  readonly builtIn: boolean;
}

/** A program that starts at each boot, and again when `set` changes its settings. List it in `protocols`. */
export interface App extends PlannedProtocol<AppConfig, AppDaemon> {
  readonly name: string;
  /** Undefined on a node that has crashed or does not run it. */
  on(node: LiveNode): Process | undefined;
  /** Calls a method of a node's program. A HostError fails the step. */
  call<Result>(node: LiveNode, method: string, ...args: unknown[]): Promise<Result>;
  /** For a command's `unavailable`. */
  readonly missingOn: (node: LiveNode) => string | undefined;
  /** The same for a command that needs the built-in program's methods, which a user's file may lack. */
  readonly builtInMissingOn: (node: LiveNode) => string | undefined;
}

export function app<Settings>(spec: AppSpec<Settings>): App {
  const { name } = spec;
  const self: App = {
    name,
    configure(node, plan) {
      const deployment = spec.deploy(node, plan);
      if (!deployment) return undefined;
      const { settings, file } = deployment;
      const program = file === undefined ? undefined : programIn(plan.files, file);
      return { settings, program, marked: plan.files.root !== undefined };
    },
    check(plan) {
      for (const node of plan.nodes.values()) self.configure(node, plan);
    },
    start({ machine, scope }, { settings, program, marked }) {
      const launcher = program ? sandboxed({ program, machine, marked }) : native(spec.program as Program);
      return { process: new Process(machine, scope, name, launcher, settings), builtIn: !program };
    },
    on: (node) => node.daemon(self)?.process,
    call: <Result>(node: LiveNode, method: string, ...args: unknown[]) =>
      self
        .on(node)!
        .call<Result>(method, ...args)
        .catch(failStep),
    missingOn: (node) => (self.on(node) ? undefined : `does not run ${name}`),
    builtInMissingOn: (node) =>
      self.missingOn(node) ?? (node.daemon(self)!.builtIn ? undefined : `runs its own program as ${name}`),
  };
  return self;
}

/** The `members` of a system: one or more nodes, each once. */
export function members(): Field<string[]> {
  return listOf(nodeName()).refine((names) => names.length > 0 && new Set(names).size === names.length, {
    error: 'expected a list of one or more nodes, each once',
  });
}

/** The `program` key: a user's file, which takes a built-in program's place. */
export function programFile(): Field<string | undefined> {
  return text().optional();
}

/** For `catch`, on a call to a program: a HostError fails the step, with its message. */
export function failStep(error: unknown): never {
  throw error instanceof HostError ? new StepError(error.message) : error;
}

/** Runs a client on the command's node for as long as the command lasts. A HostError fails the step. */
export async function runClient<Result>(
  { node, scope }: Pick<NodeContext, 'node' | 'scope'>,
  name: string,
  client: (host: Host) => Promise<Result>,
): Promise<Result> {
  const program: Program = (host) => ({ run: () => client(host) });
  return new Process(node.machine, scope, name, native(program)).call<Result>('run').catch(failStep);
}

/** What a method that only looks gives. Undefined if the program is not running, or is a user's and lacks it. */
export function lookAt<Result>(
  app: App,
  node: LiveNode,
  method: string,
  ...args: unknown[]
): Result | undefined {
  try {
    return app.on(node)?.inspect<Result>(method, ...args);
  } catch (error) {
    return ignoreHostError(error);
  }
}

/** A program's answer, or null if it has none in time. */
export function callWithin<Value>(
  scope: Scope,
  limit: Nanos,
  call: Promise<Value>,
): Promise<{ value: Value } | null> {
  const wait = scope.child();
  const answers = [call.then((value) => ({ value })), wait.sleep(limit).then(() => null)];
  return Promise.race(answers).finally(() => wait.close());
}

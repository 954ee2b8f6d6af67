import type { Scope } from '../sim/scope.ts';
import type { Work } from '../sim/work.ts';
import type { Kernel } from '../stack/kernel.ts';
import type { Address, Family } from '../wire/address.ts';
import type { Origin } from './config.ts';
import type { Field } from './fields.ts';
import type { Plan } from './plan.ts';
import type { LiveNode, World } from './world.ts';

/** A step could not do its work. Its message is for the user. */
export class StepError extends Error {}

/** A step failed, but has a result to show all the same. */
export class StepFailure extends StepError {
  constructor(
    message: string,
    readonly result: unknown,
    /** The line of the message that tells of something that hoplab did not do, where Linux would have. */
    readonly notDone?: string,
  ) {
    super(message);
  }
}

/** A command's arguments, by their names in its usage: `TARGET`, `-c`, `@SERVER`, `+tcp`, `down|up`. */
export interface Arguments {
  has(name: string): boolean;
  /** An argument that the usage requires. */
  text(name: string): string;
  optional(name: string): string | undefined;
  /** The words of `NAME...`, or the values of a repeated option. */
  list(name: string): string[];
  /** The argument, read by a field; one that does not fit is a StepError. */
  read<Value>(name: string, field: Field<Value>): Value | undefined;
}

/** Reads some of a command's words by a field. What does not fit is a StepError. */
export function readWords<Value>(field: Field<Value>, words: string | readonly string[], prefix = ''): Value {
  const parsed = field.safeParse(words);
  if (!parsed.success) throw new StepError(prefix + parsed.error.issues[0].message);
  return parsed.data;
}

/** The family that `-4` or `-6` asks for. */
export function familyIn(args: Pick<Arguments, 'has'>): Family | undefined {
  return args.has('-6') ? 6 : args.has('-4') ? 4 : undefined;
}

export interface LabContext {
  readonly world: World;
  readonly args: Arguments;
  /** This step, as the origin of what it configures. */
  readonly origin: Origin;
  /** Closes when the command ends. Its timers, sockets and sleeps belong here. */
  readonly scope: Scope;
}

/** A crash of the node closes the scope, and fails the step. */
export interface NodeContext extends LabContext {
  readonly node: LiveNode;
  readonly kernel: Kernel;
  /** The address of a node's name, a DNS name or a written address. */
  readonly resolve: (target: string, family?: Family) => Promise<Address>;
}

interface CommandSpec<Context, Result> {
  /**
   * Its grammar, which also serves for help and completion. Lower-case words are keywords, `a|b` a choice of
   * them, `NAME` a value and `NAME...` one or more; `[...]` is optional. Options go anywhere after the first
   * word: `[-u]`, `[-c N]`, `[--seed N]`, `[+tcp]`, `[@SERVER]`.
   *
   * One that starts with `show` only looks: it is synchronous, and changes nothing.
   */
  readonly usage: string;
  readonly summary: string;
  /** A whole step, for `help`. A command that needs nothing but its keywords may leave it out. */
  readonly example?: string;
  /** Returns plain data, which feeds the text, `--json`, `expect`, the grader and the dashboard. */
  run(context: Context): Result | Promise<Result>;
  /** The result as text, where a plain table would not do. The dashboard does `Work` in slices. */
  format?(result: Result): string | Work<string>;
  /** Why the result falls short, such as a checker's verdict. It fails a step that has no `expect`. */
  shortfall?(result: Result): string | undefined;
}

export interface LabCommand<Result = unknown> extends CommandSpec<LabContext, Result> {
  readonly on: 'lab';
  /** Throws the StepError that `run` is bound to, if the plan shows one, so that `validate` can warn of it. */
  rehearse?(args: Arguments, plan: Plan): unknown;
}

export interface NodeCommand<Result = unknown> extends CommandSpec<NodeContext, Result> {
  readonly on: 'node';
  /** Why the node cannot run it, as in "does not run OSPF". A glob skips such nodes, as does the dashboard. */
  unavailable?(node: LiveNode): string | undefined;
  /** Its exit status in a node's shell, where a result is not always a success. */
  exitStatus?(result: Result): number;
}

export type Command = LabCommand | NodeCommand;

export function labCommand<Result>(spec: Omit<LabCommand<Result>, 'on'>): LabCommand<Result> {
  return { on: 'lab', ...spec };
}

export function nodeCommand<Result>(spec: Omit<NodeCommand<Result>, 'on'>): NodeCommand<Result> {
  return { on: 'node', ...spec };
}

/** What one step gave on one node. Its enumerable keys are a line of `run --json`. */
export interface StepResult {
  /** When it ended, in virtual seconds. */
  readonly time: number;
  /** Null for a lab command. */
  readonly node: string | null;
  /** As it was written, without the node. */
  readonly command: string;
  readonly ok: boolean;
  readonly result: unknown;
  /** Why it is not ok. */
  readonly error?: string;
  /** As a `StepFailure` has it. It is not enumerable. */
  readonly notDone?: string;
  /** The result, as text that is safe to print. */
  text(): string;
  /** The same, as work that can be done in slices. */
  writing(): Work<string>;
}

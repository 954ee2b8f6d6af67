import {
  type LabContext,
  type NodeCommand,
  type NodeContext,
  StepError,
  StepFailure,
  type StepResult,
} from '../feature/command.ts';
import type { Origin } from '../feature/config.ts';
import type { StepPlan } from '../feature/plan.ts';
import type { LiveNode, ProgramResult, World } from '../feature/world.ts';
import type { Scope } from '../sim/scope.ts';
import { Signal } from '../sim/signal.ts';
import { MILLISECOND, type Nanos, SECOND } from '../sim/time.ts';
import { messageOf } from '../text/words.ts';
import { resultShape } from './expect/declared.ts';
import { ANYTHING } from './expect/shape.ts';
import { nameOf, onlyLooks } from './language/grammar.ts';
import { type Language, languageOf } from './language/language.ts';
import { type Invocation, namedNodes, parseCommand, parseStep, UsageError } from './language/parse.ts';
import { judge, type Outcome } from './results.ts';

/** `within` tries about this often, but at most every 10 ms and at least every second. */
const TRIES_WITHIN = 100;

function allOk(results: readonly StepResult[]): boolean {
  return results.every(({ ok }) => ok);
}

function isTimed(step: StepPlan): boolean {
  return step.startAt !== undefined;
}

/** Asked just before a step of a script begins. A step that it gives runs first. */
export type CutIn = (next: StepPlan) => StepPlan | undefined;

/** Runs steps on virtual time: parses them, spreads them over nodes, judges them and keeps the background jobs. */
export class StepRunner {
  private readonly language: Language;
  /** A step that the user gave has ended on a node. */
  readonly finished = new Signal<[StepResult, StepPlan]>();
  /** When a command last did more than look or wait. */
  disturbedAt: Nanos = 0;
  /** The nodes on which a command is running, once for each. */
  readonly busy: string[] = [];
  private readonly jobs = new Set<Promise<unknown>>();
  /** Owns the commands that are running. */
  private running: Scope;
  /** Owns the pauses before steps, and between their tries. */
  private agenda: Scope;

  constructor(private readonly world: World) {
    this.language = languageOf(world.features);
    this.running = world.scope.child();
    this.agenda = world.scope.child();
  }

  /** Advances virtual time until the work is done. Only one caller drives at a time. */
  async drive<Result>(work: Promise<Result>): Promise<Result> {
    let done = false;
    const settled = (): void => void (done = true);
    work.then(settled, settled);
    for (;;) {
      await this.world.sim.run({ done: () => done });
      if (done) return work;
      // No event is left, so whatever still waits would wait for ever.
      this.interrupt();
    }
  }

  /** Fails every command that is running, in the background too. */
  interrupt(): void {
    const interrupted = this.running;
    this.running = this.world.scope.child();
    interrupted.close();
  }

  /** Interrupts, and abandons the script too: no step that was given so far will begin or be tried again. */
  halt(): void {
    this.agenda.close();
    this.agenda = this.world.scope.child();
    this.interrupt();
  }

  /** Runs steps one after another, then waits for their jobs. Returns all results, as they came. */
  async script(steps: readonly StepPlan[], cutIn?: CutIn): Promise<StepResult[]> {
    const results: StepResult[] = [];
    const scope = this.world.scope.child();
    this.finished.on(scope, (result) => results.push(result));
    const { agenda } = this;
    const timed = steps.filter(isTimed).map((step) => this.start(step, agenda));
    for (const step of steps) if (!isTimed(step)) await this.start(step, agenda, cutIn);
    await Promise.all(timed);
    await this.jobsEnded();
    scope.close();
    return results;
  }

  /**
   * Begins one of the user's steps, unless `owner` closes first. One in the background resolves at once, with no
   * results.
   */
  async start(step: StepPlan, owner = this.agenda, cutIn?: CutIn): Promise<StepResult[]> {
    // What the step before has set off at this instant comes first.
    const withdraw = await owner.wait<() => void>((resolve) => {
      const timer = owner.after('step', (step.startAt ?? 0) - owner.sim.now, () => resolve(release));
      const release = owner.onClose(() => timer.stop());
    });
    withdraw();
    const other = cutIn?.(step);
    if (!other) return this.begin(step);
    await this.begin(other);
    return this.start(step, owner, cutIn);
  }

  private async begin(step: StepPlan): Promise<StepResult[]> {
    const work = this.perform(step).then((results) => {
      for (const result of results) this.finished.emit(result, step);
      return results;
    });
    if (!step.line.trimEnd().endsWith('&')) return work;
    const job = work.finally(() => this.jobs.delete(job));
    this.jobs.add(job);
    return [];
  }

  get hasJobs(): boolean {
    return this.jobs.size > 0;
  }

  async jobsEnded(): Promise<void> {
    while (this.jobs.size > 0) await Promise.all(this.jobs);
  }

  /** Runs a step to its end, and tells no one. */
  async perform(step: StepPlan): Promise<StepResult[]> {
    const { sim } = this.world;
    const { agenda } = this;
    const within = step.within ?? 0;
    const deadline = sim.now + within;
    const pause = Math.min(SECOND, Math.max(10 * MILLISECOND, within / TRIES_WITHIN));
    for (;;) {
      const results = await this.attempt(step);
      if (allOk(results) || sim.now >= deadline) return results;
      await agenda.sleep(Math.min(pause, deadline - sim.now));
    }
  }

  /** Runs a `show` command at once, and leaves no mark on the run. */
  look(line: string): StepResult[] {
    const invocation = parseStep(line, this.language);
    const { command, args } = invocation;
    if (!onlyLooks(command)) throw new StepError(`\`${nameOf(command)}\` does more than look`);
    const { world } = this;
    const scope = world.scope.child();
    const results = this.nodesOf(invocation).map((node) => {
      const outcome = { time: world.sim.now, node: node?.name ?? null, command };
      try {
        const context = { world, args, scope, origin: { step: line, time: world.sim.now } };
        return {
          ...outcome,
          result: command.on === 'lab' ? command.run(context) : runOn(node!, command, context),
        };
      } catch (error) {
        return { ...outcome, error: messageOf(error) };
      }
    });
    scope.close();
    return results.map((outcome) => judge(outcome, invocation.line.command));
  }

  async runAsProgram(
    node: LiveNode,
    texts: readonly string[],
    scope: Scope,
    origin: Origin,
  ): Promise<ProgramResult> {
    const { world } = this;
    const words = texts.map((text) => ({ text, quoted: false }));
    const line = { target: node.name, command: texts.join(' '), words, background: false };
    try {
      const { command, args } = parseCommand(line, this.language.commands) as Invocation & {
        command: NodeCommand;
      };
      const result = await runOn(node, command, { world, args, scope, origin });
      const judged = judge({ time: world.sim.now, node: node.name, command, result }, line.command);
      return { text: judged.text(), status: command.exitStatus?.(result) ?? Number(!judged.ok) };
    } catch (error) {
      const unknownOption = error instanceof UsageError ? error.unknownOption : undefined;
      return { text: '', status: 2, error: messageOf(error), unknownOption };
    }
  }

  /** A line such as `cat FILE` is the shell's, unless one of its nodes has the command of that name. */
  private meantBy(invocation: Invocation): Invocation {
    const { line, command, otherwise } = invocation;
    if (!otherwise || command.on === 'lab') return invocation;
    const isOwn = this.world.nodesNamed(line.target!).some((node) => !command.unavailable?.(node));
    return isOwn ? invocation : otherwise;
  }

  private async attempt(step: StepPlan): Promise<StepResult[]> {
    let written = step.line.trim();
    let outcomes: Outcome[];
    let target: string | undefined;
    let shape = ANYTHING;
    try {
      const invocation = this.meantBy(parseStep(step.line, this.language));
      ({ command: written, target } = invocation.line);
      if (step.expect !== undefined) shape = resultShape(invocation, this.language);
      outcomes = await Promise.all(this.nodesOf(invocation).map((node) => this.execute(invocation, node)));
    } catch (error) {
      outcomes = [{ time: this.world.sim.now, node: target ?? null, error: messageOf(error) }];
    }
    const expectation = step.expect === undefined ? undefined : { expected: step.expect, shape };
    return outcomes.map((outcome) => judge(outcome, written, expectation));
  }

  /** A glob skips the nodes that cannot run the command, but a name never does. A lab command runs once, on no node. */
  private nodesOf({ line: { target }, command }: Invocation): (LiveNode | undefined)[] {
    if (command.on === 'lab' || target === undefined) return [undefined];
    const named = namedNodes(target, this.world.nodes).map((name) => this.world.node(name));
    const spelledOut = new Set(target.split(','));
    const able = named.filter((node) => spelledOut.has(node.name) || obstacle(node, command) === undefined);
    if (able.length === 0)
      throw new StepError(`no node of \`${target}\` can run it: ${obstacle(named[0], command)}`);
    return able;
  }

  private async execute({ command, args, line }: Invocation, node: LiveNode | undefined): Promise<Outcome> {
    const { world } = this;
    const disturbs = !onlyLooks(command) && !command.usage.startsWith('wait');
    const scope = this.running.child();
    const release = node?.kernel?.scope.onClose(() => scope.close());
    const ended = (fields: Partial<Outcome>): Outcome => ({
      time: world.sim.now,
      node: node?.name ?? null,
      command,
      ...fields,
    });
    if (disturbs) this.disturbedAt = world.sim.now;
    if (node) this.busy.push(node.name);
    try {
      const context = { world, args, scope, origin: { step: line.command, time: world.sim.now } };
      const work = command.on === 'lab' ? command.run(context) : runOn(node!, command, context);
      return ended({
        result: await (work instanceof Promise ? Promise.race([work, cutShort(work, scope, node)]) : work),
      });
    } catch (error) {
      return ended({
        error: messageOf(error),
        ...(error instanceof StepFailure && { result: error.result, notDone: error.notDone }),
      });
    } finally {
      if (node) this.busy.splice(this.busy.lastIndexOf(node.name), 1);
      release?.();
      scope.close();
    }
  }
}

function obstacle(node: LiveNode, command: NodeCommand): string | undefined {
  const reason = node.kernel ? command.unavailable?.(node) : 'has crashed';
  return reason && `${node.name} ${reason}`;
}

function runOn(node: LiveNode, command: NodeCommand, context: LabContext): unknown {
  const reason = obstacle(node, command);
  if (reason !== undefined) throw new StepError(reason);
  const resolve: NodeContext['resolve'] = (target, family) => node.machine.names.resolve(target, family);
  return command.run({ node, kernel: node.kernel!, resolve, ...context });
}

/** Rejects if the scope closes before the work has ended. */
function cutShort(work: Promise<unknown>, scope: Scope, node: LiveNode | undefined): Promise<never> {
  const kernel = node?.kernel;
  return new Promise((_, reject) => {
    const withdraw = scope.onClose(() => {
      scope.sim.yieldToPromises();
      reject(new StepError(kernel?.scope.open === false ? `${kernel.name} crashed` : 'it was cut short'));
    });
    work.then(withdraw, withdraw);
  });
}

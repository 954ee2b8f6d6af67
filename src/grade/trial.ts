// One run of one check: one seed, and at most one fault, on a network that has just been switched on.
import type { StepResult } from '../feature/command.ts';
import type { Feature } from '../feature/feature.ts';
import type { Plan, StepPlan } from '../feature/plan.ts';
import { mismatch } from '../lab/expect/mismatch.ts';
import { Lab } from '../lab/lab.ts';
import { splitTarget } from '../lab/language/words.ts';
import { lineOf } from '../lab/results.ts';
import { scriptItem } from '../lab/saved.ts';
import { LimitError } from '../sim/simulator.ts';
import { SECOND } from '../sim/time.ts';
import type { Check } from './checks.ts';
import { evidenceFor, explanation, programOutput } from './evidence.ts';
import type { Files } from './folders.ts';
import { type Shortfall, sum } from './marks.ts';
import { isAtRest, isOnlyLooking, type Prepared, type Recipe, type SpareLab } from './spare-lab.ts';
import { wordMismatch } from './wording.ts';

interface TrialOutcome {
  readonly failure?: Shortfall;
  /** Of the last step. */
  readonly result?: unknown;
}

const WAIT_FOR_JOBS: StepPlan = { line: 'wait jobs' };

function excessOf(what: string, count: number, most = Infinity): string | undefined {
  return count > most ? `expected at most ${most} ${what}, got ${count}` : undefined;
}

function withEvidence(shortfall: Shortfall, evidence: string): Shortfall {
  return { ...shortfall, evidence: [evidence, shortfall.evidence].filter(Boolean).join('\n') };
}

/** What a trial runs, and with what. */
interface Circumstances {
  readonly plan: Plan;
  readonly seed: number;
  readonly fault: readonly StepPlan[];
  /** What the student can read. */
  readonly files: Files;
  readonly spare: SpareLab;
  /** What runs its real processes, if it has any. */
  readonly native?: Feature;
}

export class Trial {
  private readonly lab: Lab;
  private readonly recipe: Recipe;
  /** Set once the set-up has run, if another check could go on from there. */
  private prepared: Prepared | undefined;
  /** The steps so far, as `-c` would take them. */
  private readonly lines: string[];
  private failed: { result: StepResult; step: StepPlan } | undefined;

  constructor(
    private readonly check: Check,
    private readonly circumstances: Circumstances,
  ) {
    const { plan, seed, spare, native } = circumstances;
    this.recipe = { plan, seed, budget: check.budget, setup: check.setup };
    this.prepared = spare.take(this.recipe);
    this.lines = [...(this.prepared?.lines ?? [])];
    this.lab =
      this.prepared?.lab ??
      new Lab(plan, { seed, writeFiles: false, root: plan.files.root, features: native && [native] });
    const { sim } = this.lab.world;
    sim.maxEvents = check.budget;
    // Other checks' looks do not count against this one's budget.
    if (this.prepared) sim.events = this.prepared.events;
  }

  async run(): Promise<TrialOutcome> {
    const { lab } = this;
    const listening = lab.world.scope.child();
    lab.onResult((result, step) => {
      if (!result.ok) this.failed ??= { result, step };
    }, listening);
    let untouched: Prepared | undefined;
    try {
      this.prepared ??= await this.prepare();
      const outcome = await this.play();
      if (isOnlyLooking(this.check)) untouched = this.prepared;
      return outcome;
    } catch (error) {
      if (!(error instanceof LimitError)) throw error;
      return { failure: this.programFailure() ?? this.shortfall(`the run was stopped: ${error.message}`) };
    } finally {
      listening.close();
      if (untouched) this.circumstances.spare.keep(this.recipe, untouched);
      else lab.close();
    }
  }

  private async prepare(): Promise<Prepared | undefined> {
    const { lab, check } = this;
    await this.perform(check.setup);
    if (this.failed || this.circumstances.native || !isAtRest(lab)) return undefined;
    return { lab, lines: [...this.lines], events: lab.stats.events };
  }

  private async play(): Promise<TrialOutcome> {
    const { setup, steps, maxFrames, maxMessages } = this.check;
    const { fault } = this.circumstances;
    await this.perform(fault);
    const before = this.traffic();
    const result = await this.perform(steps);
    if ([...setup, ...fault, ...steps].some(({ line }) => line.endsWith('&')))
      await this.perform([WAIT_FOR_JOBS]);
    const failure = this.programFailure() ?? (await this.stepFailure());
    if (failure) return { failure };
    const after = this.traffic();
    const excess =
      excessOf('messages', after.messages - before.messages, maxMessages) ??
      excessOf('frames', after.frames - before.frames, maxFrames);
    if (excess === undefined) return { result };
    const shortfall = this.shortfall(excess);
    return { failure: withEvidence(shortfall, await explanation(this.lab, this.check.explain)) };
  }

  private traffic(): { frames: number; messages: number } {
    const { stats, world } = this.lab;
    return {
      frames: stats.frames,
      messages: sum([...world.nodes.values()].map(({ machine }) => machine.sends)),
    };
  }

  /** Stops at the first failure. */
  private async perform(steps: readonly StepPlan[]): Promise<unknown> {
    const { lab, lines } = this;
    let results: StepResult[] = [];
    for (const step of steps) {
      if (this.failed || lab.failures.length > 0) break;
      // How often a step is tried again depends on its `expect`, so a replay needs all of it.
      lines.push(step.within ? JSON.stringify(scriptItem(step)) : step.line);
      const began = lab.world.sim.now;
      results = await lab.run(step);
      // But looking leaves no mark on a run, so waiting as long does as well, and gives no answer away.
      if (step.within && /^show .*[^&]$/.test(splitTarget(step.line).command))
        lines.splice(-1, 1, `wait ${(lab.world.sim.now - began) / SECOND}s`, step.line);
    }
    return results[0]?.result;
  }

  /** A program that threw is the cause of whatever else went wrong. */
  private programFailure(): Shortfall | undefined {
    const [first] = this.lab.failures;
    return first && this.shortfall(`${first.node}: ${first.message}`, first.time, first.node);
  }

  private async stepFailure(): Promise<Shortfall | undefined> {
    if (!this.failed) return undefined;
    const { result, step } = this.failed;
    const shortfall = this.shortfall(this.reason(result, step), result.time, result.node ?? undefined);
    const evidence = await evidenceFor(this.lab, result, this.check);
    return { ...withEvidence(shortfall, evidence), step: lineOf(result) };
  }

  private reason({ command, result, error = 'it failed' }: StepResult, { expect }: StepPlan): string {
    const fault = expect === undefined ? undefined : mismatch(expect, result);
    if (fault === undefined || !error.includes(fault)) return error;
    const { title, hint = '' } = this.check;
    const words = wordMismatch(expect, result, {
      command,
      task: `${title} ${hint}`,
      files: [...this.circumstances.files.values()],
    });
    return error.replace(fault, () => words);
  }

  private shortfall(message: string, time = this.lab.stats.virtualSeconds, node?: string): Shortfall {
    const { seed, native } = this.circumstances;
    const fault = this.circumstances.fault.map(({ line }) => line).join(', ');
    return {
      message,
      evidence: programOutput(this.lab),
      ...(fault !== '' && { fault }),
      // A run with real processes does not repeat.
      moment: native
        ? undefined
        : { topology: this.check.topology, seed, time, steps: [...this.lines], node },
    };
  }
}

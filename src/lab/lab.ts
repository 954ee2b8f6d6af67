import { readKatharaLab } from '../dialects/kathara/document.ts';
import { StepError, type StepResult } from '../feature/command.ts';
import { checkCue } from '../feature/cue.ts';
import type { Feature } from '../feature/feature.ts';
import type { Plan, StepPlan } from '../feature/plan.ts';
import type { World } from '../feature/world.ts';
import type { Program } from '../host/guest/start.ts';
import { native, Process } from '../host/process.ts';
import type { Scope } from '../sim/scope.ts';
import type { RunOptions } from '../sim/simulator.ts';
import { SECOND } from '../sim/time.ts';
import { describeEvent } from '../sim/trace.ts';
import { atOnce, type Work } from '../sim/work.ts';
import { messageOf } from '../text/words.ts';
import { loadPlan, type LoadOptions, parsePlan } from '../topology/load.ts';
import { Emulation } from './emulation.ts';
import { declareBuiltIn, resultShape } from './expect/declared.ts';
import { expectFlaw } from './expect/flaws.ts';
import { FEATURES } from './features.ts';
import { languageOf } from './language/language.ts';
import { namedNodes, parseStep } from './language/parse.ts';
import { splitTarget } from './language/words.ts';
import type { CutIn } from './steps.ts';

declareBuiltIn(FEATURES.flatMap((feature) => feature.commands ?? []));

/** A line of the command language, or one with `expect` and `within`. */
export type Step = string | StepPlan;

export interface LabOptions {
  /** Takes the place of the file's seed. */
  readonly seed?: number;
  /** Features of your own, beside the built-in ones. */
  readonly features?: readonly Feature[];
  /** A folder that the files which the topology names may not leave. */
  readonly root?: string;
  /** False makes steps such as `save` write nothing. A function is asked each time. */
  readonly writeFiles?: boolean | (() => boolean);
  /** Called before any node has power, to listen from the first frame on. */
  readonly watch?: (world: World) => void;
}

/** Something that fails a run although no step asked about it, such as a program that throws. */
export interface Failure {
  /** In virtual seconds. */
  readonly time: number;
  readonly node: string;
  readonly message: string;
}

export interface Stats {
  readonly events: number;
  readonly frames: number;
  readonly virtualSeconds: number;
}

function faultOf(action: () => void): string | undefined {
  try {
    action();
    return undefined;
  } catch (error) {
    return messageOf(error);
  }
}

/** Without any of the user's it is always one array, so that what is worked out from it is kept between labs. */
function featuresOf({ features = [] }: LabOptions): readonly Feature[] {
  return features.length > 0 ? [...FEATURES, ...features] : FEATURES;
}

/** How topologies are loaded for a lab: with its features, and with each step of the script checked. */
export function loadOptions(
  options: LabOptions = {},
): Required<Pick<LoadOptions, 'checkStep'>> & LoadOptions {
  const features = featuresOf(options);
  const language = languageOf(features);
  const overlays = features.flatMap((feature) => feature.overlays ?? []);
  const checkStep = (step: StepPlan, nodes: ReadonlySet<string>): string | undefined =>
    faultOf(() => {
      const invocation = parseStep(step.line, language);
      const { target } = invocation.line;
      if (target !== undefined) namedNodes(target, nodes);
      if (step.view !== undefined) checkCue(step.view, overlays, nodes);
      const flaw = step.expect !== undefined && expectFlaw(step.expect, resultShape(invocation, language));
      if (flaw) throw new StepError(flaw);
    });
  const doubtStep = (step: StepPlan, plan: Plan): string | undefined =>
    faultOf(() => {
      if (step.expect !== undefined || splitTarget(step.line).target !== undefined) return;
      const { command, args } = parseStep(step.line, language);
      if (command.on === 'lab') command.rehearse?.(args, plan);
    });
  return { features, checkStep, doubtStep, root: options.root, readForeign: readKatharaLab };
}

function planOf(step: Step): StepPlan {
  return typeof step === 'string' ? { line: step } : step;
}

/** A running topology, and the steps that drive it. */
export class Lab {
  readonly failures: Failure[] = [];
  private readonly emulation: Emulation;
  private readonly script: readonly StepPlan[];
  private turn: Promise<unknown> = Promise.resolve();

  /** From a file, a Kathará lab, or a bundled topology's name. Throws an InputError that has every problem. */
  static load(fileOrName: string, options: LabOptions = {}): Lab {
    return new Lab(loadPlan(fileOrName, loadOptions(options)), options);
  }

  /** From YAML text. Other files are found from the folder of `file`. */
  static parse(yaml: string, options: LabOptions & { readonly file?: string } = {}): Lab {
    return new Lab(parsePlan(yaml, options.file ?? 'topology.yaml', loadOptions(options)), options);
  }

  /** As the constructor, as work that can be done in slices. */
  static *building(plan: Plan, options: LabOptions = {}): Work<Lab> {
    let building!: Work;
    const lab = new Lab(plan, options, (work) => void (building = work));
    yield* building;
    return lab;
  }

  constructor(plan: Plan, options: LabOptions = {}, build: (work: Work) => void = atOnce) {
    this.script = plan.script;
    this.emulation = new Emulation(plan, { ...options, features: featuresOf(options) });
    this.onFailure((failure) => this.failures.push(failure));
    build(this.emulation.build(options.watch));
  }

  /** The nodes, the segments, the clock and the trace. */
  get world(): World {
    return this.emulation;
  }

  get stats(): Stats {
    const { sim, network } = this.emulation;
    return { events: sim.events, frames: network.frames, virtualSeconds: sim.now / SECOND };
  }

  /** Runs steps one after another, advancing virtual time. A step gives one result for each of its nodes. */
  run(...steps: Step[]): Promise<StepResult[]> {
    return this.inTurn(async () => {
      const results: StepResult[][] = [];
      for (const step of steps) results.push(await this.emulation.steps.drive(this.start(step)));
      return results.flat();
    });
  }

  /** Runs the file's script, or these steps, and waits for the background jobs. */
  runScript(steps?: readonly Step[]): Promise<StepResult[]> {
    return this.inTurn(() => this.emulation.steps.drive(this.startScript(steps)));
  }

  /** Runs one step and returns its result, or throws if it is not ok. */
  async result<Result = unknown>(step: Step): Promise<Result> {
    const results = await this.run(step);
    const failed = results.find(({ ok }) => !ok);
    if (failed) throw new Error(`${planOf(step).line}: ${failed.error}`);
    return results[0]?.result as Result;
  }

  /** Runs a `show` command now. It takes no time and leaves no mark on the run. Throws if it cannot be parsed. */
  look(line: string): StepResult[] {
    return this.emulation.steps.look(line);
  }

  /** Begins a step, for a caller that moves time itself with `advance`. Closing `owner` first withdraws it. */
  start(step: Step, owner?: Scope): Promise<StepResult[]> {
    return this.emulation.steps.start(planOf(step), owner);
  }

  /** As `start`, for a whole script. */
  startScript(steps: readonly Step[] = this.script, cutIn?: CutIn): Promise<StepResult[]> {
    return this.emulation.steps.script(steps.map(planOf), cutIn);
  }

  advance(options: RunOptions): Promise<void> {
    return this.inTurn(() => this.emulation.sim.run(options));
  }

  /** Runs a program natively on a node, until it crashes. Its methods are reached through the process. */
  spawn<Settings>(node: string, program: Program<Settings>, settings?: Settings, name = 'program'): Process {
    const { machine, kernel } = this.emulation.node(node);
    if (!kernel) throw new StepError(`${node} has crashed`);
    return new Process(machine, kernel.scope, name, native(program as Program), settings);
  }

  /** Fails the steps that are running, in the background too. */
  interrupt(): void {
    this.emulation.steps.interrupt();
  }

  /** As `interrupt`, and the rest of the script is abandoned. */
  halt(): void {
    this.emulation.steps.halt();
  }

  /** Hears of each result as its step ends, also in the background, for as long as the scope is open. */
  onResult(listener: (result: StepResult, step: StepPlan) => void, scope = this.emulation.scope): void {
    this.emulation.steps.finished.on(scope, listener);
  }

  onFailure(listener: (failure: Failure) => void): void {
    const { sim, scope } = this.emulation;
    sim.trace.failed.on(scope, (event) => {
      listener({ time: event.time / SECOND, node: event.place, message: describeEvent(event) });
    });
  }

  close(): void {
    atOnce(this.closing());
  }

  /** As `close`, as work that can be done in slices. */
  closing(): Work {
    return this.emulation.dismantle();
  }

  /** Time has one driver, so calls that overlap take turns. */
  private inTurn<Result>(work: () => Promise<Result>): Promise<Result> {
    const result = this.turn.then(work);
    this.turn = Promise.allSettled([result]);
    return result;
  }
}

import type { Command, StepResult } from '../feature/command.ts';
import { withValue } from '../feature/document.ts';
import type { Plan, StepPlan } from '../feature/plan.ts';
import type { Scope } from '../sim/scope.ts';
import { MICROSECOND, type Nanos } from '../sim/time.ts';
import type { Work } from '../sim/work.ts';
import { toYaml } from '../topology/running.ts';
import { Lab, type LabOptions } from './lab.ts';
import { onlyLooks, onlySaves } from './language/grammar.ts';
import { languageOf } from './language/language.ts';
import { parseStep } from './language/parse.ts';
import { withoutOption } from './language/words.ts';
import { relocated, scriptItems } from './saved.ts';

/** A point in a run. Many events may share a time; without `events`, it is the point after the last of them. */
export interface Moment {
  readonly time: Nanos;
  readonly events?: number;
}

type TypedStep = StepPlan & { readonly startAt: Nanos };

const CONVERGE = 'wait converged';

/** A step that `Session.converge` has put into the script. */
interface Inserted extends StepPlan {
  readonly inserted: true;
}

/** Another version of a script, with the steps that were put into the old one at the same places. */
export function withInsertions(script: readonly StepPlan[], old: readonly StepPlan[]): StepPlan[] {
  const merged = [...script];
  for (const [index, step] of old.entries()) if ('inserted' in step) merged.splice(index, 0, step);
  return merged;
}

/** All that it takes to have the same run again. */
export interface Recording {
  readonly plan: Plan;
  readonly seed: number;
  readonly script: readonly StepPlan[];
  readonly typed: readonly TypedStep[];
}

interface SessionOptions extends Pick<LabOptions, 'features' | 'watch'> {
  /** Up to this time the run has happened before, so steps such as `save` write nothing. */
  readonly repeatsUntil?: Nanos;
}

/** Gives no results once `abandoned` says so. */
export type Prober = (line: string, abandoned: () => boolean) => Promise<StepResult[]>;

/** Some events take a millisecond, and someone may be waiting at the keyboard. */
const EVENTS_PER_TURN = 6;

/** A lab whose script plays while steps are typed into it, and which can be replayed to any moment. */
export class Session {
  private typed: readonly TypedStep[];
  private script: readonly StepPlan[];
  /** The script's step that began last, and one that is to go ahead of its next. */
  private begun: StepPlan | undefined;
  private waiting: StepPlan | undefined;
  private readonly ended = new WeakSet<StepPlan>();
  private repeatsUntil: Nanos;
  /** Owns the recorded steps that have yet to come round again. */
  private readonly future: Scope;

  static *opening(origin: Recording, options: SessionOptions = {}): Work<Session> {
    const { features, watch } = options;
    const writeFiles = (): boolean => session.moment.time > session.repeatsUntil;
    const lab = yield* Lab.building(origin.plan, { seed: origin.seed, features, watch, writeFiles });
    const session: Session = new Session(lab, origin, options);
    return session;
  }

  private constructor(
    readonly lab: Lab,
    private readonly origin: Recording,
    private readonly options: SessionOptions,
  ) {
    this.typed = origin.typed;
    this.script = origin.script;
    this.repeatsUntil = options.repeatsUntil ?? -1;
    this.lab.world.sim.eventsPerTurn = EVENTS_PER_TURN;
    this.future = this.lab.world.scope.child();
    for (const step of origin.typed) void this.lab.start(step, this.future);
    this.lab.onResult((_, step) => this.ended.add(step));
    void this.lab.startScript(origin.script, (next) => {
      const { waiting } = this;
      [this.begun, this.waiting] = [waiting ?? next, undefined];
      return waiting;
    });
  }

  get recording(): Recording {
    return { ...this.origin, script: this.script, typed: this.typed };
  }

  get moment(): Required<Moment> {
    const { now, events } = this.lab.world.sim;
    return { time: now, events };
  }

  /** The latest time that this run, or the one that it repeats, has reached. */
  get furthest(): Nanos {
    return Math.max(this.repeatsUntil, this.moment.time);
  }

  /** Advances to the moment, or until `stop` says so. Gives whether it got there. */
  async reach({ time, events }: Moment, stop: () => boolean = () => false): Promise<boolean> {
    const { sim } = this.lab.world;
    let stopped = false;
    const done = (): boolean => (stopped = stop());
    await this.lab.advance({ until: time, untilEvent: events, done });
    if (!stopped && sim.now < time) await this.lab.advance({ until: time, done });
    return !stopped;
  }

  /**
   * Begins a step and records it. Unless it only looks, saves or waits, it takes the place of the recorded steps still
   * to come. It begins at the next whole microsecond at which nothing else happens, so that a script need not say
   * where among events it stood.
   */
  async type(line: string): Promise<{ step: TypedStep; ended: Promise<StepResult[]> }> {
    const { lab } = this;
    const { sim } = lab.world;
    const command = this.commandOf(line);
    if (!onlyLooks(command) && !onlySaves(command) && !command.usage.startsWith('wait')) {
      this.future.close();
      this.typed = this.typed.filter((step) => step.startAt <= sim.now);
      this.repeatsUntil = Math.min(this.repeatsUntil, sim.now);
    }
    let startAt = Math.floor(sim.now / MICROSECOND) * MICROSECOND;
    do {
      startAt += MICROSECOND;
      await lab.advance({ until: startAt - 1 });
    } while (sim.queue.nextTime === startAt);
    const step = { line, startAt };
    this.typed = [...this.typed, step].sort((a, b) => a.startAt - b.startAt);
    const ended = lab.start(step);
    await lab.advance({ until: startAt });
    return { step, ended };
  }

  /**
   * Has the script wait for convergence before it begins another step, and gives the step that waits. It becomes a part
   * of the script, so that a replay waits there too. Undefined if the script has no step left to hold back.
   */
  converge(): StepPlan | undefined {
    const { script, begun } = this;
    if (begun?.line === CONVERGE && !this.ended.has(begun)) return begun;
    const after = begun ? script.indexOf(begun) : -1;
    const next = script.findIndex(({ startAt }, index) => index > after && startAt === undefined);
    if (next < 0) return undefined;
    if (script[next].line === CONVERGE) return script[next];
    const step: Inserted = { line: CONVERGE, inserted: true };
    this.script = script.toSpliced(next, 0, step);
    return (this.waiting = step);
  }

  /** What runs steps in replayed copies of this moment, however far this run goes on. */
  prober(perform: <Result>(work: Work<Result>) => Promise<Result>): Prober {
    const { moment, recording } = this;
    const options = { features: this.options.features, repeatsUntil: Infinity };
    return async (line, abandoned) => {
      const copy = await perform(Session.opening(recording, options));
      try {
        return await Session.probe(copy, moment, line, abandoned);
      } finally {
        await perform(copy.lab.closing());
      }
    };
  }

  /**
   * A topology, for `file`, whose script does all that was done here and lasts at least until now. The files that
   * typed steps wrote are there already, so it does not write them again.
   */
  toTopology(file: string): string {
    const { plan, seed, script, typed } = this.recording;
    const end = { line: 'wait 0s', startAt: this.moment.time };
    const done = typed
      .filter(({ line, startAt }) => startAt <= end.startAt && !onlySaves(this.commandOf(line)))
      .map((step) => ({ ...step, line: withoutOption(step.line, '--html') }));
    const steps = [...script, ...done, end];
    const document = withValue(relocated(plan.document, plan, file), ['seed'], seed);
    return toYaml(withValue(document, ['script'], scriptItems(steps, plan)));
  }

  private commandOf(line: string): Command {
    const language = languageOf(this.lab.world.features);
    return parseStep(line, language).command;
  }

  /** Uses the copy up. From the moment on, its script and its recorded steps go no further. */
  private static async probe(
    copy: Session,
    moment: Moment,
    line: string,
    abandoned: () => boolean,
  ): Promise<StepResult[]> {
    if (!(await copy.reach(moment, abandoned))) return [];
    const { lab, future } = copy;
    future.close();
    lab.halt();
    let results: StepResult[] | undefined;
    void lab.start(line).then((all) => (results = all));
    await lab.advance({ done: () => results !== undefined || abandoned() });
    return results ?? [];
  }
}

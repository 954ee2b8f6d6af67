import { setTimeout as sleep } from 'node:timers/promises';
import { StepError, type StepResult } from '../feature/command.ts';
import type { Feature } from '../feature/feature.ts';
import type { StepPlan } from '../feature/plan.ts';
import type { World } from '../feature/world.ts';
import { isNarration, lineOf } from '../lab/results.ts';
import { type Moment, type Recording, Session } from '../lab/session.ts';
import { LimitError } from '../sim/simulator.ts';
import { fromMilliseconds, HOUR, type Nanos } from '../sim/time.ts';
import { atOnce, type Work } from '../sim/work.ts';
import { InputError } from '../text/problem.ts';
import type { Captured } from './record/packets.ts';
import { type Logged, Recorder } from './record/recorder.ts';
import { inSlices } from './slices.ts';
import { formatTime } from './widgets/theme.ts';

/** Virtual seconds in a real one. */
const SPEEDS = [0.001, 0.01, 0.1, 1, 10, 100, Infinity];
/** In real milliseconds. */
const FRAME = 50;
/** How long time runs towards a goal that may never come. */
const PATIENCE: Nanos = HOUR;

/** What time is running towards, flat out: a moment, or the first thing that one of the tests accepts. */
export interface Goal {
  /** Follows "running", as in `to the next packet`. */
  readonly label: string;
  readonly moment?: Moment;
  readonly packet?: (frame: Captured) => boolean;
  /** By the packet's ID. */
  readonly delivery?: (id: number) => boolean;
  readonly event?: (event: Logged) => boolean;
  readonly step?: (step: StepPlan) => boolean;
  /** Asking for it again, while time is on its way there, changes nothing. */
  readonly once?: boolean;
}

interface Run {
  readonly session: Session;
  readonly recorder: Recorder;
}

interface PlayerListener {
  changed(): void;
  say(text: string, isError?: boolean): void;
  fail(error: unknown): void;
}

/** A tick says that an `expect` held. Without one the step only ran, and a ping may have lost everything. */
export function signOf({ expect }: StepPlan, ok: boolean): '✓' | '•' | '✕' {
  if (!ok) return '✕';
  return expect === undefined ? '•' : '✓';
}

function summaryOf(result: StepResult, step: StepPlan): string {
  if (isNarration(result)) return result.text();
  return `${signOf(step, result.ok)} ${lineOf(result)}${result.ok ? '' : `: ${result.error}`}`;
}

/** Moves a session's time: in step with real time, flat out towards a goal, or back by replay. */
export class Player {
  session!: Session;
  recorder!: Recorder;
  playing = false;
  speed = 1;
  goal: Goal | undefined;
  /** The steps that have ended, and whether each was ok. */
  readonly ended = new Map<StepPlan, boolean>();
  failures = 0;
  /** Time that is playing pauses after a step that this accepts. */
  pausesAfter: ((step: StepPlan) => boolean) | undefined;
  private running: Promise<void> = Promise.resolve();
  closing = false;
  private readonly sideWork = new Set<Promise<unknown>>();
  private busy = false;
  private giveUpAt: Nanos = Infinity;
  /** How many more times the goal was asked for while time was on its way there. */
  private encores = 0;
  /** What must wait until time has stopped between two events. */
  private readonly errands: (() => void | Promise<void>)[] = [];

  constructor(
    recording: Recording,
    private readonly listener: PlayerListener,
    readonly features?: readonly Feature[],
  ) {
    this.adopt(atOnce(this.opening(recording)));
  }

  get world(): World {
    return this.session.lab.world;
  }

  get moving(): boolean {
    return this.playing || this.goal !== undefined;
  }

  toggle(): void {
    if (this.moving) return this.pause();
    this.playing = true;
    this.wake();
  }

  pause(): void {
    this.playing = false;
    this.goal = undefined;
  }

  changeSpeed(by: number): void {
    this.speed = SPEEDS[SPEEDS.indexOf(this.speed) + by] ?? this.speed;
  }

  /** Runs to the goal, and pauses there. Goals that are set in quick succession are reached one by one. */
  runTo(goal: Goal): void {
    this.playing = false;
    if (this.goal && this.goal.label === goal.label && !goal.moment && !goal.once) this.encores++;
    else this.encores = 0;
    this.goal = goal;
    this.giveUpAt = goal.step ? Infinity : this.world.sim.now + PATIENCE;
    this.wake();
  }

  /** Goes to any moment, and pauses there. An earlier one is reached by replay. */
  goTo({ time, events }: Moment): void {
    this.later(async () => {
      const now = this.session.moment;
      this.playing = false;
      const goal = this.headFor({ time, events });
      if (time < now.time || (events ?? Infinity) < now.events) await this.rewindFor(goal);
    });
  }

  /** Runs to a goal that has been passed, by replay. */
  replayTo(goal: Goal): void {
    this.errands.push(() => this.rewindFor(goal));
    this.runTo(goal);
  }

  /** Replays a changed recording up to the present time. */
  replace(change: (recording: Recording) => Recording): void {
    this.later(async () => {
      const { moment, recording } = this.session;
      const time = this.goal?.moment?.time ?? moment.time;
      await this.restart(change(recording));
      this.headFor({ time });
    });
  }

  /** Begins a recorded step. With `hurry`, time runs flat out until it has ended. */
  type(line: string, hurry = false, ifFailed?: () => void): void {
    this.later(async () => {
      // A step that is typed during a replay belongs at its end.
      if (this.goal?.moment) await this.session.reach(this.goal.moment, () => !this.goal);
      if (this.goal?.moment) this.goal = undefined;
      const { step, ended } = await this.session.type(line);
      void ended.then((results) => results.some(({ ok }) => !ok) && ifFailed?.());
      const stillRuns = (await Promise.race([ended, Promise.resolve()])) === undefined;
      if (stillRuns && hurry) this.runTo({ label: `until \`${line}\` ends`, step: (each) => each === step });
    });
  }

  /** Real work beside the run, such as a probe in a copy of it. */
  alongside(work: () => Promise<void>): void {
    const done = work()
      .catch((error: unknown) => this.report(error))
      .finally(() => {
        this.sideWork.delete(done);
        this.listener.changed();
      });
    this.sideWork.add(done);
  }

  /** Resolves when time stands still, and no work beside it is left. */
  async idle(): Promise<void> {
    while (this.busy || this.sideWork.size > 0) await Promise.all([this.running, ...this.sideWork]);
  }

  close(): void {
    this.closing = true;
    this.pause();
    this.later(() => this.session.lab.close());
  }

  private headFor(moment: Moment): Goal {
    this.encores = 0;
    return (this.goal = { label: `to ${formatTime(moment.time)}`, moment });
  }

  /** If the goal is given up before the network is built again, the run stays where it is. */
  private async rewindFor(goal: Goal): Promise<void> {
    const isWanted = (): boolean => this.goal === goal;
    if (isWanted()) await this.restart(this.session.recording, isWanted);
  }

  /** The old run stays in sight, and keys are answered, until the new one is built. */
  private async restart(recording: Recording, isWanted = (): boolean => true): Promise<void> {
    const run = await inSlices(this.opening(recording, this.session.furthest));
    const { lab } = isWanted() ? this.session : run.session;
    // Closed first, so that nothing more is heard from it.
    const closing = lab.closing();
    closing.next();
    if (isWanted()) this.adopt(run);
    this.alongside(() => inSlices(closing));
  }

  private *opening(recording: Recording, repeatsUntil?: Nanos): Work<Run> {
    let recorder!: Recorder;
    const watch = (world: World): void => void (recorder = new Recorder(world));
    const session = yield* Session.opening(recording, { features: this.features, repeatsUntil, watch });
    return { session, recorder };
  }

  private adopt({ session, recorder }: Run): void {
    this.session = session;
    this.recorder = recorder;
    this.ended.clear();
    this.failures = 0;
    const { lab } = session;
    recorder.packets.added.on(lab.world.scope, (frame) => this.arriveIf(this.goal?.packet?.(frame)));
    recorder.logged.on(lab.world.scope, (event) => this.arriveIf(this.goal?.event?.(event)));
    lab.world.network.delivered.on(lab.world.scope, ({ id }) => this.arriveIf(this.goal?.delivery?.(id)));
    lab.onFailure(({ node, message }) => {
      this.failures++;
      this.listener.say(`${node}: ${message}`, true);
    });
    lab.onResult((result, step) => {
      recorder.results.push(result);
      if (isNarration(result)) recorder.beginScene();
      if (!result.ok) this.failures++;
      // The presenter shows a caption itself.
      const isQuiet =
        this.goal?.moment !== undefined || (this.pausesAfter !== undefined && isNarration(result));
      if (!isQuiet || !result.ok) this.listener.say(summaryOf(result, step), !result.ok);
      // A glob's results come together, and are one step.
      if (!this.ended.has(step)) this.arriveIf(this.goal?.step?.(step));
      if (this.playing && this.pausesAfter?.(step)) this.pause();
      this.ended.set(step, result.ok && this.ended.get(step) !== false);
    });
  }

  private arriveIf(arrived: boolean | undefined): void {
    if (!arrived || this.encores-- > 0) return;
    this.goal = undefined;
    this.world.sim.yieldToPromises();
  }

  private later(errand: () => void | Promise<void>): void {
    this.errands.push(errand);
    this.wake();
  }

  private wake(): void {
    if (this.busy) return;
    this.busy = true;
    this.running = this.run();
  }

  private async run(): Promise<void> {
    while (this.moving || this.errands.length > 0) {
      try {
        const errand = this.errands.shift();
        await (errand ? errand() : this.advanceOneFrame());
      } catch (error) {
        this.pause();
        this.report(error);
      }
      this.listener.changed();
    }
    this.busy = false;
  }

  private report(error: unknown): void {
    const usersOwn = error instanceof LimitError || error instanceof InputError || error instanceof StepError;
    if (usersOwn) this.listener.say(error.message, true);
    else this.listener.fail(error);
  }

  private async advanceOneFrame(): Promise<void> {
    const { session, goal, playing } = this;
    const { sim } = this.world;
    const deadline = performance.now() + FRAME;
    const disturbed = (): boolean =>
      this.goal !== goal || this.playing !== playing || this.errands.length > 0;
    const done = (): boolean => disturbed() || performance.now() > deadline;
    if (goal?.moment) {
      if ((await session.reach(goal.moment, done)) && this.goal === goal) this.goal = undefined;
    } else if (goal || this.speed === Infinity) {
      const until = goal ? this.giveUpAt : Infinity;
      await session.lab.advance({ done: () => done() || sim.queue.nextTime > until });
      const { nextTime } = sim.queue;
      if (disturbed() || (nextTime !== Infinity && nextTime <= until)) return;
      this.pause();
      this.listener.say(
        nextTime === Infinity
          ? 'Nothing is left to happen. Press : to type a step.'
          : 'Nothing matched within a virtual hour.',
      );
    } else {
      await session.lab.advance({ until: sim.now + fromMilliseconds(this.speed * FRAME), done });
      if (!done()) await sleep(deadline - performance.now());
    }
  }
}

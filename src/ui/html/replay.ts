// A run, recorded as one page.
import { gzipSync } from 'node:zlib';
import { Charts } from '../../feature/charts.ts';
import type { StepResult } from '../../feature/command.ts';
import { readCue } from '../../feature/cue.ts';
import type { Feature } from '../../feature/feature.ts';
import type { Plan, StepPlan } from '../../feature/plan.ts';
import type { World } from '../../feature/world.ts';
import { MESSAGE } from '../../host/events.ts';
import { Lab, type LabOptions } from '../../lab/lab.ts';
import { isNarration, lineOf } from '../../lab/results.ts';
import { MILLISECOND, type Nanos } from '../../sim/time.ts';
import { printableLine } from '../../text/printable.ts';
import { VERSION } from '../../text/version.ts';
import { Tap } from '../record/packets.ts';
import { Traffic } from '../record/traffic.ts';
import type { Instant, Replay, Step } from './data.ts';
import { tag } from './draw/markup.ts';
import { figureOf } from './figure.ts';
import { builtFile, pageOf } from './page.ts';
import { FrameKeeper } from './record/frames.ts';
import { Layers } from './record/layers.ts';
import { Mishaps } from './record/mishaps.ts';
import { plotsIn, plotsOf } from './record/plots.ts';
import { RouteHistory } from './record/routes.ts';
import { StepKeeper } from './record/steps.ts';

/** Overlays can only be looked at between the simulator's turns. */
const EVENTS_PER_TURN = 16;
/** Within a step, they are looked at again when it has lasted this much longer, or at least LEAST_PAUSE. */
const PAUSE_SHARE = 0.05;
const LEAST_PAUSE: Nanos = 10 * MILLISECOND;

/** zlib's default takes more than twice as long, for a page that is a tenth smaller. */
const COMPRESSION = 4;

/** A lab that is being recorded for a page. It only listens, so the run is the same as without it. */
export class ReplayRecorder {
  readonly lab: Lab;
  private turn = 0;
  private readonly frames = new FrameKeeper();
  private readonly steps = new StepKeeper();
  private readonly routes = new RouteHistory(() => this.now);
  private world!: World;
  private charts!: Charts;
  private mishaps!: Mishaps;
  private layers!: Layers;
  private latestStep: StepPlan | undefined;
  private stepBegan: Nanos = 0;
  private nextSample: Nanos = 0;

  constructor(
    plan: Plan,
    private readonly options: LabOptions = {},
  ) {
    // A step such as `compare` boots other labs with the same features.
    const boots: Feature = {
      name: 'replay',
      booted: (node, world) => (world === this.world ? this.routes.follow(node) : undefined),
    };
    this.lab = new Lab(plan, {
      ...options,
      features: [boots, ...(options.features ?? [])],
      watch: (world) => {
        options.watch?.(world);
        this.listen(world);
      },
    });
    this.lab.onResult((result, step) => this.addResult(result, step));
    this.lab.onFailure(({ node, message }) => this.addStep({ line: node, text: '', error: message }));
  }

  /** The run so far. `plan` is what the map shows, where startup files have given addresses. */
  toReplay(plan: Plan = this.world.plan): Replay {
    const { frames, steps, routes, mishaps, layers } = this;
    mishaps.lookEverywhere();
    const { plots, leftOut } = plotsOf(this.charts);
    return {
      about: `hoplab ${VERSION}, seed ${this.options.seed ?? plan.seed}`,
      end: this.now,
      figure: figureOf(plan),
      segments: [...plan.segments.values()].flatMap(({ name, alias }) => [
        [alias ?? name, name] as const,
        [name, name] as const,
      ]),
      steps: steps.steps,
      ...frames.toData(plan),
      routing: routes.toData(),
      mishaps: mishaps.all,
      layers: layers.toData(),
      plots,
      leftOut: [...frames.leftOut, ...routes.leftOut, ...steps.leftOut, ...layers.leftOut, ...leftOut],
    };
  }

  private get now(): Instant {
    return { time: this.world.sim.now, turn: this.turn };
  }

  private listen(world: World): void {
    this.world = world;
    world.sim.eventsPerTurn = EVENTS_PER_TURN;
    this.charts = new Charts(world);
    this.mishaps = new Mishaps(world, () => this.now);
    this.layers = new Layers(world, new Traffic(world).overlay());
    world.sim.trace.on(
      world.scope,
      MESSAGE,
      ({ data }) => data.sent && this.frames.addMessage(data, this.turn),
    );
    new Tap(world).added.on(world.scope, (frame) => {
      this.frames.add(frame, this.turn);
      this.sampleSoon();
    });
  }

  private sampleSoon(): void {
    const { now } = this.world.sim;
    if (now < this.nextSample) return;
    this.nextSample = now + Math.max(LEAST_PAUSE, PAUSE_SHARE * (now - this.stepBegan));
    queueMicrotask(() => this.layers.sample(this.now));
  }

  private addResult(result: StepResult, step: StepPlan): void {
    const cue = step.view === undefined ? undefined : readCue(step.view);
    const line = isNarration(result) ? '' : lineOf(result);
    const layer = cue && this.layers.watch(cue);
    // The results of a glob come together, and one look serves them all.
    if (step !== this.latestStep) {
      this.latestStep = step;
      this.mishaps.lookEverywhere();
      this.layers.sample(this.now);
    }
    this.stepBegan = this.nextSample = this.now.time;
    const plots = plotsIn(result);
    this.addStep({ line, text: plots ? '' : result.text(), error: result.error, plots, cue, layer });
  }

  /** Adds to the script what no step has said: a caption if it has no `line`, or a failure. */
  addStep(step: Omit<Step, keyof Instant>): void {
    if (this.steps.add({ ...step, time: this.now.time, turn: this.turn + 1 })) this.turn += 2;
  }
}

export function replayPage(replay: Replay): string {
  // In base 64, nothing that a user wrote can end the element.
  const data = gzipSync(JSON.stringify(replay), { level: COMPRESSION }).toString('base64');
  return pageOf({
    title: printableLine(replay.figure.name),
    style: builtFile('replay.css'),
    script: builtFile('replay.js'),
    body: [
      tag('noscript', {}, 'This replay needs JavaScript.'),
      tag('script', { id: 'replay', type: 'application/gzip' }, data),
    ],
  });
}

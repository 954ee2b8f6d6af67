import { StepError } from '../../feature/command.ts';
import type { Observer, World } from '../../feature/world.ts';
import type { Scope } from '../../sim/scope.ts';
import { MILLISECOND, type Nanos, SECOND } from '../../sim/time.ts';
import { eventsOf, type EventType } from '../../sim/trace.ts';
import { TITLES } from './charts.ts';
import type { MeteredFlow } from './flow.ts';
import { FlowMeter, MOST_FLOWS } from './meter.ts';
import { isTransfer } from './report.ts';

const LIVE_INTERVAL: Nanos = 250 * MILLISECOND;

interface Progress {
  readonly name: string;
  readonly rate: number | undefined;
  readonly wait: number | undefined;
}

const PROGRESS: EventType<Progress> = {
  ...eventsOf('flows')<Progress>('sample', ({ name, rate = 0 }) => `${name}: ${rate} bit/s`, 'detail'),
  samples: ({ name, rate, wait }) => [
    { chart: TITLES.throughput, line: name, shared: true, value: rate },
    { chart: TITLES.delay, line: name, shared: true, value: wait },
  ],
};

const recording: Observer<{ scope?: Scope; meter?: FlowMeter }> = () => ({});

/** For the dashboard's plots. It acts on arrivals and sets no timer, so that watching changes nothing. */
function offerSamples({ network, sim }: World, meter: FlowMeter, scope: Scope): void {
  const bytesBefore = new Map<MeteredFlow, number>();
  let last = sim.now;
  network.delivered.on(scope, () => {
    if (sim.now < last + LIVE_INTERVAL || !sim.trace.wants(PROGRESS)) return;
    for (const flow of meter.flows.filter(({ lastAt }) => lastAt > last)) {
      const rate = Math.round(((flow.bytes - (bytesBefore.get(flow) ?? 0)) * 8 * SECOND) / (sim.now - last));
      const wait = flow.waits.values.at(-1);
      bytesBefore.set(flow, flow.bytes);
      sim.trace.emit(flow.from, PROGRESS, {
        name: flow.name,
        rate: isTransfer(flow) ? rate : undefined,
        wait: wait && wait / MILLISECOND,
      });
    }
    last = sim.now;
  });
}

export function startRecording(world: World): void {
  const state = world.observed(recording);
  state.scope?.close();
  state.scope = world.scope.child();
  state.meter = new FlowMeter(world, state.scope);
  offerSamples(world, state.meter, state.scope);
}

export function recordedFlows(world: World): readonly MeteredFlow[] {
  const { meter } = world.observed(recording);
  if (!meter)
    throw new StepError('no flows are being recorded. Put the step `record flows` before the traffic.');
  if (meter.seen > MOST_FLOWS)
    throw new StepError(
      `there were more than ${MOST_FLOWS} flows since \`record flows\`. Put that step just before the traffic that you want to measure.`,
    );
  return meter.flows.toSorted((a, b) => a.firstAt - b.firstAt);
}

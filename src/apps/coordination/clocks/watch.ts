// Each clock's true error, which no program can know.
import type { LiveNode, World } from '../../../feature/world.ts';
import { CLOCK_STEPPED, MESSAGE, PROGRAM_EMITTED } from '../../../host/events.ts';
import { unpack } from '../../../host/index.ts';
import { formatDuration, fromMilliseconds, MILLISECOND, type Nanos, SECOND } from '../../../sim/time.ts';
import type { Estimate } from './interface.ts';
import { CLOCKS, NTP } from './system.ts';

/** With more samples than this, every second one is dropped and the rest come half as often. */
const MOST_SAMPLES = 2000;
/** Milliseconds beyond a claimed bound that drift during the round trip can account for. */
const DRIFT_ALLOWANCE = 0.05;

interface Snapshot {
  readonly time: Nanos;
  /** In milliseconds, in the order of the world's nodes. */
  readonly errors: Float64Array;
}

export function errorOf({ machine }: LiveNode): number {
  return machine.clock.error / MILLISECOND;
}

export function formatMilliseconds(milliseconds: number): string {
  return formatDuration(fromMilliseconds(milliseconds));
}

class ClockWatch {
  history: Snapshot[] = [];
  /** By node: the first time that it set its clock back, and the first bound that it claimed wrongly. */
  readonly setBack = new Map<string, string>();
  readonly wrongBound = new Map<string, string>();
  readonly claimants = new Set<string>();
  sampling = false;
  private interval: Nanos = SECOND;

  constructor(private readonly world: World) {
    const { sim, scope, plan } = world;
    sim.trace.on(scope, CLOCK_STEPPED, ({ place, data: amount }) => {
      if (amount < 0) this.note(this.setBack, place, `set its clock back by ${formatDuration(-amount)}`);
    });
    sim.trace.on(scope, PROGRAM_EMITTED, ({ place, data: { program, name, packed } }) => {
      if (program === 'clocks' && name === 'estimate')
        this.testClaim(place, { ...(unpack(packed) as Estimate) });
    });
    if (CLOCKS.of(plan) || [...plan.nodes.values()].some((node) => NTP.of(node))) this.startSampling();
    // For a system that `set` adds later.
    sim.trace.on(scope, MESSAGE, ({ data: { program } }) => {
      if (program === 'clocks' || program === 'ntp') this.startSampling();
    });
  }

  /** A lab without clocks to watch is spared the timer. */
  private startSampling(): void {
    if (this.sampling) return;
    this.sampling = true;
    const timer = this.world.scope.after('clock sample', 0, () => {
      this.history.push(this.snapshot());
      if (this.history.length > MOST_SAMPLES) {
        this.history = this.history.filter((_, index) => index % 2 === 0);
        this.interval *= 2;
      }
      timer.restart(this.interval);
    });
  }

  snapshot(): Snapshot {
    return { time: this.world.sim.now, errors: Float64Array.from(this.world.nodes.values(), errorOf) };
  }

  private testClaim(node: string, { source, offset, bound }: Estimate): void {
    const other = this.world.nodes.get(source);
    if (!other) return;
    this.claimants.add(node);
    const miss = Math.abs(errorOf(other) - errorOf(this.world.node(node)) - offset);
    if (miss <= bound + DRIFT_ALLOWANCE) return;
    const claim = `claimed to know the time of ${source} within ${formatMilliseconds(bound)}`;
    this.note(this.wrongBound, node, `${claim}, but was ${formatMilliseconds(miss)} off`);
  }

  private note(firsts: Map<string, string>, node: string, what: string): void {
    if (!firsts.has(node)) firsts.set(node, `at ${formatDuration(this.world.sim.now)} ${node} ${what}`);
  }
}

export function clockWatch(world: World): ClockWatch {
  return new ClockWatch(world);
}

import type { Observer, World } from '../feature/world.ts';
import type { Scope, Timer } from '../sim/scope.ts';
import { fromMilliseconds, MILLISECOND, type Nanos } from '../sim/time.ts';
import { Inbox } from './inbox.ts';

/** Node's timers are no finer, so virtual time may be this far ahead. */
const GRAIN = MILLISECOND;
const LONGEST_WAIT = 50 * MILLISECOND;
/** A lab that is further behind than this, as after a pause in the dashboard, does not hurry to catch up. */
const LONGEST_LAG = 100 * MILLISECOND;

/** Holds virtual time to the wall clock for as long as real processes run, whoever drives the lab. */
export class Pacer {
  private readonly inbox = new Inbox();
  private readonly tick: Timer;
  private users = 0;
  /** The wall clock's reading at virtual time 0, in milliseconds. */
  private origin = 0;

  constructor(private readonly world: World) {
    this.tick = world.scope.timer('real time', () => this.step());
  }

  /** Keeps pace until the scope closes. */
  keepPaceFor(scope: Scope): void {
    if (this.users++ === 0) {
      this.origin = performance.now() - this.world.sim.now / MILLISECOND;
      this.tick.restart(0);
    }
    scope.onClose(() => this.users--);
  }

  /** Runs `action` as an event, at about the virtual time that is now. */
  post(action: () => void): void {
    this.inbox.post(action);
  }

  private get wall(): Nanos {
    return fromMilliseconds(performance.now() - this.origin);
  }

  private step(): void {
    const { sim } = this.world;
    if (this.users === 0) return;
    const lag = this.wall - sim.now;
    if (lag > LONGEST_LAG) this.origin += (lag - LONGEST_LAG) / MILLISECOND;
    for (const action of this.inbox.takeAll()) action();
    const next = Math.min(sim.queue.nextTime, sim.now + LONGEST_WAIT);
    const ahead = next - this.wall;
    if (ahead > GRAIN)
      sim.hold(this.inbox.sleep(ahead / MILLISECOND).then(() => this.stepAt(Math.min(next, this.wall))));
    else if (lag > GRAIN) sim.hold(new Promise(setImmediate).then(() => this.stepAt(sim.now + GRAIN)));
    else this.stepAt(next);
  }

  private stepAt(time: Nanos): void {
    this.tick.restart(time - this.world.sim.now);
  }
}

export const pacer: Observer<Pacer> = (world) => new Pacer(world);

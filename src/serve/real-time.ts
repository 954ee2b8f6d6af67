import type { Lab } from '../lab/lab.ts';
import { fromMilliseconds, MILLISECOND, type Nanos } from '../sim/time.ts';

/** The only address that a real socket is ever bound to, or sends to. */
export const LOOPBACK = '127.0.0.1';

const LONGEST_SLEEP_MS = 1000;

/** Keeps a lab's virtual time level with the wall clock, and lets real events into it. */
export class RealTime {
  private readonly inbox: (() => void)[] = [];
  private wake: (() => void) | undefined;

  constructor(readonly lab: Lab) {}

  /** Runs `action` as an event, once virtual time has caught up with now. */
  post(action: () => void): void {
    this.inbox.push(action);
    this.wake?.();
  }

  /** Runs until the lab is closed. */
  async run(): Promise<void> {
    const { sim, scope } = this.lab.world;
    const origin = performance.now() - sim.now / MILLISECOND;
    const now = (): Nanos => fromMilliseconds(performance.now() - origin);
    scope.onClose(() => this.wake?.());
    while (scope.open) {
      await this.lab.advance({ until: now() });
      for (const action of this.inbox.splice(0)) sim.after(0, action);
      const idle = sim.queue.nextTime - now();
      if (idle > 0 && scope.open) await this.sleep(Math.min(idle / MILLISECOND, LONGEST_SLEEP_MS));
    }
  }

  private sleep(milliseconds: number): Promise<void> {
    return new Promise((resolve) => {
      const timer = setTimeout(resolve, milliseconds);
      this.wake = () => {
        clearTimeout(timer);
        resolve();
      };
    });
  }
}

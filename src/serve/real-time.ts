import type { Lab } from '../lab/lab.ts';
import { fromMilliseconds, MILLISECOND, type Nanos } from '../sim/time.ts';
import { Inbox } from './inbox.ts';

/** The only address that a real socket is ever bound to, or sends to. */
export const LOOPBACK = '127.0.0.1';

const LONGEST_SLEEP_MS = 1000;

/** Keeps a lab's virtual time level with the wall clock, and lets real events into it. */
export class RealTime {
  private readonly inbox = new Inbox();

  constructor(readonly lab: Lab) {}

  /** Runs `action` as an event, once virtual time has caught up with now. */
  post(action: () => void): void {
    this.inbox.post(action);
  }

  /** Runs until the lab is closed. */
  async run(): Promise<void> {
    const { sim, scope } = this.lab.world;
    const origin = performance.now() - sim.now / MILLISECOND;
    const now = (): Nanos => fromMilliseconds(performance.now() - origin);
    scope.onClose(() => this.inbox.wake());
    while (scope.open) {
      await this.lab.advance({ until: now() });
      for (const action of this.inbox.takeAll()) sim.after(0, action);
      const idle = sim.queue.nextTime - now();
      if (idle > 0 && scope.open) await this.inbox.sleep(Math.min(idle / MILLISECOND, LONGEST_SLEEP_MS));
    }
  }
}

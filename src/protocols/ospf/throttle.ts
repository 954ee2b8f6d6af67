import type { Scope, Timer } from '../../sim/scope.ts';
import type { Nanos } from '../../sim/time.ts';

/** Does a job once for a burst of requests: when they have paused for `quiet`, or after `longest`. */
export class Throttle {
  private readonly timer: Timer;
  private first: Nanos = 0;
  private last: Nanos = 0;

  constructor(
    private readonly scope: Scope,
    name: string,
    private readonly delays: { readonly quiet: Nanos; readonly longest: Nanos },
    job: () => void,
  ) {
    this.timer = scope.timer(name, () => {
      const wait = Math.min(this.last + delays.quiet, this.first + delays.longest) - scope.sim.now;
      if (wait > 0) this.timer.restart(wait);
      else job();
    });
  }

  get pending(): boolean {
    return this.timer.running;
  }

  request(): void {
    this.last = this.scope.sim.now;
    if (this.timer.running) return;
    this.first = this.last;
    this.timer.restart(this.delays.quiet);
  }
}

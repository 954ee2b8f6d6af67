import { NOT_QUEUED, type Task } from './queue.ts';
import type { Simulator } from './simulator.ts';
import type { Nanos } from './time.ts';

/** A named timer that can be set again and again. It never fires once its scope has closed. */
export class Timer implements Task {
  queueIndex = NOT_QUEUED;

  constructor(
    readonly name: string,
    private readonly scope: Scope,
    private readonly action: () => void,
  ) {}

  get running(): boolean {
    return this.queueIndex !== NOT_QUEUED;
  }

  /** Infinity when it is not running. */
  get remaining(): Nanos {
    const { sim } = this.scope;
    return sim.queue.timeOf(this) - sim.now;
  }

  restart(delay: Nanos): void {
    this.scope.sim.schedule(this, delay);
  }

  /** Like `restart`, but leaves a running timer as it is. */
  start(delay: Nanos): void {
    if (!this.running) this.restart(delay);
  }

  stop(): void {
    this.scope.sim.queue.cancel(this);
  }

  fire(): void {
    if (this.scope.open) this.action();
  }
}

/** A lifetime: of a node's boot, a daemon, a program or a command. Closing it ends all that it owns. */
export class Scope {
  open = true;
  private readonly cleanups = new Set<() => void>();

  constructor(readonly sim: Simulator) {}

  /** A scope that closes with this one, at the latest. */
  child(): Scope {
    const child = new Scope(this.sim);
    child.onClose(this.onClose(() => child.close()));
    return child;
  }

  /** Returns a function that withdraws the cleanup. */
  onClose(cleanup: () => void): () => void {
    if (this.open) this.cleanups.add(cleanup);
    else cleanup();
    return () => this.cleanups.delete(cleanup);
  }

  close(): void {
    if (!this.open) return;
    this.open = false;
    for (const cleanup of [...this.cleanups].toReversed()) cleanup();
    this.cleanups.clear();
  }

  /** A timer that is not yet running. */
  timer(name: string, action: () => void): Timer {
    return new Timer(name, this, action);
  }

  after(name: string, delay: Nanos, action: () => void): Timer {
    const timer = this.timer(name, action);
    timer.restart(delay);
    return timer;
  }

  every(name: string, interval: Nanos, action: () => void): Timer {
    const timer: Timer = this.after(name, interval, () => {
      timer.restart(interval);
      action();
    });
    return timer;
  }

  /** A promise on virtual time: `begin` is given the function that resolves it. */
  wait<T>(begin: (resolve: (value: T) => void) => void): Promise<T> {
    return new Promise((resolve) => {
      begin((value) => {
        if (!this.open) return;
        this.sim.yieldToPromises();
        resolve(value);
      });
    });
  }

  sleep(delay: Nanos): Promise<void> {
    return this.wait((resolve) => this.after('sleep', delay, resolve));
  }
}

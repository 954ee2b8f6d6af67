import { Fifo } from '../sim/fifo.ts';
import type { Scope, Timer } from '../sim/scope.ts';
import type { Handle } from './guest/system.ts';
import type { Machine } from './machine.ts';

type Deliver = (handle: Handle, values: readonly unknown[]) => void;

/** What a handle stands for. */
export interface Closable {
  close(): void;
}

const NOTHING_TO_CLOSE: Closable = { close() {} };
const NO_VALUES: readonly unknown[] = [];

/**
 * A program's handles, and the events that wait for it. Each is delivered in a simulator event of its own,
 * so a program's promises settle in the same order natively and in the sandbox.
 */
export class Mailbox {
  private readonly opened = new Map<Handle, Closable>();
  private readonly events = new Fifo<readonly [Handle, readonly unknown[]]>();
  private readonly wake: Timer;
  private lastHandle: Handle = 0;

  constructor(
    readonly machine: Machine,
    readonly scope: Scope,
    private readonly deliver: Deliver,
  ) {
    this.wake = scope.timer('program', () => this.deliverNext());
    machine.resumed.on(scope, () => this.events.length > 0 && this.wake.start(0));
  }

  get waiting(): number {
    return this.events.length;
  }

  /** How many timers and sockets are open. */
  get handles(): number {
    return this.opened.size;
  }

  open(resource = NOTHING_TO_CLOSE): Handle {
    this.opened.set(++this.lastHandle, resource);
    return this.lastHandle;
  }

  /** A handle for something that owns a scope. */
  openScope(): [Handle, Scope] {
    const scope = this.scope.child();
    return [this.open(scope), scope];
  }

  forget(handle: Handle): void {
    this.opened.delete(handle);
  }

  close(handle: Handle): void {
    const resource = this.opened.get(handle);
    this.forget(handle);
    resource?.close();
  }

  post(handle: Handle, ...values: unknown[]): void {
    this.events.push([handle, values]);
    if (!this.machine.paused) this.wake.start(0);
  }

  /** The one event of a timer or the like. The caller is a simulator event that does nothing else. */
  complete(handle: Handle): void {
    if (!this.opened.delete(handle)) return;
    if (this.machine.paused || this.events.length > 0) this.post(handle);
    else this.deliver(handle, NO_VALUES);
  }

  private deliverNext(): void {
    if (this.machine.paused) return;
    const [handle, values] = this.events.shift()!;
    if (this.events.length > 0) this.wake.start(0);
    this.deliver(handle, values);
  }
}

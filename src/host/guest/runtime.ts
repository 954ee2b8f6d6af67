import { describeThrown } from './errors.ts';
import type { Handle, System } from './system.ts';

type Listener = (...values: never[]) => unknown;

/** Hands each event of a program to what waits for it. */
export class Runtime {
  private readonly listeners = new Map<Handle, Listener>();
  /** Apart from the others, which change far less often. */
  private readonly awaited = new Map<Handle, Listener>();

  constructor(readonly system: System) {}

  /** Listens until the handle is closed or forgotten. */
  on(handle: Handle, listener: Listener): void {
    this.listeners.set(handle, listener);
  }

  /** Listens for the one event of a timer, or the like. */
  once(handle: Handle, listener: Listener): void {
    this.awaited.set(handle, listener);
  }

  completion(handle: Handle): Promise<void> {
    return new Promise((resolve) => this.once(handle, resolve));
  }

  forget(handle: Handle): void {
    this.listeners.delete(handle);
  }

  close(handle: Handle): void {
    if (this.awaited.delete(handle) || this.listeners.delete(handle)) this.system.close(handle);
  }

  deliver(handle: Handle, values: readonly unknown[]): void {
    try {
      (this.listeners.get(handle) ?? this.takeAwaited(handle))?.(...(values as never[]));
    } catch (error) {
      this.fail(error);
    }
  }

  private takeAwaited(handle: Handle): Listener | undefined {
    const listener = this.awaited.get(handle);
    this.awaited.delete(handle);
    return listener;
  }

  fail(error: unknown): void {
    this.system.fail(...describeThrown(error));
  }
}

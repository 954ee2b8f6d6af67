import { describeThrown } from './errors.ts';
import type { Handle, System } from './system.ts';

type Listener = (...values: never[]) => unknown;

/** Hands each event of a program to what waits for it. */
export class Runtime {
  private readonly listeners = new Map<Handle, Listener>();

  constructor(readonly system: System) {}

  /** Listens until the handle is closed or forgotten. */
  on(handle: Handle, listener: Listener): void {
    this.listeners.set(handle, listener);
  }

  /** Listens for the one event of a timer, or the like. */
  once(handle: Handle, listener: Listener): void {
    this.listeners.set(handle, (...values) => {
      this.forget(handle);
      return listener(...values);
    });
  }

  completion(handle: Handle): Promise<void> {
    return new Promise((resolve) => this.once(handle, resolve));
  }

  forget(handle: Handle): void {
    this.listeners.delete(handle);
  }

  close(handle: Handle): void {
    if (this.listeners.delete(handle)) this.system.close(handle);
  }

  deliver(handle: Handle, values: readonly unknown[]): void {
    try {
      this.listeners.get(handle)?.(...(values as never[]));
    } catch (error) {
      this.fail(error);
    }
  }

  fail(error: unknown): void {
    this.system.fail(...describeThrown(error));
  }
}

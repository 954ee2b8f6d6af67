import type { Scope } from './scope.ts';

/** Tells listeners of something, at once and in the order in which they subscribed. */
export class Signal<Arguments extends unknown[] = []> {
  private listeners: readonly ((...values: Arguments) => void)[] = [];

  /** Lets a hot path skip building a value that no one would see. */
  get heard(): boolean {
    return this.listeners.length > 0;
  }

  /** Listens for as long as the scope is open. */
  on(scope: Scope, listener: (...values: Arguments) => void): void {
    this.listeners = [...this.listeners, listener];
    scope.onClose(() => {
      this.listeners = this.listeners.filter((other) => other !== listener);
    });
  }

  emit(...values: Arguments): void {
    for (const listener of this.listeners) listener(...values);
  }
}

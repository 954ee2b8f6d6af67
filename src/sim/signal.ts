import type { Scope } from './scope.ts';

/** Tells listeners of something, at once and in the order in which they subscribed. */
export class Signal<Arguments extends unknown[] = []> {
  /** Lets a hot path skip building a value that no one would see. Only the signal writes it. */
  heard = false;
  private listeners: readonly ((...values: Arguments) => void)[] = [];

  /** Listens for as long as the scope is open. */
  on(scope: Scope, listener: (...values: Arguments) => void): void {
    this.listeners = [...this.listeners, listener];
    this.heard = true;
    scope.onClose(() => {
      this.listeners = this.listeners.filter((other) => other !== listener);
      this.heard = this.listeners.length > 0;
    });
  }

  emit(...values: Arguments): void {
    for (const listener of this.listeners) listener(...values);
  }
}

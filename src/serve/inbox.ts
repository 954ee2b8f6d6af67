/** Real events, which wait here until virtual time is ready for them. */
export class Inbox {
  private readonly actions: (() => void)[] = [];
  private waker: (() => void) | undefined;

  post(action: () => void): void {
    this.actions.push(action);
    this.wake();
  }

  takeAll(): (() => void)[] {
    return this.actions.splice(0);
  }

  /** Until the time has passed, or something is posted. */
  sleep(milliseconds: number): Promise<void> {
    return new Promise((resolve) => {
      const timer = setTimeout(resolve, milliseconds);
      this.waker = () => {
        clearTimeout(timer);
        resolve();
      };
    });
  }

  wake(): void {
    this.waker?.();
    this.waker = undefined;
  }
}

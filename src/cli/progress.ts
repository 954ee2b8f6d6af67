const FIRST_AFTER_MS = 1000;
const EVERY_MS = 200;

const BAR_WIDTH = 30;

/** `[######------] 10/20` */
export function progressBar(done: number, total: number): string {
  return `[${'#'.repeat(Math.floor((BAR_WIDTH * done) / total)).padEnd(BAR_WIDTH, '-')}] ${done}/${total}`;
}

/** A line on a terminal's standard error that shows how a long job is getting on. */
export class Progress {
  private readonly timer: NodeJS.Timeout | undefined;
  private shown = false;
  private readonly onExit = (): void => this.clear();

  constructor(describe: () => string) {
    if (!process.stderr.isTTY) return;
    const started = performance.now();
    this.timer = setInterval(() => {
      if (performance.now() - started < FIRST_AFTER_MS) return;
      this.clear();
      process.stderr.write(describe().slice(0, (process.stderr.columns || 80) - 1));
      this.shown = true;
    }, EVERY_MS).unref();
    process.once('exit', this.onExit);
  }

  /** Call this before printing anything else. */
  clear(): void {
    if (this.shown) process.stderr.write('\r\x1b[K');
    this.shown = false;
  }

  stop(): void {
    clearInterval(this.timer);
    process.off('exit', this.onExit);
    this.clear();
  }
}

import { Dashboard, type DashboardOptions } from './dashboard.ts';
import { watchPlan } from './reload.ts';
import { Terminal } from './terminal.ts';

/** In real milliseconds. */
const LEAST_INTERVAL = 40;
/** Drawing that no key asked for may take a fifth of the time. */
const REST_FACTOR = 4;

/** Shows the dashboard in this terminal, until it is quit. The terminal is restored after an error too. */
export async function openDashboard(options: DashboardOptions): Promise<void> {
  let timer: NodeJS.Timeout | undefined;
  let immediate: NodeJS.Immediate | undefined;
  let restUntil = 0;
  const draw = (): void => {
    clearTimeout(timer);
    timer = immediate = undefined;
    const started = performance.now();
    terminal.show(dashboard.draw(terminal.size));
    const ended = performance.now();
    restUntil = ended + Math.max(LEAST_INTERVAL, REST_FACTOR * (ended - started));
  };
  // A paste is many keys at once, and needs one drawing.
  const drawAtOnce = (): void => void (immediate ??= setImmediate(draw));
  const drawSoon = (): void => void (timer ??= setTimeout(draw, Math.max(0, restUntil - performance.now())));

  const dashboard = new Dashboard(options, drawSoon);
  const terminal = new Terminal({
    press(key) {
      dashboard.press(key);
      drawAtOnce();
    },
    point(pointer) {
      dashboard.point(pointer);
      drawAtOnce();
    },
    resized: drawAtOnce,
  });
  const stopWatching = watchPlan(
    () => dashboard.player.session.recording.plan,
    () => dashboard.reload(),
  );
  try {
    draw();
    await dashboard.closed;
  } finally {
    clearTimeout(timer);
    clearImmediate(immediate);
    stopWatching();
    terminal.close();
  }
}

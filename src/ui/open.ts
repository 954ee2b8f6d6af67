import type { Grid } from '../text/grid.ts';
import { Dashboard, type DashboardOptions } from './dashboard.ts';
import type { Key } from './keys.ts';
import { type Choice, type Entry, Picker } from './picker.ts';
import { watchPlan } from './reload.ts';
import { Terminal } from './terminal.ts';
import type { Pointer } from './widgets/pane.ts';

/** In real milliseconds. */
const LEAST_INTERVAL = 40;
/** Drawing that no key asked for may take a fifth of the time. */
const REST_FACTOR = 4;

/** What fills the terminal: keys and the mouse go in, and a picture comes out. */
interface Screen<Result> {
  readonly closed: Promise<Result>;
  press(key: Key): void;
  point(pointer: Pointer): void;
  draw(size: Terminal['size']): Grid;
}

/** Shows it in this terminal, until it is closed. The terminal is restored after an error too. */
async function show<Result>(make: (changed: () => void) => Screen<Result>): Promise<Result> {
  let timer: NodeJS.Timeout | undefined;
  let isAsked = false;
  let restUntil = 0;
  const draw = (): void => {
    clearTimeout(timer);
    timer = undefined;
    const started = performance.now();
    terminal.show(screen.draw(terminal.size));
    const ended = performance.now();
    // What a key has set off, such as a step to the next packet, is shown as soon as it is there.
    restUntil = isAsked ? 0 : ended + Math.max(LEAST_INTERVAL, REST_FACTOR * (ended - started));
    isAsked = false;
  };
  // Ahead of the simulator's next turn, but after the rest of a paste, which needs only one drawing.
  const drawAtOnce = (): void => {
    if (!isAsked) process.nextTick(draw);
    isAsked = true;
  };
  const drawSoon = (): void => void (timer ??= setTimeout(draw, Math.max(0, restUntil - performance.now())));

  const screen = make(drawSoon);
  const terminal = new Terminal({
    press(key) {
      screen.press(key);
      drawAtOnce();
    },
    point(pointer) {
      screen.point(pointer);
      drawAtOnce();
    },
    resized: drawAtOnce,
  });
  try {
    draw();
    return await screen.closed;
  } finally {
    clearTimeout(timer);
    terminal.close();
  }
}

export async function openDashboard(options: DashboardOptions): Promise<void> {
  let stopWatching: (() => void) | undefined;
  await show((changed) => {
    const dashboard = new Dashboard(options, changed);
    stopWatching = watchPlan(
      () => dashboard.player.session.recording.plan,
      () => dashboard.reload(),
    );
    return dashboard;
  }).finally(() => stopWatching?.());
}

export function openPicker(entries: readonly Entry[]): Promise<Choice | undefined> {
  return show(() => new Picker(entries));
}

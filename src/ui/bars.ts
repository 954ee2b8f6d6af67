// The three rows round the views: their tabs, the state of time, and the keys.
import { FAINT, PLAIN, type Style } from '../text/grid.ts';
import { widthOf } from '../text/width.ts';
import { counted } from '../text/words.ts';
import { type Binding, isShadowed, labelOf } from './keys.ts';
import type { Player } from './player.ts';
import type { Desk, View } from './view.ts';
import { hanging, type Pane, type Span, widthOfSpans } from './widgets/pane.ts';
import { ACCENT, BAD, BOLD, formatTime, GOOD, NOTICE, SELECTED } from './widgets/theme.ts';

export interface Remark {
  readonly text: string;
  readonly isError?: boolean;
  /** It answers a key, so it is shown even while time runs towards a goal. */
  readonly isAnswer?: boolean;
}

const MOST_REMARK_LINES = 5;

export function drawHeader(screen: Pane, views: readonly View[], front: View, desk: Desk): void {
  const tabs = views.flatMap((view, index): Span[] => {
    const show = (): void => desk.show(view);
    if (view === front) return [[` ${index + 1} ${view.name} `, SELECTED, show]];
    return [
      [` ${index + 1}`, ACCENT, show],
      [` ${view.name} `, PLAIN, show],
    ];
  });
  const end = screen.print(0, 0, tabs);
  const { plan, sim } = desk.player.world;
  const name: Span = [`${plan.name} `, BOLD];
  const title = [[name, [`seed ${sim.seed} `, FAINT] as const], [name]].find(
    (spans) => end + widthOfSpans(spans) < screen.width,
  );
  if (title) screen.print(screen.width - widthOfSpans(title), 0, title);
}

function formatSpeed(speed: number): string {
  if (speed === Infinity) return 'flat out';
  return speed < 1 ? `1/${1 / speed}×` : `${speed}×`;
}

function stateOf({ goal, playing }: Player): [string, Style] {
  if (goal) return [' » running ', NOTICE];
  return playing ? [' ▶ playing ', { ...GOOD, bold: true }] : [' ‖ paused  ', FAINT];
}

export function drawStatus(screen: Pane, player: Player, remark: Remark): void {
  const { goal, failures, world } = player;
  const [words, style] = stateOf(player);
  const state: Span = [words, { ...style, inverse: true }, () => player.toggle()];
  const y = screen.height - 2;
  const x = screen.print(0, y, [
    state,
    [` ${formatTime(world.sim.now)} `, BOLD],
    [`${formatSpeed(player.speed)} `, FAINT],
    [failures > 0 ? `✕ ${counted(failures, 'failure')} ` : '', BAD],
  ]);
  const { isError, isAnswer } = remark;
  const text =
    goal && !isError && !isAnswer ? `${goal.label}; space stops` : remark.text.replaceAll('\n', '; ');
  if (!isError || widthOf(text) < screen.width - x)
    return void screen.print(x + 1, y, [[text, isError ? BAD : PLAIN]]);
  // An error is shown whole, over the view, until the next key.
  const lines = hanging([], [text, BAD], screen.width - 4).slice(0, MOST_REMARK_LINES);
  const height = lines.length + 2;
  screen.panel({ x: 0, y: y - height, width: screen.width, height }, '✕', (pane) => {
    for (const [row, line] of lines.entries()) pane.print(0, row, line);
  });
}

function spansOf(bindings: readonly Binding[]): Span[][] {
  return bindings
    .filter((binding) => binding.brief !== undefined && !isShadowed(binding, bindings))
    .map((binding) => [
      [` ${labelOf(binding)}`, ACCENT, () => binding.run(0)],
      [` ${binding.brief} `, PLAIN, () => binding.run(0)],
    ]);
}

/** As many of `keys` as fit, and always those of `always`. */
export function drawFooter(
  screen: Pane,
  keys: readonly Binding[],
  always: readonly Binding[],
  hint = '',
): void {
  const right: Span[] = [...spansOf(always).flat(), [hint, FAINT]];
  const edge = screen.width - widthOfSpans(right);
  let x = 0;
  for (const spans of spansOf(keys)) {
    if (x + widthOfSpans(spans) <= edge) x = screen.print(x, screen.height - 1, spans);
  }
  screen.print(edge, screen.height - 1, right);
}

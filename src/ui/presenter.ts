import type { Cue } from '../feature/cue.ts';
import type { StepPlan } from '../feature/plan.ts';
import { FAINT } from '../text/grid.ts';
import { counted } from '../text/words.ts';
import type { Binding } from './keys.ts';
import type { Goal } from './player.ts';
import { type Scene, scenesOf } from './story.ts';
import type { Desk, View } from './view.ts';
import type { ConsoleView } from './views/console.ts';
import { beside, FRAME_ROWS, hanging, type Pane, type Rect, type Span, stack } from './widgets/pane.ts';
import { ACCENT, BOLD } from './widgets/theme.ts';

const CAPTION_ROWS = { least: 2, most: 5 };
/** Under the view, the results may take this share of the height, and any rows that the view does not need. */
const RESULTS_SHARE = { usual: 0.36, roomy: 0.55 };
const LEAST_VIEW_ROWS = 6;

/** Plays the script one `say` at a time, with its caption over the view that it names. */
export class Presenter {
  private known: { script: readonly StepPlan[]; scenes: Scene[] } | undefined;
  /** The scene that time is running to the end of. It is shown already, while those before it are replayed. */
  private heading: { index: number; goal: Goal } | undefined;
  private cued: StepPlan | undefined;
  /** The scene whose list has been scrolled back to its start. */
  private scrolled: StepPlan | undefined;

  constructor(
    private readonly desk: Desk,
    private readonly console: ConsoleView,
    private readonly follow: (cue: Cue) => void,
  ) {}

  get scenes(): readonly Scene[] {
    const { script } = this.desk.player.session.recording;
    if (this.known?.script !== script) this.known = { script, scenes: scenesOf(script) };
    return this.known.scenes;
  }

  /** Whether time that is playing should pause after this step. */
  endsScene(step: StepPlan): boolean {
    return this.scenes.some(({ last }) => last === step);
  }

  keys(): Binding[] {
    return [
      {
        keys: ['right', 'pagedown'],
        label: '→',
        brief: 'next',
        help: 'the next caption',
        run: () => this.next(),
      },
      {
        keys: ['left', 'pageup'],
        label: '←',
        brief: 'back',
        help: 'the caption before',
        run: () => this.back(),
      },
    ];
  }

  /** Turns to the view that the scene names, once, so that the presenter can look elsewhere. */
  followScene(): void {
    const scene = this.scenes[this.index] as Scene | undefined;
    if (scene?.say === this.cued) return;
    this.cued = scene?.say;
    this.scrolled = undefined;
    this.console.settle();
    if (!scene) return this.follow({ view: 'map', detail: '' });
    const cue = this.scenes.slice(0, this.index + 1).findLast((each) => each.cue)?.cue;
    if (cue) this.follow(cue);
  }

  /** Draws it in place of the tabs, and gives how many rows it took. */
  drawCaption(screen: Pane): number {
    const { index, scenes } = this;
    const { name } = this.desk.player.world.plan;
    const count: Span = [` ${index + 1}/${scenes.length}  `, index < 0 ? FAINT : ACCENT];
    const caption = scenes[index]?.caption ?? `${name}, in ${counted(scenes.length, 'scene')}. → begins.`;
    const lines = hanging([count], [caption, BOLD], screen.width - 1).slice(0, CAPTION_ROWS.most);
    const margin = screen.roomy ? 1 : 0;
    for (const [y, line] of lines.entries()) screen.print(0, margin + y, line);
    return margin + Math.max(CAPTION_ROWS.least, lines.length);
  }

  /** The view, and what the scene's steps have said. */
  drawStage(pane: Pane, view: View): void {
    const { console } = this;
    this.scrollBack(view);
    const drawView = (part: Pane): void => (view.drawAlone ? view.drawAlone(part) : view.draw(part));
    if (view === console)
      return pane.panel(pane.area, 'Steps', (inner) => console.drawScene(inner, '↑↓ scroll'));
    if (console.sceneHeight(pane.width - 4) === 0) return drawView(pane);
    const [main, results] = this.divide(pane, view);
    pane.part(main, drawView);
    pane.panel(results, 'Steps', (inner) => console.drawScene(inner, 'press 7 for more'));
  }

  /** Of the scene that is shown, or -1 before the first. */
  private get index(): number {
    const { goal, ended } = this.desk.player;
    if (this.heading && this.heading.goal === goal) return this.heading.index;
    return this.scenes.findLastIndex(({ say }) => ended.has(say));
  }

  /** The view's part and the results'. These go beside the view only if more of them can be read there. */
  private divide(pane: Pane, view: View): [Rect, Rect] {
    const { area, roomy } = pane;
    const needOf = ({ width }: Rect): number => this.console.sceneHeight(width - 4) + FRAME_ROWS;
    const share = Math.floor(area.height * RESULTS_SHARE[roomy ? 'roomy' : 'usual']);
    const spare = area.height - Math.max(LEAST_VIEW_ROWS, view.neededHeight ?? Infinity);
    const under = stack(area, 1 - Math.min(needOf(area), Math.max(share, spare)) / area.height);
    const aside = beside(area, 0.5);
    const readable = ([, results]: [Rect, Rect]): number => Math.min(1, results.height / needOf(results));
    return roomy && view.canBeNarrow && readable(under) < 1 && readable(aside) > readable(under)
      ? aside
      : under;
  }

  /** A list follows a scene that is playing, and then shows it from its start. */
  private scrollBack(view: View): void {
    const { ended, moving } = this.desk.player;
    const scene = this.scenes[this.index] as Scene | undefined;
    if (!scene || moving || !ended.has(scene.last) || this.scrolled === scene.say) return;
    this.scrolled = scene.say;
    view.showScene?.();
  }

  /** A scene that was left half played is finished first. */
  private next(): void {
    const { index, scenes, heading } = this;
    const { ended, goal } = this.desk.player;
    const isOver = index < 0 || ended.has(scenes[index].last) || (goal && heading?.goal === goal);
    if (isOver && index === scenes.length - 1) this.desk.say('that was the last; P leaves the presentation');
    else this.playThrough(isOver ? index + 1 : index);
  }

  private back(): void {
    if (this.index < 0) return;
    if (this.index === 0) this.desk.player.goTo({ time: 0, events: 0 });
    else this.playThrough(this.index - 1);
  }

  private playThrough(index: number): void {
    const { player } = this.desk;
    const { last } = this.scenes[index];
    const goal = { label: `scene ${index + 1}`, step: (step: StepPlan) => step === last, once: true };
    this.heading = { index, goal };
    if (player.ended.has(last)) player.replayTo(goal);
    else player.runTo(goal);
  }
}

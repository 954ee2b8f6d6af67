import { StepError } from '../feature/command.ts';
import type { Cue } from '../feature/cue.ts';
import type { Feature } from '../feature/feature.ts';
import { type Recording, withInsertions } from '../lab/session.ts';
import type { Nanos } from '../sim/time.ts';
import { saveTopology } from '../lab/saved.ts';
import { writeNewFile } from '../text/files.ts';
import { warningsOf } from '../lab/warnings.ts';
import { formatProblem, InputError, type Problem } from '../text/problem.ts';
import { noSuch } from '../text/words.ts';
import { drawFooter, drawHeader, drawStatus, type Remark } from './bars.ts';
import type { Binding, Key } from './keys.ts';
import { Atlas } from './map/atlas.ts';
import { Player } from './player.ts';
import { Presenter } from './presenter.ts';
import { timeKeys } from './time-keys.ts';
import { askForFile, type Desk, type View } from './view.ts';
import { ConsoleView } from './views/console.ts';
import { EventsView } from './views/events.ts';
import { MapView } from './views/map.ts';
import { MessagesView } from './views/messages.ts';
import { PacketsView } from './views/packets.ts';
import { PlotsView } from './views/plots.ts';
import { ReachView } from './views/reach.ts';
import { Pane, type Pointer, stack } from './widgets/pane.ts';
import { helpPopup, type Popup, textPopup } from './widgets/popup.ts';
import { Prompt, type Question } from './widgets/prompt.ts';
import { BAD, NOTICE } from './widgets/theme.ts';

const SMALLEST = { width: 40, height: 12 };

export interface DashboardOptions {
  /** What `load` has just given, and its warnings with those of its startups. */
  readonly first?: Omit<Recording, 'typed'>;
  readonly warnings?: readonly Problem[];
  /** Reads the topology, at the start and whenever it is saved. Throws an InputError. */
  load(): Omit<Recording, 'typed'>;
  /** The time to open at, and the node to select. */
  readonly at?: Nanos;
  readonly node?: string;
  /** Opens in the presenter's mode. */
  readonly present?: boolean;
  /** The first words in the status bar. */
  readonly greeting?: string;
  readonly features?: readonly Feature[];
}

/** The whole dashboard, without a terminal: keys and the mouse go in, and a picture comes out. */
export class Dashboard implements Desk {
  readonly player: Player;
  /** Resolves when it is quit, and rejects for a fault in hoplab. */
  readonly closed: Promise<void>;
  private readonly atlas: Atlas;
  private readonly console: ConsoleView;
  private readonly views: readonly View[];
  private view: View;
  private presenter: Presenter | undefined;
  private prompt: Prompt | undefined;
  private popup: Popup | undefined;
  private remark: Remark;
  /** Why the file could not be reloaded. */
  private fault: InputError | undefined;
  private drawn: Pane | undefined;
  private settle!: { resolve(): void; reject(error: unknown): void };

  constructor(
    private readonly options: DashboardOptions,
    readonly changed: () => void = () => {},
  ) {
    this.closed = new Promise((resolve, reject) => (this.settle = { resolve, reject }));
    this.remark = { text: options.greeting ?? 'space plays; n steps; P presents the script' };
    const recording = { ...(options.first ?? options.load()), typed: [] };
    const { nodes } = recording.plan;
    const { at, node, warnings = recording.plan.warnings } = options;
    if (node !== undefined && !nodes.has(node)) throw new InputError(noSuch('node', node, nodes.keys()));
    this.player = new Player(recording, this, options.features);
    this.atlas = new Atlas(this.player);
    this.console = new ConsoleView(this, this.atlas);
    const events = new EventsView(this);
    const packets = new PacketsView(this, this.atlas);
    this.view = new MapView(this, this.atlas, { events, packets, console: this.console });
    const others = [new MessagesView(this, this.atlas), new PlotsView(this), new ReachView(this, this.atlas)];
    this.views = [this.view, packets, events, ...others, this.console];
    if (node !== undefined) this.atlas.find({ kind: 'node', name: node });
    if (at !== undefined) this.player.goTo({ time: at });
    if (options.present) this.togglePresenter();
    if (warnings.length > 0) this.say(`${formatProblem(warnings[0])}; ! shows all warnings`, true);
  }

  say(text: string, isError = false): void {
    this.remark = { text, isError };
    this.changed();
  }

  ask(question: Question): void {
    this.prompt = new Prompt(question);
  }

  show(view: View): void {
    this.view = view;
  }

  pop(popup: Popup): void {
    this.popup = popup;
    this.changed();
  }

  fail(error: unknown): void {
    this.settle.reject(error);
  }

  quit(): void {
    this.player.close();
    void this.player.idle().then(() => this.settle.resolve());
  }

  press(key: Key): void {
    const { prompt, popup } = this;
    this.remark = { text: '' };
    this.attempt(() => {
      if (prompt && popup) {
        // Typing closes the help that the prompt has put up.
        if (key.text === undefined && dispatch(popup.keys(), key)) return;
        this.popup = undefined;
      }
      if (prompt && (key.id === 'pageup' || key.id === 'pagedown')) {
        this.console.scroll(key.id === 'pageup' ? 1 : -1);
      } else if (prompt) {
        if (!prompt.press(key) && this.prompt === prompt) this.prompt = undefined;
      } else if (popup && key.id !== 'C-c') {
        if (!dispatch(popup.keys(), key)) this.popup = undefined;
      } else {
        const presenting = this.presenter?.keys() ?? [];
        dispatch([...presenting, ...this.view.keys(), ...timeKeys(this), ...this.keys()], key);
      }
    });
    this.remark = { ...this.remark, isAnswer: this.remark.text !== '' };
  }

  point(pointer: Pointer): void {
    this.attempt(() => this.drawn?.point(pointer));
  }

  /** Reads the file again, and replays the typed steps in it up to now. After an error the run goes on as it was. */
  reload(): void {
    try {
      const loaded = this.options.load();
      this.player.replace(({ typed, script }) => ({
        ...loaded,
        script: withInsertions(loaded.script, script),
        typed,
      }));
      if (this.fault) this.popup = undefined;
      this.fault = undefined;
      const [warning] = loaded.plan.warnings;
      this.say(`reloaded${warning ? `; ${formatProblem(warning)}` : ''}`, warning !== undefined);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      this.fault = error;
      this.showProblems();
    }
  }

  draw({ width, height }: { width: number; height: number }): Pane {
    const screen = (this.drawn = new Pane(width, height));
    if (width < SMALLEST.width || height < SMALLEST.height) {
      screen.write(0, 0, 'Too small: 80x24 is best. q quits.');
      return screen;
    }
    const { player, presenter, prompt, popup } = this;
    this.atlas.followPlan();
    this.attempt(() => presenter?.followScene());
    const { view } = this;
    const top = presenter ? presenter.drawCaption(screen) : 1;
    if (!presenter) drawHeader(screen, this.views, view, this);
    screen.part({ x: 0, y: top, width, height: height - top - 2 }, (body) => {
      if (presenter) presenter.drawStage(body, view);
      else view.draw(body);
      if (prompt?.question.stays && !presenter && !view.hasConsole?.(body)) {
        body.panel(stack(body.area, 0.45)[1], 'Console', (pane) => this.console.drawResults(pane));
      }
      if (popup) {
        body.onPointer(['click'], () => (this.popup = undefined));
        popup.draw(body);
      }
    });
    const stale = {
      text: 'The file has errors, so its last good version still runs. Press ! to see them.',
      isError: true,
    };
    const remark = prompt?.choices.length ? { text: prompt.choices.join('  ') } : this.remark;
    drawStatus(screen, player, remark.text === '' && this.fault ? stale : remark);
    if (prompt) prompt.draw(screen, height - 1);
    else if (popup) drawFooter(screen, popup.keys(), [], 'any other key closes it');
    else drawFooter(screen, this.footerKeys(), this.keys());
    return screen;
  }

  private footerKeys(): Binding[] {
    const [play, ...time] = timeKeys(this);
    if (!this.presenter) return [play, ...this.view.keys(), ...time];
    return [...this.presenter.keys(), play, ...time.filter(({ keys }) => keys.includes('<'))];
  }

  private togglePresenter(): void {
    const presenter = this.presenter
      ? undefined
      : new Presenter(this, this.console, (cue) => this.follow(cue));
    if (presenter?.scenes.length === 0) return this.say('the script has no `say` step to present', true);
    this.presenter = presenter;
    this.player.pausesAfter = presenter && ((step) => presenter.endsScene(step));
    this.say(presenter ? '→ plays the next scene at once, and space in real time' : '');
  }

  private follow({ view, detail, node }: Cue): void {
    this.view = this.views.find(({ name }) => name.toLowerCase() === view)!;
    if (node !== undefined) this.atlas.find({ kind: 'node', name: node });
    this.view.cue?.(detail);
  }

  private keys(): Binding[] {
    const { views, player } = this;
    const save = (file: string, overwrite: boolean): string => {
      const { backup } = saveTopology(file, player.session.toTopology(file), overwrite, writeNewFile);
      return `saved; \`hoplab run ${file}\` replays it${backup ? `, and the old file is ${backup}` : ''}`;
    };
    const help = (): void =>
      this.pop(
        helpPopup({
          [this.view.name]: [...(this.presenter?.keys() ?? []), ...this.view.keys()],
          Time: timeKeys(this),
          Anywhere: this.keys(),
        }),
      );
    return [
      {
        keys: views.map((_, index) => String(index + 1)),
        label: `1-${views.length}`,
        help: 'change the view',
        run: (nth) => this.show(views[nth]),
      },
      {
        keys: ['P'],
        brief: this.presenter && 'leave',
        help: 'present the script; stop',
        run: () => this.togglePresenter(),
      },
      {
        keys: [':'],
        brief: this.presenter ? undefined : 'command',
        help: 'type a command',
        run: () => this.console.ask(),
      },
      {
        keys: ['w'],
        help: 'save the run as a script',
        run: () => askForFile(this, 'save the script as', 'yaml', save),
      },
      { keys: ['!'], help: "the file's warnings", run: () => this.showProblems() },
      { keys: ['?'], brief: 'help', help: 'these keys', run: help },
      { keys: ['q', 'C-c'], label: 'q', brief: 'quit', help: 'quit', run: () => this.quit() },
    ];
  }

  private showProblems(): void {
    const problems: readonly Problem[] = this.fault?.problems ?? warningsOf(this.player.world);
    if (problems.length === 0) return this.say('the file has no warnings');
    const title = this.fault ? 'The file was not reloaded' : 'Warnings';
    this.pop(textPopup(title, problems.map(formatProblem).join('\n'), this.fault ? BAD : NOTICE));
  }

  /** What the user can mend goes to the status bar. */
  private attempt(action: () => void): void {
    try {
      action();
    } catch (error) {
      if (!(error instanceof InputError || error instanceof StepError)) throw error;
      this.say(error.message, true);
    }
  }
}

/** Gives whether any binding has the key. */
function dispatch(bindings: readonly Binding[], { id }: Key): boolean {
  const binding = bindings.find(({ keys }) => keys.includes(id));
  binding?.run(binding.keys.indexOf(id));
  return binding !== undefined;
}

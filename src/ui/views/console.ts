import { StepError, type StepResult } from '../../feature/command.ts';
import type { StepPlan } from '../../feature/plan.ts';
import { LabPrompt } from '../../lab/prompt.ts';
import { isNarration, lineOf } from '../../lab/results.ts';
import { FAINT, PLAIN } from '../../text/grid.ts';
import { plot } from '../../text/plot.ts';
import { plotsIn } from '../html/record/plots.ts';
import type { Binding } from '../keys.ts';
import type { Atlas } from '../map/atlas.ts';
import { signOf } from '../player.ts';
import type { Desk, View } from '../view.ts';
import { fit, isHeading } from '../widgets/fit.ts';
import { clamp, movingKeys } from '../widgets/list.ts';
import { beside, hanging, type Pane, type Span, stack } from '../widgets/pane.ts';
import { textPopup } from '../widgets/popup.ts';
import { ACCENT, BAD, BOLD, GOOD } from '../widgets/theme.ts';

const SIGN_STYLES = { '✓': GOOD, '•': FAINT, '✕': BAD };

/** `ok` is undefined until the step has ended. */
function scriptRow(step: StepPlan, ok: boolean | undefined, isNext: boolean): Span[] {
  const { line } = step;
  if (ok !== undefined) {
    const sign = signOf(step, ok);
    return [
      [`${sign} `, SIGN_STYLES[sign]],
      [line, FAINT],
    ];
  }
  return [
    [isNext ? '▸ ' : '  ', ACCENT],
    [line, isNext ? BOLD : PLAIN],
  ];
}

/** Plots are drawn again to fit, since they can be neither cut nor wrapped. */
function textOf(result: StepResult, width: number): string {
  const formatX = (seconds: number): string => `${Number(seconds.toFixed(3))}s`;
  const plots = plotsIn(result)?.map(
    ({ title, lines }) => `${title}\n${String(plot(lines, { width, formatX }))}`,
  );
  return plots?.join('\n\n') ?? result.text();
}

/**
 * The line at which a scene opens: the start of the earliest step from which all fit, but no later than that of the
 * step `point`. So a table keeps its heading, and `why` its cause.
 */
function openingOf(steps: readonly (readonly unknown[])[], point: number, height: number): number {
  const all = steps.flat().length;
  let line = 0;
  for (const [index, { length }] of steps.entries()) {
    if (index === point || index === steps.length - 1 || all - line <= height) break;
    line += length;
  }
  return line;
}

/** What every step has said, typed or from the script, and how far the script has come. */
export class ConsoleView implements View {
  readonly name = 'Console';
  private readonly history: string[] = [];
  private readonly formatted = new WeakMap<StepResult, { width: number; lines: Span[][] }[]>();
  /** How many lines it is scrolled back. */
  private back = 0;
  private page = 1;
  /** How many lines a scene is scrolled on from where it opens. */
  private ahead = 0;
  /** How many results there were when a step was last typed, until its own has been shown. */
  private typedAt: number | undefined;
  /** The long result that is shown from its start, until another comes. */
  private opened: StepResult | undefined;
  private readonly place = new LabPrompt(
    () => this.desk.player.world,
    () => this.atlas.node,
  );

  constructor(
    private readonly desk: Desk,
    private readonly atlas: Atlas,
  ) {}

  keys(): Binding[] {
    return [
      { keys: ['enter', 'i'], label: 'enter', brief: 'type', help: 'type a command', run: () => this.ask() },
      ...movingKeys(
        (rows) => this.move(rows),
        () => this.page,
      ),
    ];
  }

  hasConsole(): boolean {
    return true;
  }

  /** Back, by pages. */
  scroll(pages: number): void {
    this.move(-pages * this.page);
  }

  /** Undoes all scrolling. */
  settle(): void {
    this.back = this.ahead = 0;
  }

  ask(): void {
    const { desk, history, place, atlas } = this;
    desk.ask({
      get label() {
        return place.label?.trimEnd() ?? `${atlas.node ?? ''}>`;
      },
      hint: 'a command; Tab completes, `help` lists them, Esc leaves',
      history,
      stays: true,
      complete: (line) => place.complete(line),
      answer: (line) => this.run(line),
    });
  }

  draw(pane: Pane): void {
    const { script } = this.desk.player.session.recording;
    const [results, steps] = pane.roomy
      ? beside(pane.area, script.length > 0 ? 0.65 : 1)
      : stack(pane.area, script.length > 0 ? 0.75 : 1);
    pane.panel(results, 'Console', (inner) => this.drawResults(inner));
    pane.panel(steps, 'Script', (inner) => this.drawScript(inner, script));
  }

  drawResults(pane: Pane): void {
    const { results } = this.desk.player.recorder;
    if (results.end === 0)
      return pane.explain("No step has ended yet. : types one, and s plays the script's next.");
    this.page = pane.height;
    this.openAnswer(pane);
    this.back = pane.drawTail(results, (result) => this.linesOf(result, pane.width), this.back);
    pane.onWheel((rows) => this.move(rows));
    if (this.back > 0) pane.note = [[` ${this.back} lines more, PgDn `, FAINT]];
  }

  /** How many lines `drawScene` has to show. */
  sceneHeight(width: number): number {
    return this.sceneResults().reduce((sum, result) => sum + this.linesOf(result, width).length, 0);
  }

  /** Only what the steps since the latest `say` have said. `keys` says how to see what does not fit. */
  drawScene(pane: Pane, keys: string): void {
    const results = this.sceneResults();
    const parts = results.map((result) => this.linesOf(result, pane.width));
    const lines = parts.flat();
    const point = results.findLastIndex((result) => !result.ok || result.text() !== '');
    const opening = openingOf(parts, point, pane.height);
    const top = clamp(opening + this.ahead, 0, Math.max(opening, lines.length - pane.height));
    [this.ahead, this.page] = [top - opening, pane.height];
    const shown = lines.slice(top, top + pane.height);
    for (const [y, line] of shown.entries()) pane.print(0, y, line);
    pane.onWheel((rows) => this.move(rows));
    if (shown.length < lines.length)
      pane.note = [[` lines ${top + 1}-${top + shown.length} of ${lines.length}; ${keys} `, FAINT]];
  }

  /** The answer to a typed step, such as `help`, is read from its start. */
  private openAnswer(pane: Pane): void {
    const { results } = this.desk.player.recorder;
    const latest = results.at(results.end - 1);
    if (this.opened && this.opened !== latest) [this.opened, this.back] = [undefined, 0];
    if (this.typedAt === undefined || results.end <= this.typedAt || this.desk.player.goal) return;
    this.typedAt = undefined;
    this.back = Math.max(0, this.linesOf(latest, pane.width).length - pane.height);
    if (this.back > 0) this.opened = latest;
  }

  private move(rows: number): void {
    this.back = Math.max(0, this.back - rows);
    this.ahead += rows;
  }

  private sceneResults(): StepResult[] {
    const { results } = this.desk.player.recorder;
    const found: StepResult[] = [];
    for (let index = results.end - 1; index >= results.first && !isNarration(results.at(index)); index--)
      found.push(results.at(index));
    return found.reverse();
  }

  private drawScript(pane: Pane, script: readonly StepPlan[]): void {
    const { ended } = this.desk.player;
    const next = script.findIndex((step) => !ended.has(step) && !step.line.endsWith('&'));
    const top = clamp((next < 0 ? script.length : next) - (pane.height >> 1), 0, script.length - pane.height);
    for (const [row, step] of script.slice(top, top + pane.height).entries()) {
      pane.print(0, row, scriptRow(step, ended.get(step), top + row === next));
    }
    const done = script.filter((step) => ended.has(step)).length;
    pane.note = [[` ${done} of ${script.length} done${next < 0 ? '' : ', s plays the next'} `, FAINT]];
  }

  private linesOf(result: StepResult, width: number): Span[][] {
    if (isNarration(result)) return hanging([['# ', ACCENT]], [result.text(), ACCENT], width);
    const known = this.formatted.get(result) ?? [];
    const same = known.find((each) => each.width === width);
    if (same) return same.lines;
    const indented = (text: string): string[] =>
      text === ''
        ? []
        : fit(
            text.split('\n').map((line) => `  ${line}`),
            width,
          );
    const lines = [
      ...hanging([[`[${result.time.toFixed(3)}s] `, FAINT]], [lineOf(result), BOLD], width),
      ...indented(textOf(result, width - 2)).map((line): Span[] => [[line, isHeading(line) ? FAINT : PLAIN]]),
      ...indented(result.ok ? '' : `FAILED: ${result.error}`).map((line): Span[] => [[line, BAD]]),
    ];
    // The presenter tries two widths.
    this.formatted.set(result, [...known.slice(-1), { width, lines }]);
    return lines;
  }

  private run(line: string): void {
    const { desk } = this;
    const { step, fault, text, undo, quit } = this.place.read(line);
    if (fault !== undefined) throw new StepError(fault);
    if (quit) throw new StepError('you have not entered a node. To leave the prompt, press Esc.');
    if (text) desk.pop(textPopup(line, text.trimEnd()));
    if (step === undefined) return;
    this.settle();
    this.typedAt = desk.player.recorder.results.end;
    desk.player.type(step, !desk.player.playing, undo);
  }
}

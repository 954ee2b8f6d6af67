import { printable, printableLine } from '../../../text/printable.ts';
import { counted } from '../../../text/words.ts';
import type { Step } from '../data.ts';

const MOST_STEPS = 2000;
const LONGEST_TEXT = 20_000;

/** The script's results. Captions and failures have a limit of their own, so they outlast a flood of results. */
export class StepKeeper {
  readonly steps: Step[] = [];
  private readonly counts = { plain: 0, notable: 0 };
  private shortened = 0;

  /** Gives whether it was kept. */
  add(step: Step): boolean {
    const kind = step.line === '' || step.error !== undefined ? 'notable' : 'plain';
    if (++this.counts[kind] > MOST_STEPS) return false;
    const { line, text, error } = step;
    this.steps.push({
      ...step,
      line: printableLine(line),
      text: this.cut(text),
      error: error && this.cut(error),
    });
    return true;
  }

  get leftOut(): string[] {
    const { steps, counts, shortened } = this;
    const all = counts.plain + counts.notable;
    return [
      ...(all > steps.length ? [`The page has ${steps.length} of the script's ${all} results.`] : []),
      ...(shortened > 0
        ? [`It has only the first ${LONGEST_TEXT} characters of ${counted(shortened, 'result')}.`]
        : []),
    ];
  }

  private cut(text: string): string {
    if (text.length <= LONGEST_TEXT) return printable(text);
    this.shortened++;
    return `${printable(text.slice(0, LONGEST_TEXT))}\n(the rest is left out)`;
  }
}

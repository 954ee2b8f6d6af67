import { createInterface, type Interface } from 'node:readline';
import { PassThrough } from 'node:stream';
import { FAINT } from '../../text/grid.ts';
import { printableLine } from '../../text/printable.ts';
import { widthOf } from '../../text/width.ts';
import type { Key } from '../keys.ts';
import type { Pane } from './pane.ts';
import { ACCENT } from './theme.ts';

const HISTORY_LINES = 1000;
const MOST_CHOICES = 40;
/** With these, readline would close or suspend the process. */
const NOT_FOR_EDITING = new Set(['C-c', 'C-d', 'C-z', 'C-l']);

export interface Question {
  readonly label: string;
  /** Shown while nothing is typed. */
  readonly hint?: string;
  readonly initial?: string;
  /** The newest first. Answers are added to it. */
  readonly history?: string[];
  /** It is asked again after each answer, until Esc. */
  readonly stays?: boolean;
  /** What could take the place of the line's last word, and that word. */
  complete?(line: string): [candidates: string[], unfinished: string];
  /** If it throws, the message is shown and the line is kept. */
  answer(line: string): void;
}

/** Completes the last word from a list. */
export function completeFrom(words: () => Iterable<string>): Question['complete'] {
  return (line) => {
    const unfinished = /[^\s,!]*$/.exec(line)![0];
    return [[...words()].filter((word) => word.startsWith(unfinished)), unfinished];
  };
}

function commonStart(words: readonly string[]): string {
  const characters = Array.from(words[0]);
  while (!words.every((word) => word.startsWith(characters.join('')))) characters.pop();
  return characters.join('');
}

/** A line being typed. Node's readline does the editing and the history, with no terminal of its own. */
export class Prompt {
  /** What Tab found, until the next key. */
  choices: readonly string[] = [];
  private readonly editor: Interface;

  constructor(readonly question: Question) {
    const { history, initial = '' } = question;
    this.editor = createInterface({
      input: new PassThrough(),
      terminal: true,
      history,
      historySize: HISTORY_LINES,
    });
    this.editor.write(initial);
  }

  /** Gives whether the prompt is still open. */
  press(key: Key): boolean {
    const { editor, question } = this;
    this.choices = [];
    if (key.id === 'escape' || key.id === 'C-c') return false;
    if (key.id === 'enter') {
      question.answer(editor.line.trim());
      editor.write(null, { name: 'return' });
      return question.stays === true;
    }
    if (key.id === 'tab') this.complete();
    else if (!NOT_FOR_EDITING.has(key.id)) editor.write(key.text ?? '', key);
    return true;
  }

  draw(pane: Pane, y: number): void {
    const { line, cursor } = this.editor;
    const left = pane.write(0, y, `${this.question.label} `, ACCENT);
    const before = Array.from(printableLine(line.slice(0, cursor))).slice(-pane.width);
    while (before.length > 0 && widthOf(before.join('')) > pane.width - left - 3) before.shift();
    const [under = ' ', ...after] = line.slice(cursor);
    pane.print(left, y, [
      [before.join('')],
      [under, { inverse: true }],
      line === '' ? [` ${this.question.hint ?? ''}`, FAINT] : [after.join('')],
    ]);
  }

  private complete(): void {
    const { line, cursor } = this.editor;
    const [words, unfinished] = this.question.complete?.(line.slice(0, cursor)) ?? [[], ''];
    if (words.length === 0) return;
    this.editor.write((words.length === 1 ? `${words[0]} ` : commonStart(words)).slice(unfinished.length));
    if (words.length > 1) this.choices = words.slice(0, MOST_CHOICES);
  }
}

import type { Binding } from './keys.ts';
import type { Player } from './player.ts';
import type { Pane } from './widgets/pane.ts';
import type { Popup } from './widgets/popup.ts';
import type { Question } from './widgets/prompt.ts';

/** What views may ask of the dashboard. */
export interface Desk {
  readonly player: Player;
  /** Puts a line in the status bar. */
  say(text: string, isError?: boolean): void;
  ask(question: Question): void;
  pop(popup: Popup): void;
  /** Brings a view to the front. */
  show(view: View): void;
  /** Ends the dashboard, for a fault in hoplab. */
  fail(error: unknown): void;
  /** Asks for another drawing soon, although no key was pressed and time may stand still. */
  changed(): void;
}

/** One of the dashboard's screens. It draws to cells, so no text of a user's is ever read as a tag or a code. */
export interface View {
  readonly name: string;
  /** With so many rows, its frame included, `drawAlone` leaves nothing out. */
  readonly neededHeight?: number;
  /** Whether `drawAlone` can do with half the width. */
  readonly canBeNarrow?: boolean;
  keys(): Binding[];
  draw(pane: Pane): void;
  /** Sets it up as a caption asks: see `Cue.detail`. */
  cue?(detail: string): void;
  /** Scrolls its list back to the latest caption. */
  showScene?(): void;
  /** Draws only its main part, to go beside a caption. */
  drawAlone?(pane: Pane): void;
  /** Whether it shows the steps' results itself, at this size. */
  hasConsole?(pane: Pane): boolean;
}

/** Asks for a file's name. `--force` after it lets the file replace another. */
export function askForFile(
  desk: Desk,
  label: string,
  extension: string,
  save: (file: string, overwrite: boolean) => string,
): void {
  const stem = desk.player.world.plan.name.replace(/[^\p{L}\p{N}_-]+/gu, '-');
  desk.ask({
    label,
    initial: `${stem}-session.${extension}`,
    answer(line) {
      const file = line.replace(/\s+--force$/, '');
      if (file !== '') desk.say(save(file, file !== line));
    },
  });
}

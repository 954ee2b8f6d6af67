// The only file that knows blessed. It is handed finished cells, so it never reads anyone's text as a tag.
import { constants } from 'node:os';
import blessed from 'blessed';
import { type Grid, PLAIN, type Style } from '../text/grid.ts';
import { type Key, keyOf } from './keys.ts';
import type { Pointer } from './widgets/pane.ts';

/** blessed packs a cell's look into a number: flags, then 9 bits for each of the foreground and the background. */
const DEFAULT_COLOR = 0x1ff;
const FLAGS = { bold: 1, underline: 2, inverse: 8 };
const ACTIONS: Readonly<Record<string, Pointer['action']>> = {
  mousedown: 'click',
  mousemove: 'drag',
  wheelup: 'up',
  wheeldown: 'down',
};

/** Set in a mouse report's button while it is dragged. */
const MOTION = 32;

/** blessed would answer two of these with the status 0, and the third without restoring the terminal. */
const FATAL_SIGNALS = ['SIGTERM', 'SIGQUIT', 'SIGHUP'] as const;

/** With the status that a shell gives a process that dies of the signal. */
function exitOn(signal: NodeJS.Signals): void {
  process.exit(128 + constants.signals[signal]);
}

type MouseEvent = blessed.Widgets.Events.IMouseEventArg & { raw: [button: number] };
type Row = [attribute: number, character: string][] & { dirty: boolean };

/** The parts of a screen that blessed's typings leave out. */
interface Buffers {
  readonly lines: Row[];
  /** What the terminal is believed to show. */
  readonly olines: Row[];
  readonly tput: { brokenACS: boolean };
}

interface TerminalListener {
  press(key: Key): void;
  point(pointer: Pointer): void;
  resized(): void;
}

/** The real terminal. blessed restores it when the process exits, for whatever reason. */
export class Terminal {
  private readonly screen: blessed.Widgets.Screen;
  private readonly buffers: Buffers;
  private readonly colored = !process.env.NO_COLOR;

  constructor(listener: TerminalListener) {
    // blessed misreads today's terminfo files. With nowhere to look, it uses its own, of xterm, which all follow.
    (blessed as unknown as { Tput: { ipaths: string[] } }).Tput.ipaths = [];
    const options = { terminal: 'xterm-256color', extended: false, forceUnicode: true };
    const program = blessed.program(options);
    this.screen = blessed.screen({ program });
    this.buffers = this.screen as unknown as Buffers;
    // Box characters go out as UTF-8, like all the others.
    this.buffers.tput.brokenACS = true;
    this.screen.on('resize', () => listener.resized());
    program.on('keypress', (text: string | undefined, key: Key) => {
      // Enter comes twice, the first time as `return`.
      if (key.name !== 'return') listener.press(keyOf(text, key));
    });
    program.on('mouse', ({ action, x, y, raw: [button] }: MouseEvent) => {
      const kind = action === 'mousedown' && button & MOTION ? 'drag' : ACTIONS[action];
      if (kind) listener.point({ action: kind, x, y });
    });
    // Unlike blessed's own choice of modes, these report no movement unless a button is held.
    program.setMouse({ vt200Mouse: true, cellMotion: true, sgrMouse: true }, true);
    for (const signal of FATAL_SIGNALS) process.on(signal, exitOn);
    this.screen.on('destroy', () => {
      for (const signal of FATAL_SIGNALS) process.off(signal, exitOn);
      program.disableMouse();
      program.flush();
    });
  }

  get size(): { width: number; height: number } {
    return { width: this.screen.cols, height: this.screen.rows };
  }

  /** Only the cells that differ from the last picture are sent. */
  show({ width, characters, styles }: Grid): void {
    const { lines, olines } = this.buffers;
    let [style, attribute] = [PLAIN, this.attributeOf(PLAIN)];
    for (const [y, row] of lines.entries()) {
      let hasWide = false;
      for (let x = 0; x < row.length; x++) {
        const cell = row[x];
        const character = characters[y * width + x];
        if (styles[y * width + x] !== style) {
          style = styles[y * width + x];
          attribute = this.attributeOf(style);
        }
        hasWide ||= character === '' || cell[1] === '';
        if (cell[0] === attribute && cell[1] === character) continue;
        cell[0] = attribute;
        cell[1] = character;
        row.dirty = true;
      }
      // blessed would miscount the columns that it skips in such a row, so it is sent whole.
      if (row.dirty && hasWide) for (const cell of olines[y]) cell[0] = -1;
    }
    this.screen.draw(0, lines.length - 1);
    // blessed would send it only after the simulator's next turn.
    this.screen.program.flush();
  }

  close(): void {
    this.screen.destroy();
  }

  private attributeOf({ color, bold, underline, inverse }: Style): number {
    const flags = (bold ? FLAGS.bold : 0) | (underline ? FLAGS.underline : 0) | (inverse ? FLAGS.inverse : 0);
    return (flags << 18) | ((this.colored ? (color ?? DEFAULT_COLOR) : DEFAULT_COLOR) << 9) | DEFAULT_COLOR;
  }
}

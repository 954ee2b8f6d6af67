import type { Key as ReadlineKey } from 'node:readline';
import type { Point } from '../text/grid.ts';

export interface Key extends ReadlineKey {
  /** The character typed, or a name: `x`, `X`, `space`, `up`, `S-tab`, `C-c`. */
  readonly id: string;
  readonly text?: string;
}

/** What some keys do. The footer, the help and the handling of keys all read the same bindings. */
export interface Binding {
  readonly keys: readonly string[];
  /** How the keys are shown, where listing them would not do. */
  readonly label?: string;
  /** A word for the footer, if it belongs there. */
  readonly brief?: string;
  readonly help: string;
  /** `nth` says which of the keys it was. */
  run(nth: number): void;
}

export const ARROWS = { keys: ['left', 'down', 'up', 'right', 'h', 'j', 'k', 'l'], label: '←↓↑→ hjkl' };

/** Of the nth of `ARROWS`, or of other keys in their order. */
export function directionOf(nth: number): Point {
  return { x: [-1, 0, 0, 1][nth % 4], y: [0, 1, -1, 0][nth % 4] };
}

const KEY_NAMES: Readonly<Record<string, string>> = { pageup: 'PgUp', pagedown: 'PgDn', escape: 'esc' };

export function labelOf({ keys, label }: Binding): string {
  return label ?? keys.map((key) => KEY_NAMES[key] ?? key).join(' ');
}

/** Of two bindings for a key, the first wins. */
export function isShadowed(binding: Binding, all: readonly Binding[]): boolean {
  return all.find(({ keys }) => keys.includes(binding.keys[0])) !== binding;
}

/** From what a terminal's `keypress` event gives. */
export function keyOf(text: string | undefined, key: ReadlineKey = {}): Key {
  const { name, ctrl, meta, shift } = key;
  const isCharacter = text !== undefined && /^[^\p{Cc} ]+$/u.test(text) && !ctrl && !meta;
  const prefix = name === 'escape' ? '' : `${ctrl ? 'C-' : ''}${meta ? 'M-' : ''}${shift ? 'S-' : ''}`;
  const id = isCharacter ? text : `${prefix}${name === 'linefeed' ? 'enter' : name}`;
  return { name, ctrl, meta, shift, text, id };
}

import { parseAddress } from '../../wire/address.ts';
import { MAX_NAME_LENGTH } from '../limits.ts';

/** Characters that mean something in a step, or that cannot be seen. */
const FORBIDDEN = /[\s\p{Cc}\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069:*?,&"“”]/u;

/** Why a node or a segment may not have this name, if it may not. */
export function nameFault(name: string): string | undefined {
  if (name === '') return 'a name cannot be empty';
  if (name.length > MAX_NAME_LENGTH) return `a name has at most ${MAX_NAME_LENGTH} characters`;
  if (parseAddress(name) !== undefined) return `\`${name}\` is an address, so it cannot be a name`;
  const character = FORBIDDEN.exec(name)?.[0];
  if (character === undefined) return undefined;
  if (character === ':')
    return `a name cannot hold \`:\`. In \`${name}\`, is a space missing after the colon?`;
  if (character === ' ') return `a name cannot hold a space. Try \`${name.replaceAll(' ', '-')}\`.`;
  const code = character.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0');
  const shown = /[!-~“”]/.test(character) ? `\`${character}\`` : `the character U+${code}`;
  return `a name cannot hold ${shown}, as \`${name}\` does`;
}

/** Any text made into a name. */
export function toName(text: string): string {
  const words = text.normalize().match(/[\p{L}\p{M}\p{N}_]+/gu) ?? [];
  return Array.from(words.join('-'))
    .slice(0, MAX_NAME_LENGTH / 2 - 10)
    .join('');
}

/** Gives out names that are not yet taken: `a`, `a-2`, `a-3`. */
export class Namer {
  private readonly taken: Set<string>;
  private readonly lastCount = new Map<string, number>();

  constructor(taken: Iterable<string> = []) {
    this.taken = new Set(taken);
  }

  /** Whether the name was free. */
  reserve(name: string): boolean {
    return !this.taken.has(name) && Boolean(this.taken.add(name));
  }

  unique(stem: string): string {
    for (let count = (this.lastCount.get(stem) ?? 0) + 1; ; count++) {
      const name = count === 1 ? stem : `${stem}-${count}`;
      if (!this.reserve(name)) continue;
      this.lastCount.set(stem, count);
      return name;
    }
  }
}

/** `b-a` for the link `a-b`, and `b-a-2` for `a-b-2`. */
export function reversedName(name: string, first: string, second: string): string | undefined {
  const stem = `${first}-${second}`;
  const suffix = name.slice(stem.length);
  return name.startsWith(stem) && /^(-\d+)?$/.test(suffix) ? `${second}-${first}${suffix}` : undefined;
}

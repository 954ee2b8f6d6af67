import type { Command } from '../../feature/command.ts';
import { withHyphens } from '../../text/typography.ts';
import { noSuch } from '../../text/words.ts';
import { grammarOf, type Option } from './grammar.ts';
import type { Word } from './words.ts';

/** How well a word fits its place. Of two commands, the one whose first differing word fits better is meant. */
const FIT = { keyword: 3, abbreviation: 2, value: 1, surplus: 0 } as const;

/** A command whose keywords the words fit. */
export interface Match {
  readonly command: Command;
  readonly fits: readonly number[];
  /** The words, with each keyword spelled out. */
  readonly spelled: readonly string[];
  readonly values: ReadonlyMap<string, string[]>;
  /** What is wrong with the arguments, if anything. */
  readonly fault: string | undefined;
  /** The first option that the command does not have. */
  readonly unknownOption: string | undefined;
}

/** The option that a word names, and the value that is joined to it, as in `-c3`, `--seed=3` or `@ns`. */
function findOption(text: string, options: readonly Option[]): [Option, string | undefined] | undefined {
  const exact = options.find(({ name }) => name === text);
  if (exact) return [exact, undefined];
  for (const option of options) {
    const { name, takesValue } = option;
    if (name.startsWith('@') && text.startsWith('@')) return [option, text.slice(1)];
    if (takesValue && text.startsWith(`${name}=`)) return [option, text.slice(name.length + 1)];
    if (takesValue && name.length === 2 && text.startsWith(name)) return [option, text.slice(2)];
  }
  const longer = options.filter(({ name }) => text.length > 2 && name.startsWith(text));
  return longer.length === 1 ? [longer[0], undefined] : undefined;
}

class Matcher {
  readonly fits: number[] = [];
  readonly spelled: string[] = [];
  readonly values = new Map<string, string[]>();
  fault: string | undefined;
  unknownOption: string | undefined;

  constructor(readonly command: Command) {}

  /** Returns the words that are not options. */
  takeOptions(words: readonly Word[]): string[] {
    const { options } = grammarOf(this.command);
    const others: string[] = [];
    for (let index = 0; index < words.length; index++) {
      const { text: written, quoted } = words[index];
      const text = quoted ? written : withHyphens(written, (word) => findOption(word, options) !== undefined);
      // `-6` is an option where the command has it, and else a number.
      const isOption = /^(--?[a-z]|\+[a-z]|@.)/i.test(text) || options.some(({ name }) => name === text);
      if (quoted || options.length === 0 || !isOption) {
        others.push(text);
        continue;
      }
      const [option, joined] = findOption(text, options) ?? [];
      const value = joined ?? (option?.takesValue ? words[++index]?.text : '');
      // Any one letter is a slip for any other, so only a longer option gets a guess.
      const guesses = text.length > 2 ? options.map(({ name }) => name) : [];
      if (!option) this.unknownOption ??= text;
      if (!option) this.fault ??= noSuch('option', text, guesses);
      else if (value === undefined) this.fault ??= `${option.name} needs a value`;
      else this.add(option.name, value);
    }
    const missing = options.find(({ name, optional }) => !optional && !this.values.has(name));
    if (missing) this.fault ??= `${missing.name} is missing`;
    return others;
  }

  /** Returns false when a keyword does not fit. */
  fillSlots(words: readonly string[]): boolean {
    const { slots } = grammarOf(this.command);
    let next = 0;
    for (const [index, slot] of slots.entries()) {
      const spare = words.length - next - slots.slice(index + 1).filter(({ optional }) => !optional).length;
      if (slot.optional && spare <= 0) continue;
      if (next === words.length) {
        this.fault ??= `${slot.name} is missing`;
      } else if (slot.keywords.length === 0) {
        const end = next + (slot.repeats ? Math.max(1, spare) : 1);
        while (next < end) this.take(slot.name, words[next++], FIT.value);
      } else if (this.takeKeyword(slot.name, slot.keywords, words[next])) {
        next++;
      } else if (!slot.optional) {
        return false;
      }
    }
    if (next < words.length) {
      this.fits.push(FIT.surplus);
      this.fault ??= `\`${words[next]}\` is not expected`;
    }
    return true;
  }

  private takeKeyword(name: string, keywords: readonly string[], word: string): boolean {
    const lower = word.toLowerCase();
    const longer = keywords.filter((keyword) => lower !== '' && keyword.toLowerCase().startsWith(lower));
    const exact = longer.find((keyword) => keyword.length === lower.length);
    if (longer.length === 0) return false;
    if (!exact && longer.length > 1) this.fault ??= `\`${word}\` could be ${longer.join(' or ')}`;
    this.take(name, exact ?? longer[0], exact ? FIT.keyword : FIT.abbreviation);
    return true;
  }

  private take(name: string, value: string, fit: number): void {
    this.fits.push(fit);
    this.spelled.push(value);
    this.add(name, value);
  }

  private add(name: string, value: string): void {
    const values = this.values.get(name) ?? [];
    values.push(value);
    this.values.set(name, values);
  }
}

/** `ip` may follow `show`, as on a real router. */
function withoutIp(words: readonly Word[]): readonly Word[] {
  const [first, second] = words.map(({ text }) => text.toLowerCase());
  return second === 'ip' && 'show'.startsWith(first) ? words.toSpliced(1, 1) : words;
}

const byFirstWord = new WeakMap<readonly Command[], Map<string, Command[]>>();

/** The commands that may start with a word. They are remembered, as a script uses a few words many times. */
export function startingWith(word: string, commands: readonly Command[]): readonly Command[] {
  const first = word.toLowerCase();
  const known = byFirstWord.get(commands) ?? new Map<string, Command[]>();
  // The text of its usage rules most commands out, without reading their grammar.
  const fits = (command: Command): boolean =>
    command.usage.includes(first) &&
    grammarOf(command).slots[0].keywords.some((keyword) => keyword.startsWith(first));
  const found = known.get(first) ?? commands.filter(fits);
  if (found.length > 0) byFirstWord.set(commands, known.set(first, found));
  return found;
}

export function matchCommand(command: Command, words: readonly Word[]): Match | undefined {
  const matcher = new Matcher(command);
  return matcher.fillSlots(matcher.takeOptions(withoutIp(words))) ? matcher : undefined;
}

/** Whether its first word is spelled out, and its arguments fit. */
export function isExact({ fits, fault }: Match): boolean {
  return fits[0] === FIT.keyword && fault === undefined;
}

/** Sorts the better match first. */
export function byFit(a: Match, b: Match): number {
  const differs = a.fits.findIndex((fit, index) => index < b.fits.length && fit !== b.fits[index]);
  if (differs >= 0) return b.fits[differs] - a.fits[differs];
  return Number(a.fault !== undefined) - Number(b.fault !== undefined);
}

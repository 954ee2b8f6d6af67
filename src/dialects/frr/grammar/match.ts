// Finds the command that a line means, by FRR's rules for abbreviations.
import { rankOf } from './tokens.ts';
import type { Group, Sequence, Word } from './usage.ts';

export interface Form {
  readonly usage: Sequence;
  /** The words that it never takes for a cut keyword. */
  readonly wholeWords?: ReadonlySet<string>;
}

/** What is still to be matched, as a list whose tails are shared. */
interface Rest {
  readonly item: Word | Group;
  readonly next: Rest | undefined;
  /** Kept once they are found, since the lines of a long file go the same few ways. */
  openings?: readonly Opening[];
}

function prepend(sequence: Sequence, next: Rest | undefined): Rest | undefined {
  return sequence.reduceRight<Rest | undefined>((rest, item) => ({ item, next: rest }), next);
}

/** A word that may come next, and what follows it. Undefined stands for the end of the line. */
type Opening = { readonly word: Word; readonly next: Rest | undefined } | undefined;

function openings(rest: Rest | undefined): readonly Opening[] {
  return rest ? (rest.openings ??= findOpenings(rest)) : [undefined];
}

function findOpenings({ item, next }: Rest): Opening[] {
  if ('token' in item) return [{ word: item, next }];
  const entered = item.choices.flatMap((choice) => {
    const others = item.several ? item.choices.filter((other) => other !== choice) : [];
    const after = others.length > 0 ? { item: { ...item, choices: others, optional: true }, next } : next;
    return openings(prepend(choice, after));
  });
  return item.optional ? [...entered, ...openings(next)] : entered;
}

/** One way to read the words so far. */
interface Reading<Kind> {
  readonly form: Kind;
  /** What each word was taken for. One that repeats stands for all the rest. */
  readonly taken: readonly Word[];
  readonly ahead: readonly Opening[];
}

type Match<Kind> =
  | { readonly form: Kind; readonly taken: readonly Word[] }
  | 'unknown'
  | 'ambiguous'
  | 'incomplete';

/** Below zero if the first is meant, above if the second, and NaN if they cut two keywords alike. */
function compare(a: readonly Word[], b: readonly Word[], words: readonly string[]): number {
  for (let index = 0; index < Math.min(a.length, b.length); index++) {
    const [ours, theirs] = [a[index].token, b[index].token];
    const order = rankOf(ours, words[index]) - rankOf(theirs, words[index]);
    if (order !== 0) return order;
    if (ours.kind !== 'keyword' || ours.text === theirs.text) continue;
    // `show ip ro` means `route`, and not `router-id`.
    const isShorter = theirs.text.startsWith(ours.text);
    return isShorter ? -1 : ours.text.startsWith(theirs.text) ? 1 : Number.NaN;
  }
  return b.length - a.length;
}

/** The commands of one mode. Of two that fit a line equally well, the earlier is meant. */
export class Matcher<Kind extends Form> {
  private readonly start: Reading<Kind>[];
  /** The readings after each first word that has been seen to fit. */
  private readonly byFirstWord = new Map<string, Reading<Kind>[]>();

  constructor(readonly forms: readonly Kind[]) {
    this.start = forms.map((form) => ({ form, taken: [], ahead: openings(prepend(form.usage, undefined)) }));
  }

  match(words: readonly string[]): Match<Kind> {
    const readings = this.read(words);
    const complete = readings.filter(({ ahead }) => ahead.includes(undefined));
    if (complete.length === 0) return readings.length > 0 ? 'incomplete' : 'unknown';
    const best = complete.reduce((a, b) => (compare(b.taken, a.taken, words) < 0 ? b : a));
    return complete.some(({ taken }) => Number.isNaN(compare(best.taken, taken, words))) ? 'ambiguous' : best;
  }

  /** What may follow the words. `word` is undefined where the line may end. */
  following(words: readonly string[]): { form: Kind; word: Word | undefined }[] {
    const readings = this.read(words);
    const isOutranked = ({ taken }: Reading<Kind>): boolean =>
      readings.some((other) => compare(other.taken, taken, words) < 0);
    return readings
      .filter((reading) => !isOutranked(reading))
      .flatMap(({ form, ahead }) => ahead.map((opening) => ({ form, word: opening?.word })));
  }

  private read(words: readonly string[]): Reading<Kind>[] {
    if (words.length === 0) return this.start;
    let readings = this.byFirstWord.get(words[0]) ?? this.advance(this.start, words[0]);
    if (readings.length > 0) this.byFirstWord.set(words[0], readings);
    for (const word of words.slice(1)) readings = this.advance(readings, word);
    return readings;
  }

  private advance(readings: readonly Reading<Kind>[], typed: string): Reading<Kind>[] {
    const advanced: Reading<Kind>[] = [];
    for (const { form, taken, ahead } of readings) {
      for (const opening of ahead) {
        if (opening?.word.token.read(typed) === undefined) continue;
        const { word, next } = opening;
        if (word.token.kind === 'keyword' && word.token.text !== typed && form.wholeWords?.has(typed))
          continue;
        if (!word.repeats) advanced.push({ form, taken: [...taken, word], ahead: openings(next) });
        else
          advanced.push({
            form,
            taken: taken.at(-1) === word ? taken : [...taken, word],
            ahead: [opening, undefined],
          });
      }
    }
    return advanced;
  }
}

/** The values of a line, by their names. */
export function valuesOf(taken: readonly Word[], words: readonly string[]): Record<string, unknown> {
  const values: Record<string, unknown> = {};
  for (const [index, { token, name, isFlag, repeats }] of taken.entries()) {
    if (repeats) values[name] = words.slice(index).map(token.read);
    else values[name] = isFlag ? true : token.read(words[index]);
  }
  return values;
}

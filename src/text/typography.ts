// What a word processor makes of a command, and a reader then pastes from a handout.

const DASHES = /^[-\u2010-\u2015\u2212]+/;
const LOOKALIKE = /[\u2010-\u2015\u2212\u2018\u2019\u201c\u201d]/;

/** The option that a word stands for, with its hyphens back: `–c`, `—seed=3`. Any other word is left as it is. */
export function withHyphens(word: string, isOption: (word: string) => boolean): string {
  const dashes = DASHES.exec(word)?.[0];
  if (dashes === undefined || !LOOKALIKE.test(dashes)) return word;
  return ['--', '-'].map((hyphens) => hyphens + word.slice(dashes.length)).find(isOption) ?? word;
}

/** For a line that was not understood: a remark on the character in it that the eye takes for another. */
export function lookalikeIn(line: string): string | undefined {
  const [found] = LOOKALIKE.exec(line) ?? [];
  if (found === undefined) return undefined;
  return DASHES.test(found)
    ? `\`${found}\` is a dash. Type a hyphen, \`-\``
    : `\`${found}\` is a curly quote. Type a straight one`;
}

import { distance } from 'fastest-levenshtein';

/** Longer than any name; comparing such text would only cost time. */
const LONGEST_WORD = 100;

/** The candidate that `word` is most likely a slip for, if any is near. */
export function nearest(word: string, candidates: Iterable<string>): string | undefined {
  if (word.length > LONGEST_WORD) return undefined;
  let best: string | undefined;
  let bestDistance = Math.max(2, Math.ceil(word.length / 3)) + 1;
  for (const candidate of candidates) {
    const edits = distance(word.toLowerCase(), candidate.toLowerCase());
    const length = Math.max(word.length, candidate.length);
    // Two edits make almost any short word of any other: `to` is no slip for `mtu`, but `wbe` is for `web`.
    const isAlike = 2 * edits <= length || (edits < length && word[0] === candidate[0]);
    if (edits < bestDistance && isAlike) {
      best = candidate;
      bestDistance = edits;
    }
  }
  return best;
}

/** "no node `cor`; did you mean `core`?" */
export function noSuch(kind: string, word: string, candidates: Iterable<string>): string {
  const guess = nearest(word, candidates);
  return `no ${kind} \`${word}\`${guess === undefined ? '' : `; did you mean \`${guess}\`?`}`;
}

/** The parts that are there, with a space between each two. */
export function spaced(...parts: (string | false | undefined)[]): string {
  return parts.filter(Boolean).join(' ');
}

/** "1 route", "2 routes". */
export function counted(count: number, singular: string, plural = `${singular}s`): string {
  return `${count} ${count === 1 ? singular : plural}`;
}

/** "a, b, c and 4 more". */
export function someOf(names: readonly string[], most: number): string {
  const rest = names.length - most;
  return names.slice(0, most).join(', ') + (rest > 0 ? ` and ${rest} more` : '');
}

/** As one word of a shell's. */
export function shellQuoted(text: string): string {
  return /^[\w./:=@%+,-]+$/.test(text) ? text : `'${text.replaceAll("'", `'\\''`)}'`;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Each run of consecutive numbers: `3-4`, `8`. */
export function formatRuns(numbers: readonly number[], through = '-'): string[] {
  const runs: [first: number, last: number][] = [];
  for (const each of numbers) {
    const run = runs.at(-1);
    if (run?.[1] === each - 1) run[1] = each;
    else runs.push([each, each]);
  }
  return runs.map(([first, last]) => (first === last ? `${first}` : `${first}${through}${last}`));
}

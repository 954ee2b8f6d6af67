import { NotEmulated, Refused } from '../../../feature/utility.ts';
import type { Qdisc } from '../../../net/qdisc/qdisc.ts';
import type { QdiscSettings } from '../../../net/qdisc/settings.ts';
import type { Words } from '../ip/words.ts';

/** What the defaults of a queue go by. */
interface Target<Settings> {
  /** The device's `txqueuelen`. */
  readonly queueLength: number;
  /** With the Ethernet header. */
  readonly largestFrame: number;
  /** The queue that is being changed, if it is of the same kind. */
  readonly old: Settings | undefined;
  readonly warn: (line: string) => void;
}

/** One kind of queue, as tc reads and shows it. */
export interface Kind<Settings extends QdiscSettings = QdiscSettings> {
  read(words: Words, target: Target<Settings>): Settings;
  /** The words that `read` would turn into these settings, with every number exact. */
  write(settings: Settings): string;
  show(settings: Settings, qdisc: Qdisc): string;
  /** The lines that `-s` adds to those that all have. */
  statistics?(qdisc: Qdisc): string[];
}

/** The next word, as a parser reads it. */
export function valueOf<Value>(
  words: Words,
  parse: (text: string) => Value | undefined,
  complaint: (word: string) => string,
): Value {
  const word = words.next();
  const value = parse(word);
  if (value === undefined) throw new Refused(complaint(word));
  return value;
}

export function illegal(name: string): () => string {
  return () => `Illegal "${name}"`;
}

/** For the next word, which no parameter has taken. */
export function unknownParameter(words: Words, kind: string, lacking: readonly string[] = []): Error {
  const word = words.next();
  if (lacking.includes(word)) return new NotEmulated(`\`${word}\` in \`${kind}\``);
  return new Refused(`What is "${word}"?`);
}

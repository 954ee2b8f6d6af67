// What `help` knows of each command, and which of them a word asks for.
import type { Command } from '../../feature/command.ts';
import type { Feature } from '../../feature/feature.ts';
import type { Utility } from '../../feature/utility.ts';
import { grammarOf, nameOf } from '../language/grammar.ts';
import { RELATED, TOPICS } from './topics.ts';

export interface Entry {
  readonly topic: string;
  readonly feature: string;
  /** The keywords that it starts with. */
  readonly name: string;
  readonly usage: string;
  readonly summary: string;
  readonly example: string | undefined;
  /** A Linux program has none. */
  readonly command?: Command;
}

/** A command that needs nothing but its keywords is its own example. */
function exampleOf(command: Command, node: string): string | undefined {
  const { slots, options } = grammarOf(command);
  const needed = slots.filter(({ optional }) => !optional);
  const isBare =
    needed.every(({ keywords }) => keywords.length === 1) && options.every(({ optional }) => optional);
  const bare = `${command.on === 'node' ? `${node}: ` : ''}${needed.map(({ name }) => name).join(' ')}`;
  return command.example ?? (isBare ? bare : undefined);
}

export function entriesOf(
  features: readonly Feature[],
  wanted: (command: Command) => boolean = () => true,
): Entry[] {
  return features.flatMap(({ name: feature, commands = [], utilities = [] }) => {
    const { name: topic = feature, node = 'n1' } =
      TOPICS.find(({ features }) => features.includes(feature)) ?? {};
    const ofCommand = (command: Command): Entry => ({
      topic,
      feature,
      name: nameOf(command),
      usage: command.on === 'node' ? `NODE: ${command.usage}` : command.usage,
      summary: command.summary,
      example: exampleOf(command, node),
      command,
    });
    const ofUtility = ({ names, summary, example }: Utility): Entry => {
      const name = names.join('|');
      return { topic, feature, name, usage: `NODE: ${name} ...`, summary, example };
    };
    return [...commands.filter(wanted).map(ofCommand), ...utilities.map(ofUtility)];
  });
}

function wordsOf(text: string): string[] {
  return text.split(/[ |]/);
}

/** Whether these words are its whole name. */
export function isCalled({ name }: Entry, asked: string): boolean {
  const choices = name.split(' ').map(wordsOf);
  const words = asked.split(' ');
  return words.length === choices.length && words.every((word, index) => choices[index].includes(word));
}

/** Those of a topic or a feature, those with these words in their names, and then the related ones. */
export function entriesFor(asked: string, all: readonly Entry[]): readonly Entry[] {
  if (asked === 'all') return all;
  const named = all.filter(
    ({ topic, feature, name }) =>
      topic === asked || feature === asked || wordsOf(asked).every((word) => wordsOf(name).includes(word)),
  );
  const names = Object.hasOwn(RELATED, asked) ? RELATED[asked].split(', ') : [];
  const related = names.flatMap((name) => all.filter((entry) => isCalled(entry, name)));
  return [...new Set([...named, ...related])];
}

export function entriesMentioning(text: string, all: readonly Entry[]): readonly Entry[] {
  return all.filter(({ usage, summary }) => `${usage} ${summary}`.toLowerCase().includes(text));
}

/** All that `entriesFor` answers to. */
export function subjectsOf(all: readonly Entry[]): string[] {
  const own = all.flatMap(({ topic, feature, name }) => [topic, feature, name, ...wordsOf(name)]);
  return [...own, ...Object.keys(RELATED)];
}

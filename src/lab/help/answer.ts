// What `help` answers to the words that follow it.
import { StepError } from '../../feature/command.ts';
import type { Feature } from '../../feature/feature.ts';
import { noSuch } from '../../text/words.ts';
import { entriesFor, entriesMentioning, type Entry, isCalled, subjectsOf } from './entries.ts';
import { keyNames, keysCalled, type TopologyKey } from './keys.ts';
import type { Outline } from './outline.ts';
import { resultOf } from './results.ts';
import { TOPICS } from './topics.ts';

export interface ListedCommand extends Omit<Entry, 'command'> {
  /** Only of a command that was asked for by its name. */
  readonly result?: Outline;
}

export interface Help {
  /** If nothing was asked. */
  readonly topics?: readonly { readonly name: string; readonly about: string }[];
  readonly commands?: readonly ListedCommand[];
  /** The names of the topology's keys that go with these commands. */
  readonly relatedKeys?: readonly string[];
  /** The topology's keys that were asked for. */
  readonly keys?: readonly TopologyKey[];
  /** For `help keys`: the names of all keys, by where they may be written. */
  readonly places?: readonly { readonly place: string; readonly names: readonly string[] }[];
}

function topicsOf(all: readonly Entry[]): Help['topics'] {
  const present = new Set(all.map(({ topic }) => topic));
  const listed = TOPICS.filter(({ name }) => present.delete(name)).map(({ name, about }) => ({
    name,
    about,
  }));
  const namesIn = (topic: string): string[] =>
    all.filter((entry) => entry.topic === topic).map(({ name }) => name);
  return [...listed, ...[...present].map((name) => ({ name, about: namesIn(name).join(', ') }))];
}

function listed(entries: readonly Entry[], asked: string): ListedCommand[] {
  return entries.map(({ command, ...entry }) => {
    const result = command && (entries.length === 1 || isCalled(entry, asked)) && resultOf(command);
    return result ? { ...entry, result } : entry;
  });
}

function allKeyNames(features: readonly Feature[]): Set<string> {
  return new Set(keyNames(features).flatMap(({ names }) => names));
}

/** The key of this name, and those of the feature or the topic. */
function relatedKeys(asked: string, features: readonly Feature[]): string[] {
  const owners = [asked, ...(TOPICS.find(({ name }) => name === asked)?.features ?? [])];
  const settings = features
    .filter(({ name }) => owners.includes(name))
    .flatMap((owner) => owner.settings ?? []);
  return [...allKeyNames(features)].filter(
    (name) => name === asked || settings.some(({ key }) => key === name),
  );
}

export function answer(words: readonly string[], features: readonly Feature[], all: readonly Entry[]): Help {
  const asked = words.join(' ').toLowerCase();
  if (asked === '') return { topics: topicsOf(all) };
  if (asked === 'key' || asked === 'keys') return { commands: [], places: keyNames(features) };

  const keyName = /^keys? (.*)/.exec(asked)?.[1];
  if (keyName !== undefined) {
    const keys = keysCalled(keyName, features);
    if (keys.length > 0) return { commands: [], keys };
    // A key such as `routers` is no setting, and only holds others.
    if (allKeyNames(features).has(keyName)) return answer(['keys'], features, all);
    throw new StepError(noSuch('key', keyName, allKeyNames(features)));
  }

  const named = entriesFor(asked, all);
  if (named.length > 0) return { commands: listed(named, asked), relatedKeys: relatedKeys(asked, features) };

  const commands = listed(entriesMentioning(asked, all), asked);
  const keys = keysCalled(asked, features);
  if (keys.length === 0 && allKeyNames(features).has(asked)) return answer(['keys'], features, all);
  if (commands.length + keys.length > 0) return { commands, keys };
  const known = new Set([...subjectsOf(all), ...allKeyNames(features)]);
  throw new StepError(noSuch('topic, command or key', asked, known));
}

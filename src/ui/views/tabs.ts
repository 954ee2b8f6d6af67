// The inspector's tabs are the `show` commands that need no argument, so a new feature brings its own.
import type { Command } from '../../feature/command.ts';
import type { LiveNode, World } from '../../feature/world.ts';
import type { Lab } from '../../lab/lab.ts';
import { grammarOf, onlyLooks } from '../../lab/language/grammar.ts';

/** What is particular to a node goes between these. */
const FIRST = ['topology', 'interfaces', 'route', 'arp'];
const LAST = ['sockets', 'mac', 'drops', 'log', 'config'];

export interface Tab {
  readonly name: string;
  /** The step that fills it. */
  readonly line: string;
}

/** `show a|b` has two. */
function namesOf(command: Command): string[] {
  const { slots, options } = grammarOf(command);
  if (!onlyLooks(command) || options.some(({ optional }) => !optional)) return [];
  return slots
    .slice(1)
    .filter(({ optional }) => !optional)
    .reduce(
      (names, { keywords }) => names.flatMap((name) => keywords.map((word) => `${name} ${word}`.trim())),
      [''],
    );
}

function tabsOf(commands: readonly Command[], prefix: string): Tab[] {
  const rank = (name: string): number =>
    FIRST.includes(name) ? FIRST.indexOf(name) - FIRST.length : LAST.indexOf(name) + 1;
  return [...new Set(commands.flatMap(namesOf))]
    .sort((a, b) => rank(a) - rank(b))
    .map((name) => ({ name, line: `${prefix}show ${name}` }));
}

function commandsOf({ features }: World): Command[] {
  return features.flatMap(({ commands = [] }) => commands);
}

/** A lab's command cannot say that it is unavailable, so each is tried: one for a system that is not there fails. */
export function labTabs(lab: Lab): Tab[] {
  const commands = commandsOf(lab.world).filter(({ on }) => on === 'lab');
  const isCommon = (name: string): boolean => FIRST.includes(name) || LAST.includes(name);
  return tabsOf(commands, '').filter(({ name, line }) => isCommon(name) || lab.look(line)[0].result !== null);
}

export function nodeTabs(world: World, node: LiveNode): Tab[] {
  if (!node.kernel) return [];
  const able = commandsOf(world).filter(
    (command) => command.on === 'node' && command.unavailable?.(node) === undefined,
  );
  return tabsOf(able, `${node.name}: `).filter(({ name }) => name !== 'topology');
}

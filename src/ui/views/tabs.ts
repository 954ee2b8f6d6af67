// The inspector's tabs are the `show` commands that need no argument, so a new feature brings its own.
import type { Command } from '../../feature/command.ts';
import { isMapping, valueAt } from '../../feature/document.ts';
import type { LiveNode, World } from '../../feature/world.ts';
import type { Lab } from '../../lab/lab.ts';
import { grammarOf, nameOf, onlyLooks } from '../../lab/language/grammar.ts';
import type { Work } from '../../sim/work.ts';

/** What is particular to a node or a lab goes between these, ahead of the rest. */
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

function tabsOf(
  commands: readonly Command[],
  prefix: string,
  isParticular: (command: Command) => boolean,
): Tab[] {
  const rank = (name: string): number =>
    FIRST.includes(name) ? FIRST.indexOf(name) - FIRST.length : LAST.indexOf(name) + 1;
  return [...new Set([...commands.filter(isParticular), ...commands].flatMap(namesOf))]
    .sort((a, b) => rank(a) - rank(b))
    .map((name) => ({ name, line: `${prefix}show ${name}` }));
}

function isEmpty(result: unknown): boolean {
  if (Array.isArray(result)) return result.length === 0;
  return isMapping(result) ? Object.values(result).every(isEmpty) : result === null || result === undefined;
}

function commandsOf({ features }: World): Command[] {
  return features.flatMap(({ commands = [] }) => commands);
}

/**
 * A lab's command cannot say that it is unavailable, so each is tried: one for a system that is not there fails.
 * An empty list gets no tab, unless it is of one of the lab's systems.
 */
export function* labTabs(lab: Lab): Work<Tab[]> {
  const commands = commandsOf(lab.world).filter(({ on }) => on === 'lab');
  const isSystem = (name: string): boolean =>
    valueAt(lab.world.plan.document, ['systems', name]) !== undefined;
  const isWanted = ({ name, line }: Tab): boolean => {
    if (FIRST.includes(name) || LAST.includes(name)) return true;
    const [{ result }] = lab.look(line);
    return Array.isArray(result) ? result.length > 0 || isSystem(name) : result !== null;
  };
  const tabs: Tab[] = [];
  for (const tab of tabsOf(commands, '', (command) => isSystem(nameOf(command).split(' ')[1]))) {
    yield;
    // A large lab's whole log has too many rows to read again and again.
    if (isWanted(tab)) tabs.push(tab.name === 'log' ? { ...tab, line: `${tab.line} --latest` } : tab);
  }
  return tabs;
}

/** What every node can run, such as `show stp`, gets a tab only where it has something to show. */
export function nodeTabs(lab: Lab, node: LiveNode): Tab[] {
  const able = commandsOf(lab.world).filter(
    (command) => command.on === 'node' && command.unavailable?.(node) === undefined,
  );
  const isParticular = (command: Command): boolean =>
    command.on === 'node' && command.unavailable !== undefined;
  const always = new Set([...FIRST, ...LAST, ...able.filter(isParticular).flatMap(namesOf)]);
  const isWanted = ({ name, line }: Tab): boolean =>
    name !== 'topology' && (always.has(name) || !isEmpty(lab.look(line)[0].result));
  return tabsOf(able, `${node.name}: `, isParticular).filter(isWanted);
}

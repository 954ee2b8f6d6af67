import { shellCommand } from '../../dialects/shell/step.ts';
import { type Arguments, type Command, readWords, StepError } from '../../feature/command.ts';
import type { Field } from '../../feature/fields.ts';
import { findSegment, type Plan, type SegmentPlan } from '../../feature/plan.ts';
import { lookalikeIn } from '../../text/typography.ts';
import { nearest, noSuch } from '../../text/words.ts';
import { dispatch } from './dispatch.ts';
import { grammarOf, nameOf } from './grammar.ts';
import { vtyshAdvice } from './habits.ts';
import type { Language } from './language.ts';
import { byFit, isExact, type Match, matchCommand, startingWith } from './match.ts';
import { foreground, isGlob, type Line, matchNames, splitLine, splitTarget } from './words.ts';

const MOST_KEPT = 500;

/** A lab's command was given to a node, or a node's to the lab. */
export class Misplaced extends StepError {}

/** A line that names one command, with arguments that fit its usage. */
export interface Invocation {
  readonly line: Line;
  readonly command: Command;
  readonly args: Arguments;
  /** The same line for the shell, on the nodes that cannot run the command. */
  readonly otherwise?: Invocation;
}

function argumentsOf(values: ReadonlyMap<string, string[]>): Arguments {
  const optional = (name: string): string | undefined => values.get(name)?.at(-1);
  return {
    optional,
    has: (name) => values.has(name),
    text: (name) => optional(name)!,
    list: (name) => [...(values.get(name) ?? [])],
    read<Value>(name: string, field: Field<Value>): Value | undefined {
      return values.has(name) ? readWords(field, optional(name)!, `${name}: `) : undefined;
    },
  };
}

function matchesOn(on: Command['on'], line: Line, commands: readonly Command[]): Match[] {
  return startingWith(line.words[0].text, commands)
    .filter((command) => command.on === on)
    .flatMap((command) => matchCommand(command, line.words) ?? [])
    .sort(byFit);
}

/** `crash bob`, `bob crash` and `bob: crash` all mean `node bob crash`. */
function faultMeant({ target, words }: Line, commands: readonly Command[]): string | undefined {
  const pair = [target ?? [], words.map(({ text }) => text)].flat();
  if (pair.length !== 2) return undefined;
  const guesses = ['node', 'link'].flatMap((kind) =>
    [pair, pair.toReversed()].map((each) => `${kind} ${each.join(' ')}`),
  );
  const isWhole = (match: Match): boolean => isExact(match) && match.fault === undefined;
  return guesses.find((guess) => matchesOn('lab', splitLine(guess), commands).some(isWhole));
}

function unknownCommand(line: Line, commands: readonly Command[]): string {
  const habit = vtyshAdvice(line.command, line.target);
  if (habit) return habit;
  const fault = faultMeant(line, commands);
  if (fault) return `no command \`${line.command}\`; did you mean \`${fault}\`?`;
  const words = line.words.map(({ text }) => text);
  const namesake = commands.filter((command) => grammarOf(command).slots[0].name === words[0]);
  if (namesake.length > 0 && namesake.length <= 6) {
    const begun = words.slice(0, 2).join(' ');
    const meant =
      words.length > 1 &&
      nearest(
        words[1],
        namesake.flatMap((command) => nameOf(command).split(' ')[1] ?? []),
      );
    if (meant && meant !== words[1]) return `no command \`${begun}\`; did you mean \`${words[0]} ${meant}\`?`;
    return `\`${line.command}\` does not fit any command. Usage: ${namesake.map(({ usage }) => usage).join(', or ')}`;
  }
  const afterFirst = { ...line, words: line.words.slice(1) };
  if (
    line.target === undefined &&
    words.length > 1 &&
    matchesOn('node', afterFirst, commands).some(isExact)
  ) {
    return `no command \`${words[0]}\`. If it is a node, write \`${words[0]}: ${words.slice(1).join(' ')}\`.`;
  }
  const names = commands.map(nameOf);
  const guess = [3, 2, 1].map((count) => nearest(words.slice(0, count).join(' '), names)).find(Boolean);
  return `no command \`${line.command}\`${guess ? `; did you mean \`${guess}\`?` : '. Type `help` for the commands.'}`;
}

/** The command is known, but its arguments do not fit. */
export class UsageError extends StepError {
  readonly unknownOption: string | undefined;

  constructor({ fault, command, unknownOption }: Match) {
    super(`${fault}. Usage: ${command.usage}`);
    this.unknownOption = unknownOption;
  }
}

function choose(line: Line, commands: readonly Command[]): Match {
  if (line.words.length === 0) throw new StepError('the command is missing');
  const onLab = line.target === undefined;
  const matches = matchesOn(onLab ? 'lab' : 'node', line, commands);
  const best = matches.filter((match) => byFit(match, matches[0]) === 0);
  const [elsewhere] = matchesOn(onLab ? 'node' : 'lab', line, commands);
  // `ping b` lacks its node; it is not short for `pingall b`.
  if (
    elsewhere &&
    (best.length === 0 ||
      elsewhere.fits[0] > best[0].fits[0] ||
      (best[0].fault && byFit(elsewhere, best[0]) < 0))
  ) {
    const advice = onLab
      ? `runs on a node. Write \`NODE: ${line.command}\`.`
      : 'is a lab command, so leave out the node';
    throw new Misplaced(`\`${nameOf(elsewhere.command)}\` ${advice}`);
  }
  if (best.length === 0) throw new StepError(unknownCommand(line, commands));
  if (best.length === 1 && best[0].fault === undefined) return best[0];
  if (best.length === 1) throw new UsageError(best[0]);
  throw new StepError(
    `\`${line.command}\` could be: ${best.map(({ command }) => command.usage).join(', or ')}`,
  );
}

/** One of hoplab's own commands. Throws a StepError that says what to write. */
export function parseCommand(line: Line, commands: readonly Command[]): Invocation {
  try {
    const { command, values } = choose(line, commands);
    return { line, command, args: argumentsOf(values) };
  } catch (error) {
    const remark = lookalikeIn(line.command);
    if (error instanceof StepError && remark) error.message = `${remark}. ${error.message}`;
    throw error;
  }
}

/** A line for a node's shell that lacks its node is no slip for some other command. */
function labStep({ command }: Line, own: () => Invocation, language: Language): Invocation {
  try {
    return own();
  } catch (error) {
    const [first] = command.split(/\s/);
    const isLabWord = language.commands.some(
      ({ on, usage }) => on === 'lab' && usage.split(' ')[0] === first,
    );
    const { to } = dispatch(command, language);
    const isForShell = to === 'shell' || (first === 'sh' && to !== 'hoplab');
    if (!isForShell || isLabWord) throw error;
    throw new Misplaced(`\`${first}\` runs on a node. Write \`NODE: ${command}\`.`);
  }
}

function readStep(text: string, language: Language): Invocation {
  const line = splitTarget(text);
  const own = (): Invocation => parseCommand(splitLine(text), language.commands);
  if (line.target === undefined) return labStep(line, own, language);
  const { to, script } = dispatch(foreground(line), language);
  if (to === 'hoplab') return own();
  const values = new Map([['LINE', [script]]]);
  if (line.background) values.set('&', []);
  const shell = { line, command: shellCommand, args: argumentsOf(values) };
  if (to === 'shell') return shell;
  try {
    return { ...own(), otherwise: to === 'either' ? shell : undefined };
  } catch (error) {
    if (error instanceof StepError) return shell;
    throw error;
  }
}

/** The latest lines. A step that is tried again, or run on many seeds or submissions, is read once. */
const understood = new WeakMap<Language, Map<string, Invocation>>();

/** Throws a StepError that says what to write. */
export function parseStep(text: string, language: Language): Invocation {
  const known = understood.get(language) ?? new Map<string, Invocation>();
  const invocation = known.get(text) ?? readStep(text, language);
  if (known.size === MOST_KEPT) known.clear();
  understood.set(language, known.set(text, invocation));
  return invocation;
}

/** The nodes that a name, a glob or a list of them stands for. Throws a StepError if it stands for none. */
export function namedNodes(target: string, nodes: Pick<ReadonlySet<string>, 'has' | 'keys'>): string[] {
  const unknown = target.split(',').find((name) => !isGlob(name) && !nodes.has(name));
  if (unknown !== undefined) throw new StepError(noSuch('node', unknown, nodes.keys()));
  const names = isGlob(target) ? matchNames(target, nodes.keys()) : [target];
  if (names.length === 0) throw new StepError(`no node matches \`${target}\``);
  return names;
}

/** Throws a StepError if the plan has no such link or LAN. */
export function namedSegment(name: string, plan: Plan): SegmentPlan {
  const segment = findSegment(plan, name);
  if (!segment) throw new StepError(noSuch('link or LAN', name, plan.segments.keys()));
  return segment;
}

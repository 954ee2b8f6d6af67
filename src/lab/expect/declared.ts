// What the built-in commands can return. The build reads it from their types: see scripts/result-shapes.ts.
import { readFileSync } from 'node:fs';
import type { Command } from '../../feature/command.ts';
import { packagePath } from '../../text/package.ts';
import type { Language } from '../language/language.ts';
import { type Invocation, parseStep } from '../language/parse.ts';
import { joinWords } from '../language/words.ts';
import { ANYTHING, type Declarations, type ResultShape, type Shape, SOME_OBJECT, union } from './shape.ts';

let loaded: Declarations | undefined;
let commented: ResultShape[] | undefined;
const builtIn = new Map<Command, Shape | undefined>();

/** A user's own command may have a usage like one of these, and yet another result. */
export function declareBuiltIn(commands: readonly Command[]): void {
  for (const command of commands) builtIn.set(command, undefined);
}

export function isBuiltIn(command: Command): boolean {
  return builtIn.has(command);
}

export function runsAnotherStep({ usage }: Command): boolean {
  return usage.startsWith('after ');
}

function declarations(): Declarations {
  return (loaded ??= JSON.parse(readFileSync(packagePath('dist/results.json'), 'utf8')) as Declarations);
}

export function isKeyInSource(key: string): boolean {
  return ` ${declarations().names} `.includes(` ${key} `);
}

function describes({ on, usage }: ResultShape, command: Command): boolean {
  if (on !== command.on || !command.usage.startsWith(usage[0])) return false;
  const parts = usage.map((part) => part.replace(/\W/g, '\\$&'));
  return new RegExp(`^${parts.join('.*')}$`).test(command.usage);
}

function lookUp(command: Command, results: readonly ResultShape[]): Shape {
  const found = results.filter((each) => describes(each, command));
  const exact = found.filter(({ usage }) => usage.length === 1);
  const shapes = (exact.length > 0 ? exact : found).map(({ shape }) => shape);
  return shapes.length > 0 ? shapes.reduce(union) : SOME_OBJECT;
}

export function resultShape({ command, args }: Invocation, language: Language): Shape {
  if (!builtIn.has(command)) return ANYTHING;
  if (runsAnotherStep(command))
    return resultShape(parseStep(joinWords(args.list('STEP')), language), language);
  const shape = builtIn.get(command) ?? lookUp(command, declarations().results);
  builtIn.set(command, shape);
  return shape;
}

/** The shape of a built-in command's result, with the comments on its keys. */
export function commentedShape(command: Command): Shape {
  commented ??= JSON.parse(readFileSync(packagePath('dist/results-help.json'), 'utf8')) as ResultShape[];
  // Of two usages with gaps that both fit, the one with more fixed text is the command's own.
  const fitting = commented.filter((each) => describes(each, command));
  const fixedLength = ({ usage }: ResultShape): number => usage.join('').length;
  const longest = Math.max(...fitting.map(fixedLength));
  return lookUp(
    command,
    fitting.filter((each) => fixedLength(each) === longest),
  );
}

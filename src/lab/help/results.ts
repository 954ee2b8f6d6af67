// A command's result in words, from the shape that the build has read from its type.
import type { Command } from '../../feature/command.ts';
import { commentedShape, isBuiltIn, runsAnotherStep } from '../expect/declared.ts';
import type { Shape } from '../expect/shape.ts';
import { either, listOf, mapOf, type Outline, plain } from './outline.ts';

function formsOf({ anything, boolean, number, text, words, items, keys = {}, values }: Shape): Outline[] {
  if (anything && !items && Object.keys(keys).length === 0) return [plain('any value')];
  const named = Object.entries(keys).map(([name, inner]) => ({
    name,
    ...outlineOf(inner),
    remark: inner.comment,
  }));
  return [
    boolean && plain('true or false'),
    number && plain('a number'),
    text && plain('text'),
    !text && words && plain(`${words.length > 1 ? 'one of ' : ''}${words.join(', ')}`),
    items && listOf(outlineOf(items)),
    named.length > 0 && { holds: values ? 'a map of these keys and others' : 'a map', keys: named },
    named.length === 0 && values && mapOf('a name', outlineOf(values)),
    anything && plain('whatever a program of your own gives'),
  ].filter((form) => typeof form === 'object');
}

function outlineOf(shape: Shape): Outline {
  return either([...formsOf(shape), ...(shape.nothing ? [plain('null')] : [])]);
}

/** Undefined if it has none. */
export function resultOf(command: Command): Outline | undefined {
  if (!isBuiltIn(command)) return plain('not described here. Run it with `--json` to see it');
  if (runsAnotherStep(command)) return plain('that of its STEP');
  const shape = commentedShape(command);
  if (shape.anything && !shape.keys && !shape.items)
    return plain("whatever the node's program gives. Run it with `--json` to see it");
  return formsOf(shape).length === 0 ? undefined : outlineOf(shape);
}

// Reads the type of each command's result from the source, for `expect` to be checked against and for `help` to show.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import type { CallExpression, Node } from 'typescript/ast';
import * as is from 'typescript/ast/is';
import { createFileSystemLayer } from 'typescript/fs';
import { API, type Checker, SymbolFlags, type Type, TypeFlags } from 'typescript/sync';
import {
  ANYTHING,
  type Declarations,
  type ResultShape,
  type Shape,
  SOME_OBJECT,
  union,
} from '../src/lab/expect/shape.ts';

const COMMAND_TYPES: Record<string, ResultShape['on'] | undefined> = {
  LabCommand: 'lab',
  NodeCommand: 'node',
};

/** A return type that hides the keys. The compiler is shown the source without it, and so infers them. */
const VAGUE_RETURN = /(?<=\)): (?:Promise<)?object(?:\[\])?>?(?: \| undefined)?(?= \{$| =>)/gm;

/** A name where a key could stand. */
const KEY = /(?<=[{,]\s+|readonly )[a-z]\w*(?=\??:|,| \})/g;

const PRIMITIVES: [TypeFlags, Shape][] = [
  [TypeFlags.Never, {}],
  [TypeFlags.Null | TypeFlags.Undefined | TypeFlags.Void, { nothing: true }],
  [TypeFlags.BooleanLike, { boolean: true }],
  [TypeFlags.NumberLike, { number: true }],
  [TypeFlags.StringLike, { text: true }],
];

/** `outer` has the types that it lies inside. A type that holds itself is followed only once. */
function shapeOf(type: Type, checker: Checker, outer: readonly Type[] = []): Shape {
  if (outer.includes(type)) return ANYTHING;
  const inner = (part: Type): Shape => shapeOf(part, checker, [...outer, type]);
  if (type.isUnionType()) return type.getTypes().map(inner).reduce(union);
  if (type.isStringLiteralType()) return { words: [type.value] };
  const primitive = PRIMITIVES.find(([flags]) => type.flags & flags);
  if (primitive) return primitive[1];
  if (type.isIntersectionType() && !type.getTypes().every((part) => part.isObjectType())) return ANYTHING;
  if (type.flags & TypeFlags.NonPrimitive) return SOME_OBJECT;
  if (!type.isObjectType() && !type.isIntersectionType()) return ANYTHING;
  if (checker.isArrayLikeType(type)) return { items: inner(type.getNumberIndexType()!) };
  const values = type.getStringIndexType() ?? type.getNumberIndexType();
  const fields = type.getProperties().filter(({ flags }) => !(flags & SymbolFlags.Method));
  const types = fields.length > 0 ? checker.getTypeOfSymbol(fields) : [];
  const keys = Object.fromEntries(
    fields.map((field, index) => {
      const comment = field.getDocumentationComment(checker).replace(/\s+/g, ' ');
      return [field.name, { ...inner(types[index]), ...(comment && { comment }) }];
    }),
  );
  if (values) return { keys, values: inner(values) };
  return { keys };
}

/** The fixed text of the `usage` in a call such as `nodeCommand({ usage: ... })`. */
function usageIn({ arguments: [spec] }: CallExpression): string[] | undefined {
  if (!spec || !is.isObjectLiteralExpression(spec)) return undefined;
  const usage = spec.properties
    .filter(is.isPropertyAssignment)
    .find(({ name }) => is.isIdentifier(name) && name.text === 'usage')?.initializer;
  if (!usage) return undefined;
  if (is.isStringLiteral(usage)) return [usage.text];
  if (!is.isTemplateExpression(usage)) return undefined;
  const parts = [usage.head.text, ...usage.templateSpans.map(({ literal }) => literal.text)];
  return parts.some((part) => /[a-z]/.test(part)) ? parts : undefined;
}

function* callsIn(node: Node): Generator<CallExpression> {
  if (is.isCallExpression(node)) yield node;
  const children: Node[] = [];
  node.forEachChild((child) => void children.push(child));
  for (const child of children) yield* callsIn(child);
}

function resultOf(call: CallExpression, checker: Checker): ResultShape[] {
  const usage = usageIn(call);
  const type = usage && checker.getTypeAtLocation(call);
  const on = COMMAND_TYPES[type?.getSymbol()?.name ?? ''];
  if (!usage || !on || !type?.isTypeReference()) return [];
  const declared = shapeOf(checker.getTypeArguments(type)[0], checker);
  // A `format` that reads only some keys narrows the command's own type to those, so `run` is asked first.
  const run = checker.getTypeAtLocation(call.arguments[0]).getProperty('run');
  if (!run) return [{ on, usage, shape: declared }];
  const [signature] = checker.getTypeOfSymbol(run).getCallSignatures();
  const returned = shapeOf(checker.getAwaitedType(checker.getReturnTypeOfSignature(signature)!)!, checker);
  return [{ on, usage, shape: declared.anything ? returned : union(returned, declared) }];
}

function resultShapes(): Declarations {
  const sources = readdirSync('src', { recursive: true, encoding: 'utf8' })
    .filter((name) => name.endsWith('.ts'))
    .sort()
    .map((name) => resolve('src', name))
    .map((file) => [file, readFileSync(file, 'utf8').replace(VAGUE_RETURN, '')] as const);
  const api = new API();
  try {
    const fileSystem = createFileSystemLayer(sources);
    const snapshot = api.createSnapshot({ openProjects: [resolve('tsconfig.json')], fileSystem });
    const [{ program, checker }] = snapshot.getProjects();
    const results = sources
      .filter(([, text]) => text.includes('usage:'))
      .flatMap(([file]) => [...callsIn(program.getSourceFile(file)!)])
      .flatMap((call) => resultOf(call, checker));
    return { results, names: [...new Set(sources.flatMap(([, text]) => text.match(KEY) ?? []))].join(' ') };
  } finally {
    api.close();
  }
}

/** Most runs read the first file, so the comments are only in the second. */
export function writeResultShapes(): void {
  const declarations = resultShapes();
  const uncommented = (key: string, value: unknown): unknown =>
    key === 'comment' && typeof value === 'string' ? undefined : value;
  writeFileSync('dist/results.json', JSON.stringify(declarations, uncommented));
  writeFileSync('dist/results-help.json', JSON.stringify(declarations.results));
}

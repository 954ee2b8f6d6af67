// From words as they are written to the text that a program gets.
import {
  type CommandExpansionPart,
  type ParameterExpansionPart,
  parse,
  type Word,
  type WordPart,
} from 'unbash';
import { NotEmulated, Refused } from '../../../feature/utility.ts';
import { type Context, inSubshell, Pipe, statusOf } from '../context.ts';
import { NodeFiles } from '../files.ts';
import { checkLength, checkWords } from '../limits.ts';
import { calculate, keyOf } from './arithmetic.ts';
import { expandBraces } from './braces.ts';
import { escapeGlob, Glob } from './glob.ts';
import { changeCase, FatalExpansion, removeMatch, replaceMatches, valuesOf } from './parameters.ts';
import { parseWord, Source } from './source.ts';

/** `quoted` text is taken as it is, `bare` text may be a glob, and `expanded` text is also split at blanks. */
interface Piece {
  readonly text: string;
  /** A `gap` lies between the items of `"$@"`. */
  readonly kind: 'quoted' | 'bare' | 'expanded' | 'gap';
}

const GAP: Piece = { text: ' ', kind: 'gap' };
/** In characters, beside those of its text. */
const PIECE_COST = 10;
export const BLANKS = ' \t\n';

function literal(text: string): Piece[] {
  if (!text.includes('\\')) return [{ text, kind: 'bare' }];
  return Array.from(text.replaceAll('\\\n', '').matchAll(/\\(.)|[^\\]+|\\/gs), ([whole, escaped]) =>
    escaped === undefined ? { text: whole, kind: 'bare' } : { text: escaped, kind: 'quoted' },
  );
}

function piecesOfValues(values: readonly string[], quoted: boolean): Piece[] {
  const kind = quoted ? 'quoted' : 'expanded';
  return values.flatMap((text, index): Piece[] => (index > 0 ? [GAP, { text, kind }] : [{ text, kind }]));
}

async function substitute({ script, text }: CommandExpansionPart, context: Context): Promise<string> {
  if (!script || script.errors?.length)
    throw new Refused(`bash: syntax error: ${script?.errors?.[0].message ?? 'nested too deeply'}`, 2);
  const pipe = new Pipe();
  const file = /^<\s*(\S+)\s*$/.exec(text.replace(/^(\$\(|`)\s*/, '').slice(0, -1))?.[1];
  if (file) script = parse(`cat ${file}`);
  const { state } = inSubshell(context);
  state.options.delete('errexit');
  const source =
    script.source === undefined ? context.source : new Source(script.source, () => context.origin);
  const inner = { ...context, state, source, outputs: { ...context.outputs, 1: pipe.write } };
  context.state.status = await statusOf(context.run.interpreter.statements(script.commands, inner));
  let end = pipe.text.length;
  while (pipe.text[end - 1] === '\n') end--;
  return pipe.text.slice(0, end);
}

async function arithmeticText(text: string, context: Context): Promise<string> {
  const word = /[$`"]/.test(text) ? parseWord(`"${text.replaceAll('"', '')}"`) : undefined;
  return word ? expandText(word, context) : text;
}

export async function expandArithmetic(text: string, context: Context): Promise<bigint> {
  return calculate(await arithmeticText(text, context), context);
}

/** The key in `name[key]`. */
export async function expandKey(name: string, index: Word, context: Context): Promise<string> {
  if (context.state.variables.all.get(name)?.associative) return expandText(index, context);
  return keyOf(name, await arithmeticText(index.text, context), context);
}

async function operate(part: ParameterExpansionPart, values: string[], context: Context): Promise<string[]> {
  const { operation } = part;
  const globOf = async (word: Word): Promise<Glob> =>
    new Glob(await expandPattern(word, context), context.run.budget);
  switch (operation?.type) {
    case undefined:
      return values;
    case 'Remove': {
      const glob = await globOf(operation.operand);
      return values.map((value) => removeMatch(value, glob, operation.operator));
    }
    case 'Replace': {
      const glob = await globOf(operation.pattern);
      const replacement = await expandText(operation.replacement, context);
      return values.map((value) => replaceMatches(value, glob, replacement, operation.operator));
    }
    case 'CaseModification':
      return values.map((value) => changeCase(value, operation.operator));
    case 'Slice': {
      const start = Number(await expandArithmetic(operation.offset.text, context));
      const length = operation.length && Number(await expandArithmetic(operation.length.text, context));
      if (/^[@*]$/.test(part.parameter)) return context.state.args.slice(start).slice(0, length);
      if (/^[@*]$/.test(part.index?.text ?? '')) return values.slice(start).slice(0, length);
      return values.map((value) => value.slice(start).slice(0, length));
    }
    case 'Unknown':
      throw new Refused(`bash: ${part.text}: bad substitution`);
    default:
      throw new NotEmulated(`\`${part.text}\``);
  }
}

type Parameter = Pick<ParameterExpansionPart, 'parameter'> & Partial<ParameterExpansionPart>;

async function parameter(part: Parameter, quoted: boolean, context: Context): Promise<Piece[]> {
  const { parameter: name, index, prefix, operation } = part;
  const { variables, options } = context.state;
  const all = /^[@*]$/.exec(index?.text ?? name)?.[0];
  if (prefix === '#' && all && index)
    return piecesOfValues([String(variables.all.get(name)?.items.size ?? 0)], quoted);
  const key = all ?? (index && (await expandKey(name, index, context)));
  let values = valuesOf(name, key, context);
  if (prefix === '!') {
    values = all
      ? [...(variables.all.get(name)?.items.keys() ?? [])]
      : valuesOf(values[0] ?? '', '0', context);
  }
  if (operation?.type === 'Default') {
    const missing = operation.operator.startsWith(':') ? values.join('') === '' : values.length === 0;
    const action = operation.operator.at(-1);
    if (missing === (action === '+')) return piecesOfValues(missing ? [''] : values, quoted);
    const pieces = await piecesOf(operation.operand, context, quoted);
    if (action === '?')
      throw new FatalExpansion(`bash: ${name}: ${textOf(pieces) || 'parameter null or not set'}`);
    if (action === '=') variables.set(name, textOf(pieces), key);
    const bare = quoted ? 'quoted' : 'expanded';
    return [{ text: '', kind: bare } as const, ...pieces].map(({ text, kind }) => ({
      text,
      kind: kind === 'bare' || kind === 'expanded' ? bare : kind,
    }));
  }
  if (values.length === 0 && !all) {
    if (options.has('nounset')) throw new FatalExpansion(`bash: ${name}: unbound variable`);
    values = [''];
  }
  if (prefix === '#') return piecesOfValues([String(all ? values.length : values[0].length)], quoted);
  values = await operate(part as ParameterExpansionPart, values, context);
  const joined = all === '*' && quoted;
  return piecesOfValues(
    joined ? [values.join((variables.get('IFS') ?? BLANKS).slice(0, 1))] : values,
    quoted,
  );
}

async function piecesOfPart(part: WordPart, quoted: boolean, context: Context): Promise<Piece[]> {
  switch (part.type) {
    case 'Literal':
      return quoted ? [{ text: part.value, kind: 'quoted' }] : literal(part.text);
    case 'SingleQuoted':
    case 'AnsiCQuoted':
      return [{ text: part.value, kind: 'quoted' }];
    case 'DoubleQuoted':
    case 'LocaleString':
      return part.parts.length === 0
        ? [{ text: '', kind: 'quoted' }]
        : piecesOfParts(part.parts, true, context);
    case 'SimpleExpansion':
      return parameter({ parameter: part.text.slice(1) }, quoted, context);
    case 'ParameterExpansion':
      return parameter(part, quoted, context);
    case 'CommandExpansion':
      return piecesOfValues([await substitute(part, context)], quoted);
    case 'ArithmeticExpansion': {
      const inside = part.text.startsWith('$[') ? part.text.slice(2, -1) : part.text.slice(3, -2);
      return piecesOfValues([String(await expandArithmetic(inside, context))], quoted);
    }
    case 'Glob':
    case 'BraceExpansion': {
      if (!part.parts) return literal(part.text);
      const inside = await piecesOfParts(part.parts, quoted, context);
      return [...literal(part.text[0]), ...inside, ...literal(part.text.slice(-1))];
    }
    default:
      throw new NotEmulated(`\`${part.text}\``);
  }
}

async function piecesOfParts(
  parts: readonly WordPart[],
  quoted: boolean,
  context: Context,
): Promise<Piece[]> {
  const pieces: Piece[] = [];
  let length = 0;
  for (const part of parts) {
    for (const piece of await piecesOfPart(part, quoted, context)) {
      pieces.push(piece);
      context.run.budget.spend(PIECE_COST + piece.text.length);
      checkLength((length += piece.text.length), 'a word');
    }
  }
  return pieces;
}

async function piecesOf(word: Word, context: Context, quoted = false): Promise<Piece[]> {
  const pieces = word.parts ? await piecesOfParts(word.parts, false, context) : literal(word.text);
  if (quoted || !/^~(\/|$)/.test(word.text)) return pieces;
  const home = context.state.variables.get('HOME') ?? '';
  return pieces.with(0, { ...pieces[0], text: home + pieces[0].text.slice(1) });
}

function textOf(pieces: readonly Piece[]): string {
  return pieces.map(({ text }) => text).join('');
}

function patternOf(pieces: readonly Piece[], escape = escapeGlob): string {
  return pieces.map(({ text, kind }) => (kind === 'quoted' ? escape(text) : text)).join('');
}

/** What parts two fields: a run of blanks, or another of the separators with the blanks round it. */
export function separatorOf(separators: string): RegExp {
  const setOf = (isBlank: boolean): string =>
    `[${separators.replace(isBlank ? /\S/g : /\s/g, '').replace(/[\\\]^-]/g, '\\$&')}]`;
  return new RegExp(`${setOf(true)}+(?:${setOf(false)}${setOf(true)}*)?|${setOf(false)}${setOf(true)}*`, 'g');
}

function splitFields(pieces: readonly Piece[], separators: string): Piece[][] {
  const fields: Piece[][] = [];
  let field: Piece[] = [];
  const end = (evenIfEmpty: boolean): void => {
    if (evenIfEmpty || field.length > 0) checkWords(fields.push(field));
    field = [];
  };
  for (const piece of pieces) {
    const { text, kind } = piece;
    if (kind === 'gap') {
      end(false);
    } else if (kind === 'expanded') {
      let start = 0;
      for (const { 0: separator, index } of text.matchAll(separatorOf(separators))) {
        if (index > start) field.push({ text: text.slice(start, index), kind });
        end(separator.trim() !== '');
        start = index + separator.length;
      }
      if (start < text.length) field.push({ text: text.slice(start), kind });
    } else {
      field.push(piece);
    }
  }
  end(false);
  return fields;
}

/** A command's words: with braces, variables, splitting and globs. */
export async function expandWords(words: readonly Word[], context: Context): Promise<string[]> {
  const texts: string[] = [];
  for (const written of words) {
    for (const word of expandBraces(written, context.run.budget)) {
      if (!word.parts && !word.text.startsWith('~')) {
        texts.push(word.value);
        continue;
      }
      const pieces = await piecesOf(word, context);
      for (const field of splitFields(pieces, context.state.variables.get('IFS') ?? BLANKS)) {
        const isGlob = field.some(({ text, kind }) => kind !== 'quoted' && /[*?[]/.test(text));
        const paths =
          isGlob && !context.state.options.has('noglob') ? new NodeFiles(context).glob(patternOf(field)) : [];
        for (const text of paths.length > 0 ? paths : [textOf(field)]) texts.push(text);
      }
    }
    checkWords(texts.length);
  }
  return texts;
}

/** One word that is neither split nor a glob, as in an assignment. */
export async function expandText(word: Word, context: Context): Promise<string> {
  return textOf(await piecesOf(word, context));
}

/** As `expandText`, for a variable's new value. Its old one is not copied, so `y="$y $x"` costs only what it adds. */
export async function expandNewValue(name: string, word: Word, context: Context): Promise<string> {
  if (!word.parts || word.text.startsWith('~')) return expandText(word, context);
  let value = '';
  for (const outer of word.parts) {
    const quoted = outer.type === 'DoubleQuoted';
    for (const part of quoted ? outer.parts : [outer]) {
      const isOld = part.type !== 'Literal' && (part.text === `$${name}` || part.text === `\${${name}}`);
      value += isOld
        ? (await parameter({ parameter: name }, quoted, context))[0].text
        : textOf(await piecesOfParts([part], quoted, context));
      if (isOld) context.run.budget.spend(PIECE_COST);
      checkLength(value.length, 'a word');
    }
  }
  return value;
}

/** A pattern, in which what was quoted stands for itself. */
export async function expandPattern(word: Word, context: Context, escape = escapeGlob): Promise<string> {
  return patternOf(await piecesOf(word, context), escape);
}

export async function expandQuoted(parts: readonly WordPart[], context: Context): Promise<string> {
  return textOf(await piecesOfParts(parts, true, context));
}

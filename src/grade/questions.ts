// Written questions. The right answer is taken from the run, so it fits the student's own network.
import * as z from 'zod';
import { valueAt } from '../feature/document.ts';
import { mapOf, text } from '../feature/fields.ts';
import { parseNumber } from '../feature/units.ts';
import { isKeyInSource, resultShape } from '../lab/expect/declared.ts';
import { patternFlaw } from '../lab/expect/flaws.ts';
import { mismatch } from '../lab/expect/mismatch.ts';
import { FEATURES } from '../lab/features.ts';
import { languageOf } from '../lab/language/language.ts';
import { parseStep } from '../lab/language/parse.ts';
import { noSuch } from '../text/words.ts';
import type { AnswerRule, Check } from './checks.ts';
import type { Files } from './folders.ts';
import { writtenNumber } from './written-number.ts';
import { readYaml } from './yaml-file.ts';

export const ANSWERS_FILE = 'answers.yaml';

/** The file for a student to fill in, or undefined if there are no questions. */
export function answerSheet(checks: readonly Check[]): string | undefined {
  const questions = checks.filter(({ answer }) => answer);
  if (questions.length === 0) return undefined;
  return questions.map(({ id, title }) => `${title.trim().replace(/^/gm, '# ')}\n${id}:\n`).join('\n');
}

/** The words of an answer, so that `[a, b]`, `a -> b`, `a - b` and `A, b.` are one. */
function wordsOf(value: unknown): string[] {
  const items = [value].flat().filter((item) => item !== null && item !== undefined);
  return items
    .map((item) => (typeof item === 'string' ? item : JSON.stringify(item)))
    .flatMap((item) =>
      item
        .normalize('NFKC')
        .toLowerCase()
        .split(/\.?(?:[\s,>→]+|-+>|$)/),
    )
    .filter((word) => word !== '' && word !== '-')
    .map((word) => word.replace(/^yes$/, 'true').replace(/^no$/, 'false'));
}

/** Empty if there is none. Throws an InputError if the file cannot be read. */
export function givenAnswer(files: Files, id: string): string[] {
  // The sheet's lines end in a colon, and many type straight after it. YAML wants a space there.
  const written = (files.get(ANSWERS_FILE) ?? '').replace(/^([a-z][\w-]*):(?=\S)/gim, '$1: ');
  const sheet = readYaml(mapOf(text(), z.unknown()), written, ANSWERS_FILE).value;
  const key = sheet.has(id) ? id : [...sheet.keys()].find((each) => each.toLowerCase() === id.toLowerCase());
  return wordsOf(sheet.get(key ?? id));
}

function keysOf(take: string): string[] {
  return take.split(/[\s.]+/).filter(Boolean);
}

function isOfList(key: string): boolean {
  return /^(?:\d+|length)$/.test(key);
}

/** Why no result of the step could answer the question, such as a misspelt key. */
export function ruleFlaw({ where, take }: AnswerRule, line: string): string | undefined {
  const language = languageOf(FEATURES);
  let shape = resultShape(parseStep(line, language), language);
  let filter = where;
  for (const key of keysOf(take)) {
    if (shape.items && filter !== undefined) {
      const flaw = patternFlaw(filter, shape.items);
      if (flaw !== undefined) return `where: ${flaw}`;
      filter = undefined;
    }
    const holder = shape.items ?? shape;
    if (shape.anything || holder.anything || key === 'length') return undefined;
    const inner = shape.items && isOfList(key) ? shape.items : (holder.keys?.[key] ?? holder.values);
    if (!inner && isKeyInSource(key)) return undefined;
    if (!inner) return `take: the result has ${noSuch('key', key, Object.keys(holder.keys ?? {}))}`;
    shape = shape.items && !isOfList(key) && !inner.items ? { items: inner } : inner;
  }
  return filter === undefined || shape.anything
    ? undefined
    : '`where` picks items of a list, but `take` passes through no list before its last key';
}

/** `take` is a path of keys. At the first list on the way, `where` keeps the items that match. */
function rightAnswer({ where, take }: AnswerRule, result: unknown): unknown {
  let value = result;
  let filter = where;
  for (const key of keysOf(take)) {
    if (Array.isArray(value) && filter !== undefined) {
      value = value.filter((item) => mismatch(filter, item) === undefined);
      filter = undefined;
    }
    const ofEach = Array.isArray(value) && !isOfList(key);
    value = ofEach ? (value as unknown[]).flatMap((item) => valueAt(item, [key])) : valueAt(value, [key]);
  }
  return value;
}

/** Why the answer earns nothing, without giving the right one away; undefined if it is right. */
export function answerFault(
  rule: AnswerRule,
  question: string,
  given: readonly string[],
  result: unknown,
): string | undefined {
  const right = wordsOf(rightAnswer(rule, result));
  if (right.length === 0) return 'your network does not yet do what this question asks about';
  const isNumber = right.length === 1 && parseNumber(right[0]) !== undefined;
  const items = isNumber ? [given] : given.map((word) => [word]);
  const fits = (word: string, index: number): boolean => {
    const [wanted, written] = [parseNumber(word), writtenNumber(items[index], question)];
    if (wanted === undefined || written === undefined) return word === items[index].join(' ');
    return Math.abs(wanted - written) <= rule.tolerance * Math.abs(wanted);
  };
  if (items.length === right.length && right.every(fits)) return undefined;
  const fault = `\`${given.join(' ')}\` is not what your network shows`;
  // This goes by the answer alone, so it tells nothing of the right one.
  const hasOtherUnit =
    /^[\d. ]+[a-z%]+$/.test(given.join(' ')) && writtenNumber(given, question) === undefined;
  return hasOtherUnit ? `${fault}. Write a number in the unit that the question asks for.` : fault;
}

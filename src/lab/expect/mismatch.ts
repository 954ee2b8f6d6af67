import { entriesOf, isMapping, type Mapping, valueAt } from '../../feature/document.ts';
import { parseNumber } from '../../feature/units.ts';
import { nearest } from '../../text/words.ts';
import { parseAddressOrCidr, parseIpCidr, prefixOf } from '../../wire/address.ts';

const COMPARISON = /(<=|>=|==|!=|<|>|=)\s*(-?(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?)/g;
const LONGEST_QUOTE = 200;

const COMPARE: Record<string, (actual: number, bound: number) => boolean> = {
  '<': (actual, bound) => actual < bound,
  '<=': (actual, bound) => actual <= bound,
  '>': (actual, bound) => actual > bound,
  '>=': (actual, bound) => actual >= bound,
  '=': (actual, bound) => actual === bound,
  '==': (actual, bound) => actual === bound,
  '!=': (actual, bound) => actual !== bound,
};

export function quote(value: unknown): string {
  const text = JSON.stringify(value) ?? 'nothing';
  return text.length > LONGEST_QUOTE ? `${text.slice(0, LONGEST_QUOTE)}...` : text;
}

function isScalar(value: unknown): value is string | number | boolean {
  return ['string', 'number', 'boolean'].includes(typeof value);
}

export function isComparison(text: string): boolean {
  const rest = text.replace(COMPARISON, '');
  return rest !== text && /^[\s,]*$/.test(rest);
}

/** The numbers that a comparison, or a plain number, speaks of. */
export function boundsIn(text: string): number[] {
  if (isComparison(text)) return Array.from(text.matchAll(COMPARISON), ([, , bound]) => Number(bound));
  return [parseNumber(text) ?? []].flat();
}

function scalarFits(expected: unknown, actual: unknown): boolean {
  if (!isScalar(expected)) return actual === null || actual === undefined;
  if (!isScalar(actual)) return false;
  // YAML makes a number of `body: 42` and of a node called 7, where the result has text.
  if (String(expected) === String(actual)) return true;
  // A number such as 0.50 is kept as it was written.
  if (typeof actual === 'number' && parseNumber(String(expected)) === actual) return true;
  if (typeof expected !== 'string' || typeof actual !== 'number' || !isComparison(expected)) return false;
  const comparisons = [...expected.matchAll(COMPARISON)];
  return comparisons.every(([, operator, bound]) => COMPARE[operator](actual, Number(bound)));
}

function differs(where: string, expected: string, actual: unknown): string {
  return `${where && `${where}: `}expected ${expected}, got ${quote(actual)}`;
}

function missingItem(expected: unknown, actual: readonly unknown[], where: string): string | undefined {
  if (actual.some((item) => mismatch(expected, item) === undefined)) return undefined;
  // The item that shares the first key, such as a route's prefix, is the one that the writer had in mind.
  const [first] = isMapping(expected) ? entriesOf(expected) : [];
  const namesake =
    first && actual.find((item) => mismatch(first[1], valueAt(item, [first[0]])) === undefined);
  return differs(where, `an item like ${quote(expected)}`, namesake ?? actual);
}

/** Items are mostly written in the result's order, so each search starts where the last one ended. */
function firstMissing(
  expected: readonly unknown[],
  actual: readonly unknown[],
  where: string,
): string | undefined {
  let next = 0;
  for (const item of expected) {
    const end = next + actual.length;
    while (next < end && mismatch(item, actual[next % actual.length]) !== undefined) next++;
    if (next === end) return missingItem(item, actual, where);
  }
  return undefined;
}

export function isPrefix(operand: unknown): boolean {
  return parseIpCidr(String(operand)) !== undefined;
}

/** `actual` is an address, with or without a mask, or a prefix. */
function isInside(actual: unknown, prefix: unknown): boolean {
  const outer = parseIpCidr(String(prefix));
  const inner = typeof actual === 'string' && parseAddressOrCidr(actual);
  if (!outer || !inner || inner.length < outer.length) return false;
  return prefixOf(inner.address, outer.length) === prefixOf(outer.address, outer.length);
}

/** The keys that test a value itself, unless it has a key of that name. */
const OPERATORS: Record<string, (operand: unknown, actual: unknown, where: string) => string | undefined> = {
  not: (operand, actual, where) => {
    // `not: { every: X }` asks for an item that differs, which an empty list lacks too.
    const asksForItem = isMapping(operand) && Object.keys(operand).join() === 'every';
    if (asksForItem && valueAt(actual, ['length']) === 0) return differs(where, 'at least one item', actual);
    if (mismatch(operand, actual) !== undefined) return undefined;
    // In a long list, the item that should not be there would be cut from the message.
    const unwanted =
      Array.isArray(actual) && isMapping(operand) && !Object.keys(operand).some(isOperator)
        ? actual.find((item) => mismatch(operand, item) === undefined)
        : undefined;
    return unwanted === undefined
      ? differs(where, `not ${quote(operand)}`, actual)
      : differs(where, `no item like ${quote(operand)}`, unwanted);
  },
  contains: (operand, actual, where) => {
    const holds = (text: unknown): boolean => typeof text === 'string' && text.includes(String(operand));
    return [actual].flat().some(holds) ? undefined : differs(where, `text with ${quote(operand)}`, actual);
  },
  every: (operand, actual, where) => {
    if (!Array.isArray(actual)) return differs(where, 'a list', actual);
    if (actual.length === 0) return differs(where, 'at least one item', actual);
    const odd = actual.findIndex((item) => mismatch(operand, item) !== undefined);
    return odd < 0 ? undefined : differs(where, `every item like ${quote(operand)}`, actual[odd]);
  },
  inside: (operand, actual, where) =>
    isInside(actual, operand) ? undefined : differs(where, `an address inside ${quote(operand)}`, actual),
  length: (operand, actual, where) =>
    mismatch(operand, (actual as { length?: number } | undefined)?.length, `${where && `${where}.`}length`),
};

export const OPERATOR_NAMES = Object.keys(OPERATORS);

export function isOperator(key: string): boolean {
  return Object.hasOwn(OPERATORS, key);
}

function fieldMismatch(key: string, expected: unknown, actual: Mapping, where: string): string | undefined {
  const fault = mismatch(expected, valueAt(actual, [key]), where ? `${where}.${key}` : key);
  const guess = fault !== undefined && !Object.hasOwn(actual, key) && nearest(key, Object.keys(actual));
  return guess ? `${fault}; did you mean \`${guess}\`?` : fault;
}

function mappingMismatch(expected: Mapping, actual: unknown, where: string): string | undefined {
  const testsValue = (key: string): boolean =>
    isOperator(key) && !(isMapping(actual) && Object.hasOwn(actual, key));
  const entries = entriesOf(expected);
  const fields = entries.filter(([key]) => !testsValue(key));
  const faults = entries
    .filter(([key]) => testsValue(key))
    .map(([key, operand]) => OPERATORS[key](operand, actual, where));
  if (isMapping(actual)) {
    faults.push(...fields.map(([key, value]) => fieldMismatch(key, value, actual, where)));
  } else if (fields.length > 0) {
    const item = Object.fromEntries(fields);
    faults.push(
      Array.isArray(actual) ? missingItem(item, actual, where) : differs(where, quote(item), actual),
    );
  }
  return faults.find(Boolean);
}

/** How a result falls short of an `expect`, or undefined if it holds. */
export function mismatch(expected: unknown, actual: unknown, where = ''): string | undefined {
  if (isMapping(expected)) return mappingMismatch(expected, actual, where);
  if (Array.isArray(expected)) {
    if (!Array.isArray(actual)) return differs(where, 'a list', actual);
    if (expected.length === 0 && actual.length > 0) return differs(where, 'an empty list', actual);
    return firstMissing(expected, actual, where);
  }
  if (Array.isArray(actual)) return missingItem(expected, actual, where);
  return scalarFits(expected, actual) ? undefined : differs(where, quote(expected), actual);
}

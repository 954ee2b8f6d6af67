// Finds what makes an `expect` mean something other than it seems to: under `not`, such a slip could never fail.
import { distance } from 'fastest-levenshtein';
import { entriesOf, isMapping, type Mapping, valueAt } from '../../feature/document.ts';
import { parseNumber } from '../../feature/units.ts';
import { addTo } from '../../sim/group-by.ts';
import { nearest, noSuch } from '../../text/words.ts';
import { isKeyInSource } from './declared.ts';
import { foregoneOutcome, isCountKey } from './foregone.ts';
import { isComparison, isOperator, isPrefix, OPERATOR_NAMES, quote } from './mismatch.ts';
import { ANYTHING, type Shape, union } from './shape.ts';

/** Every item of a long `expect` asks the same of a long result, so each answer is worked out once. */
function oncePerList<Value>(
  derive: (found: readonly unknown[]) => Value,
): (found: readonly unknown[]) => Value {
  const known = new WeakMap<readonly unknown[], Value>();
  return (found) => known.get(found) ?? known.set(found, derive(found)).get(found)!;
}

const itemsIn = oncePerList((found) => found.filter(Array.isArray).flat());
const flattened = oncePerList((found) => found.flat(Infinity));
const valuesByKey = oncePerList((found) => {
  const values = new Map<string, unknown[]>();
  for (const map of found.filter(isMapping)) for (const key of Object.keys(map)) addTo(values, key, map[key]);
  return values;
});

/** The part of a result that a part of an `expect` speaks of. */
interface Place {
  readonly where: string;
  readonly shape: Shape;
  /** What the step gave there; nothing before it has run. */
  readonly found: readonly unknown[];
  readonly hasRun: boolean;
  readonly negated: boolean;
  /** Whether every result has it. Elsewhere, what holds for any value still says that there is one. */
  readonly isCertain: boolean;
  readonly isCount: boolean;
}

/** Any step may be expected to fail. */
const FAILURE: Shape = { keys: { error: { text: true, nothing: true } } };
const COMPARISON_ADVICE = 'Write one as ">= 3", with no unit';
const MOST_LISTED = 12;

function at({ where }: Place, message: string): string {
  return where === '' ? message : `${where}: ${message}`;
}

function holdsText({ text, words, anything }: Shape): boolean {
  return Boolean(text ?? words ?? anything);
}

function describe(shape: Shape): string {
  const kinds = [
    shape.boolean && 'true or false',
    shape.number && 'a number',
    holdsText(shape) && 'text',
    shape.items && 'a list',
    (shape.keys ?? shape.values) && 'a map',
  ];
  return kinds.filter(Boolean).join(', or ') || 'nothing';
}

function unfit(what: string, place: Place): string {
  return at(place, `${what} does not fit: it is ${describe(place.shape)}`);
}

function itemsOf(place: Place): Place {
  const { anything, ownKeys, items = {} } = place.shape;
  return {
    ...place,
    shape: anything ? { anything, ownKeys } : items,
    found: itemsIn(place.found),
    isCertain: false,
  };
}

function inside(place: Place, key: string, shape: Shape, found: readonly unknown[]): Place {
  return {
    ...place,
    where: place.where === '' ? key : `${place.where}.${key}`,
    shape,
    found,
    isCertain: place.isCertain && !place.shape.nothing && (key === 'length' || !place.shape.items),
    isCount: isCountKey(key),
  };
}

/** Against a list, a map or a plain value speaks of some item. This is the place with the items mixed in. */
function withItems(place: Place): Place {
  let shape = place.shape;
  for (let inner = shape.items; inner; inner = inner.items) shape = union(shape, inner);
  return { ...place, shape, found: flattened(place.found) };
}

/** A number or a comparison whose outcome is known before the step has run. */
function foregoneFlaw(text: string, place: Place): string | undefined {
  const { number, ...others } = place.shape;
  if (!number || holdsText(others) || others.items) return undefined;
  const outcome = foregoneOutcome(text, place.isCount);
  const what = place.isCount ? 'count' : 'number';
  if (outcome === false) return at(place, `${quote(text)} holds for no ${what}`);
  if (outcome && place.isCertain && Object.keys(others).length === 0)
    return at(
      place,
      `${quote(text)} holds for any ${what}, so the step could never fail. Write the value that you expect.`,
    );
  return undefined;
}

function valueFlaw(expected: unknown, place: Place): string | undefined {
  const { shape, found, negated } = withItems(place);
  const text = String(expected);
  const isMiswritten = /^\s*[<>=!]+\s*-?[\d.]/.test(text) && !isComparison(text);
  if (isMiswritten && (shape.number ?? found.some((each) => typeof each === 'number')))
    return at(place, `${quote(expected)} is not a comparison. ${COMPARISON_ADVICE}.`);
  const foregone = foregoneFlaw(text, place);
  if (foregone) return foregone;
  if (shape.anything) {
    const isFlag = /^(?:yes|no|on|off)$/i.test(text) && found.some((each) => typeof each === 'boolean');
    return isFlag ? unfit(quote(expected), { ...place, shape: { boolean: true } }) : undefined;
  }
  if (expected === null) return negated && !shape.nothing ? unfit('null', place) : undefined;
  if (shape.boolean && (text === 'true' || text === 'false')) return undefined;
  if (shape.number && (isComparison(text) || parseNumber(text) !== undefined)) return undefined;
  if (expected === 0 && place.shape.items && !place.shape.text)
    return at(place, '0 does not fit: it is a list; write `[]` for an empty one');
  if (!holdsText(shape) || typeof expected === 'boolean' || isComparison(text))
    return unfit(quote(expected), place) + (shape.number ? `. ${COMPARISON_ADVICE}.` : '');
  if (!negated || shape.text || shape.words!.includes(text)) return undefined;
  return at(place, `it is never ${quote(expected)}, but one of ${shape.words!.join(', ')}`);
}

/** Stricter than a suggestion, since a key that is data may rightly be absent beside a similar one: `k1`, `k2`. */
function isSlipFor(key: string, present: string): boolean {
  const [a, b] = [key, present].map((name) => name.toLowerCase().replace(/\d+|[-_./:].$/g, ''));
  if (key.toLowerCase() === present.toLowerCase()) return true;
  if (a === b || Math.max(a.length, b.length) < 4) return false;
  const sorted = (name: string): string => Array.from(name).sort().join('');
  return distance(a, b) <= (sorted(a) === sorted(b) ? 2 : 1);
}

function unknownKey(key: string, names: readonly string[]): string {
  const candidates = [...names, ...OPERATOR_NAMES];
  const isListed = nearest(key, candidates) === undefined && names.length > 0;
  const more = names.length > MOST_LISTED ? ', ...' : '';
  const list = isListed ? `; it has ${names.slice(0, MOST_LISTED).join(', ')}${more}` : '';
  return `the result has ${noSuch('key', key, candidates)}${list}`;
}

function fieldFlaw(key: string, expected: unknown, outer: Place): string | undefined {
  const place = withItems(outer);
  const { keys = {}, values, anything } = place.shape;
  const byKey = valuesByKey(place.found);
  const found = byKey.get(key) ?? [];
  const known = valueAt(keys, [key]) as Shape | undefined;
  const open = anything ? ANYTHING : values && { ...values, nothing: true as const };
  const shape = known && open ? union(known, open) : (known ?? open);
  if (!shape) {
    // A value may have more keys than its type tells, so only the result can rule out a key that the source has.
    const isPossible = place.hasRun ? found.length > 0 : isKeyInSource(key);
    if (!isPossible) return at(place, unknownKey(key, Object.keys(keys)));
    return flawIn(expected, inside(place, key, ANYTHING, found));
  }
  if (!known && found.length === 0) {
    const present = new Set([...byKey.keys(), ...(place.hasRun ? OPERATOR_NAMES : [])]);
    const meant = [...present].find((name) => isSlipFor(key, name));
    if (meant !== undefined) return at(place, unknownKey(key, [meant]));
    // A user's program may stand in for a built-in one, with keys of its own, so this waits for the result.
    if (place.shape.ownKeys && place.hasRun && !isKeyInSource(key))
      return at(place, unknownKey(key, [...byKey.keys()]));
  }
  return flawIn(expected, inside(place, key, shape, found));
}

function operatorFlaw(operator: string, operand: unknown, place: Place): string | undefined {
  const { shape } = place;
  const isList = shape.items ?? shape.anything;
  const misplaced = unfit(`\`${operator}\``, place);
  switch (operator) {
    case 'not':
      return flawIn(operand, { ...place, negated: true });
    case 'every':
      return isList ? flawIn(operand, itemsOf(place)) : misplaced;
    case 'length':
      return isList || holdsText(shape)
        ? flawIn(operand, inside(place, operator, { number: true }, []))
        : misplaced;
    case 'inside':
      if (!isPrefix(operand)) return at(place, `\`inside\` takes a prefix, not ${quote(operand)}`);
      return holdsText(shape) ? undefined : misplaced;
    default:
      if (typeof operand === 'object' || operand === '')
        return at(place, `\`${operator}\` takes some text, not ${quote(operand)}`);
      return holdsText(shape) || holdsText(itemsOf(place).shape) ? undefined : misplaced;
  }
}

function mappingFlaw(expected: Mapping, place: Place): string | undefined {
  const entries = entriesOf(expected);
  if (entries.length === 0)
    return at(place, '`{}` holds for any result, so the step could never fail. Write what you expect.');
  const isField = (key: string): boolean =>
    !isOperator(key) ||
    [place.shape.keys, ...place.found].some((map) => isMapping(map) && Object.hasOwn(map, key));
  return entries
    .map(([key, value]) => (isField(key) ? fieldFlaw(key, value, place) : operatorFlaw(key, value, place)))
    .find(Boolean);
}

function flawIn(expected: unknown, place: Place): string | undefined {
  if (isMapping(expected)) return mappingFlaw(expected, place);
  if (!Array.isArray(expected)) return valueFlaw(expected, place);
  if (!place.shape.items && !place.shape.anything) return unfit('a list', place);
  return expected.map((item) => flawIn(item, itemsOf(place))).find(Boolean);
}

/** What is wrong with a pattern itself, for values of this shape. `found` tells the keys that the shape leaves open. */
export function patternFlaw(
  expected: unknown,
  shape: Shape,
  found: readonly unknown[] = [],
): string | undefined {
  return flawIn(expected, {
    where: '',
    shape,
    found,
    hasRun: found.length > 0,
    negated: false,
    isCertain: true,
    isCount: false,
  });
}

/** The same for a step's `expect`. */
export function expectFlaw(
  expected: unknown,
  shape: Shape,
  found: readonly unknown[] = [],
): string | undefined {
  const flaw =
    expected === null && !shape.anything && !(shape.nothing && describe(shape) !== 'nothing')
      ? 'it is empty. Write the result that you expect.'
      : patternFlaw(expected, speaksOfFailure(expected) ? union(shape, FAILURE) : shape, found);
  return flaw && `expect: ${flaw}`;
}

function speaksOfFailure(expected: unknown): boolean {
  return isMapping(expected) && (Object.hasOwn(expected, 'error') || speaksOfFailure(expected.not));
}

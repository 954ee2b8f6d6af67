// The number in a student's answer, however they wrote it.
import { parseBandwidth, parseByteCount, parseDuration, parseNumber } from '../feature/units.ts';

/** Digits, which may be in groups of three, and then perhaps a unit. */
const NUMBER_AND_UNIT = /^([-+]?(?:\d{1,3}(?: \d{3})+|\d*)(?:\.\d+)?(?:e[-+]?\d+)?) ?([^\d]*)$/;
const RATE = /(?:bps|\/s|\/sec)$/;

/** The same for all spellings of a unit, and for a thing's singular and plural. */
function unitOf(word: string): string {
  const [time, size] = [parseDuration(`1${word}`), parseByteCount(`1${word}`)];
  if (time !== undefined) return `${time} ns`;
  if (size !== undefined) return `${size} B`;
  return word === '%' ? 'percent' : word.replace(/ies$/, 'y').replace(/s$/, '');
}

/** The units and things that a question names, but for those of its own quantities, as in `400 s pass`. */
function unitsAskedIn(question: string): string[] {
  const words = question.toLowerCase().match(/(?<![\d,.] ?|[\w'])(?:[a-z]+|%)/g) ?? [];
  return words.map(unitOf);
}

/**
 * `words` are those of an answer, in lower case and without commas. A unit counts only if the question asks for it,
 * since hoplab does not know what a result is measured in. A rate is always in bits a second.
 */
export function writtenNumber(words: readonly string[], question: string): number | undefined {
  const text = words.join(' ');
  const [, spaced, unit] = NUMBER_AND_UNIT.exec(text) ?? [];
  if (spaced === undefined) return parseNumber(text);
  const digits = spaced.replaceAll(' ', '');
  if (RATE.test(unit)) return parseBandwidth(digits + unit);
  const asked = unitsAskedIn(question);
  const isAskedFor = unit === '' || unit.split(' ').every((word) => asked.includes(unitOf(word)));
  return isAskedFor ? parseNumber(digits) : undefined;
}

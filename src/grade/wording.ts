// A failed `expect`, in a sentence that does not give away what the student was to work out.
import { entriesOf, isMapping, type Mapping, mappingOf, valueAt } from '../feature/document.ts';
import { isComparison, isOperator, mismatch } from '../lab/expect/mismatch.ts';
import { formatCell } from '../text/table.ts';

const LONGEST_VALUE = 200;
const HIDDEN = 'another value';
/** Their results are the network's own settings and ways, which is what a student is asked to find. */
const SHOWS_SETTINGS = /^(?:show|why|traceroute|ip|ifconfig|route|vtysh|cat|iptables)\b/;
/** A mask stands alone or follows a number, unlike the slash in `HTTP/1.1` or `GET /404`. */
const ADDRESS_OR_MASK = /\d\.\d+\.\d|(?:^|\d)\/\d|[\da-f]:[\da-f]*:/i;

const OPERATOR_WORDS: Record<string, string> = {
  not: 'anything but',
  contains: 'text with',
  every: 'every item to be',
  inside: 'an address inside',
  length: 'a length of',
};

interface Told {
  /** The step, without its node. */
  readonly command: string;
  /** The check's title and hint. */
  readonly task: string;
  /** The student's own files. */
  readonly files: Iterable<string>;
}

function mentions(text: string, value: string): boolean {
  const escaped = value.replace(/[^\w ]/g, String.raw`\$&`);
  return new RegExp(String.raw`(?<![\w.])${escaped}(?![\w/]|\.\d)`).test(text);
}

/** A sentence has no room for line breaks, so lines are parted by slashes. The evidence has them as printed. */
function onOneLine(value: unknown): unknown {
  if (typeof value === 'string') return value.split(/\r?\n/).filter(Boolean).join(' / ');
  if (Array.isArray(value)) return value.map(onOneLine);
  return isMapping(value)
    ? mappingOf(entriesOf(value).map(([key, inner]) => [key, onOneLine(inner)]))
    : value;
}

function shown(value: unknown): string {
  if (Array.isArray(value) && value.length === 0) return 'none';
  const text = formatCell(onOneLine(value ?? '')) || 'nothing';
  return text.length > LONGEST_VALUE ? `${text.slice(0, LONGEST_VALUE)}...` : text;
}

class Wording {
  constructor(private readonly told: Told) {}

  /** Goes down to the first value that differs. */
  sentence(expected: unknown, actual: unknown, where: readonly string[]): string {
    if (Array.isArray(expected) && Array.isArray(actual) && expected.length > 0)
      return this.sentence(
        expected.find((item) => mismatch([item], actual)),
        actual,
        where,
      );
    const failing = isMapping(expected)
      ? entriesOf(expected).filter(([key, value]) => mismatch({ [key]: value }, actual))
      : [];
    for (const [key, value] of failing.slice(0, 1)) {
      if (isMapping(actual) && (!isOperator(key) || key in actual))
        return this.sentence(value, actual[key], [...where, key]);
      if (key === 'length') return this.sentence(value, valueAt(actual, [key]), [...where, key]);
      if (!Array.isArray(actual)) continue;
      const odd = key === 'every' ? actual.find((item) => mismatch(value, item)) : undefined;
      if (odd !== undefined) return `${this.sentence(value, odd, where)}, in one of the items`;
      const barred: unknown = Array.isArray(value) && value.length === 1 ? value[0] : value;
      if (key !== 'not' || !isMapping(barred)) continue;
      const unwanted = actual.find((item) => !mismatch(barred, item));
      if (isMapping(unwanted)) return this.stated(where, `no ${this.item(barred, 'this')}`, shown(unwanted));
    }
    const fields = isMapping(expected) ? entriesOf(expected).filter(([key]) => !isOperator(key)) : [];
    if (!Array.isArray(actual) || fields.length === 0 || failing.some(([key]) => isOperator(key)))
      return this.stated(where, this.phrase(expected, where.at(-1)), shown(actual));
    // The item that shares the first key, such as a route's prefix, is the one that the lab has in mind.
    const [key, value] = fields[0];
    const namesake = actual.find((item) => !mismatch(value, valueAt(item, [key])));
    if (namesake !== undefined && this.isTold(value, key))
      return `for ${key} ${shown(valueAt(namesake, [key]))}, ${this.sentence(Object.fromEntries(fields), namesake, where)}`;
    if (actual.length === 1) return this.sentence(Object.fromEntries(fields), actual[0], where);
    const got = actual.length === 0 ? 'none' : `only ${actual.length} others`;
    return this.stated(where, `an ${this.item(Object.fromEntries(fields))}`, got);
  }

  private stated(where: readonly string[], expected: string, actual: string): string {
    return `${where.length > 0 ? `${where.join('.')}: ` : ''}expected ${expected}, got ${actual}`;
  }

  /** `which` stands for a value that is kept back. */
  private item(keys: Mapping, which = 'the right'): string {
    const parts = entriesOf(keys).map(([key, value]) => {
      const phrase = this.phrase(value, key);
      if (phrase.includes(HIDDEN)) return `${which} ${key}`;
      return isMapping(value) ? `${key} (${phrase})` : `${key} ${phrase}`;
    });
    return `item with ${parts.join(' and ')}`;
  }

  private phrase(expected: unknown, key?: string): string {
    if (Array.isArray(expected) && expected.length > 0)
      return expected.map((item) => this.phrase(item, key)).join(' and ');
    if (!isMapping(expected)) return this.isTold(expected, key) ? shown(expected) : HIDDEN;
    if (!Object.keys(expected).some(isOperator)) return `an ${this.item(expected)}`;
    const parts = entriesOf(expected).map(
      ([name, value]) => `${OPERATOR_WORDS[name] ?? name} ${this.phrase(value, name)}`,
    );
    return parts.some((part) => part.endsWith(HIDDEN)) ? HIDDEN : parts.join(' and ');
  }

  /** Whether a value is no secret: what a probe should find, a state, or something that the student was given. */
  private isTold(value: unknown, key: string | undefined): boolean {
    if (typeof value !== 'string' && typeof value !== 'number') return !isMapping(value);
    const { command, task, files } = this.told;
    const text = String(value);
    if (key === 'length' || key === 'not' || mentions(`${task} ${command}`, text)) return true;
    if (ADDRESS_OR_MASK.test(text))
      return !text.startsWith('/') && [...files].some((file) => mentions(file, text));
    return !SHOWS_SETTINGS.test(command) || isComparison(text) || /^(?:[a-z][\w-]*|0)$/i.test(text);
  }
}

/** `actual` must fall short of `expected`. */
export function wordMismatch(expected: unknown, actual: unknown, told: Told): string {
  return new Wording(told).sentence(expected, actual, []);
}

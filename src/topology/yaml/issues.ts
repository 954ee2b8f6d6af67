// Puts zod's issues into a user's words.
import type * as z from 'zod';
import type { Path } from '../../feature/document.ts';
import type { Field } from '../../feature/fields.ts';
import { nearest } from '../../text/words.ts';
import type { Findings } from './findings.ts';

type Issue = z.core.$ZodIssue;

const MAP_TYPES = ['object', 'map', 'record'];
const TYPE_WORDS: Readonly<Record<string, string>> = {
  ...Object.fromEntries(MAP_TYPES.map((type) => [type, 'a map'])),
  array: 'a list',
  tuple: 'a list',
  string: 'text',
  number: 'a number',
  boolean: 'true or false',
};

/** The keys that were allowed, by the list of unknown keys in an issue. */
const allowedKeys = new WeakMap<readonly string[], readonly string[]>();

export function describeValue(value: unknown): string {
  if (value === null || value === undefined) return 'nothing';
  if (typeof value === 'object') return Array.isArray(value) ? 'a list' : 'a map';
  return `\`${value as string | number | boolean}\``;
}

export function unknownKey(key: string, allowed: readonly string[]): string {
  const guess = nearest(key, allowed);
  if (guess !== undefined) return `unknown key \`${key}\`; did you mean \`${guess}\`?`;
  if (/:\S/.test(key)) return `unknown key \`${key}\`. Put a space after the colon.`;
  const hint = allowed.length > 0 ? `The keys here are ${allowed.join(', ')}` : 'No keys belong here';
  return `unknown key \`${key}\`. ${hint}.`;
}

/** What a field takes, if it has refused the very shape of a value. */
function expectation(issue: Issue | z.core.$ZodRawIssue): string | undefined {
  if (issue.code === 'custom') return issue.params?.takes as string | undefined;
  if (issue.code === 'invalid_type') return TYPE_WORDS[issue.expected] ?? issue.expected;
  if (issue.code !== 'invalid_value') return undefined;
  return issue.values[0] === false ? 'true or false' : issue.values.map(String).join(' or ');
}

function mismatch(expected: string, input: unknown): string {
  return input === undefined
    ? `the value is missing. Write ${expected}.`
    : `expected ${expected}, not ${describeValue(input)}`;
}

function wordIssue(issue: z.core.$ZodRawIssue): string | undefined {
  if (issue.code === 'unrecognized_keys') {
    allowedKeys.set(issue.keys, Object.keys((issue.inst as z.ZodObject | undefined)?.shape ?? {}));
  }
  const expected = expectation(issue);
  return expected && mismatch(expected, issue.input);
}

/** Whether a union's branch refused the value's very shape, as opposed to something inside it. */
function isWrongShape(branch: readonly Issue[]): boolean {
  return branch.some((issue) => issue.path.length === 0 && expectation(issue) !== undefined);
}

function takesMap(issue: Issue): boolean {
  if (issue.code === 'invalid_union') return issue.errors.flat().some(takesMap);
  return issue.code === 'invalid_type' && MAP_TYPES.includes(issue.expected);
}

function reportIssue(issue: Issue, base: Path, findings: Findings): void {
  const path = [...base, ...(issue.path as Path)];
  if (issue.code === 'unrecognized_keys') {
    for (const key of issue.keys)
      findings.keyError([...path, key], unknownKey(key, allowedKeys.get(issue.keys) ?? []));
    return;
  }
  let { message } = issue;
  if (issue.code === 'invalid_union' && issue.errors.length > 0) {
    const [fitting] = issue.errors
      .filter((branch) => !isWrongShape(branch))
      .sort((a, b) => a.length - b.length);
    if (fitting) {
      for (const inner of fitting) reportIssue(inner, path, findings);
      return;
    }
    const options = issue.errors.map(([first]) => expectation(first));
    message = mismatch([...new Set(options.filter(Boolean))].join(', or '), issue.input);
  }
  const lacksKeys = takesMap(issue) && !['object', 'undefined'].includes(typeof issue.input);
  if (issue.input === path.at(-1)) findings.keyError(path, message);
  else findings.error(path, labelled(path, message), { lacksKeys });
}

/** Says which key a message is about, where it does not speak for itself. */
export function labelled(path: Path, message: string): string {
  const key = path.findLast((step) => typeof step === 'string');
  return key === undefined || /^(no |`)/.test(message) ? message : `${key}: ${message}`;
}

/** The value as the field reads it. If it does not fit, that is reported, and the result is undefined. */
export function readField<Value>(
  field: Field<Value>,
  input: unknown,
  path: Path,
  findings: Findings,
): Value | undefined {
  const result = field.safeParse(input, { error: wordIssue, reportInput: true });
  if (result.success) return result.data;
  for (const issue of result.error.issues) reportIssue(issue, path, findings);
  return undefined;
}

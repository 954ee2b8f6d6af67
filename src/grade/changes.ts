// Which keys a student changed in a topology, however either file spells them.
import { isMapping, type Mapping, type Path, valueAt, withValue } from '../feature/document.ts';
import { matchNames } from '../lab/language/words.ts';
import { Findings } from '../topology/yaml/findings.ts';
import { mapAt, outlineNodes, outlineSegments } from '../topology/yaml/outline.ts';
import { parseYaml } from '../topology/yaml/yaml.ts';
import { NODE_SECTIONS } from '../feature/plan.ts';

/** The rest of the file, a node, a segment or a member. Its name is as in `links a-b members a`. */
interface Part {
  readonly name: readonly string[];
  readonly path: Path;
  readonly keys: Mapping;
}

export interface Shape {
  readonly document: Mapping;
  readonly parts: ReadonlyMap<string, Part>;
  readonly nodes: readonly string[];
  readonly segments: readonly string[];
  readonly findings: Findings;
}

interface Change {
  readonly keys: readonly string[];
  readonly before: unknown;
  readonly after: unknown;
}

const PART_SECTIONS = /^(?:routers|hosts|switches|lans|links)$/;
const UNREAD_BY_CHECKS = /^(?:name|description|script|version|x-.*)$/;
export const PROGRAM_FILE = /\.[cm]?[jt]s$/;

function without(mapping: Mapping, leftOut: RegExp): Mapping {
  return Object.fromEntries(Object.entries(mapping).filter(([key]) => !leftOut.test(key)));
}

function memberKeys(value: unknown): Mapping {
  if (isMapping(value)) return value;
  return value === null || value === 'auto' ? {} : { ip: value };
}

/** Throws an InputError if the text does not even say which nodes and segments there are. */
export function shapeOf(text: string, file: string): Shape {
  const source = parseYaml(text, file);
  const findings = new Findings(file, source);
  if (source.data === null) findings.error([], 'the file is empty');
  return shapeOfDocument(mapAt(source.data, [], 'a topology', findings), findings);
}

export function shapeOfDocument(document: Mapping, findings = new Findings('')): Shape {
  const nodes = outlineNodes(document, findings);
  const segments = outlineSegments(document, nodes, findings);
  if (findings.errorCount > 0) findings.stop();
  const rest = without(without(document, PART_SECTIONS), UNREAD_BY_CHECKS);
  const parts: Part[] = [{ name: [], path: [], keys: rest }];
  for (const { kind, name, path, keys } of nodes.values())
    parts.push({ name: [NODE_SECTIONS[kind], name], path, keys });
  for (const { kind, name, path, keys, members } of segments) {
    parts.push({ name: [`${kind}s`, name], path, keys: without(keys, /^(?:members|name)$/) });
    for (const member of members) {
      const memberName = [`${kind}s`, name, 'members', member.node];
      parts.push({ name: memberName, path: member.path, keys: memberKeys(member.value) });
    }
  }
  return {
    document,
    parts: new Map(parts.map((part) => [part.name.join(' '), part])),
    nodes: [...nodes.keys()],
    segments: segments.map(({ name }) => name),
    findings,
  };
}

function hasKeys(value: unknown): boolean {
  return typeof value === 'object' && value !== null && Object.keys(value).length > 0;
}

/** `ospf: true`, `ospf:` and `ospf: {}` say the same. */
function isBare(value: unknown): boolean {
  return value === true || (typeof value === 'object' && !hasKeys(value));
}

function spelled(value: unknown): string | undefined {
  return isBare(value) ? 'true' : typeof value === 'string' ? value : JSON.stringify(value);
}

/** The innermost values that differ. */
function changesBetween(before: unknown, after: unknown, keys: readonly string[]): Change[] {
  const sides = [before, after];
  const opens = (side: unknown): boolean => hasKeys(side) || isBare(side) || side === undefined;
  if (sides.some(hasKeys) && sides.every(opens)) {
    const inner = new Set(sides.flatMap((side) => (hasKeys(side) ? Object.keys(side as Mapping) : [])));
    return [...inner].flatMap((key) =>
      changesBetween(valueAt(before, [key]), valueAt(after, [key]), [...keys, key]),
    );
  }
  // A list of one item needs no brackets.
  const [one, other] = sides.map((side) => (Array.isArray(side) && side.length === 1 ? side[0] : side));
  return spelled(one) === spelled(other) ? [] : [{ keys, before, after }];
}

/** Without its `program`, the built-in app would do the student's work. */
function namesProgram(value: unknown): boolean {
  if (typeof value === 'string') return PROGRAM_FILE.test(value);
  return hasKeys(value) && Object.values(value as Mapping).some(namesProgram);
}

function verbOf({ before, after }: Change): string {
  if (before === undefined) return 'add';
  return after === undefined ? 'remove' : 'change';
}

/** A change, in the part that has it. That is undefined if it was removed. */
interface PartChange extends Change {
  readonly name: readonly string[];
  readonly part: Part | undefined;
  readonly original: Mapping | undefined;
}

function changesOf(starter: Shape, submitted: Shape): PartChange[] {
  return [...new Set([...starter.parts.keys(), ...submitted.parts.keys()])].flatMap((id) => {
    const [before, after] = [starter.parts.get(id), submitted.parts.get(id)];
    const changes =
      before && after
        ? changesBetween(before.keys, after.keys, [])
        : [{ keys: [], before: before?.keys, after: after?.keys }];
    return changes.map((change) => ({
      ...change,
      name: (before ?? after)!.name,
      part: after,
      original: before?.keys,
    }));
  });
}

type Pin = (document: Mapping) => Mapping | undefined;

/** Those that only write out an address or a subnet which the network would have anyway, as `save` does. */
function spelledOut(changes: readonly PartChange[], submitted: Shape, pin: Pin): PartChange[] {
  const suspects = changes.filter(
    ({ name, keys }) => /^(?:lans|links)$/.test(name[0]) && /^(?:ip|subnet)$/.test(keys[0] ?? ''),
  );
  if (suspects.length === 0) return [];
  const undone = suspects.reduce((document, { part, keys: [key], original }) => {
    const isLong = isMapping(valueAt(document, part!.path));
    if (isLong) return withValue(document, [...part!.path, key], original![key]);
    return key === 'ip' ? withValue(document, part!.path, original![key] ?? {}) : document;
  }, submitted.document);
  const pinned = pin(undone);
  const parts = pinned && shapeOfDocument(pinned).parts;
  return suspects.filter(
    ({ name, keys, after }) =>
      after !== undefined && spelled(valueAt(parts?.get(name.join(' '))?.keys, keys)) === spelled(after),
  );
}

function startsAs(keys: readonly string[], pattern: readonly string[]): boolean {
  return (
    pattern.length <= keys.length && pattern.every((glob, at) => matchNames(glob, [keys[at]]).length > 0)
  );
}

/** False if the pattern is about the keys of nodes, segments or members which this topology does not have. */
export function bearsOn({ parts }: Shape, pattern: readonly string[]): boolean {
  const name = pattern.slice(0, pattern[2] === 'members' ? 4 : 2);
  const isInPart = PART_SECTIONS.test(pattern[0]) && pattern.length > name.length;
  return !isInPart || [...parts.values()].some((part) => startsAs(part.name, name));
}

/** Throws an InputError that names each change which no pattern allows. */
export function refuseChanges(
  starter: Shape,
  submitted: Shape,
  patterns: readonly (readonly string[])[],
  pin: Pin,
): void {
  const { findings } = submitted;
  const allows = (keys: readonly string[]): boolean => patterns.some((pattern) => startsAs(keys, pattern));
  const refused = changesOf(starter, submitted).filter(
    ({ name, keys, before }) => !allows([...name, ...keys]) || namesProgram(before),
  );
  const harmless = new Set(spelledOut(refused, submitted, pin));
  for (const change of refused.filter((each) => !harmless.has(each))) {
    const { name, keys, part } = change;
    const path = part ? [...part.path, ...keys] : name.slice(0, 2);
    findings.keyError(
      path,
      `this lab does not let you ${verbOf(change)} \`${[...name, ...keys].join(' ')}\``,
    );
  }
  if (findings.errorCount === 0) return;
  const allowed = patterns.map((pattern) => `\`${pattern.join(' ')}\``).join(', ');
  findings.stop(`you may change ${allowed === '' ? 'only its `script`' : allowed}`);
}

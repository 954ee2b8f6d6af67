// The first pass over a document: which nodes and segments it has, and what they are called.
import { entriesOf, isMapping, type Mapping, type Path } from '../../feature/document.ts';
import { text } from '../../feature/fields.ts';
import { NODE_SECTIONS, type NodeKind } from '../../feature/plan.ts';
import { counted, noSuch } from '../../text/words.ts';
import type { Findings } from './findings.ts';
import { describeValue, labelled, readField } from './issues.ts';
import { MAX_LANS, MAX_LINKS, MAX_MEMBERS, MAX_NODES } from '../limits.ts';
import { nameFault, Namer, reversedName } from './names.ts';

/** Something in the file, with its keys as they are written. */
export interface Written {
  readonly path: Path;
  readonly keys: Mapping;
}

export interface NodeOutline extends Written {
  readonly name: string;
  readonly kind: NodeKind;
}

export interface MemberOutline {
  readonly node: string;
  readonly path: Path;
  /** A map of keys, only an address, or null. */
  readonly value: unknown;
}

export interface SegmentOutline extends Written {
  name: string;
  alias?: string;
  readonly kind: 'lan' | 'link';
  /** Its place among those of its kind. */
  readonly index: number;
  readonly members: readonly MemberOutline[];
}

/** The value as a map. Nothing is an empty map; anything else is reported. */
export function mapAt(value: unknown, path: Path, expected: string, findings: Findings): Mapping {
  if (isMapping(value)) return value;
  if (value !== null && value !== undefined) {
    const lacksKeys = !Array.isArray(value);
    findings.error(path, labelled(path, `expected ${expected}, not ${describeValue(value)}`), { lacksKeys });
  }
  return {};
}

/** The entries of a map of names. It may also be a list, of bare names and of such maps. */
export function namedEntries(value: unknown, path: Path, findings: Findings): MemberOutline[] {
  if (!Array.isArray(value)) {
    const entries = entriesOf(mapAt(value, path, 'a map or a list of names', findings));
    return entries.map(([name, inner]) => ({ node: name.normalize(), path: [...path, name], value: inner }));
  }
  return value.flatMap((item: unknown, index) => {
    if (isMapping(item)) return namedEntries(item, [...path, index], findings);
    if (typeof item === 'object') {
      findings.error([...path, index], labelled(path, `expected a name, not ${describeValue(item)}`));
      return [];
    }
    return { node: `${item as string | number | boolean}`.normalize(), path: [...path, index], value: null };
  });
}

function checkLimit(count: number, limit: number, things: string, path: Path, findings: Findings): void {
  if (count <= limit) return;
  findings.error(path, `${count} ${things} are more than the limit of ${limit}`);
  findings.stop();
}

export function outlineNodes(document: Mapping, findings: Findings): Map<string, NodeOutline> {
  const nodes = new Map<string, NodeOutline>();
  for (const [section, value] of entriesOf(document)) {
    const kind = (Object.keys(NODE_SECTIONS) as NodeKind[]).find((each) => NODE_SECTIONS[each] === section);
    if (!kind) continue;
    const entries = namedEntries(value, [section], findings);
    checkLimit(nodes.size + entries.length, MAX_NODES, 'nodes', [section], findings);
    for (const { node: name, path, value: keys } of entries) {
      const twin = nodes.get(name);
      const fault = twin ? `there is already a ${twin.kind} called \`${name}\`` : nameFault(name);
      if (fault) findings.keyError(path, fault);
      if (!twin)
        nodes.set(name, { name, kind, path, keys: mapAt(keys, path, 'a map of settings', findings) });
    }
  }
  return nodes;
}

function outlineSegment(
  kind: 'lan' | 'link',
  { node: name, path, value }: MemberOutline,
  index: number,
  findings: Findings,
): SegmentOutline {
  const isShort = Array.isArray(value);
  const keys = isShort ? {} : mapAt(value, path, 'a list of members, or a map with `members`', findings);
  const membersPath = isShort ? path : [...path, 'members'];
  const members = namedEntries(isShort ? value : keys.members, membersPath, findings);
  checkLimit(members.length, MAX_MEMBERS, 'members', membersPath, findings);
  const listed = isShort || typeof keys.members === 'object';
  if (kind === 'link' && listed && members.length !== 2) {
    const advice = members.length > 2 ? '. To join more, use a LAN.' : '';
    findings.error(membersPath, `a link joins two nodes, not ${counted(members.length, 'node')}${advice}`);
  } else if (kind === 'link' && (value === null || (isMapping(value) && keys.members === undefined))) {
    findings.error(path, 'a link needs `members`, as in `members: [a, b]`');
  }
  return { name, kind, index, path, keys, members };
}

function outlineLans(value: unknown, findings: Findings): SegmentOutline[] {
  const entries = namedEntries(value, ['lans'], findings);
  checkLimit(entries.length, MAX_LANS, 'LANs', ['lans'], findings);
  return entries.map((entry, index) => outlineSegment('lan', entry, index, findings));
}

function outlineLinks(value: unknown, findings: Findings): SegmentOutline[] {
  if (value === null || (isMapping(value) && Object.keys(value).length === 0)) return [];
  if (!Array.isArray(value)) {
    findings.error(
      ['links'],
      `links: expected a list, with items such as \`- [a, b]\`, not ${describeValue(value)}`,
    );
    return [];
  }
  if (value.length === 2 && value.every((end) => typeof end === 'string')) {
    const pair = `[${value.join(', ')}]`;
    findings.error(
      ['links'],
      `\`links\` is a list of links, and each link is a list of two nodes. Write \`[${pair}]\`.`,
    );
    return [];
  }
  checkLimit(value.length, MAX_LINKS, 'links', ['links'], findings);
  const nameField = text();
  return value.map((link: unknown, index) => {
    const path = ['links', index];
    const written = isMapping(link) ? link.name : undefined;
    const name = written === undefined ? '' : readField(nameField, written, [...path, 'name'], findings);
    return outlineSegment('link', { node: name?.normalize() ?? '', path, value: link }, index, findings);
  });
}

function nameSegments(segments: readonly SegmentOutline[], findings: Findings): void {
  const namer = new Namer();
  const ends = ({ members }: SegmentOutline): [string, string] => [
    members[0]?.node ?? '',
    members[1]?.node ?? '',
  ];
  for (const segment of segments) {
    const { name, kind, path } = segment;
    if (kind === 'link' && name === '') continue;
    const isAutomatic = kind === 'link' && reversedName(name, ...ends(segment)) !== undefined;
    let fault = isAutomatic ? undefined : nameFault(name);
    if (name === 'lo') fault = '`lo` is the name of the loopback interface';
    if (!namer.reserve(name)) fault = `there is already a segment called \`${name}\``;
    if (fault && kind === 'lan') findings.keyError(path, fault);
    else if (fault) findings.error([...path, 'name'], fault);
  }
  const links = segments.filter(({ kind }) => kind === 'link');
  for (const link of links) if (link.name === '') link.name = namer.unique(ends(link).join('-'));
  // Names come before aliases: beside `a-b`, a link written the other way round is `b-a`.
  for (const link of links) {
    const alias = reversedName(link.name, ...ends(link));
    if (alias !== undefined && namer.reserve(alias)) link.alias = alias;
  }
}

/** Leaves out, and reports, members that are no node or are listed again without a `dev` of their own. */
function withRealMembers(
  segment: SegmentOutline,
  nodes: ReadonlyMap<string, NodeOutline>,
  findings: Findings,
): SegmentOutline {
  const seen = new Set<string>();
  const members = segment.members.filter(({ node, path, value }) => {
    const isOtherPort = segment.kind === 'lan' && isMapping(value) && value.dev !== undefined;
    const isReal = nodes.has(node) && (!seen.has(node) || isOtherPort);
    if (!nodes.has(node)) findings.keyError(path, nameFault(node) ?? noSuch('node', node, nodes.keys()));
    else if (!isReal)
      findings.keyError(
        path,
        `\`${node}\` is already a member of this ${segment.kind === 'lan' ? 'LAN' : 'link'}`,
      );
    seen.add(node);
    return isReal;
  });
  return { ...segment, members };
}

export function outlineSegments(
  document: Mapping,
  nodes: ReadonlyMap<string, NodeOutline>,
  findings: Findings,
): SegmentOutline[] {
  const segments = entriesOf(document).flatMap(([section, value]) => {
    if (section === 'lans') return outlineLans(value, findings);
    return section === 'links' ? outlineLinks(value, findings) : [];
  });
  nameSegments(segments, findings);
  return segments.map((segment) => withRealMembers(segment, nodes, findings));
}

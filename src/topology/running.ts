// The running configuration: a document that can be edited without renumbering anything.
import { COLLECTION_STYLE, CORE_SCHEMA, type Document, dump, type Node, realMapTag } from 'js-yaml';
import { entriesOf, isMapping, type Mapping, mappingOf, type Path, valueAt } from '../feature/document.ts';
import {
  BRIDGE_DEVICE,
  type Configurable,
  type InterfacePlan,
  NODE_SECTIONS,
  type NodePlan,
  type Plan,
  routersFirst,
  type SegmentPlan,
} from '../feature/plan.ts';
import type { Work } from '../sim/work.ts';
import { subnetOf } from '../stack/devices/device.ts';
import { formatAddress, formatPrefix, isIpv4, isIpv6, lengthOf } from '../wire/address.ts';
import { writtenIpv6 } from './plan/ipv6-addressing.ts';
import { CORE } from './yaml/settings.ts';

/** What is written for a part of the plan, after `first` and without the keys in it. */
function withWritten(
  first: [string, unknown][],
  plan: Plan,
  part: Configurable,
  last: [string, unknown][] = [],
): Mapping {
  const written = valueAt(plan.document, part.path);
  const fixed = new Set([...first, ...last].map(([key]) => key));
  const others = isMapping(written) ? entriesOf(written).filter(([key]) => !fixed.has(key)) : [];
  // A later `set` may change `routes` in place.
  const copied = others.map(
    ([key, value]) => [key, isMapping(value) ? mappingOf(entriesOf(value)) : value] as const,
  );
  return mappingOf([...first, ...copied, ...last]);
}

/** IPv6's automatic addresses follow from the subnet and the member's place, so they stay automatic. */
function pinnedAddress(member: InterfacePlan): string | string[] {
  if (member.dhcpv6) return 'dhcp';
  const { withdrawn: addresses = member.addresses, dhcp, wire, slaac, segment } = member;
  const usual = wire === segment && segment.subnet !== undefined ? lengthOf(segment.subnet) : undefined;
  const ipv4 = addresses.map(
    ({ address, length }) => formatAddress(address) + (length === usual ? '' : `/${length}`),
  );
  const ipv6 = writtenIpv6(member).map(
    ({ address, length }) => formatAddress(address) + (length === undefined ? '' : `/${length}`),
  );
  const isIpv6Only = segment.subnet === undefined && (slaac || member.ipv6.length > 0);
  const unaddressed = dhcp
    ? ['dhcp']
    : isIpv6Only && CORE.ip.of(member)?.includes('none') !== true
      ? []
      : ['none'];
  const items = [...(ipv4.length > 0 ? ipv4 : unaddressed), ...ipv6, ...(slaac ? ['slaac'] : [])];
  return items.length > 1 ? items : (items.at(0) ?? 'auto');
}

/** Then its members cannot be a map. */
export function listsNodeTwice({ members }: SegmentPlan): boolean {
  return new Set(members.map(({ node }) => node)).size < members.length;
}

/** An interface with its address, and then the devices for VLANs that stand on it. */
function pinnedMember(plan: Plan, member: InterfacePlan): Mapping {
  if (member.switchPort) return withWritten([], plan, member);
  const vlans = member.wire ? pinnedVlans(plan, member.node, member.name) : [];
  return withWritten([['ip', pinnedAddress(member)], ...vlans], plan, member);
}

function pinnedVlans(plan: Plan, { interfaces }: NodePlan, parent: string): [string, unknown][] {
  // They come last, which spares a node with many ports a search for each.
  const devices = interfaces.at(-1)?.wire ? [] : interfaces.filter(({ vlan }) => vlan?.parent === parent);
  const entries = devices.map((device) => [String(device.vlan!.id), pinnedMember(plan, device)] as const);
  return entries.length === 0 ? [] : [['vlans', mappingOf(entries)]];
}

function pinnedNode(plan: Plan, node: NodePlan): Mapping {
  if (node.kind !== 'switch') return withWritten([], plan, node);
  const own = node.interfaces.filter(({ name }) => name === BRIDGE_DEVICE);
  const ip = own.map((device): [string, unknown] => ['ip', pinnedMember(plan, device)]);
  return withWritten([], plan, node, [...ip, ...pinnedVlans(plan, node, BRIDGE_DEVICE)]);
}

/**
 * A switched network's addresses have their masks, so its subnet need be written only if they do not imply it. A
 * port can then move to another VLAN without taking a subnet along.
 */
function subnetToPin(segment: SegmentPlan): SegmentPlan['subnet'] {
  const network = segment.members.find((member) => member.segment !== segment)?.segment;
  if (!network) return segment.subnet;
  const { members, settings, subnet } = network;
  if (settings.subnet !== undefined || members.find(({ wire }) => wire)!.wire !== segment) return undefined;
  const decider = routersFirst(members).find(({ addresses }) => addresses.length > 0);
  return decider && subnetOf(decider.addresses[0]) === subnet ? undefined : subnet;
}

function pinnedSegment(plan: Plan, segment: SegmentPlan): Mapping {
  const entries = segment.members.map((member) => [member.node.name, pinnedMember(plan, member)] as const);
  const members = listsNodeTwice(segment) ? entries.map((entry) => mappingOf([entry])) : mappingOf(entries);
  const ipv6 = plan.networks.has(segment.name) ? segment.ipv6Subnet : CORE.subnet.of(segment)?.find(isIpv6);
  const subnets = [subnetToPin(segment) ?? CORE.subnet.of(segment)?.find(isIpv4), ipv6]
    .filter((each) => each !== undefined)
    .map(formatPrefix);
  const first: [string, unknown][] =
    subnets.length === 0 ? [] : [['subnet', subnets.length === 1 ? subnets[0] : subnets]];
  if (segment.kind === 'link') first.unshift(['name', segment.name]);
  return withWritten(first, plan, segment, [['members', members]]);
}

/** The same network, with every automatic subnet, address and link name written out, and all in long form. */
export function pinnedDocument(plan: Plan): Mapping {
  const nodes = (kind: string): Mapping =>
    mappingOf(
      [...plan.nodes.values()]
        .filter((node) => node.kind === kind)
        .map((node) => [node.name, pinnedNode(plan, node)]),
    );
  const segments = (kind: string): SegmentPlan[] =>
    [...plan.segments.values()].filter((segment) => segment.kind === kind);
  const pinned = new Map<string, unknown>([
    ['routers', nodes('router')],
    ['hosts', nodes('host')],
    ['switches', nodes('switch')],
    ['lans', mappingOf(segments('lan').map((lan) => [lan.name, pinnedSegment(plan, lan)]))],
    ['links', segments('link').map((link) => pinnedSegment(plan, link))],
  ]);
  return mappingOf(entriesOf(plan.document).map(([key, value]) => [key, pinned.get(key) ?? value]));
}

/** Where a node is in the pinned document, even if the file has it in a list. */
export function pinnedPath({ kind, name }: NodePlan): Path {
  return [NODE_SECTIONS[kind], name];
}

function withMaps(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(withMaps);
  if (!isMapping(value)) return value;
  const entries = entriesOf(value).filter(([, inner]) => inner !== undefined);
  return new Map(entries.map(([key, inner]) => [key, withMaps(inner)]));
}

/** The longest list or map that is written on one line. */
const FLOW_WIDTH = 90;

function flowWidth(node: Node): number {
  if (node.kind === 'alias') return Infinity;
  if (node.kind === 'scalar') return node.value.includes('\n') ? Infinity : node.value.length + 2;
  let width = 4;
  for (const item of node.items) {
    width += 'kind' in item ? flowWidth(item) : flowWidth(item.key) + flowWidth(item.value);
    if (width > FLOW_WIDTH) break;
  }
  return width;
}

function shorten(node: Node): void {
  if (node.kind !== 'mapping' && node.kind !== 'sequence') return;
  if (flowWidth(node) <= FLOW_WIDTH) node.style = COLLECTION_STYLE.FLOW;
  else shortenInside(node);
}

function childrenOf(node: Node): Node[] {
  if (node.kind === 'mapping') return node.items.map(({ value }) => value);
  return node.kind === 'sequence' ? node.items : [];
}

function shortenInside(node: Node): void {
  for (const child of childrenOf(node)) shorten(child);
}

/** Each node and segment goes on one line if it fits. A step keeps the form in which it is typed. */
function layOut([{ contents }]: Document[]): void {
  if (contents?.kind !== 'mapping') return;
  for (const { key, value } of contents.items) {
    const isScript = key.kind === 'scalar' && key.value === 'script';
    for (const item of isScript ? childrenOf(value) : [value]) shortenInside(item);
  }
}

/** A document as YAML, with its keys in order. */
export function toYaml(document: Mapping): string {
  const schema = CORE_SCHEMA.withTags(realMapTag);
  return dump(withMaps(document), {
    schema,
    noRefs: true,
    lineWidth: -1,
    flowBracketPadding: true,
    transform: layOut,
  });
}

const ENTRIES_AT_A_TIME = 20;

/** A long list or map as several short ones. */
function partsOf(value: unknown): unknown[] {
  const items: unknown[] = Array.isArray(value) ? value : isMapping(value) ? entriesOf(value) : [];
  if (items.length === 0) return [value];
  return Array.from({ length: Math.ceil(items.length / ENTRIES_AT_A_TIME) }, (_, index) => {
    const part = items.slice(index * ENTRIES_AT_A_TIME, (index + 1) * ENTRIES_AT_A_TIME);
    return Array.isArray(value) ? part : mappingOf(part as [string, unknown][]);
  });
}

/** As `toYaml` without the last line's end, as work that can be done in slices. */
export function* writingYaml(document: Mapping): Work<string> {
  let text = '';
  for (const [key, value] of entriesOf(document).filter(([, each]) => each !== undefined)) {
    for (const [index, part] of partsOf(value).entries()) {
      // After a text that ends in blank lines, js-yaml marks the end of the document.
      const lines = toYaml(mappingOf([[key, part]])).replace(/\n\.\.\.\n$/, '\n');
      text += index === 0 ? lines : lines.slice(lines.indexOf('\n') + 1);
      yield;
    }
  }
  return (text || toYaml(document)).slice(0, -1);
}

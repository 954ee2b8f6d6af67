// The network as a picture: Mermaid for pages, DOT for Graphviz.
import { type InterfacePlan, isTunnel, type Plan, type SegmentPlan, subnetsOf } from '../../feature/plan.ts';
import { formatDuration } from '../../sim/time.ts';
import { escapeMermaid, mermaidExcess } from '../../text/markup.ts';
import { printableLine } from '../../text/printable.ts';
import type { Problem } from '../../text/problem.ts';
import { formatRuns } from '../../text/words.ts';
import { DEFAULT_VLAN } from '../../wire/vlan.ts';
import { formatAddress, formatPrefix } from '../../wire/address.ts';
import { type Edge, graphOf, type Vertex } from '../plan/graph.ts';
import { CORE } from '../yaml/settings.ts';

interface Diagram {
  readonly shapes: readonly { key: string; kind: Vertex['kind']; lines: string[] }[];
  readonly wires: readonly { from: string; to: string; lines: string[] }[];
}

function subnetLines(segment: SegmentPlan): string[] {
  return [...subnetsOf(segment).map(formatPrefix), ...(isTunnel(segment) ? ['tunnel'] : [])];
}

export function vertexLines(vertex: Vertex): string[] {
  if (vertex.kind === 'lan') return [vertex.segment.name, ...subnetLines(vertex.segment)];
  const { name, loopbacks, ipv6Loopbacks } = vertex.node;
  return [
    name,
    ...[...loopbacks.slice(0, 1), ...ipv6Loopbacks.slice(0, 1)].map(({ address }) => formatAddress(address)),
  ];
}

function addressLines({ addresses, dhcp, dhcpv6, ipv6, slaac }: InterfacePlan): string[] {
  const fixed = [...(dhcp ? [] : addresses), ...ipv6].map(({ address }) => formatAddress(address));
  return [...(dhcp || dhcpv6 ? ['dhcp'] : []), ...fixed, ...(slaac && !dhcpv6 ? ['slaac'] : [])];
}

/** What a link that carries switched networks has in a subnet's place. */
function switchedLines(members: readonly InterfacePlan[]): string[] {
  const { pvid = DEFAULT_VLAN, tagged = [] } = members.find(({ switchPort }) => switchPort)?.switchPort ?? {};
  return [
    ...members.filter(({ segment, wire }) => segment !== wire).flatMap(addressLines),
    ...(pvid === DEFAULT_VLAN ? [] : [`VLAN ${pvid}`]),
    ...(tagged.length === 0 ? [] : [`trunk ${formatRuns(tagged).join(', ')}`]),
  ];
}

export function edgeLines({ segment, members }: Edge): string[] {
  if (segment.kind === 'lan') return addressLines(members[0]);
  const delay = CORE.delay.of(segment);
  return [
    ...subnetLines(segment),
    ...switchedLines(members),
    ...(delay === undefined ? [] : [formatDuration(delay)]),
  ];
}

function diagramOf(plan: Plan): Diagram {
  const graph = graphOf(plan);
  return {
    shapes: graph.mapNodes((key, vertex) => ({ key, kind: vertex.kind, lines: vertexLines(vertex) })),
    wires: graph.mapEdges((_, edge, from, to) => ({ from, to, lines: edgeLines(edge) })),
  };
}

const MERMAID_BRACKETS = { router: ['([', '])'], host: ['[', ']'], switch: ['[[', ']]'], lan: ['{{', '}}'] };

export function toMermaid(plan: Plan): { text: string; warnings: Problem[] } {
  const { shapes, wires } = diagramOf(plan);
  // Names may be Mermaid's own words, such as `end`, so they appear only in labels.
  const ids = new Map(shapes.map(({ key }, index) => [key, `n${index + 1}`]));
  const label = (lines: string[]): string => `"${lines.map(escapeMermaid).join('<br>')}"`;
  const text = [
    'graph LR',
    ...shapes.map(({ key, kind, lines }) => `  ${ids.get(key)}${MERMAID_BRACKETS[kind].join(label(lines))}`),
    ...wires.map(
      ({ from, to, lines }) =>
        `  ${ids.get(from)} ---${lines.length > 0 ? `|${label(lines)}|` : ''} ${ids.get(to)}`,
    ),
    '',
  ].join('\n');
  const excess = mermaidExcess(text, wires.length);
  const message = `${excess}. Raise that where it is shown, or use --to dot.`;
  return { text, warnings: excess ? [{ severity: 'warning', file: plan.file, message }] : [] };
}

const DOT_SHAPES = { router: 'ellipse', host: 'box', switch: 'box3d', lan: 'hexagon' };

export function toDot(plan: Plan): string {
  const { shapes, wires } = diagramOf(plan);
  const quoted = (...lines: string[]): string =>
    `"${lines.map((line) => printableLine(line).replace(/["\\]/g, '\\$&')).join('\\n')}"`;
  return [
    `graph ${quoted(plan.name)} {`,
    ...shapes.map(
      ({ key, kind, lines }) => `  ${quoted(key)} [shape=${DOT_SHAPES[kind]}, label=${quoted(...lines)}];`,
    ),
    ...wires.map(({ from, to, lines }) => `  ${quoted(from)} -- ${quoted(to)} [label=${quoted(...lines)}];`),
    '}',
    '',
  ].join('\n');
}

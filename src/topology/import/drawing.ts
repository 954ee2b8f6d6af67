// A drawn graph as a network of OSPF routers.
import type { Mapping } from '../../feature/document.ts';
import { formatBandwidth, parseNumber } from '../../feature/units.ts';
import { formatDuration, MICROSECOND } from '../../sim/time.ts';
import { counted } from '../../text/words.ts';
import { type Cable, type Ends, ospfDocument } from '../generate/documents.ts';
import { Namer, toName } from '../yaml/names.ts';
import type { Drawing, Element, Source } from './source.ts';

const EARTH_RADIUS_KM = 6371;
/** Light in glass goes at about two thirds of its speed in a vacuum. */
const MICROSECONDS_A_KM = 5;
const LEAST_MICROSECONDS = 10;

/** In radians. */
interface Site {
  readonly latitude: number;
  readonly longitude: number;
}

function numberIn(
  element: Element,
  names: readonly string[],
  least: number,
  most: number,
  source: Source,
): number | undefined {
  const name = names.find((each) => element.attributes.get(each));
  if (name === undefined) return undefined;
  const written = element.attributes.get(name)!;
  const value = parseNumber(written);
  if (value !== undefined && value >= least && value <= most) return value;
  source.warn(
    element.offset,
    `${name} is ignored: expected a number from ${least} to ${most}, not \`${written}\``,
  );
  return undefined;
}

function siteOf(node: Element, source: Source): Site | undefined {
  const latitude = numberIn(node, ['latitude', 'lat'], -90, 90, source);
  const longitude = numberIn(node, ['longitude', 'lon', 'long', 'lng'], -180, 360, source);
  if (latitude === undefined || longitude === undefined) return undefined;
  return { latitude: (latitude * Math.PI) / 180, longitude: (longitude * Math.PI) / 180 };
}

/** Along the great circle, by the haversine formula. */
function delayBetween(from: Site, to: Site): string {
  const haversine = (angle: number): number => Math.sin(angle / 2) ** 2;
  const chord =
    haversine(to.latitude - from.latitude) +
    Math.cos(from.latitude) * Math.cos(to.latitude) * haversine(to.longitude - from.longitude);
  const kilometres = 2 * EARTH_RADIUS_KM * Math.asin(Math.min(1, Math.sqrt(chord)));
  return formatDuration(
    Math.max(LEAST_MICROSECONDS, Math.round(kilometres * MICROSECONDS_A_KM)) * MICROSECOND,
  );
}

function indexNodes(nodes: readonly Element[], source: Source): Map<string, number> {
  const indexes = new Map<string, number>();
  for (const { attributes, offset } of nodes) {
    const id = attributes.get('id') ?? source.fail(offset, 'this node has no id');
    if (indexes.has(id)) source.fail(offset, `another node already has the id \`${id}\``);
    indexes.set(id, indexes.size);
  }
  return indexes;
}

function routerNames(nodes: readonly Element[]): string[] {
  const namer = new Namer();
  return nodes.map(({ attributes }) => {
    const id = toName(attributes.get('id')!);
    const label = toName(attributes.get('label') ?? attributes.get('name') ?? '');
    return namer.unique(label || (/^\p{L}/u.test(id) ? id : `r${id}`));
  });
}

/** In a directed graph, an edge and its opposite are one cable. Says whether an edge is such an opposite. */
function oppositeFinder(): (ends: Ends) => boolean {
  const unmatched = new Map<string, number>();
  return ([from, to]) => {
    const isOpposite = Boolean(unmatched.get(`${to} ${from}`));
    const key = isOpposite ? `${to} ${from}` : `${from} ${to}`;
    unmatched.set(key, (unmatched.get(key) ?? 0) + (isOpposite ? -1 : 1));
    return isOpposite;
  };
}

export function drawingDocument(
  { name, directed, nodes, groups, edges }: Drawing,
  fallbackName: string,
  source: Source,
): Mapping {
  if (nodes.length === 0) source.fail(0, 'the graph has no nodes');
  const indexes = indexNodes(nodes, source);
  const names = routerNames(nodes);
  const sites = nodes.map((node) => siteOf(node, source));
  const isOpposite = oppositeFinder();
  const cables: Cable[] = [];
  const groupNames = new Map(
    groups.map(({ attributes }) => [
      attributes.get('id') ?? '',
      attributes.get('label') || attributes.get('id'),
    ]),
  );
  for (const edge of edges) {
    const group = ['source', 'target']
      .map((role) => groupNames.get(edge.attributes.get(role) ?? ''))
      .find(Boolean);
    if (group) {
      source.warn(
        edge.offset,
        `an edge that ends at the group \`${group}\` is left out. Draw it to a node in the group.`,
      );
      continue;
    }
    const end = (role: string): number => {
      const id = edge.attributes.get(role) ?? source.fail(edge.offset, `this edge has no ${role}`);
      return (
        indexes.get(id) ??
        source.fail(edge.offset, `no node has the id \`${id}\`, which is this edge's ${role}`)
      );
    };
    const ends: Ends = [end('source'), end('target')];
    if (ends[0] === ends[1]) {
      source.warn(edge.offset, `an edge from \`${names[ends[0]]}\` to itself is left out`);
    } else if (!directed || !isOpposite(ends)) {
      const [from, to] = ends.map((index) => sites[index]);
      const speed = numberIn(edge, ['linkspeedraw'], 1, 1e15, source);
      const settings = {
        ...(from && to && { delay: delayBetween(from, to) }),
        ...(speed && { bandwidth: formatBandwidth(speed) }),
      };
      cables.push({ ends, settings });
    }
  }
  const unplaced = nodes.filter((_, index) => !sites[index]);
  if (unplaced.length > 0) {
    source.warn(
      unplaced[0].offset,
      `no coordinates for ${counted(unplaced.length, 'node')}, whose links get the default delay`,
    );
  }
  return ospfDocument(name?.trim() || fallbackName, names, cables);
}

// How the parts of the map look at one moment.
import type { Mark } from '../../../../feature/feature.ts';
import { type Layer, type Mishap, partKey } from '../../data.ts';
import { THEMED } from '../../draw/colors.ts';
import type { Cable, Figure, Shape } from '../../draw/figure.ts';
import type { Look, Trouble } from '../../draw/map.ts';

/** A group has one colour through the whole run. */
export function groupColors(layer: Layer | undefined): Map<string | undefined, string> {
  const groups = layer?.states.flatMap(({ marks }) => marks.flatMap(([, { group }]) => group ?? []));
  return new Map([...new Set(groups)].sort().map((group, index) => [group, THEMED.nth(index)]));
}

export function troublesAfter(mishaps: readonly Mishap[]): Map<string, Trouble | undefined> {
  return new Map(mishaps.map(({ part, trouble }) => [part, trouble]));
}

interface Situation {
  readonly troubles: ReadonlyMap<string, Trouble | undefined>;
  readonly marks: ReadonlyMap<string, Mark>;
  readonly colors: ReadonlyMap<string | undefined, string>;
  readonly selected: string;
}

export function lookOf(part: Shape | Cable, { shapes }: Figure, situation: Situation): Look {
  const { troubles, marks, colors, selected } = situation;
  const isNode = 'kind' in part && part.kind !== 'lan';
  const segment = 'kind' in part ? part.name : part.segment;
  const key = partKey(isNode ? { node: part.name } : { segment });
  const whole = marks.get(key);
  const member =
    'ends' in part && shapes[part.ends[1]].kind === 'lan' ? shapes[part.ends[0]].name : undefined;
  const mark = member !== undefined && whole?.members?.includes(member) === false ? undefined : whole;
  const look = { ...mark, color: colors.get(mark?.group), trouble: troubles.get(key) };
  if ('kind' in part) return { ...look, selected: isNode && part.name === selected };
  const nodes = part.ends.map((end) => shapes[end]).filter(({ kind }) => kind !== 'lan');
  const ofPort = nodes.map(({ name }) => troubles.get(partKey({ node: name, segment }))).find(Boolean);
  const ofNode = nodes.some(({ name }) => troubles.get(partKey({ node: name })) === 'crashed')
    ? 'crashed'
    : undefined;
  // A LAN has its label once, on itself.
  return {
    ...look,
    label: nodes.length === 2 ? look.label : undefined,
    trouble: look.trouble ?? ofNode ?? ofPort,
  };
}

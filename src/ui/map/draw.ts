import type { Mark, Marks } from '../../feature/feature.ts';
import type { World } from '../../feature/world.ts';
import { FAINT, nthColor, PLAIN, type Point, type Style } from '../../text/grid.ts';
import { widthOf } from '../../text/width.ts';
import { counted } from '../../text/words.ts';
import type { Prefix } from '../../wire/address.ts';
import { isInside, type Pane, type Rect, type Span } from '../widgets/pane.ts';
import { ACCENT, BAD, BOLD, BORDER, NOTICE, protocolStyle, SELECTED } from '../widgets/theme.ts';
import type { Flight } from './flights.ts';
import { type Fold, nodesIn } from './folds.ts';
import { endLabel, type Labels, segmentLabel, subnetOf } from './labels.ts';
import { Notes } from './notes.ts';
import { isSame, type Item, type Scene, SIGN_WIDTH, type Spot, type Wire } from './scene.ts';
import { troubleOfNode } from './trouble.ts';

const SIGNS = {
  router: '◆',
  host: '□',
  switch: '▤',
  lan: '≡',
  fold: '▣',
  down: '✕',
  paused: '‖',
  partitioned: '⊘',
};
const KINDS = { router: 'router', host: 'host', switch: 'switch', lan: 'LAN', fold: 'folded' };
const LABEL: Style = { color: 67 };

interface MapState {
  readonly world: World;
  readonly scene: Scene;
  readonly selected: Item | undefined;
  readonly marks: Marks;
  readonly labels: Labels;
  readonly flights: readonly Flight[];
}

function markOf({ nodes, segments }: Marks, target: Spot | Wire): Mark | undefined {
  if ('fold' in target && target.fold) {
    const groups = new Set(nodesIn(target.fold).flatMap((node) => nodes?.get(node)?.group ?? []));
    return groups.size === 1 ? { group: [...groups][0] } : undefined;
  }
  const mark = (target.item.kind === 'node' ? nodes : segments)?.get(target.item.name);
  const isAside =
    'nodes' in target && target.nodes.length === 1 && mark?.members?.includes(target.nodes[0]) === false;
  return isAside ? undefined : mark;
}

function colorsOf({ nodes, segments }: Marks): Map<string | undefined, Style> {
  const groups = [...(nodes?.values() ?? []), ...(segments?.values() ?? [])].flatMap(
    ({ group }) => group ?? [],
  );
  return new Map([...new Set(groups)].sort().map((group, index) => [group, nthColor(index)]));
}

/** The sign of what is wrong with it, if anything is. */
function troubleOf(world: World, { item }: Spot): string | undefined {
  if (item.kind === 'fold') return undefined;
  if (item.kind === 'segment') return world.segments.get(item.name)!.up ? undefined : SIGNS.down;
  const trouble = troubleOfNode(world.nodes.get(item.name)!);
  return trouble && { crashed: SIGNS.down, paused: SIGNS.paused, 'cut off': SIGNS.partitioned }[trouble];
}

function isDead(world: World, { item, nodes }: Wire): boolean {
  return !world.segments.get(item.name)!.up || nodes.some((node) => !world.node(node).kernel);
}

/** How many nodes a fold stands for, and how many of them and of their links are down. */
function foldNote(world: World, fold: Fold): [string, Style] {
  const nodes = nodesIn(fold).map((name) => world.node(name));
  const wires = new Set(nodes.flatMap(({ plan }) => plan.interfaces.flatMap(({ wire }) => wire?.name ?? [])));
  const down =
    nodes.filter(({ kernel }) => !kernel).length +
    [...wires].filter((name) => !world.segments.get(name)!.up).length;
  const size = counted(nodes.length, 'node');
  return down === 0 ? [size, FAINT] : [`${size}, ${down} ${SIGNS.down}`, BAD];
}

/** Box characters where it is level or upright, and braille where it slants. */
function stroke(pane: Pane, from: Point, to: Point, style: Style, broken: boolean): void {
  if (from.y === to.y) {
    const [left, right] = [Math.max(0, Math.min(from.x, to.x)), Math.min(pane.width, Math.max(from.x, to.x))];
    if (right > left)
      pane.write(left, from.y, (broken ? '╌' : style.bold ? '━' : '─').repeat(right - left + 1), style);
  } else if (from.x === to.x) {
    const bottom = Math.min(pane.height, Math.max(from.y, to.y));
    for (let y = Math.max(0, Math.min(from.y, to.y)); y <= bottom; y++) {
      pane.write(from.x, y, broken ? '╎' : style.bold ? '┃' : '│', style);
    }
  } else {
    const [a, b] = [from, to].map(({ x, y }) => ({ x: 2 * x + 0.5, y: 4 * y + 1.5 }));
    pane.line(a, b, style, broken ? 2 : 1);
    const beside = Math.abs(a.x - b.x) > Math.abs(a.y - b.y) ? { x: 0, y: 1 } : { x: -1, y: 0 };
    const shifted = ({ x, y }: Point): Point => ({ x: x + beside.x, y: y + beside.y });
    if (style.bold && !broken) pane.line(shifted(a), shifted(b), style);
  }
}

/** Gives whether any wire is dashed although it is up. */
function drawWires(
  pane: Pane,
  { world, scene, selected, marks }: MapState,
  colors: Map<unknown, Style>,
): boolean {
  let hasUnused = false;
  const strokes = [...scene.wires.values()].map((wire) => {
    const mark = markOf(marks, wire);
    const dead = isDead(world, wire);
    const marked = mark && !mark.inactive ? { color: colors.get(mark.group)?.color, bold: true } : undefined;
    if (mark?.inactive && !dead) hasUnused = true;
    const plain = scene.crowded ? BORDER : FAINT;
    const unselected = dead ? BAD : (marked ?? plain);
    const style = isSame(selected, wire.item) ? ACCENT : unselected;
    // A cell holds one line, so box characters go over braille, and what stands out goes over all.
    const [a, b] = wire.ends;
    const rank = (style.bold ? 2 : 0) + (a.x === b.x || a.y === b.y ? 1 : 0);
    return { wire, style, rank, broken: dead || mark?.inactive === true };
  });
  strokes.sort((a, b) => a.rank - b.rank);
  for (const { wire, style, broken } of strokes) {
    const [a, b] = wire.ends;
    stroke(pane, a, wire.bent ? wire : b, style, broken);
    if (wire.bent) stroke(pane, wire, b, style, broken);
  }
  return hasUnused;
}

function drawSpot(pane: Pane, spot: Spot, state: MapState, colors: Map<unknown, Style>): void {
  const mark = markOf(state.marks, spot);
  const trouble = troubleOf(state.world, spot);
  const own = { router: BOLD, host: PLAIN, switch: PLAIN, lan: FAINT, fold: BOLD }[spot.kind];
  const marked = mark?.inactive ? FAINT : { bold: own.bold, color: (colors.get(mark?.group) ?? own).color };
  const style = trouble === undefined ? marked : trouble === SIGNS.down ? BAD : NOTICE;
  const sign = trouble ?? SIGNS[spot.kind];
  if (isSame(state.selected, spot.item)) {
    const left = spot.box?.x ?? spot.x;
    pane.write(left - 1, spot.y, ` ${sign} ${spot.label} `, trouble ? { ...style, inverse: true } : SELECTED);
  } else if (spot.box) {
    pane.write(spot.box.x - 1, spot.y, ` ${sign} ${spot.label} `, style);
  } else {
    pane.write(spot.x, spot.y, trouble ?? '•', { color: style.color });
  }
}

/** The selection has its label even where there is no room, and half of another label would mislead. */
function isUnder({ x, y, width }: Rect, chosen: Spot | undefined): boolean {
  if (!chosen || chosen.box || chosen.y !== y) return false;
  return x <= chosen.x + SIGN_WIDTH + widthOf(chosen.label) && x + width >= chosen.x;
}

/** An overlay's words come first. One that only repeats its colour's name never hides a line. */
function drawNotes(pane: Pane, state: MapState, colors: Map<unknown, Style>): Notes {
  const { world, scene, selected, marks, labels } = state;
  const notes = new Notes(pane);
  const spots = [...scene.spots.values()].filter(({ box }) => box);
  const wires = [...scene.wires.values()];
  for (const { box } of spots) notes.spareName(box!);
  for (const wire of wires) {
    if (isSame(selected, wire.item) || !world.segments.get(wire.item.name)!.up) notes.spare(wire);
  }
  const links = scene.crowded ? [] : wires.filter(({ nodes }) => nodes.length === 2);
  if (labels === 'addresses' && !scene.crowded) drawEnds(pane, notes, state);
  for (const target of [...spots, ...links]) {
    const { label, group, inactive } = markOf(marks, target) ?? {};
    const style = colors.get(group) ?? (inactive ? FAINT : PLAIN);
    if (label) notes.add(target, label, style, label !== group || target.item.kind === 'node');
    if ('fold' in target && target.fold) notes.add(target, ...foldNote(world, target.fold));
  }
  for (const target of labels === 'none' ? [] : [...spots, ...links]) {
    if (target.item.kind !== 'segment' || !isInside(target, pane.area)) continue;
    const label = segmentLabel(world, target.item.name, labels);
    if (label !== undefined) notes.add(target, label, LABEL);
  }
  return notes;
}

function drawEnds(pane: Pane, notes: Notes, { world, scene }: MapState): void {
  const subnets = new Map<string, Prefix | undefined>();
  for (const wire of scene.wires.values()) {
    const { name } = wire.item;
    for (const [index, node] of wire.nodes.entries()) {
      const end = wire.ends[index];
      if (end.fold || !isInside(end, pane.area)) continue;
      if (!subnets.has(name)) subnets.set(name, subnetOf(world, name));
      const label = endLabel(world, node, wire, subnets.get(name));
      if (label !== undefined) notes.addAtEnd(wire, end, label, LABEL);
    }
  }
}

/** Draws the map, and gives its legend. */
export function drawMap(pane: Pane, state: MapState): Span[] {
  const { world, scene, selected, flights } = state;
  const colors = colorsOf(state.marks);
  const hasUnused = drawWires(pane, state, colors);
  const spots = [...scene.spots.values()];
  const chosen = spots.find(({ item }) => isSame(selected, item));
  for (const spot of spots) if (!spot.box) drawSpot(pane, spot, state, colors);
  for (const spot of spots) if (spot.box && !isUnder(spot.box, chosen)) drawSpot(pane, spot, state, colors);
  const notes = drawNotes(pane, state, colors);
  for (const [key, { item, x, y }] of scene.wires) {
    if (key !== item.name) continue;
    const { up } = world.segments.get(key)!;
    if (isSame(selected, item)) pane.write(x, y, up ? '◇' : SIGNS.down, SELECTED);
    else if (!up) pane.write(x, y, SIGNS.down, BAD);
  }
  for (const { x, y, sign, frame } of flights) {
    if (!notes.spare({ x, y })) continue;
    const protocol = frame.summary?.protocol;
    pane.write(x, y, sign, {
      color: protocol === undefined ? undefined : protocolStyle(protocol).color,
      bold: true,
    });
  }
  if (chosen) drawSpot(pane, chosen, state, colors);

  const protocols = [...new Set(flights.flatMap(({ frame }) => frame.summary?.protocol ?? []))].sort();
  const kinds = (Object.keys(KINDS) as Spot['kind'][]).filter((kind) =>
    spots.some((spot) => spot.kind === kind),
  );
  const signs: Span = [kinds.map((kind) => ` ${SIGNS[kind]} ${KINDS[kind]} `).join(''), FAINT];
  return [
    ...protocols.map((protocol): Span => [` ▶ ${protocol} `, protocolStyle(protocol)]),
    ...(colors.size > 0 ? [...colors].map(([group, style]): Span => [` ━ ${group} `, style]) : [signs]),
    [hasUnused ? ' ╌ up, but left out ' : '', FAINT],
  ];
}

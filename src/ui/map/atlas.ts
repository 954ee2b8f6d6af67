import { singleSourceLength } from 'graphology-shortest-path/unweighted.js';
import type { Marks } from '../../feature/feature.ts';
import type { Plan } from '../../feature/plan.ts';
import { MILLISECOND, type Nanos } from '../../sim/time.ts';
import { atOnce, type Work } from '../../sim/work.ts';
import { FAINT, type Point } from '../../text/grid.ts';
import { graphOf, lanKey, type NetworkGraph, nodeKey } from '../../topology/plan/graph.ts';
import type { Player } from '../player.ts';
import { inSlices } from '../slices.ts';
import { clamp } from '../widgets/list.ts';
import { isInside, type Pane, type Pointer, type Rect } from '../widgets/pane.ts';
import { drawMap } from './draw.ts';
import { decoding, flightsOf } from './flights.ts';
import { Folding } from './folding.ts';
import { type Fold, foldKey, type MapGraph } from './folds.ts';
import type { Labels } from './labels.ts';
import { layingOut } from './layout.ts';
import { type Camera, isSame, type Item, type Scene, sceneOf, targetsOf, WHOLE } from './scene.ts';

const LINES_TO_SLANT = 8;
const MOST_ZOOM = 256;
const MOST_NEIGHBOURS = 40;
/** The effort of a neighbourhood's layout, which a key is waiting for. */
const QUICK = 0.25;
/** A graph with more vertices than this opens folded, if it has areas or ASes. */
const MOST_UNFOLDED = 60;
/** How long a frame stays in sight while time plays, in real time. */
const LINGER: Nanos = 400 * MILLISECOND;

interface Sheet {
  readonly graph: MapGraph;
  readonly layout: ReadonlyMap<string, Point>;
  /** Evenly spaced, so some may be empty. */
  readonly rows: number;
  readonly slants: boolean;
}

function* sheetOf(graph: MapGraph, effort?: number): Work<Sheet> {
  const layout = yield* layingOut(graph, effort);
  const isSlanting = (a: Point, b: Point): boolean => a.x !== b.x && a.y !== b.y;
  const slants = graph.someEdge(
    (_key, _edge, source, target) =>
      isSlanting(layout.get(source)!, layout.get(target)!) || graph.edges(source, target).length > 1,
  );
  const ys = [...new Set([...layout.values()].map(({ y }) => y))].sort((a, b) => a - b);
  const pitch = ys.slice(1).reduce((least, y, index) => Math.min(least, y - ys[index]), Infinity);
  return { graph, layout, rows: 1 + Math.round(1 / pitch), slants };
}

/** The graph's keys for a node, a LAN, a fold, or a link's two ends. */
function keysOf(graph: MapGraph, { kind, name }: Item): string[] {
  if (kind === 'segment' && graph.hasEdge(name)) return graph.extremities(name);
  return [{ node: nodeKey, segment: lanKey, fold: foldKey }[kind](name)].filter((key) => graph.hasNode(key));
}

/** The item's neighbours, and theirs too if they are few. */
function neighbourhoodOf(graph: MapGraph, item: Item): MapGraph {
  const widen = (keys: Iterable<string>): Set<string> =>
    new Set([...keys].flatMap((key) => [key, ...graph.neighbors(key)]));
  const near = widen(keysOf(graph, item));
  const kept = widen(near).size <= MOST_NEIGHBOURS ? widen(near) : near;
  const part = graph.nullCopy();
  for (const key of graph.filterNodes((each) => kept.has(each)))
    part.addNode(key, graph.getNodeAttributes(key));
  graph.forEachEdge((key, edge, source, target) => {
    if (kept.has(source) && kept.has(target)) part.addEdgeWithKey(key, source, target, edge);
  });
  return part;
}

/** The map as the views share it: what is selected, and what is in sight. */
export class Atlas {
  selected: Item | undefined;
  /** The ID of the packet that is being followed. */
  followed: number | undefined;
  labels: Labels = 'none';
  private lastNode: string | undefined;
  /** The item whose neighbourhood is shown, in place of the whole. */
  private focus: { item: Item; sheet: Sheet } | undefined;
  private camera: Camera = WHOLE;
  private network!: NetworkGraph;
  /** Kept, since a large network is slow to lay out. */
  private unfolded: Sheet | undefined;
  private folding!: Folding;
  /** The network, as it is folded. */
  private whole!: Sheet;
  /** The graphs that are being laid out. The sheets that they will replace stay in sight meanwhile. */
  private readonly coming = new Map<'whole' | 'focus', MapGraph>();
  private plan: Plan | undefined;
  private area: Rect = { x: 0, y: 0, width: 76, height: 10 };
  private cached: { from: readonly unknown[]; scene: Scene } | undefined;
  /** The selection is to be brought close at the next drawing, when the size is known. */
  private sought = false;
  private grabbed: Point | undefined;

  constructor(private readonly player: Player) {
    this.followPlan();
  }

  /** The selected node, or the one that was before a link was selected. */
  get node(): string | undefined {
    if (this.selected?.kind === 'node') this.lastNode = this.selected.name;
    return this.plan?.nodes.has(this.lastNode ?? '') ? this.lastNode : this.plan?.nodes.keys().next().value;
  }

  /** Whether the whole network lies in one row. */
  get flat(): boolean {
    return this.whole.rows === 1;
  }

  /** The fewest lines in which it is easy to read. Slanting or parallel links and addresses need more between two rows of names. */
  get leastLines(): number {
    const { rows, slants } = this.whole;
    if (this.labels !== 'none') return 4 * rows;
    return slants ? Math.max(LINES_TO_SLANT, 3 * rows - 1) : 2 * rows + 2;
  }

  /** Lays the map out again if the file has been reloaded. */
  followPlan(): void {
    const { plan } = this.player.session.recording;
    if (plan === this.plan) return;
    this.plan = plan;
    this.network = graphOf(plan);
    this.unfolded = undefined;
    this.folding = new Folding(this.network);
    if (this.network.order > MOST_UNFOLDED) this.folding.cycle(this.player.world);
    const [name] = plan.nodes.keys();
    if (!this.selected || keysOf(this.network, this.selected).length === 0) {
      this.selected = name === undefined ? undefined : { kind: 'node', name };
    }
    this.coming.clear();
    this.focus = undefined;
    this.takeWhole(atOnce(sheetOf(this.foldedGraph())));
  }

  /** How far each node is from this one. */
  hopsFrom(node: string): (other: string) => number {
    const { network } = this;
    const lengths = network.hasNode(nodeKey(node)) ? singleSourceLength(network, nodeKey(node)) : {};
    return (other) => lengths[nodeKey(other)] ?? network.order;
  }

  /** The selection, if that is a fold. */
  get fold(): Fold | undefined {
    return this.selected?.kind === 'fold' ? this.folding.named(this.selected.name) : undefined;
  }

  /** Folds the map by the next kind of region, and gives its name; or after the last, unfolds it. */
  cycleFolds(): string | undefined {
    const { fold, folding } = this;
    const before = folding.by;
    if (fold) this.selectIn(fold);
    folding.cycle(this.player.world);
    if (folding.by !== before) this.refold();
    this.showAll();
    return folding.by;
  }

  /** Opens the selected fold, or closes the one that the selection is in. Gives whether there is one. */
  toggleFold(): boolean {
    const { folding, selected } = this;
    const fold = this.fold ?? (selected && folding.around(keysOf(this.network, selected)));
    if (!fold) return false;
    folding.toggle(fold);
    if (folding.isOpen(fold)) this.selectIn(fold);
    this.refold();
    this.showAll();
    return true;
  }

  /** Selects it, and brings it into sight, close enough to read. */
  find(item: Item): void {
    const fold = this.folding.around(keysOf(this.network, item));
    this.selected = item;
    if (fold && !this.folding.isOpen(fold)) {
      this.folding.toggle(fold);
      this.refold();
    }
    if (this.focus) this.focusOn(item);
    this.sought = true;
  }

  /** Selects the nearest thing in a direction. */
  move(direction: Point): void {
    const targets = targetsOf(this.scene);
    const from = targets.find(({ item }) => isSame(this.selected, item));
    let best = Infinity;
    for (const { item, x, y } of from ? targets : []) {
      // A cell is about twice as high as it is wide.
      const [dx, dy] = [x - from!.x, 2 * (y - from!.y)];
      const ahead = dx * direction.x + dy * direction.y;
      const cost = ahead + 2 * Math.abs(dx * direction.y - dy * direction.x);
      if (ahead > 0 && cost < best) [best, this.selected] = [cost, item];
    }
    this.reveal();
  }

  /** By cells. */
  pan({ x, y }: Point): void {
    const { camera } = this;
    const { span } = this.scene;
    this.camera = { ...camera, x: clamp(camera.x + x / span.x, 0, 1), y: clamp(camera.y + y / span.y, 0, 1) };
  }

  /** Towards or away from the selection. */
  zoom(factor: number): void {
    const zoom = clamp(this.camera.zoom * factor, 1, MOST_ZOOM);
    const { graph, layout } = this.sheet;
    const [key] = this.selected ? keysOf(graph, this.selected) : [];
    const { x, y } = layout.get(key) ?? this.camera;
    const edge = 0.5 / zoom;
    this.camera = { x: clamp(x, edge, 1 - edge), y: clamp(y, edge, 1 - edge), zoom };
  }

  showAll(): void {
    this.coming.delete('focus');
    this.focus = undefined;
    this.camera = WHOLE;
  }

  toggleNeighbourhood(): void {
    if (!this.selected || this.coming.has('focus') || isSame(this.focus?.item, this.selected)) this.showAll();
    else this.focusOn(this.selected);
  }

  draw(pane: Pane, marks: Marks): void {
    const { world, recorder, playing, moving, speed } = this.player;
    this.area = pane.area;
    if (this.sought && this.coming.size === 0) this.approach();
    const { scene, selected, camera, focus, labels, folding } = this;
    const linger = playing && speed !== Infinity ? LINGER * speed : 0;
    const flights = flightsOf(recorder.packets.frames, scene, world.sim.now, linger);
    if (!moving && flights.some(({ frame }) => !frame.summary))
      this.player.alongside(() => inSlices(decoding(flights)));
    pane.note = drawMap(pane, { world, scene, selected, marks, labels, flights });
    const said = [
      focus && `near ${focus.item.name}`,
      camera.zoom > 1 && `zoom ${Number(camera.zoom.toFixed(1))}`,
    ];
    if (this.coming.size > 0) pane.title = [['laying out… ', FAINT]];
    else if (said.some(Boolean)) pane.title = [[`${said.filter(Boolean).join(', ')}, 0 for all `, FAINT]];
    else if (scene.crowded) pane.title = [['crowded: + zooms, / finds, f shows the neighbours ', FAINT]];
    else if (folding.by) pane.title = [[`folded by ${folding.by}; Z opens or closes one `, FAINT]];
    pane.onPointer(['click', 'drag', 'up', 'down'], (pointer) => this.point(pointer));
  }

  private get sheet(): Sheet {
    return this.focus?.sheet ?? this.whole;
  }

  private get scene(): Scene {
    const { sheet, camera, area } = this;
    const from = [sheet, camera, area.width, area.height];
    if (!this.cached?.from.every((part, index) => part === from[index])) {
      this.cached = { from, scene: sceneOf(sheet.graph, sheet.layout, camera, area) };
    }
    return this.cached.scene;
  }

  private selectIn({ inside }: Fold): void {
    const node = [...inside.values()].find((vertex) => vertex.kind !== 'lan')!;
    this.selected = { kind: 'node', name: node.node.name };
  }

  /** The selection passes to the fold that now hides it. */
  private foldedGraph(): MapGraph {
    const { folding, selected } = this;
    const fold = selected && folding.around(keysOf(this.network, selected));
    if (fold && !folding.isOpen(fold)) this.selected = { kind: 'fold', name: fold.name };
    return folding.graph;
  }

  private refold(): void {
    const graph = this.foldedGraph();
    this.coming.clear();
    this.focus = undefined;
    if (graph === this.unfolded?.graph) this.takeWhole(this.unfolded);
    else this.layOut('whole', graph, 1, (sheet) => this.takeWhole(sheet));
  }

  private takeWhole(sheet: Sheet): void {
    this.whole = sheet;
    if (sheet.graph === this.network) this.unfolded = sheet;
  }

  private focusOn(item: Item): void {
    const graph = neighbourhoodOf(this.coming.get('whole') ?? this.whole.graph, item);
    this.layOut('focus', graph, QUICK, (sheet) => {
      this.focus = { item, sheet };
      this.camera = WHOLE;
    });
  }

  private layOut(
    part: 'whole' | 'focus',
    graph: MapGraph,
    effort: number,
    take: (sheet: Sheet) => void,
  ): void {
    this.coming.set(part, graph);
    this.player.alongside(async () => {
      const sheet = await inSlices(sheetOf(graph, effort));
      if (this.coming.get(part) !== graph) return;
      this.coming.delete(part);
      take(sheet);
    });
  }

  private approach(): void {
    this.sought = false;
    while (this.scene.crowded && this.camera.zoom < MOST_ZOOM) this.zoom(2);
    this.reveal();
  }

  private reveal(): void {
    const target = targetsOf(this.scene).find(({ item }) => isSame(this.selected, item));
    if (!target || isInside(target, this.area)) return;
    this.pan({ x: target.x - this.area.width / 2, y: target.y - this.area.height / 2 });
  }

  private point({ action, x, y }: Pointer): void {
    if (action === 'up' || action === 'down') return this.zoom(action === 'up' ? 1.25 : 0.8);
    if (action === 'drag' && this.grabbed) this.pan({ x: this.grabbed.x - x, y: this.grabbed.y - y });
    this.grabbed = { x, y };
    if (action === 'drag') return;
    let best = 6;
    for (const target of targetsOf(this.scene)) {
      const onLabel = 'box' in target && target.box && isInside({ x, y }, target.box);
      const distance = onLabel ? -1 : Math.hypot(target.x - x, 2 * (target.y - y));
      if (distance < best) [best, this.selected] = [distance, target.item];
    }
  }
}

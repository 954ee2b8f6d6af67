import { StepError } from '../../feature/command.ts';
import { ADDRESSES, overlayIn } from '../../feature/cue.ts';
import { findSegment } from '../../feature/plan.ts';
import { noSuch } from '../../text/words.ts';
import { ARROWS, type Binding, directionOf } from '../keys.ts';
import type { Atlas } from '../map/atlas.ts';
import { nodesIn } from '../map/folds.ts';
import { LABELS } from '../map/labels.ts';
import { Overlays } from '../map/overlays.ts';
import type { Desk, View } from '../view.ts';
import { beside, FRAME_ROWS, type Pane, stack } from '../widgets/pane.ts';
import { completeFrom } from '../widgets/prompt.ts';
import type { ConsoleView } from './console.ts';
import type { EventsView } from './events.ts';
import { Inspector } from './inspector.ts';
import type { PacketsView } from './packets.ts';

const PAN = { x: 12, y: 4 };
const ZOOM_STEP = 1.5;

interface Neighbours {
  readonly events: EventsView;
  readonly packets: PacketsView;
  readonly console: ConsoleView;
}

/** The map over the inspector; and beside them, where there is room, the events and the console. */
export class MapView implements View {
  readonly name = 'Map';
  readonly canBeNarrow = true;
  private readonly inspector: Inspector;
  private readonly overlays: Overlays;
  private enlarged: 'map' | 'inspector' | undefined;

  constructor(
    private readonly desk: Desk,
    private readonly atlas: Atlas,
    private readonly neighbours: Neighbours,
  ) {
    this.inspector = new Inspector(desk, atlas);
    this.overlays = new Overlays(desk, atlas);
  }

  get neededHeight(): number {
    return this.atlas.leastLines + FRAME_ROWS;
  }

  keys(): Binding[] {
    const { atlas, inspector, overlays } = this;
    const select = (nth: number): void => {
      const direction = directionOf(nth);
      if (this.enlarged === 'inspector') inspector.move(direction);
      else atlas.move(direction);
    };
    const pan = (nth: number): void =>
      atlas.pan({ x: directionOf(nth).x * PAN.x, y: directionOf(nth).y * PAN.y });
    const enlarge = (nth: number): void => {
      if (nth === 0 && atlas.fold) return void atlas.toggleFold();
      const part = nth === 0 ? 'inspector' : 'map';
      this.enlarged = this.enlarged === part ? undefined : part;
    };
    return [
      { ...ARROWS, help: 'select a node or link', run: select },
      ...inspector.keys(),
      {
        keys: ['o', 'O'],
        label: 'o',
        brief: 'overlay',
        help: 'next overlay; O goes back',
        run: (nth) => overlays.cycle(nth === 0 ? 1 : -1),
      },
      { keys: ['v'], help: "set the overlay's value", run: () => overlays.ask() },
      {
        keys: ['z', 'Z'],
        help: 'fold areas, ASes; open one',
        run: (nth) => (nth === 0 ? this.cycleFolds() : this.toggleFold()),
      },
      {
        keys: ['x'],
        brief: atlas.fold ? undefined : this.faultVerb(),
        help: 'cut or crash; undo that',
        run: () => this.toggleFault(),
      },
      { keys: ['/'], brief: 'find', help: 'find a node or a link', run: () => this.askWhere() },
      { keys: ['t'], brief: 'labels', help: 'addresses, link names', run: () => this.cycleLabels() },
      {
        keys: ['+', '=', '-'],
        label: '+ -',
        help: 'zoom',
        run: (nth) => atlas.zoom(nth < 2 ? ZOOM_STEP : 1 / ZOOM_STEP),
      },
      {
        keys: ['H', 'J', 'K', 'L', 'S-left', 'S-down', 'S-up', 'S-right'],
        label: 'HJKL',
        help: 'pan',
        run: pan,
      },
      { keys: ['f'], help: 'only the neighbourhood', run: () => atlas.toggleNeighbourhood() },
      { keys: ['0'], help: 'the whole network', run: () => atlas.showAll() },
      { keys: ['enter', 'm'], help: 'enlarge inspector, map', run: enlarge },
      {
        keys: ['escape'],
        help: 'shrink it; no overlay',
        run: () => (this.enlarged ? (this.enlarged = undefined) : overlays.choose(undefined)),
      },
      { keys: ['p'], help: "the selection's packets", run: () => this.showPackets() },
    ];
  }

  cue(detail: string): void {
    const overlays = this.desk.player.world.features.flatMap((feature) => feature.overlays ?? []);
    const { name, value } = detail === '' ? { name: undefined, value: '' } : overlayIn(detail, overlays);
    this.atlas.labels = name === ADDRESSES ? 'addresses' : 'none';
    this.overlays.choose(name === ADDRESSES ? undefined : name, value);
  }

  drawAlone(pane: Pane): void {
    pane.panel(pane.area, 'Map', (inner) => this.drawMap(inner));
  }

  hasConsole(pane: Pane): boolean {
    return pane.roomy && !this.enlarged;
  }

  draw(pane: Pane): void {
    const { inspector, neighbours } = this;
    if (this.enlarged === 'inspector') return inspector.draw(pane, pane.area);
    if (this.enlarged === 'map') return this.drawAlone(pane);
    const [upper, lower] = stack(pane.area, this.atlas.flat ? 0.35 : pane.roomy ? 0.6 : 0.67);
    const [map, events] = beside(upper, pane.roomy ? 0.62 : 1);
    const [details, console] = beside(lower, pane.roomy ? 0.55 : 1);
    pane.panel(map, 'Map', (inner) => this.drawMap(inner));
    inspector.draw(pane, details);
    pane.panel(events, 'Events', (inner) => neighbours.events.drawLatest(inner));
    pane.panel(console, 'Console', (inner) => neighbours.console.drawResults(inner));
  }

  private drawMap(pane: Pane): void {
    const { marks, title } = this.overlays.look();
    this.atlas.draw(pane, marks);
    pane.title = [...title, ...pane.title];
  }

  private cycleLabels(): void {
    const { atlas } = this;
    atlas.labels = LABELS[(LABELS.indexOf(atlas.labels) + 1) % LABELS.length];
    this.desk.say(`labels: ${atlas.labels}`);
  }

  private cycleFolds(): void {
    const by = this.atlas.cycleFolds();
    this.desk.say(by ? `folded by ${by}` : 'Nothing is folded. A fold needs an area or an AS.');
  }

  private toggleFold(): void {
    if (!this.atlas.toggleFold()) this.desk.say('The selection is not in a fold. z folds the map.');
  }

  private faultVerb(): 'crash' | 'restart' | 'cut' | 'mend' {
    const { selected } = this.atlas;
    const { nodes, segments } = this.desk.player.world;
    if (selected?.kind === 'segment') return segments.get(selected.name)?.up ? 'cut' : 'mend';
    return selected && nodes.get(selected.name)?.kernel ? 'crash' : 'restart';
  }

  private toggleFault(): void {
    const { selected } = this.atlas;
    if (!selected) return;
    if (selected.kind === 'fold') return this.desk.say('enter opens the fold; x then crashes a node of it');
    const verb = this.faultVerb();
    const { name, kind } = selected;
    this.desk.player.type(
      kind === 'node' ? `node ${name} ${verb}` : `link ${name} ${verb === 'cut' ? 'down' : 'up'}`,
    );
  }

  private showPackets(): void {
    const { packets } = this.neighbours;
    const { fold, selected } = this.atlas;
    packets.list.setFilter(fold ? nodesIn(fold).join() : (selected?.name ?? ''));
    this.desk.show(packets);
  }

  private askWhere(): void {
    const { plan } = this.desk.player.world;
    const names = [...plan.nodes.keys(), ...plan.segments.keys()];
    this.desk.ask({
      label: 'find',
      hint: 'a node, a link or a LAN; Tab completes',
      complete: completeFrom(() => names),
      answer: (line) => {
        if (line === '') return;
        const text = line.normalize();
        const exact = plan.nodes.has(text) ? text : findSegment(plan, text)?.name;
        const name = exact ?? names.find((each) => each.toLowerCase().includes(text.toLowerCase()));
        if (name === undefined) throw new StepError(noSuch('node, link or LAN', text, names));
        this.atlas.find({ kind: plan.nodes.has(name) ? 'node' : 'segment', name });
      },
    });
  }
}

import type { Binding } from '../keys.ts';
import type { Atlas } from '../map/atlas.ts';
import type { Desk, View } from '../view.ts';
import { askForFilter } from '../widgets/filtered.ts';
import { FRAME_ROWS, hanging, type Pane } from '../widgets/pane.ts';
import { ProgramsDiagram } from './programs.ts';
import { HEADING_ROWS } from './sequence.ts';
import { TrafficDiagram } from './traffic.ts';

const DETAIL_ROWS = 4;

/** Who said what to whom: the messages of programs where the filter finds any, and otherwise packets. */
export class MessagesView implements View {
  readonly name = 'Messages';
  private readonly programs: ProgramsDiagram;
  private readonly traffic: TrafficDiagram;
  private chosen: ProgramsDiagram | TrafficDiagram | undefined;
  private readonly history: string[] = [];

  constructor(
    private readonly desk: Desk,
    atlas: Atlas,
  ) {
    this.programs = new ProgramsDiagram(desk);
    this.traffic = new TrafficDiagram(desk, atlas);
  }

  keys(): Binding[] {
    const { diagram, programs, traffic, history } = this;
    const { list } = diagram;
    const ask = (): void => {
      const hint = 'a protocol such as dhcp, nodes as a,b, or a type of message; ! leaves out';
      askForFilter(this.desk, { hint, history, initial: list.filter.text, answer: (line) => this.cue(line) });
    };
    const step = (): void => {
      list.cursor.moveTo(Infinity);
      diagram.step();
    };
    return [
      { keys: ['/'], brief: 'filter', help: 'filter; a,b is either, !a is not', run: ask },
      { keys: ['escape'], help: 'clear the filter', run: () => this.cue('') },
      ...list.movingKeys(),
      {
        keys: ['tab'],
        brief: diagram === programs ? 'packets' : 'programs',
        help: "packets, or programs' messages",
        run: () => (this.chosen = diagram === programs ? traffic : programs),
      },
      { keys: ['n'], brief: 'next', help: 'step to the next', run: step },
      { keys: ['enter'], brief: 'go there', help: 'rewind to it', run: () => list.rewind() },
      ...(diagram === traffic ? traffic.keys() : []),
    ];
  }

  cue(filter: string): void {
    this.traffic.list.setFilter(filter);
    this.programs.list.setFilter(filter);
    this.chosen = undefined;
  }

  get neededHeight(): number {
    return this.diagram.list.length + HEADING_ROWS + FRAME_ROWS;
  }

  showScene(): void {
    for (const { list } of [this.programs, this.traffic]) list.showScene();
  }

  draw(parent: Pane): void {
    const height = parent.height - DETAIL_ROWS;
    parent.part({ ...parent.area, height }, (pane) => this.drawAlone(pane));
    const [title, text] = this.diagram.details ?? ['Details', ''];
    parent.panel({ ...parent.area, y: height, height: DETAIL_ROWS }, title, (pane) => {
      const lines = hanging([], [text.slice(0, DETAIL_ROWS * pane.width)], pane.width);
      for (const [y, line] of lines.entries()) pane.print(0, y, line);
      if (lines.length > pane.height) pane.write(pane.width - 1, pane.height - 1, '…');
    });
  }

  drawAlone(parent: Pane): void {
    const { diagram } = this;
    parent.panel(parent.area, diagram.title, (pane) => {
      diagram.draw(pane);
      pane.title = diagram.list.title;
    });
  }

  private get diagram(): ProgramsDiagram | TrafficDiagram {
    const { first, end } = this.programs.list.rows;
    return this.chosen ?? (end > first ? this.programs : this.traffic);
  }
}

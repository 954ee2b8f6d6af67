import { SECOND } from '../../sim/time.ts';
import { describeEvent } from '../../sim/trace.ts';
import { FAINT, PLAIN, type Style } from '../../text/grid.ts';
import type { Binding } from '../keys.ts';
import { eventFilter } from '../record/filters.ts';
import type { Logged } from '../record/recorder.ts';
import type { Desk, View } from '../view.ts';
import { Columns } from '../widgets/columns.ts';
import { Filtered } from '../widgets/filtered.ts';
import { FRAME_ROWS, hanging, type Pane, type Span } from '../widgets/pane.ts';
import { BAD, BOLD, formatTime, NOTICE, protocolStyle } from '../widgets/theme.ts';

const LEVELS: Readonly<Record<Logged['type']['level'], [sign: string, Style]>> = {
  failure: ['✕ ', BAD],
  warning: ['! ', NOTICE],
  info: ['', PLAIN],
  detail: ['', FAINT],
};
/** For the whole text of the selected event. */
const FULL_TEXT_ROWS = 4;

function wordsOf(event: Logged): Span {
  const [sign, style] = LEVELS[event.type.level];
  return [sign + describeEvent(event), style];
}

function cellsOf({ time, place, type }: Logged): string[] {
  return [formatTime(time), place, type.topic];
}

function rowOf(event: Logged, columns: Columns, width: number): Span[] {
  const [time, place, topic] = columns.pad(cellsOf(event), [Infinity, width >= 120 ? 24 : 12, 12]);
  return [
    [time, FAINT],
    [place, BOLD],
    [topic, protocolStyle(event.type.topic.toUpperCase())],
    wordsOf(event),
  ];
}

/** One timeline of what every node has said. */
export class EventsView implements View {
  readonly name = 'Events';
  private readonly list: Filtered<Logged>;
  private readonly columns = new Columns();
  private detailed = false;

  constructor(private readonly desk: Desk) {
    this.list = new Filtered(desk, {
      ring: () => desk.player.recorder[this.detailed ? 'details' : 'events'],
      filter: eventFilter,
      hint: 'a node, a topic such as ospf, or any word',
    });
  }

  keys(): Binding[] {
    const { list, desk } = this;
    const step = (): void => {
      list.cursor.moveTo(Infinity);
      const event = (each: Logged): boolean =>
        (this.detailed || each.type.level !== 'detail') && list.filter.matches(each);
      desk.player.runTo({ label: 'to the next event that matches', event });
    };

    const toggle = (): void => {
      this.detailed = !this.detailed;
      list.cursor.moveTo(Infinity);
    };
    return [
      ...list.keys(),
      { keys: ['e'], brief: 'next event', help: 'step to the next that matches', run: step },
      { keys: ['d'], brief: 'details', help: 'with the frequent details', run: toggle },
      { keys: ['enter'], brief: 'go there', help: 'rewind to it', run: () => list.rewind() },
    ];
  }

  cue(filter: string): void {
    this.list.setFilter(filter);
  }

  get neededHeight(): number {
    return this.list.length + FRAME_ROWS;
  }

  showScene(): void {
    this.list.showScene();
  }

  drawAlone(parent: Pane): void {
    const { rows, title, cursor, filter } = this.list;
    parent.panel(parent.area, this.detailed ? 'Events, with details' : 'Events', (pane) => {
      pane.title = title;
      if (rows.end === rows.first)
        return this.list.explainIn(
          pane,
          `No event ${filter.text === '' ? 'has happened' : 'matches'} yet. e steps to the next.`,
        );
      for (const index of cursor.window(pane, 0, rows)) this.columns.widen(cellsOf(rows.at(index)));
      cursor.draw(pane, 0, rows, (event) => rowOf(event, this.columns, pane.width));
    });
  }

  draw(parent: Pane): void {
    const height = parent.height - FULL_TEXT_ROWS;
    parent.part({ ...parent.area, height }, (pane) => this.drawAlone(pane));
    const event = this.list.selected;
    const name = event ? `${event.place}: ${event.type.topic} ${event.type.name}` : 'Details';
    parent.panel({ ...parent.area, y: height, height: FULL_TEXT_ROWS }, name, (pane) => {
      for (const [y, line] of (event ? hanging([], wordsOf(event), pane.width) : []).entries())
        pane.print(0, y, line);
    });
  }

  /** As many of the latest as fit a narrow pane. */
  drawLatest(pane: Pane): void {
    const { rows, title } = this.list;
    pane.title = title.slice(0, 1);
    if (rows.end === rows.first) return pane.explain('Nothing has happened yet.');
    pane.drawTail(rows, (event) => {
      const lead: Span[] = [
        [`${(event.time / SECOND).toFixed(3)} `, FAINT],
        [`${event.place} `, BOLD],
      ];
      return hanging(lead, wordsOf(event), pane.width);
    });
  }
}

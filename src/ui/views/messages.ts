import { MESSAGE, type MessageNote } from '../../host/events.ts';
import { pack } from '../../host/guest/data.ts';
import { unseal } from '../../host/library/envelope.ts';
import { type Moment, spaceTime } from '../../text/space-time.ts';
import type { Binding } from '../keys.ts';
import { eventFilter } from '../record/filters.ts';
import type { Logged } from '../record/recorder.ts';
import type { Desk, View } from '../view.ts';
import { Filtered } from '../widgets/filtered.ts';
import type { Pane } from '../widgets/pane.ts';
import { formatTime, SELECTED } from '../widgets/theme.ts';

/** Nodes keep their lanes, and messages their lines, within this many rows of the window. */
const LANE_MEMORY = 200;
const NARROWEST_LANE = 7;

function momentOf({ time, place, data }: Logged): Moment {
  const { sent, peer, type, id } = data as MessageNote;
  return {
    node: place,
    kind: sent ? 'send' : 'receive',
    message: id,
    time: formatTime(time),
    label: `${type} ${sent ? 'to' : 'from'} ${peer}`,
  };
}

function contentOf({ packed }: MessageNote): string {
  const envelope = unseal(packed);
  return envelope?.length === 4 ? pack(envelope[3]) : packed;
}

/** A space-time diagram of the messages between programs. */
export class MessagesView implements View {
  readonly name = 'Messages';
  private readonly list: Filtered<Logged>;

  constructor(private readonly desk: Desk) {
    this.list = new Filtered(desk, {
      ring: () => desk.player.recorder.messages,
      filter: eventFilter,
      hint: 'nodes as a,b; a type of message; !heartbeat leaves those out',
    });
  }

  keys(): Binding[] {
    const { list } = this;
    const { player } = this.desk;
    const step = (): void => {
      list.cursor.moveTo(Infinity);
      player.runTo({
        label: 'to the next message',
        event: (event) => event.type === MESSAGE && list.filter.matches(event),
      });
    };

    return [
      ...list.keys(),
      { keys: ['n'], brief: 'next', help: 'step to the next message', run: step },
      { keys: ['enter'], brief: 'go there', help: 'rewind to it', run: () => list.rewind() },
    ];
  }

  draw(parent: Pane): void {
    const height = parent.height - 3;
    parent.panel({ ...parent.area, height }, 'Messages', (pane) => this.drawDiagram(pane));
    const note = this.list.selected?.data as MessageNote | undefined;
    parent.panel({ ...parent.area, y: height, height: 3 }, note?.program ?? 'Details', (pane) =>
      pane.print(0, 0, [[note ? contentOf(note).slice(0, 4 * pane.width) : '']]),
    );
  }

  private drawDiagram(pane: Pane): void {
    const { rows, title, cursor, filter } = this.list;
    pane.title = title;
    if (rows.end === rows.first) {
      const none =
        'No program has sent a message yet. Those of a distributed system are drawn here, a lane for each node.';
      return pane.explain(filter.text === '' ? none : 'No message matches yet.');
    }
    const indexes = cursor.window(pane, 1, rows);
    const moments = indexes.map((index) => momentOf(rows.at(index)));
    const lanes = new Set(moments.map(({ node }) => node));
    const between = (from: number, to: number): Moment[] =>
      Array.from({ length: to - from }, (_, index) => momentOf(rows.at(from + index)));
    const [top, bottom] = [indexes[0], indexes.at(-1)! + 1];
    const before = between(Math.max(rows.first, top - LANE_MEMORY), top);
    const after = between(bottom, Math.min(rows.end, bottom + LANE_MEMORY));
    for (const { node } of before.toReversed()) {
      if (lanes.size < pane.width / (2 * NARROWEST_LANE)) lanes.add(node);
    }
    const nodes = [...this.desk.player.world.nodes.keys()].filter((name) => lanes.has(name));
    pane.paste(0, 0, spaceTime(moments, { width: pane.width, nodes, before, after }));
    const row = cursor.index - top;
    pane.write(0, row + 1, moments[row].time.padStart(moments.at(-1)!.time.length), SELECTED);
  }
}

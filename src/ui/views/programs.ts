import { MESSAGE, type MessageNote } from '../../host/events.ts';
import { pack } from '../../host/guest/data.ts';
import { unseal } from '../../host/library/envelope.ts';
import { type Moment, spaceTime } from '../../text/space-time.ts';
import { eventFilter } from '../record/filters.ts';
import type { Logged } from '../record/recorder.ts';
import type { Desk } from '../view.ts';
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

/** The half of Messages that draws what programs send by the messaging library, as a space-time diagram. */
export class ProgramsDiagram {
  readonly title = 'Messages (programs)';
  readonly list: Filtered<Logged>;

  constructor(private readonly desk: Desk) {
    this.list = new Filtered(desk, { ring: () => desk.player.recorder.messages, filter: eventFilter });
  }

  /** The heading and the text of what is selected. */
  get details(): [string, string] | undefined {
    const note = this.list.selected?.data as MessageNote | undefined;
    return note && [note.program, contentOf(note)];
  }

  step(): void {
    const { matches } = this.list.filter;
    this.desk.player.runTo({
      label: 'to the next message',
      event: (event) => event.type === MESSAGE && matches(event),
    });
  }

  draw(pane: Pane): void {
    const { rows, cursor, filter } = this.list;
    if (rows.end === rows.first) {
      const none = 'No program has used the messaging library yet. Tab shows the packets, HTTP among them.';
      return this.list.explainIn(pane, filter.text === '' ? none : 'No message matches yet.');
    }
    const indexes = cursor.window(pane, 1, rows);
    const moments = indexes.map((index) => momentOf(rows.at(index)));
    const lanes = new Set(moments.map(({ node }) => node));
    const between = (from: number, to: number): Moment[] =>
      Array.from({ length: to - from }, (_, index) => momentOf(rows.at(from + index)));
    const [top, bottom] = [indexes[0], indexes.at(-1)! + 1];
    const before = between(Math.max(rows.first, top - LANE_MEMORY), top);
    const after = between(bottom, Math.min(rows.end, bottom + LANE_MEMORY));
    for (const { node } of [...after.slice(0, pane.height), ...before.toReversed()]) {
      if (lanes.size < pane.width / (2 * NARROWEST_LANE)) lanes.add(node);
    }
    const nodes = [...this.desk.player.world.nodes.keys()].filter((name) => lanes.has(name));
    pane.paste(0, 0, spaceTime(moments, { width: pane.width, nodes, before, after }));
    const row = cursor.index - top;
    pane.write(0, row + 1, moments[row].time.padStart(moments.at(-1)!.time.length), SELECTED);
  }
}

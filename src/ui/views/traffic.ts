import type { Binding } from '../keys.ts';
import type { Atlas } from '../map/atlas.ts';
import { packetFilter } from '../record/filters.ts';
import { type Captured, summaryOf } from '../record/packets.ts';
import { arrowOf, hostsTalk, oncePerPacket, participantsOf } from '../record/sequence.ts';
import type { Desk } from '../view.ts';
import { Filtered } from '../widgets/filtered.ts';
import { clamp } from '../widgets/list.ts';
import type { Pane } from '../widgets/pane.ts';
import { drawSequence, HEADING_ROWS, labelsFit, mostLanes } from './sequence.ts';

/** Nodes keep their lanes for this many rows above the window, if there is room. */
const LANE_MEMORY = 40;
const FEW_LANES = 6;

/** The half of Messages that draws packets, each from its sender to where it ended. */
export class TrafficDiagram {
  readonly title = 'Messages (packets)';
  readonly list: Filtered<Captured>;

  constructor(
    private readonly desk: Desk,
    private readonly atlas: Atlas,
  ) {
    this.list = new Filtered(desk, {
      ring: () => desk.player.recorder.packets.frames,
      filter(text, plan) {
        const filter = packetFilter(text, plan);
        return { ...filter, matches: oncePerPacket(filter.text === '' ? hostsTalk(plan) : filter.matches) };
      },
    });
  }

  /** The heading and the text of what is selected. */
  get details(): [string, string] | undefined {
    const frame = this.list.selected;
    if (!frame) return undefined;
    const { source, destination, info } = summaryOf(frame);
    const drop = arrowOf(frame).lost && frame.fate.drops.at(-1)!;
    const end = drop ? `; dropped at ${drop.place}: ${drop.reason.describe(drop.data)}` : '';
    return [`#${frame.id} ${source} > ${destination}`, info + end];
  }

  keys(): Binding[] {
    const follow = (): void => {
      const id = this.list.selected?.id;
      if (id === undefined) return;
      this.atlas.followed = id;
      this.desk.say(`following #${id}: 1 shows its way on the map`);
    };
    return [{ keys: ['f'], help: 'follow the packet on the map', run: follow }];
  }

  step(): void {
    this.desk.player.runTo({ label: 'to the next packet that matches', packet: this.list.filter.matches });
  }

  draw(pane: Pane): void {
    const { rows, cursor, filter } = this.list;
    if (rows.end === rows.first) {
      const none = 'No host has sent anything yet. / chooses any other traffic, such as arp or ospf.';
      return this.list.explainIn(
        pane,
        filter.text === '' ? none : 'No packet matches yet. n steps to the next.',
      );
    }
    const { nodes } = this.desk.player.world;
    const indexes = cursor.window(pane, HEADING_ROWS, rows);
    const [top] = indexes;
    const start = clamp(cursor.start ?? rows.first, rows.first, top);
    const first = Math.max(start, top - LANE_MEMORY);
    const all = Array.from({ length: top + indexes.length - first }, (_, row) =>
      arrowOf(rows.at(first + row)),
    );
    const arrows = all.slice(top - first);
    const selected = cursor.index - top;
    const isNode = (place: string): boolean => nodes.has(place);
    const needed = new Set(participantsOf([arrows[selected], ...arrows], isNode).slice(0, mostLanes(pane)));
    const known = participantsOf(all, isNode);
    const keepsAll = known.length <= FEW_LANES && labelsFit(pane, known, arrows);
    const participants = keepsAll ? known : known.filter((node) => needed.has(node));
    // In the order of the way from the first sender, so that a packet crosses the lanes as it did the network.
    const hops = this.atlas.hopsFrom(rows.at(start).fate.origin);
    participants.sort((a, b) => hops(a) - hops(b));
    drawSequence(pane, { participants, arrows, selected });
  }
}

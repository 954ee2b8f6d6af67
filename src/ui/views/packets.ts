import { writeNewFile } from '../../text/files.ts';
import { FAINT, PLAIN } from '../../text/grid.ts';
import { counted } from '../../text/words.ts';
import { isGroupFrame } from '../../wire/ethernet.ts';
import type { Binding } from '../keys.ts';
import type { Atlas } from '../map/atlas.ts';
import { packetFilter } from '../record/filters.ts';
import { type Captured, summaryOf } from '../record/packets.ts';
import { askForFile, type Desk, type View } from '../view.ts';
import { Columns } from '../widgets/columns.ts';
import { Filtered } from '../widgets/filtered.ts';
import { Scroll } from '../widgets/list.ts';
import { Live } from '../widgets/live.ts';
import { beside, type Pane, type Span, stack, tabStrip } from '../widgets/pane.ts';
import { BAD, formatTime, protocolStyle } from '../widgets/theme.ts';
import { decodedLines, hexLines, journeyLines, SELECTED_HOP } from './packet-details.ts';

const DETAILS = ['journey', 'decoded', 'hex'] as const;
type Detail = (typeof DETAILS)[number];

const HEADINGS = ['TIME', 'AT', 'ON', 'SOURCE', 'DESTINATION', 'TYPE'];
/** A narrow list leaves out the segment, since the summary needs the room. */
const WIDEST = { wide: [Infinity, 12, 18, 25, 25, 8], narrow: [Infinity, 9, 0, 15, 15, 6] };
/** In a narrow list, a MAC or an IPv6 address is known by its end. */
const ADDRESS_END = 8;

function cellsOf(frame: Captured, isWide: boolean): string[] {
  const { source, destination, protocol } = summaryOf(frame);
  const ends = [source, destination].map((address) =>
    isWide || !address.includes(':') || address.length <= ADDRESS_END
      ? address
      : `…${address.slice(-ADDRESS_END)}`,
  );
  return [formatTime(frame.time), frame.place, frame.port?.segment.name ?? 'dropped', ...ends, protocol];
}

function rowOf(frame: Captured, cells: readonly string[]): Span[] {
  const { protocol, info } = summaryOf(frame);
  const { drop } = frame;
  const styles = [FAINT, PLAIN, FAINT, PLAIN, PLAIN, protocolStyle(protocol)];
  const said: Span = drop ? [`✕ ${drop.reason.describe(drop.data)}`, BAD] : [info];
  return [...cells.map((text, index): Span => [text, styles[index]]), said];
}

/** Every frame that was sent or dropped; and of the selected one its journey, its fields and its bytes. */
export class PacketsView implements View {
  readonly name = 'Packets';
  readonly list: Filtered<Captured>;
  private detail: Detail = 'journey';
  private readonly scrolls = { journey: new Scroll(), decoded: new Scroll(), hex: new Scroll() };
  private readonly columns = { wide: new Columns(2), narrow: new Columns() };
  private readonly journey: Live<Span[][]>;
  private revealed: Captured | undefined;

  constructor(
    private readonly desk: Desk,
    private readonly atlas: Atlas,
  ) {
    this.journey = new Live(desk.player);
    this.list = new Filtered(desk, {
      ring: () => desk.player.recorder.packets.frames,
      filter: packetFilter,
      hint: 'a protocol, node, segment, address, port or `dropped`',
    });
  }

  keys(): Binding[] {
    const turn = (nth: number): void => {
      this.detail = DETAILS.at((DETAILS.indexOf(this.detail) + (nth === 0 ? 1 : -1)) % DETAILS.length)!;
    };
    return [
      ...this.list.keys(),
      {
        keys: ['f'],
        brief: 'follow',
        help: 'follow it, on the map too',
        run: () => this.follow(this.list.selected?.id),
      },
      { keys: ['a'], help: 'follow the answer to it', run: () => this.followAnswer() },
      { keys: ['n'], brief: 'next', help: 'step to the next that matches', run: () => this.step() },
      { keys: ['tab', 'S-tab'], label: 'tab', brief: 'details', help: 'journey, decoded or hex', run: turn },
      {
        keys: ['K', 'J'],
        help: 'scroll the details',
        run: (nth) => this.scrolls[this.detail].by(nth === 0 ? -3 : 3),
      },
      { keys: ['enter'], help: 'rewind to it', run: () => this.list.rewind() },
      { keys: ['W'], brief: 'pcapng', help: 'save the list as pcapng', run: () => this.save() },
    ];
  }

  cue(filter: string): void {
    this.list.setFilter(filter);
  }

  showScene(): void {
    this.list.showScene();
  }

  drawAlone(pane: Pane): void {
    pane.panel(pane.area, 'Packets', (inner) => this.drawList(inner));
  }

  draw(pane: Pane): void {
    const [upper, lower] = stack(pane.area, pane.roomy ? 0.45 : 0.52);
    pane.panel(upper, 'Packets', (inner) => this.drawList(inner));
    const frame = this.list.selected;
    const title = frame ? `#${frame.id}` : 'Details';
    const [left, right] = beside(lower, pane.roomy ? 0.62 : 1);
    const [journey, hex] = stack(left, 0.6);
    const rects = pane.roomy ? { journey, decoded: right, hex } : { [this.detail]: lower };
    for (const detail of DETAILS.filter((each) => each in rects)) {
      pane.panel(rects[detail]!, title, (inner) => {
        const names = pane.roomy ? [detail] : DETAILS;
        inner.title = tabStrip(
          names,
          names.indexOf(this.detail),
          inner.width,
          (index) => (this.detail = names[index]),
        );
        const more = detail === this.detail ? 'J K' : 'tab, then J K';
        if (!frame) return;
        const lines = this.linesOf(detail, frame, inner.width);
        if (detail === 'journey') this.revealHop(frame, lines, inner.height);
        this.scrolls[detail].draw(inner, 0, lines, (line) => line, more);
      });
    }
  }

  /** A frame that has just been selected has its own hop in sight, and the journey's start too if both fit. */
  private revealHop(frame: Captured, lines: readonly Span[][], height: number): void {
    if (frame === this.revealed) return;
    this.revealed = frame;
    const hop = lines.findIndex(([[sign]]) => sign === SELECTED_HOP);
    this.scrolls.journey.top = hop < height ? 0 : hop - (height >> 1);
  }

  private drawList(pane: Pane): void {
    const { rows, title, cursor, filter } = this.list;
    pane.title = title;
    if (rows.end === rows.first) {
      return this.list.explainIn(
        pane,
        `No packet ${filter.text === '' ? 'has been sent' : 'matches'} yet. n steps to the next.`,
      );
    }
    const isWide = pane.width >= 120;
    const size = isWide ? 'wide' : 'narrow';
    const columns = this.columns[size];
    columns.widen(HEADINGS);
    for (const index of cursor.window(pane, 1, rows)) columns.widen(cellsOf(rows.at(index), isWide));
    pane.print(0, 0, [[`${columns.pad(HEADINGS, WIDEST[size]).join('')}SUMMARY`, FAINT]]);
    cursor.draw(pane, 1, rows, (frame) => rowOf(frame, columns.pad(cellsOf(frame, isWide), WIDEST[size])));
  }

  private linesOf(detail: Detail, frame: Captured, width: number): Span[][] {
    if (detail === 'decoded') return decodedLines(frame);
    if (detail === 'hex') return hexLines(frame, width);
    const { packets } = this.desk.player.recorder;
    return this.journey.get(`${frame.sequence} ${width}`, () => journeyLines(packets, frame, width));
  }

  private follow(id: number | undefined): void {
    if (id === undefined) return;
    this.list.setFilter(`#${id}`);
    this.atlas.followed = id;
    this.desk.say(`following #${id}: n steps to its next hop, and 1 shows it on the map`);
  }

  private followAnswer(): void {
    const { selected } = this.list;
    // The last, since what it set off on its way, such as ARP, is no answer.
    const answer = selected && this.desk.player.recorder.packets.answersTo(selected.id).at(-1);
    if (answer) this.follow(answer.id);
    else this.desk.say('nothing has been sent in answer to it');
  }

  private step(): void {
    const { player } = this.desk;
    const { text, matches } = this.list.filter;
    const id = /^#\d+$/.test(text) ? Number(text.slice(1)) : undefined;
    const last = id === undefined ? undefined : player.recorder.packets.journeyOf(id).at(-1);
    const frame = this.list.selected;
    if (last && frame && !isGroupFrame(frame.bytes) && ('route' in last ? !last.route : last.drop)) {
      return this.desk.say('its journey is over; a follows the answer, and esc shows all packets');
    }
    this.list.cursor.moveTo(Infinity);
    player.runTo({
      label: 'to the next packet that matches',
      packet: matches,
      delivery: (each) => each === id,
    });
  }

  private save(): void {
    askForFile(this.desk, 'save the packets as', 'pcapng', (file, overwrite) => {
      const { packets } = this.desk.player.recorder;
      const frames = packets.frames.filter(
        (frame) => frame.port !== undefined && this.list.filter.matches(frame),
      );
      writeNewFile(file, packets.toPcapng(frames), overwrite);
      const forgotten =
        packets.frames.first > 0 ? '; older ones are forgotten, but `run --pcap` has them all' : '';
      return `saved ${counted(frames.length, 'sent frame')} in ${file}${forgotten}`;
    });
  }
}

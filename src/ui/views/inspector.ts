import { atOnce, type Work } from '../../sim/work.ts';
import { FAINT, PLAIN, type Point } from '../../text/grid.ts';
import { widthOf } from '../../text/width.ts';
import type { Binding } from '../keys.ts';
import type { Atlas } from '../map/atlas.ts';
import { nodesIn } from '../map/folds.ts';
import type { Item } from '../map/scene.ts';
import type { Desk } from '../view.ts';
import { type Row, rowsSince } from '../widgets/changes.ts';
import { Scroll } from '../widgets/list.ts';
import { Live } from '../widgets/live.ts';
import { hanging, type Pane, type Rect, type Span, tabStrip } from '../widgets/pane.ts';
import { NOTICE } from '../widgets/theme.ts';
import { describeLink } from './link.ts';
import { labTabs, nodeTabs, type Tab } from './tabs.ts';

const SIDEWAYS = 16;
const LOOKING = 'Looking…';
/** How long a changed row stands out while time plays, in real milliseconds. */
const STAYS_FRESH = 2000;

/** Live tabs of what the selected node runs, of the selected link, or of the lab as a whole. */
export class Inspector {
  /** The tab that the user has turned to. */
  private wanted: string | undefined;
  private ofLab = false;
  private left = 0;
  /** Rows that came after this stand out: after a step, all that the step brought. */
  private since = -Infinity;
  private readonly scroll = new Scroll();
  private readonly nodeTabs: Live<Tab[]>;
  private readonly labTabs: Live<Tab[]>;
  private readonly live: Live<readonly Row[]>;

  constructor(
    private readonly desk: Desk,
    private readonly atlas: Atlas,
  ) {
    this.live = new Live(desk.player);
    this.nodeTabs = new Live(desk.player);
    this.labTabs = new Live(desk.player);
  }

  keys(): Binding[] {
    const { scroll } = this;
    return [
      {
        keys: ['tab', ']', 'S-tab', '['],
        label: 'tab',
        brief: 'inspect',
        help: 'next tab; [ goes back',
        run: (nth) => this.turn(nth < 2 ? 1 : -1),
      },
      {
        keys: ['pageup', 'pagedown'],
        help: 'scroll the inspector',
        run: (nth) => scroll.by(nth === 0 ? -scroll.page : scroll.page),
      },
      { keys: ['a'], help: 'inspect the whole lab', run: () => (this.ofLab = !this.ofLab) },
    ];
  }

  move({ x, y }: Point): void {
    this.scroll.by(y);
    this.left = Math.max(0, this.left + x * SIDEWAYS);
  }

  draw(parent: Pane, rect: Rect): void {
    const { subject } = this;
    parent.panel(rect, subject?.name ?? 'The lab', (pane) => {
      const { player } = this.desk;
      if (subject?.kind === 'segment') {
        return this.scroll.draw(
          pane,
          0,
          describeLink(player, subject.name, pane.width),
          (line) => line,
          'PgDn',
        );
      }
      if (subject?.kind === 'fold') {
        pane.title = [['enter opens it ', FAINT]];
        const lines = hanging([], [nodesIn(this.atlas.fold!).join(', ')], pane.width);
        return this.scroll.draw(pane, 0, lines, (line) => line, 'PgDn');
      }
      const tabs = this.tabs();
      const tab = this.tabOf(tabs);
      if (!tab) return pane.explain(subject ? 'It has crashed. x restarts it.' : LOOKING);
      const names = tabs.map(({ name }) => name);
      const room = pane.width - widthOf(subject?.name ?? 'The lab') - 2;
      pane.title = tabStrip(names, tabs.indexOf(tab), room, (index) => this.choose(names[index]));
      // What is said of a whole lab may run to thousands of rows.
      const rows = subject
        ? this.live.get(tab.line, (before) => atOnce(this.looking(tab, before)))
        : this.live.getSoon(tab.line, (before) => this.looking(tab, before));
      if (rows) this.drawRows(pane, rows);
      else pane.explain(LOOKING);
    });
  }

  private *looking({ line }: Tab, before: readonly Row[] | undefined): Work<Row[]> {
    const { player } = this.desk;
    const [result] = player.session.lab.look(line);
    yield;
    const text = (yield* result.writing()) || (result.error ?? '(none)');
    yield;
    if (player.playing) this.since = performance.now() - STAYS_FRESH;
    const rows = yield* rowsSince(before, text, this.since);
    if (!player.moving) this.since = performance.now();
    return rows;
  }

  private get subject(): Item | undefined {
    return this.ofLab ? undefined : this.atlas.selected;
  }

  private drawRows(pane: Pane, rows: readonly Row[]): void {
    const widest = rows.reduce((most, { text }) => Math.max(most, text.length), 0);
    this.left = Math.min(this.left, Math.max(0, widest + 2 - pane.width));
    const format = ({ text, fresh, heading }: Row): Span[] => [
      [fresh ? '▌' : ' ', NOTICE],
      [text.slice(this.left), fresh ? NOTICE : heading ? FAINT : PLAIN],
    ];
    this.scroll.draw(pane, 0, rows, format, 'PgDn or enter');
  }

  private tabs(): Tab[] {
    const { world, session } = this.desk.player;
    const { subject } = this;
    if (!subject) return this.labTabs.getSoon('', () => labTabs(session.lab)) ?? [];
    const node = subject.kind === 'node' ? world.node(subject.name) : undefined;
    return node?.kernel ? this.nodeTabs.get(node.name, () => nodeTabs(session.lab, node)) : [];
  }

  /** The tab that was last chosen is kept from node to node, for those that have it. */
  private tabOf(tabs: readonly Tab[]): Tab | undefined {
    const { subject } = this;
    const isSwitch =
      subject?.kind === 'node' && this.desk.player.world.node(subject.name).plan.kind === 'switch';
    const wanted = this.wanted ?? (isSwitch ? 'stp' : 'route');
    return tabs.find(({ name }) => name === wanted) ?? tabs[0];
  }

  private turn(by: 1 | -1): void {
    const tabs = this.tabs();
    if (tabs.length > 0) this.choose(tabs.at((tabs.indexOf(this.tabOf(tabs)!) + by) % tabs.length)!.name);
  }

  private choose(name: string): void {
    this.wanted = name;
    this.scroll.top = this.left = 0;
  }
}

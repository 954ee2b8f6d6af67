import type { StepResult } from '../../feature/command.ts';
import type { Prober, Session } from '../../lab/session.ts';
import type { Nanos } from '../../sim/time.ts';
import { FAINT, PLAIN, type Point } from '../../text/grid.ts';
import { abbreviate, widthOf } from '../../text/width.ts';
import type { PingAllResult } from '../../tools/ping.ts';
import { ARROWS, type Binding, directionOf } from '../keys.ts';
import type { Atlas } from '../map/atlas.ts';
import { inSlices } from '../slices.ts';
import type { Desk, View } from '../view.ts';
import { clamp } from '../widgets/list.ts';
import { column, type Pane } from '../widgets/pane.ts';
import { textPopup } from '../widgets/popup.ts';
import { ACCENT, BAD, formatTime, GOOD } from '../widgets/theme.ts';

const MOST_NODES = 40;
const LONGEST_NAME = 12;
const LEAST_PITCH = 4;

/** A `pingall` in a copy of one moment. */
interface Survey {
  readonly session: Session;
  readonly time: Nanos;
  readonly events: number;
  readonly prober: Prober;
  readonly total: number;
  readonly crashed: ReadonlySet<string>;
  answer?: StepResult;
}

/** Who reaches whom. The probes run in replayed copies, so the run itself never sees them. */
export class ReachView implements View {
  readonly name = 'Reach';
  private survey: Survey | undefined;
  private withRouters = false;
  private cell: Point = { x: 1, y: 0 };
  /** The `why` that is being answered. */
  private asked: object | undefined;

  constructor(
    private readonly desk: Desk,
    private readonly atlas: Atlas,
  ) {}

  keys(): Binding[] {
    const move = (nth: number): void => {
      const { x, y } = directionOf(nth);
      this.cell = { x: this.cell.x + x, y: this.cell.y + y };
      this.keepInside();
    };
    const toggle = (): void => {
      this.withRouters = !this.withRouters;
      this.measure();
    };
    return [
      { ...ARROWS, help: 'select a pair', run: move },
      { keys: ['enter'], brief: 'why', help: 'why it does or does not reach', run: () => this.why() },
      { keys: ['a'], brief: 'routers', help: 'with or without the routers', run: toggle },
      { keys: ['m'], brief: 'measure', help: 'measure again, while playing', run: () => this.measure() },
    ];
  }

  draw(parent: Pane): void {
    const { session, moving } = this.desk.player;
    const { time, events } = session.moment;
    const isCurrent =
      this.survey?.session === session && this.survey.time === time && this.survey.events === events;
    if (!this.survey || (!isCurrent && !moving)) this.measure();
    const survey = this.survey!;
    parent.panel(parent.area, 'Reach', (pane) => {
      pane.title = [[`at ${formatTime(survey.time)}, in a replayed copy `, FAINT]];
      if (!survey.answer) pane.explain('Replaying and pinging…');
      else if (!this.result) pane.explain(survey.answer.error ?? '');
      else this.drawMatrix(pane, this.result, survey);
    });
  }

  private get result(): PingAllResult | undefined {
    return (this.survey?.answer?.result ?? undefined) as PingAllResult | undefined;
  }

  private keepInside(): void {
    const last = (this.result?.nodes.length ?? Infinity) - 1;
    this.cell = { x: clamp(this.cell.x, 0, last), y: clamp(this.cell.y, 0, last) };
  }

  private drawMatrix(
    pane: Pane,
    { nodes, matrix, sent, received }: PingAllResult,
    { total, crashed }: Survey,
  ): void {
    this.keepInside();
    const { cell } = this;
    const margin = clamp(Math.max(...nodes.map(widthOf)), 'from \\ to'.length, LONGEST_NAME);
    const longest = Math.min(LONGEST_NAME, Math.max(...nodes.map(widthOf)));
    const room = pane.width - margin - 1;
    // Where the names would touch, they take turns in two rows. The last then needs one more column.
    const heading = nodes.length * (longest + 1) <= room || longest < LEAST_PITCH ? 1 : 2;
    const pitch = clamp(Math.floor(room / (nodes.length + heading - 1)), LEAST_PITCH, longest + 2);
    const fit = { x: Math.floor(room / pitch) - heading + 1, y: pane.height - heading - 2 };
    const [left, top] = [Math.max(0, cell.x - fit.x + 1), Math.max(0, cell.y - fit.y + 1)];
    const columns = nodes.slice(left, left + fit.x);
    const xOf = (index: number): number => margin + 1 + index * pitch;
    pane.write(0, heading - 1, 'from \\ to', FAINT);
    for (const [index, to] of columns.entries()) {
      const name = abbreviate(to, heading * pitch - 1);
      pane.write(xOf(index), index % heading, name, to === nodes[cell.x] ? ACCENT : PLAIN);
    }
    for (const [row, from] of nodes.slice(top, top + fit.y).entries()) {
      pane.write(
        0,
        row + heading,
        column(abbreviate(from, margin), margin),
        from === nodes[cell.y] ? ACCENT : PLAIN,
      );
      for (const [index, to] of columns.entries()) {
        const here = { x: left + index, y: top + row };
        const isSelected = here.x === cell.x && here.y === cell.y;
        const [sign, style] = from === to ? ['·', FAINT] : matrix[from][to] ? ['✓', GOOD] : ['✕', BAD];
        const open = (): void => {
          this.cell = here;
          if (isSelected || sign === '✕') this.why();
        };
        pane.print(xOf(index) - 1, row + heading, [[` ${sign} `, { ...style, inverse: isSelected }, open]]);
      }
    }
    const [from, to] = [nodes[cell.y], nodes[cell.x]];
    if (from !== to) {
      pane.print(0, pane.height - 1, [
        [`${from} ${matrix[from][to] ? 'reaches' : 'does not reach'} ${to}`],
        ['; enter says why', FAINT],
      ]);
    }
    if (nodes.length > Math.min(fit.x, fit.y)) pane.title = [...pane.title, ['(the arrows scroll) ', FAINT]];
    if (crashed.size > 0) pane.print(0, pane.height - 2, [[`crashed: ${[...crashed].join(', ')}`, BAD]]);
    const part = total > nodes.length ? `, among ${nodes.length} of ${total} nodes` : '';
    pane.note = [[` ${received} of ${sent} pairs answer${part} `, received === sent ? GOOD : BAD]];
  }

  /** Of too many nodes, it takes some from all over the file, and the one that is selected on the map. */
  private measure(): void {
    const { session, world } = this.desk.player;
    const hosts = [...world.plan.nodes.values()]
      .filter(({ kind }) => kind === 'host')
      .map(({ name }) => name);
    const all = this.withRouters || hosts.length < 2 ? [...world.nodes.keys()] : hosts;
    const stride = Math.ceil(all.length / MOST_NODES);
    const nodes = all.filter((name, index) => index % stride === 0 || name === this.atlas.node);
    const survey: Survey = {
      session,
      ...session.moment,
      prober: session.prober(inSlices),
      total: all.length,
      crashed: new Set(nodes.filter((name) => !world.node(name).kernel)),
    };
    this.survey = survey;
    const abandoned = (): boolean => this.survey !== survey;
    this.probe(survey, `pingall ${nodes.join(' ')}`, abandoned, (answer) => (survey.answer = answer));
  }

  private why(): void {
    const { survey, result, cell, desk } = this;
    if (!survey || !result || cell.x === cell.y) return;
    const line = `${result.nodes[cell.y]}: why ${result.nodes[cell.x]}`;
    const asked = (this.asked = {});
    desk.say(`asking \`${line}\` in a replayed copy…`);
    const show = (answer: StepResult): void => {
      desk.say('');
      desk.pop(textPopup(line, answer.text() || (answer.error ?? '')));
    };
    this.probe(survey, line, () => this.asked !== asked, show);
  }

  private probe(
    { prober }: Survey,
    line: string,
    abandoned: () => boolean,
    answered: (answer: StepResult) => void,
  ): void {
    const { desk } = this;
    desk.player.alongside(async () => {
      const [answer] = await prober(line, () => abandoned() || desk.player.closing);
      if (answer && !abandoned()) answered(answer);
    });
  }
}

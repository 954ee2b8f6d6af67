// The commands that look at the record of events.
import { labCommand, type LabContext, StepError } from '../../../feature/command.ts';
import { integer, oneOf } from '../../../feature/fields.ts';
import type { World } from '../../../feature/world.ts';
import { compareVectors, countOf, type Vector, type VectorOrder } from '../../../host/index.ts';
import { SECOND } from '../../../sim/time.ts';
import { mermaidExcess } from '../../../text/markup.ts';
import { formatTable } from '../../../text/table.ts';
import { DRAWINGS } from './diagram.ts';
import { eventRecord, type Happening, MAX_EVENTS, nameOf, wordsFor } from './record.ts';

const SELECTION = '[--program NAME] [--on NODES] [--last N]';
const DEFAULT_SHOWN = 50;
const MOST_SHOWN = 5000;
/** With more lanes than this, a diagram leaves the vectors out. */
const LONGEST_VECTOR = 8;
const FULL = `The record stopped at ${MAX_EVENTS} events. Run \`clear events\` to start it again.`;

type Format = keyof typeof DRAWINGS;
const FORMATS = Object.keys(DRAWINGS) as Format[];
const EXTENSIONS: Readonly<Record<string, Format | undefined>> = { txt: 'text', mmd: 'mermaid', svg: 'svg' };

interface EventRow {
  readonly event: string;
  readonly time: number;
  readonly program: string;
  readonly what: string;
  readonly lamport: number;
  readonly vector: Vector;
}

function selected({ world, args }: LabContext): Happening[] {
  const program = args.optional('--program');
  const nodes = new Set(world.nodesNamed(args.optional('--on') ?? '*').map(({ name }) => name));
  const { events } = world.observed(eventRecord);
  const matching = events.filter(
    (event) => nodes.has(event.node) && event.program === (program ?? event.program),
  );
  return matching.slice(-(args.read('--last', integer(1, MOST_SHOWN)) ?? DEFAULT_SHOWN));
}

function rowsOf(world: World, events: readonly Happening[]): EventRow[] {
  const times = world.observed(eventRecord).timesOf(events);
  return events.map((event) => ({
    event: nameOf(event),
    time: event.time / SECOND,
    program: event.program,
    what: wordsFor(event),
    ...times.get(event)!,
  }));
}

function warningOf(diagram: string, format: Format): { warning?: string } {
  const excess = format === 'mermaid' && mermaidExcess(diagram);
  return excess ? { warning: `${excess}. Choose fewer events, or save it as SVG` } : {};
}

function draw(context: LabContext, format: Format): string {
  const { world } = context;
  const events = selected(context);
  const seen = new Set(events.map(({ node }) => node));
  const nodes = [...world.nodes.keys()].filter((node) => seen.has(node));
  const moments = rowsOf(world, events).map(({ event, time, what, lamport, vector }, index) => {
    const { node, kind, sending } = events[index];
    const counts =
      nodes.length > LONGEST_VECTOR ? '' : ` (${nodes.map((each) => countOf(vector, each)).join(',')})`;
    const label = `${event} L${lamport}${counts} ${what}`;
    return { node, kind, message: sending ? nameOf(sending) : event, time: `${time.toFixed(3)}s`, label };
  });
  return DRAWINGS[format]({ nodes, moments });
}

const ORDERS: Record<VectorOrder, string> = {
  before: 'happened before',
  after: 'happened after',
  concurrent: 'is concurrent with',
  equal: 'is',
};

export const recordCommands = [
  labCommand({
    usage: `show events ${SELECTION}`,
    summary: "programs' latest sends, receipts and local events, with their Lamport and vector times",
    example: 'show events --last 10',
    run: (context) => ({
      events: rowsOf(context.world, selected(context)),
      full: context.world.observed(eventRecord).full,
    }),
    format: ({ events, full }) => formatTable(events) + (full ? `\n${FULL}` : ''),
  }),
  labCommand({
    usage: 'show order FIRST SECOND',
    summary: 'whether one event happened before another, or the two are concurrent',
    example: 'show order a b',
    run({ world, args }) {
      const record = world.observed(eventRecord);
      const events = rowsOf(world, [record.find(args.text('FIRST')), record.find(args.text('SECOND'))]);
      return { order: compareVectors(events[0].vector, events[1].vector), events };
    },
    format: ({ order, events }) =>
      `${events[0].event} ${ORDERS[order]} ${events[1].event}\n${formatTable(events)}`,
  }),
  labCommand({
    usage: `show spacetime [--format FORMAT] ${SELECTION}`,
    summary: `the latest events as a space-time diagram: ${FORMATS.join(', ')}`,
    example: 'show spacetime --last 20',
    run(context) {
      const format = context.args.read('--format', oneOf(FORMATS)) ?? 'text';
      const diagram = draw(context, format);
      return {
        format,
        diagram,
        full: context.world.observed(eventRecord).full,
        ...warningOf(diagram, format),
      };
    },
    format: ({ format, diagram, full, warning }) =>
      [diagram, full && format === 'text' && FULL, warning && `%% ${warning}`].filter(Boolean).join('\n'),
  }),
  labCommand({
    usage: `spacetime save FILE [--force] ${SELECTION}`,
    summary: 'write the space-time diagram to a .svg, .mmd or .txt file',
    example: 'spacetime save run.svg',
    run(context) {
      const { world, args } = context;
      const file = args.text('FILE');
      const format = EXTENSIONS[/\.(\w{3})$/.exec(file.toLowerCase())?.[1] ?? ''];
      if (!format) throw new StepError(`\`${file}\` must end in .svg, .mmd (Mermaid) or .txt`);
      const diagram = draw(context, format);
      world.writeFile(file, `${diagram}\n`, args.has('--force'));
      return { file, full: world.observed(eventRecord).full, ...warningOf(diagram, format) };
    },
    format: ({ file, full, warning }) => [`saved ${file}`, full && FULL, warning].filter(Boolean).join('\n'),
  }),
  labCommand({
    usage: 'clear events',
    summary: 'start the record of events afresh',
    run: ({ world }) => world.observed(eventRecord).clear(),
  }),
];

import { labCommand, type LabContext, StepError } from '../../feature/command.ts';
import type { Feature } from '../../feature/feature.ts';
import { duration } from '../../feature/fields.ts';
import { noSuch } from '../../text/words.ts';
import { CHART_NAMES, chartOf, drawChart, type FlowChart, sequenceChart, type Span } from './charts.ts';
import { compareQueues, compareTcp } from './compare.ts';
import type { MeteredFlow } from './flow.ts';
import { recordedFlows, startRecording } from './recording.ts';
import { formatReport, reportOn, spanOf } from './report.ts';

const SPAN = '[--from TIME] [--to TIME]';
const CHOICE = CHART_NAMES.join('|');
const SEQUENCE_HEIGHT = 20;

function spanWanted({ args }: LabContext, flows: readonly MeteredFlow[]): Span {
  const [first, last] = spanOf(flows);
  const [from, to] = ['--from', '--to'].map((option) => args.read(option, duration()));
  if (from !== undefined && to !== undefined && from >= to)
    throw new StepError('`--from` must be before `--to`');
  return [from ?? first, to ?? last];
}

function plotFlows(context: LabContext): FlowChart[] {
  const flows = recordedFlows(context.world);
  const wanted = context.args.optional(CHOICE);
  return CHART_NAMES.filter((name) => name === (wanted ?? name))
    .map((name) => chartOf(name, flows, spanWanted(context, flows)))
    .filter(({ lines }) => lines.length > 0);
}

/** Of the flow with this name or this sender, or else of the largest. */
function plotSequence(context: LabContext): FlowChart {
  const streams = recordedFlows(context.world).filter(({ protocol }) => protocol === 'tcp');
  if (streams.length === 0)
    throw new StepError(
      'no TCP connection has sent enough data to plot since `record flows`. Run a transfer first, such as `iperf`.',
    );
  const wanted = context.args.optional('FLOW');
  const [flow] = streams
    .filter(({ name, from }) => wanted === undefined || wanted === name || wanted === from)
    .sort((a, b) => b.bytes - a.bytes);
  if (!flow)
    throw new StepError(
      noSuch(
        'TCP flow',
        wanted!,
        streams.map(({ name }) => name),
      ),
    );
  return sequenceChart(flow, spanWanted(context, [flow]));
}

export const flows: Feature = {
  name: 'flows',
  commands: [
    labCommand({
      usage: 'record flows',
      summary: 'measure afresh each TCP connection, UDP stream and ping',
      run: ({ world }) => startRecording(world),
    }),
    labCommand({
      usage: 'show flows',
      summary: "each flow's throughput, queueing delay and losses since `record flows`, and their fairness",
      run: ({ world }) => reportOn(recordedFlows(world)),
      format: formatReport,
    }),
    labCommand({
      usage: `plot flows [${CHOICE}] ${SPAN}`,
      summary: "draw the recorded flows' windows, throughput, queueing delay and fairness",
      example: 'plot flows delay',
      run: plotFlows,
      format: (charts) => charts.map((chart) => drawChart(chart)).join('\n\n') || '(nothing to plot)',
    }),
    labCommand({
      usage: `plot sequence [FLOW] ${SPAN}`,
      summary: 'draw what a recorded TCP flow sent, sent again and had acknowledged',
      example: 'plot sequence laptop',
      run: plotSequence,
      format: (chart) => drawChart(chart, SEQUENCE_HEIGHT),
    }),
    compareQueues,
    compareTcp,
  ],
};

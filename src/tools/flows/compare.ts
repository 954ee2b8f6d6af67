// One scenario under each queue, or under each congestion control.
import { type LabCommand, labCommand, type LabContext, readWords, StepError } from '../../feature/command.ts';
import { runExperiment } from '../../feature/compare.ts';
import { valueAt } from '../../feature/document.ts';
import { listOf, oneOf } from '../../feature/fields.ts';
import { isTunnel, type Plan, type SegmentPlan } from '../../feature/plan.ts';
import { QDISCS } from '../../feature/tables/qdiscs.ts';
import type { World } from '../../feature/world.ts';
import { ALGORITHMS } from '../../stack/tcp/tuning.ts';
import { formatTable } from '../../text/table.ts';
import { columnsOf, type Figures, type FlowReport, formatDelay } from './report.ts';

const USUAL_QUEUES = ['fifo', 'red', 'codel', 'fq_codel'];
const SCENARIO = '[--run STEP] [--during STEP]';
const SECONDS = 30;

interface Outcome extends Figures {
  fairness: number | null;
  /** The median queueing delay of the first ping's requests, in milliseconds. */
  pingDelay: number | null;
  flows: FlowReport['flows'];
}

/** Each host that has no iperf service sends to one that has, and the first also pings. */
function usualScenario({ nodes }: Plan): string[] {
  const all = [...nodes.values()];
  const sinks = all.filter(({ settings }) => valueAt(settings, ['services', 'iperf']));
  const sources = all.filter((node) => node.kind === 'host' && !sinks.includes(node));
  if (sinks.length === 0 || sources.length === 0)
    throw new StepError(
      'there is no traffic to compare. Name a step that makes some with `--run STEP`. Or give one host `services: { iperf: {} }`, and the hosts without it will send to it.',
    );
  return [
    ...sources.map(({ name }, index) => `${name}: iperf -t ${SECONDS} ${sinks[index % sinks.length].name}`),
    `${sources[0].name}: ping -c ${5 * SECONDS} -i 0.2 ${sinks[0].name}`,
  ];
}

async function measure(
  { world, args }: LabContext,
  label: string,
  setUp: readonly string[],
): Promise<Outcome> {
  const scenario = args.has('--run') ? args.list('--run') : usualScenario(world.plan);
  const jobs = [...args.list('--during'), ...scenario].map((step) => `${step} &`);
  const lines = [...setUp, 'wait converged', 'record flows', ...jobs, 'wait jobs', 'show flows'];
  const results = await runExperiment(world, world.plan.document, lines, label);
  const { seconds: _, flows, ...figures } = results.at(-1)!.result as FlowReport;
  const pingDelay = flows.find(({ protocol }) => protocol === 'ping')?.medianDelay ?? null;
  return { ...figures, pingDelay, flows };
}

function rowOf(outcome: Outcome): object {
  const { fairness, pingDelay } = outcome;
  return {
    ...columnsOf(outcome),
    fairness: fairness?.toFixed(3),
    pingDelay: formatDelay(pingDelay) ?? undefined,
  };
}

function slowestSegment({ plan, segments }: World): SegmentPlan {
  const rateOf = ({ name }: SegmentPlan): number =>
    segments
      .get(name)!
      .ports.reduce((least, { outgoing }) => Math.min(least, outgoing.medium.bandwidth), Infinity);
  const wires = [...plan.segments.values()].filter((segment) => !isTunnel(segment));
  const least = wires.reduce((rate, wire) => Math.min(rate, rateOf(wire)), Infinity);
  const slowest = wires.filter((wire) => rateOf(wire) === least);
  if (slowest.length !== 1)
    throw new StepError(
      'no link or LAN is slower than all the others. Use `--on NAME` to say which one gets the queue.',
    );
  return slowest[0];
}

/** The steps that give both directions a queue. */
function stepsToSet({ name, members }: SegmentPlan, qdisc: string, world: World): string[] {
  const shaped = members.find(
    (member) => 'file' in (world.node(member.node.name).config.originOf(QDISCS, member.name) ?? {}),
  );
  if (shaped)
    throw new StepError(
      `${shaped.node.name}'s startup puts a queue on ${name} with \`tc\`. That queue would replace the ones to be compared, so take the \`tc\` lines out first.`,
    );
  const ofMembers = members.filter(({ settings }) => 'qdisc' in settings);
  return [
    ...ofMembers.map(({ node }) => `${node.name}: unset interface ${name} qdisc`),
    `link ${name} set qdisc=${qdisc}`,
  ];
}

export const compareQueues: LabCommand<({ qdisc: string } & Outcome)[]> = labCommand({
  usage: `compare queues [QDISC...] [--on SEGMENT] ${SCENARIO}`,
  summary: 'the same traffic under each queue discipline, on the slowest segment',
  example: 'compare queues fifo codel',
  async run(context) {
    const { world, args } = context;
    const segment = args.has('--on')
      ? world.plan.segments.get(world.segment(args.text('--on')).name)!
      : slowestSegment(world);
    const rows = [];
    for (const qdisc of args.has('QDISC') ? args.list('QDISC') : USUAL_QUEUES)
      rows.push({ qdisc, ...(await measure(context, qdisc, stepsToSet(segment, qdisc, world))) });
    return rows;
  },
  format: (rows) => formatTable(rows.map((row) => ({ qdisc: row.qdisc, ...rowOf(row) }))),
});

export const compareTcp: LabCommand<({ algorithm: string } & Outcome)[]> = labCommand({
  usage: `compare tcp [ALGORITHM...] ${SCENARIO}`,
  summary: 'the same traffic under each congestion control',
  example: 'compare tcp reno cubic',
  async run(context) {
    const named = readWords(listOf(oneOf(ALGORITHMS)), context.args.list('ALGORITHM'));
    const rows = [];
    for (const algorithm of named.length > 0 ? named : ALGORITHMS) {
      const setUp = `*: sysctl -w net.ipv4.tcp_congestion_control=${algorithm}`;
      rows.push({ algorithm, ...(await measure(context, algorithm, [setUp])) });
    }
    return rows;
  },
  format: (rows) => formatTable(rows.map((row) => ({ algorithm: row.algorithm, ...rowOf(row) }))),
});

import { labCommand, type LabContext, nodeCommand, StepError } from '../../../feature/command.ts';
import { compareCommand, eachAlgorithm, passedOn, propertyColumns } from '../../../feature/compare.ts';
import type { Feature, Mark } from '../../../feature/feature.ts';
import { duration } from '../../../feature/fields.ts';
import { requireSystem } from '../../../feature/setting.ts';
import type { LiveNode, World } from '../../../feature/world.ts';
import type { Process } from '../../../host/process.ts';
import { DAY, fromMilliseconds, MINUTE, SECOND } from '../../../sim/time.ts';
import { formatAmount, plot, type Series } from '../../../text/plot.ts';
import { formatWithTimes } from '../../../text/table.ts';
import { NTP_PORT } from '../../../wire/ntp.ts';
import { checkClocks, type ClocksVerdict, PROPERTIES, watchedNodes } from './check.ts';
import { dissectNtp } from './dissect.ts';
import type { NtpStatus } from './ntp/daemon.ts';
import { ALGORITHM_NAMES, checkNtp, CLOCKS, clocksApp, NTP, ntpApp } from './system.ts';
import { clockWatch, errorOf, formatMilliseconds } from './watch.ts';

/** `compare` lets the clocks settle for this many rounds, and then measures for as many. */
const ROUNDS = 10;

function synchronizerOn(node: LiveNode): Process | undefined {
  return clocksApp.on(node) ?? ntpApp.on(node);
}

function statusOf(node: LiveNode): Partial<NtpStatus> {
  return synchronizerOn(node)?.inspect<NtpStatus>('status') ?? {};
}

function isOfInterest(node: LiveNode): boolean {
  return synchronizerOn(node) !== undefined || errorOf(node) !== 0;
}

function showClocks(world: World): object[] {
  return [...world.nodes.values()].filter(isOfInterest).map((node) => {
    const { source, stratum, bound } = statusOf(node);
    return { node: node.name, error: errorOf(node), bound, source, stratum };
  });
}

function errorSeries(context: LabContext): Series[] {
  const { world, args } = context;
  const watch = world.observed(clockWatch);
  if (!watch.sampling)
    throw new StepError('errors are recorded only in a lab with `systems.clocks` or `services.ntp`');
  const since = world.sim.now - (args.read('--last', duration(SECOND)) ?? Infinity);
  const snapshots = [...watch.history.filter(({ time }) => time >= since), watch.snapshot()];
  const columns = [...world.nodes.values()];
  return watchedNodes(context).map((node) => {
    const column = columns.indexOf(node);
    return {
      name: node.name,
      points: snapshots.map(({ time, errors }) => ({ x: time / SECOND, y: errors[column] })),
    };
  });
}

const commands = [
  labCommand({
    usage: 'show clocks',
    summary: "each clock's true error in milliseconds, and the bound that its node believes",
    run: ({ world }) => showClocks(world),
    format: (result) => formatWithTimes(result),
  }),
  labCommand({
    usage: 'show clocks plot [--on NODES] [--last TIME]',
    summary: "each clock's true error over time",
    example: 'show clocks plot --last 60s',
    run: errorSeries,
    format: (series) =>
      String(
        plot(series, {
          formatX: (x) => `${formatAmount(x)}s`,
          formatY: (y) => formatMilliseconds(Number(y.toPrecision(3))),
        }),
      ),
  }),
  nodeCommand({
    usage: 'show ntp',
    summary: 'the stratum, and what the node makes of each source',
    unavailable: (node) => (statusOf(node).stratum === undefined ? 'does not run NTP' : undefined),
    run: ({ node }) => statusOf(node),
    format: (result) => formatWithTimes(result),
  }),
  checkClocks,
  compareCommand({
    system: 'clocks',
    options: '[ALGORITHM...] [--within TIME]',
    summary: 'run each algorithm of clock synchronization on the same clocks',
    trials: (context) => eachAlgorithm(context, 'clocks', ALGORITHM_NAMES),
    workload(context) {
      const { interval } = requireSystem(CLOCKS, context.world.plan);
      const rounds = ROUNDS * fromMilliseconds(interval);
      const span = `${Math.min(Math.max(rounds, MINUTE), DAY) / SECOND}s`;
      const check = `check clocks ${PROPERTIES.join(' ')} --over ${span} ${passedOn(context, '--within')}`;
      return { warmUp: [`wait ${span}`], steps: [check] };
    },
    columns(results) {
      const [{ error, skew, properties }] = results as [ClocksVerdict];
      return { error, skew, ...propertyColumns(properties) };
    },
  }),
];

export const clocks: Feature = {
  name: 'clocks',
  settings: [CLOCKS, NTP],
  checkNode: checkNtp,
  protocols: [clocksApp, ntpApp],
  observers: [clockWatch],
  commands,
  overlays: [
    {
      name: 'clock error',
      applies: ({ nodes }) => [...nodes.values()].some(isOfInterest),
      marks({ nodes }) {
        const marks = [...nodes.values()].filter(isOfInterest).map((node): [string, Mark] => {
          const { stratum } = statusOf(node);
          const group = stratum === undefined ? undefined : `stratum ${stratum}`;
          return [node.name, { label: formatMilliseconds(errorOf(node)), group }];
        });
        return { nodes: new Map(marks) };
      },
    },
  ],
  dissectors: { [`udp ${NTP_PORT}`]: dissectNtp },
};

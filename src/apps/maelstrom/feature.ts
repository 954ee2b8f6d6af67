// Nodes that were written for Maelstrom, on the hosts of any topology.
import { type Arguments, labCommand, type LabContext, StepError } from '../../feature/command.ts';
import type { Feature } from '../../feature/feature.ts';
import { duration } from '../../feature/fields.ts';
import { DAY, MILLISECOND, SECOND } from '../../sim/time.ts';
import { ask } from './ask.ts';
import { DISSECTORS } from './network/dissect.ts';
import { clientCount, DEFAULTS, FIELDS, MAX_CLIENTS, MAX_OPERATIONS } from './options.ts';
import { cluster } from './run/cluster.ts';
import { formatCounts, formatResults } from './run/report.ts';
import { type Counts, countsOf, type Results, resultsOf } from './run/results.ts';
import { currentTest, type Pace, Test } from './run/test.ts';
import { MAELSTROM, stations } from './system.ts';
import { WORKLOADS } from './workloads/all.ts';
import type { WorkloadOptions } from './workloads/workload.ts';

function optionsOf(args: Arguments, nodes: readonly string[]): WorkloadOptions {
  const concurrency = clientCount(
    args.read('--concurrency', FIELDS.concurrency()) ?? DEFAULTS.concurrency,
    nodes.length,
  );
  if (concurrency > MAX_CLIENTS)
    throw new StepError(`--concurrency: there can be at most ${MAX_CLIENTS} clients`);
  return {
    nodes,
    concurrency,
    topology: args.read('--topology', FIELDS.topology()) ?? DEFAULTS.topology,
    consistencyModels:
      args.read('--consistency-models', FIELDS.consistencyModels()) ?? DEFAULTS.consistencyModels,
    keyCount: args.read('--key-count', FIELDS.count()),
    maxTxnLength: args.read('--max-txn-length', FIELDS.count()) ?? DEFAULTS.maxTxnLength,
    maxWritesPerKey: args.read('--max-writes-per-key', FIELDS.count()) ?? DEFAULTS.maxWritesPerKey,
  };
}

function paceOf(args: Arguments): Pace {
  const rate = args.read('--rate', FIELDS.rate()) ?? DEFAULTS.rate;
  const timeLimit = args.read('--time-limit', FIELDS.seconds()) ?? DEFAULTS.timeLimit;
  if ((rate * timeLimit) / SECOND > MAX_OPERATIONS)
    throw new StepError(`--rate and --time-limit ask for more than ${MAX_OPERATIONS} operations`);
  return { rate, timeLimit };
}

/** The nodes keep their data, so a later workload goes on with the clients and the history of the first. */
async function testFor({ world, args }: LabContext): Promise<Test> {
  const nodes = world.observed(cluster);
  const state = world.observed(currentTest);
  const name = args.read('WORKLOAD', FIELDS.workload())!;
  const options = optionsOf(args, nodes.directory.ids);
  const workload = WORKLOADS.find((each) => each.name === name)!;
  const timeout = args.read('--timeout', duration(MILLISECOND, DAY)) ?? workload.timeout ?? DEFAULTS.timeout;
  if (state.test && state.test.workload !== workload)
    throw new StepError(
      `these nodes have run ${state.test.workload.name}. A lab can run only one kind of workload, so start another lab for this one`,
    );
  await nodes.start();
  if (state.test) return state.test;
  const run = workload.start(options, world.sim.random('maelstrom/workload'));
  const clients = Array.from({ length: options.concurrency }, (_, index) => nodes.client(index, timeout));
  state.test = new Test(workload, run, clients, nodes, world.sim.random('maelstrom/pace'));
  if (run.setUp) await nodes.setUpEach(run.setUp.bind(run));
  return state.test;
}

/** A client does one thing at a time, so only one step may use the clients. */
function claimClients({ world, scope }: LabContext): void {
  const state = world.observed(currentTest);
  if (state.busy)
    throw new StepError('a workload or a check of Maelstrom is still running. Wait for it with `wait jobs`');
  state.busy = true;
  scope.onClose(() => (state.busy = false));
}

async function runWorkload(context: LabContext): Promise<Counts> {
  const pace = paceOf(context.args);
  claimClients(context);
  const test = await testFor(context);
  const before = test.history.length;
  await test.load(context.scope, pace);
  return countsOf(test.history.slice(before));
}

async function runCheck(context: LabContext): Promise<Results> {
  const { world, args, scope } = context;
  const availability = args.read('--availability', FIELDS.availability()) ?? 0;
  const { test } = world.observed(currentTest);
  if (!test) throw new StepError('there is nothing to check. Run `workload maelstrom` first');
  claimClients(context);
  await test.finish(scope, args.read('--recovery', duration(0, DAY)) ?? DEFAULTS.recovery);
  return resultsOf(world, test, { availability, lenient: args.has('--lenient') });
}

const commands = [
  ask,
  labCommand({
    usage: 'start maelstrom',
    summary: "start Maelstrom's nodes and send each its `init`, without a workload",
    async run({ world }) {
      const nodes = world.observed(cluster);
      await nodes.start();
      const { ids, members } = nodes.directory;
      return ids.map((id, index) => ({ id, host: members[index] }));
    },
  }),
  labCommand({
    usage:
      'workload maelstrom WORKLOAD [--time-limit TIME] [--rate N] [--concurrency N] [--timeout TIME] [--topology NAME] [--consistency-models MODELS] [--key-count N] [--max-txn-length N] [--max-writes-per-key N]',
    summary: "run one of Maelstrom's workloads against the nodes",
    example: 'workload maelstrom echo --time-limit 10s',
    rehearse: (args) => [args.read('WORKLOAD', FIELDS.workload()), paceOf(args), optionsOf(args, [])],
    run: runWorkload,
    format: (counts) => `operations  ${formatCounts(counts)}`,
  }),
  labCommand({
    usage: 'check maelstrom [--availability SHARE] [--recovery TIME] [--lenient]',
    summary: "make the workload's final reads, and judge its history",
    run: runCheck,
    format: formatResults,
    shortfall: ({ verdict, reason }) =>
      verdict === 'valid' ? undefined : `the verdict is ${verdict}: ${reason}`,
  }),
];

export const maelstrom: Feature = {
  name: 'maelstrom',
  settings: [MAELSTROM],
  protocols: [stations],
  booted: (node, world) => world.observed(cluster).booted(node),
  commands,
  dissectors: DISSECTORS,
};

// `compare FAMILY`: one workload on each algorithm, each in a fresh copy of the lab with the same seed.
import { formatWithTimes } from '../text/table.ts';
import {
  type LabCommand,
  labCommand,
  type LabContext,
  readWords,
  StepError,
  type StepResult,
} from './command.ts';
import { type Mapping, valueAt, withValue } from './document.ts';
import { listOf, oneOf } from './fields.ts';
import type { MessageSummary } from './messages.ts';
import type { World } from './world.ts';

/** One row of the table. */
export interface Trial {
  /** The row's first columns. */
  readonly labels: Mapping;
  /** Keys of the system's entry to replace; `undefined` removes one. */
  readonly settings: Mapping;
}

interface Workload {
  /** Steps that come after `wait converged`, and before messages are counted. */
  readonly warmUp?: readonly string[];
  /** The workload, and then its checks. */
  readonly steps: readonly string[];
}

interface Comparison<Row extends Trial = Trial> {
  /** The key under `systems`, which is also the word after `compare`. */
  readonly system: string;
  /** The app whose messages count; by default the system's name. */
  readonly program?: string;
  /** The rest of the usage, such as `[ALGORITHM...] [--entries N]`. */
  readonly options: string;
  readonly summary: string;
  trials(context: LabContext): Row[];
  workload(context: LabContext, trial: Row): Workload;
  /** The columns after the labels, `messages` and `bytes`, from the first result of each of the `steps`. */
  columns(results: unknown[], messages: MessageSummary, trial: Row): Mapping;
}

/**
 * A trial for each of the `ALGORITHM...` named. With none named: for each that there is, and for the user's
 * own `program` if the system has one.
 */
export function eachAlgorithm(
  { world, args }: LabContext,
  system: string,
  algorithms: readonly string[],
  key = 'algorithm',
): Trial[] {
  const named = readWords(listOf(oneOf(algorithms)), args.list('ALGORITHM'));
  const trials = (named.length > 0 ? named : algorithms).map((name) => ({
    labels: { [key]: name },
    settings: { [key]: name, program: undefined },
  }));
  const own = valueAt(world.plan.document, ['systems', system, 'program']);
  return own === undefined || named.length > 0
    ? trials
    : [...trials, { labels: { [key]: own }, settings: {} }];
}

/** The options among `names` that the user gave, as words for the workload's step. */
export function passedOn({ args }: LabContext, ...names: string[]): string {
  return names.flatMap((name) => args.list(name).map((value) => `${name} "${value}"`)).join(' ');
}

/** The columns `kept` and `broken`, from whether each property held. */
export function propertyColumns(held: Readonly<Record<string, boolean>>): {
  kept: string[];
  broken: string[];
} {
  const names = Object.keys(held);
  return { kept: names.filter((name) => held[name]), broken: names.filter((name) => !held[name]) };
}

function documentFor({ plan }: World, system: string, { settings }: Trial): Mapping {
  return Object.entries(settings).reduce(
    (document, [key, value]) => withValue(document, ['systems', system, key], value),
    plan.document,
  );
}

/** Runs one row's steps in a fresh lab. A step that cannot run at all fails the comparison. */
export async function runExperiment(
  world: World,
  document: Mapping,
  lines: readonly string[],
  label: string,
): Promise<StepResult[]> {
  const results = await world.experiment(document, lines);
  // A check that falls short still has a result, and that belongs in the table.
  const failed = results.find(({ ok, result }) => !ok && (result ?? undefined) === undefined);
  if (failed) throw new StepError(`${label}: ${failed.command}: ${failed.error}`);
  return results;
}

async function runTrial<Row extends Trial>(
  context: LabContext,
  comparison: Comparison<Row>,
  trial: Row,
): Promise<Mapping> {
  const { world, args } = context;
  const { system, program = system } = comparison;
  const { warmUp = [], steps } = comparison.workload(context, trial);
  const faults = args.list('--during').map((step) => `${step} &`);
  const count = `show messages ${program}`;
  const lines = ['wait converged', ...warmUp, 'clear messages', ...faults, ...steps, count];
  const label = Object.values(trial.labels).join(' ');
  const results = await runExperiment(world, documentFor(world, system, trial), lines, label);
  const resultOf = (step: string): unknown =>
    results.findLast(({ command }) => step.trim().endsWith(command))?.result;
  const summary = resultOf(count) as MessageSummary;
  const { messages, bytes } = summary;
  return { ...trial.labels, messages, bytes, ...comparison.columns(steps.map(resultOf), summary, trial) };
}

/** The `compare` command of a family. `--during STEP`, which may be repeated, injects the same faults in each. */
export function compareCommand<Row extends Trial>(comparison: Comparison<Row>): LabCommand<Mapping[]> {
  const { system, options, summary } = comparison;
  return labCommand({
    usage: `compare ${system} ${options} [--during STEP]`,
    summary,
    async run(context) {
      if (valueAt(context.world.plan.document, ['systems', system]) === undefined)
        throw new StepError(`the topology has no \`${system}\` under \`systems\``);
      const rows: Mapping[] = [];
      for (const trial of comparison.trials(context)) rows.push(await runTrial(context, comparison, trial));
      return rows;
    },
    format: (result) => formatWithTimes(result),
  });
}

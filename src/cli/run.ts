import type { Command } from 'commander';
import { hasStartup, type Plan, type StepPlan } from '../feature/plan.ts';
import { Lab, type LabOptions, loadOptions } from '../lab/lab.ts';
import { skippedLines, warningsOf } from '../lab/warnings.ts';
import { formatProblem, InputError, type Problem } from '../text/problem.ts';
import { counted } from '../text/words.ts';
import { loadPlan } from '../topology/load.ts';
import { readArgument } from '../topology/yaml/script.ts';
import { captureTo } from './capture.ts';
import {
  ALLOW_NATIVE,
  collect,
  featuresFor,
  FILE_HELP,
  seedsOption,
  PCAP,
  SEED,
  readShard,
  type Shard,
} from './options.ts';
import {
  EXIT,
  formatFailure,
  formatResult,
  print,
  printError,
  printJson,
  printProblems,
  styled,
} from './output.ts';
import { Progress } from './progress.ts';
import { runSeeds } from './seeds.ts';

/** For a lab that has no script, as Kathará's have not. */
const FIRST_LOOK: readonly StepPlan[] = [{ line: 'wait converged' }, { line: 'show topology' }];

interface RunOptions {
  command?: string[];
  json?: boolean;
  seed?: number;
  stats?: boolean;
  pcap?: string;
  html?: string;
  seeds?: number;
  shard?: Shard;
  save?: string;
  force?: boolean;
  allowNative?: boolean;
}

/** The steps given with -c, checked as a script's would be; or else the script. */
export function stepsOf(plan: Plan, lines: readonly string[] | undefined): readonly StepPlan[] {
  if (!lines) return plan.script;
  const { checkStep } = loadOptions();
  const nodes = new Set(plan.nodes.keys());
  const steps = lines.map(readArgument);
  const problems = steps.flatMap((step): Problem[] => {
    const fault = checkStep(step, nodes);
    return fault === undefined ? [] : [{ severity: 'error', message: `-c '${step.line}': ${fault}` }];
  });
  if (problems.length > 0) throw new InputError(problems);
  return steps;
}

function printStats(lab: Lab, wallSeconds: number, json: boolean): void {
  const { events, frames, virtualSeconds } = lab.stats;
  if (json) return printJson({ stats: { events, frames, virtualSeconds, wallSeconds } });
  const times = `${virtualSeconds.toFixed(3)} virtual seconds in ${wallSeconds.toFixed(3)} s`;
  print(`${counted(events, 'event')}, ${counted(frames, 'frame')}, ${times}`);
}

/** What a startup skips or gets wrong shows only once it has run, which is by the end of the first step. */
function warnerOf({ world }: Lab): { once(): void; ofLaterSkips(): void } {
  const printed = new Set(world.plan.warnings.map(formatProblem));
  const printNew = (problems: readonly Problem[]): void => {
    printProblems(problems.filter((problem) => !printed.has(formatProblem(problem))));
    for (const problem of problems) printed.add(formatProblem(problem));
  };
  let isDue = hasStartup(world.plan);
  return {
    once() {
      if (isDue) printNew(warningsOf(world));
      isDue = false;
    },
    ofLaterSkips: () => printNew(skippedLines(world)),
  };
}

async function runOnce(plan: Plan, steps: readonly StepPlan[], options: RunOptions): Promise<number> {
  const { json = false, seed, pcap, html, force } = options;
  const started = performance.now();
  const features = await featuresFor(options);
  const labOptions: LabOptions = { seed, features, watch: (world) => pcap && captureTo(pcap, world, force) };
  const page =
    html === undefined
      ? undefined
      : (await import('./page-file.ts')).recordPage(html, plan, labOptions, force);
  const lab = page?.lab ?? new Lab(plan, labOptions);
  if (pcap) process.once('SIGTERM', () => process.exit(EXIT.terminated));
  const progress = new Progress(
    () => `${lab.stats.virtualSeconds.toFixed(1)} virtual seconds, ${lab.stats.frames} frames`,
  );
  const warn = warnerOf(lab);
  let failed = 0;
  lab.onResult((result) => {
    progress.clear();
    warn.once();
    if (!result.ok) failed++;
    if (json) printJson(result);
    else print(formatResult(result));
  });
  lab.onFailure((failure) => {
    progress.clear();
    const { time, node, message } = failure;
    if (json) printJson({ time, node, command: null, ok: false, result: null, error: message });
    else print(formatFailure(failure));
  });
  await lab.runScript(steps);
  progress.stop();
  warn.once();
  warn.ofLaterSkips();
  failed += lab.failures.length;
  if (failed > 0 && !json) print(styled('red', counted(failed, 'failure')));
  if (options.stats) printStats(lab, (performance.now() - started) / 1000, json);
  await page?.write();
  return failed > 0 ? EXIT.fellShort : EXIT.ok;
}

function run(file: string, options: RunOptions): Promise<number> {
  const { command: lines, json = false, seeds: count, shard, save, force = false } = options;
  if (count === undefined && (shard || save)) throw new InputError('--shard and --save go with --seeds');
  const plan = loadPlan(file, loadOptions());
  const given = stepsOf(plan, lines);
  const steps = given.length === 0 && hasStartup(plan) ? FIRST_LOOK : given;
  printProblems(plan.warnings);
  if (!lines && plan.script.length === 0)
    printError(`${plan.file} has no script. Give steps with -c, or try \`hoplab shell\`.`);
  if (count === undefined) return runOnce(plan, steps, options);
  return runSeeds({ file, lines, first: options.seed ?? plan.seed, count, shard, json, save, force });
}

/** A step that has lost its quotes arrives as several arguments. */
function refuseExcess(words: readonly string[], { command }: RunOptions): void {
  if (words.length === 0) return;
  if (!command)
    throw new InputError(`\`run\` takes one file, but \`${words[0]}\` follows it. Give each step with -c.`);
  throw new InputError("a step of several words needs quotes, as in -c 'alice: ping bob'");
}

export function addRun(program: Command): void {
  program
    .command('run')
    .description("run a topology's script")
    .argument('<file>', FILE_HELP)
    .option(
      '-c, --command <step>',
      'a step, in quotes, to run instead of the script; may be repeated',
      collect,
    )
    .option('--json', 'print a line of JSON for each step and node')
    .option(...SEED)
    .option('--stats', 'end with the counts of events and frames, and the time taken')
    .option(...PCAP)
    .option('--html <file>', 'write the run as one page, which replays it in a browser')
    .option(...ALLOW_NATIVE)
    .addOption(seedsOption(['pcap', 'html', 'stats', 'allowNative']))
    .option('--shard <i/n>', 'with --seeds: run only this part of them', readShard)
    .option('--save <folder>', 'with --seeds: write a topology that replays each failure')
    .option('--force', 'let --pcap, --html or --save replace files that are there')
    .allowExcessArguments()
    .action(async (file: string, options: RunOptions, { args }: Command) => {
      refuseExcess(args.slice(1), options);
      process.exitCode = await run(file, options);
    });
}

import type { Command } from 'commander';
import type { Plan, StepPlan } from '../feature/plan.ts';
import { Lab, loadOptions } from '../lab/lab.ts';
import { InputError, type Problem } from '../text/problem.ts';
import { counted } from '../text/words.ts';
import { loadPlan } from '../topology/load.ts';
import { collect, FILE_HELP, readSeed } from './options.ts';
import { EXIT, formatFailure, formatResult, print, printError, printJson, styled } from './output.ts';
import { Progress } from './progress.ts';

export interface RunOptions {
  command?: string[];
  json?: boolean;
  seed?: number;
  stats?: boolean;
}

/** The steps given with -c, checked as a script's would be; or else the script. */
function stepsOf(plan: Plan, lines: readonly string[] | undefined): readonly StepPlan[] {
  if (!lines) return plan.script;
  const { checkStep } = loadOptions();
  const nodes = new Set(plan.nodes.keys());
  const problems = lines.flatMap((line): Problem[] => {
    const fault = checkStep({ line }, nodes);
    return fault === undefined ? [] : [{ severity: 'error', message: `-c '${line}': ${fault}` }];
  });
  if (problems.length > 0) throw new InputError(problems);
  return lines.map((line) => ({ line }));
}

function printStats(lab: Lab, wallSeconds: number, json: boolean): void {
  const { events, frames, virtualSeconds } = lab.stats;
  if (json) return printJson({ stats: { events, frames, virtualSeconds, wallSeconds } });
  const times = `${virtualSeconds.toFixed(3)} virtual seconds in ${wallSeconds.toFixed(3)} s`;
  print(`${counted(events, 'event')}, ${counted(frames, 'frame')}, ${times}`);
}

async function runOnce(plan: Plan, steps: readonly StepPlan[], options: RunOptions): Promise<number> {
  const { json = false } = options;
  const started = performance.now();
  const lab = new Lab(plan, { seed: options.seed });
  const progress = new Progress(
    () => `${lab.stats.virtualSeconds.toFixed(1)} virtual seconds, ${lab.stats.frames} frames`,
  );
  let failed = 0;
  lab.onResult((result) => {
    progress.clear();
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
  failed += lab.failures.length;
  if (failed > 0 && !json) print(styled('red', counted(failed, 'failure')));
  if (options.stats) printStats(lab, (performance.now() - started) / 1000, json);
  return failed > 0 ? EXIT.fellShort : EXIT.ok;
}

export function addRun(program: Command): void {
  program
    .command('run')
    .description("run a topology's script")
    .argument('<file>', FILE_HELP)
    .option('-c, --command <step>', 'a step to run instead of the script; may be repeated', collect)
    .option('--json', 'print a line of JSON for each step and node')
    .option('--seed <n>', "take the place of the file's seed", readSeed)
    .option('--stats', 'end with the counts of events and frames, and the time taken')
    .action(async (file: string, options: RunOptions) => {
      const plan = loadPlan(file, loadOptions());
      const steps = stepsOf(plan, options.command);
      if (steps.length === 0)
        printError(`${plan.file} has no script; give steps with -c, or try \`hoplab shell\``);
      process.exitCode = await runOnce(plan, steps, options);
    });
}

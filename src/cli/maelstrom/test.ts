import { formatResults } from '../../apps/maelstrom/run/report.ts';
import type { Results } from '../../apps/maelstrom/run/results.ts';
import { isNative } from '../../apps/maelstrom/system.ts';
import type { Plan } from '../../feature/plan.ts';
import type { World } from '../../feature/world.ts';
import { Lab, loadOptions } from '../../lab/lab.ts';
import { nativePrograms } from '../../serve/child.ts';
import { printable } from '../../text/printable.ts';
import { InputError } from '../../text/problem.ts';
import { parsePlan } from '../../topology/load.ts';
import { toYaml } from '../../topology/running.ts';
import { captureTo } from '../capture.ts';
import { EXIT, EXIT_BY_VERDICT, print, printJson } from '../output.ts';
import { Progress } from '../progress.ts';
import { runSeeds } from '../seeds.ts';
import { keepLogs, printLogs } from './logs.ts';
import { prepareFolder, saveRun } from './save.ts';
import { nodesOf, type TestOptions, topologyOf } from './topology.ts';

/** No such file is read. The program is found from its folder, which is the current one. */
const FILE = 'maelstrom.yaml';

/** Runs the script up to its check. A step before that can fail only for bad input. */
async function resultsOf(lab: Lab): Promise<Results> {
  const { script } = lab.world.plan;
  for (const step of script.slice(0, -1)) {
    const failed = (await lab.run(step)).find(({ ok }) => !ok);
    if (failed) throw new InputError(failed.error!);
  }
  const [{ result }] = await lab.run(script.at(-1)!);
  return result as Results;
}

async function runTest(plan: Plan, seed: number, options: TestOptions): Promise<number> {
  const { pcap, save, html, force, json } = options;
  const pages = html === undefined && save === undefined ? undefined : await import('./page.ts');
  const pageFiles = pages?.pageFilesOf(options) ?? [];
  const watch = (world: World): unknown => pcap && captureTo(pcap, world, force);
  const lab = new Lab(plan, { seed, watch, features: [nativePrograms()] });
  const { world } = lab;
  const logs = save === undefined ? undefined : keepLogs(world, nodesOf(options));
  const progress = new Progress(
    () => `${lab.stats.virtualSeconds.toFixed(1)} seconds, ${lab.stats.frames} frames`,
  );
  printLogs(world, options);
  const writePages = pages?.watchForPage(lab, pageFiles, force);
  const results = await resultsOf(lab).finally(() => {
    progress.stop();
    lab.close();
  });
  if (json) printJson(results);
  else print(printable(formatResults(results)));
  if (logs) saveRun(save!, world, results, logs);
  writePages?.(results);
  return EXIT_BY_VERDICT[results.verdict];
}

/** Returns the exit status. */
export async function runTests(args: readonly string[], options: TestOptions): Promise<number> {
  const { seeds: count, shard, testCount = 1, save, json = false, force = false } = options;
  if (count === undefined && shard) throw new InputError('--shard goes with --seeds');
  const text = toYaml(topologyOf(args, options));
  const plan = parsePlan(text, FILE, loadOptions());
  if (count !== undefined) {
    if (isNative(plan))
      throw new InputError(
        '--seeds needs a node that runs in the sandbox. Repeat any other with --test-count.',
      );
    return runSeeds({
      file: FILE,
      text,
      lines: undefined,
      first: plan.seed,
      count,
      shard,
      json,
      save,
      force,
    });
  }
  if (save !== undefined) prepareFolder(save, force);
  process.once('SIGTERM', () => process.exit(EXIT.terminated));
  let status: number = EXIT.ok;
  for (let run = 0; run < testCount && status === EXIT.ok; run++) {
    if (run > 0 && !json) print('');
    status = await runTest(plan, plan.seed + run, options);
  }
  return status;
}

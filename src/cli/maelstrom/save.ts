// What `--save` leaves in its folder.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { toJson } from '../../apps/maelstrom/json.ts';
import { recordOf, type Results } from '../../apps/maelstrom/run/results.ts';
import { withValue } from '../../feature/document.ts';
import type { World } from '../../feature/world.ts';
import { relocated } from '../../lab/saved.ts';
import { makeFolder, writeNewFile } from '../../text/files.ts';
import { refusal } from '../../text/problem.ts';
import { toYaml } from '../../topology/running.ts';

const FILES = ['topology.yaml', 'results.json', 'history.jsonl', 'node-logs'];

/** Before the run, so that none is wasted. */
export function prepareFolder(folder: string, force = false): void {
  const taken = FILES.map((name) => join(folder, name)).find((file) => existsSync(file));
  if (taken !== undefined && !force)
    throw refusal(taken, 'the file exists. Choose another folder, or add --force.');
  makeFolder(folder);
}

export function saveRun(
  folder: string,
  world: World,
  results: Results,
  logs: ReadonlyMap<string, string[]>,
): void {
  const { plan, sim } = world;
  const [topology, summary, history, logFolder] = FILES.map((name) => join(folder, name));
  writeNewFile(
    topology,
    toYaml(withValue(relocated(plan.document, plan, topology), ['seed'], sim.seed)),
    true,
  );
  writeNewFile(summary, `${JSON.stringify(results, undefined, 2)}\n`, true);
  writeNewFile(
    history,
    recordOf(world)
      .history.map((operation) => `${toJson(operation)}\n`)
      .join(''),
    true,
  );
  makeFolder(logFolder);
  for (const [node, lines] of logs) writeNewFile(join(logFolder, `${node}.log`), lines.join(''), true);
}

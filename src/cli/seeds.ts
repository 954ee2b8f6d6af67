import { join } from 'node:path';
import type { SeedOutcome, SeedTask } from '../lab/chaos/worker.ts';
import { makeFolder, writeNewFile } from '../text/files.ts';
import { printable } from '../text/printable.ts';
import { indent } from '../text/table.ts';
import { counted } from '../text/words.ts';
import { toYaml } from '../topology/running.ts';
import { inShard, type Shard } from './options.ts';
import { EXIT, print, printJson, styled } from './output.ts';
import { onAllCores } from './pool.ts';
import { Progress } from './progress.ts';

interface Sweep {
  readonly file: string;
  /** The topology, if it is in no file. */
  readonly text?: string;
  readonly lines: readonly string[] | undefined;
  readonly first: number;
  readonly count: number;
  readonly shard: Shard | undefined;
  readonly json: boolean;
  /** A folder for a topology that replays each failure. */
  readonly save: string | undefined;
  readonly force: boolean;
}

function fileFor(seed: number, { save = '.' }: Sweep): string {
  return join(save, `seed-${seed}.yaml`);
}

function* tasksOf(sweep: Sweep): Generator<SeedTask> {
  const { file, text, lines, first, count, shard } = sweep;
  for (let index = 0; index < count; index++) {
    if (inShard(index, shard))
      yield { file, text, lines, seed: first + index, saveAs: fileFor(first + index, sweep) };
  }
}

function report({ seed, ok, error, script, topology }: SeedOutcome, sweep: Sweep): void {
  if (sweep.json) printJson({ seed, ok, error, script });
  if (ok) return;
  if (sweep.save !== undefined) writeNewFile(fileFor(seed, sweep), topology!, sweep.force);
  if (sweep.json) return;
  print(styled('red', printable(`seed ${seed} FAILED: ${error}`)));
  const replay = sweep.save === undefined ? 'These keys replay it' : `${fileFor(seed, sweep)} replays it`;
  print(indent(printable(`# ${replay}:\n${toYaml({ seed, script })}`)));
}

/** Runs the script once for each seed, and shrinks the failures. Returns the exit status. */
export async function runSeeds(sweep: Sweep): Promise<number> {
  if (sweep.save !== undefined) makeFolder(sweep.save);
  let done = 0;
  let failed = 0;
  const progress = new Progress(() => `${counted(done, 'seed')} run, ${failed} failed`);
  for await (const outcome of onAllCores<SeedTask, SeedOutcome>('seed-worker', tasksOf(sweep))) {
    done++;
    if (!outcome.ok) failed++;
    if (sweep.json || !outcome.ok) progress.clear();
    report(outcome, sweep);
  }
  progress.stop();
  if (!sweep.json) print(`${counted(done, 'seed')}: ${done - failed} passed, ${failed} failed`);
  return failed > 0 ? EXIT.fellShort : EXIT.ok;
}

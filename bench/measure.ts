import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { packagePath } from '../src/text/package.ts';

/** A benchmark: rows for a table. */
export type Bench = () => object[] | Promise<object[]>;

export interface Measured {
  readonly stdout: string;
  readonly wallSeconds: number;
}

export interface MeasuredHoplab extends Measured {
  readonly cpuSeconds: number;
  readonly peakMiB: number;
}

/** One line of `run --json`. */
export interface ResultLine {
  readonly time: number;
  readonly node: string | null;
  readonly command: string;
  readonly result: unknown;
}

export interface MeasuredRun extends MeasuredHoplab {
  readonly lines: readonly ResultLine[];
  readonly frames: number;
  readonly events: number;
  /** Without starting Node and loading the file. */
  readonly runSeconds: number;
}

const scratch = mkdtempSync(join(tmpdir(), 'hoplab-bench-'));
process.once('exit', () => rmSync(scratch, { recursive: true, force: true }));

/** A path in a folder that lasts as long as the benchmarks; with `content`, the file is written. */
export function scratchFile(name: string, content?: string): string {
  const file = join(scratch, name);
  if (content !== undefined) writeFileSync(file, content);
  return file;
}

/** The run whose figure lies in the middle. */
export function median<Run>(runs: readonly Run[], figureOf: (run: Run) => number): Run {
  return runs.toSorted((a, b) => figureOf(a) - figureOf(b))[runs.length >> 1];
}

/** Times a whole process, and throws if it fails. */
export function timeProcess(
  command: string,
  args: readonly string[],
  expectedStatus = 0,
): Measured & { stderr: string } {
  const started = performance.now();
  const { status, stdout, stderr, error } = spawnSync(command, args, {
    encoding: 'utf8',
    maxBuffer: 2 ** 29,
  });
  const wallSeconds = (performance.now() - started) / 1000;
  if (status !== expectedStatus)
    throw error ?? new Error(`${args.join(' ')} exited with ${status}: ${stderr}${stdout.slice(-2000)}`);
  return { stdout, stderr, wallSeconds };
}

const REPORT_USAGE = "process.on('exit', () => console.error(JSON.stringify(process.resourceUsage())));";

let isWarm = false;

/** Times the ordinary command line, as a whole process. */
export function timeHoplab(args: readonly string[], expectedStatus = 0): MeasuredHoplab {
  const node = ['--require', scratchFile('usage.cjs', REPORT_USAGE), packagePath('bin/hoplab.js')];
  // Only a user's very first run compiles the bundle, and these options make this one a first.
  if (!isWarm) timeProcess(process.execPath, [...node, 'run', 'hello']);
  isWarm = true;
  const { stdout, stderr, wallSeconds } = timeProcess(process.execPath, [...node, ...args], expectedStatus);
  const usage = JSON.parse(stderr.trim().split('\n').at(-1)!) as NodeJS.ResourceUsage;
  const cpuSeconds = (usage.userCPUTime + usage.systemCPUTime) / 1e6;
  return { stdout, wallSeconds, cpuSeconds, peakMiB: Math.round(usage.maxRSS / 1024) };
}

/** Times `hoplab run` on a topology, given as YAML text or as an object. Steps replace its script. */
export function timeRun(topology: string | object, steps: readonly string[] = []): MeasuredRun {
  const file = scratchFile(
    'topology.yaml',
    typeof topology === 'string' ? topology : JSON.stringify(topology),
  );
  const measured = timeHoplab(['run', file, '--json', '--stats', ...steps.flatMap((step) => ['-c', step])]);
  const lines = measured.stdout
    .trim()
    .split('\n')
    .map((line): unknown => JSON.parse(line));
  const { stats } = lines.pop() as { stats: { frames: number; events: number; wallSeconds: number } };
  return {
    ...measured,
    lines: lines as ResultLine[],
    frames: stats.frames,
    events: stats.events,
    runSeconds: stats.wallSeconds,
  };
}

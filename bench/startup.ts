import { packagePath } from '../src/text/package.ts';
import { timeProcess } from './measure.ts';

const RUNS = 21;

function median(values: readonly number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1];
}

/** `hoplab run hello` beside a Node that does nothing, in alternation. */
export function bench(): object[] {
  const commands = [
    ['-e', '0'],
    [packagePath('bin/hoplab.js'), 'run', 'hello'],
  ];
  const runs = Array.from({ length: RUNS }, () =>
    commands.map((args) => timeProcess(process.execPath, args).wallSeconds),
  );
  const [node, hello] = commands.map((_, index) => 1000 * median(runs.map((run) => run[index])));
  return [{ nodeMs: node, helloMs: hello, ratio: hello / node }];
}

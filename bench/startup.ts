import { packagePath } from '../src/text/package.ts';
import { median, timeProcess } from './measure.ts';

const RUNS = 21;

/** `hoplab run hello` beside a Node that does nothing, in alternation. */
export function bench(): object[] {
  const commands = [
    ['-e', '0'],
    [packagePath('bin/hoplab.js'), 'run', 'hello'],
  ];
  const runs = Array.from({ length: RUNS }, () =>
    commands.map((args) => timeProcess(process.execPath, args).wallSeconds),
  );
  const [node, hello] = commands.map((_, index) => 1000 * median(runs, (run) => run[index])[index]);
  return [{ nodeMs: node, helloMs: hello, ratio: hello / node }];
}

// The command line's registry. Each subcommand has a file; what only it needs, it loads with `await import`.
import { Command } from 'commander';
import { VERSION } from '../text/version.ts';
import { addRun } from './run.ts';

// oxfmt-ignore
const SUBCOMMANDS: readonly ((program: Command) => void)[] = [
  addRun,
];

export function createProgram(): Command {
  const program = new Command('hoplab')
    .description('A packet-level network emulation lab, on virtual time.')
    .version(VERSION)
    .showHelpAfterError('(add --help for the usage)')
    .exitOverride();
  for (const add of SUBCOMMANDS) add(program);
  return program;
}

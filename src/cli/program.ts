// The command line's registry. Each subcommand has a file; what only it needs, it loads with `await import`.
import { Command } from 'commander';
import { withHyphens } from '../text/typography.ts';
import { VERSION } from '../text/version.ts';
import { addCheck } from './check.ts';
import { addDash, hasTerminal } from './dash.ts';
import { addExport } from './export.ts';
import { addGenerate } from './generate.ts';
import { addGrade } from './grade.ts';
import { addInit } from './init.ts';
import { addLabs } from './labs.ts';
import { addImport } from './import.ts';
import { addDecode } from './decode.ts';
import { addMaelstrom } from './maelstrom.ts';
import { addRun } from './run.ts';
import { addSchema } from './schema.ts';
import { addTopologies } from './topologies.ts';
import { addValidate } from './validate.ts';
import { addServe } from './serve.ts';
import { addShell } from './shell.ts';

// oxfmt-ignore
const SUBCOMMANDS: readonly ((program: Command) => void)[] = [
  addRun,
  addValidate,
  addSchema,
  addCheck,
  addImport,
  addGenerate,
  addExport,
  addDash,
  addShell,
  addServe,
  addDecode,
  addTopologies,
  addLabs,
  addInit,
  addGrade,
  addMaelstrom,
];

const FIRST_STEPS = `
To begin:
  hoplab run hello -c "alice: ping bob"   run one step on a bundled topology
  hoplab run hello -c help                list the topics of the steps
  hoplab run hello -c "help ospf"         list the steps of one topic`;

/**
 * The arguments, with hyphens in place of the dashes of options that were pasted from a handout. On a terminal, none
 * at all means `dash`.
 */
export function argumentsFor(program: Command, words: readonly string[]): string[] {
  if (words.length === 0 && hasTerminal()) return ['dash'];
  const command = program.commands.find((each) => each.name() === words[0]) ?? program;
  const { options } = command.commands.find((each) => each.name() === words[1]) ?? command;
  const names = new Set(['--help', ...options.flatMap(({ short, long }) => [short, long])]);
  return words.map((word) => withHyphens(word, (option) => names.has(option.split('=')[0])));
}

export function createProgram(): Command {
  const program = new Command('hoplab')
    .description('A packet-level network emulation lab, on virtual time.')
    .version(VERSION)
    .addHelpText('after', FIRST_STEPS)
    .showHelpAfterError('(add --help for the usage)')
    .exitOverride();
  for (const add of SUBCOMMANDS) add(program);
  return program;
}

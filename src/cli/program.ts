// The command line's registry. Each subcommand has a file; what only it needs, it loads with `await import`.
import { Command } from 'commander';
import { VERSION } from '../text/version.ts';
import { addCheck } from './check.ts';
import { addDash } from './dash.ts';
import { addExport } from './export.ts';
import { addGenerate } from './generate.ts';
import { addGrade } from './grade.ts';
import { addInit } from './init.ts';
import { addLabs } from './labs.ts';
import { addImport } from './import.ts';
import { addDecode } from './decode.ts';
import { addRun } from './run.ts';
import { addSchema } from './schema.ts';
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
  addLabs,
  addInit,
  addGrade,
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

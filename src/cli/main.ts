import { CommanderError } from 'commander';
import { LimitError } from '../sim/simulator.ts';
import { describeFileError, isFileError } from '../text/files.ts';
import { InputError } from '../text/problem.ts';
import { EXIT, printError, printProblems } from './output.ts';
import { argumentsFor, createProgram } from './program.ts';
import { guardOutput } from './streams.ts';

/** The others, such as `check`, never yield to Node's loop, so a listener would make them deaf to Ctrl-C. */
const TAKE_TURNS = new Set(['run', 'shell', 'dash', 'serve', 'grade', 'test']);

/** Bad input and a full disk are the user's to mend; anything else is a fault in hoplab, and keeps its stack trace. */
function exitCodeOf(error: unknown): number {
  if (error instanceof CommanderError) return error.exitCode === 0 ? EXIT.ok : EXIT.badInput;
  if (error instanceof InputError) printProblems(error.problems);
  else if (error instanceof LimitError) printError(`the run was stopped: ${error.message}`);
  else if (isFileError(error)) printError(`${error.path ?? error.syscall}: ${describeFileError(error)}`);
  else throw error;
  return EXIT.badInput;
}

guardOutput();
const program = createProgram();
program
  .hook('preAction', (_, command) => {
    // Exiting, rather than dying of the signal, lets `exit` listeners finish their files.
    if (TAKE_TURNS.has(command.name())) process.on('SIGINT', () => process.exit(EXIT.interrupted));
  })
  .parseAsync(argumentsFor(program, process.argv.slice(2)), { from: 'user' })
  .catch((error: unknown) => {
    process.exitCode = exitCodeOf(error);
  });

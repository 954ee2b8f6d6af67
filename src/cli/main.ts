import { CommanderError } from 'commander';
import { LimitError } from '../sim/simulator.ts';
import { InputError } from '../text/problem.ts';
import { EXIT, printError, printProblems } from './output.ts';
import { createProgram } from './program.ts';

/** The others, such as `check`, never yield to Node's loop, so a listener would make them deaf to Ctrl-C. */
const TAKE_TURNS = new Set(['run', 'shell', 'dash', 'serve', 'grade']);

/** An InputError is the user's to mend; anything else is a fault in hoplab, and keeps its stack trace. */
function exitCodeOf(error: unknown): number {
  if (error instanceof CommanderError) return error.exitCode === 0 ? EXIT.ok : EXIT.badInput;
  if (error instanceof InputError) printProblems(error.problems);
  else if (error instanceof LimitError) printError(`the run was stopped: ${error.message}`);
  else throw error;
  return EXIT.badInput;
}

// A reader that has seen enough, such as `head`, is no error.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') throw error;
  process.exit();
});

createProgram()
  .hook('preAction', (_, command) => {
    // Exiting, rather than dying of the signal, lets `exit` listeners finish their files.
    if (TAKE_TURNS.has(command.name())) process.on('SIGINT', () => process.exit(EXIT.interrupted));
  })
  .parseAsync()
  .catch((error: unknown) => {
    process.exitCode = exitCodeOf(error);
  });

import { type Command, Option } from 'commander';
import { integer } from '../feature/fields.ts';
import { isFileError } from '../text/files.ts';
import { InputError } from '../text/problem.ts';
import { collect, LAB_HELP, readBy, readShard } from './options.ts';
import { EXIT, printError } from './output.ts';
import type { GradeOptions } from './grade/run.ts';

/** A backstop far above what the counted budgets allow. */
const DEFAULT_TIMEOUT_SECONDS = 300;
const DEFAULT_MEMORY_MEBIBYTES = 1024;
const ONE_RUN_ONLY = ['csv', 'junit', 'gradescope', 'feedback', 'gradebook', 'shard'];

/** Node's own status for a crash is 1, which here says that a student fell short. */
function statusOfCrash(error: unknown): number {
  if (error instanceof InputError || isFileError(error)) throw error;
  printError(`the grader failed: ${error instanceof Error ? error.stack : String(error)}`);
  return EXIT.unknown;
}

export function addGrade(program: Command): void {
  program
    .command('grade')
    .description('mark your work on a lab, or a whole class')
    .argument('[lab]', `${LAB_HELP}; or a marking file of kathara-lab-checker; by default this folder's`)
    .argument(
      '[submissions...]',
      "folders, archives, or a course site's download; by default the folder with the lab's name, or this one",
    )
    .option('--only <check>', 'only this check or stage, explained in full; may be repeated', collect)
    .addOption(new Option('--watch', 'mark again whenever a file is saved').conflicts(ONE_RUN_ONLY))
    .option('--json', 'print a line of JSON for each submission')
    .option('--csv <file>', 'write a row for each submission')
    .option('--junit <file>', 'write JUnit XML')
    .option('--gradescope <file>', "write Gradescope's results.json, for one submission")
    .option('--feedback <folder>', 'write the full text for each submission')
    .option('--html <folder>', 'write pages that replay the first failed checks in a browser')
    .addOption(new Option('--gradebook <file>', "fill in the course site's exported sheet").conflicts('only'))
    .option('--column <heading>', 'which column of that sheet, if it has several')
    .option('--force', 'let those reports replace earlier files, and marks that the sheet has')
    .option('--private <file>', 'add the checks of this file')
    .option(
      '--wrapper <command>',
      'let programs run as real processes, each under this command that isolates it',
    )
    .option('--student <id>', "mark this student's variant, whatever student.txt says")
    .addOption(
      new Option('--ids-from-folders', "the same, with each folder's name as the ID").conflicts('student'),
    )
    .option('--shard <i/n>', 'mark only this part of the submissions', readShard)
    .option(
      '--timeout <seconds>',
      'the most real time for one submission',
      readBy(() => integer(1, 86_400)),
      DEFAULT_TIMEOUT_SECONDS,
    )
    .option(
      '--memory <mebibytes>',
      'the most memory for one submission',
      readBy(() => integer(64, 65_536)),
      DEFAULT_MEMORY_MEBIBYTES,
    )
    .addOption(
      new Option('--self-test', 'prove the lab by its solution, starter and wrong answers').conflicts([
        ...ONE_RUN_ONLY,
        'html',
        'watch',
        'only',
        'student',
      ]),
    )
    .action(async (lab: string | undefined, folders: string[], options: GradeOptions) => {
      const { grade } = await import('./grade/run.ts');
      process.exitCode = await grade(lab, folders, options).catch(statusOfCrash);
    });
}

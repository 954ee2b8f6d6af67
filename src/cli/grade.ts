import type { Command } from 'commander';
import { collect } from './options.ts';
import { EXIT, print, printJson, styled } from './output.ts';

interface GradeOptions {
  json?: boolean;
  only?: string[];
  selfTest?: boolean;
  student?: string;
  private?: string;
}

async function grade(lab: string, folders: string[], options: GradeOptions): Promise<number> {
  const { readLab } = await import('../grade/assignment.ts');
  const { findLab } = await import('../grade/catalogue.ts');
  const source = readLab(findLab(lab), options.private);
  if (options.selfTest) return (await import('./grade/self-test.ts')).runSelfTest(source, options.json);
  const { Marker } = await import('../grade/marking.ts');
  const { formatMark } = await import('../grade/reports/text.ts');
  const mark = await new Marker(source, options.only).mark({
    folder: folders[0] ?? '.',
    student: options.student,
  });
  if (options.json) printJson(mark);
  else print(formatMark(mark, options.only !== undefined, styled));
  return mark.score === mark.maxScore ? EXIT.ok : EXIT.fellShort;
}

export function addGrade(program: Command): void {
  program
    .command('grade')
    .description('mark your work on a lab, or a whole class')
    .argument('<lab>', "a lab's folder, or the name of a bundled one")
    .argument('[submissions...]', 'folders to mark; by default the one that you are in')
    .option('--only <check>', 'only this check or stage, explained in full; may be repeated', collect)
    .option('--json', 'print a line of JSON for each submission')
    .option('--student <id>', "mark this student's variant")
    .option('--private <file>', 'add the checks of this file')
    .option('--self-test', 'prove the lab by its solution, starter and wrong answers')
    .action(async (lab: string, folders: string[], options: GradeOptions) => {
      process.exitCode = await grade(lab, folders, options);
    });
}

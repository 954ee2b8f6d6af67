import { relative, resolve } from 'node:path';
import { type Command, Option } from 'commander';
import type { KitName } from '../grade/kits.ts';
import { packagePath } from '../text/package.ts';
import { printable } from '../text/printable.ts';
import { InputError } from '../text/problem.ts';
import { shellQuoted } from '../text/words.ts';
import { LAB_HELP } from './options.ts';
import { print } from './output.ts';

interface InitOptions {
  student?: string;
  for?: KitName;
  private?: string;
}

const NEXT_STEPS: Record<KitName, { next: string; ids: string }> = {
  gradescope: {
    next: 'Zip what is in it, not the folder itself, and upload that as the autograder.',
    ids: 'their email address on Gradescope',
  },
  github: {
    next: "Put each student's folder in submissions/, and push it all to a private repository.",
    ids: 'the name of their folder',
  },
};

async function init(lab: string, given: string | undefined, options: InitOptions): Promise<string> {
  const { assignmentOf } = await import('../grade/assignment.ts');
  const { readLab } = await import('../grade/source.ts');
  const { findLab, LAB_NOTE } = await import('../grade/catalogue.ts');
  const kit = options.for;
  if (options.private !== undefined && !kit) throw new InputError('--private goes with --for');
  const source = readLab(findLab(lab), options.private);
  const folder = given ?? (kit ? `${source.name}-${kit}` : source.name);
  if (kit) {
    // A lab with an error is refused here, not on the day that it marks.
    assignmentOf(source);
    (await import('../grade/kits.ts')).writeKit(kit, source, folder);
    const { next, ids } = NEXT_STEPS[kit];
    const variants = `\nThis lab has variants: students must give \`hoplab init --student\` ${ids}.`;
    return `Wrote ${folder}. ${next}${source.draws.size > 0 ? variants : ''}`;
  }
  const { writeFolder } = await import('../grade/folders.ts');
  const { capturesOf, handoutOf } = await import('../grade/handout.ts');
  const files = new Map<string, string | Uint8Array>([
    ...handoutOf(source, options.student),
    ...(await capturesOf(source, options.student)),
  ]);
  const names = [...files.keys()].filter((name) => !name.startsWith('.')).sort();
  const labFromThere =
    source.folder === lab || lab.endsWith('.yaml') ? `./${relative(folder, resolve(source.folder))}` : lab;
  writeFolder(folder, new Map([...files, [LAB_NOTE, `${labFromThere}\n`]]));
  return [
    `Wrote ${names.join(', ')} in ${folder}. The task is in README.md. To have your work marked:`,
    `  cd ${shellQuoted(folder)}`,
    '  hoplab grade',
    `The manual is in ${packagePath('docs')}${files.has('tsconfig.json') ? '; distributed-systems/programs.md has all that a program may call' : ''}.`,
  ].join('\n');
}

export function addInit(program: Command): void {
  program
    .command('init')
    .description('start a lab: write its task and its starter, over nothing')
    .argument('<lab>', LAB_HELP)
    .argument('[folder]', "where to write it; by default a folder with the lab's name")
    .option('--student <id>', 'your ID, which picks your variant of the lab')
    .addOption(
      new Option('--for <service>', 'for instructors: write a set-up that marks the lab there')
        .choices(Object.keys(NEXT_STEPS))
        .conflicts('student'),
    )
    .option('--private <file>', 'with --for: add the checks of this file')
    .action(async (lab: string, folder: string | undefined, options: InitOptions) => {
      print(printable(await init(lab, folder, options)));
    });
}

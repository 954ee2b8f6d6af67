import { existsSync, readdirSync, statSync } from 'node:fs';
import { dirname, join, parse } from 'node:path';
import type { Command } from 'commander';
import { oneOf } from '../feature/fields.ts';
import type { Plan } from '../feature/plan.ts';
import { FEATURES } from '../lab/features.ts';
import { loadOptions } from '../lab/lab.ts';
import { afterStartup } from '../lab/trial-boot.ts';
import { makeFolder, writeNewFile } from '../text/files.ts';
import { printableLine } from '../text/printable.ts';
import { type Problem, refusal } from '../text/problem.ts';
import { loadPlan } from '../topology/load.ts';
import { FILE_HELP, readBy } from './options.ts';
import { printProblems } from './output.ts';

const FORMATS = ['mermaid', 'dot', 'svg', 'containerlab', 'kathara'] as const;

type Format = (typeof FORMATS)[number];

async function exported(plan: Plan, format: Format): Promise<{ text: string; warnings: Problem[] }> {
  if (format === 'containerlab')
    return (await import('../dialects/containerlab/export.ts')).toContainerlab(plan, FEATURES);
  const addressed = await afterStartup(plan);
  if (format === 'svg')
    return { text: (await import('../ui/html/figure.ts')).toSvg(addressed), warnings: [] };
  const { toDot, toMermaid } = await import('../topology/export/diagram.ts');
  return format === 'dot' ? { text: toDot(addressed), warnings: [] } : toMermaid(addressed);
}

async function writeKatharaLab(plan: Plan, folder: string): Promise<void> {
  if (existsSync(folder) && !(statSync(folder).isDirectory() && readdirSync(folder).length === 0))
    throw refusal(folder, 'something is there already. Choose a new folder with --out.');
  const { files, warnings } = (await import('../dialects/kathara/export.ts')).toKathara(plan, FEATURES);
  for (const [path, text] of files) {
    makeFolder(dirname(join(folder, path)));
    writeNewFile(join(folder, path), text);
  }
  printProblems(warnings);
  process.stdout.write(`${printableLine(`Wrote the lab to ${folder}`)}\n`);
}

export function addExport(program: Command): void {
  program
    .command('export')
    .description('print a topology as a diagram, or as a lab of real routers')
    .argument('<file>', FILE_HELP)
    .requiredOption(
      '--to <format>',
      FORMATS.join(', '),
      readBy(() => oneOf(FORMATS)),
    )
    .option('-o, --out <folder>', "for kathara: the new folder; by default the file's name with -kathara")
    .action(async (file: string, { to, out }: { to: Format; out?: string }) => {
      if (out !== undefined && to !== 'kathara')
        throw refusal(out, `--to ${to} prints its result. Send it to a file with >.`);
      const plan = loadPlan(file, loadOptions());
      if (to === 'kathara') return writeKatharaLab(plan, out ?? `${parse(file).name}-kathara`);
      const { text, warnings } = await exported(plan, to);
      process.stdout.write(text);
      printProblems(warnings);
    });
}

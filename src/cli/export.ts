import type { Command } from 'commander';
import { oneOf } from '../feature/fields.ts';
import { loadOptions } from '../lab/lab.ts';
import { loadPlan } from '../topology/load.ts';
import { FILE_HELP, readBy } from './options.ts';
import { printProblems } from './output.ts';

const FORMATS = ['mermaid', 'dot', 'containerlab'] as const;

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
    .action(async (file: string, { to }: { to: (typeof FORMATS)[number] }) => {
      const plan = loadPlan(file, loadOptions());
      if (to === 'containerlab') {
        const { toContainerlab } = await import('../topology/export/containerlab.ts');
        const { text, warnings } = toContainerlab(plan);
        process.stdout.write(text);
        return printProblems(warnings);
      }
      const { toDot, toMermaid } = await import('../topology/export/diagram.ts');
      process.stdout.write(to === 'dot' ? toDot(plan) : toMermaid(plan));
    });
}

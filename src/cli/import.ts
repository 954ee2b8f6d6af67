import type { Command } from 'commander';
import { printProblems } from './output.ts';

export function addImport(program: Command): void {
  program
    .command('import')
    .description('print a topology made from GraphML, GML or AS relationships')
    .argument('<file>', 'a graph, such as one of the Internet Topology Zoo, or a CAIDA as-rel file')
    .action(async (file: string) => {
      const { importFile } = await import('../topology/import/import.ts');
      const { toTopologyFile } = await import('../topology/generate/documents.ts');
      const { document, warnings } = importFile(file);
      process.stdout.write(toTopologyFile(document));
      printProblems(warnings);
    });
}

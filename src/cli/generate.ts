import type { Command } from 'commander';
import { readSeed } from './options.ts';

export function addGenerate(program: Command): void {
  program
    .command('generate')
    .description('print a topology of a given shape')
    .argument('<kind>', 'line, ring, grid, fat-tree or random (OSPF); internet (BGP)')
    .argument('<size>', "how many routers; a grid's rows and columns, as 4x8; a fat tree's ports on a switch")
    .option('--seed <n>', 'picks one of the random and internet graphs', readSeed, 1)
    .action(async (kind: string, size: string, options: { seed: number }) => {
      const { generate } = await import('../topology/generate/generate.ts');
      const { toTopologyFile } = await import('../topology/generate/documents.ts');
      process.stdout.write(toTopologyFile(generate(kind, size, options.seed)));
    });
}

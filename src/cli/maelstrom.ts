import { type Command, Option } from 'commander';
import { DEFAULTS, FIELDS } from '../apps/maelstrom/options.ts';
import { WORKLOADS } from '../apps/maelstrom/workloads/all.ts';
import { TOPOLOGY_NAMES } from '../apps/maelstrom/workloads/topologies.ts';
import { type Field, integer, listOf, oneOf, scalar, text } from '../feature/fields.ts';
import { NEMESIS_NAMES, type NemesisName } from '../lab/chaos/nemesis.ts';
import { SECOND } from '../sim/time.ts';
import { InputError } from '../text/problem.ts';
import type { TestOptions } from './maelstrom/topology.ts';
import { PCAP, readBy, readSeed, readShard, seedsOption } from './options.ts';

const MAX_NODES = 200;
const ONE_RUN_ONLY = ['pcap', 'html', 'testCount', 'logStderr', 'logNetSend', 'logNetRecv'];

function nemeses(): Field<NemesisName[]> {
  return text()
    .transform((written): unknown => written.trim().split(/\s*,\s*/))
    .pipe(listOf(oneOf(NEMESIS_NAMES)));
}

function nodeIds(): Field<string[]> {
  return scalar(`up to ${MAX_NODES} IDs such as n1,n2,n3`, (written) => {
    const ids = written.trim().split(/\s*,\s*/);
    return ids.length <= MAX_NODES && ids.every((id) => /^n\d{1,6}$/.test(id)) ? ids : undefined;
  });
}

function option<Value>(
  flags: string,
  help: string,
  field: () => Field<Value>,
  usual?: Value,
  shown = usual as unknown,
): Option {
  return new Option(flags, help).argParser(readBy(field)).default(usual, String(shown));
}

function maelstromsOptions(): Option[] {
  const workloads = WORKLOADS.map(({ name }) => name).join(', ');
  const spreads = ['constant', 'uniform', 'exponential'];
  return [
    option('-w, --workload <name>', workloads, FIELDS.workload, DEFAULTS.workload),
    option('--node-count <n>', 'run n0, n1 and so on; without it, n1 to n5', () => integer(1, MAX_NODES)),
    option('--nodes <ids>', "the nodes' IDs, joined by commas, unless --node-count is given", nodeIds),
    new Option('-n, --node <id>', "one node's ID; it may be repeated").argParser((id, earlier?: string[]) => [
      ...(earlier ?? []),
      ...readBy(nodeIds)(id),
    ]),
    option('--time-limit <seconds>', 'how long the workload lasts', FIELDS.seconds, DEFAULTS.timeLimit, 60),
    option('--rate <n>', 'operations a second, over all clients', FIELDS.rate, DEFAULTS.rate),
    option(
      '--concurrency <n>',
      'how many clients; 2n is two for each node',
      FIELDS.concurrency,
      DEFAULTS.concurrency,
    ),
    option('--latency <ms>', 'the mean delay between servers', FIELDS.latency, 0),
    option('--latency-dist <name>', spreads.join(', '), () => oneOf(spreads), 'constant'),
    option(
      '--topology <name>',
      `the neighbours for broadcast: ${TOPOLOGY_NAMES.join(', ')}`,
      FIELDS.topology,
      DEFAULTS.topology,
    ),
    option('--nemesis <faults>', `joined by commas: ${NEMESIS_NAMES.join(', ')}`, nemeses),
    option(
      '--nemesis-interval <seconds>',
      'the mean time between its moves',
      FIELDS.seconds,
      10 * SECOND,
      10,
    ),
    option(
      '--availability <share>',
      'the operations that must be ok: total, or from 0 to 1',
      FIELDS.availability,
    ),
    option('--consistency-models <models>', 'what transactions must keep to', FIELDS.consistencyModels, [
      ...DEFAULTS.consistencyModels,
    ]),
    option('--key-count <n>', 'how many keys transactions use at once', FIELDS.count),
    option('--max-txn-length <n>', 'the most steps in a transaction', FIELDS.count, DEFAULTS.maxTxnLength),
    option('--max-writes-per-key <n>', 'the most writes to one key', FIELDS.count, DEFAULTS.maxWritesPerKey),
    option('--test-count <n>', 'repeat with the next seeds, until one is not valid', FIELDS.count),
    new Option('--log-stderr', "print the nodes' standard error"),
    new Option('--log-net-send', 'print each message as it is sent'),
    new Option('--log-net-recv', 'print each message as it is received'),
  ];
}

export function addMaelstrom(program: Command): void {
  const maelstrom = program
    .command('maelstrom')
    .description("test a node that speaks Maelstrom's protocol, in any language");
  maelstrom
    .command('serve', { hidden: true })
    .allowUnknownOption()
    .allowExcessArguments()
    .action(() => {
      throw new InputError('there is no server. Add `--html results.html` to the test, and open that file.');
    });
  const test = maelstrom
    .command('test')
    .description('run a workload against copies of a node, and judge the history')
    .argument('[args...]', "the node's own arguments; write -- before them")
    .requiredOption(
      '--bin <file>',
      'the node: JavaScript or TypeScript for the sandbox, or any other program',
    );
  for (const each of maelstromsOptions()) test.addOption(each);
  test
    .option('--strict', 'also fail the faults that Maelstrom lets pass')
    .option('--native', 'run JavaScript as a real process too, in Node itself')
    .option('--json', 'print the results as a line of JSON')
    .option('--seed <n>', 'decides every random choice; 1 by default', readSeed)
    .addOption(seedsOption(ONE_RUN_ONLY))
    .option('--shard <i/n>', 'with --seeds: run only this part of them', readShard)
    .addOption(new Option(...PCAP).conflicts('testCount'))
    .option('--html <file>', 'write a page with the verdict, the plots and the message diagram')
    .option(
      '--save <folder>',
      "write the results and their page, the history, the nodes' logs and a topology that replays the run",
    )
    .option('--force', 'let files that are there be replaced')
    .action(async (args: string[], options: TestOptions) => {
      const { runTests } = await import('./maelstrom/test.ts');
      process.exitCode = await runTests(args, options);
    });
}

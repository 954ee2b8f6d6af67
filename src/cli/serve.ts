import { type Command, InvalidArgumentError } from 'commander';
import { Lab } from '../lab/lab.ts';
import { afterStartup } from '../lab/trial-boot.ts';
import type { Forward } from '../serve/forward.ts';
import type { Outside } from '../serve/outside.ts';
import type { RealTime } from '../serve/real-time.ts';
import { printableLine } from '../text/printable.ts';
import { captureTo } from './capture.ts';
import { collect, FILE_HELP, PCAP, SEED } from './options.ts';
import { formatFailure, formatResult, print, printJson, printProblems } from './output.ts';
import { standardInput } from './streams.ts';

const MAX_PORT = 65_535;

interface ServeFlags {
  forward?: Forward[];
  outside?: Outside[];
  from?: string;
  command?: string[];
  script?: boolean;
  console?: boolean;
  json?: boolean;
  seed?: number;
  pcap?: string;
  force?: boolean;
}

function readForward(text: string, earlier: Forward[] = []): Forward[] {
  const [, port, target, targetPort] = /^(\d+)=([^:]+):(\d+)$/.exec(text) ?? [];
  if (!(Number(port) <= MAX_PORT && Number(targetPort) >= 1 && Number(targetPort) <= MAX_PORT)) {
    throw new InvalidArgumentError('expected PORT=NODE:PORT, as in 8080=web:80');
  }
  return [...earlier, { port: Number(port), target: target.normalize(), targetPort: Number(targetPort) }];
}

function readOutside(text: string, earlier: Outside[] = []): Outside[] {
  const [, port, peer, segment, node] =
    /^(\d+)(?::([1-9]\d*))?=([^:]+)(?::([^:]+))?$/.exec(text.normalize()) ?? [];
  if (!(Number(port) <= MAX_PORT && Number(peer ?? 0) <= MAX_PORT)) {
    throw new InvalidArgumentError(
      'expected PORT[:PEER]=SEGMENT[:NODE], as in 5000=office or 5000:5001=r1-r2:r2',
    );
  }
  return [...earlier, { port: Number(port), peerPort: peer ? Number(peer) : undefined, segment, node }];
}

async function readSteps(time: RealTime): Promise<void> {
  const { createInterface } = await import('node:readline');
  createInterface({ input: standardInput() }).on('line', (line) => {
    if (line.trim() !== '') time.post(() => void time.lab.start(line));
  });
}

async function runServe(file: string, flags: ServeFlags): Promise<void> {
  const { serve } = await import('../serve/serve.ts');
  const { seed, pcap, force, json } = flags;
  const lab = Lab.load(file, { seed, watch: (world) => pcap && captureTo(pcap, world, force) });
  printProblems((await afterStartup(lab.world.plan)).warnings);
  lab.onFailure((failure) => (json ? printJson({ failure }) : print(formatFailure(failure))));
  const { time, forwards, outsides } = await serve(lab, {
    forwards: flags.forward,
    outsides: flags.outside,
    from: flags.from,
  });
  const lines = [
    ...forwards.map(
      ({ port, target, targetPort, from }) =>
        `127.0.0.1:${port} -> ${target}:${targetPort}, TCP and UDP, entering at ${from}`,
    ),
    ...outsides.map(
      ({ port, segment, node }) =>
        `127.0.0.1:${port} carries the frames of ${segment}${node ? `, in place of ${node}` : ''}`,
    ),
    `serving ${lab.world.plan.name} in real time; Ctrl-C stops`,
  ];
  if (json) printJson({ forwards, outsides });
  else print(lines.map(printableLine).join('\n'));
  lab.onResult((result) => (json ? printJson(result) : print(formatResult(result))));
  if (flags.command ?? flags.script) void lab.startScript(flags.command);
  if (flags.console) await readSteps(time);
  process.on('SIGTERM', () => process.exit());
  await time.run();
}

export function addServe(program: Command): void {
  program
    .command('serve')
    .description('run a topology in real time, with real ports on 127.0.0.1 that lead into it')
    .argument('<file>', FILE_HELP)
    .option('--forward <port=node:port>', 'forward a real TCP and UDP port; may be repeated', readForward)
    .option('--from <node>', 'the node at which forwarded traffic enters')
    .option(
      '--outside <port[:peer]=segment[:node]>',
      "carry a segment's frames over UDP; may be repeated",
      readOutside,
    )
    .option('-c, --command <step>', 'a step to run while it serves; may be repeated', collect)
    .option('--script', "run the file's script while it serves")
    .option('--console', 'read steps from standard input')
    .option('--json', 'print the ports, and each result, as a line of JSON')
    .option(...SEED)
    .option(...PCAP)
    .option('--force', 'let --pcap replace a file that hoplab did not write')
    .action(runServe);
}

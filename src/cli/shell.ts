import type { Command } from 'commander';
import { Lab } from '../lab/lab.ts';
import { afterStartup } from '../lab/trial-boot.ts';
import { LabPrompt } from '../lab/prompt.ts';
import { SECOND } from '../sim/time.ts';
import { printable, printableLine } from '../text/printable.ts';
import { counted } from '../text/words.ts';
import { captureTo } from './capture.ts';
import { ALLOW_NATIVE, featuresFor, FILE_HELP, PCAP, SEED } from './options.ts';
import { EXIT, formatAnswer, formatFailure, formatResult, print, printProblems } from './output.ts';
import { standardInput } from './streams.ts';

const HISTORY_LINES = 1000;

interface ShellOptions {
  seed?: number;
  pcap?: string;
  force?: boolean;
  allowNative?: boolean;
}

/** At a terminal, a step's answer stands under its prompt; from a pipe, each step is named as `run` does. */
function printResults(lab: Lab, interactive: boolean): void {
  lab.onResult((result, { line }) => {
    const underPrompt = interactive && !/^[^\s:]*[*?,][^\s:]*:|&\s*$/.test(line.trim());
    const text = underPrompt ? formatAnswer(result) : formatResult(result);
    if (text !== '') print(text);
    if (!result.ok && !interactive) process.exitCode = EXIT.fellShort;
  });
  lab.onFailure((failure) => {
    print(formatFailure(failure));
    if (!interactive) process.exitCode = EXIT.fellShort;
  });
}

async function runShell(file: string, options: ShellOptions): Promise<void> {
  const { seed, pcap, force } = options;
  const features = await featuresFor(options);
  const { createInterface } = await import('node:readline');
  const lab = Lab.load(file, { seed, features, watch: (world) => pcap && captureTo(pcap, world, force) });
  const { world } = lab;
  const { name, nodes, warnings } = await afterStartup(world.plan);
  const interactive = process.stdin.isTTY;
  const place = new LabPrompt(() => world);
  const input = createInterface({
    input: standardInput(),
    output: interactive ? process.stdout : undefined,
    historySize: HISTORY_LINES,
    completer: (line: string) => {
      const [words, unfinished] = place.complete(line);
      return [words.length === 1 ? [`${words[0]} `] : words, unfinished];
    },
  });
  let busy = false;
  const prompt = (): void => {
    input.setPrompt(printableLine(place.label ?? `${name} ${(world.sim.now / SECOND).toFixed(3)}s> `));
    if (interactive) input.prompt();
  };
  // Ctrl-C ends the running step, or else clears the line.
  input.on('SIGINT', () => {
    if (busy) return lab.interrupt();
    input.write(null, { ctrl: true, name: 'u' });
    place.cancel();
    prompt();
  });
  // As on a router, `?` answers at once and leaves the line as it was.
  process.stdin.on('keypress', (key: string | undefined) => {
    const help = key === '?' && !busy && input.line.endsWith('?') && place.help(input.line.slice(0, -1));
    if (!help) return;
    print(`\n${printable(help.trimEnd())}`);
    input.write(null, { name: 'backspace' });
  });

  printResults(lab, interactive);
  printProblems(warnings);
  if (interactive) {
    print(
      `${counted(nodes.size, 'node')}. \`help\` lists the commands, Tab completes them, a node's name enters it, and \`exit\` leaves.`,
    );
  }
  prompt();
  for await (const typed of input) {
    const { step, text, undo, quit } = place.read(typed);
    if (quit) break;
    if (text) print(printable(text.trimEnd()));
    busy = true;
    if (step !== undefined && (await lab.run(step)).some(({ ok }) => !ok)) undo?.();
    busy = false;
    prompt();
  }
  input.close();
  if (!interactive) await lab.runScript([]);
}

export function addShell(program: Command): void {
  program
    .command('shell')
    .description('type steps into a running topology')
    .argument('<file>', FILE_HELP)
    .option(...SEED)
    .option(...PCAP)
    .option('--force', 'let --pcap replace a file that hoplab did not write')
    .option(...ALLOW_NATIVE)
    .action(runShell);
}

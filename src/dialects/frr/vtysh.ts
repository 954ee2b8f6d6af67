import { parseArgs } from 'node:util';
import { type Call, NotEmulated, Refused, type Utility } from '../../feature/utility.ts';
import { isStartingUp } from '../shell/startup.ts';
import { promptOf, vtyshDialogue } from './dialogue.ts';
import { integratedPath } from './files.ts';
import { loadFile } from './load.ts';
import { suiteOf } from './state.ts';
import { Terminal } from './terminal.ts';

const OPTIONS = {
  command: { type: 'string', short: 'c', multiple: true },
  eval: { type: 'string', short: 'e', multiple: true },
  inputfile: { type: 'string', short: 'f' },
  daemon: { type: 'string', short: 'd' },
  boot: { type: 'boolean', short: 'b' },
  echo: { type: 'boolean', short: 'E' },
  noerror: { type: 'boolean', short: 'n' },
  writeconfig: { type: 'boolean', short: 'w' },
  dryrun: { type: 'boolean', short: 'C' },
} as const;

/** Up to here each line takes effect by itself, so that `shutdown` and then `no shutdown` resets a session. */
const MOST_LINES_ONE_BY_ONE = 200;

type Options = ReturnType<typeof parseArgs<{ options: typeof OPTIONS }>>['values'];

function readOptions(args: readonly string[]): Options {
  try {
    return parseArgs({ args: [...args], options: OPTIONS, allowPositionals: true }).values;
  } catch (error) {
    throw new Refused(`vtysh: ${(error as Error).message.split('. ')[0]}`);
  }
}

/** Lines from `-c` end at the first that is refused. Those from a pipe go on, as if typed. */
async function runLines(
  call: Call,
  lines: readonly string[],
  options: Options,
  stops: boolean,
): Promise<number> {
  const { origin } = call;
  const terminal = new Terminal({ daemon: options.daemon, isLong: lines.length > MOST_LINES_ONE_BY_ONE });
  let lacks = false;
  for (const line of lines) {
    if (!terminal.mode) break;
    if (options.echo) call.print(`${promptOf(call.node, terminal.mode, options.daemon)}${line}\n`);
    const fault = await terminal.run(line, origin, call);
    if (fault?.kind === 'refused' && stops) throw new Refused(fault.message);
    if (fault) call.skip({ origin, kind: fault.kind, message: fault.message, program: fault.program });
    lacks ||= fault?.kind === 'lacking';
  }
  call.node.settle();
  // A step fails for what hoplab lacks, while a script goes on as it would have after the real vtysh.
  return lacks && 'step' in origin ? 1 : 0;
}

async function runFile(call: Call, path: string, { daemon, noerror }: Options): Promise<number> {
  const file = call.readFile(path);
  if (!file)
    throw new Refused(`% Can't open configuration file ${path} due to 'No such file or directory'.`, 11);
  const { refused } = await loadFile(file, call, daemon);
  return refused && !noerror ? 2 : 0;
}

export const vtysh: Utility = {
  names: ['vtysh'],
  summary: "configure and inspect routing in FRR's language",
  example: "r1: vtysh -c 'show ip route'",
  // At the very start no startup has run yet, and it may be about to start FRR.
  converse: (node, _, args) =>
    args.length === 0 && (suiteOf(node).daemons.length > 0 || isStartingUp(node))
      ? vtyshDialogue(node)
      : undefined,
  run(call) {
    const options = readOptions(call.args);
    const { daemons, folder } = suiteOf(call.node);
    if (options.dryrun) throw new NotEmulated('`vtysh --dryrun`');
    if (daemons.length === 0)
      throw new Refused('Exiting: failed to connect to any daemons. `systemctl start frr` starts them.');
    if (options.boot || options.inputfile)
      return runFile(call, options.inputfile ?? integratedPath(folder), options);
    const commands = [
      ...(options.command ?? []),
      ...(options.eval ?? []),
      ...(options.writeconfig ? ['write'] : []),
    ];
    if (commands.length > 0)
      return runLines(call, commands.join('\n').split('\n'), options, !options.noerror);
    return runLines(call, call.input.trimEnd().split('\n'), { ...options, echo: true }, false);
  },
};

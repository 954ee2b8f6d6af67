// Finds what a command's name stands for, and runs it.
import { posix } from 'node:path';
import type { Feature } from '../../../feature/feature.ts';
import { type Exit, NotEmulated, Refused, type Skip, type Utility } from '../../../feature/utility.ts';
import { type Context, KILLED, statusOf, unlessKilled } from '../context.ts';
import { refuse } from '../failure.ts';
import { NodeFiles } from '../files.ts';
import { addProcess } from '../jobs.ts';
import { HARMLESS, HARMLESS_USE, LACKING } from './absent.ts';
import { BUILTINS, runFile } from './builtins.ts';
import { callOf, serviceNamed, utilitiesOf } from './call.ts';

const PROGRAM_FOLDER = /^(\/usr(\/local)?)?\/(s?bin|lib\/(frr|quagga))\/(?=[^/]+$)/;
const INIT_SCRIPT = /^\/etc\/init\.d\/([^/]+)$/;

/** Whether the shell knows the name, if only to say that it is not emulated. */
export function isProgram(name: string, features: readonly Feature[]): boolean {
  return utilitiesOf(features).has(name) || BUILTINS.has(name) || LACKING.has(name) || HARMLESS.has(name);
}

/** Runs a program as a process of its own, which `kill` and `timeout` can end. */
async function inProcess(
  words: readonly string[],
  outer: Context,
  begin: (own: Context) => Exit,
): Promise<number> {
  const context = { ...outer, scope: outer.scope.child() };
  try {
    const exit = begin(context);
    if (!(exit instanceof Promise)) return exit ?? 0;
    const ended = statusOf(unlessKilled(exit, context).then((status) => status ?? 0));
    const { kernel, step } = context.run;
    addProcess(kernel, {
      command: words.join(' '),
      scope: context.scope,
      typed: step !== undefined,
      isJob: false,
    });
    return await ended;
  } finally {
    context.scope.close();
  }
}

async function runUtility(utility: Utility, words: readonly string[], outer: Context): Promise<number> {
  const { run, origin, outputs } = outer;
  const staged = utility.onlyConfigures === true;
  if (!staged) run.node.settle();
  let complaint = '';
  let reported = run.step !== undefined;
  function complain(text: string): void {
    complaint ||= text;
    outputs[2](text);
  }
  function report(skip: Skip): void {
    reported = true;
    run.report(skip);
  }
  const known = run.node.obstacles;
  const context = { ...outer, outputs: { ...outputs, 2: complain }, run: { ...run, report } };
  const status = await inProcess(words, context, (own) =>
    utility.run(Object.assign(callOf(words, own, new NodeFiles(own), staged), { printNote: outputs[2] })),
  );
  const obstacle = run.node.obstacles.find((cause) => !known.includes(cause));
  if (obstacle && run.step) throw new Refused(obstacle);
  // A loop that waits for something expects its condition to fail at first.
  const isAwaited = outer.tested && outer.loops > 0;
  const hasFailed = status !== 0 && status !== KILLED.value;
  if (hasFailed && complaint !== '' && !reported && !isAwaited)
    run.report({ origin, kind: 'refused', message: complaint.trimEnd(), words });
  return status;
}

/** One of hoplab's own node commands, such as `iperf`. */
function runCommand(words: readonly string[], context: Context): Promise<number> {
  const { world, node } = context.run;
  node.settle();
  return inProcess(words, context, async ({ scope, origin, outputs }) => {
    const { text, error, status, unknownOption } = await world.runAsProgram(node, words, scope, origin);
    if (unknownOption) throw new NotEmulated(`\`${words[0]} ${unknownOption}\``);
    if (text !== '') outputs[1](`${text}\n`);
    return error === undefined ? status : refuse(`${words[0]}: ${error}`, status, context);
  });
}

/** Whether it is one of hoplab's own node commands. */
export function isCommand(name: string, features: readonly Feature[]): boolean {
  return features.some(({ commands = [] }) =>
    commands.some(({ on, usage }) => on === 'node' && usage.split(' ')[0] === name),
  );
}

/** Gives its exit status, or throws as a utility may. */
export async function runProgram([written, ...args]: readonly string[], context: Context): Promise<number> {
  const { run, origin } = context;
  const { features } = run.world;
  const files = new NodeFiles(context);
  const path = written.includes('/') ? files.resolve(written) : undefined;
  const service = INIT_SCRIPT.exec(path ?? '')?.[1];
  if (service && !files.read(written)) return runProgram(['service', service, ...args], context);
  const file = path && files.read(path);
  if (file) return runFile(file, args, context);
  const name = path?.replace(PROGRAM_FOLDER, '') ?? written;
  const builtin = BUILTINS.get(name);
  if (builtin) return (await builtin(args, context)) ?? 0;
  const utility = utilitiesOf(features).get(name);
  if (utility) return runUtility(utility, [name, ...args], context);
  if (HARMLESS.has(name) || HARMLESS_USE.test([name, ...args].join(' '))) {
    run.report({
      origin,
      kind: 'harmless',
      program: name,
      message: `\`${name}\` is left out, as it does not touch the network`,
    });
    return 0;
  }
  if (LACKING.has(posix.basename(name))) throw new NotEmulated(`\`${posix.basename(name)}\``);
  if (isCommand(name, features)) return runCommand([name, ...args], context);
  const own = ['/usr/local/bin', '/usr/bin', '/bin']
    .map((folder) => files.read(`${folder}/${name}`))
    .find(Boolean);
  if (own) return runFile(own, args, context);
  if (serviceNamed(name, features) || (path && name !== path))
    throw new NotEmulated(`running \`${written}\` by itself`);
  throw new Refused(`bash: ${written}: ${path ? 'No such file or directory' : 'command not found'}`, 127);
}

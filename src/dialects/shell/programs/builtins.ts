// The commands that act on the shell itself.
import type { CommandArgument } from 'unbash';
import type { NodeFile } from '../../../feature/tables/files.ts';
import { type Exit, NotEmulated, Refused } from '../../../feature/utility.ts';
import { type Context, Input, inSubshell, Jump, ShellState, statusOf, unlessKilled } from '../context.ts';
import { NodeFiles } from '../files.ts';
import { calculate, keyOf } from '../language/arithmetic.ts';
import { assign } from '../language/assign.ts';
import { test } from '../language/conditions.ts';
import { BLANKS, expandWords, separatorOf } from '../language/expand.ts';
import { Source } from '../language/source.ts';
import { NAME } from '../language/variables.ts';

type Builtin = (args: readonly string[], context: Context) => Exit;

const DECLARATIONS = ['export', 'local', 'declare', 'typeset', 'readonly'];
const OPTIONS: Readonly<Record<string, string>> = { e: 'errexit', u: 'nounset', x: 'xtrace', f: 'noglob' };

export function isDeclaration(name: string | undefined): name is string {
  return DECLARATIONS.includes(name!);
}

/** `export` and its kin, whose arguments may be assignments. */
export async function declare(
  command: string,
  args: readonly CommandArgument[],
  context: Context,
): Promise<number> {
  const { variables } = context.state;
  let flags = command === 'export' ? 'x' : '';
  function prepare(name: string): void {
    if (!NAME.test(name)) throw new Refused(`bash: ${command}: \`${name}': not a valid identifier`);
    if (command !== 'export' && command !== 'readonly' && !flags.includes('g')) variables.makeLocal(name);
    if (flags.includes('x')) variables.mark(name, { exported: true });
    if (flags.includes('A')) variables.mark(name, { associative: true });
  }
  for (const argument of args) {
    if (argument.type === 'Assignment') {
      await assign(argument, context, () => prepare(argument.name));
      continue;
    }
    for (const word of await expandWords([argument], context)) {
      const [name, value] = word.split(/=(.*)/s);
      if (word.startsWith('-')) flags += word;
      else prepare(name);
      if (value !== undefined) variables.set(name, value);
    }
  }
  return 0;
}

/** Takes options such as `-eu -o pipefail`, and gives the other arguments. */
function takeOptions(args: readonly string[], { options }: ShellState): string[] {
  const rest = [...args];
  while (/^[-+][a-zA-Z]+$/.test(rest[0] ?? '')) {
    const [sign, ...letters] = rest.shift()!;
    for (const letter of letters) {
      const name = letter === 'o' ? (rest.shift() ?? '') : (OPTIONS[letter] ?? letter);
      if (sign === '-') options.add(name);
      else options.delete(name);
    }
  }
  return rest;
}

function sourceOf(file: NodeFile): Source {
  return new Source(file.text, (line) => file.originOf(line));
}

function newShell({ state }: Context): ShellState {
  return Object.assign(new ShellState(), { variables: state.variables.environment(), folder: state.folder });
}

export function runFile(file: NodeFile, args: readonly string[], context: Context): Promise<number> {
  const [, program = 'sh', rest = ''] = /^#!\s*(?:\S*\/env +)?(\S+)(.*)/.exec(file.text) ?? [];
  if (!/(^|\/)(ba|da)?sh$/.test(program)) throw new NotEmulated(`${file.path}, a program for ${program},`);
  return bash([...(rest.match(/\S+/g) ?? []), file.path, ...args], context);
}

function bash(args: readonly string[], context: Context): Promise<number> {
  const state = newShell(context);
  const [first, ...rest] = takeOptions(args, state);
  const isText = state.options.delete('c');
  state.args = isText || first === undefined ? [rest[0] ?? 'bash', ...rest.slice(1)] : [first, ...rest];
  const source =
    isText || first === undefined
      ? new Source(first ?? context.input.readAll(), () => context.origin)
      : sourceOf(new NodeFiles(context).require(first, 'bash'));
  return statusOf(
    context.run.interpreter.script(source, { ...context, state, tested: false, loops: 0, mayReturn: false }),
  );
}

async function source([path = '', ...args]: readonly string[], context: Context): Promise<number> {
  const { state, run } = context;
  const outer = state.args;
  if (args.length > 0) state.args = [outer[0], ...args];
  try {
    return await run.interpreter.script(sourceOf(new NodeFiles(context).require(path, 'bash')), {
      ...context,
      mayReturn: true,
    });
  } catch (error) {
    if (error instanceof Jump && error.kind === 'return') return error.value;
    throw error;
  } finally {
    if (args.length > 0) state.args = outer;
  }
}

function read(args: readonly string[], { input, state: { variables } }: Context): number {
  const names = args.filter(
    (word, index) => !word.startsWith('-') && !/^-\w*[ptn]$/.test(args[index - 1] ?? ''),
  );
  const flags = args.filter((word) => word.startsWith('-')).join('');
  const line = input.readLine();
  const separators = variables.get('IFS') ?? BLANKS;
  let rest = line.replace(/\n$/, '');
  if (!flags.includes('r')) rest = rest.replace(/\\(.)/g, '$1');
  if (separators.includes(' ') && names.length > 0) rest = rest.trim();
  if (flags.includes('a') && names.length > 0) {
    variables.setList(names[0], rest === '' ? [] : rest.split(separatorOf(separators)));
  } else {
    for (const name of names.slice(0, -1)) {
      const gap = separatorOf(separators).exec(rest);
      variables.set(name, rest.slice(0, gap?.index));
      rest = gap ? rest.slice(gap.index + gap[0].length) : '';
    }
    variables.set(names.at(-1) ?? 'REPLY', rest);
  }
  return Number(!line.endsWith('\n'));
}

function cd([written]: readonly string[], context: Context): void {
  const { state } = context;
  const files = new NodeFiles(context);
  const path =
    (written === '-' ? state.variables.get('OLDPWD') : (written ?? state.variables.get('HOME'))) ?? '.';
  if (!files.isFolder(path))
    throw new Refused(
      `bash: cd: ${path}: ${files.read(path) ? 'Not a directory' : 'No such file or directory'}`,
    );
  state.variables.set('OLDPWD', state.folder);
  state.folder = files.resolve(path);
}

function set(args: readonly string[], { state }: Context): void {
  const rest = takeOptions(args, state);
  if (rest.length > 0) state.args = [state.args[0], ...rest.slice(rest[0] === '--' ? 1 : 0)];
}

function shift([count = '1']: readonly string[], { state }: Context): number {
  if (!(Number(count) >= 0 && Number(count) < state.args.length)) return 1;
  state.args = state.args.toSpliced(1, Number(count));
  return 0;
}

function unset(args: readonly string[], context: Context): void {
  const { state } = context;
  for (const word of args) {
    const [name, key] = word.split(/[[\]]/);
    if (args[0] === '-f') state.functions.delete(name);
    else if (key === undefined) state.variables.replace(name, undefined);
    else state.variables.unsetItem(name, keyOf(name, key, context));
  }
}

async function exec(args: readonly string[], context: Context): Promise<void> {
  if (args.length > 0) throw new Jump('exit', await context.run.interpreter.words(args, context));
  context.state.streams = { input: context.input, outputs: context.outputs };
}

async function wait(ids: readonly string[], context: Context): Promise<number> {
  const jobs = context.state.jobs.filter(({ id }) => ids.length === 0 || ids.includes(String(id)));
  const statuses = await unlessKilled(Promise.all(jobs.map(({ ended }) => ended)), context);
  return ids.length === 0 ? 0 : (statuses.at(-1) ?? 127);
}

/** One that runs the rest of its line. `valued` are the letters of its options that take a value. */
function wrapper(valued = ''): Builtin {
  return (args, outer) => {
    const context = inSubshell(outer);
    const { variables } = context.state;
    const rest = [...args];
    while (/^-|^\w+=/.test(rest[0] ?? '')) {
      const [name, value] = rest.shift()!.split(/=(.*)/s);
      if (!name.startsWith('-')) variables.setExported(name, value);
      else if (name.length === 2 && valued.includes(name[1])) rest.shift();
    }
    return rest.length > 0 ? statusOf(context.run.interpreter.words(rest, context)) : 0;
  };
}

function env(args: readonly string[], context: Context): Exit {
  if (args.length > 0) return wrapper('u')(args, context);
  for (const [name, { items }] of context.state.variables.environment().all)
    context.outputs[1](`${name}=${items.get('0') ?? ''}\n`);
}

function command(args: readonly string[], context: Context): Exit {
  const words = args[0] === '-v' ? ['which', ...args.slice(1)] : args;
  return words.length > 0 ? context.run.interpreter.words(words, context) : 0;
}

/** Every user is root. */
function su(args: readonly string[], context: Context): Exit {
  const at = args.findIndex((word) => /^(-l?c|--command)$/.test(word));
  return bash(at < 0 ? [] : ['-c', args[at + 1] ?? ''], context);
}

function jump(kind: Jump['kind']): Builtin {
  return ([value], { state, loops, mayReturn }) => {
    if (kind === 'return' && !mayReturn)
      throw new Refused("bash: return: can only `return' from a function or sourced script", 2);
    if (kind === 'exit' || kind === 'return') throw new Jump(kind, Number(value ?? state.status) & 255);
    if (loops === 0) throw new Refused(`bash: ${kind}: only meaningful in a loop`, 0);
    throw new Jump(kind, Math.min(loops, Number(value) || 1));
  };
}

function bracket(args: readonly string[], context: Context): number {
  if (args.at(-1) !== ']') throw new Refused("bash: [: missing `]'", 2);
  return Number(!test(args.slice(0, -1), context));
}

const nothing: Builtin = () => 0;

export const BUILTINS: ReadonlyMap<string, Builtin> = new Map(
  Object.entries<Builtin>({
    ':': nothing,
    '.': source,
    '[': bracket,
    bash,
    break: jump('break'),
    cd,
    command,
    continue: jump('continue'),
    dash: bash,
    disown: nothing,
    env,
    eval: (args, context) =>
      context.run.interpreter.script(new Source(args.join(' '), () => context.origin), context),
    exec,
    exit: jump('exit'),
    false: () => 1,
    let: (args, context) => Number(args.map((text) => calculate(text, context)).at(-1) === 0n),
    nice: wrapper('n'),
    nohup: (args, context) => wrapper()(args, { ...context, input: new Input() }),
    pwd: (_, { state, outputs }) => outputs[1](`${state.folder}\n`),
    read,
    return: jump('return'),
    set,
    setsid: wrapper(),
    sh: bash,
    shift,
    source,
    stdbuf: wrapper('ioe'),
    su,
    sudo: wrapper('ug'),
    test: (args, context) => Number(!test(args, context)),
    true: nothing,
    unset,
    wait,
  }),
);

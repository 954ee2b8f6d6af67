// Runs the syntax tree. Commands take no virtual time, unless they wait for something.
import type * as Bash from 'unbash';
import { NotEmulated } from '../../../feature/utility.ts';
import { MILLISECOND } from '../../../sim/time.ts';
import {
  type Context,
  inSubshell,
  Input,
  type Interpreter,
  Jump,
  KILLED,
  Pipe,
  statusOf,
  unlessKilled,
} from '../context.ts';
import { failed, stopped } from '../failure.ts';
import { giveWay, startJob } from '../jobs.ts';
import { MAX_DEPTH, MAX_JOBS, PastLimit } from '../limits.ts';
import { declare, isDeclaration } from '../programs/builtins.ts';
import { runProgram } from '../programs/lookup.ts';
import { assign } from './assign.ts';
import { holds } from './conditions.ts';
import { expandArithmetic, expandPattern, expandText, expandWords } from './expand.ts';
import { Glob } from './glob.ts';
import { redirect } from './redirect.ts';
import type { Source } from './source.ts';

/** After so many rounds in which nothing changes, a loop is waiting for something, and lets time pass. */
const IDLE_ROUNDS = 100;
const IDLE_PAUSE = 100 * MILLISECOND;

function deeper(context: Context): Context {
  if (context.depth >= MAX_DEPTH) throw new PastLimit(`commands are nested more than ${MAX_DEPTH} deep`);
  return { ...context, depth: context.depth + 1 };
}

async function succeeds({ commands }: Bash.CompoundList, context: Context): Promise<boolean> {
  return (await statements(commands, { ...context, tested: true })) === 0;
}

async function callFunction(words: readonly string[], context: Context): Promise<number> {
  const { state } = context;
  const { body, source } = state.functions.get(words[0])!;
  const { args } = state;
  state.args = [args[0], ...words.slice(1)];
  state.variables.enter();
  try {
    return await command(body, { ...context, source, loops: 0, mayReturn: true });
  } catch (error) {
    if (error instanceof Jump && error.kind === 'return') return error.value;
    throw error;
  } finally {
    state.variables.leave();
    state.args = args;
  }
}

async function simpleCommand(node: Bash.Command, outer: Context): Promise<number> {
  const { state } = outer;
  const { variables } = state;
  const assignments = node.prefix.filter((each) => each.type === 'Assignment');
  if (isDeclaration(node.name?.text)) return declare(node.name.text, node.args, outer);
  const written = [...(node.name ? [node.name] : []), ...node.args.filter((each) => each.type === 'Word')];
  const words = await expandWords(written, outer);
  const context =
    node.redirects.length > 0 ? { ...outer, ...(await redirect(node.redirects, outer)) } : outer;
  if (words.length === 0) {
    for (const assignment of assignments) await assign(assignment, context);
    return assignments.some(({ text }) => /\$\([^(]|`/.test(text)) ? state.status : 0;
  }
  if (state.options.has('xtrace')) outer.outputs[2](`+ ${words.join(' ')}\n`);
  const hidden = assignments.map(({ name }) => [name, variables.keep(name)] as const);
  try {
    for (const assignment of assignments) {
      await assign(assignment, context);
      variables.mark(assignment.name, { exported: true });
    }
    return await (state.functions.has(words[0]) ? callFunction : runProgram)(words, context);
  } catch (error) {
    return failed(error, context, words);
  } finally {
    for (const [name, variable] of hidden) variables.replace(name, variable);
  }
}

/** `goesOn` is asked before each round. */
async function loop(
  body: Bash.CompoundList,
  context: Context,
  goesOn: () => Promise<boolean> | boolean,
): Promise<number> {
  let status = 0;
  for (;;) {
    try {
      if (!(await goesOn())) return status;
      status = await statements(body.commands, { ...context, loops: context.loops + 1 });
    } catch (error) {
      if (!(error instanceof Jump) || (error.kind !== 'break' && error.kind !== 'continue')) throw error;
      if (error.value > 1) throw new Jump(error.kind, error.value - 1);
      status = 0;
      if (error.kind === 'break') return status;
    }
    context.run.budget.countCommand();
  }
}

function whileLoop({ clause, body, kind }: Bash.While, context: Context): Promise<number> {
  const { scope, state, input } = context;
  const progress = (): string =>
    `${scope.sim.now} ${state.variables.changes} ${state.args.length} ${input.position}`;
  let before = '';
  let idle = 0;
  return loop(body, context, async () => {
    if (progress() === before && ++idle > IDLE_ROUNDS) await unlessKilled(scope.sleep(IDLE_PAUSE), context);
    before = progress();
    return (await succeeds(clause, { ...context, loops: context.loops + 1 })) === (kind === 'while');
  });
}

async function forLoop({ name, wordlist, body }: Bash.For, context: Context): Promise<number> {
  const values = (wordlist ? await expandWords(wordlist, context) : context.state.args.slice(1)).values();
  return loop(body, context, () => {
    const { done, value } = values.next();
    if (!done) context.state.variables.set(name.value, value);
    return !done;
  });
}

function countingLoop(
  { initialize, test, update, body }: Bash.ArithmeticFor,
  context: Context,
): Promise<number> {
  const valueOf = async (part: Bash.ArithmeticExpression | undefined): Promise<bigint> =>
    part ? expandArithmetic(context.source.text.slice(part.pos, part.end), context) : 1n;
  let next = initialize;
  return loop(body, context, async () => {
    await valueOf(next);
    next = update;
    return (await valueOf(test)) !== 0n;
  });
}

async function caseOf({ word, items }: Bash.Case, context: Context): Promise<number> {
  const text = await expandText(word, context);
  let status = 0;
  let chosen = false;
  for (const { pattern, body, terminator = ';;' } of items) {
    for (const each of pattern)
      chosen ||= new Glob(await expandPattern(each, context), context.run.budget).matches(text);
    if (!chosen) continue;
    status = await statements(body.commands, context);
    if (terminator === ';;') break;
    chosen = terminator === ';&';
  }
  return status;
}

/** Each command runs to its end before the next reads its output. */
async function pipeline({ commands, operators, prefixes }: Bash.Pipeline, outer: Context): Promise<number> {
  const negated = prefixes.filter(({ type }) => type === 'Negation').length % 2 === 1;
  const context = { ...outer, tested: outer.tested || negated };
  let { input } = context;
  let status = 0;
  for (const [index, each] of commands.entries()) {
    const pipe = new Pipe();
    const outputs = { ...context.outputs };
    if (index < operators.length) outputs[1] = pipe.write;
    if (operators[index] === '|&') outputs[2] = pipe.write;
    const own = await (commands.length === 1
      ? command(each, context)
      : statusOf(command(each, { ...inSubshell(context), input, outputs })));
    if (own !== 0 || !context.state.options.has('pipefail')) status = own;
    input = new Input(pipe.text);
  }
  return negated ? Number(status === 0) : checked(status, context);
}

async function andOr({ commands, operators }: Bash.AndOr, context: Context): Promise<number> {
  const { state } = context;
  for (const [index, each] of commands.entries()) {
    if (index > 0 && (state.status === 0) !== (operators[index - 1] === '&&')) continue;
    state.status = await command(each, index < operators.length ? { ...context, tested: true } : context);
  }
  return state.status;
}

/** Ends the script at a failure, under `set -e`. */
function checked(status: number, { state, tested }: Context): number {
  if (status !== 0 && !tested && state.options.has('errexit')) throw new Jump('exit', status);
  return status;
}

async function evaluate(node: Bash.Statement['command'], context: Context): Promise<number> {
  switch (node.type) {
    case 'Command':
      return checked(await simpleCommand(node, context), context);
    case 'Pipeline':
      return pipeline(node, context);
    case 'AndOr':
      return andOr(node, context);
    case 'If': {
      for (const branch of [node, ...node.elif])
        if (await succeeds(branch.clause, context)) return statements(branch.then.commands, context);
      return statements(node.else?.commands ?? [], context);
    }
    case 'While':
      return whileLoop(node, context);
    case 'For':
      return forLoop(node, context);
    case 'ArithmeticFor':
      return countingLoop(node, context);
    case 'Case':
      return caseOf(node, context);
    case 'BraceGroup':
      return statements(node.body.commands, context);
    case 'Subshell':
      return checked(await statusOf(statements(node.body.commands, inSubshell(context))), context);
    case 'Redirected':
      return evaluate(node.command, { ...context, ...(await redirect(node.redirects, context)) });
    case 'TestCommand':
      return checked(Number(!(await holds(node.expression, context))), context);
    case 'ArithmeticCommand':
      return checked(Number((await expandArithmetic(node.body, context)) === 0n), context);
    case 'Function':
      context.state.functions.set(node.name.value, {
        body: node.body as Bash.CommandNode,
        source: context.source,
      });
      return 0;
    default:
      throw new NotEmulated(`\`${node.type.toLowerCase()}\``);
  }
}

async function command(node: Bash.Statement['command'], outer: Context): Promise<number> {
  if (!outer.scope.open) throw KILLED;
  const context = { ...outer, origin: outer.source.originAt(node.pos) };
  try {
    context.run.budget.countCommand();
    return await evaluate(node, context);
  } catch (error) {
    return checked(failed(error, context), context);
  }
}

async function statements(list: readonly Bash.Statement[], outer: Context): Promise<number> {
  const { state } = outer;
  let context = deeper(outer);
  for (const { command: node, background } of list) {
    if (background) {
      const text = context.source.text.slice(node.pos, node.end);
      const job = startJob(text, inSubshell(context), (own) =>
        command(node, own).catch((error) => stopped(error, own)),
      );
      state.jobs = [...state.jobs.slice(-MAX_JOBS), job];
      await giveWay(context);
    }
    state.status = background ? 0 : await command(node, context);
    if (state.streams) context = { ...context, ...state.streams };
    state.streams = undefined;
  }
  return list.length === 0 ? 0 : state.status;
}

async function script(source: Source, outer: Context): Promise<number> {
  const context = { ...outer, source };
  context.run.budget.spend(20 * source.text.length);
  const { statements: list, error } = source.parse();
  const status = await statements(list, context);
  if (!error) return status;
  const message = `bash: ${error.message}`;
  context.outputs[2](`${message}\n`);
  if (!context.run.step)
    context.run.report({
      origin: error.origin,
      kind: 'refused',
      message: `${message}. The rest of the script is not run`,
    });
  return 2;
}

export const interpreter: Interpreter = {
  statements,
  script,
  words: async (words, context) => runProgram(words, deeper(context)),
};

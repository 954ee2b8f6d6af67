import type { Origin } from '../../feature/config.ts';
import { type Call, NotEmulated, Refused, type Utility } from '../../feature/utility.ts';
import type { Chain, ChainTable } from '../../stack/netfilter/chains.ts';
import { Ruleset } from '../../stack/netfilter/ruleset.ts';
import { ACTIONS, Arguments, grammarOf } from './arguments.ts';
import { type Command, commandOf } from './command.ts';
import { Editor } from './editor.ts';
import { BadParameter, failure, familyOfProgram, integerIn } from './extension.ts';
import { listChain } from './listing.ts';
import { OTHER_TABLES } from './names.ts';
import { formatRule } from './spec.ts';

const NO_SUCH_RULE = 'Bad rule (does a matching rule exist in that chain?)';

/** Linux's two back ends have rules of their own. Here they are one. */
export function namesOf(suffix: string): string[] {
  return ['iptables', 'ip6tables'].flatMap((name) =>
    ['', '-nft', '-legacy'].map((end) => name + end + suffix),
  );
}

export function versionOf({ name }: Call): string {
  return `${name.replace(/-(nft|legacy)$/, '')} v1.8.9 (${name.includes('legacy') ? 'legacy' : 'nf_tables'})`;
}

export function printLines(call: Call, lines: readonly string[]): void {
  call.print(lines.map((line) => `${line}\n`).join(''));
}

/** Undefined for one that Linux has and hoplab does not. */
export function tableNamed(call: Call, name: string): ChainTable | undefined {
  const family = familyOfProgram(call);
  if (name === 'nat' && family === 6) return undefined;
  if (name === 'filter' || name === 'nat' || name === 'mangle') return Ruleset.of(call.kernel, family)[name];
  if (OTHER_TABLES.includes(name)) return undefined;
  throw new BadParameter(`table '${name}' does not exist`, 3);
}

function ruleNumber({ operand }: Command): number | undefined {
  const number = operand === undefined ? undefined : integerIn(operand, 1, 0x7fff_ffff);
  if (operand !== undefined && !number) throw new BadParameter(`Invalid rule number \`${operand}'`);
  return number;
}

function required({ action, operand }: Command, what: string): string {
  if (operand === undefined) throw new BadParameter(`-${action} requires ${what}`);
  return operand;
}

function add(command: Command, editor: Editor): void {
  const { action, rules, counts } = command;
  if (action === 'R') required(command, 'a rule number');
  if (action === 'R' && rules.length > 1)
    throw new BadParameter('Replacement rule does not specify a unique address');
  const number = ruleNumber(command) ?? 1;
  editor.check(
    rules[0],
    command.chain!,
    `RULE_${action === 'A' ? 'APPEND' : ACTIONS[action].name.toUpperCase()}`,
  );
  const chain = editor.chain(command.chain!);
  if (action === 'I' && number > chain.rules.length + 1) throw failure('Index of insertion too big');
  if (action === 'R' && number > chain.rules.length) throw failure('Index of replacement too big');
  if (action === 'R') editor.remove([chain.rules[number - 1]]);
  for (const rule of rules)
    editor.insert(rule, chain, action === 'A' ? chain.rules.length : number - 1, counts);
}

function remove(command: Command, editor: Editor): void {
  const number = ruleNumber(command);
  if (number !== undefined) {
    const live = editor.chain(command.chain!).rules.at(number - 1);
    if (!live) throw failure('Index of deletion too big');
    editor.remove([live]);
  }
  for (const rule of command.rules) {
    const live = editor.find(rule, command.chain!);
    if (!live) throw failure(NO_SUCH_RULE);
    editor.remove([live]);
  }
}

function zero(command: Command, editor: Editor): void {
  const number = ruleNumber(command);
  for (const chain of editor.chains(command.chain)) {
    const counted = number === undefined ? [chain, ...chain.rules] : chain.rules.slice(number - 1, number);
    for (const { counter } of counted) counter.reset();
  }
}

function list(command: Command, editor: Editor, { kernel }: Call): string[] {
  const only = ruleNumber(command);
  const chains = editor.chains(command.chain);
  const [numeric, verbose, exact, numbered] = ['n', 'v', 'x', 'line-numbers'].map((option) =>
    command.has(option),
  );
  if (command.action === 'L') {
    const layout = { numeric, verbose, exact, numbered };
    return chains.flatMap((chain) => ['', ...listChain(chain, editor.table, layout, kernel, only)]).slice(1);
  }
  const declaration = ({ name, policy, counter }: Chain): string =>
    policy ? `-P ${name} ${policy}${verbose ? ` -c ${counter.packets} ${counter.bytes}` : ''}` : `-N ${name}`;
  const rules = chains.flatMap((chain) => chain.rules.map((live) => formatRule(live, kernel, verbose)));
  return only === undefined ? [...chains.map(declaration), ...rules] : rules.slice(only - 1, only);
}

/** Gives the exit status. */
export function carryOut(command: Command, call: Call, origin: Origin): number | void {
  const { action, chain } = command;
  const table = tableNamed(call, command.table);
  if (!table) {
    // Scripts begin by emptying every table, and these are empty.
    if ('FXZ'.includes(action) || (action === 'P' && command.operand === 'ACCEPT')) return;
    throw new NotEmulated(
      `${familyOfProgram(call) === 4 ? 'iptables' : 'ip6tables'}' table \`${command.table}\``,
    );
  }
  const editor = new Editor(call, table, origin);
  switch (action) {
    case 'A':
    case 'I':
    case 'R':
      return add(command, editor);
    case 'D':
      return remove(command, editor);
    case 'C':
      if (command.rules.every((rule) => editor.find(rule, chain!))) return;
      call.printNote(`${failure(NO_SUCH_RULE).message}\n`);
      return 1;
    case 'L':
    case 'S':
      printLines(call, list(command, editor, call));
      return command.has('Z') ? zero(command, editor) : undefined;
    case 'Z':
      return zero(command, editor);
    case 'F':
      return editor.remove(editor.chains(chain).flatMap(({ rules }) => rules));
    case 'N':
      return editor.addChain(chain!);
    case 'X':
      return editor.removeChains(chain);
    case 'E':
      return editor.renameChain(chain!, required(command, 'old-chain-name and new-chain-name'));
    case 'P':
      return editor.setPolicy(chain!, required(command, 'a chain and a policy'));
  }
}

/** Puts the program's name before a complaint about its command line. */
export async function asProgram(
  call: Call,
  run: () => Promise<number | void> | void,
): Promise<number | void> {
  try {
    return await run();
  } catch (error) {
    if (error instanceof Refused && familyOfProgram(call) === 6)
      error.message = error.message.replace(/^iptables:/, 'ip6tables:');
    throw error instanceof BadParameter
      ? new Refused(`${versionOf(call)}: ${error.message}`, error.status)
      : error;
  }
}

function help(): string[] {
  const { matches, targets } = grammarOf();
  const optionsOf = (extensions: typeof matches | typeof targets, flag: string): string[] =>
    [...extensions].map(([name, { options }]) =>
      [
        `  ${flag} ${name}`,
        ...options.flatMap(({ names, lacking }) => (lacking ? [] : `--${names.at(-1)}`)),
      ].join(' '),
    );
  return [
    'Usage: iptables [-t filter|nat|mangle] -[ACDIR] chain [rulenum] rule-specification',
    '       iptables [-t filter|nat|mangle] -[LSFZ] [chain [rulenum]] [-n] [-v] [-x] [--line-numbers]',
    '       iptables [-t filter|nat|mangle] -[NX] chain | -E old new | -P chain target',
    'Rules: [!] -s address  [!] -d address  [!] -i device  [!] -o device  [!] -p protocol  -j chain  -g chain',
    ...optionsOf(matches, '-m'),
    ...optionsOf(targets, '-j'),
  ];
}

export const iptables: Utility = {
  names: namesOf(''),
  summary: "lists and changes the node's firewall and NAT rules",
  example: 'r1: iptables -A FORWARD -p tcp --dport 22 -j DROP',
  onlyConfigures: true,
  run: (call) =>
    asProgram(call, async () => {
      const args = new Arguments(call.args);
      if (args.general.has('V')) return printLines(call, [versionOf(call)]);
      if (args.general.has('h')) return printLines(call, help());
      return carryOut(await commandOf(args, call), call, call.origin);
    }),
  complete(args, { kernel }) {
    const { general, matches, targets } = grammarOf();
    const last = args.at(-1) ?? '';
    const chains = kernel
      ? [...Ruleset.of(kernel)[args.includes('nat') ? 'nat' : 'filter'].chains.keys()]
      : [];
    if (last === '-t') return ['filter', 'nat', 'mangle'];
    if (last === '-m') return [...matches.keys()];
    if (last === '-j') return [...targets.keys(), ...chains];
    if (last === '-i' || last === '-o') return kernel?.interfaces.map(({ name }) => name) ?? [];
    if (Object.hasOwn(ACTIONS, last.slice(1))) return chains;
    return general.map(({ names: [name] }) => (name.length > 1 ? `--${name}` : `-${name}`));
  },
};

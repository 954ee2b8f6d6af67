// From a command line's options to what it asks for.
import { type Call, NotEmulated } from '../../feature/utility.ts';
import { ResolveError } from '../../host/machine.ts';
import type { End } from '../../stack/netfilter/headers.ts';
import type { RuleBody, Target, Test } from '../../stack/netfilter/rule.ts';
import { type Family, parseAddress, parseMask, type Prefix, prefixOf } from '../../wire/address.ts';
import { IPV6_ANY } from '../../wire/ipv6-address.ts';
import { type Action, ACTIONS, type Arguments } from './arguments.ts';
import { BadParameter, familyOfProgram, integerIn } from './extension.ts';
import { PROTOCOL_NAMES } from './names.ts';

const MAX_DEVICE_NAME = 15;
/** Two lists of addresses multiply. */
const MAX_RULES_OF_A_COMMAND = 65_536;

const RULE_OPTIONS = ['s', 'd', 'p', 'i', 'o', 'j', 'g', 'f'];
const LIST_OPTIONS = ['n', 'x', 'line-numbers'];

export interface Command {
  readonly action: Action;
  readonly table: string;
  readonly chain: string | undefined;
  /** A rule's number, a policy or a new name. */
  readonly operand: string | undefined;
  /** One for each pair of addresses. */
  readonly rules: readonly RuleBody[];
  /** The packets and bytes that a new rule starts from. */
  readonly counts: readonly number[];
  has(option: string): boolean;
}

function actionOf({ general }: Arguments): Action {
  const given = [...general.keys()].filter((name): name is Action => name in ACTIONS);
  // A listing may zero the counters afterwards.
  const lists = given.includes('L') || given.includes('S');
  const [action, other] = given.filter((each) => !lists || each !== 'Z');
  if (!action) throw new BadParameter('no command specified');
  if (other) throw new BadParameter(`Cannot use -${other} with -${action}`);
  return action;
}

function parseProtocol(word: string): number {
  const protocol = integerIn(word, 0, 255) ?? PROTOCOL_NAMES.find(word.toLowerCase());
  if (protocol === undefined) throw new BadParameter(`unknown protocol "${word.toLowerCase()}" specified`);
  return protocol;
}

function parseLength(mask: string): number {
  const length = integerIn(mask, 0, 32) ?? parseMask(mask);
  if (length !== undefined) return length;
  if (parseAddress(mask) !== undefined) throw new NotEmulated(`a mask with gaps, such as ${mask},`);
  throw new BadParameter(`invalid mask \`${mask}' specified`);
}

async function parseIpv6Prefix(word: string, call: Call): Promise<Prefix> {
  const [host, mask = '128'] = word.split('/');
  const length = integerIn(mask, 0, 128);
  if (length === undefined) throw new BadParameter(`invalid mask \`${mask}' specified`);
  try {
    return prefixOf(length === 0 ? IPV6_ANY : await call.resolve(host, 6), length);
  } catch (error) {
    throw error instanceof ResolveError ? new BadParameter(`host/network \`${host}' not found`) : error;
  }
}

/** `10.1/16` is short for `10.1.0.0/16`, and a name is looked up once. */
async function parsePrefix(word: string, call: Call): Promise<Prefix> {
  const slash = word.lastIndexOf('/');
  const [host, length] = slash < 0 ? [word, 32] : [word.slice(0, slash), parseLength(word.slice(slash + 1))];
  const bytes = host.split('.');
  const address =
    length === 0 ? 0 : parseAddress([...bytes, '0', '0', '0'].slice(0, Math.max(bytes.length, 4)).join('.'));
  const notFound = (): Error => new BadParameter(`host/network \`${host}' not found`);
  if (address !== undefined) return prefixOf(address, length);
  if (!/^[\w.-]*[a-z][\w.-]*$/i.test(host.slice(0, 255))) throw notFound();
  try {
    return prefixOf(await call.resolve(host, 4), length);
  } catch (error) {
    throw error instanceof ResolveError ? notFound() : error;
  }
}

function testOf({ general }: Arguments, letter: string, read: (word: string) => Test): Test[] {
  const given = general.get(letter);
  if (!given) return [];
  return [{ ...read(given.words[0]), ...(given.negated && { negated: true }) }];
}

/** The alternatives for one end, each a list of no test or one. */
async function addressTests(args: Arguments, letter: string, end: End, call: Call): Promise<Test[][]> {
  const tests: Test[][] = [];
  for (const word of args.word(letter)?.split(',') ?? []) {
    const prefix = await (familyOfProgram(call) === 4 ? parsePrefix : parseIpv6Prefix)(word.trim(), call);
    tests.push(testOf(args, letter, () => ({ kind: 'address', end, prefix })));
  }
  return tests.length > 0 ? tests : [[]];
}

function deviceTests(args: Arguments, letter: string, side: 'in' | 'out'): Test[] {
  return testOf(args, letter, (dev) => {
    if (dev === '') throw new BadParameter('Empty interface is likely to be undesired');
    if (dev.length > MAX_DEVICE_NAME)
      throw new BadParameter(`interface name \`${dev}' must be shorter than IFNAMSIZ (${MAX_DEVICE_NAME})`);
    return { kind: 'device', side, dev };
  });
}

function targetOf(args: Arguments, protocol: number | undefined, family: Family): Target {
  const { target } = args;
  const [jump, goto] = [args.word('j'), args.word('g')];
  if (jump !== undefined && goto !== undefined) throw new BadParameter('multiple -j flags not allowed');
  if (target) return target.extension.build(target.given, protocol, family);
  if (goto !== undefined) return { kind: 'goto', chain: goto };
  return jump === undefined ? { kind: 'count' } : { kind: 'jump', chain: jump };
}

async function rulesOf(args: Arguments, call: Call): Promise<RuleBody[]> {
  const family = familyOfProgram(call);
  if (family === 6 && args.general.has('f')) throw new BadParameter('`-f` is not supported in IPv6');
  const number = parseProtocol(args.word('p') ?? 'all');
  const isNegated = (letter: string): boolean => args.general.get(letter)?.negated === true;
  if (number === 0 && isNegated('p')) throw new BadParameter('rule would never match protocol');
  const protocol = number === 0 || isNegated('p') ? undefined : number;
  const rest = [
    ...deviceTests(args, 'i', 'in'),
    ...deviceTests(args, 'o', 'out'),
    ...(number === 0 ? [] : testOf(args, 'p', () => ({ kind: 'protocol', protocol: number }))),
    ...testOf(args, 'f', () => ({ kind: 'fragment' })),
  ];
  const matches = args.matches.map(({ name, extension, given }) => ({
    module: name,
    tests: extension.build(given, protocol, family),
  }));
  const target = targetOf(args, protocol, family);
  const sources = await addressTests(args, 's', 'source', call);
  const destinations = await addressTests(args, 'd', 'destination', call);
  const count = sources.length * destinations.length;
  if (count > 1 && (isNegated('s') || isNegated('d')))
    throw new BadParameter('! not allowed with multiple source or destination IP addresses');
  if (count > MAX_RULES_OF_A_COMMAND)
    throw new NotEmulated(`one command for over ${MAX_RULES_OF_A_COMMAND} rules`);
  return sources.flatMap((source) =>
    destinations.map((destination) => ({ header: [...source, ...destination, ...rest], matches, target })),
  );
}

function parseCounts(words: readonly string[]): number[] {
  return words.map((word) => {
    const count = integerIn(word, 0, Number.MAX_SAFE_INTEGER);
    if (count === undefined) throw new BadParameter('-c packet counter not numeric');
    return count;
  });
}

export async function commandOf(args: Arguments, call: Call): Promise<Command> {
  const { general } = args;
  const action = actionOf(args);
  const [chain, operand] = general.get(action)!.words as (string | undefined)[];
  const takesRule = 'ACIR'.includes(action) || (action === 'D' && operand === undefined);
  const illegal = [...(takesRule ? [] : RULE_OPTIONS), ...(action === 'L' ? [] : LIST_OPTIONS)].find((name) =>
    general.has(name),
  );
  if (illegal)
    throw new BadParameter(`Illegal option \`-${illegal.length > 1 ? '0' : illegal}' with this command`);
  return {
    action,
    table: args.word('t') ?? 'filter',
    chain,
    operand,
    rules: takesRule ? await rulesOf(args, call) : [],
    counts: parseCounts(general.get('c')?.words ?? []),
    has: (option) => general.has(option),
  };
}

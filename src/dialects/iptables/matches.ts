// What `-m` loads.
import { NotEmulated } from '../../feature/utility.ts';
import { HOUR } from '../../sim/time.ts';
import type { End } from '../../stack/netfilter/headers.ts';
import { TCP_FLAG_NAMES } from '../../stack/netfilter/log-line.ts';
import { ADDRESS_TYPES, type State, STATES, type Test } from '../../stack/netfilter/rule.ts';
import { type Family, parseAddress } from '../../wire/address.ts';
import { parseLooseMac } from '../../wire/ethernet.ts';
import { PROTOCOL_ICMP, PROTOCOL_TCP, PROTOCOL_UDP } from '../../wire/ipv4.ts';
import { parseIpv6 } from '../../wire/ipv6-address.ts';
import { PROTOCOL_ICMPV6 } from '../../wire/ipv6.ts';
import { ACK, FIN, RST, SYN } from '../../wire/tcp.ts';
import {
  abbreviates,
  BadParameter,
  type Extension,
  type Given,
  integerIn,
  lacking,
  options,
  parsePorts,
} from './extension.ts';
import { DEFAULT_BURST, ICMP_NAMES, ICMPV6_NAMES, PERIODS } from './names.ts';

const MAX_MULTIPORT = 15;
const MAX_COMMENT = 255;
const ANY_ICMP = 255;
/** Linux keeps a probability as a count of these. */
const CHANCES = 0x8000_0000;
const MAX_COUNT = 0xffff_ffff;

function requireProtocol(name: string, wanted: number, protocol: number | undefined): void {
  if (protocol !== wanted) throw new BadParameter(`${name.toUpperCase()} match requires '-p ${name}'`);
}

function atLeastOne(tests: Test[], complaint: string): Test[] {
  if (tests.length === 0) throw new BadParameter(complaint);
  return tests;
}

/** The tests of an option that comes once for each end. */
function bothEnds(
  given: Given,
  [source, destination]: string[],
  read: (end: End, word: string) => Test,
): Test[] {
  return [
    ...given.test(source, (word) => read('source', word)),
    ...given.test(destination, (word) => read('destination', word)),
  ];
}

function portTests(given: Given): Test[] {
  return bothEnds(given, ['source-port', 'destination-port'], (end, word) => ({
    kind: 'ports',
    end,
    ranges: [parsePorts(word)],
  }));
}

function parseFlags(list: string): number {
  return list.split(',').reduce((flags, word) => {
    const name = word.toUpperCase();
    if (name === 'ALL') return (1 << TCP_FLAG_NAMES.length) - 1;
    if (name === 'NONE') return flags;
    if (!TCP_FLAG_NAMES.includes(name)) throw new BadParameter(`Unknown TCP flag \`${word}'`);
    return flags | (1 << TCP_FLAG_NAMES.indexOf(name));
  }, 0);
}

function tcp(given: Given, protocol: number | undefined): Test[] {
  requireProtocol('tcp', PROTOCOL_TCP, protocol);
  if (given.has('syn') && given.has('tcp-flags'))
    throw new BadParameter("Only one of `--syn' or `--tcp-flags'  allowed");
  return [
    ...portTests(given),
    ...given.test('syn', () => ({ kind: 'flags', mask: FIN | SYN | RST | ACK, set: SYN })),
    ...given.test('tcp-flags', (mask, set) => ({
      kind: 'flags',
      mask: parseFlags(mask),
      set: parseFlags(set),
    })),
  ];
}

function udp(given: Given, protocol: number | undefined): Test[] {
  requireProtocol('udp', PROTOCOL_UDP, protocol);
  return portTests(given);
}

function icmpTest(word: string, names = ICMP_NAMES): Test {
  const named = names.all.filter(([name]) => abbreviates(word, name));
  if (named.length > 1)
    throw new BadParameter(`Ambiguous ICMP type \`${word}': \`${named[0][0]}' or \`${named[1][0]}'?`);
  const numbers = (named.at(0)?.[1] ?? word).split('/').map((part) => integerIn(part, 0, 255));
  if (numbers.length > 2 || numbers.includes(undefined))
    throw new BadParameter(`Unknown ICMP type \`${word}'`);
  return numbers[0] === ANY_ICMP ? { kind: 'icmp' } : { kind: 'icmp', type: numbers[0], code: numbers.at(1) };
}

function icmp(given: Given, protocol: number | undefined): Test[] {
  requireProtocol('icmp', PROTOCOL_ICMP, protocol);
  given.required('icmp-type');
  return given.test('icmp-type', (word) => icmpTest(word));
}

function icmp6(given: Given, protocol: number | undefined): Test[] {
  requireProtocol('icmp6', PROTOCOL_ICMPV6, protocol);
  given.required('icmpv6-type');
  return given.test('icmpv6-type', (word) => icmpTest(word, ICMPV6_NAMES));
}

function hopLimit(given: Given, _: number | undefined, family: Family): Test[] {
  if (family === 4) throw new BadParameter("Couldn't load match `hl':No such file or directory");
  const tests = (['eq', 'lt', 'gt'] as const).flatMap((relation) =>
    given.test(`hl-${relation}`, () => ({
      kind: 'hopLimit',
      relation,
      value: given.integer(`hl-${relation}`, 0, 255)!,
    })),
  );
  return atLeastOne(tests, "HL match: You must specify one of `--hl-eq', `--hl-lt', `--hl-gt'");
}

function multiport(given: Given, protocol: number | undefined): Test[] {
  if (protocol === undefined)
    throw new BadParameter("multiport needs `-p tcp', `-p udp', `-p udplite', `-p sctp' or `-p dccp'");
  if (protocol !== PROTOCOL_TCP && protocol !== PROTOCOL_UDP)
    throw new NotEmulated('`iptables -m multiport` for a protocol other than TCP and UDP');
  const read = (end: End | 'either', list: string): Test => {
    const ranges = list.split(',').map(parsePorts);
    const slots = ranges.length + ranges.filter(({ first, last }) => first < last).length;
    if (slots > MAX_MULTIPORT) throw new BadParameter('too many ports specified');
    return { kind: 'ports', end, ranges };
  };
  const tests = [
    ...bothEnds(given, ['source-ports', 'destination-ports'], read),
    ...given.test('ports', (list) => read('either', list)),
  ];
  const [first, second] = given.names;
  if (second)
    throw new BadParameter(`multiport: option "--${second}" cannot be used together with "--${first}".`);
  return atLeastOne(tests, 'multiport expection an option');
}

/** The names in a list, in their own order. */
function namesIn<Name extends string>(
  list: string,
  names: readonly Name[],
  unknown: (word: string) => Error,
): Name[] {
  const found = list.split(',').map((word) => {
    const name = names.find((each) => abbreviates(word, each));
    if (!name) throw unknown(word);
    return name;
  });
  return names.filter((name) => found.includes(name));
}

function stateTests(given: Given, option: string, known: readonly State[]): Test[] {
  const unknown = (word: string): Error => new BadParameter(`Bad ${option} "${word}"`);
  return given.test(option, (list) => ({ kind: 'state', states: namesIn(list, known, unknown) }));
}

function state(given: Given): Test[] {
  given.required('state');
  return stateTests(
    given,
    'state',
    STATES.filter((name) => !name.endsWith('NAT')),
  );
}

function conntrack(given: Given): Test[] {
  return atLeastOne(stateTests(given, 'ctstate', STATES), 'conntrack: At least one option is required');
}

function iprange(given: Given, _: number | undefined, family: Family): Test[] {
  const tests = bothEnds(given, ['src-range', 'dst-range'], (end, word) => {
    const ends = word.split('-').map((text) => (family === 4 ? parseAddress(text) : parseIpv6(text)));
    if (ends.length > 2 || ends.includes(undefined))
      throw new BadParameter(
        `iprange: Bad value for "--${end === 'source' ? 'src' : 'dst'}-range" option: "${word}"`,
      );
    return { kind: 'range', end, first: ends[0]!, last: ends.at(-1)! };
  });
  return atLeastOne(tests, "iprange match: You must specify `--src-range' or `--dst-range'");
}

function addrtype(given: Given): Test[] {
  const unknown = (word: string): Error => new NotEmulated(`the address type \`${word}\``);
  const tests = bothEnds(given, ['src-type', 'dst-type'], (end, list) => ({
    kind: 'addressType',
    end,
    types: namesIn(list, ADDRESS_TYPES, unknown),
  }));
  return atLeastOne(tests, 'addrtype: you must specify --src-type or --dst-type');
}

function mac(given: Given): Test[] {
  const address = parseLooseMac(given.required('mac-source'));
  if (address === undefined) throw new BadParameter('Invalid MAC address specified.');
  return given.test('mac-source', () => ({ kind: 'mac', mac: address }));
}

function limit(given: Given): Test[] {
  const burst = given.integer('limit-burst', 0, 10_000) ?? DEFAULT_BURST;
  const rate = given.word('limit');
  if (rate === undefined) return [{ kind: 'limit', count: 3, period: HOUR, burst }];
  const [digits, unit = 'second'] = rate.split('/');
  const count = integerIn(digits, 1, 10_000);
  const period = PERIODS.find(({ name }) => abbreviates(unit, name))?.period;
  if (!count || !period) throw new BadParameter(`bad rate "${rate}"'`);
  return [{ kind: 'limit', count, period, burst }];
}

function statistic(given: Given): Test[] {
  const mode = given.required('mode');
  if (mode === 'random') {
    const chance = Number(given.required('probability') || NaN);
    if (!(chance >= 0 && chance <= 1)) throw given.outOfRange('probability', 0, 1);
    return given.test('probability', () => ({
      kind: 'random',
      probability: Math.round(chance * CHANCES) / CHANCES,
    }));
  }
  if (mode !== 'nth') throw new BadParameter(`Bad mode "${mode}"`);
  given.required('every');
  const every = given.integer('every', 1, MAX_COUNT)!;
  const packet = given.integer('packet', 0, MAX_COUNT);
  if (packet === undefined) throw new BadParameter('statistic: option "--every" also requires "--packet".');
  if (packet >= every) throw new BadParameter('the --packet p must be 0 <= p <= n-1');
  return given.test('every', () => ({ kind: 'nth', every, packet }));
}

function comment(given: Given): Test[] {
  return [{ kind: 'comment', text: given.required('comment').slice(0, MAX_COMMENT) }];
}

export function matchExtensions(): Map<string, Extension<Test[]>> {
  const ports = options('source-port|sport 1 !', 'destination-port|dport 1 !');
  const ofConnection = lacking(
    'ctproto ctorigsrc ctorigdst ctreplsrc ctrepldst ctorigsrcport ctorigdstport ctreplsrcport ctrepldstport ' +
      'ctstatus ctexpire ctdir',
  );
  return new Map(
    Object.entries({
      tcp: {
        build: tcp,
        options: [...ports, ...options('syn 0 !', 'tcp-flags 2 !'), ...lacking('tcp-option')],
      },
      udp: { build: udp, options: ports },
      icmp: { build: icmp, options: options('icmp-type 1 !') },
      icmp6: { build: icmp6, options: options('icmpv6-type 1 !') },
      hl: { build: hopLimit, options: options('hl-eq|hl 1 !', 'hl-lt 1', 'hl-gt 1') },
      multiport: {
        build: multiport,
        options: options('source-ports|sports 1 !', 'destination-ports|dports 1 !', 'ports 1 !'),
      },
      state: { build: state, options: options('state 1 !') },
      conntrack: { build: conntrack, options: [...options('ctstate 1 !'), ...ofConnection] },
      iprange: { build: iprange, options: options('src-range 1 !', 'dst-range 1 !') },
      addrtype: {
        build: addrtype,
        options: [...options('src-type 1 !', 'dst-type 1 !'), ...lacking('limit-iface-in limit-iface-out')],
      },
      mac: { build: mac, options: options('mac-source 1 !') },
      limit: { build: limit, options: options('limit 1', 'limit-burst 1') },
      statistic: { build: statistic, options: options('mode 1', 'probability 1 !', 'every 1 !', 'packet 1') },
      comment: { build: comment, options: options('comment 1') },
    }),
  );
}

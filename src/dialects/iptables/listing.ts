// Rules as `iptables -L` lays them out.
import type { Kernel } from '../../stack/kernel.ts';
import type { Chain, ChainTable, LiveRule } from '../../stack/netfilter/chains.ts';
import type { End } from '../../stack/netfilter/headers.ts';
import { hexByte } from '../../stack/netfilter/log-line.ts';
import { findTest, type Target, targetName, type Test } from '../../stack/netfilter/rule.ts';
import { spaced } from '../../text/words.ts';
import {
  bitsOf,
  defaultPrefixOf,
  type Family,
  formatAddress,
  formatPrefix,
  lengthOf,
} from '../../wire/address.ts';
import { formatMac } from '../../wire/ethernet.ts';
import { ICMP_NAMES, ICMPV6_NAMES, LOG_FLAGS, LOG_LEVELS, PORT_NAMES, PROTOCOL_NAMES } from './names.ts';
import {
  formatFlags,
  formatIcmp,
  formatProbability,
  formatRange,
  formatRate,
  formatTranslation,
  headerNow,
  rejectionName,
  type TestOf,
} from './spec.ts';

interface Layout {
  readonly numeric: boolean;
  readonly verbose: boolean;
  readonly exact: boolean;
  readonly numbered: boolean;
}

/** What a module's words begin with. */
const HEADINGS: Record<string, string> = {
  tcp: 'tcp',
  udp: 'udp',
  multiport: 'multiport',
  addrtype: 'ADDRTYPE match',
};

function mark(test: Test | undefined, otherwise = ''): string {
  return test?.negated ? '!' : otherwise;
}

function formatCount(count: number, { exact }: Layout): string {
  if (exact || count <= 99_999) return String(count);
  let rounded = count;
  for (const unit of 'KMG') {
    rounded = Math.round(rounded / 1000);
    if (rounded <= 9999) return `${rounded}${unit}`;
  }
  return `${Math.round(rounded / 1000)}T`;
}

function describePorts(test: TestOf<'ports'>, module: string, numeric: boolean): string {
  const name = (port: number): string => (numeric ? undefined : PORT_NAMES.nameOf(port)) ?? String(port);
  const list = test.ranges.map((range) => formatRange(range, ':', name)).join(',');
  const end = test.end === 'either' ? '' : test.end[0];
  if (module === 'multiport') return `${end}ports ${test.negated ? ' !' : ''}${list}`;
  return `${end}pt${list.includes(':') ? 's' : ''}:${mark(test)}${list}`;
}

function describeIcmp(test: TestOf<'icmp'>, numeric: boolean): string {
  const name = test.type === undefined ? 'any' : ICMP_NAMES.nameOf(formatIcmp(test));
  if (name && !numeric) return `icmp ${mark(test)}${name}`;
  return spaced(
    `icmp${test.negated ? ' !' : ''}type ${test.type ?? 255}`,
    test.code !== undefined && `code ${test.code}`,
  );
}

function describeIcmpv6(test: TestOf<'icmp'>, numeric: boolean): string {
  const name = numeric ? undefined : ICMPV6_NAMES.nameOf(formatIcmp(test));
  if (name) return `ipv6-icmp ${mark(test)}${name}`;
  return spaced(
    `ipv6-icmp${test.negated ? ' !' : ''}type ${test.type}`,
    test.code !== undefined && `code ${test.code}`,
  );
}

function describeTest(test: Test, module: string, numeric: boolean): string {
  switch (test.kind) {
    case 'ports':
      return describePorts(test, module, numeric);
    case 'flags':
      return `flags:${mark(test)}${[test.mask, test.set].map(numeric ? hexByte : formatFlags).join('/')}`;
    case 'icmp':
      return (module === 'icmp6' ? describeIcmpv6 : describeIcmp)(test, numeric);
    case 'hopLimit':
      return `HL match HL ${test.negated ? '!=' : { eq: '==', lt: '<', gt: '>' }[test.relation]} ${test.value}`;
    case 'range':
      return spaced(
        `${test.end} IP range`,
        mark(test),
        `${formatAddress(test.first)}-${formatAddress(test.last)}`,
      );
    case 'addressType':
      return `${test.end === 'source' ? 'src' : 'dst'}-type ${mark(test)}${test.types.join(',')}`;
    case 'state':
      return spaced(mark(test), module === 'state' ? 'state' : 'ctstate', test.states.join(','));
    case 'mac':
      return spaced('MAC', mark(test), formatMac(test.mac));
    case 'limit':
      return `limit: avg ${formatRate(test)} burst ${test.burst}`;
    case 'nth':
      return spaced(
        'statistic mode nth',
        mark(test),
        `every ${test.every}`,
        test.packet > 0 && `packet ${test.packet}`,
      );
    case 'random':
      return spaced(
        'statistic mode random',
        mark(test),
        `probability ${formatProbability(test.probability)}`,
      );
    case 'comment':
      return `/* ${test.text} */`;
    default:
      return '';
  }
}

const TRANSLATION_WORDS = { SNAT: 'to:', DNAT: 'to:', MASQUERADE: 'masq ports: ', REDIRECT: 'redir ports ' };

function describeTarget(target: Target, numeric: boolean): string {
  switch (target.kind) {
    case 'REJECT':
      return `reject-with ${rejectionName(target)}`;
    case 'TCPMSS':
      return target.mss === undefined ? 'TCPMSS clamp to PMTU' : `TCPMSS set ${target.mss}`;
    case 'LOG': {
      const { level, flags, prefix } = target;
      const bits = flags.reduce((sum, flag) => sum + (1 << LOG_FLAGS.indexOf(flag)), 0);
      const words = numeric
        ? [`flags ${bits} level ${level}`]
        : [`level ${LOG_LEVELS.nameOf(level)}`, ...flags];
      return spaced('LOG', ...words, prefix && `prefix "${prefix}"`);
    }
    case 'SNAT':
    case 'DNAT':
    case 'MASQUERADE':
    case 'REDIRECT': {
      const to = formatTranslation(target);
      return spaced(to && TRANSLATION_WORDS[target.kind] + to, ...(target.flags ?? []));
    }
    default:
      return '';
  }
}

function addressCell(header: readonly Test[], end: End, numeric: boolean, family: Family = 4): string {
  const test = header.find((each): each is TestOf<'address'> => each.kind === 'address' && each.end === end);
  const prefix = test?.prefix ?? defaultPrefixOf(family);
  const text =
    lengthOf(prefix) === 0 && !numeric ? 'anywhere' : formatPrefix(prefix).replace(`/${bitsOf(prefix)}`, '');
  return `${mark(test, ' ')}${text.padEnd(19)} `;
}

function deviceCell(header: readonly Test[], side: 'in' | 'out', numeric: boolean): string {
  const test = header.find((each): each is TestOf<'device'> => each.kind === 'device' && each.side === side);
  return (test ? mark(test) + test.dev : numeric ? '*' : 'any').padEnd(6);
}

function countCells(packets: string, bytes: string, { exact }: Layout): string {
  return exact
    ? `${packets.padStart(8)} ${bytes.padStart(8)} `
    : `${packets.padStart(5)} ${bytes.padStart(5)} `;
}

function ruleLine({ rule, counter }: LiveRule, number: number, layout: Layout, kernel: Kernel): string {
  const { numeric, verbose, numbered } = layout;
  const { matches, target } = rule;
  const header = headerNow(rule, kernel);
  const protocolTest = findTest(header, 'protocol');
  const protocol = protocolTest?.protocol ?? 0;
  const fragment = findTest(header, 'fragment');
  const details = spaced(
    ...matches.flatMap(({ module, tests }) => [
      HEADINGS[module],
      ...tests.map((test) => describeTest(test, module, numeric)),
    ]),
    describeTarget(target, numeric),
  );
  return [
    numbered ? `${String(number).padEnd(4)} ` : '',
    verbose
      ? countCells(formatCount(counter.packets, layout), formatCount(counter.bytes, layout), layout)
      : '',
    `${targetName(target).padEnd(9)} `,
    mark(protocolTest, ' ') +
      String((numeric ? undefined : PROTOCOL_NAMES.nameOf(protocol)) ?? protocol).padEnd(4),
    ` ${mark(fragment, '-')}${fragment ? 'f' : '-'} `,
    verbose ? ` ${deviceCell(header, 'in', numeric)} ${deviceCell(header, 'out', numeric)} ` : '',
    addressCell(header, 'source', numeric, rule.family),
    addressCell(header, 'destination', numeric, rule.family),
    target.kind === 'goto' ? '[goto] ' : '',
    details && ` ${details}`,
  ].join('');
}

function headings({ name, policy, counter }: Chain, table: ChainTable, layout: Layout): string[] {
  const { verbose, numbered, exact } = layout;
  const counts = ` ${formatCount(counter.packets, layout)} packets, ${formatCount(counter.bytes, layout)} bytes`;
  const summary = policy
    ? `policy ${policy}${verbose ? counts : ''}`
    : `${table.references(name)} references`;
  const columns = [
    numbered ? 'num  ' : '',
    verbose ? countCells('pkts', exact ? 'bytes'.padStart(10) : 'bytes', layout) : '',
    'target     prot opt',
    verbose ? ' in     out    ' : '',
    ' source               destination         ',
  ];
  return [`Chain ${name} (${summary})`, columns.join('')];
}

/** With `only`, just the line of the rule of that number. */
export function listChain(
  chain: Chain,
  table: ChainTable,
  layout: Layout,
  kernel: Kernel,
  only?: number,
): string[] {
  const lines = chain.rules.map((live, index) => ruleLine(live, index + 1, layout, kernel));
  return only === undefined ? [...headings(chain, table, layout), ...lines] : lines.slice(only - 1, only);
}

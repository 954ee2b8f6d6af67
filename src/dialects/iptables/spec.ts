// Rules as `iptables -S` and `iptables-save` write them.
import type { Kernel } from '../../stack/kernel.ts';
import type { LiveRule } from '../../stack/netfilter/chains.ts';
import { tcpFlagNames } from '../../stack/netfilter/log-line.ts';
import type { RuleBody, Target, Test, Translation } from '../../stack/netfilter/rule.ts';
import type { PortRange } from '../../stack/ports.ts';
import { spaced } from '../../text/words.ts';
import { formatAddress, formatPrefix, lengthOf, prefixOf, UNSPECIFIED } from '../../wire/address.ts';
import { formatMac } from '../../wire/ethernet.ts';
import {
  DEFAULT_BURST,
  DEFAULT_LOG_LEVEL,
  IPV6_REJECTIONS,
  PERIODS,
  PROTOCOL_NAMES,
  REJECTIONS,
} from './names.ts';

export type TestOf<Kind> = Extract<Test, { kind: Kind }>;

function quoted(text: string): string {
  return /^[\w-]+$/.test(text) ? text : `"${text.replace(/["'\\]/g, '\\$&')}"`;
}

/** A device's or a chain's, so that `iptables-restore` reads it as one word. */
export function formatName(name: string): string {
  return /[\s"]/.test(name) ? quoted(name) : name;
}

export function formatRange(
  { first, last }: PortRange,
  through: string,
  name: (port: number) => string = String,
): string {
  return first === last ? name(first) : name(first) + through + name(last);
}

export function formatFlags(flags: number): string {
  return tcpFlagNames(flags).join(',') || 'NONE';
}

export function formatIcmp({ type, code }: TestOf<'icmp'>): string {
  return code === undefined ? String(type ?? 'any') : `${type}/${code}`;
}

export function formatRate({ count, period }: TestOf<'limit'>): string {
  // The shortest period in which the rate is a whole number.
  const unit = PERIODS.find((each) => (count * each.period) % period === 0)!;
  return `${(count * unit.period) / period}/${unit.short}`;
}

export function formatProbability(probability: number): string {
  return probability.toFixed(11);
}

/** `10.0.0.1-10.0.0.9:80-90`, of which a part may be missing. */
export function formatTranslation({ kind, addresses, ports, basePort }: Translation): string {
  const hosts = addresses ? formatRange(addresses, '-', formatAddress) : '';
  if (!ports) return hosts;
  const colon = kind.endsWith('NAT') ? ':' : '';
  return hosts + colon + formatRange(ports, '-') + (basePort === undefined ? '' : `/${basePort}`);
}

export function rejectionName({ answer, family }: Extract<Target, { kind: 'REJECT' }>): string {
  return (family ? IPV6_REJECTIONS : REJECTIONS).find((each) => each.answer === answer)!.name;
}

/** A rule that follows a device's address shows the one that it has now. */
export function headerNow({ header }: RuleBody, kernel: Kernel): Test[] {
  return header.map((test) => {
    if (test.kind !== 'addressOf') return test;
    const address = kernel.interface(test.dev)?.address ?? UNSPECIFIED;
    return { kind: 'address', end: 'destination', prefix: prefixOf(address, 32) };
  });
}

function formatTest(test: Test, module?: string): string {
  const not = (text: string): string => (test.negated ? `! ${text}` : text);
  const end = 'end' in test && test.end === 'source' ? 'src' : 'dst';
  switch (test.kind) {
    case 'address':
      return lengthOf(test.prefix) === 0 && !test.negated
        ? ''
        : not(`-${end[0]} ${formatPrefix(test.prefix)}`);
    case 'device':
      return not(`-${test.side[0]} ${formatName(test.dev)}`);
    case 'protocol':
      return not(`-p ${PROTOCOL_NAMES.nameOf(test.protocol) ?? test.protocol}`);
    case 'fragment':
      return not('-f');
    case 'ports': {
      const option = `${test.end === 'either' ? '' : end[0]}port${module === 'multiport' ? 's' : ''}`;
      return not(`--${option} ${test.ranges.map((range) => formatRange(range, ':')).join(',')}`);
    }
    case 'flags':
      return not(`--tcp-flags ${formatFlags(test.mask)} ${formatFlags(test.set)}`);
    case 'icmp':
      return not(`--${module === 'icmp6' ? 'icmpv6' : 'icmp'}-type ${formatIcmp(test)}`);
    case 'range':
      return not(`--${end}-range ${formatAddress(test.first)}-${formatAddress(test.last)}`);
    case 'addressType':
      return not(`--${end}-type ${test.types.join(',')}`);
    case 'state':
      return not(`--${module === 'state' ? 'state' : 'ctstate'} ${test.states.join(',')}`);
    case 'mac':
      return not(`--mac-source ${formatMac(test.mac)}`);
    case 'limit':
      return spaced(
        `--limit ${formatRate(test)}`,
        test.burst !== DEFAULT_BURST && `--limit-burst ${test.burst}`,
      );
    case 'nth':
      return `--mode nth ${not(`--every ${test.every}`)} --packet ${test.packet}`;
    case 'random':
      return `--mode random ${not(`--probability ${formatProbability(test.probability)}`)}`;
    case 'hopLimit':
      return not(`--hl-${test.relation} ${test.value}`);
    case 'comment':
      return `--comment ${quoted(test.text)}`;
    case 'addressOf':
      return '';
  }
}

export function formatTests(rule: RuleBody, kernel: Kernel): string {
  return spaced(
    ...headerNow(rule, kernel).map((test) => formatTest(test)),
    ...rule.matches.map(({ module, tests }) =>
      spaced(`-m ${module}`, ...tests.map((test) => formatTest(test, module))),
    ),
  );
}

const TRANSLATION_OPTIONS = {
  SNAT: '--to-source',
  DNAT: '--to-destination',
  MASQUERADE: '--to-ports',
  REDIRECT: '--to-ports',
};

export function formatTarget(target: Target): string {
  switch (target.kind) {
    case 'count':
      return '';
    case 'jump':
    case 'goto':
      return `-${target.kind[0]} ${formatName(target.chain)}`;
    case 'ACCEPT':
    case 'DROP':
    case 'RETURN':
      return `-j ${target.kind}`;
    case 'REJECT':
      return `-j REJECT --reject-with ${rejectionName(target)}`;
    case 'TCPMSS':
      return `-j TCPMSS ${target.mss === undefined ? '--clamp-mss-to-pmtu' : `--set-mss ${target.mss}`}`;
    case 'LOG':
      return spaced(
        '-j LOG',
        target.prefix && `--log-prefix ${quoted(target.prefix)}`,
        target.level !== DEFAULT_LOG_LEVEL && `--log-level ${target.level}`,
        ...target.flags.map((flag) => `--log-${flag}`),
      );
    default: {
      const { kind, flags = [] } = target;
      const to = formatTranslation(target);
      return spaced(
        `-j ${kind}`,
        to && `${TRANSLATION_OPTIONS[kind]} ${to}`,
        ...flags.map((flag) => `--${flag}`),
      );
    }
  }
}

export function formatRule({ rule, counter }: LiveRule, kernel: Kernel, withCounts = false): string {
  const counts = withCounts && `-c ${counter.packets} ${counter.bytes}`;
  return spaced(
    `-A ${formatName(rule.chain)}`,
    rule.text ?? formatTests(rule, kernel),
    counts,
    formatTarget(rule.target),
  );
}

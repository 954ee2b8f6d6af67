// For `why`: the rule that would have accepted a packet, but for one of its tests or for its place.
import type { Config, Origin } from '../../feature/config.ts';
import type { Denial } from '../../stack/netfilter/events.ts';
import { type Rule, type Test, testsOf } from '../../stack/netfilter/rule.ts';
import { formatCell } from '../../text/table.ts';
import { contains, familyOf, formatAddress } from '../../wire/address.ts';
import { protocolName } from '../../wire/ipv4.ts';
import { originOfRule, RULES } from './tables.ts';

/** Whether the packet passes a test, and its value in words. Undefined for a test that a denial says too little for. */
function judge(
  test: Test,
  { flow, protocol, dev, chain }: Denial,
  out: string | undefined,
): { passes: boolean; fact: string } | undefined {
  if (test.negated) return undefined;
  if (test.kind === 'protocol')
    return { passes: test.protocol === protocol, fact: `its protocol is ${protocolName(protocol)}` };
  if (test.kind === 'address')
    return {
      passes: contains(test.prefix, flow[test.end]),
      fact: `its ${test.end} there is ${formatAddress(flow[test.end])}`,
    };
  if (test.kind === 'device' && test.side === 'in' && chain !== 'OUTPUT')
    return { passes: test.dev === dev, fact: `it came in by ${dev}` };
  if (test.kind === 'device' && test.side === 'out' && out !== undefined)
    return { passes: test.dev === out, fact: `it would leave by ${out}` };
  if (test.kind !== 'ports' || test.end === 'either') return undefined;
  const port = test.end === 'source' ? flow.sourcePort : flow.destinationPort;
  return {
    passes: test.ranges.some(({ first, last }) => first <= port && port <= last),
    fact: `its ${test.end} port is ${port}`,
  };
}

function nameOf({ written, text }: Rule): string {
  return typeof written === 'object'
    ? `rule ${written.rule} (${formatCell(written.fields)})`
    : `rule \`${text}\``;
}

/** Why a rule whose tests all pass did not decide. */
function placeFault({ chain }: Rule, denial: Denial): string | undefined {
  if (chain === denial.chain) return denial.rule && 'would accept the packet, but comes too late';
  if (chain !== 'INPUT' || denial.chain !== 'FORWARD') return undefined;
  return 'is in the chain INPUT, but a packet that passes through meets only FORWARD';
}

function reversed(test: Test): Test {
  if (test.kind === 'device') return { ...test, side: test.side === 'in' ? 'out' : 'in' };
  if (test.kind !== 'address' && test.kind !== 'ports') return test;
  return test.end === 'either' ? test : { ...test, end: test.end === 'source' ? 'destination' : 'source' };
}

/** Completes a sentence that starts with the rule. */
function faultOf(rule: Rule, denial: Denial, out: string | undefined): string | undefined {
  const tests = testsOf(rule);
  const failed = tests.map((test) => judge(test, denial, out)).filter((result) => !result?.passes);
  if (failed.length === 0) return tests.length > 0 ? placeFault(rule, denial) : undefined;
  // If a rule with tests has decided, that rule is the cause.
  if (denial.rule && testsOf(denial.rule).length > 0) return undefined;
  // A rule of one test misses most packets by one test, so a near miss has passed at least two.
  if (failed.length === 1 && failed[0] && tests.length > 2)
    return `nearly accepts the packet, but ${failed[0].fact}`;
  const isReversed = tests.every((test) => judge(reversed(test), denial, out)?.passes);
  return isReversed ? 'accepts such packets only in the opposite direction' : undefined;
}

export function nearestRule(
  config: Config,
  denial: Denial,
  out: string | undefined,
): { text: string; origin: Origin | undefined } | undefined {
  const misses = [...config.rows(RULES)].flatMap(([key, rule]) => {
    if (rule.table !== 'filter' || rule.target.kind !== 'ACCEPT' || typeof rule.written === 'string')
      return [];
    const fault = (rule.family ?? 4) === familyOf(denial.flow.source) && faultOf(rule, denial, out);
    return fault ? { key, text: `${nameOf(rule)} ${fault}`, tests: testsOf(rule).length } : [];
  });
  const best = misses.sort((a, b) => b.tests - a.tests).at(0);
  return best && { text: best.text, origin: originOfRule(config, best.key) };
}

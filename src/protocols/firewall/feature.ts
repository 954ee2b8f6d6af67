import { nodeCommand } from '../../feature/command.ts';
import type { Feature, Loss } from '../../feature/feature.ts';
import { type Cause, cause, remark } from '../../feature/question.ts';
import type { LiveNode, World } from '../../feature/world.ts';
import { NO_NEIGHBOR_ANSWER } from '../../stack/ipv6/events.ts';
import type { Kernel } from '../../stack/kernel.ts';
import type { Chain } from '../../stack/netfilter/chains.ts';
import { type Denial, DENIED } from '../../stack/netfilter/events.ts';
import { type Rule, targetName } from '../../stack/netfilter/rule.ts';
import { Ruleset } from '../../stack/netfilter/ruleset.ts';
import { formatCell, formatValue } from '../../text/table.ts';
import { type Address, FAMILIES, type Family, familyOf } from '../../wire/address.ts';
import { compileFirewall, FIREWALL_CHAIN } from './compile.ts';
import { nearestRule } from './near-miss.ts';
import { checkFirewall, FIREWALL } from './settings.ts';

function isUsed(kernel: Kernel, family: Family): boolean {
  return (family === 4 || kernel.ipv6.interfaces.length > 0) && Ruleset.of(kernel, family).filter.isUsed;
}

function filters({ kernel }: LiveNode): boolean {
  return kernel !== undefined && FAMILIES.some((family) => isUsed(kernel, family));
}

function standsFor(part: Rule['written'], chains: readonly Chain[]): Chain['rules'] {
  return chains.flatMap(({ rules }) => rules.filter(({ rule }) => rule.written === part));
}

function packetsOf(counted: readonly Pick<Chain, 'counter'>[]): number {
  return counted.reduce((sum, { counter }) => sum + counter.packets, 0);
}

/** The topology's rules as they were written, and then those that `iptables` added. */
function ruleRows(chains: readonly Chain[]): object[] {
  const written = new Map<number, { rule: number; packets: number }>();
  const typed: object[] = [];
  for (const { name, rules } of chains) {
    for (const [index, { rule, counter }] of rules.entries()) {
      const { text, target } = rule;
      const { packets } = counter;
      if (text !== undefined)
        typed.push({ rule: index + 1, chain: name, match: text, action: targetName(target), packets });
      if (typeof rule.written !== 'object') continue;
      const row = written.get(rule.written.rule) ?? {
        rule: rule.written.rule,
        ...rule.written.fields,
        packets: 0,
      };
      written.set(row.rule, row);
      if (target.kind !== 'jump') row.packets += packets;
    }
  }
  return [...[...written.values()].sort((a, b) => a.rule - b.rule), ...typed];
}

function describeFirewall({ filter }: Ruleset): object {
  const chains = filter.listed();
  const [input, forward, output] = chains;
  const rejecting = standsFor('default', chains);
  const policies = { INPUT: input.policy, FORWARD: forward.policy, OUTPUT: output.policy };
  const isPlain = input.policy === forward.policy && output.policy === 'ACCEPT';
  const established = standsFor('established', chains);
  return {
    ...(isPlain ? { default: rejecting.length > 0 ? 'reject' : input.policy!.toLowerCase() } : { policies }),
    unmatched: packetsOf([input, forward, ...rejecting]),
    established: established.length > 0 ? packetsOf(established) : undefined,
    rules: ruleRows(chains),
  };
}

function verdictOf({ chain, rule, number, origin, flow }: Denial, node: LiveNode): string {
  const { name, kernel } = node;
  const family = familyOf(flow.source);
  const place = origin === undefined ? '' : ` (${origin})`;
  if (typeof rule?.written === 'object') {
    const { rule: first, fields } = rule.written;
    return `${name}'s firewall rule ${first} is the first that matches: ${formatCell(fields)}${place}`;
  }
  if (rule?.text !== undefined) {
    const spec = `${rule.text} -j ${targetName(rule.target)}`.trim();
    return `${name}'s firewall rule ${number} of the chain ${chain} is the first that decides: \`${spec}\`${place}`;
  }
  if (rule || (kernel && Ruleset.of(kernel, family).filter.callees.from(chain).has(FIREWALL_CHAIN))) {
    const action = rule ? 'reject' : 'drop';
    return `${name}'s firewall has the default \`${action}\`${place}; add a rule to \`firewall.rules\` that accepts it`;
  }
  return `${name}'s firewall has the policy DROP on ${chain}${place}; add a rule that accepts it, with \`${family === 4 ? 'iptables' : 'ip6tables'} -A ${chain}\``;
}

/** Unlike ARP, neighbour discovery is made of IP packets, which meet the firewall. */
function ofDiscovery({ drop, deniedDiscovery = [] }: Loss, world: World): string[] {
  const { address } = drop.data as { address: Address };
  const denied = deniedDiscovery.find(
    ({ place }) => place === drop.place || world.node(place).kernel?.owns(address),
  );
  if (!denied) return [];
  const verdict = verdictOf(denied.data as Denial, world.node(denied.place));
  return [`${denied.place} drops neighbour discovery, which needs \`-p icmpv6\` to pass: ${verdict}`];
}

function explain(loss: Loss, world: World): (string | Cause)[] {
  const { drop, leg, hops } = loss;
  if (drop.reason === NO_NEIGHBOR_ANSWER) return ofDiscovery(loss, world);
  if (drop.reason !== DENIED) return [];
  const denial = drop.data as Denial;
  const verdict = verdictOf(denial, world.node(drop.place));
  if (leg === 'request') {
    const last = hops.at(-1);
    const out = last?.node === drop.place ? last.dev : undefined;
    const miss = nearestRule(world.node(drop.place).config, denial, out);
    return miss ? [verdict, remark(cause(`${drop.place}'s firewall ${miss.text}`, miss.origin))] : [verdict];
  }
  if (denial.state !== 'ESTABLISHED')
    return [`the request went another way, so ${drop.place} does not know this for a reply`, verdict];
  const remedy = '`-m conntrack --ctstate ESTABLISHED,RELATED -j ACCEPT` lets answers through';
  return [`${drop.place}'s firewall let the request through, but not its answer; ${remedy}`, verdict];
}

export const firewall: Feature = {
  name: 'firewall',
  settings: [FIREWALL],
  checkNode: checkFirewall,
  compile: compileFirewall,
  explain,
  commands: [
    nodeCommand({
      usage: 'show firewall',
      summary: 'the rules, and how many packets each has decided',
      unavailable: (node) => (filters(node) ? undefined : 'has no firewall'),
      run: ({ kernel }) => ({
        ...describeFirewall(Ruleset.of(kernel)),
        ...(isUsed(kernel, 6) && { ipv6: describeFirewall(Ruleset.of(kernel, 6)) }),
      }),
      format: ({ ipv6, ...ipv4 }) => formatValue(ipv4) + (ipv6 ? `\n\nIPv6:\n${formatValue(ipv6)}` : ''),
    }),
  ],
};

import type { Path } from '../../feature/document.ts';
import {
  anyPrefix,
  type Field,
  listOf,
  oneOf,
  prefix,
  Refusal,
  scalar,
  section,
  segmentName,
  switchable,
} from '../../feature/fields.ts';
import type { NodePlan, Plan, Report } from '../../feature/plan.ts';
import { local, setting } from '../../feature/setting.ts';
import { virtualRoutersOf } from '../../feature/virtual-routers.ts';
import type { PortRange } from '../../stack/ports.ts';
import { DEFAULT_PREFIX, hostPrefixOf, parseIp, type Prefix } from '../../wire/address.ts';
import { DHCP_CLIENT_PORT, DHCP_SERVER_PORT } from '../../wire/dhcp.ts';
import { checkInterface, checkNodeName, portRange } from '../nat/fields.ts';

/** A name is `self` or a node's. */
export type Place =
  | { readonly prefix: Prefix; readonly name?: never }
  | { readonly name: string; readonly prefix?: never };

function place(): Field<Place> {
  const [ipv4Field, anyField] = [prefix(), anyPrefix()];
  return scalar('a prefix, an address, a node, `self` or `any`', (written): Place | Refusal => {
    const text = written.trim().normalize();
    const address = parseIp(text);
    if (address !== undefined) return { prefix: hostPrefixOf(address) };
    if (!/[/:]|^[\d.]+\s/.test(text)) return text === 'any' ? { prefix: DEFAULT_PREFIX } : { name: text };
    const { data, error } = (text.includes(':') ? anyField : ipv4Field).safeParse(text);
    return error ? new Refusal(error.issues[0].message) : { prefix: data };
  });
}

const ACTIONS = ['accept', 'drop', 'reject'] as const;
export type Action = (typeof ACTIONS)[number];

const PROTOCOL_NAMES = ['tcp', 'udp', 'icmp', 'igmp', 'ospf', 'pim', 'vrrp', 'gre', 'ipip', 'sit'] as const;

/** It matches when all that it names do. */
export interface WrittenRule {
  readonly in?: readonly string[];
  readonly out?: readonly string[];
  readonly from?: readonly Place[];
  readonly to?: readonly Place[];
  readonly protocol?: readonly (typeof PROTOCOL_NAMES)[number][];
  readonly port?: readonly PortRange[];
  readonly action?: Action;
}

export const FIREWALL = local(
  setting('node', 'firewall', 'which connections others may open to or through it', () => {
    const rule = section({
      in: listOf(segmentName()).optional(),
      out: listOf(segmentName()).optional(),
      from: listOf(place()).optional(),
      to: listOf(place()).optional(),
      protocol: listOf(oneOf(PROTOCOL_NAMES)).optional(),
      port: listOf(portRange()).optional(),
      action: oneOf(ACTIONS).optional(),
    });
    return switchable({ rules: listOf(rule).optional(), default: oneOf(ACTIONS).optional() });
  }),
);

function checkRule(rule: WrittenRule, path: Path, node: NodePlan, plan: Plan, report: Report): void {
  for (const key of ['in', 'out'] as const) {
    for (const segment of rule[key] ?? []) checkInterface(plan, node, segment, [...path, key], report);
  }
  for (const key of ['from', 'to'] as const) {
    const names = (rule[key] ?? []).flatMap(({ name = 'self' }) => (name === 'self' ? [] : name));
    for (const name of names) checkNodeName(plan, name, [...path, key], report);
  }
  if (rule.port && rule.protocol?.every((name) => name !== 'tcp' && name !== 'udp')) {
    report.warn([...path, 'port'], 'this rule never matches: only TCP and UDP have ports');
  }
  const namesDhcp = rule.port?.some(
    ({ first, last }) => first >= DHCP_SERVER_PORT && last <= DHCP_CLIENT_PORT,
  );
  if (namesDhcp && (rule.action ?? 'accept') !== 'accept') {
    report.warn(
      [...path, 'port'],
      "no firewall rule stops DHCP's broadcasts and answers: as on Linux, they pass below it",
    );
  }
}

/** Whether a rule speaks of a protocol that has no ports, or lets all in. */
function mayDecide(
  { protocol, port, out, action = 'accept' }: WrittenRule,
  name: 'ospf' | 'pim' | 'vrrp',
): boolean {
  return protocol?.includes(name) ?? (action === 'accept' && !port && !out);
}

export function checkFirewall(node: NodePlan, plan: Plan, report: Report): void {
  const firewall = FIREWALL.of(node);
  if (!firewall) return;
  const { rules = [] } = firewall;
  for (const [index, rule] of rules.entries()) {
    const path = FIREWALL.pathIn(node, 'rules', index);
    checkRule(rule, path, node, plan, report);
    if (index < rules.length - 1 && Object.keys(rule).every((key) => key === 'action')) {
      report.warn(path, 'this rule matches everything, so the rules after it are never used');
    }
  }
  const vrrp = node.interfaces.some((member) =>
    virtualRoutersOf(member.segment).some(({ members }) => members.includes(member)),
  );
  for (const name of ['ospf', 'pim', 'vrrp'] as const) {
    if (
      !(name === 'vrrp' ? vrrp : node.settings[name]) ||
      firewall.default === 'accept' ||
      rules.some((rule) => mayDecide(rule, name))
    )
      continue;
    const remedy = `Add the rule \`{ protocol: ${name} }\``;
    report.warn(
      FIREWALL.pathIn(node),
      `this firewall keeps out ${node.name}'s ${name.toUpperCase()} neighbours. ${remedy}`,
    );
  }
}

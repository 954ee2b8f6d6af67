// What the settings of NAT and of the firewall have in common.
import type { Path } from '../../feature/document.ts';
import { type Field, scalar } from '../../feature/fields.ts';
import { fixedAddressesOf } from '../../feature/peers.ts';
import {
  findNetwork,
  type InterfacePlan,
  type NodePlan,
  oncePerPlan,
  type Plan,
  type Report,
} from '../../feature/plan.ts';
import type { PortRange } from '../../stack/ports.ts';
import { noSuch } from '../../text/words.ts';
import type { Ipv4 } from '../../wire/address.ts';
import type { Mac } from '../../wire/ethernet.ts';
import { reservedMac } from '../dhcp/configure.ts';
import { DHCP_SERVICE } from '../dhcp/settings.ts';

export function portRange(): Field<PortRange> {
  return scalar('a port or a range of ports, such as 80 or 6000-6010', (written) => {
    const [, first, last = first] = /^(\d+)(?:\s*(?:-|–|:|\.\.)\s*(\d+))?$/.exec(written.trim()) ?? [];
    const range = { first: Number(first), last: Number(last) };
    return range.first >= 1 && range.first <= range.last && range.last <= 65_535 ? range : undefined;
  });
}

export function formatPortRange({ first, last }: PortRange): string {
  return first === last ? String(first) : `${first}-${last}`;
}

/** A segment may be named by its alias. */
function memberOn(plan: Plan, node: NodePlan, segment: string): InterfacePlan | undefined {
  const found = findNetwork(plan, segment);
  return node.interfaces.find((member) => member.segment === found);
}

export function interfaceName(plan: Plan, node: NodePlan, segment: string): string {
  return memberOn(plan, node, segment)!.name;
}

export function checkInterface(
  plan: Plan,
  node: NodePlan,
  segment: string,
  path: Path,
  report: Report,
): void {
  if (!memberOn(plan, node, segment)) {
    const names = node.interfaces.map((member) => member.segment.name);
    report.error(path, `${node.name} is not on \`${segment}\`. It is on ${names.join(', ') || 'no segment'}`);
  }
}

/** By the MAC address that each is kept for. */
const reservationsOf = oncePerPlan((plan) => {
  const reserved = new Map<Mac | undefined, Ipv4>();
  for (const server of plan.nodes.values()) {
    for (const [name, { reservations = [] }] of DHCP_SERVICE.of(server)?.pools ?? []) {
      const segment = findNetwork(plan, name);
      for (const [key, address] of reservations) reserved.set(segment && reservedMac(key, segment), address);
    }
  }
  return reserved;
});

/** The address that the file gives a member, or has a DHCP server keep for it. */
export function knownAddress(plan: Plan, { address, dhcp, mac }: InterfacePlan): Ipv4 | undefined {
  return dhcp ? reservationsOf(plan).get(mac) : address;
}

/** Those of a node's addresses that the file fixes or reserves. */
export function fixedAddresses(plan: Plan, name: string): Ipv4[] {
  const node = plan.nodes.get(name);
  if (!node) return [];
  const reserved = node.interfaces.flatMap((member) =>
    member.dhcp ? (knownAddress(plan, member) ?? []) : [],
  );
  return [...fixedAddressesOf(node), ...reserved];
}

export function checkNodeName(plan: Plan, name: string, path: Path, report: Report): void {
  if (!plan.nodes.has(name)) {
    const isDotted = /^[\d.]+$/.test(name);
    report.error(
      path,
      isDotted ? `\`${name}\` is not an IPv4 address` : noSuch('node', name, plan.nodes.keys()),
    );
  } else if (fixedAddresses(plan, name).length === 0) {
    report.error(
      path,
      `${name} has no fixed address. Reserve one for it, or write the address that it will be given`,
    );
  }
}

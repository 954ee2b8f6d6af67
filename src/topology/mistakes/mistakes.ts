// The classic mistakes. Each is only a warning, since a lab may make it on purpose.
import { connectedComponents } from 'graphology-components';
import { type Path, valueAt } from '../../feature/document.ts';
import { memberNamed, type NodePlan, type Plan, type SegmentPlan, type Warner } from '../../feature/plan.ts';
import { parseNumber } from '../../feature/units.ts';
import { counted } from '../../text/words.ts';
import { FAMILIES } from '../../wire/address.ts';
import { formatMac, type Mac } from '../../wire/ethernet.ts';
import { IPV6_MIN_MTU } from '../../wire/ipv6.ts';
import { memberPath } from '../plan/compile.ts';
import { graphOf } from '../plan/graph.ts';
import { CORE } from '../yaml/settings.ts';
import { checkAddresses, checkOverlaps } from './addresses.ts';
import { Owners } from './next-hops.ts';

const SHARES = new Set(['loss', 'duplicate', 'corrupt']);

function checkMembers(plan: Plan, segment: SegmentPlan, report: Warner): void {
  const macs = new Map<Mac, string>();
  const mtus = new Set(segment.members.map((member) => member.mtu));
  if (segment.members.length === 0) report.warn(segment.path, `\`${segment.name}\` has no members`);
  checkAddresses(plan, segment, report);
  for (const member of segment.members) {
    const { node, mac, mtu, slaac, ipv6 } = member;
    const at = (key: string): Path => memberPath(plan, member, key);
    if (macs.has(mac))
      report.warn(at('mac'), `\`${node.name}\` and \`${macs.get(mac)}\` both have ${formatMac(mac)}`);
    macs.set(mac, node.name);
    const wire = member.wire ?? (member.vlan && memberNamed(node, member.vlan.parent)?.wire) ?? segment;
    if (mtu !== wire.mtu && (mtus.size > 1 || mtu > wire.mtu)) {
      report.warn(at('mtu'), `\`${node.name}\` has an MTU of ${mtu}, but \`${wire.name}\` has ${wire.mtu}`);
    }
    if (mtu < IPV6_MIN_MTU && (slaac || ipv6.length > 0)) {
      const fault = `has no IPv6 on \`${segment.name}\`, since that needs an MTU of ${IPV6_MIN_MTU}`;
      report.warn(at('mtu'), `\`${node.name}\` ${fault}`);
    }
  }
}

/** Mininet and netem count in percent, so those who know them write `loss: 1` for one frame in a hundred. */
export function shareWarning(key: string, written: unknown): string | undefined {
  if (!SHARES.has(key) || parseNumber(String(written)) !== 1) return undefined;
  return `a \`${key}\` of 1 means every frame. Write \`1%\` for one in a hundred, or \`100%\` for all.`;
}

function checkShares(plan: Plan, { path }: SegmentPlan, report: Warner): void {
  for (const key of SHARES) {
    const warning = shareWarning(key, valueAt(plan.document, [...path, key]));
    if (warning) report.warn([...path, key], warning);
  }
}

function checkLoopback(node: NodePlan, owners: Owners, report: Warner): void {
  const twin =
    node.loopback === undefined ? undefined : owners.of(node.loopback).find((iface) => iface.node !== node);
  if (!twin) return;
  report.warn(
    CORE.loopback.pathIn(node),
    `the loopback of \`${node.name}\` is also the address of \`${twin.node.name}\` on \`${twin.segment.name}\``,
  );
}

function checkIslands(plan: Plan, report: Warner): void {
  const graph = graphOf(plan);
  const nodesIn = (keys: string[]): NodePlan[] =>
    keys
      .map((key) => graph.getNodeAttributes(key))
      .flatMap((vertex) => (vertex.kind === 'lan' ? [] : vertex.node));
  const [mainland, ...islands] = connectedComponents(graph)
    .map(nodesIn)
    .sort((a, b) => b.length - a.length);
  for (const [first, ...others] of islands.filter((island) => island.length > 0)) {
    const who =
      others.length === 0
        ? `\`${first.name}\` has`
        : `\`${first.name}\` and ${counted(others.length, 'other node')} have`;
    const message =
      first.interfaces.length === 0
        ? `\`${first.name}\` is on no LAN or link`
        : `${who} no way to \`${mainland[0].name}\``;
    report.warn(first.path, message);
  }
}

export function warnOfMistakes(plan: Plan, report: Warner): void {
  if (plan.nodes.size === 0) report.warn([], 'there are no routers and no hosts');
  const owners = new Owners(plan);
  for (const segment of new Set([...plan.segments.values(), ...plan.networks.values()])) {
    if (plan.networks.has(segment.name)) checkMembers(plan, segment, report);
    if (plan.segments.has(segment.name)) checkShares(plan, segment, report);
  }
  for (const family of FAMILIES) checkOverlaps(plan, family, report);
  for (const node of plan.nodes.values()) {
    checkLoopback(node, owners, report);
    owners.checkNextHops(node, report);
  }
  checkIslands(plan, report);
}

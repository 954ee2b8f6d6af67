// Servers that a node's configuration names, by a node's name or by an address.
import { type Address, parseAddress } from '../wire/address.ts';
import type { Path } from './document.ts';
import { type Field, listOf, nodeName, Refusal, scalar } from './fields.ts';
import type { NodePlan, Plan, Report } from './plan.ts';

export type Peer = string | Address;

export function peers(): Field<Peer[]> {
  const node = nodeName();
  const parse = (written: string): Peer | Refusal | undefined => {
    const named = node.safeParse(written);
    const address = parseAddress(written.trim());
    if (address !== undefined || named.success) return address ?? named.data;
    return /^[\d.]+$/.test(written) ? undefined : new Refusal(named.error.issues[0].message);
  };
  return listOf(scalar("a node's name or an IPv4 address", parse));
}

/** A node's loopback; else its fixed address on a segment that it shares with the asker; else its first. */
export function fixedAddressOf(node: NodePlan, asker?: NodePlan): Address | undefined {
  const fixed = node.interfaces.filter(({ address }) => address !== undefined);
  const shared = fixed.find((member) => asker?.interfaces.some(({ segment }) => segment === member.segment));
  return node.loopback ?? (shared ?? fixed.at(0))?.address;
}

export function peerAddresses(list: readonly Peer[], plan: Plan, asker?: NodePlan): Address[] {
  return list.flatMap((peer) =>
    typeof peer === 'number' ? peer : (fixedAddressOf(plan.nodes.get(peer)!, asker) ?? []),
  );
}

/** Whether the peer is this node, by its name or by one of its addresses. */
export function isPeer(peer: Peer, node: NodePlan): boolean {
  return (
    peer === node.name || peer === node.loopback || node.interfaces.some(({ address }) => address === peer)
  );
}

export function checkPeers(list: readonly Peer[] | undefined, path: Path, plan: Plan, report: Report): void {
  for (const [index, peer] of list?.entries() ?? []) {
    if (peerAddresses([peer], plan).length === 0) {
      report.error([...path, index], `${peer} needs a fixed address, so that others can be told of it`);
    }
  }
}

// Why a path was not taken in, or not passed on.
import { describeVerdict, type Verdict as PolicyVerdict } from '../../../routing/policy/policy.ts';
import { formatAddress, formatPrefix, type Ipv4, type Prefix } from '../../../wire/address.ts';
import type { Attributes } from '../../../wire/bgp/attributes.ts';
import { type Community, formatCommunity } from '../../../wire/bgp/community.ts';
import type { NeighborConfig } from '../config/config.ts';

export type Refusal =
  | { refused: 'rule'; verdict: PolicyVerdict }
  | { refused: 'no-policy'; way: 'inbound' | 'outbound' }
  | { refused: 'as-loop'; asn: number; asPath: string }
  | { refused: 'reflection-loop'; routerId: Ipv4 }
  | { refused: 'community'; community: Community }
  | { refused: 'ibgp'; from: string }
  | { refused: 'client-to-client' }
  | { refused: 'valley'; upstream: number; from: NeighborConfig }
  | { refused: 'summary-only'; aggregate: Prefix }
  | { refused: 'limit'; limit: number }
  | { refused: 'too-long' };

export type Verdict = Attributes | Refusal;

export function isRefusal(verdict: Verdict): verdict is Refusal {
  return 'refused' in verdict;
}

export function describeRefusal(refusal: Refusal): string {
  switch (refusal.refused) {
    case 'rule':
      return `filtered by ${describeVerdict(refusal.verdict)}`;
    case 'no-policy':
      return `eBGP needs a policy (RFC 8212), and this neighbour has no ${refusal.way} route map or list. Add one, or write \`no bgp ebgp-requires-policy\``;
    case 'as-loop':
      return `its AS path (${refusal.asPath}) already holds AS ${refusal.asn}`;
    case 'reflection-loop':
      return `it has been reflected back to router ID ${formatAddress(refusal.routerId)}, which it passed before`;
    case 'community':
      return `it carries the community ${formatCommunity(refusal.community)}`;
    case 'ibgp':
      return `it was learned from ${refusal.from} by iBGP, and is not passed from iBGP to iBGP without a route reflector`;
    case 'client-to-client':
      return 'reflection from client to client is turned off';
    case 'valley': {
      const { from, upstream } = refusal;
      const source = from.relation ? `${from.relation} ${from.name}` : `a peer or provider (AS ${upstream})`;
      return `it came from ${source}, and such routes go to customers only (valley-free export)`;
    }
    case 'summary-only':
      return `the aggregate ${formatPrefix(refusal.aggregate)} is summaryOnly`;
    case 'limit':
      return `this neighbour is sent at most ${refusal.limit} prefixes (maximum-prefix-out)`;
    case 'too-long':
      return 'its attributes are too long for an UPDATE';
  }
}

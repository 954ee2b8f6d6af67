// What a speaker gives a neighbour: BGP's own rules, and then the user's.
import { isIpv6, type Prefix, UNSPECIFIED } from '../../../wire/address.ts';
import {
  type AsPath,
  formatAsPath,
  isPrivateAsn,
  pathHolds,
  replaceAsns,
} from '../../../wire/bgp/as-path.ts';
import { type Attributes, type DraftAttributes, draftOf, NONE } from '../../../wire/bgp/attributes.ts';
import { NO_ADVERTISE, NO_EXPORT, NO_EXPORT_SUBCONFED } from '../../../wire/bgp/community.ts';
import { type NextHopField, nextHopField } from '../../../wire/bgp/next-hop.ts';
import { IPV6_ANY } from '../../../wire/ipv6-address.ts';
import type { BgpConfig, NamedMap, NeighborConfig } from '../config/config.ts';
import { type AcceptedPath, localPrefOf, upstreamOf } from '../rib/path.ts';
import type { AddressFamily } from '../family.ts';
import { adopt, checkLists, checkMap, subjectOf } from './filters.ts';
import { withoutInternalAttributes } from './import.ts';
import type { Refusal, Verdict } from './refusal.ts';

function isInternal({ external, confederate }: NeighborConfig): boolean {
  return !external && !confederate;
}

/** From iBGP to iBGP. */
function isReflected({ from }: AcceptedPath, to: NeighborConfig): boolean {
  return from !== undefined && isInternal(to) && isInternal(from.config);
}

/** What came from a peer or a provider goes to customers only. */
export function isValley(to: NeighborConfig, path: AcceptedPath): boolean {
  return to.external && to.relation !== 'customer' && upstreamOf(path) !== undefined;
}

/** The reasons to keep a path from a neighbour that no route map can override. */
function withhold(self: BgpConfig, to: NeighborConfig, path: AcceptedPath): Refusal | undefined {
  const from = path.from?.config;
  const { asPath, confedPath, communities } = path.attributes;
  if (isValley(to, path)) return { refused: 'valley', upstream: upstreamOf(path)!, from: from! };
  // RFC 4271 §9.2 and RFC 4456 §6.
  if (isReflected(path, to)) {
    if (!from!.reflectorClient && !to.reflectorClient) return { refused: 'ibgp', from: from!.name };
    if (from!.reflectorClient && to.reflectorClient && self.noClientToClientReflection)
      return { refused: 'client-to-client' };
  }
  for (const community of communities) {
    const leaves =
      community === NO_EXPORT ? to.external : community === NO_EXPORT_SUBCONFED && !isInternal(to);
    if (community === NO_ADVERTISE || leaves) return { refused: 'community', community };
  }
  if (to.options.senderLoopDetection && pathHolds(asPath, to.remoteAsn)) {
    return { refused: 'as-loop', asn: to.remoteAsn, asPath: formatAsPath(asPath, confedPath) };
  }
  return to.needsPolicy && !to.outbound ? { refused: 'no-policy', way: 'outbound' } : undefined;
}

/** The neighbour's own AS is never removed, so that it can still see a loop. Only `asOverride` hides that. */
function disguised(self: BgpConfig, { options, remoteAsn }: NeighborConfig, asPath: AsPath): AsPath {
  const { removePrivateAs: removal, asOverride } = options;
  const own = self.confederationId ?? self.asn;
  let path = asPath;
  if (removal && (removal.all || path.flat().every(isPrivateAsn))) {
    const substitute = removal.replaceAs ? own : undefined;
    path = replaceAsns(path, (asn) => (isPrivateAsn(asn) && asn !== remoteAsn ? substitute : asn));
  }
  return asOverride ? replaceAsns(path, (asn) => (asn === remoteAsn ? own : asn)) : path;
}

/** A next hop that is sent whether or not the neighbour can reach it. */
function forceNextHop(draft: DraftAttributes, nextHop: NextHopField): void {
  draft.marks = { nextHop };
}

function applyMap(
  self: BgpConfig,
  to: NeighborConfig,
  map: NamedMap,
  prefix: Prefix,
  path: AcceptedPath,
  draft: DraftAttributes,
): Refusal | undefined {
  const nextHop = path.gateway.address;
  const subject = subjectOf(
    self,
    { ...draft, marks: path.attributes.marks },
    {
      prefix,
      nextHop,
      peer: to.address,
      defaultLocalPref: localPrefOf(path),
      droppedMed: path.attributes.med,
    },
  );
  const refusal = checkMap(map, subject);
  // RFC 4456 §10: a reflector changes nothing.
  if (refusal || (isReflected(path, to) && !self.reflectorOutboundPolicy)) return refusal;
  const { marks } = draft;
  adopt(draft, subject);
  draft.marks = marks;
  const { newNextHop, newLinkLocal } = subject;
  if (newNextHop === 'unchanged') forceNextHop(draft, path.gateway.field);
  else if (newNextHop === 'peer-address') forceNextHop(draft, UNSPECIFIED);
  else if (newNextHop !== undefined) forceNextHop(draft, nextHopField(newNextHop, newLinkLocal));
  else if (newLinkLocal && isIpv6(prefix)) forceNextHop(draft, [IPV6_ANY, newLinkLocal]);
  return undefined;
}

/** RFC 4271 §5.1.2, RFC 5065 §4.1 and RFC 7705 §3.2: what the router adds as a path leaves its AS. */
export function leaving(self: BgpConfig, to: NeighborConfig, draft: DraftAttributes): Attributes {
  if (to.options.withoutCommunities) draft.communities = NONE;
  if (to.confederate) {
    draft.confedPath = [self.asn, ...draft.confedPath];
    draft.originatorId = undefined;
    draft.clusterList = NONE;
  }
  if (!to.external) return draft;
  draft.confedPath = NONE;
  if (!to.options.unchanged?.asPath || draft.asPath.length === 0) {
    const { localAs } = to;
    if (!localAs?.replaceAs) draft.asPath = draft.asPath.toSpliced(0, 0, self.confederationId ?? self.asn);
    if (localAs) draft.asPath = [localAs.asn, ...draft.asPath];
  }
  return withoutInternalAttributes(draft);
}

export function exportPath(
  { config: self, origins }: AddressFamily,
  to: NeighborConfig,
  prefix: Prefix,
  path: AcceptedPath,
): Verdict {
  const { outbound, options } = to;
  const refusal = withhold(self, to, path);
  if (refusal) return refusal;
  const aggregate = origins.aggregates.suppressorOf(prefix, path);
  if (aggregate !== undefined && !options.unsuppressMap) return { refused: 'summary-only', aggregate };
  const unlisted = outbound && checkLists(outbound, prefix, path.attributes);
  if (unlisted) return unlisted;
  const draft = draftOf(path.attributes);
  draft.marks = undefined;
  if (options.unchanged?.nextHop) forceNextHop(draft, path.gateway.field);
  if (to.external) {
    // RFC 4271 §5.1.4: a MED that was learned goes no further than this AS.
    if (path.from && !options.unchanged?.med) draft.med = undefined;
    draft.asPath = disguised(self, to, draft.asPath);
  } else {
    draft.localPref = localPrefOf(path);
    draft.onlyToCustomer = upstreamOf(path);
  }
  if (isReflected(path, to)) {
    // RFC 4456 §8.
    draft.originatorId ??= path.from!.routerId;
    draft.clusterList = [self.clusterId ?? self.routerId, ...draft.clusterList];
  }
  const map = aggregate === undefined ? outbound?.routeMap : options.unsuppressMap;
  return (map && applyMap(self, to, map, prefix, path, draft)) ?? leaving(self, to, draft);
}

/** The next hop that may be passed on, or UNSPECIFIED for the router's own address. */
export function exportedNextHop(to: NeighborConfig, path: AcceptedPath, sent: Attributes): NextHopField {
  if (sent.marks) return sent.marks.nextHop!;
  const self = to.nextHopSelf === 'force' || (to.nextHopSelf && !isReflected(path, to));
  return self ? UNSPECIFIED : path.gateway.field;
}

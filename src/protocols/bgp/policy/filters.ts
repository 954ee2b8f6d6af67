// Puts BGP's paths through the node's lists and route maps.
import { checkAccessList, checkAsPathList, checkPrefixList } from '../../../routing/policy/lists.ts';
import type { Verdict } from '../../../routing/policy/policy.ts';
import { applyRouteMap, type BgpFacts, type Subject } from '../../../routing/policy/route-map.ts';
import type { Address, Prefix } from '../../../wire/address.ts';
import { formatAsPath } from '../../../wire/bgp/as-path.ts';
import type { Attributes, DraftAttributes } from '../../../wire/bgp/attributes.ts';
import { type BgpConfig, DEFAULT_LOCAL_PREF, type Filters, type NamedMap } from '../config/config.ts';
import type { Refusal } from './refusal.ts';

type BgpSubject = Subject & { readonly bgp: BgpFacts };

/** What a route map can see of a path, beside its attributes. */
export interface Whereabouts {
  readonly prefix: Prefix;
  readonly nextHop?: Subject['nextHop'];
  readonly dev?: string;
  /** The neighbour that it comes from or goes to. */
  readonly peer: Address | 'local';
  readonly defaultLocalPref?: number;
  readonly droppedMed?: number;
}

function refusalIn(verdict: Verdict): Refusal | undefined {
  return verdict.permitted ? undefined : { refused: 'rule', verdict };
}

export function checkLists(filters: Filters, prefix: Prefix, path: Attributes): Refusal | undefined {
  const { policy, distributeList, prefixList, filterList } = filters;
  let refusal =
    distributeList === undefined ? undefined : refusalIn(checkAccessList(policy, distributeList, prefix));
  if (prefixList !== undefined) refusal ??= refusalIn(checkPrefixList(policy, prefixList, prefix));
  if (filterList === undefined) return refusal;
  return (
    refusal ?? refusalIn(checkAsPathList(policy, filterList, formatAsPath(path.asPath, path.confedPath)))
  );
}

export function subjectOf(self: BgpConfig, attributes: Attributes, where: Whereabouts): BgpSubject {
  const { asPath, confedPath, communities, origin, localPref, atomicAggregate, marks } = attributes;
  return {
    prefix: where.prefix,
    nextHop: where.nextHop,
    dev: where.dev,
    source: marks?.source ?? 'bgp',
    metric: attributes.med,
    tag: marks?.tag,
    bgp: {
      ownAsn: self.confederationId ?? self.asn,
      peer: where.peer,
      asPath,
      confedPath,
      communities,
      origin,
      localPref,
      defaultLocalPref: where.defaultLocalPref ?? self.defaultLocalPref ?? DEFAULT_LOCAL_PREF,
      droppedMed: where.droppedMed,
      weight: marks?.weight,
      atomicAggregate,
    },
  };
}

export function checkMap({ policy, name }: NamedMap, subject: BgpSubject): Refusal | undefined {
  return refusalIn(applyRouteMap(policy, name, subject));
}

/** Takes over what a route map has set, but for the next hop, whose meaning depends on the direction. */
export function adopt(draft: DraftAttributes, { metric, tag, bgp }: BgpSubject): void {
  draft.med = metric;
  draft.asPath = bgp.asPath;
  draft.communities = bgp.communities;
  draft.origin = bgp.origin;
  draft.localPref = bgp.localPref;
  draft.atomicAggregate = bgp.atomicAggregate;
  if ((bgp.weight ?? tag) !== undefined) draft.marks = { ...draft.marks, weight: bgp.weight, tag };
}

// The router-LSA and the network-LSAs of OSPFv2 (RFC 2328 §12.4.1, §12.4.2).
import { type Ipv4, type Ipv4Prefix, lengthOf, maskOf, networkOf, prefixOf } from '../../../wire/address.ts';
import { LINK_TYPE, LS_TYPE, type RouterLink } from '../../../wire/ospf/lsa-body.ts';
import type { LsaDraft } from '../../../wire/ospf/lsa.ts';
import type { Area } from '../area.ts';
import {
  attachedRouters,
  flagsIn,
  linksOf,
  loopbackStubs,
  type Stub,
  stubsOf,
} from '../origination/links.ts';
import type { Router } from '../router.ts';
import type { LsaBuilders, Unnamed } from '../version.ts';
import { withLinkStateIds } from './link-state-ids.ts';

function stubLink({ prefix, cost }: Stub): RouterLink {
  return {
    type: LINK_TYPE.stub,
    id: networkOf(prefix) as Ipv4,
    data: maskOf(lengthOf(prefix)),
    metric: cost,
  };
}

function routerLsa(router: Router, area: Area): LsaDraft {
  const links: RouterLink[] = [];
  for (const iface of area.database.interfaces) {
    const [onward, stubs] = [linksOf(iface), stubsOf(iface).map(stubLink)];
    if (iface.multiAccess) links.push(...stubs, ...onward);
    else links.push(...onward, ...stubs);
  }
  for (const stub of loopbackStubs(router, area)) links.push(stubLink(stub));
  const body = { kind: 'router', flags: flagsIn(router, area), links } as const;
  return { type: LS_TYPE.router, id: router.id, options: area.options, body };
}

function ofLinks(router: Router, area: Area): LsaDraft[] {
  const drafts = [routerLsa(router, area)];
  for (const iface of area.database.interfaces) {
    const routers = attachedRouters(iface);
    if (routers.length === 0) continue;
    const body = { kind: 'network', prefix: prefixOf(iface.id, iface.length), routers } as const;
    drafts.push({ type: LS_TYPE.network, id: iface.id, options: area.options, body });
  }
  return drafts;
}

export const lsas: LsaBuilders = {
  types: LS_TYPE,
  ofLinks,
  named: (drafts) =>
    withLinkStateIds(drafts as ReadonlyMap<Ipv4Prefix, Unnamed>).map(([id, { type, options, body }]) => ({
      type,
      id,
      options,
      body,
    })),
};

// What a router has to say of its links, in either version's LSAs (RFC 2328 §12.4.1, §12.4.2, RFC 5340 §4.4.3).
import { hostPrefixOf, type Ipv4, type Prefix } from '../../../wire/address.ts';
import { LINK_TYPE, ROUTER_FLAG, type RouterLink } from '../../../wire/ospf/lsa-body.ts';
import type { Area } from '../area.ts';
import { isOspf6d } from '../config/config.ts';
import { type InterfaceConfig, routableAddresses, subnetsOf } from '../config/interfaces.ts';
import { MAX_COST } from '../constants.ts';
import type { OspfInterface } from '../neighbors/interface.ts';
import type { Neighbor } from '../neighbors/neighbor.ts';
import type { Router } from '../router.ts';

/** A prefix that leads no further. */
export interface Stub {
  readonly prefix: Prefix;
  readonly cost: number;
  /** It is one of the router's own addresses. */
  readonly isOwn?: boolean;
}

export function fullNeighbors(iface: OspfInterface): Neighbor[] {
  return iface.neighbors.filter(({ full }) => full);
}

function isTransit(iface: OspfInterface): boolean {
  return (
    iface.broadcast && fullNeighbors(iface).some(({ handle }) => iface.state === 'DR' || handle === iface.dr)
  );
}

/** Those to routers and to transit networks. */
export function linksOf(iface: OspfInterface): RouterLink[] {
  const { id: data, dr, config } = iface;
  const metric = iface.router.config.maxMetric ? MAX_COST : config.cost;
  const full = fullNeighbors(iface);
  if (!iface.broadcast) {
    const type = config.virtual ? LINK_TYPE.virtual : LINK_TYPE.pointToPoint;
    return full.map(({ id, interfaceId }) => ({ type, id, data, metric, farInterface: interfaceId }));
  }
  const farInterface = full.find(({ handle }) => handle === dr)?.interfaceId ?? data;
  return isTransit(iface) ? [{ type: LINK_TYPE.transit, id: dr, data, metric, farInterface }] : [];
}

function hostStubs(config: InterfaceConfig): Stub[] {
  return routableAddresses(config).map(({ address }) => ({
    prefix: hostPrefixOf(address),
    cost: 0,
    isOwn: true,
  }));
}

function subnetStubs(config: InterfaceConfig): Stub[] {
  return subnetsOf(config).map((prefix) => ({ prefix, cost: config.cost }));
}

/** §12.4.1.1, option 2: a link is also advertised as its subnet. */
export function stubsOf(iface: OspfInterface): Stub[] {
  const { config } = iface;
  if (iface.state === 'Down' || config.virtual || isTransit(iface)) return [];
  return config.network === 'point-to-multipoint' && !config.passive
    ? hostStubs(config)
    : subnetStubs(config);
}

/** FRR's OSPFv3 treats the loopback as any other interface. */
export function loopbackStubs({ config }: Router, area: Area): Stub[] {
  return area.loopbacks.flatMap(isOspf6d(config) ? subnetStubs : hostStubs);
}

export function flagsIn(router: Router, area: Area): number {
  let flags = 0;
  if (router.isBorder) flags |= ROUTER_FLAG.border;
  if (area.type !== 'stub' && router.isBoundary) flags |= ROUTER_FLAG.external;
  if (area.fullVirtualLinks > 0) flags |= ROUTER_FLAG.virtual;
  if (area.type === 'nssa' && area.config.translate === 'always') flags |= ROUTER_FLAG.translator;
  return flags;
}

/** The routers of a LAN whose network-LSA is this one's to originate. None for any other. */
export function attachedRouters(iface: OspfInterface): Ipv4[] {
  const others = iface.state === 'DR' ? fullNeighbors(iface).map(({ id }) => id) : [];
  return others.length === 0 ? [] : [iface.router.id, ...others.sort((a, b) => a - b)];
}

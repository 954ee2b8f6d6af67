// Routes from outside OSPF: AS-external-LSAs (RFC 2328 §12.4.4) and NSSA-LSAs (RFC 3101 §2.3, §2.4).
import { applyRouteMap, type Subject } from '../../../routing/policy/route-map.ts';
import { CONNECTED, type Route } from '../../../stack/routes.ts';
import { type Address, isLinkScoped, networkOf, type Prefix, UNSPECIFIED } from '../../../wire/address.ts';
import { type ExternalBody, LS_INFINITY } from '../../../wire/ospf/lsa-body.ts';
import type { LsaDraft } from '../../../wire/ospf/lsa.ts';
import { OPTION } from '../../../wire/ospf/packet.ts';
import type { Area } from '../area.ts';
import { isOspf6d, isOspfd } from '../config/config.ts';
import { routableAddresses, subnetsOf } from '../config/interfaces.ts';
import { DEFAULT_COST, EXTERNAL_METRIC } from '../constants.ts';
import type { OspfInterface } from '../neighbors/interface.ts';
import { distributionDenial } from './filters.ts';
import { OSPF_ROUTES } from '../routes/paths.ts';
import type { Unnamed } from '../version.ts';
import { getsSummaryDefault } from './summary-lsas.ts';
import type { Router } from '../router.ts';

type Externals = ReadonlyMap<Prefix, ExternalBody>;

function external(
  prefix: Prefix,
  metricType: 1 | 2,
  metric: number,
  forward: Address,
  tag = 0,
): ExternalBody {
  return {
    kind: 'external',
    prefix,
    metricType,
    metric: Math.min(metric, LS_INFINITY),
    forward,
    tag,
  };
}

function leadsTo(interfaces: readonly OspfInterface[], address: Address): boolean {
  return interfaces.some((iface) => iface.state !== 'Down' && iface.reaches(address));
}

/**
 * A next hop on an OSPF segment is named, so that others can go to it directly. One that was resolved is not, nor
 * any by ospf6d.
 */
function forwardingAddress(router: Router, prefix: Prefix, route: Route): Address {
  if (isOspf6d(router.config)) return UNSPECIFIED;
  const via = route.nextHops.at(0)?.via ?? UNSPECIFIED;
  const resolved =
    route.protocol === 'static'
      ? !router.kernel.staticRoutes.of(prefix).some(({ nextHops }) => nextHops.some((hop) => hop.via === via))
      : route.kind === 'ibgp';
  return !resolved && !isLinkScoped(via) && leadsTo(router.interfaces, via) ? via : UNSPECIFIED;
}

/** Whether the router-LSA has a network of the router's own already. */
export function runsOn({ interfaces, loopbacks }: Router, prefix: Prefix): boolean {
  const configs = [...interfaces.map(({ config }) => config), ...loopbacks];
  return configs.some((own) => subnetsOf(own).includes(prefix));
}

/** Whether OSPF would advertise the route, which is in use, as an external one, unless a route map forbids it. */
export function isImported(router: Router, prefix: Prefix, route: Route | undefined): boolean {
  if (!route || route.protocol === OSPF_ROUTES.name) return false;
  if (isLinkScoped(networkOf(prefix))) return false;
  const { defaultRoute } = router.config;
  if (prefix === router.defaultPrefix) return defaultRoute !== undefined && !defaultRoute.always;
  if (!router.redistributor.ruleFor(prefix, route)) return false;
  return route.protocol !== CONNECTED.name || isOspf6d(router.config) || !runsOn(router, prefix);
}

function ownDefault(router: Router): ExternalBody | undefined {
  const { config, kernel, defaultPrefix: prefix } = router;
  if (!config.defaultRoute) return undefined;
  const { always, metric, metricType, routeMap } = config.defaultRoute;
  const route = kernel.routes.active.get(prefix);
  if (!always && !isImported(router, prefix, route)) return undefined;
  const subject: Subject = { prefix, metric, metricType };
  if (routeMap !== undefined && !applyRouteMap(config.policy, routeMap, subject).permitted) return undefined;
  const forward = always ? UNSPECIFIED : forwardingAddress(router, prefix, route!);
  const fallback = always ? EXTERNAL_METRIC.always : EXTERNAL_METRIC.learned;
  return external(prefix, subject.metricType ?? 2, subject.metric ?? fallback, forward, subject.tag);
}

export function redistributed(router: Router): Externals {
  const { defaultMetric = EXTERNAL_METRIC.redistributed } = router.config;
  const routes = new Map<Prefix, ExternalBody>();
  for (const [prefix, { route, metric = defaultMetric, metricType = 2, tag }] of router.redistributor.all()) {
    if (prefix === router.defaultPrefix || !isImported(router, prefix, route)) continue;
    if (distributionDenial(router, prefix, route)) continue;
    routes.set(prefix, external(prefix, metricType, metric, forwardingAddress(router, prefix, route), tag));
  }
  const body = ownDefault(router);
  return body ? routes.set(router.defaultPrefix, body) : routes;
}

/** ospfd gives a translated route its own default metric, where RFC 3101 §3.2 keeps the route's. */
function translated({ routing, config }: Router): Externals {
  if (!isOspfd(config)) return routing.translations;
  const { defaultMetric: metric = EXTERNAL_METRIC.redistributed } = config;
  return new Map(Array.from(routing.translations, ([prefix, body]) => [prefix, { ...body, metric }]));
}

function carriesType5(router: Router): boolean {
  return router.activeAreas.some(({ type }) => type === 'normal');
}

/** The router's own routes, and those that it translates from its NSSAs. Its own come first (RFC 3101 §3.2). */
export function externalLsas(router: Router, imported: Externals): LsaDraft[] {
  if (imported.size + router.routing.translations.size === 0 || !carriesType5(router)) return [];
  const { types, named } = router.version.lsas;
  const drafts = new Map<Prefix, Unnamed>();
  for (const [prefix, body] of [...translated(router), ...imported])
    drafts.set(prefix, { type: types.external, options: OPTION.external, body });
  return named(drafts, router.externals);
}

/** An address of the router's own inside the NSSA: the loopback, or else a stub network's (RFC 3101 §2.3). */
function addressIn({ config }: Router, area: Area): Address {
  const up = area.database.interfaces.filter(({ state }) => state !== 'Down');
  const stubs = up.filter(({ broadcast, neighbors }) => !broadcast || neighbors.length === 0);
  const configs = [...area.loopbacks, ...[...stubs, ...up].map((iface) => iface.config)];
  // ospf6d takes that of the first interface to join.
  const names = [...config.interfaces.keys()];
  if (isOspf6d(config)) configs.sort((a, b) => names.indexOf(a.name) - names.indexOf(b.name));
  return configs.flatMap(routableAddresses).at(0)?.address ?? UNSPECIFIED;
}

/** RFC 3101 §2.7. As type 1, it leads to the nearest border router, and beats a default from inside. */
function nssaDefault(router: Router, area: Area): ExternalBody | undefined {
  const { config, defaultPrefix } = router;
  if (!router.isBorder || getsSummaryDefault(router, area)) return undefined;
  if (!isOspf6d(config)) return external(defaultPrefix, 1, area.config.defaultCost, UNSPECIFIED);
  const asked = area.config.nssaDefault;
  return asked && external(defaultPrefix, asked.metricType ?? 2, asked.metric ?? DEFAULT_COST, UNSPECIFIED);
}

export function nssaLsas(router: Router, area: Area, imported: Externals): LsaDraft[] {
  if (area.type !== 'nssa') return [];
  // What the router sends as type 5 itself needs no translating, and only a translation needs an address.
  const propagate = !carriesType5(router);
  const fallback = propagate ? addressIn(router, area) : UNSPECIFIED;
  const routes = new Map<Prefix, ExternalBody>();
  for (const [prefix, body] of imported) {
    routes.set(
      prefix,
      leadsTo(area.database.interfaces, body.forward) ? body : { ...body, forward: fallback },
    );
  }
  const ownRoute = nssaDefault(router, area);
  if (ownRoute) routes.set(ownRoute.prefix, ownRoute);
  const { types, named } = router.version.lsas;
  const drafts = new Map<Prefix, Unnamed>();
  for (const [prefix, body] of routes) {
    const options = propagate && body.forward !== UNSPECIFIED ? OPTION.propagate : 0;
    drafts.set(prefix, { type: types.nssa, options, body });
  }
  return named(drafts, area.database);
}
